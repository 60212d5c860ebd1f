"""Checks of the Evaluate page, the other models and tuning."""

from typing import Any

from nbgui.evaluation.learners import TITLES
from nbgui.ui.self_test.pilot import Pilot, expect

# Red is sweet in 7 of 8 rows and green in 2 of 8, so leaving one out errs on just the other three.
FRUIT = "colour,taste\n" + "red,sweet\n" * 7 + "red,sour\n" + "green,sweet\n" * 2 + "green,sour\n" * 6
# Neither column tells anything alone, so Naive Bayes must lose.
SWITCHES = "up,down,light\n" + "on,on,dark\non,off,lit\noff,on,lit\noff,off,dark\n" * 10


def scores_mistakes_and_curves(pilot: Pilot) -> None:
    pilot.open(FRUIT)
    page = pilot.go("evaluate")
    pilot.choose(page.plan.method, "leave-one-out")
    pilot.press("Evaluate again")
    expect(pilot.read(page.summary.confusion), [["sour", "6", "1"], ["sweet", "2", "7"]], "the confusion matrix")
    pilot.look("evaluate-scores")
    pilot.click_cell(page.summary.confusion, 0, 2)
    expect("Row 8 was scored by model 8" in pilot.sees(), True, "whether the mistake is traced to its model")
    pilot.look("evaluate-mistakes")
    pilot.press("Curves")
    for name, view in page.plots.views.items():
        expect(view.picture is None, False, f"whether the {name} curve is blank")
    pilot.look("evaluate-curves")
    pilot.press("Scores")
    page.threshold.slider.setValue(99)
    expect(pilot.read(pilot.wait().summary.confusion)[1], ["sweet", "0", "9"], "the matrix where sour needs 99%")


def compare_models(pilot: Pilot) -> Any:
    page = pilot.go("evaluate")
    pilot.choose(page.plan.method, "holdout")
    pilot.press("Evaluate again")
    pilot.press("Other models")
    pilot.press("Compare models")
    expect({*TITLES.values()} - {line[0] for line in pilot.read(page.others.table)}, set(), "the missing models")
    return page.others


def other_models_and_predicting_with_the_winner(pilot: Pilot) -> None:
    pilot.open(SWITCHES)
    others = compare_models(pilot)
    expect(pilot.read(others.table)[0][:2], ["Decision tree", "100.0%"], "the winner")
    pilot.look("evaluate-others")
    pilot.will_pick("queries.csv", "down,up\non,off\non,on\n")
    pilot.click(others.use)
    expect([line[0] for line in pilot.read(others.answers)], ["lit", "dark"], "the winner's predictions")


def tuning(pilot: Pilot) -> None:
    pilot.example("iris")
    pilot.press("Compare the three models")
    dialog = pilot.dialog()
    expect(len(dialog.compared.scores), 3, "the number of models that have a score")
    pilot.press("Use Tuned", dialog)
    expect(len(pilot.read(dialog.weights)), 4, "the number of weights")
    pilot.look("three-models", dialog)
    pilot.close_dialogs()
    factors = [line[1] for line in pilot.read(pilot.go("predict").panel.table)]
    expect(any("^" in factor for factor in factors), True, "whether the breakdown shows a weight")
    expect(pilot.command("undo").trained.model.tuned, False, "whether the model is still tuned after Undo")


CHECKS = (scores_mistakes_and_curves, other_models_and_predicting_with_the_winner, tuning)

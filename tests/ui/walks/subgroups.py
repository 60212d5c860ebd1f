"""Checks of the scores by subgroup, and of routing among several classes."""

from nbgui.engine.decision.rule import DecisionRule
from nbgui.ui.self_test.pilot import Pilot, expect
from tests.ui.walks.decisions import LOANS

# A “card” is routed with a confidence near 0.95, and “help” is any of the three.
DESK = "word,team\n" + "card,a\n" * 40 + "cash,b\n" * 40 + "loan,c\n" * 40 + "help,a\nhelp,b\nhelp,c\n" * 10
WORDS = ["card", "cash", "loan"] * 9


def from_a_subgroup_to_its_rows(pilot: Pilot) -> None:
    pilot.open(LOANS)
    page = pilot.go("evaluate")
    pilot.press("Subgroups")
    view = page.subgroups.view
    expect(pilot.read(view.table)[1][:4], ["yes", "40", "▼ 80.0%", "32/40"], "the late payers' line")
    pilot.click_cell(view.table, 1, 0)
    expect((view.rows.grid.length, pilot.read(view.rows)[0]), (40, ["bad", "good", "yes"]), "their rows")
    written = pilot.will_pick("held out.csv")
    pilot.press("Export held-out rows…")
    expect(len(written.read_text("utf-8-sig").splitlines()), 201, "the number of lines written")


def routing_among_three_classes(pilot: Pilot) -> None:
    pilot.open(DESK)
    page = pilot.go("evaluate")
    pilot.press("Decide")
    pilot.click_cell(page.decide.routing.table, 2, 0)
    expect("It routes 80.0% of 150 rows, and 100.0% of those" in pilot.sees(), True, "whether the outcome is said")
    pilot.press("Show the rows for review")
    expect(page.mistakes.table.grid.length, 30, "the number of rows for review")
    pilot.press("Decide")
    pilot.choose(page.decide.form.focus, 2)
    expect(page.decide.table.isVisible(), True, "whether one class can still matter")


def the_text_leads_the_rows_for_review(pilot: Pilot) -> None:
    texts = (f"could you please tell me more about my {word} today, case {n}" for n, word in enumerate(WORDS))
    pilot.open("message,team\n" + "".join(f'"{text}",{word}\n' for text, word in zip(texts, WORDS, strict=True)))
    pilot.session.change_rule(DecisionRule(review_below=1.0))
    page = pilot.go("evaluate")
    pilot.press("Decide")
    pilot.press("Show the rows for review")
    expect(page.mistakes.table.grid.headers[0], "message", "the first column of the held-out rows")
    pilot.press("Decide")
    pilot.will_pick("new.csv", "message\ncould you help\nplease tell me\n")
    results = pilot.press("Predict a file…").results
    pilot.choose(results.flag, "review")
    expect(pilot.read(results.table)[0][1], "could you help", "the cell after the true class")


CHECKS = (from_a_subgroup_to_its_rows, routing_among_three_classes, the_text_leads_the_rows_for_review)

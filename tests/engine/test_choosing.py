"""The automatic choice among the textbook, tuned and linked models."""

from dataclasses import replace

import numpy as np
import pytest

from nbgui.data.prepare.steps import Derive
from nbgui.engine import choosing, contest
from nbgui.engine.choosing import choose_model, compare_types, simplest_good
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.likelihoods.common.base import Unsupported
from nbgui.engine.likelihoods.join import Join
from nbgui.engine.likelihoods.line import Line
from nbgui.engine.model_types import ModelType
from nbgui.engine.prediction import predict
from nbgui.engine.problem_making import make_problem
from nbgui.engine.settings import Settings
from nbgui.engine.training import fit
from nbgui.engine.tuning.findings import FoundKind, FoundLink, TuningFindings
from nbgui.evaluation import fold_models, kept_models
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import score
from nbgui.evaluation.plan import ValidationPlan
from nbgui.project.file import Project, load_project, save_project
from nbgui.project.state import Source, TableState
from tests.tables import example, table_of

TEXTBOOK, TUNED, LINKED = ModelType
AUTO = parse_spec("auto")


def words(values):
    return [f"v{value}" for value in np.asarray(values, dtype=int)]


def flipped(values, share, rng):
    return values ^ (rng.random(len(values)) < share)


def independent(rows=600):
    """Naive Bayes is the true model."""
    rng = np.random.default_rng(0)
    y = rng.random(rows) < 0.5
    return {name: words(flipped(y, 0.3, rng)) for name in "abc"} | {"y": words(y)}


def copies(rows=600):
    """Six columns say the same thing, so Naive Bayes is far too sure."""
    rng = np.random.default_rng(0)
    y = rng.random(rows) < 0.5
    return dict.fromkeys("abcdef", words(flipped(y, 0.25, rng))) | {"y": words(y)}


def exclusive_or(rows=600):
    rng = np.random.default_rng(0)
    a, b, c = rng.random((3, rows)) < 0.5
    return {"a": words(a), "b": words(b), "c": words(c), "y": words(flipped(a ^ b, 0.05, rng))}


def changing_rule(rows=800):
    """The class is the exclusive or of two columns, and mere chance in the latest quarter of the days."""
    rng = np.random.default_rng(0)
    a, b, chance = rng.random((3, rows)) < 0.5
    y = np.where(np.arange(rows) < 0.75 * rows, a ^ b, chance)
    days = np.datetime64("2020-01-01") + np.arange(rows)
    return {"day": [*map(str, days)], "a": words(a), "b": words(b), "y": words(y)}


def problem_of(columns, /, **settings):
    return make_problem(table_of(**columns), "y", Settings(**{"automatic": True} | settings))


def probabilities(model, problem):
    return np.exp(predict(model, problem.table).posterior.log_probabilities)


@pytest.mark.parametrize(
    ("losses", "rows", "wanted"),
    [
        ((0.505, 0.501, 0.5), 1_000_000, TEXTBOOK),  # 5,000 nats, but only 1%
        ((0.506, 0.504, 0.5), 1_000_000, TUNED),
        ((0.69, 0.6, 0.5), 150, TEXTBOOK),  # 38%, but only 28.5 nats
        ((0.71, 0.6, 0.5), 150, TUNED),
        ((0.9, 0.71, 0.5), 150, LINKED),
        ((0.9, 0.5, 0.8), 150, TUNED),
    ],
)
def test_a_model_is_out_only_if_it_is_worse_by_both_margins(losses, rows, wanted):
    assert simplest_good(dict(zip(ModelType, losses, strict=True)), rows) is wanted


@pytest.mark.parametrize(
    ("columns", "wanted", "reason"),
    [
        (independent(), TEXTBOOK, "textbook-unbeaten"),
        (copies(), TUNED, "tuning-helps"),
        (exclusive_or(), LINKED, "linking-helps"),
        (exclusive_or(99), TEXTBOOK, "too-few-rows-to-choose"),
        ({"y": words([0, 1] * 60), "id": [f"k{row:04}" for row in range(120)]}, TEXTBOOK, "nothing-to-tune"),
    ],
)
def test_each_type_wins_where_it_is_the_simplest_true_one(columns, wanted, reason):
    problem = problem_of(columns)
    model = fit(problem)
    assert (model.model_type, model.choice.reason.kind.key) == (wanted, reason)
    assert (model.tuned, bool(model.links)) == (wanted is not TEXTBOOK, wanted is LINKED)
    assert model.class_counts.sum() == len(columns["y"])
    compared = compare_types(problem)
    assert (compared.chosen, compared.reason, [*compared.scores]) == (wanted, model.choice.reason, [*ModelType])


@pytest.mark.parametrize("key", ["iris", "penguins"])
def test_the_examples_get_the_very_textbook_model(key):
    state = example(key).state
    problem = make_problem(state.table, state.target, state.settings.with_model_type(None))
    textbook = make_problem(state.table, state.target, state.settings.with_model_type(TEXTBOOK))
    model = fit(problem)
    assert [*model.choice.scores] == [TEXTBOOK]  # nothing else had to be tried
    assert np.array_equal(probabilities(model, problem), probabilities(fit(textbook), problem))


def test_the_scores_are_those_of_the_true_probabilities():
    scores = compare_types(problem_of(exclusive_or(4_000))).scores
    assert scores[TEXTBOOK].log_loss == pytest.approx(np.log(2), abs=0.01)
    assert scores[LINKED].log_loss == pytest.approx(-0.05 * np.log(0.05) - 0.95 * np.log(0.95), abs=0.04)
    assert scores[LINKED].accuracy == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("named", [{"alpha": 0.5}, {"m": 2.0}, {"variance": "population"}])
def test_a_named_convention_is_the_textbook_model_in_every_fold(named):
    problem = problem_of(exclusive_or(), **named)
    assert not fit(problem).tuned
    held_out = evaluate(problem, ValidationPlan(folds=3))
    textbook = evaluate(problem_of(exclusive_or(), automatic=False, **named), ValidationPlan(folds=3))
    assert [choice.chosen for choice in held_out.choices] == [TEXTBOOK] * 3
    assert np.array_equal(held_out.log_joint, textbook.log_joint)


def test_frequencies_count_as_cases():
    columns = {"a": "p p q q", "b": "p q p q", "y": "no yes yes no"}
    kinds = {"n": parse_spec("frequency")}
    assert fit(problem_of(columns | {"n": [100] * 4}, columns=kinds)).model_type is LINKED
    assert (
        choose_model(problem_of(columns | {"n": [24] * 4}, columns=kinds)).reason.kind.key == "too-few-cases-to-choose"
    )


@pytest.mark.parametrize("rows", [60, 600])
def test_the_users_joins_stay(rows):
    model = fit(problem_of(independent(rows), joins=(("a", "b"),)))
    assert [model.likelihoods[index].columns for index in model.links] == [("a", "b")]
    assert model.choice.reason.kind.key == "tuned-for-joins"


def test_the_choice_holds_groups_out_whole():
    """Two codes together tell a person, and so the class, but only of people who were seen."""
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(144), 6)
    y = (rng.random(144) < 0.5)[person]
    columns = {"a": words(person // 12), "b": words(person % 12), "person": words(person), "y": words(y)}
    assert choose_model(problem_of(columns, columns={"person": parse_spec("ignore")})).chosen is LINKED
    assert compare_types(problem_of(columns, group="person")).scores[LINKED].log_loss > 0.6


def test_a_test_by_time_chooses_on_the_latest_training_rows():
    """The link holds at first, and is reversed from row 900 on."""
    columns = exclusive_or(1_600)
    columns["y"][900:] = [{"v0": "v1", "v1": "v0"}[label] for label in columns["y"][900:]]
    problem = problem_of(columns | {"day": np.arange(1_600)}, columns={"day": parse_spec("ignore")})
    (choice,) = evaluate(problem, ValidationPlan("time", time="day")).choices
    assert (choice.chosen, choice.tested_rows) == (TEXTBOOK, 300)
    assert choice.scores[LINKED].accuracy < 0.15


def test_a_fold_is_chosen_and_fitted_without_its_own_classes():
    problem = problem_of(exclusive_or(300))
    plan = ValidationPlan("time", time="day")
    results = []
    for changes in (False, True):
        columns = exclusive_or(400) | {"day": np.arange(400)}
        if changes:
            columns["y"][300:] = columns["c"][300:]
        results.append(evaluate(problem_of(columns, columns={"day": parse_spec("ignore")}), plan))
    assert results[0].choices == results[1].choices
    assert np.array_equal(results[0].log_joint, results[1].log_joint)
    held_out = evaluate(problem, ValidationPlan(folds=3))
    for fold, choice in enumerate(held_out.choices):
        assert choice == choose_model(problem.take(np.flatnonzero(held_out.folds != fold))) != choose_model(problem)


def test_noise_scores_about_chance_in_the_choice_and_in_an_evaluation():
    rng = np.random.default_rng(0)
    problem = problem_of({f"c{at}": words(rng.integers(6, size=400)) for at in range(20)} | {"y": words([0, 1] * 200)})
    assert min(each.log_loss for each in compare_types(problem).scores.values()) > 0.66
    assert score(evaluate(problem, ValidationPlan(folds=3))).accuracy.value == pytest.approx(0.5, abs=0.07)


def test_a_class_of_one_row_does_not_blur_the_choice():
    columns = copies()
    columns["y"][:8] = [f"rare {row}" for row in range(8)]
    choice = compare_types(problem_of(columns))
    assert choice.chosen is TUNED
    assert choice.scores[TUNED].log_loss < 0.7  # each of those rows would cost 34.5


@pytest.mark.parametrize("rows", [12, 200])
def test_a_table_of_only_the_target_has_nothing_to_compare(rows):
    choice = compare_types(problem_of({"y": words([0, 1] * (rows // 2))}))
    assert (choice.chosen, dict(choice.scores)) == (TEXTBOOK, {})


def test_the_users_priors_do_not_sway_the_choice():
    assert choose_model(problem_of(copies(), priors={"v0": 1, "v1": 0})) == choose_model(problem_of(copies()))


def test_steps_keep_a_lone_value_only_in_the_textbook_model():
    columns = copies() | {"town": ["Lone", *["Ayr", "Ely"] * 299, "Ayr"]}
    problem = problem_of(columns, steps=(Derive("north", '[town] = "Ayr"'),))
    model = fit(problem)
    assert (model.model_type, model.drop_lone) == (TUNED, True)
    assert model.preparation.sources[0].choices == ("Ayr", "Ely")
    assert "Lone" in problem.as_type(TUNED).as_type(TEXTBOOK).preparation.sources[0].choices


def test_a_shared_model_keeps_its_choice_but_not_the_specs_behind_it():
    model = fit(problem_of(copies()))
    shared = model.for_sharing().choice
    assert (shared, shared.findings) == (model.choice, None)
    assert model.choice.findings is not None


def test_a_given_choice_gives_the_same_model_without_a_contest(monkeypatch):
    problem = problem_of(exclusive_or())
    model = fit(problem)
    monkeypatch.setattr(choosing, "Contest", None)
    assert np.array_equal(probabilities(fit(problem, choice=model.choice), problem), probabilities(model, problem))
    without_b = problem_of(exclusive_or(), columns={"b": parse_spec("ignore")})
    assert "b" not in fit(without_b, choice=model.choice).columns


def test_a_kind_that_was_found_is_kept_unless_the_other_rows_do_not_fit_it():
    counts = np.arange(600) % 7
    problem = problem_of(
        copies() | {"whole": counts, "odd": counts - 0.5}, columns=dict.fromkeys(("whole", "odd"), AUTO)
    )
    findings = TuningFindings({(name, "auto"): FoundKind("poisson", None) for name in ("whole", "odd")})
    model = fit(problem, choice=replace(choose_model(problem_of(copies())), findings=findings))
    chosen = {each.column: each.chosen for each in model.likelihoods}
    assert chosen["whole"] == "poisson"
    assert chosen["odd"] not in ("", "poisson")


def test_values_that_do_not_fit_the_users_kind_are_counted_in_all_rows():
    with pytest.raises(Unsupported, match="600 values do not fit"):
        fit(problem_of(copies() | {"x": np.arange(600) + 0.5}, columns={"x": parse_spec("poisson")}))


def test_a_choice_on_a_sample_is_that_on_all_rows(monkeypatch):
    problem = problem_of(exclusive_or(4_000))
    whole = fit(problem)
    monkeypatch.setattr(contest, "_SAMPLE", (800, 800))
    sampled = fit(problem)
    assert (sampled.choice.tested_rows, whole.choice.tested_rows) == (200, 1_000)
    assert probabilities(sampled, problem) == pytest.approx(probabilities(whole, problem), abs=0.01)


def test_a_long_tables_sample_grows_for_a_rare_class(monkeypatch):
    monkeypatch.setattr(contest, "_SAMPLE", (400, 4_000))
    monkeypatch.setattr(contest, "_WANTED_IN_SMALLER_CLASSES", 60)
    columns = independent(4_000) | {"y": words(np.arange(4_000) % 40 == 0)}
    assert choose_model(problem_of(columns)).tested_rows == 60 * 40 / 4


def test_the_final_model_is_chosen_on_the_latest_rows_where_the_settings_name_a_time():
    columns = changing_rule()
    columns["day"][5] = ""
    assert fit(problem_of(columns, random_folds=True)).model_type is LINKED
    assert fit(problem_of(columns, random_folds=True, time="day")).model_type is not LINKED


def test_a_reopened_project_keeps_its_kinds_and_links(tmp_path):
    numbers = np.random.default_rng(1).lognormal(size=600)
    table = table_of(**exclusive_or(), size=[f"{each:.3f}" for each in numbers])
    state = TableState(Source("table"), table, "y", Settings(automatic=True, time="size"))
    model = fit(make_problem(table, "y", state.settings))
    save_project(Project(state, model), tmp_path / "kept.nbgui")
    opened = load_project(tmp_path / "kept.nbgui")
    before, after = model.choice.findings, opened.model.choice.findings
    assert before.links and before.kinds
    assert (after.links, after.kinds) == (before.links, before.kinds)
    assert opened.state.settings.time == "size"


@pytest.mark.parametrize("spec", [Join((8,)), Line(by_class=False), Line(by_class=True)])
def test_a_project_whose_search_found_a_link_of_one_column_opens_again(spec, tmp_path):
    labels = np.arange(60) % 2
    table = table_of(x=np.random.default_rng(0).normal(labels), y=np.where(labels, "a", "b"))
    problem = make_problem(table, "y", Settings(automatic=True))
    findings = TuningFindings(links=(FoundLink(spec, ("x",)),))
    model = fit(problem, choice=replace(choose_model(problem), chosen=LINKED, findings=findings))
    state = TableState(Source("table"), table, "y", problem.settings)
    save_project(Project(state, model), tmp_path / "one.nbgui")
    opened = load_project(tmp_path / "one.nbgui").model
    assert opened.choice.findings.links == findings.links
    assert predict(opened, table).posterior.log_joint == pytest.approx(predict(model, table).posterior.log_joint)


@pytest.mark.parametrize(("most_bytes", "trainings"), [(10**6, 0), (1, 3)])
def test_a_folds_model_is_trained_again_only_if_it_was_too_large_to_keep(most_bytes, trainings, monkeypatch):
    monkeypatch.setattr(kept_models, "_FEWEST_ROWS", 200)
    monkeypatch.setattr(kept_models, "_MOST_BYTES", most_bytes)
    held_out = evaluate(problem_of(exclusive_or(200)), ValidationPlan(folds=3))
    fits = []
    monkeypatch.setattr(fold_models, "fit", lambda *given: fits.append(1) or fit(*given))
    for fold in range(3):
        rows = np.flatnonzero(held_out.tested_in == fold)
        again = predict(held_out.fold_model(fold)[0], held_out.problem.table.take(rows)).posterior.log_joint
        assert again == pytest.approx(held_out.log_joint[rows])
    assert len(fits) == trainings


@pytest.mark.parametrize("made", [independent, copies, exclusive_or])
def test_leave_one_out_chooses_ten_times_and_never_sees_the_tested_class(made, monkeypatch):
    choices = []
    monkeypatch.setattr(fold_models, "choose_model", lambda *given: choices.append(1) or choose_model(*given))
    columns, plan = made(200), ValidationPlan("leave-one-out")
    held_out = evaluate(problem_of(columns), plan)
    assert len(choices) == 10
    assert held_out.problem.settings.model_type is {independent: TEXTBOOK, copies: TUNED, exclusive_or: LINKED}[made]
    model, known = held_out.fold_model(77)
    assert model.class_counts.sum() == len(known) == 199
    again = predict(model, held_out.problem.table.take(np.array([77]))).posterior.log_joint
    assert again[0] == pytest.approx(held_out.log_joint[77])
    columns["y"][77] = "v0" if columns["y"][77] == "v1" else "v1"
    assert evaluate(problem_of(columns), plan).log_joint[77] == pytest.approx(held_out.log_joint[77])


@pytest.mark.parametrize(("model_type", "is_joined"), [(TUNED, False), (LINKED, False), (TUNED, True)])
def test_leave_one_out_tunes_ten_times_and_never_sees_the_tested_class(model_type, is_joined, monkeypatch):
    tunings, weighed = [], fold_models.weighed
    monkeypatch.setattr(fold_models, "weighed", lambda *given: tunings.append(1) or weighed(*given))
    columns, plan = exclusive_or(200), ValidationPlan("leave-one-out")

    def evaluated():
        problem = problem_of(columns)
        settings = replace(problem.settings.with_model_type(model_type), joins=(("a", "b"),) if is_joined else ())
        return evaluate(make_problem(problem.source, "y", settings), plan)

    held_out = evaluated()
    assert len(tunings) == 10
    # Only a link can learn an exclusive or.
    assert (score(held_out).accuracy.value > 0.85) == (model_type is LINKED or is_joined)
    columns["y"][77] = "v0" if columns["y"][77] == "v1" else "v1"
    assert evaluated().log_joint[77] == pytest.approx(held_out.log_joint[77])


def test_an_identifier_as_the_target_is_not_tuned_for_each_row(monkeypatch):
    tunings, weighed = [], fold_models.weighed
    monkeypatch.setattr(fold_models, "weighed", lambda *given: tunings.append(1) or weighed(*given))
    problem = problem_of(independent(120) | {"y": [f"c{row}" for row in range(120)]})
    tuned = make_problem(problem.source, "y", problem.settings.with_model_type(TUNED))
    by_folds = evaluate(tuned, ValidationPlan())
    assert (by_folds.method, len(tunings)) == ("leave-one-out", 10)
    assert score(by_folds).accuracy.value == 0  # no fold's model has seen the class that it is tested on


def test_leave_one_out_gives_the_textbook_scores_where_that_model_is_chosen():
    plan = ValidationPlan("leave-one-out")
    automatic, textbook = (evaluate(problem_of(independent(200), automatic=each), plan) for each in (True, False))
    assert automatic.log_joint == pytest.approx(textbook.log_joint)

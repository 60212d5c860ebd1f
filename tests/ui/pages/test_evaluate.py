"""What the self-test's walk through the Evaluate page leaves out."""

import multiprocessing
import threading
import time

import pytest

from benchmarks.real_shapes import TARGET, real_shaped, write_csv
from nbgui.evaluation import runs
from nbgui.evaluation.worker_process import run_in_process
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.self_test.evaluation import FRUIT
from tests.ui.walks.honest_scores import VISITS


@pytest.fixture
def page(user):
    user.open(FRUIT)
    return user.go("evaluate")


@pytest.fixture
def gate(monkeypatch):
    """Runs wait until it is set."""
    opened = threading.Event()

    def make_run(*arguments):
        opened.wait()
        return runs.make_run(*arguments)

    monkeypatch.setattr("nbgui.ui.shell.notebook.make_run", make_run)
    yield opened
    opened.set()


def test_runs_say_what_changed_and_can_be_gone_back_to(user, page):
    user.session.change_settings("smoothing", alpha=5)
    user.wait()
    assert "no longer matches" in user.sees()
    user.press("Evaluate again")
    assert user.read(page.summary.runs)[0][0] == "2.  Smoothing 1 → 5"
    user.click_cell(page.summary.runs, 1, len(page.summary.runs.grid.headers) - 1)
    assert user.session.state.settings.alpha == 1
    assert "no longer matches" not in user.sees()
    user.command("undo")
    assert page.caption.text().startswith("Run 2")


def test_a_field_that_the_method_does_not_read_outdates_nothing(user, page):
    user.choose(page.plan.method, "holdout")
    page.plan.share.setValue(40)
    user.choose(page.plan.method, "folds")
    assert "no longer matches" not in user.sees()


def test_a_run_outlives_changes_of_theme_and_settings(user, page, gate):
    page.plan.seed.setValue(3)
    page.evaluate()
    user.window.restyle("theme", "dark")
    user.session.change_settings("smoothing", alpha=5)
    gate.set()
    assert "seed 3" in user.wait().caption.text()
    assert "no longer matches" in user.sees()
    user.window.restyle("theme", "light")


def test_a_cancelled_run_is_not_listed(user, page, gate):
    page.plan.seed.setValue(3)
    page.evaluate()
    user.session.jobs.cancel_shown()
    gate.set()
    assert len(user.read(user.wait().summary.runs)) == 1
    assert page.start.isEnabled()


@pytest.mark.parametrize("how", ["cancel", "another table", "close"])
def test_the_other_models_process_is_ended(user, page, qtbot, monkeypatch, how):
    monkeypatch.setattr(
        "nbgui.evaluation.model_comparison.run_in_process", lambda *given: run_in_process(time.sleep, (600,), given[-1])
    )
    user.press("Other models")
    page.notebook.compare(page.notebook.shown)
    qtbot.waitUntil(lambda: bool(multiprocessing.active_children()))
    {"cancel": user.session.jobs.cancel_shown, "another table": lambda: user.example("tennis")}.get(
        how, user.window.leave
    )()
    user.wait()
    assert not multiprocessing.active_children()
    assert "Comparing" not in user.sees()


def test_where_naive_bayes_wins_its_run_is_trained_again_to_predict_a_file(user, page, monkeypatch):
    monkeypatch.setattr("nbgui.evaluation.model_comparison.run_in_process", lambda work, arguments, _: work(*arguments))
    page.plan.folds.setValue(2)
    user.wait()
    user.press("Evaluate again")
    user.press("Other models")
    user.press("Compare models")
    user.session.change_settings("priors", priors={"sweet": 0, "sour": 0})
    user.wait()
    assert user.session.trained is None
    user.will_pick("queries.csv", "colour\nred\n")
    shown = user.press("Predict a file with “Naive Bayes”…")
    assert user.session.state.settings.priors is None
    assert shown.results.isVisible()


def test_a_test_file(user, page):
    user.will_pick("test.csv", "Taste;Colour\nsweet;red\nbitter;green\n")
    user.choose(page.plan.method, "test")
    assert [line[0] for line in user.read(page.summary.confusion)] == ["sour", "sweet", "bitter"]
    user.click_cell(page.summary.confusion, 2, 1)
    assert (
        page.mistakes.title.text()
        == "1 row with bitter, predicted as sour (false positives for sour, false negatives for bitter)"
    )


@pytest.mark.parametrize("method", ["group", "unnamed"])
def test_picking_no_test_file_leaves_the_test_as_it_was_named(user, method):
    user.open(VISITS)
    bar = user.go("evaluate").plan
    user.choose(bar.method, method)
    file_dialogs.ANSWERS.append(None)
    user.choose(bar.method, "test")
    assert bar.method.key == method


def test_classes_that_are_numbers_are_named_with_their_target(user):
    user.open(FRUIT.replace("sweet", "1").replace("sour", "0"))
    assert user.go("evaluate").threshold.label.currentText() == "taste = 0"  # the rarer one


def test_many_classes_are_numbered_and_fit_the_width(user):
    user.open("x,y\n" + "".join(f"v{n % 19},a rather long name {n % 19}\n" for n in range(190)))
    summary = user.go("evaluate").summary
    assert summary.confusion.grid.headers[1:] == [str(n) for n in range(1, 20)]
    assert not summary.confusion.horizontalScrollBar().maximum()
    user.press("Precision and recall")
    assert summary.classes.isVisible()


def test_the_monthly_routine_of_tuning_adding_rows_evaluating_and_comparing(user):
    orders = real_shaped(1_000)[["tier", "member", "discount", "branch", "region", "items", "weight", TARGET]]
    write_csv(orders[:900], user.folder / "orders.csv")
    user.open(None, "orders.csv")
    page = user.go("evaluate")
    page.plan.folds.setValue(2)
    user.press("Linked")
    write_csv(orders[900:], user.will_pick("december.csv"))
    user.command("add rows")
    user.press("Add", user.dialog())
    user.press("Scores")
    user.press("Evaluate again")
    run = page.notebook.shown
    assert (run.state.settings.tune, len(run.scores.held_out)) == (True, 1_000)
    user.press("Other models")
    user.press("Compare models")
    assert run in page.notebook.comparisons

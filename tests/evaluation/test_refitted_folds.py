"""Tuned folds that a second process shares."""

import multiprocessing
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nbgui.data.prepare.steps import Derive
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.problem import make_problem
from nbgui.engine.settings import Settings
from nbgui.errors import Cancelled
from nbgui.evaluation import refitted_folds
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.plan import ValidationPlan
from nbgui.evaluation.worker_process import ProcessLost
from nbgui.progress import Progress
from tests.tables import table_of

PLAN = ValidationPlan(folds=4)


@pytest.fixture
def problem():
    random = np.random.default_rng(0)
    labels = random.integers(2, size=120)
    table = table_of(
        x=random.normal(labels),
        colour=random.choice(["red", "blue"], 120).tolist(),
        day=[f"2024-03-{day:02}" for day in random.integers(1, 29, 120)],
        note=[" ".join(random.choice([f"word{n}" for n in range(9 * label, 40)], 9)) for label in labels],
        y=[f"c{label}" for label in labels],
    )
    steps = (Derive("weekday", "WEEKDAY([day])"),)
    made = make_problem(table, "y", Settings({"note": parse_spec("text")}, tune=True, link=True, steps=steps))
    assert {"weekday", "note"} <= made.used.keys()
    return made


@pytest.fixture
def share(monkeypatch):
    def shared():
        monkeypatch.setattr(refitted_folds, "_SHARED_CELLS", range(10**9))
        monkeypatch.setattr(refitted_folds.os, "cpu_count", lambda: 2)

    return shared


def test_the_second_process_gives_the_very_same_scores(problem, share, monkeypatch):
    alone = evaluate(problem, PLAN)
    share()
    own, fit = [], refitted_folds._fit_without

    def once_the_other_is_done(problem, folds, fold, progress):
        own.append(fold)
        deadline = time.monotonic() + 60
        while any(each.name == "folds" for each in refitted_folds.threading.enumerate()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return fit(problem, folds, fold, progress)

    monkeypatch.setattr(refitted_folds, "_fit_without", once_the_other_is_done)
    together = evaluate(problem, PLAN)
    assert own in ([0], [])
    assert_array_equal(together.posterior.log_joint, alone.posterior.log_joint)


def test_losing_the_second_process_loses_no_fold(problem, share, monkeypatch):
    def lost(*_):
        raise ProcessLost

    alone = evaluate(problem, PLAN)
    share()
    monkeypatch.setattr(refitted_folds, "run_in_process", lost)
    assert_array_equal(evaluate(problem, PLAN).posterior.log_joint, alone.posterior.log_joint)


def test_cancelling_ends_the_second_process(problem, share):
    def cancel_once_it_runs(*_):
        deadline = time.monotonic() + 60
        while not multiprocessing.active_children():
            assert time.monotonic() < deadline
            time.sleep(0.002)
        raise Cancelled

    share()
    with pytest.raises(Cancelled):
        evaluate(problem, PLAN, Progress(cancel_once_it_runs))
    assert not multiprocessing.active_children()

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold

from nbgui.engine import copied_rows
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.problem_making import make_problem
from nbgui.engine.settings import Settings
from nbgui.engine.training import fit
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import score
from nbgui.evaluation.plan import ValidationPlan
from tests.tables import table_of

ORIGINS = np.concatenate([np.arange(400), np.random.default_rng(0).integers(400, 440, 400)])
CLASSES = ["rare" if row >= 400 else "usual" for row in ORIGINS]


def oversampled(**more):
    """Pure noise, in which 40 rows of the rare class are drawn 400 times. Every copy has its own ID."""
    rng = np.random.default_rng(1)
    noise = {f"c{n}": [f"v{value}" for value in rng.integers(15, size=440)[ORIGINS]] for n in range(8)}
    return table_of(ID=[f"R{n}" for n in range(800)], **noise, x=rng.normal(size=440)[ORIGINS], **more, y=CLASSES)


def keeps_copies_together(folds):
    return len(set(zip(ORIGINS, folds, strict=True))) == len(set(ORIGINS))


@pytest.mark.parametrize("how", [{}, {"tune": True}, {"tune": True, "link": True}, {"automatic": True}])
def test_oversampled_noise_scores_about_chance(how):
    scores = score(evaluate(make_problem(oversampled(), "y", Settings(**how)), ValidationPlan(folds=4)))
    assert scores.accuracy.value < 0.58 and scores.ranking.auc < 0.62


def test_the_same_noise_would_score_well_if_its_copies_were_parted(monkeypatch):
    monkeypatch.setattr(copied_rows, "_FEWEST_COPIES", 10_000)
    assert score(evaluate(make_problem(oversampled(), "y", Settings()), ValidationPlan())).accuracy.value > 0.75


@pytest.mark.parametrize("method", ["folds", "holdout", "leave-one-out"])
@pytest.mark.parametrize("kinds", [{}, {"ID": KINDS["categorical"]}])
def test_every_random_split_keeps_copies_together(method, kinds):
    (_, folds), notes = ValidationPlan(method).split(make_problem(oversampled(), "y", Settings(kinds)))
    assert keeps_copies_together(folds) and notes[0].arguments["count"] == 800 - len(set(ORIGINS))


@pytest.mark.parametrize("how", [{"tune": True}, {"automatic": True}])
def test_tuning_and_the_automatic_choice_do_not_trust_copies(how):
    model = fit(make_problem(oversampled(), "y", Settings(**how)))
    assert model.weights.max() < 0.5


def test_oversampled_texts_stay_together():
    words = np.random.default_rng(2).integers(300, size=(440, 12))
    texts = [" ".join(f"word{n}" for n in words[row]) for row in ORIGINS]
    problem = make_problem(table_of(text=texts, y=CLASSES), "y", Settings({"text": KINDS["text"]}))
    assert keeps_copies_together(problem.in_folds(5).folds)


def natural_tables():
    rng = np.random.default_rng(3)
    y = rng.integers(2, size=600)
    yield "few categories", rng.integers(4, size=(4, 600)), y
    loyalty = rng.choice([0.03, 0.3], 600)
    yield "votes", (rng.random((16, 600)) < loyalty) ^ y, y
    town = rng.integers(60, size=600)
    yield "profiles", np.array([town, town // 3, town // 10, town % 7]), y


@pytest.mark.parametrize(("name", "cells", "y"), [*natural_tables()])
def test_natural_repeats_keep_the_folds_of_scikit_learn(name, cells, y):
    assert len(np.unique(cells, axis=1).T) < 520
    columns = {f"c{n}": [f"v{value}" for value in column] for n, column in enumerate(cells)}
    folds = make_problem(table_of(**columns, y=y.astype(float)), "y", Settings()).in_folds(10).folds
    for fold, (_, tested) in enumerate(StratifiedKFold(10, shuffle=True, random_state=0).split(y, y)):
        assert np.flatnonzero(folds == fold).tolist() == tested.tolist()


def test_rows_that_repeat_only_in_their_most_varied_columns_are_no_copies():
    rng = np.random.default_rng(3)
    repeating = {f"x{n}": rng.normal(size=440)[ORIGINS] for n in range(7)}
    own = {f"c{n}": [f"v{value}" for value in rng.integers(15, size=800)] for n in range(6)}
    problem = make_problem(table_of(**repeating, **own, y=CLASSES), "y", Settings())
    assert problem.with_copies_grouped().training.groups is None

"""Kinds that score all folds at once, against a fit to each fold's own rows."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.data.column import Column
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.likelihoods.common import numeric
from nbgui.engine.likelihoods.common.base import Training
from nbgui.engine.sample_weights import UNWEIGHTED, SampleWeights
from nbgui.engine.smoothing import Smoothing

ROWS = 600
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.choice(3, ROWS, p=[0.6, 0.3, 0.1])
FOLDS = RANDOM.integers(5, size=ROWS)
SCORED = RANDOM.permutation(ROWS)[:500]
GAPS = RANDOM.random(ROWS) < 0.1
AMOUNTS = Column("x", np.where(GAPS, np.nan, RANDOM.lognormal(2 + LABELS / 2, 0.5).round(2)))
COUNTS = Column("x", np.where(GAPS, np.nan, RANDOM.negative_binomial(3, 0.5 - LABELS / 8)))
WORDS = Column.of_texts(
    "x", ["" if gap else RANDOM.choice(["Red", "red", "", "1"]) + str(RANDOM.zipf(1.6)) for gap in GAPS]
)
WEIGHTS = {
    "none": UNWEIGHTED,
    "whole": SampleWeights.of(RANDOM.integers(1, 4, ROWS)),
    "real": SampleWeights.of(RANDOM.uniform(0.2, 3, ROWS)),
}
QUICK = [
    *((kind, AMOUNTS, 1e-9) for kind in ("gaussian", "gaussian:transform=log", "gamma", "exponential")),
    *((kind, AMOUNTS, 1e-9) for kind in ("binned:method=mdl", "binned:method=frequency", "kde:lower=0")),
    *((kind, COUNTS, 1e-9) for kind in ("poisson", "negative-binomial", "binned:method=mdl,model=bernoulli")),
    *((kind, WORDS, 1e-9) for kind in ("categorical", "categorical:case=keep")),
    ("gaussian:transform=yeo-johnson", AMOUNTS, 0.15),  # the folds share one power
    ("kde", AMOUNTS, 0.02),
    ("kde", COUNTS, 0.02),
]


def refitted(spec, column, training):
    logs = np.zeros((training.classes, ROWS))
    for fold in range(5):
        inside = fold == FOLDS
        fitted = spec.fit([column.take(~inside)], training.take(~inside))
        logs[:, inside] = fitted.score([column.take(inside)]).log.T
    return logs[:, SCORED]


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(("kind", "column", "tolerance"), QUICK)
def test_all_folds_at_once_score_as_a_fit_to_each(kind, column, tolerance, weights, monkeypatch):
    spec = parse_spec(kind)
    training = Training(LABELS, 3, Smoothing(0, m=2), sample_weights=WEIGHTS[weights], drop_lone="kde" not in kind)
    expected = refitted(spec, column, training)
    likely = expected > (-7 if tolerance > 1e-9 else -np.inf)
    for most in (0, 10**9):
        monkeypatch.setattr(numeric, "_MOST_SCORED_AT_ONCE", most)
        found = spec.held_out_logs([column], training, FOLDS, SCORED)
        assert_allclose(found[likely], expected[likely], rtol=tolerance, atol=tolerance)
        assert (found[~likely] < -6).all()


@pytest.mark.parametrize(("kind", "column", "tolerance"), QUICK)
def test_a_folds_own_labels_do_not_reach_its_scores(kind, column, tolerance):
    training = Training(LABELS, 3)
    changed = replace(training, labels=np.where(FOLDS == 0, (LABELS + 1) % 3, LABELS))
    rows = np.flatnonzero(FOLDS == 0)
    before, after = (parse_spec(kind).held_out_logs([column], each, FOLDS, rows) for each in (training, changed))
    assert_allclose(before, after, atol=1e-6)


@pytest.mark.parametrize("kind", ["gaussian", "poisson", "binned:method=mdl", "kde"])
@pytest.mark.parametrize("rest", [np.nan, 0.0])
def test_a_fold_learns_nothing_from_numbers_that_never_vary(kind, rest):
    column = Column("x", np.where(FOLDS == 0, LABELS, rest))
    logs = parse_spec(kind).held_out_logs([column], Training(LABELS, 3), FOLDS, np.arange(ROWS))
    assert not logs[:, FOLDS == 0].any()
    assert np.isfinite(logs).all()


def test_a_class_without_numbers_gets_the_mixture_of_the_other_densities():
    column = Column("x", np.where(LABELS == 0, AMOUNTS.values, np.nan))
    logs = parse_spec("kde").held_out_logs([column], Training(LABELS, 3), FOLDS, SCORED)
    assert logs[0].any()
    assert_allclose(logs[1:], logs[[0, 0]])

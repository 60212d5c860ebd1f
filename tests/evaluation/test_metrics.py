"""Scores and curves against scikit-learn's and scipy's."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from nbgui.evaluation.curves import calibration, learning_curve
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import Share, Threshold, chance_of_gap, score
from nbgui.evaluation.plan import Plan
from tests.tables import learn, table_of

LARGEST_LOSS = -np.log(1e-15)
SIZES = {"two": (50, 30), "three": (40, 25, 15), "a class of one row": (40, 30, 1)}


def outcome_of(sizes, copies=1):
    """Overlapping classes, in whole numbers so that rows tie."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    x = np.random.default_rng(0).normal(3 * labels, 3).round()
    table = table_of(**{f"x{n}": x for n in range(copies)}, y=[f"c{label}" for label in labels])
    return evaluate(learn(table)[1], Plan(folds=5))


@pytest.fixture(params=SIZES.values(), ids=SIZES)
def outcome(request):
    return outcome_of(request.param)


def test_counts_and_their_shares(outcome):
    scores, pair = score(outcome), (outcome.truth, outcome.winners)
    assert scores.accuracy.value == metrics.accuracy_score(*pair)
    assert_array_equal(scores.confusion[:, :-1], metrics.confusion_matrix(*pair))
    ours = [[share.value for share in scores.of_class(label).values()] for label in range(len(outcome.classes))]
    assert_allclose(np.transpose(ours), metrics.precision_recall_fscore_support(*pair, zero_division=0)[:3])
    for average in ("macro", "weighted"):
        theirs = metrics.precision_recall_fscore_support(*pair, average=average, zero_division=0)[:3]
        assert_allclose([*scores.average(average == "weighted").values()], theirs)
    assert scores.baseline.value == np.mean(outcome.truth == 0)


def test_log_loss_and_auc(outcome):
    ranking, truth, shares = score(outcome).ranking, outcome.truth, outcome.verdicts.posterior
    assert ranking.loss.value == pytest.approx(metrics.log_loss(truth, np.maximum(shares, 1e-15)))
    asked = shares[:, 1] if shares.shape[1] == 2 else shares
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(truth, asked, multi_class="ovr"))


def test_saturated_probabilities_are_ranked_by_their_log_odds():
    outcome = outcome_of((50, 30), copies=200)
    ranking, (first, second) = score(outcome).ranking, outcome.verdicts.log_joint.T
    assert (outcome.verdicts.posterior == 1).sum() > 40
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(outcome.truth, second - first))
    losses = np.logaddexp(0, np.where(outcome.truth, first - second, second - first))
    assert losses.max() > LARGEST_LOSS
    assert ranking.loss.value == pytest.approx(np.minimum(losses, LARGEST_LOSS).mean())


def test_the_roc_curve_has_scikit_learns_corners(outcome):
    for label, sweep in score(outcome).ranking.sweeps.items():
        own = outcome.truth == label
        alarms, hits, _ = metrics.roc_curve(own, outcome.verdicts.posterior[:, label], drop_intermediate=False)
        theirs = set(zip((alarms * (~own).sum()).round(), (hits * own.sum()).round(), strict=True))
        assert set(zip(sweep.false_alarms, sweep.hits, strict=True)) <= theirs
        assert metrics.auc(sweep.false_alarms, sweep.hits) == pytest.approx(
            metrics.auc(alarms, hits) * sweep.pairs.whole
        )


def test_calibration(outcome):
    found, said = calibration_curve(outcome.truth == 1, outcome.verdicts.posterior[:, 1], n_bins=10)
    ours = calibration(outcome, 1)
    assert_allclose([ours.said, ours.found], [said, found])


@pytest.mark.parametrize(("label", "least"), [(1, 0.2), (1, 0.9), (0, 0.7)])
def test_a_threshold_moves_the_matrix(label, least):
    outcome = outcome_of((50, 30))
    called = np.where(outcome.verdicts.posterior[:, label] >= least, label, 1 - label)
    moved = score(outcome, Threshold(label, least))
    assert_array_equal(moved.confusion[:, :-1], metrics.confusion_matrix(outcome.truth, called))


def test_mistakes_come_surest_first(outcome):
    rows = score(outcome).rows_in(None)
    assert sorted(rows) == np.flatnonzero(outcome.truth != outcome.winners).tolist()
    assert (np.diff(outcome.verdicts.posterior.max(axis=1)[rows]) <= 1e-12).all()


def test_an_undecided_row_is_wrong_at_the_largest_loss():
    _, problem = learn(table_of(p="u u v v", q="s s t t", y="a a b b"), alpha=0)
    plan = replace(Plan("test"), test=table_of(p="u u v", q="s t t", y="a a b"))
    scores = score(evaluate(problem, plan))
    assert scores.confusion.tolist() == [[1, 0, 1], [0, 1, 0]]
    assert scores.ranking.loss.value == pytest.approx(LARGEST_LOSS / 3)
    assert scores.rows_in((0, 2)).tolist() == [1]
    assert "1 undecided row counts as wrong" in scores.outcome.notes[-1]


@pytest.mark.parametrize(("right", "rows"), [(0, 5), (9, 14), (14, 14), (870, 1000)])
def test_wilsons_interval(right, rows):
    assert_allclose(Share(right, rows).interval, binomtest(right, rows).proportion_ci(method="wilson"), atol=1e-12)


@pytest.mark.parametrize(("won", "lost"), [(0, 6), (12, 3), (4, 4), (1, 0)])
def test_mcnemars_test(won, lost):
    first, second = (np.repeat(right, [won, lost, 20, 7]).astype(bool) for right in ([1, 0, 1, 0], [0, 1, 1, 0]))
    assert chance_of_gap(first, second) == pytest.approx(binomtest(won, won + lost).pvalue)


def test_the_learning_curve_ends_at_five_fold_accuracy():
    outcome = outcome_of((50, 30))
    curve = learning_curve(outcome)
    assert curve.rows[-1] == 64
    assert curve.held_out[-1] == metrics.accuracy_score(outcome.truth, outcome.winners)

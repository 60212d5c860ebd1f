"""Scores by subgroup, against scikit-learn and SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest, fisher_exact
from sklearn.metrics import confusion_matrix

from nbgui.data.column import Column
from nbgui.data.repairs.day_or_month import DayOrMonth
from nbgui.data.table import Table
from nbgui.engine.decision.decider import Decider
from nbgui.engine.sample_weights import UNWEIGHTED, SampleWeights
from nbgui.evaluation.scoring import Scoring
from nbgui.evaluation.subgroups import ScoredRows, split_scores


def split(column, truth=None, verdicts=None, weights=UNWEIGHTED, division="values"):
    if truth is None:
        truth = verdicts = np.arange(len(column)) % 2
    scoring = Scoring(truth, verdicts, weights, Decider(1))
    scored = ScoredRows(scoring, ("no", "yes"), Table((column,)), np.arange(len(column)), "y")
    return split_scores(scored, column.name, division)


def drawn(seed, groups, rows=600):
    random = np.random.default_rng(seed)
    truth = random.integers(2, size=rows)
    return random.integers(groups, size=rows), truth, np.where(random.random(rows) < 0.8, truth, 1 - truth)


def test_rates_intervals_and_tests_follow_the_frequencies():
    group, truth, verdicts = drawn(0, 3)
    times = np.arange(600) % 4 + 1
    found = split(Column("g", group * 1.0), truth, verdicts, SampleWeights.of(times))
    for each in range(3):
        counts = []
        for rows in (group == each, group != each):
            tn, fp, fn, tp = confusion_matrix(truth[rows], verdicts[rows], sample_weight=times[rows]).ravel()
            counts.append([(tp + tn, fp + fn), (tp + fp, tn + fn), (tp, fn), (tp, fp), (fp, tn)])
        for rate, own, rest in zip(found.rates.values(), *counts, strict=True):
            assert rate.share(each)[:2] == (own[0], sum(own))
            assert rate.share(each).interval == approx(binomtest(own[0], sum(own)).proportion_ci(method="wilson"))
            tail = min(fisher_exact([own, rest], side).pvalue for side in ("less", "greater"))
            assert rate.p_values[each] == approx(min(2 * tail, 1))


def test_noise_is_seldom_named_and_a_real_difference_is():
    named = 0
    for seed in range(40):
        group, truth, verdicts = drawn(seed, 12)
        named += any(split(Column("g", group * 1.0), truth, verdicts).differing.values())
    assert named <= 2  # 5% of 40
    verdicts[group == 7] = 1
    assert split(Column("g", group * 1.0), truth, verdicts).differing["false alarms"] == [7]


def test_the_size_of_real_weights_is_no_evidence():
    group, truth, verdicts = drawn(1, 3)
    found = split(Column("g", group * 1.0), truth, verdicts, SampleWeights.of(np.full(600, 1000.5)))
    assert not any(found.differing.values())


def test_ranges_and_months():
    ages = np.append(np.arange(20.0, 70), np.nan)
    found = split(Column("age", ages), division="ranges").subgrouping
    assert (found.labels[0], found.labels[-2:]) == ("under 29", ("59 or more", "(missing)"))
    assert np.bincount(found.codes).tolist() == [9, 10, 10, 10, 11, 1]
    gains = split(Column("gain", np.append(np.zeros(95), np.arange(114.0, 119))), division="ranges").subgrouping
    assert np.bincount(gains.codes).tolist() == [95, 5]
    days = Column.of_texts("day", ["2025-02-01", "2024-12-31", "2025-02-28", "2024-12-01"])
    assert split(days, division="months").subgrouping.labels == ("2024-12", "2025-02")
    with pytest.raises(DayOrMonth):
        split(Column.of_texts("day", ["01/02/2025", "03/04/2025", "05/06/2025"]), division="months")

"""How strongly columns depend on each other within classes."""

import math

import numpy as np
from pytest import approx
from scipy.stats import chi2, chi2_contingency

from nbgui.engine.diagnostics.dependence import cramers_v, dependence
from tests.tables import learn, table_of, tennis


def test_cramers_v_is_bergsmas():
    counts = np.array([[30, 10, 5], [10, 25, 20]])
    chi_square = chi2_contingency(counts).statistic
    wanted = math.sqrt((chi_square / 100 - 2 / 99) / (1 - 1 / 99))
    assert cramers_v(counts[None]) == approx((wanted, chi_square, 2))
    assert cramers_v(np.array([counts, counts[::-1]])) == approx((wanted, 2 * chi_square, 4))


def test_columns_that_only_share_the_class_are_independent_and_copies_are_not():
    random, labels = np.random.default_rng(0), np.arange(4000) % 2
    u, v = random.normal(20 * labels, 1, (2, 4000))
    codes = random.integers(0, 500, 4000)
    names, renamed = [f"p{code}" for code in codes], [f"q{999 - code}" for code in codes]
    model, problem = learn(table_of(u=u, v=v, copy=3 * u + 1, p=names, q=renamed, y=[*map(str, labels)]))
    found = dependence(model, problem, np.zeros(5), 12)
    assert sorted(found.pairs) == [("p", "q", approx(1), True), ("u", "copy", approx(1), True)]
    assert found.strengths[0, 1] < 0.05


def test_fourteen_rows_prove_no_link():
    assert not any(pair.sure for pair in dependence(*tennis(), np.zeros(4), 12).pairs)


def test_a_link_must_be_surer_the_more_pairs_are_tried():
    u, v = "p " * 25 + "q " * 25, "r " * 16 + "s " * 9 + "r " * 9 + "s " * 16
    in_each_class = chi2_contingency([[16, 9], [9, 16]], correction=False).statistic
    assert 0.05 / 3 < chi2.sf(2 * in_each_class, 2) < 0.05 / 2

    def links(**columns):
        model, problem = learn(table_of(**columns, y="a " * 50 + "b " * 50))
        return [(p.first, p.second, p.sure) for p in dependence(model, problem, np.zeros(len(columns)), 12).pairs]

    assert links(u=u * 2, v=v * 2) == [("u", "v", True)]
    assert links(u=u * 2, v=v * 2, coin="h t " * 50) == [("u", "v", False)]


def test_numbers_are_compared_by_their_quartiles():
    u, noise = np.random.default_rng(0).normal(size=(2, 200))
    v = u + noise
    counts, _, _ = np.histogram2d(u, v, [np.quantile(each, np.linspace(0, 1, 5)) for each in (u, v)])
    wanted = math.sqrt((chi2_contingency(counts).statistic / 200 - 9 / 199) / (3 - 9 / 199))
    model, problem = learn(table_of(u=np.tile(u, 2), v=np.tile(v, 2), y="a " * 200 + "b " * 200))
    assert dependence(model, problem, np.zeros(2), 12).strengths[0, 1] == approx(wanted)

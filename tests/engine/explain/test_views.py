"""Tracing, curves and the waterfall."""

import math

import numpy as np
from pytest import approx
from scipy.optimize import brentq
from scipy.stats import norm

from nbgui.engine.explain.density_curves import curve_view
from nbgui.engine.explain.explanation import explain, waterfall
from nbgui.engine.explain.tracing import exact_matches, rows_behind
from tests.tables import TENNIS_NO, TENNIS_QUERY, TENNIS_YES, learn, table_of, tennis


def test_a_count_leads_to_its_rows():
    model, problem = tennis()
    sunny, yes, no = 2, 1, 0
    assert rows_behind(problem, model.likelihoods[0], yes, sunny).tolist() == [0, 8]
    assert rows_behind(problem, None, no, None).tolist() == [1, 5, 7, 12, 13]


def test_traced_rows_keep_their_place_in_the_table():
    model, problem = learn(table_of(w=[9, 1, math.nan, 3, 5, math.nan], y="? a a a b c"))
    assert problem.table_rows(rows_behind(problem, model.likelihoods[0], 0, None)).tolist() == [1, 3]
    borrowed = rows_behind(problem, model.likelihoods[0], 2, None)
    assert problem.table_rows(borrowed).tolist() == [1, 3, 4]


def test_exact_matches():
    model, problem = tennis()

    def matches(query):
        return exact_matches(problem, explain(model, query)).tolist()

    assert matches(TENNIS_QUERY) == []
    assert matches({"Outlook": "sunny", "Temperature": "Hot"}) == [0, 1, 12]
    assert matches({"Outlook": "Foggy"}) == []
    assert len(matches({})) == 14


def test_equal_bells_meet_midway():
    model, problem = learn(table_of(w=[1, 2, 3, 7, 8, 9], y="a a a b b b"))
    view = curve_view(model, model.likelihoods[0], problem)
    assert (view.boundaries, view.leaders) == (approx((5,)), (0, 1))
    assert view.densities[1] == approx(norm.pdf(view.x, 8, 1))
    assert view.histogram.densities @ np.diff(view.histogram.edges) == approx([1, 1])


def test_a_narrow_bell_inside_a_wide_one_has_two_boundaries():
    model, _ = learn(table_of(w=[4, 5, 6, -4, 6, 16], y="a a a b b b"), priors={"a": 0.3, "b": 0.7})

    def lead(x):
        return 0.3 * norm.pdf(x, 5, 1) - 0.7 * norm.pdf(x, 6, 10)

    view = curve_view(model, model.likelihoods[0], None, mark=30)
    assert view.boundaries == approx((brentq(lead, 0, 5), brentq(lead, 5, 10)))
    assert view.leaders == (1, 0, 1)
    assert view.histogram is None and view.x[-1] > 30


def test_the_waterfall_runs_from_the_prior_to_the_verdict():
    answer = explain(tennis()[0], TENNIS_QUERY)
    steps = waterfall(answer, 1, 0)
    assert [math.exp(step.log_odds) for step in steps] == approx([9 / 5, 10 / 27, 5 / 3, 10 / 3, 5 / 6])
    short = waterfall(answer, 1, 0, most=3)
    assert [step.label for step in short] == ["Prior", "Humidity = Normal", "Outlook = Sunny", "2 others"]
    assert sum(step.log_odds for step in short) == approx(math.log(TENNIS_YES / TENNIS_NO))

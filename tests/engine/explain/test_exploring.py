"""The nomogram, flips and the decision map."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from nbgui.engine.explain.counterfactuals import counterfactuals
from nbgui.engine.explain.decision_map import decision_map
from nbgui.engine.explain.explanation import explain
from nbgui.engine.explain.feature_sweeps import sweeps_of
from nbgui.engine.explain.nomogram import nomogram
from nbgui.engine.likelihoods import KINDS
from tests.tables import TENNIS_NO, TENNIS_QUERY, TENNIS_YES, learn, table_of, tennis

# Means of 0 and deviations of 1 and 3: b wins beyond ±√(2.25 ln 3) = ±1.5722.
NARROW_AND_WIDE = {"x": [-1, 0, 1, -3, 0, 3.0], "y": "a a a b b b"}


def lines_of(model, problem, query, label=1, rival=0):
    explanation = explain(model, query)
    return nomogram(explanation, sweeps_of(model, problem), label, rival), explanation


def flips_of(model, problem, query):
    return counterfactuals(explain(model, query), sweeps_of(model, problem))


def test_points_are_the_logs_of_the_lectures_fractions():
    found, explanation = lines_of(*tennis(), TENNIS_QUERY)
    outlook = found.lines[0]
    assert [line.name for line in found.lines] == ["Outlook", "Humidity", "Temperature", "Windy"]
    assert outlook.points == approx([math.inf, math.log(3 / 9 / (2 / 5)), math.log(2 / 9 / (3 / 5))])
    assert outlook.values[outlook.stop_of(explanation)] == "Sunny"
    assert found.prior + found.points(explanation, found.lines) == approx(math.log(TENNIS_YES / TENNIS_NO))


def test_a_line_folds_where_two_values_have_the_same_points():
    (line,) = lines_of(*learn(table_of(**NARROW_AND_WIDE)), {})[0].lines
    assert line.points == approx(norm.logpdf(line.numbers, 0, 3) - norm.logpdf(line.numbers))
    assert dict(zip(line.values, line.runs, strict=True)) == {str(x): int(x > 0) for x in range(-3, 4)}


def test_the_probability_scale_allows_for_a_third_class():
    found, explanation = lines_of(*learn(table_of(v="p p p p p", y="a a b b c")), {})
    # a and b share 4/5, so b has 1/2 at odds of 5 to 3, and can never have 9/10.
    assert found.probability_scale(explanation)[0.5] == approx(math.log(5 / 3))
    assert 0.9 not in found.probability_scale(explanation)


def test_the_weight_and_the_cap_apply():
    model, problem = learn(table_of(v="p p q q", y="a a b b"), alpha=0)
    found, _ = lines_of(replace(model, weights=np.array([0.5]), cap=20.0), problem, {})
    assert found.lines[0].points == approx([-10, 10])


@pytest.mark.parametrize(
    "spec", [each for kind in KINDS.values() if kind.reads == "numbers" for each in kind.variants()], ids=str
)
def test_every_stop_and_flip_holds_when_it_is_typed(spec):
    table = table_of(x=[1, 2, 2, 3, 4, 2, 9, 12, 15, 30, 11, 8], y="a a a a a a b b b b b b")
    model, problem = learn(table, {"x": str(spec)})
    (line,) = lines_of(model, problem, {})[0].lines
    for stop, value in enumerate(line.values):
        typed = explain(model, {"x": value})
        assert np.diff(typed.log_joint)[0] == approx(line.points[stop])
        assert line.stop_of(typed) == stop
    before = explain(model, {"x": "2"}).winner
    by_hand = [str(x) for x in range(3, 31) if explain(model, {"x": str(x)}).winner != before][:1]
    assert [flip.change.new for flip in flips_of(model, problem, {"x": "2"})] == by_hand


def test_only_high_humidity_stops_the_game():
    (flip,) = flips_of(*tennis(), TENNIS_QUERY)
    assert (flip.change.column, flip.change.new, flip.winner) == ("Humidity", "High", 0)
    assert flip.probability == approx(4 * TENNIS_NO / (4 * TENNIS_NO + TENNIS_YES / 2))


def test_the_nearest_numbers_on_both_sides_are_tidy_and_whole_where_the_column_is():
    assert [f.change.new for f in flips_of(*learn(table_of(**NARROW_AND_WIDE)), {"x": "1"})] == ["2", "-2"]
    halved = learn(table_of(x=np.array(NARROW_AND_WIDE["x"]) / 2, y=NARROW_AND_WIDE["y"]))
    assert [flip.change.new for flip in flips_of(*halved, {"x": "0.1"})] == ["0.787", "-0.787"]


def test_a_veto_can_be_lifted_and_an_undecided_query_decided():
    model, problem = learn(table_of(u="p p q q", v="r r s s", y="a a b b"), alpha=0)
    assert [(f.change.new, f.winner) for f in flips_of(model, problem, {"u": "p", "v": "s"})] == [("q", 1), ("r", 0)]
    assert flips_of(model, problem, {"u": "p", "v": "r"}) == []


def test_a_word_is_removed_wherever_it_stands():
    model, problem = learn(table_of(t=["great great great", "awful dull plot"], y="a b"), {"t": "text"})
    (flip,) = flips_of(model, problem, {"t": "Great, a great dull film"})
    # (1+1)/(3+4) against (0+1)/(3+4)
    assert (flip.change.new, flip.probability) == (", a dull film", approx(2 / 3))


def test_shared_counts_have_a_fixed_line_and_can_flip():
    model, problem = learn(table_of(u=[3, 1], v=[1, 3], y="a b"), {"u": "counts", "v": "counts"})
    query = {"u": "5", "v": "2"}
    (line,) = lines_of(model, problem, query)[0].lines
    assert not line.values and line.points == approx([-3 * math.log(2)])
    assert [(f.change.column, f.change.new) for f in flips_of(model, problem, query)] == [("u", "1"), ("v", "6")]


def test_the_decision_map_is_scikit_learns_with_the_third_column_held():
    labels = np.arange(90) % 3
    numbers = np.random.default_rng(0).normal(labels[:, None], 1 + labels[:, None] / 2, (90, 3))
    table = table_of(**dict(zip("uvw", numbers.T, strict=True)), y=[*map(str, labels)])
    model, problem = learn(table, variance="population")
    found = decision_map(explain(model, {"u": "9", "w": "1.5"}), *sweeps_of(model, problem)[:2], problem)
    x, y = np.meshgrid(found.x, found.y)
    wanted = GaussianNB(var_smoothing=0).fit(numbers, labels).predict_proba(np.c_[x.flat, y.flat, np.full(x.size, 1.5)])
    assert np.array_equal(found.winners.flat, wanted.argmax(axis=1))
    assert np.allclose(found.probabilities.flat, wanted.max(axis=1))
    assert np.array_equal(found.rows, numbers[:, :2])

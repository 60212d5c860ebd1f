import pytest

from nbgui.data.io.raw_cells import cells_of_text
from nbgui.project.given import given_state, numbers_in
from nbgui.project.state import Source
from nbgui.project.trained import train_state
from nbgui.teaching.practice.questions import question_on


def trained(lines):
    numbers = numbers_in(cells_of_text("\n".join(["column,value,a,b", *lines.split()])))
    return train_state(given_state(Source("numbers"), numbers))


def test_only_what_was_not_given_is_asked():
    asked = question_on(trained("prior,,20%, v,yes,.5,1/4 x,mean,0,1 x,variance,4,1"), {"v": "no", "x": "0"})
    a, b = 0.2 * 0.5 * 0.199471, 0.8 * 0.75 * 0.241971  # the normal table's heights at 0, halved, and at 1
    expected = [2, 1, 0.199471, 0.241971, a, b, a / (a + b), b / (a + b)]
    assert [step.value for step in asked.exercise.asked] == pytest.approx(expected, rel=1e-5)
    assert asked.exercise.asked[4].working.startswith("20% × 0.5 × ") and not asked.rules


def test_counts_are_asked_as_fractions():
    asked = question_on(trained("prior,,6,4 v,yes,3,1"), {"v": "no"})
    assert [step.working for step in asked.exercise.asked[:4]] == ["6/10", "4/10", "3/6", "3/4"]


def test_new_questions_are_drawn_from_the_numbers():
    model = trained("prior,,6,4 v,yes,3,1 x,mean,100,110 x,sd,5,5 k,rate,1,3")
    queries = [question_on(model, {}, number).exercise.explanation.query.row(0) for number in range(1, 20)]
    assert {query["v"] for query in queries} == {"yes", "no"} and len({query["x"] for query in queries}) > 5
    assert all(85 <= float(query["x"]) <= 125 and query["k"].isdigit() for query in queries)

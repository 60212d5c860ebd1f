"""A query's category finds its level however the number is written."""

import pytest
from numpy.testing import assert_allclose

from nbgui.data.io.read import read_text
from nbgui.engine.explain.explanation import explain
from nbgui.engine.prediction import predict
from tests.tables import learn, table_of

# (2+1)/(2+2) against (0+1)/(2+2); an unseen dose leaves the priors.
CHANCES = {"0,5": 3 / 4, "1,5": 1 / 4, "2,5": 1 / 2}


@pytest.fixture
def model():
    return learn(table_of(dose="0.5 0.5 1.5 1.5", y="a a b b"))[0]


def test_a_decimal_comma_in_a_file_matches_the_level_with_a_point(model):
    queries = read_text("name;dose\nAda;0,5\nBen;1,5\nCy;2,5\n").table
    assert_allclose(predict(model, queries).posterior.probabilities[:, 0], [*CHANCES.values()])


def test_a_typed_decimal_comma_matches_the_level_with_a_point(model):
    assert_allclose([explain(model, {"dose": dose}).probabilities[0] for dose in CHANCES], [*CHANCES.values()])

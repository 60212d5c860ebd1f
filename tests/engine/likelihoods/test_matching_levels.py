"""A category in a file of queries finds its level however that file writes numbers."""

from numpy.testing import assert_allclose

from nbgui.data.io.read import read_text
from nbgui.engine.prediction import predict
from tests.tables import learn, table_of


def test_a_level_written_with_a_decimal_comma_matches_the_one_with_a_point():
    model, _ = learn(table_of(dose="0.5 0.5 1.5 1.5", y="a a b b"))
    queries = read_text("name;dose\nAda;0,5\nBen;1,5\nCy;2,5\n").table
    # (2+1)/(2+2) against (0+1)/(2+2); an unseen dose leaves the priors.
    assert_allclose(predict(model, queries).posterior.probabilities[:, 0], [3 / 4, 1 / 4, 1 / 2])

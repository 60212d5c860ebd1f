"""How well each column separates the classes alone."""

from pytest import approx

from nbgui.engine.diagnostics.ranking import separation
from tests.tables import learn, table_of


def test_ranking_is_goodman_and_kruskals_tau():
    table = table_of(perfect="r r g g", useless="r g r g", partial="r r r g", y="a a b b")
    # Gini impurity falls from 1/2 to 3/4 · 4/9.
    assert separation(*learn(table, alpha=0)) == approx([1, 0, 1 / 3])

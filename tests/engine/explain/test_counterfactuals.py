"""How far the search for a flip reaches."""

import pytest

from nbgui.engine.explain.counterfactuals import counterfactuals
from nbgui.engine.explain.explanation import explain
from nbgui.engine.explain.feature_sweeps import sweeps_of
from tests.tables import learn, table_of


@pytest.mark.parametrize(("u", "flips"), [("21", [("u", "1"), ("v", "22")]), ("22", [])])
def test_shared_counts_are_tried_up_to_twenty_away(u, flips):
    """The classes mirror each other, so b wins once v exceeds u."""
    model, problem = learn(table_of(u=[3, 1], v=[1, 3], y="a b"), {"u": "counts", "v": "counts"})
    found = counterfactuals(explain(model, {"u": u, "v": "2"}), sweeps_of(model, problem))
    assert [(flip.change.column, flip.change.new) for flip in found] == flips

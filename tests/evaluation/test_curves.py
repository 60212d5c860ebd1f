"""The learning curve."""

import numpy as np
from numpy.testing import assert_allclose

from nbgui.evaluation.curves import learning_curve
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.plan import ValidationPlan
from tests.tables import learn, table_of


def curve_of_names(rows):
    """A name settles the class of a row that was learned, and says nothing about any other."""
    table = table_of(name=[f"n{row}" for row in range(rows)], y="a b " * (rows // 2))
    return learning_curve(evaluate(learn(table, alpha=0)[1], ValidationPlan()))


def test_no_point_of_the_learning_curve_has_learned_its_held_out_rows():
    curve = curve_of_names(200)
    assert_allclose(curve.training, 1)
    # The priors call one class for a whole fold, and half of each fold has it.
    assert_allclose(curve.held_out, 0.5)


def test_the_learning_curve_grows_by_shares_from_two_rows_a_class():
    assert_allclose(curve_of_names(200).rows, np.array([0.05, 0.1, 0.2, 0.4, 0.7, 1]) * 160)
    assert curve_of_names(20).rows.tolist() == [4, 6, 11, 16]

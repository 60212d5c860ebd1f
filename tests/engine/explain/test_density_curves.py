"""The curves and histograms of a column of numbers."""

import numpy as np
from pytest import approx
from scipy.stats import lognorm, norm

from nbgui.engine.explain.density_curves import curve_view
from tests.tables import learn, table_of


def test_the_histogram_of_a_single_row_has_an_area_of_one():
    model, problem = learn(table_of(w=[1, 2, 3, 7], y="a a a b"))
    bars = curve_view(model, model.likelihoods[0], problem).histogram
    assert bars.densities @ np.diff(bars.edges) == approx([1, 1])


def test_a_transformed_column_is_drawn_on_either_scale():
    model, problem = learn(table_of(w=np.exp([0, 1, 2, 2, 3, 4]), y="a a a b b b"), {"w": "gaussian:transform=log"})
    given, logs = (curve_view(model, model.likelihoods[0], problem, rescaled=each) for each in (False, True))
    assert given.densities[1] == approx(lognorm.pdf(given.x, 1, scale=np.exp(3)))
    assert logs.densities[1] == approx(norm.pdf(logs.x, 3))

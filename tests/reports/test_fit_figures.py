"""Plots of a column that has a stray class of one row."""

import numpy as np

from nbgui.engine.explain.density_curves import curve_view
from nbgui.figures.curves import curves_figure
from nbgui.figures.fits import quantile_figure
from nbgui.figures.sheet import Sheet
from tests.tables import learn, table_of


def with_a_stray_class():
    return learn(table_of(x=[*np.tile(np.arange(20), 4), 3], y=["a"] * 40 + ["b"] * 40 + ["c"]), {"x": "gaussian"})


def test_a_stray_class_does_not_flatten_the_curves():
    model, problem = with_a_stray_class()
    (axes,) = curves_figure(
        Sheet(), curve_view(model, model.likelihoods[0], problem), model.classes, model.class_counts
    ).axes
    # The bars of a and b are 1/20 high, and that of c is 1.
    assert 1 / 20 < axes.get_ylim()[1] < 2 / 20


def test_an_empty_quantile_plot_says_why():
    model, problem = with_a_stray_class()
    panels = quantile_figure(Sheet(), model.likelihoods[0], problem).axes
    assert [[text.get_text() for text in axes.texts] for axes in panels] == [[], [], ["Too few\nvalues"]]

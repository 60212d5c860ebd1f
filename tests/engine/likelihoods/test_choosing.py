"""Folds, losses, and the automatic choice of a kind."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from nbgui import NaiveBayes, read_table
from nbgui.engine.diagnostics.fit_checks import compare_fits
from nbgui.engine.folds import row_losses, stratified_folds
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.likelihoods.common.held_out import Trial
from nbgui.engine.posterior import Posterior
from nbgui.reports.json_output import model_json
from tests.engine.likelihoods.columns import fitted, scored
from tests.tables import learn, table_of

Y = np.arange(1000) % 2
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize(("sizes", "folds"), [([30, 12, 7], 5), ([30, 2, 1], 5), ([3, 2], 3)])
def test_folds_are_scikit_learns(sizes, folds):
    labels = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    numbers = stratified_folds(labels, 5, seed=7)
    for number, (_, rows) in enumerate(StratifiedKFold(folds, shuffle=True, random_state=7).split(labels, labels)):
        assert_array_equal(np.flatnonzero(numbers == number), rows)


def test_classes_of_one_row_are_left_out_in_turn():
    assert stratified_folds(np.array([2, 0, 1]), 5).tolist() == [0, 1, 2]


def test_row_losses_are_capped():
    log_joint = np.array([np.log([0.1, 0.3]), [-20, 0], [-900, 0], [-np.inf, -np.inf], [0, 0]])
    losses = row_losses(Posterior(log_joint, np.array([0.5, 0.5])), np.array([1, 0, 0, 1, -1]))
    assert losses == approx([-math.log(0.75), 20, *[15 * math.log(10)] * 3])


def test_the_held_out_loss_is_scikit_learns_on_sorted_rows():
    values = np.random.default_rng(0).normal(Y, 1 + Y)
    _, problem = learn(table_of(x=values, y=Y), variance="population")
    order = np.lexsort((values, Y))
    shares = cross_val_predict(
        GaussianNB(var_smoothing=0), values[order, None], Y[order], cv=FOLDS, method="predict_proba"
    )
    trial = Trial(problem.table["x"], problem.training)
    assert trial.log_loss(parse_spec("gaussian")) == approx(log_loss(Y[order], shares))
    assert trial.log_loss(None) == approx(math.log(2))


@pytest.mark.parametrize(
    ("draw", "kinds"),
    [
        (lambda r: r.normal(10 + 2 * Y), {"gaussian"}),
        (lambda r: r.normal(size=len(Y)), {"gaussian"}),
        (lambda r: r.normal(100 * Y), {"gaussian"}),
        (lambda r: r.lognormal(3 * Y, 2), {"gaussian:transform=log"}),
        (lambda r: r.normal(2 * r.integers(4, size=len(Y)) + Y, 0.25), {"kde", "binned:method=mdl"}),
    ],
    ids=["bells", "noise", "apart", "skewed", "stripes"],
)
def test_auto_takes_the_simplest_kind_that_does_well(draw, kinds):
    values = draw(np.random.default_rng(1))
    likelihood = fitted("auto", values, Y)
    assert likelihood.chosen in kinds
    assert_allclose(scored(likelihood, values), scored(fitted(likelihood.chosen, values, Y), values))


def test_auto_says_what_it_chose_and_by_what_margin():
    model, problem = learn(table_of(x=np.random.default_rng(1).lognormal(3 * Y, 2), y=Y), {"x": "auto"})
    (column,) = model_json(model)["columns"]
    assert (column["kind"], column["chosen"]) == ("auto", "gaussian:transform=log")
    losses = {str(fit.spec): fit.log_loss for fit in compare_fits(model, problem, "x").fits}
    assert column["notes"][0].startswith("Auto chose “Gaussian, log”")
    assert all(f"{losses[kind]:.4f}" in column["notes"][0] for kind in ("gaussian", column["chosen"]))


def test_on_the_tickets_the_right_kinds_beat_the_gaussian(pytestconfig):
    X = read_table(pytestconfig.rootpath / "resources/examples/tickets.csv")
    y = X.pop("Escalated")

    def loss(kinds):
        model = NaiveBayes(dict(zip(X.columns, kinds, strict=True)))
        return log_loss(y, cross_val_predict(model, X, y, cv=FOLDS, method="predict_proba"))

    plain = loss(["gaussian"] * 4)
    assert loss(["gaussian:transform=log", "poisson", "exponential", "kde"]) < 0.8 * plain
    assert loss(["auto"] * 4) < 0.8 * plain

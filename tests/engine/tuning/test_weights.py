"""The tuned weights against the rule in docs/formulas.md, worked with scikit-learn and scipy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import log_softmax
from scipy.stats import norm
from sklearn.model_selection import StratifiedKFold

from tests.tables import learn, table_of


def weights_by_the_formula(x, labels):
    terms, log_priors = np.empty((*x.shape, labels.max() + 1)), np.empty((len(x), labels.max() + 1))
    for known, held_out in StratifiedKFold(5, shuffle=True, random_state=0).split(x, labels):
        log_priors[held_out] = np.log(np.bincount(labels[known]) / len(known))
        for label in np.unique(labels):
            own = x[known][labels[known] == label]
            terms[held_out, :, label] = norm.logpdf(x[held_out], own.mean(axis=0), own.std(axis=0, ddof=1))
    terms = np.maximum(terms, terms.max(axis=2, keepdims=True) - 10)

    def cost(weights):
        log_posteriors = log_softmax(log_priors + weights @ terms, axis=1)
        return ((weights - 1) ** 2).sum() / 2 - log_posteriors[np.arange(len(x)), labels].sum()

    return minimize(cost, np.ones(x.shape[1]), method="SLSQP", bounds=[(0, None)] * x.shape[1], tol=1e-12).x


@pytest.mark.parametrize("priors", [None, [0.1, 0.3, 0.6]])
def test_the_weights_maximise_the_penalised_held_out_likelihood(priors):
    """So few rows that the penalty matters, and one wild value for the cap. Own priors play no part."""
    random, labels = np.random.default_rng(0), np.repeat([0, 1, 2], [19, 13, 8])
    telling = random.normal(labels)
    x = np.column_stack([telling, random.normal(telling, 0.3), random.normal(2 * labels), random.normal(size=40)])
    x[0, 2] = 15
    table = table_of(**dict(zip("pqrs", x.T, strict=True)), y=["abc"[label] for label in labels])
    model, _ = learn(table, tune=True, priors=priors and dict(zip("abc", priors, strict=True)))
    assert_allclose(model.weights, weights_by_the_formula(x, labels), atol=1e-3)


def test_a_column_that_only_knows_its_own_rows_gains_no_weight():
    """Held out, every name is unseen and adds nothing, so the penalty alone decides."""
    model, _ = learn(table_of(name=[f"n{row}" for row in range(60)], y="a b " * 30), tune=True)
    assert model.weights.tolist() == [1]

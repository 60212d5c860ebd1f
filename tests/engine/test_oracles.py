"""The engine against scikit-learn and scipy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import norm
from sklearn.datasets import load_iris, load_wine
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from nbgui.engine.explain.explanation import explain_row
from nbgui.engine.prediction import predict
from tests.tables import learn, table_of


def table_from(X, y):
    return table_of(**{f"x{at}": values for at, values in enumerate(X.T)}, y=y)


@pytest.mark.parametrize("load", [load_iris, load_wine])
@pytest.mark.parametrize("priors", [None, [0.2, 0.5, 0.3]])
def test_gaussians_match_scikit_learn(load, priors):
    X, y = load(return_X_y=True)
    table = table_from(X, y)
    model, _ = learn(table, variance="population", priors=priors and dict(zip("012", priors, strict=True)))
    oracle = GaussianNB(var_smoothing=0, priors=priors).fit(X, y)
    posterior = predict(model, table).posterior
    assert_allclose(posterior.log_joint, oracle.predict_joint_log_proba(X), rtol=1e-9)
    assert_allclose(posterior.log_probabilities, oracle.predict_log_proba(X), atol=1e-9)
    assert (posterior.winners == oracle.predict(X)).all()


@pytest.mark.parametrize("alpha", [0.01, 1, 2.5])
def test_categories_match_scikit_learn_over_several_chunks(alpha):
    random = np.random.default_rng(1)
    y = random.integers(19, size=12_000)
    X = (random.integers(4, size=(len(y), 5)) + y[:, None]) % 7
    table = table_from(X, y)
    model, _ = learn(table, dict.fromkeys(table.names, "categorical"), alpha=alpha)
    assert model.classes == tuple(map(str, range(19)))
    assert_allclose(
        predict(model, table).posterior.probabilities, CategoricalNB(alpha=alpha).fit(X, y).predict_proba(X)
    )


def test_mixed_columns_with_gaps_match_scipy():
    nan = np.nan
    table = table_of(w=[1, 2, 4, nan, 5, 9, 6], c="r r g r g ? g", y="a a a a b b b")
    model, _ = learn(table)
    a, b = norm(7 / 3, np.std([1, 2, 4], ddof=1)), norm(20 / 3, np.std([5, 9, 6], ddof=1))
    joint = np.exp(predict(model, table_of(w=[3, nan, 3], c="r g ?")).posterior.log_joint)
    expected = [
        [4 / 7 * a.pdf(3) * 4 / 6, 3 / 7 * b.pdf(3) * 1 / 4],
        [4 / 7 * 2 / 6, 3 / 7 * 3 / 4],
        [4 / 7 * a.pdf(3), 3 / 7 * b.pdf(3)],
    ]
    assert_allclose(joint, expected)


def test_three_thousand_columns_give_finite_right_posteriors():
    random = np.random.default_rng(2)
    X, y = random.normal(size=(200, 3000)) * 100, np.arange(200) % 2
    queries = random.normal(size=(5, 3000)) * 100
    model, _ = learn(table_from(X, y))
    joint = np.log(0.5) + np.column_stack(
        [norm.logpdf(queries, X[y == c].mean(0), X[y == c].std(0, ddof=1)).sum(1) for c in (0, 1)]
    )
    assert np.exp(joint).max() == 0  # the plain product underflows
    asked = table_from(queries, np.zeros(5))
    assert_allclose(predict(model, asked).posterior.probabilities, softmax(joint, axis=1), rtol=1e-6)
    assert_allclose(explain_row(model, asked, 3).probabilities, softmax(joint[3]), rtol=1e-6)

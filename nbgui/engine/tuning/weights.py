"""A weight for each column, so that columns that repeat each other count once (WANBIA; Zaidi et al., 2013)."""

import numpy as np

from nbgui.engine.counting import Frequencies, total
from nbgui.progress import Progress

CAP = 10.0  # how far a term may fall below the best class's


def best_weights(
    terms: np.ndarray, log_priors: np.ndarray, labels: np.ndarray, progress: Progress, frequencies: Frequencies = None
) -> np.ndarray:
    """Maximise Σ ln P(label | row) − ½ Σ (w − 1)² over w ≥ 0.

    ``terms`` is (columns, classes, rows) and finite; ``log_priors`` is (classes, rows).
    """
    from scipy.optimize import minimize

    flat, own = terms.reshape(len(terms), -1), (labels, np.arange(len(labels)))
    steps = 0

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal steps
        steps += 1
        progress.report(steps / (steps + 30), "Weighing the columns")
        scores = (weights @ flat).reshape(log_priors.shape) + log_priors
        scores -= scores.max(axis=0)
        shares = np.exp(scores)
        totals = shares.sum(axis=0)
        shares /= totals
        shares[own] -= 1
        if frequencies is not None:
            shares *= frequencies
        loss = total(np.log(totals), frequencies) - total(scores[own], frequencies)
        return loss + ((weights - 1) ** 2).sum() / 2, flat @ shares.ravel() + weights - 1

    found = minimize(cost, np.ones(len(terms)), jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(terms))
    return found.x.round(3)  # as they are shown, so that a sum by hand agrees

"""Kernel densities, fitted on 50,000 rows and asked 5,000, against scikit-learn's KernelDensity."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp
from scipy.stats import iqr, norm
from sklearn.neighbors import KernelDensity

from benchmarks.harness import Figure, seconds
from nbgui.data.column import Column
from nbgui.engine.likelihoods.common.base import Training
from nbgui.engine.likelihoods.kde import Kde

ROWS, QUERIES, CLASSES = 50_000, 5_000, 2


def run() -> Iterator[Figure]:
    random = np.random.default_rng(0)
    labels = random.integers(CLASSES, size=ROWS + QUERIES)
    shapes = {
        "normal": random.normal(labels),
        "log-normal": random.lognormal(labels),
        "Cauchy": labels + random.standard_cauchy(len(labels)),
    }
    for shape, values in shapes.items():
        yield from _compare(shape, values[:ROWS], labels[:ROWS], values[ROWS:])


def _compare(shape: str, values: np.ndarray, labels: np.ndarray, queries: np.ndarray) -> Iterator[Figure]:
    groups = [values[labels == label] for label in range(CLASSES)]
    widths = [0.9 * min(own.std(ddof=1), iqr(own) / 1.34) * len(own) ** -0.2 for own in groups]

    def ours() -> np.ndarray:
        return Kde().fit([Column("x", values)], Training(labels, CLASSES)).score([Column("x", queries)]).log.T

    def theirs() -> None:
        for own, width in zip(groups, widths, strict=True):
            KernelDensity(bandwidth=width).fit(own[:, None]).score_samples(queries[:, None])

    fast, slow = seconds(ours), seconds(theirs, repeats=1)
    yield Figure(f"{shape}: nbgui", fast * 1000, "ms")
    yield Figure(f"{shape}: scikit-learn", slow, "s")
    yield Figure(f"{shape}: faster by", slow / fast, "×", least=100)
    # Against the plain sum, since KernelDensity's own rounding shows where the density is small.
    exact = [_plain_sum(own, width, queries) for own, width in zip(groups, widths, strict=True)]
    yield Figure(f"{shape}: largest error in the log density", float(np.abs(ours() - exact).max()), most=1e-3)


def _plain_sum(values: np.ndarray, width: float, queries: np.ndarray) -> np.ndarray:
    sums = [logsumexp(-0.5 * ((query - values) / width) ** 2) for query in queries]
    return np.array(sums) + norm.logpdf(0, scale=width) - np.log(len(values))

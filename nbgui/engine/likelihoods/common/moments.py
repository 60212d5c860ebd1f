"""Each class's count, mean and spread."""

from typing import NamedTuple

import numpy as np

from nbgui.engine.likelihoods.common.base import Variance
from nbgui.engine.likelihoods.common.numeric import Sample


class Moments(NamedTuple):
    counts: np.ndarray
    means: np.ndarray
    squares: np.ndarray  # of the distances from the mean, summed

    @classmethod
    def of(cls, sample: Sample) -> "Moments":
        means = sample.sums(sample.values) / np.maximum(sample.counts, 1)
        deviations = sample.values - means[sample.training.labels]
        return cls(sample.counts, means, sample.sums(np.square(deviations, out=deviations)))

    def merged(self) -> "Moments":
        """Along the first axis. Nothing is subtracted, so a far outlier in one part costs the others no precision."""
        counts = self.counts.sum(axis=0)
        means = (self.counts * self.means).sum(axis=0) / np.maximum(counts, 1)
        return Moments(counts, means, (self.squares + self.counts * (self.means - means) ** 2).sum(axis=0))

    def spread(self, variance: Variance) -> tuple[np.ndarray, np.ndarray, float]:
        """Each class's mean and variance, borrowed where it has too few values; and the whole column's variance."""
        (counts, means, squares), whole = self, self.merged()
        lost = int(variance == "sample")
        overall = float(whole.squares / (whole.counts - lost))
        freedom = np.maximum(counts - 1, 0).sum()
        pooled = squares.sum() / freedom if freedom else overall
        variances = np.where(counts > 1, squares / np.maximum(counts - lost, 1), np.where(counts, pooled, overall))
        return np.where(counts, means, whole.means), variances, overall

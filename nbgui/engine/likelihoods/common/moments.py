"""Each class's count, mean and spread."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbgui.engine.likelihoods.common.base import Variance
from nbgui.engine.likelihoods.common.numeric import Sample


class Moments(NamedTuple):
    """Each class's count, mean and sum of squared deviations."""

    counts: np.ndarray
    means: np.ndarray
    squares: np.ndarray  # of the distances from the mean, summed
    square_weights: np.ndarray  # Σw²; a whole frequency is that many cases of weight 1

    @classmethod
    def of(cls, sample: Sample) -> "Moments":
        """Compute each class's weighted moments from a sample."""
        if isinstance(sample, SummedSample):
            return sample.moments
        counts = sample.counts
        means = _safe_ratio(sample.sums(sample.values), counts)
        deviations = sample.values - means[sample.training.labels]
        square_weights = sample.training.sample_weights.tally_of_squares(sample.training.labels, counts)
        return cls(counts, means, sample.sums(np.square(deviations, out=deviations)), square_weights)

    def merged(self) -> "Moments":
        """Pool the moments along the first axis.

        Nothing is subtracted, so an outlier in one part costs no precision.
        """
        counts = self.counts.sum(axis=0)
        means = _safe_ratio((self.counts * self.means).sum(axis=0), counts)
        squares = (self.squares + self.counts * (self.means - means) ** 2).sum(axis=0)
        return Moments(counts, means, squares, self.square_weights.sum(axis=0))

    @property
    def degrees_of_freedom(self) -> np.ndarray:
        """These are the degrees of freedom: n − 1, or Σw − Σw²/Σw for weights, and 0 for one value or none."""
        left = self.counts - _safe_ratio(self.square_weights, self.counts)
        return np.where(left > 1e-12 * self.counts, left, 0)

    def variances(self, variance: Variance) -> np.ndarray:
        """Return each class's sample or population variance, which is 0 where it has too few values."""
        return _safe_ratio(self.squares, self.degrees_of_freedom if variance == "sample" else self.counts)

    def spread(self, variance: Variance) -> tuple[np.ndarray, np.ndarray, float]:
        """Return each class's mean and variance, borrowed where it has too few values, and the column's variance."""
        whole = self.merged()
        degrees_of_freedom = self.degrees_of_freedom
        if degrees_of_freedom.all():  # nothing is borrowed, and no divisor is 0
            if variance != "sample":
                return self.means, self.squares / self.counts, float(whole.squares / whole.counts)
            overall = float(whole.squares / (whole.counts - whole.square_weights / whole.counts))
            return self.means, self.squares / degrees_of_freedom, overall
        overall = float(whole.variances(variance))
        pooled = self.squares.sum() / degrees_of_freedom.sum() if degrees_of_freedom.any() else overall
        variances = np.where(degrees_of_freedom, self.variances(variance), np.where(self.counts, pooled, overall))
        return np.where(self.counts, self.means, whole.means), variances, overall


@dataclass(frozen=True, eq=False)
class SummedSample(Sample):
    """A sample whose rows are gone, and of which only the moments are left. The means stand for its values."""

    moments: Moments
    least_gap: float

    def gap(self, matters_above: float = 0.0) -> float:
        """Return the smallest gap between the values, as it was measured before the rows went."""
        return self.least_gap


def _safe_ratio(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Divide the sums by the counts, taking a count of 0 as 1."""
    return sums / (counts + (counts == 0))

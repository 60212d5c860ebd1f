"""From summed scores to posteriors and labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

TIE = 1e-9
_FEW_CLASSES = 12


@dataclass(frozen=True, eq=False)
class Posterior:
    """In an undecided row every class scores −∞: its winner is -1 and its posteriors are all 0."""

    log_joint: np.ndarray  # (rows, classes)
    priors: np.ndarray

    @cached_property
    def _best(self) -> np.ndarray:
        return self.log_joint.max(axis=1)

    @cached_property
    def undecided(self) -> np.ndarray:
        return np.isneginf(self._best)

    def _shifted(self) -> np.ndarray:
        best = np.where(self.undecided, 0, self._best) if self.undecided.any() else self._best
        return self.log_joint - best[:, None]

    @cached_property
    def probabilities(self) -> np.ndarray:
        shares = self._shifted()
        np.exp(shares, out=shares)
        totals = shares.sum(axis=1, keepdims=True)
        shares /= np.maximum(totals, 1, out=totals)
        return shares

    @cached_property
    def _log_spread(self) -> np.ndarray:
        return np.log(np.maximum(np.exp(self._shifted()).sum(axis=1), 1))

    @cached_property
    def log_probabilities(self) -> np.ndarray:
        return self._shifted() - self._log_spread[:, None]

    @cached_property
    def log_evidence(self) -> np.ndarray:
        return self._best + self._log_spread

    @cached_property
    def leaders(self) -> np.ndarray:
        """(rows, classes): whether the class has the best score, or ties with it."""
        return (self.log_joint >= (self._best - TIE)[:, None]) & ~self.undecided[:, None]

    @cached_property
    def tied(self) -> np.ndarray:
        return self.leaders.sum(axis=1) > 1

    @cached_property
    def winners(self) -> np.ndarray:
        winners = np.full(len(self.log_joint), -1)
        # The last to write wins a tie: the highest prior, then the first class.
        for label in np.argsort(-self.priors, kind="stable")[::-1]:
            np.putmask(winners, self.leaders[:, label], label)
        return winners

    def log_odds(self, labels: np.ndarray | int) -> np.ndarray:
        """Of one class in each row against all the others. It ranks rows whose probabilities round to 0 or 1."""
        if self.log_joint.shape[1] > _FEW_CLASSES and isinstance(labels, int):
            return self._log_odds_among_many(labels)
        return self._summed_log_odds(labels)

    def _log_odds_among_many(self, label: int) -> np.ndarray:
        """Summing the others anew for each class is quadratic. Only a leader's share is too large to take from 1."""
        leads = self.leaders[:, label]
        with np.errstate(divide="ignore"):
            odds = self.log_probabilities[:, label] - np.log1p(-self.probabilities[:, label])
        odds[leads] = Posterior(self.log_joint[leads], self.priors)._summed_log_odds(label)
        return odds

    def _summed_log_odds(self, labels: np.ndarray | int) -> np.ndarray:
        others, rows = self._shifted(), np.arange(len(self.log_joint))
        own = others[rows, labels]
        others[rows, labels] = -np.inf
        with np.errstate(invalid="ignore"):
            return np.where(self.undecided, -np.inf, own - np.logaddexp.reduce(others, axis=1))

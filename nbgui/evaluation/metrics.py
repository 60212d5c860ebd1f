"""Scores of pooled predictions. They are ranked by log-odds, because probabilities that round to 0 or 1 would tie."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nbgui.engine.counting import Frequencies, are_weights, as_evidence, frequencies_of, tally, total
from nbgui.engine.folds import row_losses
from nbgui.evaluation.held_out import HeldOutPredictions

_Z = 1.959963984540054  # for 95%
CLASS_SCORES = ("precision", "recall", "f1")


class Share(NamedTuple):
    part: float
    whole: float
    effective: float | None = None  # how many cases it is worth, where the parts are weights

    @classmethod
    def of(cls, right: np.ndarray, frequencies: Frequencies = None) -> "Share":
        everyone = np.ones_like(right)
        effective = total(everyone, as_evidence(frequencies)) if are_weights(frequencies) else None
        return cls(total(right, frequencies), total(everyone, frequencies), effective)

    @property
    def value(self) -> float:
        """0 of 0 is 0, as in scikit-learn."""
        return self.part / self.whole if self.whole else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        if self.effective:
            return Share(self.value * self.effective, self.effective).interval
        centre, rows = self.part + _Z**2 / 2, self.whole + _Z**2
        reach = _Z * math.sqrt(self.part * (1 - self.value) + _Z**2 / 4)
        return (centre - reach) / rows if self.part else 0.0, (centre + reach) / rows if self.value < 1 else 1.0


class Threshold(NamedTuple):
    """With two classes: say ``label`` wherever its probability is at least ``least``."""

    label: int
    least: float


@dataclass(frozen=True, eq=False)
class RocCounts:
    """Calling ever more rows one class, from the likeliest down: the running counts of right and wrong calls."""

    hits: np.ndarray
    false_alarms: np.ndarray

    @property
    def pairs(self) -> Share:
        """Of the pairs of a row of the class and another row, those in the right order. A tie counts half."""
        doubled = np.diff(self.false_alarms).astype(float) @ (self.hits[1:] + self.hits[:-1])
        return Share(float(doubled) / 2, self.hits[-1].item() * self.false_alarms[-1].item())


def roc_counts(held_out: HeldOutPredictions, label: int) -> RocCounts:
    own, odds = held_out.truth == label, held_out.posterior.log_odds(label)
    odds[held_out.posterior.undecided & ~own] = np.inf  # an undecided row is wrong either way
    levels, frequencies = np.unique(odds[own]), held_out.frequencies
    return RocCounts(*(_cases_above(odds[side], frequencies_of(side, frequencies), levels) for side in (own, ~own)))


def _cases_above(odds: np.ndarray, frequencies: Frequencies, levels: np.ndarray) -> np.ndarray:
    """0; then from the highest level down, the cases above it and those at or above it; then all."""
    if frequencies is None:  # sorting values is several times faster than sorting rows
        odds, top = np.sort(odds), np.arange(len(odds) + 1)
    else:
        order = np.argsort(odds)
        odds, top = odds[order], np.append(0, frequencies[order[::-1]].cumsum())
    below = np.column_stack([np.searchsorted(odds, levels, side) for side in ("left", "right")]).ravel()
    return top[np.concatenate([[0], len(odds) - below[::-1], [len(odds)]])]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The scores that no threshold changes."""

    loss: Share  # summed over the rows
    roc: dict[int, RocCounts]  # for each class that some tested rows have, and others have not

    @classmethod
    def of(cls, held_out: HeldOutPredictions) -> "Ranking":
        present = np.flatnonzero(np.bincount(held_out.truth)).tolist()
        roc = {label: roc_counts(held_out, label) for label in present} if len(present) > 1 else {}
        loss = total(row_losses(held_out.posterior, held_out.truth), held_out.frequencies)
        return cls(Share(loss, held_out.cases), roc)

    @cached_property
    def auc(self) -> float | None:
        """The plain mean of each class against the rest."""
        return float(np.mean([each.pairs.value for each in self.roc.values()])) if self.roc else None


@dataclass(frozen=True, eq=False)
class Metrics:
    held_out: HeldOutPredictions
    ranking: Ranking
    threshold: Threshold | None
    winners: np.ndarray
    confusion: np.ndarray  # (true, predicted); the last column holds the undecided
    baseline: Share  # of always guessing the commonest class

    @cached_property
    def accuracy(self) -> Share:
        return Share.of(self.winners == self.held_out.truth, self.held_out.frequencies)

    @cached_property
    def support(self) -> np.ndarray:
        return self.confusion.sum(axis=1)

    @cached_property
    def called(self) -> np.ndarray:
        return self.confusion.sum(axis=0)[:-1]

    def of_class(self, label: int) -> dict[str, Share]:
        hits, called, support = (
            n.item() for n in (self.confusion[label, label], self.called[label], self.support[label])
        )
        shares = Share(hits, called), Share(hits, support), Share(2 * hits, called + support)
        return dict(zip(CLASS_SCORES, shares, strict=True))

    def average(self, weighted: bool) -> dict[str, float]:
        """Over the classes that occur among the true or the predicted."""
        weights = self.support if weighted else (self.support + self.called > 0).astype(float)
        values = [[share.value for share in self.of_class(label).values()] for label in range(len(weights))]
        return dict(zip(CLASS_SCORES, (weights @ np.array(values) / weights.sum()).tolist(), strict=True))

    def rows_in(self, cell: tuple[int, int] | None) -> np.ndarray:
        """The tested rows in a cell of the matrix, or all mistakes; the surest first."""
        truth, winners = self.held_out.truth, self.winners
        size = len(self.confusion) + 1
        rows = np.flatnonzero(truth != winners if cell is None else (truth == cell[0]) & (winners % size == cell[1]))
        return rows[np.argsort(-self.held_out.posterior.log_odds(winners)[rows], kind="stable")]


def score(held_out: HeldOutPredictions, threshold: Threshold | None = None, ranking: Ranking | None = None) -> Metrics:
    winners, size = held_out.winners, len(held_out.classes)
    if threshold is not None and threshold.least != 0.5:
        with np.errstate(divide="ignore"):
            least = np.log(threshold.least) - np.log1p(-threshold.least)
        called = np.where(held_out.posterior.log_odds(threshold.label) >= least, threshold.label, 1 - threshold.label)
        winners = np.where(winners < 0, -1, called)
    cells = held_out.truth * (size + 1) + np.where(winners < 0, size, winners)
    confusion = tally(cells, size * (size + 1), held_out.frequencies).reshape(size, -1)
    baseline = Share.of(held_out.commonest == held_out.truth, held_out.frequencies)
    return Metrics(held_out, ranking or Ranking.of(held_out), threshold, winners, confusion, baseline)


def mcnemar_p(first: np.ndarray, second: np.ndarray, frequencies: Frequencies = None) -> float:
    """McNemar's exact test, on whether each row was right: how often luck alone would part two models so far."""
    from scipy.special import betainc

    won, lost = (round(total(only, as_evidence(frequencies))) for only in (first & ~second, second & ~first))
    return min(2 * float(betainc(max(won, lost), min(won, lost) + 1, 0.5)), 1.0) if won != lost else 1.0

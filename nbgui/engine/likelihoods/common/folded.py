"""One column's numbers, laid out so that a kind can be fitted to all folds at once."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from nbgui.engine.likelihoods.common.base import Training
from nbgui.engine.sample_weights import SampleWeights
from nbgui.progress import SILENT


class FoldedNumbers:
    """The numbers that each fold is fitted to, which are those of the other folds, and the points that it scores.

    ``values`` and ``training`` hold one fold's numbers after another's, sorted by class and then by value. Each class
    of each fold is a class of its own there. A point is a distinct value in a fold, so that repeats are scored once.
    """

    def __init__(self, values: np.ndarray, training: Training, folds: np.ndarray, scored: np.ndarray) -> None:
        """Lay out finite ``values``, of which the rows ``scored`` are to be scored."""
        self.classes = training.classes
        self.fold_count = int(folds.max()) + 1
        self.distinct, codes = np.unique(values, return_inverse=True)
        size = len(self.distinct)
        cells, weights = _weights_outside_folds(training.labels * size + codes, training, folds, self.fold_count)
        own_folds, places = np.nonzero(weights)
        labels, self.codes = np.divmod(cells[places], size)
        self.values = self.distinct[self.codes]
        self.training = replace(
            training,
            labels=own_folds * self.classes + labels,
            classes=self.fold_count * self.classes,
            sample_weights=SampleWeights.of(weights[own_folds, places]),
            rows=None,
            groups=None,
            progress=SILENT,
        )
        self._learned = _slices(own_folds, self.fold_count)
        points, self.point_of_row = np.unique(folds[scored] * size + codes[scored], return_inverse=True)
        self.point_folds, self.point_codes = np.divmod(points, size)
        self.point_values = self.distinct[self.point_codes]
        self.points_by_fold = _slices(self.point_folds, self.fold_count)
        self._varies = np.array([_vary(self.codes[rows]) for rows in self._learned])

    @cached_property
    def point_classes(self) -> np.ndarray:
        """These are the (classes, points) indices of the classes, among those of all folds, that score each point."""
        return self.point_folds * self.classes + np.arange(self.classes)[:, None]

    def each_fold(self) -> Iterator[tuple[np.ndarray, Training, slice]]:
        """Yield the numbers, the training and the points of each fold whose numbers vary."""
        for fold in np.flatnonzero(self._varies).tolist():
            rows = self._learned[fold]
            labels = self.training.labels[rows] - fold * self.classes
            weights = self.training.sample_weights.take(rows)
            training = replace(self.training, labels=labels, classes=self.classes, sample_weights=weights)
            yield self.values[rows], training, self.points_by_fold[fold]

    def without_constant_folds(self, logs: np.ndarray) -> np.ndarray:
        """Set (classes, points) logs to 0 where the fold's numbers never vary, as they then favour no class."""
        return logs if self._varies.all() else np.where(self._varies[self.point_folds], logs, 0)


def _weights_outside_folds(
    keys: np.ndarray, training: Training, folds: np.ndarray, fold_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys in ascending order, and their (folds, keys) weights outside each fold.

    Equal keys are merged, except under real weights, whose variances depend on each row's own.
    """
    sample_weights = training.sample_weights
    if not sample_weights.is_whole:
        order = np.argsort(keys, kind="stable")
        return keys[order], sample_weights.take(order).weigh(folds[order] != np.arange(fold_count)[:, None])
    distinct, codes = np.unique(keys, return_inverse=True)
    inside = sample_weights.tally(folds * len(distinct) + codes, fold_count * len(distinct)).reshape(fold_count, -1)
    return distinct, inside.sum(axis=0) - inside


def _vary(codes: np.ndarray) -> bool:
    """Tell whether there are at least two different codes."""
    return bool(len(codes) and codes.min() < codes.max())


def _slices(ascending: np.ndarray, count: int) -> list[slice]:
    """Return where each of the numbers below ``count`` stands in an ascending array."""
    return [slice(*ends) for ends in pairwise(ascending.searchsorted(np.arange(count + 1)).tolist())]

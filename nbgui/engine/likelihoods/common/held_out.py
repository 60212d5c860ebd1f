"""How well one column predicts the class under a kind, on rows that the fit has not seen."""

from functools import lru_cache

import numpy as np

from nbgui.data.column import Column
from nbgui.engine.folds import INNER_FOLDS, LARGEST_LOSS, stratified_folds
from nbgui.engine.likelihoods.common.base import Spec, Training
from nbgui.engine.likelihoods.common.folded import FoldedNumbers
from nbgui.engine.likelihoods.common.numeric import NumericSpec

_MOST_ROWS = 30_000
_MOST_SCORES = 300_000  # points × classes
_LOWEST = -np.finfo(float).max


@lru_cache(maxsize=16)
def _folds_of_sorted(class_counts: tuple[int, ...]) -> np.ndarray:
    """Return the stratified fold of each row, for rows that are sorted by class and have these class counts."""
    return stratified_folds(np.repeat(np.arange(len(class_counts)), class_counts), INNER_FOLDS) % INNER_FOLDS


class Trial:
    """This cross-validates kinds on one numeric column, in folds that do not depend on the order of the rows."""

    def __init__(self, column: Column, training: Training) -> None:
        rows = np.flatnonzero(np.isfinite(column.numbers))
        rows = rows[np.lexsort((column.numbers[rows], training.labels[rows]))]
        kept, weights = training.sample_weights.take(rows).thin(len(rows), _MOST_ROWS)
        values = column.numbers[rows[kept]]
        training = training.recounted(rows[kept], weights)
        self._folded = None
        if not len(values):
            return
        folds = _folds_of_sorted(tuple(np.bincount(training.labels).tolist()))
        if training.groups is not None:  # assigned in turn, since stratifying them anew for each column is slow
            folds = np.unique(training.groups, return_inverse=True)[1] % INNER_FOLDS
        inside = weights.tally(training.labels * INNER_FOLDS + folds, training.classes * INNER_FOLDS)
        inside = inside.reshape(-1, INNER_FOLDS)
        outside = inside.sum(axis=1, keepdims=True) - inside
        # A class that the fold never saw costs every kind the same, and would only blur the margins.
        scored = np.flatnonzero(outside[training.labels, folds] > 0)
        if not len(scored):
            return
        scored = scored[:: len(scored) * training.classes // _MOST_SCORES + 1]
        self._folded = folded = FoldedNumbers(values, training, folds, scored)
        with np.errstate(divide="ignore"):
            self._log_priors = np.log(outside).take(folded.point_folds, axis=1)  # but for a constant in each fold
        point_count = len(folded.point_folds)
        cells = training.labels[scored] * point_count + folded.point_of_row
        self._true_cells, cases = weights.take(scored).distinct_counts(cells)  # in a flat (classes, points) array
        self._true_points = self._true_cells % point_count
        self._shares = cases / cases.sum()

    def log_loss(self, spec: Spec | None) -> float:
        """Return the mean held-out log loss of the priors with a kind that takes the numbers, or alone for None."""
        if self._folded is None:
            return 0.0
        assert spec is None or isinstance(spec, NumericSpec)
        scores = self._log_priors + (spec.held_out_densities(self._folded) if spec else 0)
        scores -= np.maximum(scores.max(axis=0), _LOWEST)
        true_scores = scores.take(self._true_cells)
        log_totals = np.log(np.maximum(np.exp(scores, out=scores).sum(axis=0), 1))
        return float(self._shares @ np.minimum(log_totals[self._true_points] - true_scores, LARGEST_LOSS))

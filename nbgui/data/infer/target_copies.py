"""Columns that are the target under another name."""

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table

_FEWEST_ROWS = 50
_FEWEST_OUTSIDE_COMMONEST = 5  # where a column has gaps; fewer rows match by chance
_LEAST_COVERED = 0.9  # of the rows have a class that such a column shows
_MOST_CLASSES = 1_000
_SPELLINGS_A_VALUE = 4
_PEEKS = (64, 4_096)


def target_copies(table: Table, target: str, kept: np.ndarray | None = None) -> list[str]:
    """Name the columns whose values match the target's classes one to one, among the ``kept`` rows."""
    if len(table) < _FEWEST_ROWS:
        return []
    answers = table[target]
    columns = [c for c in table.columns if c is not answers and c.info.role in (None, "target")]
    for size in _PEEKS:
        rows = np.random.default_rng(0).integers(len(table), size=min(size, len(table)))
        rows = rows if kept is None else rows[kept[rows]]
        labels, classes = answers.take(rows).categories()
        rows, labels = rows[labels >= 0], labels[labels >= 0]
        columns = [column for column in columns if _may_match(column.take(rows), labels)]
        if not columns or len(classes) > _MOST_CLASSES:
            return []
    labels, classes = answers.categories()
    rows = np.flatnonzero(labels >= 0 if kept is None else (labels >= 0) & kept)
    return [column.name for column in columns if _matches(column.take(rows).categories()[0], labels[rows])]


def _may_match(column: Column, labels: np.ndarray) -> bool:
    """Tell quickly, from cells as they are spelled, whether some rows leave a match possible."""
    known = ~column.missing
    values = column.values[known].tolist()
    classes = labels[known].tolist()
    distinct = len(set(values))
    most = len(set(classes)) * (1 if column.spellings is None else _SPELLINGS_A_VALUE)
    return distinct <= most and distinct == len(set(zip(values, classes, strict=True)))


def _matches(codes: np.ndarray, labels: np.ndarray) -> bool:
    """Tell whether levels match classes one to one, with a gap either as a level or passed over."""
    if _is_one_to_one(codes + 1, labels):
        return True
    known = codes >= 0
    if not _is_one_to_one(codes[known], labels[known]):
        return False
    counts = np.bincount(labels[known], minlength=labels.max() + 1)
    return counts.sum() - counts.max() >= _FEWEST_OUTSIDE_COMMONEST and (counts > 0)[labels].mean() >= _LEAST_COVERED


def _is_one_to_one(codes: np.ndarray, labels: np.ndarray) -> bool:
    if len(labels) < _FEWEST_ROWS:
        return False
    classes = np.count_nonzero(np.bincount(labels))
    # Where most rows have a class of their own, any column that differs in every row would match.
    if not 2 <= classes <= len(labels) / 2 or np.count_nonzero(np.bincount(codes)) != classes:
        return False
    class_of_level = np.zeros(codes.max() + 1, dtype=labels.dtype)
    class_of_level[codes] = labels
    return np.array_equal(class_of_level[codes], labels)

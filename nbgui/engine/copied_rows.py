"""Rows that are copies of each other, as after oversampling. A test must not meet a copy of a row that was learned."""

import math
from collections.abc import Container, Sequence

import numpy as np

from nbgui.data.column import Column
from nbgui.engine.sampling import sample_rows

_TIMES_CHANCE = 5
_FEWEST_COPIES = 10  # in one class
_LEAST_SHARE = 0.05  # of that class's rows
_LEAST_SHARE_OF_TEXTS = 0.25  # short messages repeat by themselves
_FEWEST_DISTINCT = (30, 0.02)  # rows, and their share; fewer are combinations of categories that later rows have too
_MOST_NEAR_PAIRS = 3  # for each identical pair
_MOSTLY_COPIES = 0.5
_MOST_ROWS = 5_000
_GLANCE = 500  # rows
_COLUMNS_TRIED = (2, 6)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def copy_groups(columns: Sequence[Column], labels: np.ndarray, texts: Container[str] = ()) -> np.ndarray | None:
    """Give identical rows one number, if some class has far more identical pairs than chance would give it.

    Chance is the larger of two rates: that which the columns' shares of values in the class give, and that at which
    its rows equal those of other classes. ``texts`` names the columns of prose.
    """
    if not columns or len(labels) < _FEWEST_DISTINCT[0] + _FEWEST_COPIES:
        return None
    rows = np.bincount(labels)
    enough_copies = np.maximum(_FEWEST_COPIES, _LEAST_SHARE * rows)
    hashes = _row_hashes(columns, enough_copies.min())
    if hashes is None:
        return None
    _, firsts, groups, sizes = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    if len(sizes) < max(_FEWEST_DISTINCT[0], _FEWEST_DISTINCT[1] * len(labels)):
        return None
    cells, counts = np.unique(groups * len(rows) + labels, return_counts=True)
    group_of, class_of = np.divmod(cells, len(rows))
    copies = np.bincount(class_of, counts - 1, len(rows))
    within = np.bincount(class_of, counts * (counts - 1), len(rows)) / np.maximum(rows * (rows - 1), 1)
    pairs_across = np.bincount(class_of, counts * (sizes[group_of] - counts), len(rows))
    across = pairs_across / np.maximum(rows * (len(labels) - rows), 1)
    suspects = (copies >= enough_copies) & (within >= _TIMES_CHANCE * across)
    has_prose = any(column.name in texts for column in columns)
    for label in np.flatnonzero(suspects):
        own = counts[class_of == label]
        pairs = own * (own - 1)
        if 2 * pairs.max() > pairs.sum():  # one usual row, such as that of all zeros
            continue
        copied = copies[label] / rows[label]
        # A text's own share of equal pairs is the very thing in doubt, so it is no measure of chance.
        is_copied_prose = has_prose and copied >= _LEAST_SHARE_OF_TEXTS
        if is_copied_prose or _is_beyond_chance(columns, np.flatnonzero(labels == label), within[label], copied):
            return np.argsort(np.argsort(firsts))[groups]
    return None


def _row_hashes(columns: Sequence[Column], fewest_repeats: float) -> np.ndarray | None:
    """Return a hash of each row, or None if fewer rows than that repeat an earlier one.

    A copy repeats a row in any few columns too, so the most varied ones can often rule copies out.
    """
    most_varied_first = sorted(enumerate(columns), key=lambda each: -_count_distinct(each[1].values[:_GLANCE]))
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for used, (place, column) in enumerate(most_varied_first, 1):
        hashes += _cell_hashes(column.values, place)
        if used in (*_COLUMNS_TRIED, len(columns)) and len(hashes) - _count_distinct(hashes) < fewest_repeats:
            return None
    return hashes


def _is_beyond_chance(columns: Sequence[Column], rows: np.ndarray, identical: float, copied: float) -> bool:
    """Judge one class, from its rate of ``identical`` pairs and the share of its rows that repeat an earlier one."""
    rows = rows[sample_rows(len(rows), _MOST_ROWS)]
    cells = [_cell_hashes(column.values[rows], place) for place, column in enumerate(columns)]
    if identical < _TIMES_CHANCE * math.prod(map(_equal_pairs, cells)):
        return False
    # Columns that go together, as votes do, give identical rows too, but then many more that differ in one cell.
    whole = np.sum(cells, axis=0)
    nearly_identical = sum(_equal_pairs(whole - each) for each in cells) - len(cells) * _equal_pairs(whole)
    return copied >= _MOSTLY_COPIES or nearly_identical <= _MOST_NEAR_PAIRS * identical


def _count_distinct(values: np.ndarray) -> int:
    """Count the different values by their bits, so that all gaps are one."""
    ordered = np.sort(values.view(f"u{values.itemsize}").astype(np.uint64, copy=False))
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _equal_pairs(values: np.ndarray) -> float:
    """Return the share of all pairs of values that are equal."""
    counts = np.unique(values, return_counts=True)[1]
    return float(counts @ (counts - 1) / (len(values) * (len(values) - 1)))


def _cell_hashes(values: np.ndarray, place: int) -> np.ndarray:
    """Hash a column's cells, so that a row's hash is their sum. A collision would only put two rows in one fold."""
    hashes = values.astype(np.float64).view(np.uint64)
    for _ in range(2):
        hashes ^= hashes >> np.uint64(32)
        hashes += np.uint64(place + 1)
        hashes *= _MIXER
    return hashes ^ (hashes >> np.uint64(32))

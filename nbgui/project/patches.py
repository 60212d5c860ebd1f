"""What it takes to make one table from another, in about the size of their difference.

A patch holds emptied copies of tables, columns and spellings. The originals gather caches many times the size of an
edit; ``replace`` leaves those behind and keeps every field.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nbgui.data.column import Column, Spellings
from nbgui.data.table import Table

_BYTES_A_COLUMN = 600  # of Python objects, here and in a state's settings
_BYTES_A_LABEL = 60
_LABELS_SAMPLED = 1_000
_NO_ROWS = np.zeros(0, dtype=np.intp)


class LabelPatch(NamedTuple):
    """Typing a new text adds a label at the end, so most labels are the source's."""

    shared: int
    rest: Spellings  # the goal, without the shared labels

    @property
    def nbytes(self) -> int:
        added = self.rest.labels
        sample = range(0, len(added), len(added) // _LABELS_SAMPLED + 1)
        return sum(len(added[at]) + _BYTES_A_LABEL for at in sample) * sample.step

    def applied(self, source: Spellings | None) -> Spellings:
        added = self.rest.labels
        labels = source.strings[: self.shared].extended(added) if source and self.shared else added
        return replace(self.rest, labels=labels)


class ColumnPatch(NamedTuple):
    rest: Column  # the goal without spellings, and with only the cells that differ, then those that the source lacks
    source: int | None  # the column that it starts from; without one, ``rest`` has all the cells
    rows: np.ndarray  # of the cells that differ
    labels: LabelPatch | None  # None: as in the source


@dataclass(frozen=True, eq=False)
class TablePatch:
    rest: Table  # the goal without columns
    length: int
    uneven: np.ndarray  # the rows that only the longer table has
    columns: tuple[ColumnPatch | int, ...]  # a number names a column that stays as it is
    nbytes: int

    def applied(self, table: Table) -> Table:
        columns = (table.columns[c] if isinstance(c, int) else self._column(c, table) for c in self.columns)
        return replace(self.rest, columns=tuple(columns))

    def _column(self, patch: ColumnPatch, table: Table) -> Column:
        values, spellings = patch.rest.values, None
        if patch.source is not None:
            source = table.columns[patch.source]
            values, spellings = self._values(patch, source.values), source.spellings
        spellings = patch.labels.applied(spellings) if patch.labels else spellings
        return replace(patch.rest, values=values, spellings=spellings)

    def _values(self, patch: ColumnPatch, source: np.ndarray) -> np.ndarray:
        changed, added = np.split(patch.rest.values, [len(patch.rows)])
        values = source.astype(patch.rest.values.dtype, copy=False)
        if len(added):
            values = np.insert(values, self.uneven - np.arange(len(added)), added)
        elif len(source) > self.length:
            values = np.delete(values, self.uneven)
        if len(changed):
            values = values.copy() if values is source else values
            values[patch.rows] = changed
        return values


def patches_between(old: Table, new: Table) -> tuple[TablePatch, TablePatch]:
    """Return the patch that leads back to ``old``, and the one that leads to ``new``."""
    if new.row_edit and new.row_edit.source() is old:
        uneven, pairs = new.row_edit.rows, [(at, at, _NO_ROWS) for at in range(len(new.columns))]
    else:
        uneven, pairs = np.arange(*sorted((len(old), len(new)))), _pairs(old, new)
    return (
        _patch(new, old, uneven, {before: (after, rows) for before, after, rows in pairs}),
        _patch(old, new, uneven, {after: (before, rows) for before, after, rows in pairs}),
    )


def count_changed_rows(old: Table, new: Table) -> int:
    """Count the rows that an edit added, removed or changed. A column that is new or much changed counts for all."""
    uneven = abs(len(new) - len(old))
    if new.row_edit and new.row_edit.source() is old:
        return uneven
    pairs = _pairs(old, new)
    if len(pairs) < len(new.columns):
        return max(len(old), len(new))
    return uneven + len(np.unique(np.concatenate([_NO_ROWS, *(rows for _, _, rows in pairs)])))


def _pairs(old: Table, new: Table) -> list[tuple[int, int, np.ndarray]]:
    """Return the places of the columns that are much alike in both tables, with the rows in which they differ."""
    by_name = {name: at for at, name in enumerate(old.names)}
    by_values = {id(column.values): at for at, column in enumerate(old.columns)}  # finds a renamed one
    pairs = []
    for after, column in enumerate(new.columns):
        before = by_values.get(id(column.values), by_name.get(column.name))
        if before is not None and (rows := _differing(old.columns[before].values, column.values)) is not None:
            pairs.append((before, after, rows))
    return pairs


def _differing(old: np.ndarray, new: np.ndarray) -> np.ndarray | None:
    """Return the rows in which two arrays differ, or None where keeping both whole is as cheap."""
    if old is new:
        return _NO_ROWS
    if old.dtype.kind != new.dtype.kind:
        return None
    if old.dtype.kind == "f":  # by their bits, since NaN differs from itself
        old, new = old.view(np.int64), new.view(np.int64)
    rows = np.flatnonzero(old[: len(new)] != new[: len(old)])
    return rows if 2 * len(rows) <= len(old) else None


def _patch(start: Table, goal: Table, uneven: np.ndarray, sources: dict[int, tuple[int, np.ndarray]]) -> TablePatch:
    added = uneven if len(goal) > len(start) else _NO_ROWS
    columns: list[ColumnPatch | int] = []
    size = uneven.nbytes + _BYTES_A_COLUMN * len(goal.columns)
    for at, column in enumerate(goal.columns):
        place, rows = sources.get(at, (None, _NO_ROWS))
        source = None if place is None else start.columns[place]
        if place is not None and source is column:
            columns.append(place)
            continue
        values = column.values if source is None else column.values[np.concatenate([rows, added])]
        labels = _label_patch(None if source is None else source.spellings, column.spellings)
        columns.append(ColumnPatch(replace(column, values=values, spellings=None), place, rows, labels))
        size += rows.nbytes + values.nbytes + (labels.nbytes if labels else 0)
    return TablePatch(replace(goal, columns=(), row_edit=None), len(goal), uneven, tuple(columns), size)


def _label_patch(start: Spellings | None, goal: Spellings | None) -> LabelPatch | None:
    if goal is None or goal is start:
        return None
    if start is not None:
        shared = min(len(start.labels), len(goal.labels))
        if start.strings[:shared] == goal.strings[:shared]:
            return LabelPatch(shared, replace(goal, labels=goal.strings[shared:]))
    return LabelPatch(0, replace(goal))

"""What it takes to make one table from another, in about the size of their difference.

A patch holds no ``Column`` and no ``Spellings``, as those gather caches many times the size of an edit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbgui.data.column import Column, Declared, Spellings
from nbgui.data.table import Table

_BYTES_A_COLUMN = 600  # of Python objects, here and in a state's settings
_BYTES_A_LABEL = 60
_LABELS_SAMPLED = 1_000
_NO_ROWS = np.zeros(0, dtype=np.intp)


class LabelPatch(NamedTuple):
    """Typing a new text adds a label at the end, so most labels are the source's."""

    shared: int
    added: Sequence[str]
    missing_marks: frozenset[str]
    parse: Callable[[str], float]

    @property
    def nbytes(self) -> int:
        sample = range(0, len(self.added), len(self.added) // _LABELS_SAMPLED + 1)
        return sum(len(self.added[at]) + _BYTES_A_LABEL for at in sample) * sample.step

    def applied(self, source: Spellings | None) -> Spellings:
        labels = (*tuple(source.labels)[: self.shared], *self.added) if source and self.shared else self.added
        return Spellings(labels, self.missing_marks, self.parse)


class ColumnPatch(NamedTuple):
    name: str
    declared: Declared | None
    source: int | None  # the column that it starts from; without one, ``values`` is all of it
    rows: np.ndarray  # of the cells that differ
    values: np.ndarray  # of those cells, and then of the rows that the source lacks
    labels: LabelPatch | None  # None: as in the source


@dataclass(frozen=True, eq=False)
class TablePatch:
    length: int
    uneven: np.ndarray  # the rows that only the longer table has
    columns: tuple[ColumnPatch | int, ...]  # a number names a column that stays as it is
    nbytes: int

    def applied(self, table: Table) -> Table:
        return Table(tuple(table.columns[c] if isinstance(c, int) else self._column(c, table) for c in self.columns))

    def _column(self, patch: ColumnPatch, table: Table) -> Column:
        values, spellings = patch.values, None
        if patch.source is not None:
            source = table.columns[patch.source]
            values, spellings = self._values(patch, source.values), source.spellings
        return Column(
            patch.name, values, patch.labels.applied(spellings) if patch.labels else spellings, patch.declared
        )

    def _values(self, patch: ColumnPatch, source: np.ndarray) -> np.ndarray:
        changed, added = np.split(patch.values, [len(patch.rows)])
        values = source.astype(patch.values.dtype, copy=False)
        if len(added):
            values = np.insert(values, self.uneven - np.arange(len(added)), added)
        elif len(source) > self.length:
            values = np.delete(values, self.uneven)
        if len(changed):
            values = values.copy() if values is source else values
            values[patch.rows] = changed
        return values


def patches_between(old: Table, new: Table) -> tuple[TablePatch, TablePatch]:
    """The patch that leads back to ``old``, and the one that leads to ``new``."""
    if new.row_edit and new.row_edit.source() is old:
        uneven, pairs = new.row_edit.rows, [(at, at, _NO_ROWS) for at in range(len(new.columns))]
    else:
        uneven, pairs = np.arange(*sorted((len(old), len(new)))), _pairs(old, new)
    return (
        _patch(new, old, uneven, {before: (after, rows) for before, after, rows in pairs}),
        _patch(old, new, uneven, {after: (before, rows) for before, after, rows in pairs}),
    )


def _pairs(old: Table, new: Table) -> list[tuple[int, int, np.ndarray]]:
    """The places of the columns that are much alike in both, with the rows in which they differ."""
    by_name = {name: at for at, name in enumerate(old.names)}
    by_values = {id(column.values): at for at, column in enumerate(old.columns)}  # finds a renamed one
    pairs = []
    for after, column in enumerate(new.columns):
        before = by_values.get(id(column.values), by_name.get(column.name))
        if before is not None and (rows := _differing(old.columns[before].values, column.values)) is not None:
            pairs.append((before, after, rows))
    return pairs


def _differing(old: np.ndarray, new: np.ndarray) -> np.ndarray | None:
    """None where keeping both whole is as cheap."""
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
        columns.append(ColumnPatch(column.name, column.declared, place, rows, values, labels))
        size += rows.nbytes + values.nbytes + (labels.nbytes if labels else 0)
    return TablePatch(len(goal), uneven, tuple(columns), size)


def _label_patch(start: Spellings | None, goal: Spellings | None) -> LabelPatch | None:
    if goal is None or goal is start:
        return None
    if start is not None:
        shared, labels = min(len(start.labels), len(goal.labels)), tuple(goal.labels)
        if tuple(start.labels)[:shared] == labels[:shared]:
            return LabelPatch(shared, labels[shared:], goal.missing_marks, goal.parse)
    return LabelPatch(0, goal.labels, goal.missing_marks, goal.parse)

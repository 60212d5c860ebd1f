"""Columns that rows get from their partners in a second table. No row is ever added or dropped."""

from dataclasses import replace

import numpy as np

from nbgui.data.column import Column
from nbgui.data.prepare.keys import NO_PARTNER, KeyIndex
from nbgui.data.prepare.remembering import remembered
from nbgui.data.prepare.steps import KeyMatch, LookedUp
from nbgui.data.prepare.values import following
from nbgui.data.table import Table
from nbgui.errors import NbguiError
from nbgui.wording import quoted


def index_of(match: KeyMatch) -> KeyIndex:
    keys = match.key_columns
    return remembered(keys, "key index", lambda: KeyIndex(keys))


def partners(table: Table, match: KeyMatch) -> Column:
    """Return, as a column's values, the number that ``KeyIndex.find`` gives each row's key."""
    keys, like = [table[name] for name in match.keys], match.key_columns
    return remembered([*keys, *like], "partners", lambda: Column("", index_of(match).find(keys, like)))


def looked_up(table: Table, step: LookedUp) -> Column:
    """Return the column that a step adds to a table."""
    found = partners(table, step.match)

    def compute() -> Column:
        of_key = by_key(step)
        gaps = np.full(2, np.nan if of_key.spellings is None else -1, of_key.values.dtype)
        if step.summary == "count":
            gaps[NO_PARTNER] = 0
        made = replace(of_key, values=np.append(of_key.values, gaps).take(found.values))
        return following(made, [table[name] for name in step.reads])

    return remembered([found], step, compute, most=3 * len(step.match.table.columns) + 1)


def by_key(step: LookedUp) -> Column:
    """Return the step's value for each distinct key of the second table."""
    index = index_of(step.match)
    if step.summary == "count":
        return Column(step.name, index.sizes.astype(float))
    column = step.match.table[step.column]
    info = replace(column.info, role=None, name_in_file="")
    if step.summary == "value":
        if not agrees(column, index):
            raise NbguiError(
                f"Rows of {quoted(step.match.file_name)} that share a key differ in {quoted(column.name)}. "
                "Match by more keys, or take a sum or a mean."
            )
        return replace(column.take(_showing_rows(column, index)), name=step.name, info=info)
    counts = (index.groups >= 0) & np.isfinite(column.numbers)
    sums = np.bincount(index.groups[counts], column.numbers[counts], len(index.sizes))
    sizes = np.bincount(index.groups[counts], minlength=len(index.sizes))
    values = sums / np.maximum(sizes, 1) if step.summary == "mean" else sums
    return Column(step.name, np.where(sizes > 0, values, np.nan), info=replace(info, gap_codes=(), missing=()))


def agrees(column: Column, index: KeyIndex) -> bool:
    """Tell whether no two rows with one key have different values. A blank differs from nothing."""
    if index.sizes.max(initial=0) <= 1:
        return True
    values = column.values if column.spellings is None else column.categories()[0]
    filled = (index.groups >= 0) & ~column.missing
    return np.array_equal(values[filled], values[_showing_rows(column, index)][index.groups[filled]])


def _showing_rows(column: Column, index: KeyIndex) -> np.ndarray:
    """Return a row for each key: one with a value, if there is any."""
    shown = np.zeros(len(index.sizes), dtype=np.intp)
    keyed = index.groups >= 0
    for rows in map(np.flatnonzero, (keyed, keyed & ~column.missing)):
        shown[index.groups[rows]] = rows
    return shown

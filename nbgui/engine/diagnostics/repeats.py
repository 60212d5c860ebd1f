"""Values that several columns hold in the very same rows, so that one fact is counted once for each column."""

from typing import NamedTuple

import numpy as np

from nbgui.data.column import Column
from nbgui.engine.likelihoods.categorical import LevelIndex
from nbgui.engine.problem import Problem

_SAMPLE = 20_000
_SHARES = (0.05, 0.95)
_FEWEST_ROWS = 10  # fewer agree by chance


class Repeat(NamedTuple):
    """Some columns that all hold one value in exactly the same rows."""

    columns: list[str]
    value: str


def largest_repeat(problem: Problem) -> Repeat | None:
    """Find the largest set of categorical columns that hold a value in exactly the same rows, if there is one."""
    sample = problem.sample(_SAMPLE)
    alike: dict[tuple[str, bytes], list[str]] = {}
    for column in sample.columns_read_as("levels"):
        codes, levels = column.categories()
        counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
        common = (counts >= max(_SHARES[0] * len(codes), _FEWEST_ROWS)) & (counts <= _SHARES[1] * len(codes))
        for level in np.flatnonzero(common).tolist():
            alike.setdefault((levels[level], np.packbits(codes == level).tobytes()), []).append(column.name)
    if not alike:
        return None
    (value, _), names = max(alike.items(), key=lambda item: len(item[1]))
    first = _rows_with(problem.table[names[0]], value)
    names = [name for name in names if np.array_equal(_rows_with(problem.table[name], value), first)]
    return Repeat(names, value) if len(names) > 1 else None


def _rows_with(column: Column, value: str) -> np.ndarray:
    """Tell for each row whether it holds the value, since a sample may have missed those that differ."""
    codes, spellings = column.coded
    return LevelIndex((value,)).match(spellings)[codes] == 0

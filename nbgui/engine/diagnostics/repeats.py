"""Values that several columns hold in the very same rows, so that one fact is counted once for each column."""

from typing import NamedTuple

import numpy as np

from nbgui.engine.problem import Problem

_SAMPLE = 20_000
_SHARES = (0.05, 0.95)
_FEWEST_ROWS = 10  # fewer agree by chance


class Repeat(NamedTuple):
    columns: list[str]
    value: str  # as most of them spell it


def largest_repeat(problem: Problem) -> Repeat | None:
    sample, alike = problem.sample(_SAMPLE), dict[bytes, dict[str, str]]()
    for column in sample.columns_read_as("levels"):
        codes, levels = column.categories()
        counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
        common = (counts >= max(_SHARES[0] * len(codes), _FEWEST_ROWS)) & (counts <= _SHARES[1] * len(codes))
        for level in np.flatnonzero(common).tolist():
            alike.setdefault(np.packbits(codes == level).tobytes(), {})[column.name] = levels[level]
    if len(found := max(alike.values(), key=len, default={})) < 2:
        return None
    values = list(found.values())
    return Repeat(list(found), max(values, key=values.count))

"""A row of raw cells, and a first look at a cell before any column is typed."""

import re
from typing import NamedTuple

GAPS = frozenset({"", "?", "#n/a", "na", "n/a", "nan", "null", "#null!", "."})
_NUMBER = re.compile(r"[-+−($€£¥₹\s]*[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?[%$€£¥₹)\s]*")


class Record(NamedTuple):
    line: int
    cells: list[str]  # trimmed
    next_line: int = 0  # of a text, where a quoted cell may take several


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None

"""Which columns of a long text are stored as floats, because their spellings would fill the memory.

Only those whose values no other column can change: whole numbers, and decimals that prove their own mark.
All other numbers keep their spellings until ``number_formats`` has seen the whole table.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column
from nbgui.data.infer.missing import given_marks
from nbgui.data.io.number_formats import proves_decimal
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.records import Record

_FEWEST_VALUES = 12
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"  # not 007, nor more digits than a float keeps
_LINES_OF_NUMBERS = {
    "": re.compile(rf"(?:{_WHOLE}\n)*+"),
    **{mark: re.compile(rf"(?:(?:{_WHOLE}|-?[0-9]+[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?\n)*+") for mark in ".,"},
}
_LINES_OF_WHOLE_BYTES = re.compile(_LINES_OF_NUMBERS[""].pattern.encode())


@dataclass(frozen=True)
class FloatColumn:
    decimal: str  # empty for whole numbers
    marks: frozenset[str]  # of a missing value, casefolded
    gaps: frozenset[str] = frozenset()  # as the first rows spell them
    at_once: bool = False  # whether a block may be parsed without a look at each spelling

    @property
    def dtype(self) -> np.dtype:
        """For pandas. Whole numbers come as bytes, because 007 and 1.000 would come as 7 and 1."""
        return np.dtype(float if self.decimal else "S17")

    def parsed(self, values: np.ndarray) -> np.ndarray:
        if self.decimal:
            return values
        values = values.astype(self.dtype)
        gaps = np.isin(values, [b"", *map(str.encode, self.gaps)])
        if not _LINES_OF_WHOLE_BYTES.fullmatch(b"\n".join([*values[~gaps].tolist(), b""])):
            raise ValueError("not only plain whole numbers")
        return np.where(gaps, b"nan", values).astype(float)

    def stored(self, column: Column) -> tuple[Column, set[str]] | None:
        """A block of this column as floats, and its gaps. None if floats would lose something."""
        gaps, values = set(self.gaps), column.values
        if column.spellings is not None:
            labels, missing = np.array(column.spellings.labels, dtype=object), column.spellings.among(self.marks)
            if (found := _numbers(labels[~missing[:-1]].tolist(), self.decimal)) is None:
                return None
            gaps.update(labels[missing[:-1]])
            numbers = np.full(len(missing), np.nan)
            numbers[~missing] = found
            values = numbers[values]
        return None if np.isinf(values).any() else (Column("", values), {gap.casefold() for gap in gaps})


def float_columns(sample: Sequence[Record], width: int, options: ImportOptions) -> dict[int, FloatColumn]:
    """By position. They share one decimal mark."""
    marks = given_marks(options.missing) | (cells.MISSING_AMONG_NUMBERS if options.missing is None else frozenset())
    # pandas would take -99.0 for the mark -99.
    numbers_as_marks = any(mark.lstrip("+-.,")[:1].isdigit() for mark in marks)
    chosen, decimal = {}, options.decimal
    for index, column in zip(range(width), zip_longest(*(row.cells for row in sample), fillvalue=""), strict=False):
        gaps = frozenset(text for text in column if text.casefold() in marks)
        texts = list(set(column) - gaps)
        if len(texts) <= max(_FEWEST_VALUES, len(sample) // 10):
            continue
        for mark in ("", *(decimal or ".,")):
            numbers = _numbers(texts, mark)
            if numbers is not None and (not mark or options.decimal or proves_decimal(texts, mark)):
                # With 1.0, 2.0… a late 007 still makes codes of the column.
                settled = not mark or bool((np.floor(numbers) < numbers).any())
                chosen[index] = FloatColumn(mark, marks, gaps, settled and not (mark and numbers_as_marks))
                decimal = mark or decimal
                break
    return chosen


def decimal_of(floats: Mapping[int, FloatColumn]) -> str:
    """Empty if all hold whole numbers."""
    return max((column.decimal for column in floats.values()), default="")


def _numbers(texts: list[str], decimal: str) -> np.ndarray | None:
    lines = "\n".join([*texts, ""])
    if not _LINES_OF_NUMBERS[decimal].fullmatch(lines) or lines.count("\n") != len(texts):
        return None
    return np.array(lines.replace(",", ".").split(), dtype=float)

"""Rows at the top and the foot of a table that are not data: units and totals."""

import re
from collections.abc import Sequence

import numpy as np

from nbgui.data import cells
from nbgui.data.coding import coded
from nbgui.data.column import Column
from nbgui.wording import names, quoted

_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt|average|mean", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].{1,12}[)\]]|[%$€£¥]|°[CF]|[kcm]?[gm]|m?[ls]|years|days|EUR|USD")
_FEWEST_ROWS = 4


def without_unit_and_total_rows(
    columns: list[Column], lines: np.ndarray, has_header: bool
) -> tuple[list[Column], np.ndarray, list[str]]:
    """The columns and their rows' lines without such rows, and a note on each."""
    if len(lines) < _FEWEST_ROWS:
        return columns, lines, []
    start, stop, notes = 0, len(lines), []
    if has_header and (units := _units(columns)):
        start = 1
        notes.append(f"Left out line {lines[0]}, which gives units: {names(units)}.")
    if word := _total_word(columns):
        if any(_ends_in_its_sum(column.numbers[start:]) for column in columns):
            stop -= 1
            notes.append(f"Left out line {lines[-1]}, {quoted(word)}, which adds up the rows above it.")
        else:
            notes.append(f"The last row (line {lines[-1]}) says {quoted(word)}. Remove it if it is not data.")
    if stop - start < len(lines):
        columns = [_sliced(column, slice(start, stop)) for column in columns]
    return columns, lines[start:stop], notes


def _units(columns: Sequence[Column]) -> list[str]:
    """The first row's cells, if they are all words found nowhere else, and stand over numbers like units."""
    filled = [column for column in columns if column.text(0).casefold() not in cells.ALWAYS_MISSING]
    texts = [column.text(0) for column in filled]
    if not any(map(_UNIT.fullmatch, texts)) or not all(np.isnan(cells.plain_number(text)) for text in texts):
        return []
    over_numbers = [column for column in filled if np.isfinite(column.numbers[1:100]).mean() > 0.5]
    if not any(_UNIT.fullmatch(column.text(0)) for column in over_numbers):
        return []
    return texts if all(_only_in(column, 0) for column in filled) else []


def _total_word(columns: Sequence[Column]) -> str:
    for column in columns:
        text = column.text(len(column) - 1)
        if _TOTAL.fullmatch(text) and _only_in(column, -1):
            return text
    return ""


def _only_in(column: Column, row: int) -> bool:
    return bool(np.count_nonzero(column.values == column.values[row]) == 1)


def _ends_in_its_sum(numbers: np.ndarray) -> bool:
    above = numbers[:-1][np.isfinite(numbers[:-1])]
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(np.count_nonzero(above) > 1 and np.isclose(above.sum(), numbers[-1], rtol=1e-4, atol=0))


def _sliced(column: Column, rows: slice) -> Column:
    """Like ``take``, but the spellings of the other rows go too."""
    part = column.take(rows)
    if part.spellings is None:
        return part
    used = zip(part.spellings.labels, part.spelling_counts.tolist(), strict=True)
    return coded(part.name, part.values, (label if count else "" for label, count in used))

"""The fast way through a block of text that is first proved to be regular."""

from dataclasses import dataclass

import numpy as np

from nbgui.data import cells
from nbgui.data.coding import coded
from nbgui.data.column import Column
from nbgui.data.io.delimited.octets import Octets
from nbgui.data.io.header import Layout
from nbgui.data.io.raw_grid import RawGrid

_NEWLINE, _QUOTE, _SPACE = b'\n" '
_LONGEST_HASHED = 48
_CELLS_AT_ONCE = 65_536  # their work arrays stay in the processor's cache


@dataclass(frozen=True)
class BlockPlan:
    layout: Layout
    separator: str
    decimal: str
    floats: frozenset[int]  # the columns to store as floats
    whole: frozenset[int]  # those of them that may yet turn out to hold codes
    marks: frozenset[str]  # missing among numbers, casefolded


def read_block(text: str, plan: BlockPlan) -> RawGrid | None:
    """The block's rows, with lines counted from 0; None if anything in it needs the careful reader."""
    raw = text.encode(errors="replace")
    if not raw.endswith(b"\n"):
        raw += b"\n"
    if raw.startswith(b"\xef\xbb\xbf"):
        return None
    octets = Octets(raw)
    shape = _cell_ends(octets.data, plan, quoted=b'"' in raw)
    if shape is None:
        return None
    ends, lines = shape
    starts, width = np.zeros_like(ends), len(plan.layout.names)
    np.add(ends.ravel()[:-1], 1, out=starts.ravel()[1:])
    if ends.shape[1] < width or (ends[:, width:] > starts[:, width:]).any():
        return None
    grid, numeric = RawGrid([], lines), sorted(plan.floats)
    floats = _floats(octets, starts.take(numeric, axis=1).ravel(), ends.take(numeric, axis=1).ravel(), plan, grid.gaps)
    if floats is None:
        return None
    by_column = dict(zip(numeric, floats.reshape(len(ends), len(numeric)).T, strict=True))
    for index in range(width):
        if index in by_column:
            grid.columns.append(Column("", by_column[index]))
        else:
            grid.columns.append(_coded_cells(octets, starts[:, index].copy(), ends[:, index].copy()))
    return None if _has_empty_or_header_row(grid, plan.layout) else grid


def _cell_ends(data: np.ndarray, plan: BlockPlan, quoted: bool) -> tuple[np.ndarray, np.ndarray] | None:
    """Where each cell ends, as rows × cells, and each row's line. None unless all rows have the usual length."""
    is_end = data == _NEWLINE
    is_end |= data == ord(plan.separator)
    ends = np.flatnonzero(is_end)
    inner_breaks = ends[:0]
    if quoted:
        quotes = np.flatnonzero(data == _QUOTE)
        if len(quotes) % 2:
            return None
        beside = np.concatenate((quotes[::2] - 1, quotes[1::2] + 1))  # -1 is the final line end
        if not (is_end[beside] | (data[beside] == _QUOTE)).all():
            return None
        inside = np.searchsorted(quotes, ends) % 2 == 1
        inner_breaks = ends[inside & (data[ends] == _NEWLINE)]
        ends = ends[~inside]
    width = plan.layout.usual_cells
    closes_row = data[ends] == _NEWLINE
    if np.count_nonzero(closes_row) * width != len(ends) or not closes_row[width - 1 :: width].all():
        return None
    by_row = ends.reshape(-1, width)
    lines = np.arange(len(by_row))
    if len(inner_breaks):
        lines[1:] += np.searchsorted(inner_breaks, by_row[:-1, -1])
        if _may_swallow_rows(data, inner_breaks, plan):
            return None
    return by_row, lines


def _may_swallow_rows(data: np.ndarray, inner_breaks: np.ndarray, plan: BlockPlan) -> bool:
    breaks = np.flatnonzero(data == _NEWLINE)
    separators = np.diff(np.searchsorted(np.flatnonzero(data == ord(plan.separator)), breaks), prepend=0)
    like_a_row = separators == plan.layout.usual_cells - 1
    at = np.searchsorted(breaks, inner_breaks)
    return bool((like_a_row[at] & like_a_row[at + 1]).any())


def _coded_cells(octets: Octets, starts: np.ndarray, ends: np.ndarray) -> Column:
    every = np.arange(len(starts))
    codes, firsts = (every, every) if (ends - starts).max() > _LONGEST_HASHED else octets.codes(starts, ends)
    return coded("", codes.astype(np.min_scalar_type(-len(firsts))), octets.texts(starts[firsts], ends[firsts]))


def _floats(octets: Octets, starts: np.ndarray, ends: np.ndarray, plan: BlockPlan, gaps: set[str]) -> np.ndarray | None:
    """None if a cell is neither a number nor a gap. The spellings of gaps are added to ``gaps``."""
    values, data = np.empty(len(starts)), octets.data
    first, last = starts, ends
    if b" " in octets.raw or b'"' in octets.raw:
        wrapped = ((data[first] == _QUOTE) | (data[first] == _SPACE)) & (first < last)
        first, last = first + wrapped, last - (data[first] == _QUOTE)
    for start in range(0, len(starts), _CELLS_AT_ONCE):
        part = slice(start, start + _CELLS_AT_ONCE)
        values[part] = octets.floats(first[part], last[part], plan.decimal)
    # Gaps, exponents and whatever else is unusual go the slow way, once for each spelling.
    if len(odd := np.flatnonzero(np.isnan(values) & (starts < ends))):
        codes, spellings = _coded_cells(octets, starts[odd], ends[odd]).coded
        numbers = [
            np.nan if text.casefold() in plan.marks else number_in(text, plan.decimal) for text in spellings.labels
        ]
        gaps.update(text.casefold() for text, number in zip(spellings.labels, numbers, strict=True) if number != number)
        values[odd] = np.array([*numbers, np.nan])[codes]
    # A mark such as -999 is a plain number too.
    for mark in plan.marks:
        if (number := number_in(mark, plan.decimal)) == number and len(found := np.flatnonzero(values == number)):
            column = _coded_cells(octets, starts[found], ends[found])
            values[found[column.coded[1].among(plan.marks)[column.values]]] = np.nan
    return values if gaps <= plan.marks else None


def number_in(text: str, decimal: str) -> float:
    if cells.is_code(text) or (decimal == "," and "." in text):
        return np.nan
    return cells.plain_number(text.replace(decimal, "."))


def _has_empty_or_header_row(grid: RawGrid, layout: Layout) -> bool:
    empty = np.ones(len(grid.lines), dtype=bool)
    for column in grid.columns:
        empty &= np.isnan(column.values) if column.spellings is None else column.values < 0
        if not empty.any():
            break
    if empty.any():
        return True
    return layout.header is not None and all(
        column.spellings is not None and name in column.spellings.labels
        for name, column in zip(layout.names[1:], grid.columns[1:], strict=True)
        if name
    )

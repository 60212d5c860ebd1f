"""The fast way through a block of text that is first proved to be regular.

pandas' C reader parses the floats. The other cells are coded from their bytes, because its category dtype reads 012
as 12 and TRUE as True.
"""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbgui.data.coding import coded
from nbgui.data.column import Column
from nbgui.data.grid import Grid
from nbgui.data.layout import Layout

_NEWLINE, _QUOTE, _SPACE, _ZERO = b'\n" 0'
_EXACT_DIGITS = 15
_LONGEST_HASHED = 48
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], dtype=np.uint64)


@dataclass(frozen=True)
class Plan:
    layout: Layout
    separator: str
    decimal: str
    floats: frozenset[int]  # the columns to store as floats
    whole: frozenset[int]  # those of them that may yet turn out to hold codes
    marks: frozenset[str]  # missing among numbers, casefolded


def read_block(text: str, plan: Plan) -> Grid | None:
    """The block's rows, with lines counted from 0; None if anything in it needs the careful reader."""
    raw = text.encode(errors="replace")
    if not raw.endswith(b"\n"):
        raw += b"\n"
    if raw.startswith(b"\xef\xbb\xbf"):
        return None
    data = np.frombuffer(raw, dtype=np.uint8)
    shape = _cell_ends(data, plan, quoted=b'"' in raw)
    if shape is None:
        return None
    ends, lines = shape
    starts = [np.concatenate(([0], ends[-1, :-1] + 1)), *(ends[:-1] + 1)]
    width = len(plan.layout.names)
    if len(ends) < width or any((ends[extra] > starts[extra]).any() for extra in range(width, len(ends))):
        return None
    try:
        floats = _parse_floats(raw, plan) if plan.floats else pd.DataFrame()
    except (ValueError, OverflowError):
        return None
    # The eight bytes from each position on, as one number.
    words = np.ndarray(len(raw), dtype="<u8", buffer=raw + bytes(7), strides=(1,))
    grid = Grid([], lines)
    for index, (first, last) in enumerate(zip(starts[:width], ends[:width], strict=True)):
        if index in plan.floats:
            values = floats[index].to_numpy()
            if len(values) != len(first) or not _faithful(values, raw, first, last, index in plan.whole):
                return None
            grid.gaps |= _spellings(raw, first, last, np.isnan(values))
            grid.columns.append(Column("", values))
        else:
            grid.columns.append(_coded_cells(raw, words, first, last))
    return grid if grid.gaps <= plan.marks and not _has_empty_or_header_row(grid, plan.layout) else None


def _cell_ends(data: np.ndarray, plan: Plan, quoted: bool) -> tuple[np.ndarray, np.ndarray] | None:
    """Where each cell ends, as cells × rows, and each row's line. None unless all rows have the usual length."""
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
    cells = plan.layout.usual_cells
    closes_row = data[ends] == _NEWLINE
    if np.count_nonzero(closes_row) * cells != len(ends) or not closes_row[cells - 1 :: cells].all():
        return None
    by_row = ends.reshape(-1, cells)
    lines = np.arange(len(by_row))
    if len(inner_breaks):
        lines[1:] += np.searchsorted(inner_breaks, by_row[:-1, -1])
        if _may_swallow_rows(data, inner_breaks, plan):
            return None
    return np.ascontiguousarray(by_row.T), lines


def _may_swallow_rows(data: np.ndarray, inner_breaks: np.ndarray, plan: Plan) -> bool:
    breaks = np.flatnonzero(data == _NEWLINE)
    separators = np.diff(np.searchsorted(np.flatnonzero(data == ord(plan.separator)), breaks), prepend=0)
    like_a_row = separators == plan.layout.usual_cells - 1
    at = np.searchsorted(breaks, inner_breaks)
    return bool((like_a_row[at] & like_a_row[at + 1]).any())


def _coded_cells(raw: bytes, words: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Column:
    lengths = ends - starts
    longest = int(lengths.max())
    if longest > _LONGEST_HASHED:
        codes = examples = np.arange(len(starts))
    else:
        codes, distinct = pd.factorize(words[starts] & _FIRST_BYTES[np.minimum(lengths, 8)])
        for offset in range(8, longest, 8):
            word = words[np.minimum(starts + offset, ends)] & _FIRST_BYTES[np.clip(lengths - offset, 0, 8)]
            codes, distinct = pd.factorize(codes * len(codes) + pd.factorize(word)[0])
        examples = np.empty(len(distinct), dtype=np.intp)
        examples[codes] = np.arange(len(codes))
    texts = (raw[a:b].decode() for a, b in zip(starts[examples].tolist(), ends[examples].tolist(), strict=True))
    unquoted = (text[1:-1].replace('""', '"') if text.startswith('"') else text for text in texts)
    return coded("", codes.astype(np.int32), unquoted)


def _parse_floats(raw: bytes, plan: Plan) -> pd.DataFrame:
    gaps = sorted({form for mark in plan.marks for form in (mark, mark.upper(), mark.title())} | {"NaN"})
    return pd.read_csv(
        io.BytesIO(raw),
        sep=plan.separator,
        decimal=plan.decimal,
        header=None,
        index_col=False,
        usecols=sorted(plan.floats),
        dtype=np.float64,
        keep_default_na=False,
        na_values=gaps,
        skip_blank_lines=False,
        low_memory=False,
        engine="c",
    )


def _faithful(values: np.ndarray, raw: bytes, starts: np.ndarray, ends: np.ndarray, whole: bool) -> bool:
    """Whether the floats lose nothing that the cells say."""
    data = np.frombuffer(raw, dtype=np.uint8)
    if raw[starts[0] : ends[0]].strip(b'" ').lower() in (b"true", b"false"):  # pandas reads a run of these as 1 and 0
        return False
    # pandas stops after 17 digits, leading zeros included.
    for row in np.flatnonzero((np.abs(values) < 1e-4) & (ends - starts > _EXACT_DIGITS + 2)).tolist():
        if b"00000" in raw[starts[row] : starts[row] + 9]:
            return False
    if not whole:
        return True
    while (padded := (starts < ends) & ((data[starts] == _SPACE) | (data[starts] == _QUOTE))).any():
        starts = starts + padded
    second = data[np.minimum(starts + 1, ends)]
    leading_zero = (data[starts] == _ZERO) & (second >= _ZERO) & (second <= _ZERO + 9)
    return not leading_zero.any() and not (np.abs(values) >= 10.0**_EXACT_DIGITS).any()


def _spellings(raw: bytes, starts: np.ndarray, ends: np.ndarray, chosen: np.ndarray) -> set[str]:
    chosen = chosen & (ends > starts)
    found = {raw[start:end] for start, end in zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True)}
    return {cell.decode().strip('" ').casefold() for cell in found}


def _has_empty_or_header_row(grid: Grid, layout: Layout) -> bool:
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

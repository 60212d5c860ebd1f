"""Cells that a sheet shows otherwise than it stores them: merged ones, and formulas that were never calculated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from nbgui.data.column import Column
from nbgui.data.repairs.recorded import RecordedRepair, rows_alone
from nbgui.data.repairs.repair import Repair, RepairKind
from nbgui.data.table import Table
from nbgui.notes import info_kind

_MERGED = info_kind(
    "merged-cells",
    "In {column:quoted}, {count} cell is merged with another, and has its value.",
    "In {column:quoted}, {count} cells are merged with others, and have their values.",
)
_UNCALCULATED = info_kind(
    "never-calculated",
    "In {column:quoted}, {count} formula was never calculated. It is read as missing, and not as 0.",
    "In {column:quoted}, {count} formulas were never calculated. They are read as missing, and not as 0.",
)


class MergedRange(NamedTuple):
    """The lines of a merged range, and the positions of its columns among the cells of a row."""

    lines: range
    columns: range


@dataclass(frozen=True)
class SheetFacts:
    """What a sheet says beside its cells' values. A column is a position among the cells of a row."""

    merged: Sequence[MergedRange] = ()
    uncalculated: Mapping[int, Sequence[int]] = field(default_factory=dict)  # each column's lines that store a false 0
    total_formulas: Mapping[int, int] = field(default_factory=dict)  # how many cells of a line sum up their column


def with_merged_cells_filled(
    columns: Sequence[Column], lines: np.ndarray, merged: Sequence[MergedRange]
) -> tuple[list[Column], dict[int, list[int]]]:
    """Give each cell of a merged range its value. Return the columns, and the lines that were filled in each."""
    fills: dict[int, dict[int, str]] = {}
    for each in merged:
        top, end = lines.searchsorted([each.lines.start, each.lines.stop]).tolist()
        inside = range(each.columns.start, min(each.columns.stop, len(columns)))
        is_heading = len(inside) == len(columns) > 1
        if top == end or lines[top] != each.lines.start or is_heading or not inside or inside.start < 0:
            continue
        text = columns[inside.start].text(top)
        for at in inside if text else ():
            fills.setdefault(at, {}).update({row: text for row in range(top, end) if not columns[at].text(row)})
    filled = list(columns)
    for at, texts in fills.items():
        filled[at] = Column.of_texts("", (texts.get(row) or columns[at].text(row) for row in range(len(lines))))
    return filled, {at: lines[sorted(texts)].tolist() for at, texts in fills.items()}


def sheet_records(
    column: Column, lines: np.ndarray, merged: Sequence[int], uncalculated: Sequence[int]
) -> Iterator[RecordedRepair]:
    """Yield the records of a column whose cells were filled on the lines ``merged``, and emptied on the others."""
    name = column.name
    if len(merged) and len(rows := np.flatnonzero(np.isin(lines, merged))):
        repair = Repair(RepairKind.MERGED_CELLS, name, _MERGED(column=name, count=len(rows)))
        yield RecordedRepair(repair, rows, rows_alone([column], rows))
    if len(uncalculated) and len(rows := np.flatnonzero(np.isin(lines, uncalculated))):
        repair = Repair(RepairKind.UNCALCULATED, name, _UNCALCULATED(column=name, count=len(rows)))
        yield RecordedRepair(repair, rows, Table((Column(name, np.zeros(len(rows))),)))

"""Tabs that only align the cells. In a row of the right length, two tabs always hold a gap."""

import re
from collections.abc import Sequence

import numpy as np

from nbgui.data.io.delimited.rows import Rows
from nbgui.data.io.records import Record

_CELL = re.compile(rb'(?:"[^"]*+"|[^\t"])++')


def closed_up_head(rows: Sequence[Record]) -> list[Record]:
    """The first rows without their blanks, if they all hold as many values but end in different columns."""
    closed = [row._replace(cells=[*filter(None, row.cells)]) for row in rows]
    full = [(row.cells, short.cells) for row, short in zip(rows, closed, strict=True) if len(short.cells) > 1]
    ends = {len(cells) for cells, _ in full if cells[-1]}
    return closed if len(ends) > 1 and len({len(values) for _, values in full}) == 1 else list(rows)


def closed_up(rows: Rows, width: int) -> tuple[Rows, list[int]]:
    """Without the blanks of rows that are too long but hold just ``width`` values; and the lines of those."""
    if not (rows.cell_counts > width).any():
        return rows, []
    texts, lines = rows.texts(), []
    for at in np.flatnonzero(rows.cell_counts > width).tolist():
        if (
            texts[at].rstrip().count(b"\t") >= width
            and len(cells := [*filter(bytes.strip, _CELL.findall(texts[at]))]) == width
        ):
            texts[at] = b"\t".join(cells)
            lines.append(int(rows.lines[at]))
    return (Rows(b"\n".join([*texts, b""]).decode(), "\t", int(rows.lines[0])) if lines else rows), lines

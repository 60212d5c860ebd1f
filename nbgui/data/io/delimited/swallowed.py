"""Rows that two stray quotes on different lines have made into one cell."""

from dataclasses import replace

import numpy as np

from nbgui.data.cells import clean, typed_number
from nbgui.data.coding import coded, extended
from nbgui.data.column import Column
from nbgui.data.io.raw_grid import RawGrid


def with_rows_freed(grid: RawGrid, separator: str, applied: bool = True) -> RawGrid:
    """Split the rows that ``sifted`` suspects, where the cells that come out are like those of their columns.

    In the others the quoted text only happens to have as many separators as a row. Unless the repair is
    ``applied``, the rows are only noted.
    """
    suspects = np.searchsorted(grid.lines, grid.irregular.get("swallowed", [])).tolist()
    freed = {row: rows for row in suspects if (rows := _rows_within(grid, row, separator))}
    grid = replace(grid, irregular=grid.irregular | {"swallowed": [int(grid.lines[row]) for row in freed]})
    grid.swallowed_lines = [int(grid.lines[row]) + at for row, rows in freed.items() for at in range(len(rows))]
    if not freed or not applied:
        return grid
    added = [cells for rows in freed.values() for cells in rows]
    lines = np.append(grid.lines, grid.swallowed_lines)
    kept = np.delete(np.arange(len(lines)), list(freed))
    kept = kept[np.argsort(lines[kept], kind="stable")]
    columns = [
        _without_unused(extended(column, Column.of_texts("", texts)).take(kept))
        for column, texts in zip(grid.columns, zip(*added, strict=True), strict=True)
    ]
    return replace(grid, columns=columns, lines=lines[kept])


def _rows_within(grid: RawGrid, row: int, separator: str) -> list[list[str]]:
    cells = [column.text(row) for column in grid.columns]
    rows = [[*map(clean, line.split(separator))] for line in separator.join(cells).split("\n")]
    if any(len(each) != len(cells) for each in rows):
        return []
    quoted = next(at for at, cell in enumerate(cells) if "\n" in cell)
    # What stood outside the quotes fits under either reading, so it shows nothing.
    inside = [(at, text) for each in rows[:-1] for at, text in enumerate(each) if at > quoted]
    inside += [(at, text) for each in rows[1:] for at, text in enumerate(each) if at < quoted]
    fits = [_fits(text, grid.columns[at]) for at, text in inside if text]
    return rows if fits and sum(fits) * 3 >= len(fits) else []


def _fits(text: str, column: Column) -> bool:
    spellings = column.coded[1]
    if spellings.among(frozenset({text.casefold()}))[:-1].any():
        return True
    return bool(
        np.isfinite(typed_number(text)) and np.isfinite([*map(typed_number, spellings.labels[:20])]).mean() > 0.5
    )


def _without_unused(column: Column) -> Column:
    labels = column.coded[1].labels
    texts = (label if count else "" for label, count in zip(labels, column.spelling_counts.tolist(), strict=True))
    return coded(column.name, column.values, texts)

"""One sheet's typed cells to a table, by the same rules as for text."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from nbgui.data import cells
from nbgui.data.coding import coded
from nbgui.data.column import Column
from nbgui.data.infer.missing import given_marks
from nbgui.data.io.assemble import assemble
from nbgui.data.io.header import Record, find_layout
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.raw_grid import gather
from nbgui.data.table import Table
from nbgui.errors import NbguiError

_HEAD_ROWS = 1000
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")

Row = tuple[int, list[object]]  # its number in the sheet, and its cells


class _Speller:
    """Spells cells as text, and remembers which texts were true numbers: no decimal mark may reinterpret those."""

    def __init__(self, marks: frozenset[str]) -> None:
        self._marks = marks
        self._numbers: set[str] = set()
        self._padded: dict[str, str] = {}

    def records(self, rows: Iterable[Row]) -> Iterator[Record]:
        return (Record(line, [*map(self._text, values)]) for line, values in rows)

    def as_floats(self, column: Column) -> Column:
        only_numbers = bool(labels := column.coded[1].labels) and self._numbers.issuperset(labels)
        return Column(column.name, column.numbers) if only_numbers else column

    def unpadded(self, column: Column) -> Column:
        spellings = column.spellings
        if spellings is None or self._padded.keys().isdisjoint(spellings.labels):
            return column
        labels = (self._padded.get(label, label) for label in spellings.labels)
        return coded(column.name, column.values, labels, spellings.missing_marks)

    def _text(self, value: object) -> str:
        if isinstance(value, str):
            return value.replace("\r\n", "\n").strip()
        if isinstance(value, bool):
            return "TRUE" if value else "FALSE"
        if not isinstance(value, int | float):
            return _moment_text(value)
        text = str(value) if isinstance(value, int) else cells.number_text(value)
        if text not in self._marks and not cells.is_code(text):
            if _LIKE_THOUSANDS.fullmatch(text):  # 1.2340 cannot be taken for 1234
                self._padded[text + "0"] = text
                text += "0"
            self._numbers.add(text)
        return text


def _moment_text(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(value).removesuffix(" 00:00:00")


def read_sheet(rows: Iterable[Row], options: ImportOptions) -> tuple[Table, ImportOptions, list[str]]:
    """The table, the options with the guesses filled in, and the notes."""
    speller = _Speller(given_marks(options.missing))
    records = speller.records(rows)
    head: list[Record] = []
    filled: list[Record] = []
    for record in records:
        head.append(record)
        if any(record.cells):
            filled.append(record)
        if len(filled) > _HEAD_ROWS + (options.header_row or 0):
            break
    if not filled:
        raise NbguiError("It is empty. Choose a sheet with a row of names and rows of values.")
    layout = find_layout(filled, options.header_row)
    start = head.index(layout.header) + 1 if layout.header else head.index(filled[layout.skipped])
    grid = gather(chain(islice(head, start, None), records), layout)
    grid.columns = [*map(speller.as_floats, grid.columns)]
    options = replace(options, encoding=None, separator=None, header_row=layout.header.line if layout.header else 0)
    table, used, notes = assemble(grid, layout, options)
    return Table(tuple(map(speller.unpadded, table.columns))), used, notes

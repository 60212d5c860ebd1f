"""Repairs that are recorded with their rows, so that they can be undone without the file and after edits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.data import editing
from nbgui.data.column import Column
from nbgui.data.repairs.repair import Repair, RepairedCell, RepairKind
from nbgui.data.repairs.respelling import appended
from nbgui.data.table import Table


@dataclass(frozen=True, eq=False)
class RecordedRepair:
    """A repair that the table's cells do not show, with what it takes to undo it and to do it again.

    For totals and stray quotes, ``cells`` are the rows concerned; for a weighting, the weights as written. Any other
    repair fills or empties cells of one column, and ``cells`` has what they hold when they are filled. Columns go
    by their names in the file.
    """

    repair: Repair
    rows: np.ndarray  # ascending, in the present table; a row that is left out has the place of the row below it
    cells: Table

    @property
    def holds_rows_back(self) -> bool:
        """Tell whether its rows are out of the table."""
        return self.repair.kind is RepairKind.TOTAL_ROWS and self.repair.applied

    def fits(self, table: Table) -> bool:
        """Tell whether a stored record has the rows and the column of a table."""
        rows = self.rows
        if rows.dtype != np.int64 or rows.shape != (len(self.cells),) or not len(rows):
            return False
        least_step = 0 if self.holds_rows_back else 1
        if rows[0] < 0 or rows[-1] + least_step > len(table) or (np.diff(rows) < least_step).any():
            return False
        name = self.repair.column
        has_column = self.cells.names == (name,) and any(column.name_in_file == name for column in table.columns)
        return has_column or self.repair.kind in (RepairKind.TOTAL_ROWS, RepairKind.SWALLOWED_ROWS)

    def repaired_cells(self) -> Iterator[RepairedCell]:
        """Yield the cells of a repair in one column, as written and as read."""
        (column,) = self.cells.columns
        for at, row in enumerate(self.rows.tolist()):
            text = column.text(at)
            spellings = {RepairKind.UNCALCULATED: (text, ""), RepairKind.QUOTED_MARKS: (f'"{text}"', text)}
            spellings[RepairKind.WEIGHTING] = text, text if column.numbers[at] > 0 else "0"
            yield RepairedCell(row, column.name, *spellings.get(self.repair.kind, ("", text)))

    def after_removal(self, gone: np.ndarray) -> "RecordedRepair":
        """Return the record for the table without the rows ``gone``, which are ascending."""
        kept = ~np.isin(self.rows, gone) | self.holds_rows_back
        rows = self.rows[kept]
        return replace(self, rows=rows - gone.searchsorted(rows), cells=self.cells.take(kept))

    def after_insertion(self, added: np.ndarray) -> "RecordedRepair":
        """Return the record for a longer table, in which the rows ``added`` are new."""
        places = added - np.arange(len(added))
        return replace(self, rows=self.rows + places.searchsorted(self.rows, "right"))


Records = tuple[RecordedRepair, ...]


def following_edit(records: Records, before: Table, after: Table) -> Records:
    """Return the records for an edited table. One whose rows or column are all gone is dropped."""
    edit = after.row_edit
    if edit is not None and edit.source() is before:
        move = RecordedRepair.after_insertion if len(after) > len(before) else RecordedRepair.after_removal
        records = tuple(move(record, edit.rows) for record in records)
    names = {"", *(column.name_in_file for column in after.columns)}
    return tuple(record for record in records if len(record.rows) and record.repair.column in names)


def switched(table: Table, records: Records, place: int) -> tuple[Table, Records]:
    """Undo the repair at ``place`` in the records, or do it again. Cells that the user has changed stay as they are."""
    record = records[place]
    others: Sequence[RecordedRepair] = records
    if record.repair.kind is RepairKind.WEIGHTING:
        table = _with_weighting_switched(table, record)
    elif record.repair.kind is not RepairKind.TOTAL_ROWS:
        table = _with_cells_switched(table, record)
    elif record.repair.applied:
        table = _with_rows_put_back(table, record)
        record = replace(record, rows=record.rows + np.arange(len(record.rows)))
        others = [other.after_insertion(record.rows) for other in records]
    else:
        others = [other.after_removal(record.rows) for other in records]
        cells = rows_alone([column.renamed(column.name_in_file) for column in table.columns], record.rows)
        table = editing.without_rows(table, record.rows)
        record = replace(record, rows=record.rows - np.arange(len(record.rows)), cells=cells)
    record = replace(record, repair=replace(record.repair, applied=not record.repair.applied))
    return table, (*others[:place], record, *others[place + 1 :])


def rows_alone(columns: Sequence[Column], rows: np.ndarray) -> Table:
    """Return some rows as a table that holds nothing of the other rows."""
    return Table(tuple(Column.of_texts(column.name, map(column.text, rows.tolist())) for column in columns))


def _with_cells_switched(table: Table, record: RecordedRepair) -> Table:
    (recorded,) = record.cells.columns
    column = next(column for column in table.columns if column.name_in_file == recorded.name)
    texts = {row: recorded.text(at) for at, row in enumerate(record.rows.tolist())}
    written = column.as_written
    are_filled = record.repair.applied != (record.repair.kind is RepairKind.UNCALCULATED)
    if are_filled:
        unedited = [row for row, text in texts.items() if written.text(row) == text]
        column = editing.blanked(column, np.array(unedited, dtype=np.intp))
    elif still_blank := {row: text for row, text in texts.items() if not written.text(row)}:
        column = editing.with_texts(column, still_blank)
    return editing.replacing_columns(table, {column.name: column})


def _with_weighting_switched(table: Table, record: RecordedRepair) -> Table:
    """Make a column the frequencies, or a plain one again. As in SPSS, a missing or negative weight counts as 0."""
    (recorded,) = record.cells.columns
    column = next(column for column in table.columns if column.name_in_file == recorded.name)
    numbers = column.numbers.copy()
    if record.repair.applied:
        was_zeroed = (numbers[record.rows] == 0) & ~(recorded.numbers > 0)
        numbers[record.rows[was_zeroed]] = recorded.numbers[was_zeroed]
    else:
        numbers[~(numbers > 0)] = 0
    role = None if record.repair.applied else "frequency"
    weights = Column(column.name, numbers, info=column.info).with_info(role=role, order=(), keeps_case=False)
    return editing.replacing_columns(table, {column.name: weights})


def _with_rows_put_back(table: Table, record: RecordedRepair) -> Table:
    count = len(record.rows)
    order = np.insert(np.arange(len(table)), record.rows, len(table) + np.arange(count))
    columns = []
    for column in table.columns:
        name = column.name_in_file
        cells = record.cells[name] if name in record.cells.names else Column.blank(name, count)
        if column.spellings is None and not cells.strays.any():
            cells = Column(name, cells.numbers)
        columns.append(appended(column, cells).take(order))
    return Table(tuple(columns))

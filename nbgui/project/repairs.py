"""What was done to a project's file: the list, the cells behind each line, and undoing one."""

from dataclasses import replace
from itertools import islice

from nbgui.data import editing
from nbgui.data.repairs.listing import all_repairs
from nbgui.data.repairs.recorded import RecordedRepair, switched
from nbgui.data.repairs.repair import Repair, RepairedCell, RepairKind
from nbgui.data.repairs.values import repaired_cells, with_repair
from nbgui.data.table import Table
from nbgui.notes import Note
from nbgui.project.edits import with_table
from nbgui.project.state import TableState

_MOST_CELLS = 10_000


def repairs_of(state: TableState) -> list[Repair]:
    """List the repairs to a project's table, both applied and undone, under the columns' present names."""
    return all_repairs(state.table, state.source.records)


def guesses_of(state: TableState) -> list[Note]:
    """Return the reader's other notes on what it did, to which the import settings are the way back."""
    kinds = {repair.note.kind for repair in repairs_of(state)}
    return [note for note in state.source.notes if not note.is_warning and note.kind not in kinds]


def cells_behind(state: TableState, repair: Repair) -> list[RepairedCell] | Table:
    """Return the cells that a repair changes, or the rows that it leaves out."""
    record = _record_of(state, repair)
    if record is None:
        return repaired_cells(state.table[repair.column], repair.kind)
    return list(islice(record.repaired_cells(), _MOST_CELLS)) if repair.column else record.cells


def with_repair_switched(state: TableState, repair: Repair) -> TableState:
    """Undo a repair or do it again, in the table and in the import options. The user's edits stay."""
    source, table = state.source, state.table
    record = _record_of(state, repair)
    if record is None:
        column = with_repair(table[repair.column], repair.kind, not repair.applied)
        table, records = editing.replacing_columns(table, {column.name: column}), source.records
    else:
        table, records = switched(table, source.records, source.records.index(record))
    undone = [
        each.column for each in repairs_of(state) if each.kind is repair.kind and not each.applied and each.column
    ]
    options = source.options.with_repair(
        repair.kind, _name_in_file(state, repair.column), not repair.applied, (_name_in_file(state, n) for n in undone)
    )
    repairs = all_repairs(table, records)
    kinds = {repair.note.kind, *(each.note.kind for each in repairs)}
    notes = [note for note in source.notes if note.kind not in kinds] + [each.note for each in repairs if each.applied]
    if repair.kind is RepairKind.WEIGHTING:  # a saved guess would keep the column's part
        guesses = {name: kind for name, kind in state.settings.guesses.items() if name != repair.column}
        state = replace(state, settings=replace(state.settings, guesses=guesses))
    return with_table(state, table, replace(source, options=options, records=records, notes=tuple(notes)))


def _name_in_file(state: TableState, name: str) -> str:
    return name and state.table[name].name_in_file


def _record_of(state: TableState, repair: Repair) -> RecordedRepair | None:
    key = repair.kind, _name_in_file(state, repair.column)
    return next((each for each in state.source.records if (each.repair.kind, each.repair.column) == key), None)

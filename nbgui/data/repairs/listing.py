"""One list of all the repairs to a table."""

from dataclasses import replace

from nbgui.data.repairs.recorded import Records
from nbgui.data.repairs.repair import Repair
from nbgui.data.repairs.values import value_repairs
from nbgui.data.table import Table
from nbgui.notes import Note, first_of, info_kind

_UNDOING = info_kind(
    "undoing-repairs",
    "To undo the repair, add --as-written {kinds}.",
    "To undo a repair, add --as-written with its name: {kinds}.",
)


def all_repairs(table: Table, records: Records) -> list[Repair]:
    """List the recorded repairs, with their columns' present names and numbers of cells, and then those to values."""
    names = {column.name_in_file: column.name for column in table.columns}
    repairs = []
    for record in records:
        repair = record.repair
        if repair.column:
            name = names[repair.column]
            note = replace(repair.note, arguments={**repair.note.arguments, "column": name, "count": len(record.rows)})
            repair = replace(repair, column=name, note=note)
        repairs.append(repair)
    return repairs + value_repairs(table)


def undoing_notes(table: Table, records: Records) -> list[Note]:
    """Say how the command line undoes the repairs that were made, if there are any."""
    kinds = list(dict.fromkeys(repair.kind.value for repair in all_repairs(table, records) if repair.applied))
    return [_UNDOING(count=len(kinds), kinds=first_of(kinds, len(kinds)))] if kinds else []

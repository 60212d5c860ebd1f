"""Putting the user's reply to an open question into a project whose table is read already."""

from dataclasses import replace

import numpy as np

from nbgui.data.column import Column
from nbgui.data.editing import replacing_columns
from nbgui.data.io.amounts import as_amounts
from nbgui.data.io.mixed_units import in_chosen_unit, mixed_units
from nbgui.data.io.number_formats import number_column, plain_numbers
from nbgui.data.io.options import ImportOptions
from nbgui.data.repairs.day_or_month import with_date_order
from nbgui.data.repairs.questions import Reply
from nbgui.data.repairs.respelling import repaired, with_options
from nbgui.data.table import Table
from nbgui.engine.likelihoods import parse_spec
from nbgui.project.state import TableState


def answered(state: TableState, reply: Reply) -> TableState:
    """Return the state as if its file had been read with the reply, but with the user's edits kept."""
    options = state.source.options.answered(reply)
    table, notes, guesses = state.table, state.source.notes, dict(state.settings.guesses)
    if "dates" in reply.options:
        table = with_date_order(table, options.dates)
    for column in filter(mixed_units, state.table.columns) if "units" in reply.options else ():
        kept, told = in_chosen_unit(column.as_written, options.units)
        if told:
            table = replacing_columns(table, {column.name: _as_numbers(kept, table, options)})
            notes = (*(note for note in notes if note.arguments.get("column") != column.name), *told)
            guesses.pop(column.name, None)
    settings = replace(state.settings, guesses=guesses)
    settings = settings.with_columns({name: parse_spec(kind) for name, kind in reply.kinds.items()})
    return replace(state, source=replace(state.source, options=options, notes=notes), table=table, settings=settings)


def _as_numbers(column: Column, table: Table, options: ImportOptions) -> Column:
    """Make a column's numbers plain, by the decimal mark that it proves, or else that the table has."""
    column, _ = as_amounts(column)
    marks = column.coded[1].missing_marks
    number = number_column(column, marks)
    shown = {each.info.decimal for each in table.columns} & {".", ","}
    in_table = shown.pop() if len(shown) == 1 and number and not number.proved else None
    columns, *_ = plain_numbers([column], np.arange(len(column)) + 2, marks, options.decimal or in_table, "")
    return repaired(with_options(columns[0], options))

"""Columns that mix units."""

from collections.abc import Iterator

from nbgui.data.column import Column
from nbgui.data.infer.kinds import holds_numbers
from nbgui.data.units import units_in
from nbgui.notes import Note, info_kind
from nbgui.wording import quoted

_MOST_UNITS = 4  # more are likelier the letters of a code

_MIXED_UNITS = info_kind(
    "mixed-units", "Column {column:quoted} mixes units ({units}), so it is not read as numbers. Write all in one unit."
)


def mixed_units(column: Column) -> Iterator[Note]:
    """Yield a note if a column is no column of numbers only because its units differ."""
    if not holds_numbers(column) and 1 < len(units := units_in(column)) <= _MOST_UNITS:
        yield _MIXED_UNITS(column=column.name, units=[quoted(unit) if unit else "no unit" for unit in units])

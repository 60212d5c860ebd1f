"""Reading a DataFrame's cells as those of a file are read, with the same repairs."""

from collections.abc import Container
from contextlib import suppress

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column
from nbgui.data.editing import replacing_columns
from nbgui.data.infer.missing import marks_among_numbers, with_marks
from nbgui.data.io.amounts import as_amounts
from nbgui.data.io.number_formats import AmbiguousNumber, plain_numbers
from nbgui.data.io.options import ImportOptions
from nbgui.data.repairs.respelling import repaired_table
from nbgui.data.table import Table


def as_from_a_file(table: Table, options: ImportOptions, words: Container[str]) -> Table:
    """Read texts such as 3,993 as numbers, except in the columns ``words``, and repair the values."""
    texts = [column for column in table.columns if _is_raw(column) and column.name not in words]
    read = [as_amounts(column)[0] for column in texts]
    with suppress(AmbiguousNumber):  # a frame has no setting for the mark, so doubtful texts stay as they are
        read = plain_numbers(read, np.arange(1, len(table) + 1), cells.ALWAYS_MISSING, None, ",")[0]
        if changed := [
            new for old, new in zip(texts, read, strict=True) if new is not old and not new.info.may_be_ticks
        ]:
            marks = marks_among_numbers(changed).union(*(column.coded[1].missing_marks for column in texts))
            table = replacing_columns(table, {column.name: with_marks(column, marks) for column in changed})
    return repaired_table(table, options)


def _is_raw(column: Column) -> bool:
    return column.spellings is not None and column.declared is None and not column.info.keeps_case

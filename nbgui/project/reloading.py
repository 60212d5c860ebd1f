"""Reading a table's file again, so that every column keeps its name and its settings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from nbgui.data.column import Column
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file
from nbgui.data.naming import distinct_names
from nbgui.data.prepare.steps import derived_names
from nbgui.data.table import Table
from nbgui.progress import SILENT, Progress
from nbgui.project.edits import with_names, with_table
from nbgui.project.kept_choices import KeptChoices
from nbgui.project.state import Source, TableState

_ROWS_COMPARED = 20


def read_again(source: Source, options: ImportOptions, progress: Progress = SILENT) -> tuple[Table, Source]:
    """Read the source's file as it is now."""
    assert source.path is not None
    reading = read_file(Path(source.path), options, progress)
    return reading.table, Source.of(source.name, source.path, options, reading)


def with_reloaded(state: TableState, fresh: Table, source: Source) -> TableState:
    """Put a new reading of the file in the place of the state's table.

    A column that is found again keeps its settings, and any name, order of values or order of dates that the user
    gave it. The other columns take the file's names, numbered where those are taken.
    """
    known = dict(_partners(state.table, fresh))
    given = {name: old.name for name, old in known.items() if old.info.name_in_file}
    taken = [*given.values(), *derived_names(state.settings.steps)]
    others = [name for name in fresh.names if name not in given]
    new_names = given | dict(zip(others, distinct_names([*taken, *others])[len(taken) :], strict=True))
    columns = (_with_choices(column, known.get(column.name)) for column in fresh.columns)
    table = Table(tuple(column.renamed_by_user(new_names[column.name]) for column in columns))
    moved = {old.name: new_names[name] for name, old in known.items() if old.name != new_names[name]}
    return replace(with_table(with_names(state, moved), table, source), choices=KeptChoices())


def _with_choices(column: Column, old: Column | None) -> Column:
    if old is None:
        return column
    return column.with_info(
        order=old.info.order or column.info.order, date_order=column.info.date_order or old.info.date_order
    )


def _partners(old: Table, fresh: Table) -> Iterator[tuple[str, Column]]:
    """Pair each name in the file with the column that it was read into before, if there is one."""
    unpaired_old = dict.fromkeys(old.columns)
    unpaired_fresh = dict.fromkeys(fresh.columns)
    for key in _KEYS:
        by_key = {key(column): column for column in reversed(unpaired_fresh)}
        for before in list(unpaired_old):
            if key(before) and (now := by_key.pop(key(before), None)) is not None:
                del unpaired_old[before], unpaired_fresh[now]
                yield now.name, before


def _first_cells(column: Column) -> str:
    return "\n".join(map(column.text, range(min(len(column), _ROWS_COMPARED)))).rstrip("\n")


# What a column is known by, from the surest sign on. The last finds one that was renamed in the file.
_KEYS: tuple[Callable[[Column], str], ...] = (
    lambda column: column.name_in_file,
    lambda column: column.name,
    lambda column: column.name_in_file.casefold(),
    _first_cells,
)

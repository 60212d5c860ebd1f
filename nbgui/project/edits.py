"""Changes to a state's table that keep its settings in step."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from nbgui.data import editing
from nbgui.data.cells import clean
from nbgui.data.infer.frequencies import with_frequencies_marked
from nbgui.data.infer.target import guess_target
from nbgui.data.table import Table
from nbgui.engine.diagnostics.data_checks import DataFlaw
from nbgui.engine.likelihoods import KINDS
from nbgui.project.state import ProjectState, SavedQuery, Source

T = TypeVar("T")
_EDITED = " · edited here"
_TARGET_RANGES = 3
_MOST_TYPED_ROWS = 200
MEND_TITLES = {
    "ignore": "Ignore it",
    "blank": "Make them blank",
    "remove rows": "Remove the rows",
    "bin": "Predict ranges",
    "mark missing": "Mark it as missing",
    "merge": "Merge them",
}


def with_table(state: ProjectState, table: Table, source: Source | None = None) -> ProjectState:
    """Settings stay for the columns that are still there. Without a new ``source``, the table counts as edited."""
    if source is None:
        # The reader's notes name lines and cells that an edit outdates.
        source = replace(state.source, summary=state.source.summary.removesuffix(_EDITED) + _EDITED, notes=())
    if len(table) <= _MOST_TYPED_ROWS:
        table = with_frequencies_marked(table)
    changed = replace(state, source=source, table=table, settings=state.settings.renamed(table.index.get))
    if target := state.target and table.index.get(state.target):
        return replace(changed, target=target)
    return changed.with_target(guess_target(table))


def is_edited(state: ProjectState) -> bool:
    """Whether the table has been changed since it was read."""
    return state.source.summary.endswith(_EDITED)


def with_renamed_column(state: ProjectState, old: str, new: str) -> ProjectState:
    assert state.table is not None
    new = " ".join(clean(new).splitlines())
    moved = replace(
        state,
        target=new if state.target == old else state.target,
        settings=state.settings.renamed(lambda name: new if name == old else name),
        queries=tuple(SavedQuery(query.name, rekeyed(query.values, old, new)) for query in state.queries),
    )
    return with_table(moved, editing.renamed(state.table, old, new))


def with_order(state: ProjectState, name: str, order: tuple[str, ...]) -> ProjectState:
    """No cell changes, so the table does not count as edited. An empty order is guessed."""
    assert state.table is not None
    column = state.table[name].with_info(order=order)
    return replace(state, table=editing.replacing_columns(state.table, {name: column}))


def rekeyed(items: Mapping[str, T], old: str, new: str) -> dict[str, T]:
    return {new if key == old else key: value for key, value in items.items()}


def mended(state: ProjectState, flaw: DataFlaw) -> ProjectState:
    table = state.table
    assert table is not None
    if (suspect := flaw.suspect) is not None:
        column = table[flaw.columns[0]]
        column = (
            editing.with_gap_mark(column, suspect.gap_mark)
            if suspect.gap_mark
            else editing.merged(column, suspect.merges)
        )
        return with_table(state, editing.replacing_columns(table, {column.name: column}))
    if flaw.rows is None:
        ignoring = state.settings.with_columns(dict.fromkeys(flaw.columns, KINDS["ignore"]))
        state = replace(state, settings=ignoring)
        if flaw.mend == "ignore":
            return state
        table = editing.with_column(
            table, len(table.columns), editing.ranges_of(table[flaw.columns[0]], _TARGET_RANGES)
        )
        return with_table(state, table).with_target(table.names[-1])
    if flaw.mend == "remove rows":
        return with_table(state, editing.without_rows(table, flaw.rows))
    blanked = {name: editing.blanked(table[name], flaw.rows) for name in flaw.columns}
    return with_table(state, editing.replacing_columns(table, blanked))

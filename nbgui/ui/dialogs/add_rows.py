"""Adding rows to the table, after saying what is new in them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.data.table import Table
from nbgui.errors import NbguiError
from nbgui.messages import tr, tr_plural
from nbgui.notes import Note
from nbgui.progress import Activity, Progress
from nbgui.project.additions import Addition, addition
from nbgui.project.edits import with_table
from nbgui.project.query_files import read_queries
from nbgui.project.state import ProjectState
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.asking import asking
from nbgui.ui.widgets.basics import STRETCH, label
from nbgui.ui.widgets.form_dialog import FormDialog
from nbgui.ui.widgets.notices import Notices, messages_for
from nbgui.wording import shortened

ReadRows = Callable[[Progress], tuple[Table, tuple[Note, ...]]]  # with notes on how they were read
Change = Callable[[ProjectState], ProjectState]


def ask_file(parent: QWidget, session: Session) -> None:
    state, model = session.require_table(), session.trained.model if session.trained else None

    def read(path: Path, options: ImportOptions, progress: Progress) -> tuple[Table, tuple[Note, ...]]:
        reading = read_queries(path, options, state.source, model, progress)
        return reading.table, reading.notes

    def offer(path: Path, options: ImportOptions) -> None:
        refused = asking(session, options, partial(offer, path))
        offer_rows(parent, session, path.name, partial(read, path, options), refused=refused)

    if path := file_dialogs.ask_open(
        parent, session.preferences, tr("Add rows from a file"), file_dialogs.TABLE_FILTER
    ):
        offer(path, ImportOptions())


def offer_rows(
    parent: QWidget,
    session: Session,
    name: str,
    read: ReadRows,
    also: Change = lambda state: state,
    refused: Callable[[NbguiError], object] | None = None,
) -> None:
    """Ask whether to add the rows that ``read`` gives. ``also`` changes the state in the same step of the history."""
    state = session.require_table()

    def work(progress: Progress) -> tuple[Addition, tuple[Note, ...]]:
        table, notes = read(progress.part(0, 0.7))
        return addition(state, table, progress.part(0.7, 1)), notes

    def show(found: tuple[Addition, tuple[Note, ...]]) -> None:
        AddRowsDialog(parent, session, name, *found, also).open()

    session.jobs.start(
        parent,
        "add rows",
        work,
        session.if_still_open(show),
        title=tr("Reading {file}", file=name),
        activity=Activity.READING,
        refused=refused,
    )


class AddRowsDialog(FormDialog):
    def __init__(
        self, parent: QWidget, session: Session, name: str, found: Addition, notes: tuple[Note, ...], also: Change
    ) -> None:
        super().__init__(parent, tr("Add rows from {file}", file=shortened(name)), tr("Add"), 560)
        self._session, self._found, self._also = session, found, also
        self._steps = session.require_table().settings.steps
        self.notices, repeats = Notices(at_first=4), int(found.repeated.sum())
        self.notices.say(messages_for([*found.notes, *notes]))
        self.leave_out = QCheckBox(
            tr_plural(
                "Leave out the {count} row that the table has already",
                "Leave out the {count} rows that the table has already",
                repeats,
            )
        )
        # In a table of few distinct rows, some repeat by chance. All of them means the same file again.
        self.leave_out.setChecked(bool(found.repeated.all()))
        self.size_line = label(wrap=True)
        self.fill(self.size_line, self.notices, self.leave_out, STRETCH)
        self.leave_out.setVisible(bool(repeats))
        self.leave_out.toggled.connect(self._count)
        self._count()

    def _count(self) -> None:
        found = self._found
        self._added = len(found.repeated) - int(found.repeated.sum()) * self.leave_out.isChecked()
        self.size_line.setText(
            tr_plural(
                "{count} row will be added to the {existing} in the table. Columns are matched by name.",
                "{count} rows will be added to the {existing} in the table. Columns are matched by name.",
                self._added,
                existing=len(found.before),
            )
        )
        self.confirm.setEnabled(bool(self._added))

    def apply(self) -> None:
        session, state = self._session, self._session.table_state
        if state is None or state.table is not self._found.before or state.settings.steps != self._steps:
            raise NbguiError(tr("The table has changed meanwhile. Cancel, and add the rows again."))
        table = self._found.table(not self.leave_out.isChecked())
        state = replace(state, settings=replace(state.settings, steps=self._found.steps))
        session.change(tr("adding of rows"), self._also(with_table(state, table)))
        session.announced.emit(tr_plural("Added {count} row", "Added {count} rows", self._added))

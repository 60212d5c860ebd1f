"""Opening and saving, and asking before work is lost."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.errors import NbguiError
from nbgui.examples import Example
from nbgui.progress import Progress
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell.recovery import Recovery
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.notices import Mend, Message

if TYPE_CHECKING:
    from nbgui.project.file import Project
    from nbgui.project.state import ProjectState

_SUFFIX = ".nbgui"
Then = Callable[[], object]


class Documents(QObject):
    failed = Signal(object)  # a Message

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.recovery = Recovery(session)

    def ask_open(self) -> None:
        kinds = f"Tables and projects ({file_dialogs.TABLES} *{_SUFFIX})"
        if path := file_dialogs.ask_open(self._window, self._session.preferences, "Open a table or a project", kinds):
            self.open_path(path)

    def ask_open_folder(self) -> None:
        title = "Open a folder with one subfolder of texts for each class"
        if path := file_dialogs.ask_folder(self._window, self._session.preferences, title):
            self.open_path(path)

    def open_path(self, path: Path, options: ImportOptions | None = None) -> None:
        if path.name in ("", ".."):  # “nbgui .” names no folder
            path = path.resolve()

        def work(progress: Progress) -> Project:
            from nbgui.project.opening import open_file

            return open_file(path, options or ImportOptions(), progress)

        self._open(path.name, work, path, "data")

    def new_table(self) -> None:
        def work(progress: Progress) -> Project:
            from nbgui.project.opening import empty_project

            return empty_project()

        self._open("a new table", work, None, "data")

    def paste_table(self) -> None:
        text = QGuiApplication.clipboard().text()

        def work(progress: Progress) -> Project:
            from nbgui.project.opening import open_text

            if not text.strip():
                raise NbguiError("There are no cells to paste. Copy them in your spreadsheet first, with their header.")
            return open_text(text)

        self._open("the pasted cells", work, None, "data", lambda: None)

    def restore(self, path: Path) -> None:
        def work(progress: Progress) -> Project:
            from nbgui.project.file import load_project

            return load_project(path, progress)

        self._open("the recovered work", work, None, "data", lambda: self.recovery.adopt(path))

    def reload(self, options: ImportOptions | None = None) -> None:
        session, history, state = self._session, self._session.history, self._session.state
        assert state is not None

        def work(progress: Progress) -> ProjectState:
            from nbgui.project.opening import read_again

            return read_again(state, options or state.source.options, progress)

        def done(fresh: ProjectState) -> None:
            from nbgui.project.edits import with_table

            if session.history is not history:  # another table has opened, after waiting for a save
                return
            # Settings may have changed while the file was read.
            assert session.state is not None and fresh.table is not None
            session.change("reading of the file", with_table(session.state, fresh.table, fresh.source))
            session.announced.emit(f"Read {state.source.name} again")

        session.jobs.start(self, "open", work, done, title=f"Reading {state.source.name}")

    def ask_import_settings(self, path: Path | None = None) -> None:
        """For the open table, or for a ``path`` that could not be opened."""
        from nbgui.ui.dialogs.import_settings import ImportDialog

        session, state = self._session, self._session.state
        if path is not None:
            dialog = ImportDialog(self._window, session, path, ImportOptions(), partial(self.open_path, path))
        else:
            assert state is not None and state.source.path is not None
            dialog = ImportDialog(self._window, session, Path(state.source.path), state.source.options, self.reload)
        session.opened.connect(dialog.close)
        dialog.show()

    def open_example(self, example: Example) -> None:
        def work(progress: Progress) -> Project:
            from nbgui.project.opening import open_example

            return open_example(example)

        self._open(example.title, work, None, "predict" if example.query else "data")

    def open_project(self, project: Project) -> None:
        self._open(project.state.source.name, lambda _: project, None, "predict")

    def _open(
        self, name: str, work: Callable[[Progress], Project], path: Path | None, page: str, unsaved: Then | None = None
    ) -> None:
        """Work that exists in no file yet comes with ``unsaved``, which is called once it is open."""
        session = self._session

        def adopt(project: Project) -> None:
            is_project = path is not None and path.suffix.lower() == _SUFFIX
            if path is not None:
                session.preferences.add_recent(path)
            session.open(project, path if is_project else None, unsaved is not None)
            if unsaved:
                unsaved()
            session.page_wanted.emit("predict" if is_project and (project.model or project.query) else page)

        def refuse(error: NbguiError) -> None:
            adjustable = path is not None and path.suffix.lower() != _SUFFIX and path.is_file()
            mends = (Mend("Import settings…", partial(self.ask_import_settings, path)),) if adjustable else ()
            self.failed.emit(Message(f"{name} was not opened. {error}" if path else str(error), True, mends))

        def settle(project: Project) -> None:
            # Asked only once the file has been read: a file that fails to open costs nothing.
            self.after_settling(lambda: adopt(project))

        session.jobs.start(self, "open", work, settle, title=f"Opening {name}", refused=refuse)

    def after_settling(self, then: Then) -> None:
        """Go on once unsaved work is saved or given up."""
        if isinstance(field := self._window.focusWidget(), QLineEdit | QAbstractSpinBox):
            field.clearFocus()  # what is being typed is work on this table, and must not reach the next
        state = self._session.state
        if state is None or not self._session.modified:
            then()
            return
        from PySide6.QtWidgets import QMessageBox  # late, like all that the start page can do without

        path, buttons = self._session.path, QMessageBox.StandardButton
        box = QMessageBox(self._window)
        box.setWindowTitle("Unsaved work")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"Save your changes to {path.name}?" if path else f"Save your work on {state.source.name} as a project?"
        )
        box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
        answer = box.exec()
        box.deleteLater()
        if answer == buttons.Save:
            self.save(then)
        elif answer == buttons.Discard:
            then()

    def save(self, then: Then | None = None) -> None:
        if self._session.path is None:
            self.save_as(then)
        else:
            self.save_to(self._session.path, then)

    def save_as(self, then: Then | None = None, include_table: bool = True) -> None:
        session = self._session
        assert session.state is not None
        name = (session.path or Path(session.state.source.name)).stem + ("" if include_table else " model")
        if path := file_dialogs.ask_save(self._window, session.preferences, name, {_SUFFIX: "Naive Bayes project"}):
            self.save_to(path, then, include_table)

    def save_to(self, path: Path, then: Then | None = None, include_table: bool = True) -> None:
        session = self._session
        history, state, query, vectors = session.history, session.state, session.query, session.kept_vectors
        model = session.trained.model if session.trained and not session.training else None
        assert state is not None

        def work(progress: Progress) -> list[str]:
            from nbgui.project.file import Project, save_project
            from nbgui.project.trained import train_state

            # A whole project can be trained when it is opened; one without rows cannot.
            fitted = model if model or include_table else train_state(state, None, progress, vectors).model
            save_project(Project(state, fitted, query), path, include_table=include_table, progress=progress)
            return fitted.disclosures() if fitted and not include_table else []

        def done(disclosures: list[str]) -> None:
            if disclosures:
                session.complained.emit(" ".join([f"{path.name} is saved without the rows.", *disclosures]))
            session.preferences.add_recent(path)
            session.announced.emit(f"Saved {path.name}")
            if include_table and session.history is history:
                session.mark_saved(state, path)
            if then:
                self.after_settling(then)

        session.jobs.start(self, f"save {path}", work, done, title=f"Saving {path.name}")

"""Opening and saving, and asking before work is lost."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from nbgui.examples import Example
from nbgui.progress import Progress
from nbgui.ui import file_dialogs
from nbgui.ui.session import Session

if TYPE_CHECKING:
    from nbgui.project.file import Project

_SUFFIX = ".nbgui"
Then = Callable[[], object]


class Documents(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session

    def ask_open(self) -> None:
        kinds = f"Tables and projects ({file_dialogs.TABLES} *{_SUFFIX})"
        if path := file_dialogs.ask_open(self._window, self._session.preferences, "Open a table or a project", kinds):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        def work(progress: Progress) -> Project:
            from nbgui.project.opening import open_file

            return open_file(path, progress=progress)

        self._open(path.name, work, path, "data")

    def open_example(self, example: Example) -> None:
        def work(progress: Progress) -> Project:
            from nbgui.project.opening import open_example

            return open_example(example)

        self._open(example.title, work, None, "predict" if example.query else "data")

    def _open(self, name: str, work: Callable[[Progress], Project], path: Path | None, page: str) -> None:
        session = self._session

        def adopt(project: Project) -> None:
            is_project = path is not None and path.suffix.lower() == _SUFFIX
            if path is not None:
                session.preferences.add_recent(path)
            session.open(project, path if is_project else None)
            session.page_wanted.emit("predict" if is_project and (project.model or project.query) else page)

        # Asked only once the file has been read: a file that fails to open costs nothing.
        session.jobs.start(
            self, "open", work, lambda project: self.after_settling(lambda: adopt(project)), title=f"Opening {name}"
        )

    def after_settling(self, then: Then) -> None:
        """Go on once unsaved work is saved or given up."""
        state = self._session.state
        if state is None or not self._session.modified:
            then()
            return
        buttons = QMessageBox.StandardButton
        box = QMessageBox(self._window)
        box.setWindowTitle("Unsaved work")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save your changes to {state.source.name} as a project?")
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
        history, state, query = session.history, session.state, session.query
        model = session.trained.model if session.trained and not session.training else None
        assert state is not None

        def work(progress: Progress) -> None:
            from nbgui.project.file import Project, save_project
            from nbgui.project.trained import train_state

            # A whole project can be trained when it is opened; one without rows cannot.
            fitted = model if model or include_table else train_state(state, None, progress).model
            save_project(Project(state, fitted, query), path, include_table=include_table, progress=progress)

        def done(_: None) -> None:
            session.preferences.add_recent(path)
            session.announced.emit(f"Saved {path.name}")
            if include_table and session.history is history:
                session.mark_saved(state, path)
            if then:
                self.after_settling(then)

        session.jobs.start(self, f"save {path}", work, done, title=f"Saving {path.name}")

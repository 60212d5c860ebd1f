"""Closing or restarting the main window without losing work."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMainWindow

from nbgui.messages import tr
from nbgui.ui.shell.documents import Documents
from nbgui.ui.shell.handing_over import after_copying, hand_over
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.timers import call_later
from nbgui.ui.window_language import ask_for_restart


class Closing:
    """Whatever holds a close up, such as a save or a question, closes the window again once it is settled."""

    def __init__(self, window: QMainWindow, session: Session, documents: Documents) -> None:
        self._window, self._session, self._documents = window, session, documents
        self._leaving = self._restarting = False

    def restart(self) -> None:
        """Close and start again with the same work. It asks only where a copy of unsaved work cannot be kept."""

        def close() -> None:
            self._restarting = True
            self._close_soon()

        after_copying(self._documents.works, close)

    def leave(self, restarting: bool = False) -> None:
        """Close without asking."""
        self._leaving, self._restarting = True, restarting
        self._close_soon()

    def may_go_on(self) -> bool:
        """Tell whether the window may close now. If not, begin to settle whatever is in the way."""
        window, session, works = self._window, self._session, self._documents.works
        if session.jobs.writing:
            self._leaving = False  # more may be changed meanwhile
            session.announced.emit(tr("The window will close when the saving is done"))
            session.jobs.after_writes(window.close)
            return False
        for task in window.findChildren(QMainWindow):
            if task.isVisible() and not task.close_before(window.close):  # type: ignore[attr-defined]
                return False
        for work in works:
            work.finish_typing()
        unsaved = [work for work in works if work.unsaved]
        hands_over = self._restarting and not self._leaving and all(work.recovery.is_current for work in unsaved)
        if unsaved and not (self._leaving or hands_over):
            restarting, self._restarting = self._restarting, False  # the question may be cancelled
            self._documents.after_settling(partial(self.leave, restarting))
            return False
        if self._restarting:
            self._prepare_restart(hands_over)
        return True

    def finish(self) -> None:
        """Remember the window's place, end its jobs, and close the recovery copies."""
        self._session.preferences.put("geometry", self._window.saveGeometry())
        self._session.jobs.shut_down()
        for work in self._documents.works:
            work.recovery.close()

    def _close_soon(self) -> None:
        call_later(self._window, self._window.close)

    def _prepare_restart(self, hands_over: bool) -> None:
        session = self._session
        source = session.state.source.path if session.state else None
        path = session.path or (Path(source) if source else None)
        ask_for_restart(None if hands_over and session.modified else path)
        if hands_over:
            hand_over(session, self._documents)

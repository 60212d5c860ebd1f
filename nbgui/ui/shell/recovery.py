"""Keeps a copy of unsaved work, so that the next start can offer it back after a crash."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from nbgui.progress import Progress
from nbgui.ui.shell.session import Session

_DELAY_MS = 2_000


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock is stale only when its process is gone
    return lock


class Recovery(QObject):
    """Each window has its own copy, and locks it while it runs."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._folder = session.preferences.folder / "recovery"
        self._path = self._folder / f"{os.urandom(6).hex()}.nbgui"
        self._lock = _lock_for(self._path)
        self._adopted: Path | None = None
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._keep)
        session.saved_changed.connect(self._follow)

    def abandoned(self) -> list[Path]:
        """The copies left by windows that did not close, newest first."""
        found = []
        with suppress(OSError):
            for path in sorted(self._folder.glob("*.nbgui"), key=lambda path: -path.stat().st_mtime):
                if (lock := _lock_for(path)).tryLock(0):
                    lock.unlock()
                    found.append(path)
        return found

    def adopt(self, path: Path) -> None:
        """The work in an abandoned copy is open again, and that copy goes once this window has its own."""
        self._adopted = path

    def discard(self, path: Path | None) -> None:
        with suppress(OSError):
            if path is not None:
                path.unlink()

    def close(self) -> None:
        self.timer.stop()
        self._session.jobs.drop(self, "keep")
        self.discard(self._path)
        self._drop_adopted()
        self._lock.unlock()

    def _drop_adopted(self) -> None:
        self.discard(self._adopted)
        self._adopted = None

    def _follow(self) -> None:
        if not self._session.modified:
            self.close()
        elif not self.timer.isActive():
            self.timer.start()

    def _keep(self) -> None:
        session = self._session
        state, query = session.state, session.query
        model = session.trained.model if state and state.table is None and session.trained else None
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        if state is None or not (self._lock.isLocked() or self._lock.tryLock(0)):
            return  # nowhere to write: the user can still save by hand

        def work(progress: Progress) -> None:
            from nbgui.project.file import Project, save_project

            save_project(Project(state, model, query), self._path, progress=progress)

        session.jobs.start(self, "keep", work, lambda _: self._drop_adopted(), refused=lambda _: None)

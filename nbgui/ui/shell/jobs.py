"""Runs slow work off the window's thread and delivers its result back on it."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from nbgui.errors import Cancelled, NbguiError
from nbgui.progress import Progress

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    key: Hashable
    title: str  # blank for work too slight to show or cancel
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    refused: Callable[[NbguiError], object] | None
    stopped: Callable[[], object] | None
    owner: QObject
    fraction: float = 0.0
    message: str = ""
    cancelled: bool = False
    started: float = field(default_factory=time.monotonic)

    def report(self, fraction: float, message: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction, self.message = fraction, message or self.message


class Jobs(QObject):
    """One job at a time for each owner and name: a newer one cancels the older, whose result is dropped."""

    changed = Signal()
    refused = Signal(str)  # a user's mistake that the job's owner does not show itself
    faulted = Signal(object)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[Hashable, tuple[Job, threading.Thread]] = {}
        self._waiting: dict[Hashable, Job] = {}
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # Work starts once the window has finished what it is doing and painted, or the two would fight over Python.
        self._starter = QTimer(self, singleShot=True, interval=0)
        self._starter.timeout.connect(self._launch_waiting)

    def start(
        self,
        owner: QObject,
        name: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        *,
        title: str = "",
        refused: Callable[[NbguiError], object] | None = None,
        stopped: Callable[[], object] | None = None,
    ) -> None:
        """``work`` must not touch a widget. ``stopped`` is called if the user cancels, or the work has a fault."""
        self.drop(owner, name)
        job = Job((id(owner), name), title, work, done, refused, stopped, owner)
        self._waiting[job.key] = job
        self._starter.start()
        self.changed.emit()

    def drop(self, owner: QObject, name: str) -> None:
        key = (id(owner), name)
        self._waiting.pop(key, None)
        if key in self._running:
            self._running[key][0].cancelled = True

    @property
    def idle(self) -> bool:
        return not (self._running or self._waiting)

    def shown(self) -> list[Job]:
        """The jobs that the user can see and cancel."""
        jobs = [*(job for job, _ in self._running.values()), *self._waiting.values()]
        return [job for job in jobs if job.title and not job.cancelled]

    def cancel_shown(self) -> None:
        for job in self.shown():
            job.cancelled = True
            self._waiting.pop(job.key, None)
            if job.stopped and isValid(job.owner):
                job.stopped()
        self.changed.emit()

    def shut_down(self, patience: float = 3.0) -> bool:
        """Cancel everything. False if some work has not come to a point where it can stop."""
        self._waiting.clear()
        deadline = time.monotonic() + patience
        for job, _ in self._running.values():
            job.cancelled = True
        for _, thread in self._running.values():
            thread.join(max(deadline - time.monotonic(), 0))
        return not any(thread.is_alive() for _, thread in self._running.values())

    def _launch_waiting(self) -> None:
        for key in [key for key in self._waiting if key not in self._running]:
            job = self._waiting.pop(key)
            thread = threading.Thread(target=self._run, args=(job,), daemon=True)
            self._running[key] = job, thread
            thread.start()

    def _run(self, job: Job) -> None:
        result = error = None
        try:
            result = job.work(Progress(job.report))
        except MemoryError:
            error = NbguiError("There is not enough memory for this. Close other programs, or use fewer rows.")
        except Exception as caught:
            error = caught  # type: ignore[assignment]
        if isValid(self):
            self._finished.emit(job, result, error)

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        del self._running[job.key]
        self._starter.start()
        self.changed.emit()
        if job.cancelled or not isValid(job.owner):
            return
        if error is None:
            job.done(result)
        elif isinstance(error, NbguiError) and job.refused:
            job.refused(error)
        else:
            if job.stopped:
                job.stopped()
            if isinstance(error, NbguiError):
                self.refused.emit(str(error))
            else:
                self.faulted.emit(error)

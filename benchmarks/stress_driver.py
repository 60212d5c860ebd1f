"""The stress test's driver, which makes random actions in the real window and records every fault."""

import random
import sys
import threading
import time
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from benchmarks.size_limits import FALLBACKS, lowered
from benchmarks.stress_actions import write_tables
from benchmarks.stress_checks import Footprint, footprint, stale_results, widgets_held_by
from benchmarks.stress_keeping import Mishaps, Naming
from benchmarks.stress_routine import RoutineHands
from benchmarks.stress_saving import Hazards
from nbgui.errors import Cancelled, NbguiError
from nbgui.ui.app import make_window
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.pages import PAGES
from nbgui.ui.shell.jobs import Jobs
from nbgui.ui.shell.window import Window

PATIENCE = 60  # seconds
_WEIGHTS = {
    **{"poke": 52, "switch_page": 9, "edit": 4, "change_kind": 7, "undo": 6, "redo": 2, "cancel": 12, "open": 3},
    **{"save": 2, "other_command": 2, "restyle": 0.5, "resize": 0.5, "close_during_a_job": 2},
    **{"second_window": 0.3, "quit_while_writing": 0.5, "reload_over_edits": 1},
    **{"decide": 3, "relabel": 2, "link": 2, "prepare": 3, "share": 2, "set_work": 1, "mark_work": 0.7},
    "routine": 0.5,
    **{"task_at_risk": 0.6, "assignment_at_risk": 0.5, "corrections_at_risk": 0.5},
}
_Answer = QMessageBox.StandardButton


class Driver:
    """In ``lockstep`` a job ends between two turns of the event loop, so that a seed meets the same races each time."""

    def __init__(self, folder: Path, seed: int, lockstep: bool = False) -> None:
        self.done: Counter[str] = Counter()
        self.faults: dict[str, list[str]] = {"exceptions": [], "hangs": [], "stale results": []}
        self.raced = self.checks = 0
        self.may_close = True
        self._folder, self._seed, self._lockstep = folder, seed, lockstep
        self._chance = random.Random(seed)
        self._tables = write_tables(folder, self._chance)
        self._trail: deque[str] = deque([""], maxlen=12)
        self._answer: _Answer | None = None
        self._hazards = Hazards(self, folder, self._chance, self._note)
        self._mishaps = Mishaps(self, folder, self._chance, self._note)

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """Answer the system's dialogs by chance, lower the size limits, and record every exception."""
        stubs: list[tuple[Any, str, Callable[..., object]]] = [
            (file_dialogs, "ask_open", self._pick_file),
            (file_dialogs, "ask_folder", self._pick_folder),
            (file_dialogs, "ask_save", self._name_file),
            (QMessageBox, "exec", lambda _: self._answer_box()),
            (sys, "excepthook", lambda _kind, error, _trace: self._caught(error)),
            (sys, "unraisablehook", lambda found: self._caught(found.exc_value)),
            (threading, "excepthook", lambda found: self._caught(found.exc_value)),
        ]
        start = Jobs.start

        def start_checked(jobs: Jobs, owner: Any, name: str, work: Any, *rest: Any, **options: Any) -> None:
            assert not (held := widgets_held_by(work)), f"the job {name!r} holds {held}"
            start(jobs, owner, name, work, *rest, **options)

        stubs.append((Jobs, "start", start_checked))
        with ExitStack() as stack:
            for owner, name, stub in stubs:
                stack.enter_context(patch.object(owner, name, stub))
            stack.enter_context(patch("nbgui.faults.log_path", lambda: self._folder / "faults.log"))
            stack.enter_context(lowered())
            if self._seed % 2 == 0:  # these lead back out of the quick paths, so only some runs have them
                stack.enter_context(lowered(FALLBACKS))
            stack.callback(random.setstate, random.getstate())
            random.seed(self._seed)  # the window's own dice
            self._make_window()
            try:
                yield
            finally:
                self.close(self.window, _Answer.Discard)

    def act(self) -> None:
        """One action, and then mostly too short a pause for its work to end."""
        busy = not self.window.session.jobs.idle
        while not (kind := self._try_one()):
            self._trail.pop()
        self.done[kind] += 1
        self.raced += busy
        try:
            if self._chance.random() < 0.05:
                self.check()
            else:
                for _ in range(self._chance.choice((1, 1, 1, 2, 4))):
                    self._turn()
        except Exception as error:
            self._caught(error)

    def check(self) -> None:
        if self.settle():
            self.checks += 1
            for words in (*stale_results(self.window, self._cancelled), *self._naming.faults()):
                self._fault("stale results", words)
            self._mishaps.discard_offers()

    def measure(self) -> Footprint:
        """Always in the same state, so that only what has been left behind differs."""
        self.settle()
        while over := self._over():
            over.close()
        for side_window in filter(None, (self.window.lecturer, self.window.course_editor)):
            side_window.close()
        self._answer = _Answer.Discard
        self.window.resize(1280, 720)
        for command in ("example tennis", "zoom reset", *(f"page {name}" for name in PAGES if name != "learn")):
            self.window.menus.actions[command].trigger()
            self.settle()
        self._answer = None
        return footprint()

    def close_during_a_job(self) -> bool:
        if not self.may_close or self.window.session.jobs.idle:
            return False
        QApplication.processEvents()  # a waiting job starts
        if self.window.session.jobs.idle:
            return False
        self.close(self.window, self._chance.choice((_Answer.Save, _Answer.Discard)))
        self.start_again()
        return True

    def start_again(self) -> None:
        self._make_window()
        self._hands.open()

    @contextmanager
    def answering(self, answer: _Answer) -> Iterator[None]:
        before, self._answer = self._answer, answer
        try:
            yield
        finally:
            self._answer = before

    def _try_one(self) -> str:
        over = self._over()
        kind = "menu_or_dialog" if over else self._chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()))[0]
        self._trail.append(f"{self.done.total() + 1} on {self.window.page_name}: {kind}")
        try:
            actor = next(
                each for each in (self._hands, self._hazards, self._mishaps, self) if over or hasattr(each, kind)
            )
            acted = self._hands.answer(over) if over else getattr(actor, kind)()
        except Exception as error:
            self._caught(error)
            acted = True
        return kind.replace("_", " ") if acted else ""

    def _over(self) -> Any:
        dialogs = (each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible())
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or next(dialogs, None)

    def _make_window(self) -> None:
        self.window = window = make_window(self._folder / "preferences")
        self._hands, self._cancelled = RoutineHands(window, self._chance, self._note, self.settle, self._folder), False
        self._naming = Naming(window, self._projects())
        jobs = window.session.jobs
        # Not ``faulted``, which keeps quiet about a job that has been replaced.
        jobs._finished.connect(lambda _job, _result, error: self._job_ended(error))
        window.session.training_changed.connect(self._follow_training)
        window.showNormal()
        window.resize(1280, 720)
        window.activateWindow()
        self._turn()

    def close(self, window: Window, answer: _Answer) -> None:
        for each in (answer, _Answer.Discard, _Answer.Discard):  # a write under way may fail, and then the save
            if window.isVisible():
                with self.answering(each):
                    window.close()
                    self.settle(window)
        if window.isVisible():
            self._fault("hangs", "the window does not close")
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _turn(self) -> None:
        if self._lockstep:
            self.window.session.jobs.join(PATIENCE)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self, window: Window | None = None) -> bool:
        deadline, quiet, jobs = time.monotonic() + PATIENCE, 0, (window or self.window).session.jobs
        while quiet < 3:
            self._turn()
            quiet = quiet + 1 if jobs.idle else 0
            if not quiet:
                time.sleep(0.004)
            if time.monotonic() > deadline:
                under_way = [f"{job.name} at {job.fraction:.0%} ({job.message})" for job in jobs._pending()]
                self._fault("hangs", f"work has not ended after {PATIENCE} seconds: {', '.join(under_way)}")
                jobs.cancel_shown()
                return False
        return True

    def _follow_training(self) -> None:
        """Only Cancel, or a fault, ends a training with neither a model nor a reason."""
        self._cancelled = any(words in self._trail[-1] for words in (": cancel", "'Cancel'", "close_during"))

    def _pick_file(self, *_: object) -> Path | None:
        return self._chance.choice([None, *self._tables, *self._tables[:1] * 3, *self._projects()])

    def _pick_folder(self, _parent: object, _preferences: object, title: str) -> Path:
        if "assignment" in title:
            return self._folder / f"set {self._chance.randrange(20)}"
        return self._folder / ("homework" if "submissions" in title else "texts")

    def _projects(self) -> list[Path]:
        return [self._folder / f"saved {n}.nbgui" for n in range(3)]

    def _name_file(
        self, _parent: object, _preferences: object, _name: object, kinds: Mapping[str, str], *_: object
    ) -> Path | None:
        path = self._chance.choice(self._projects()).with_suffix(self._chance.choice(list(kinds)))
        if path in self._projects():
            self._naming.answer_slowly(path)
        return self._chance.choices([path, None, self._folder / "no such folder" / path.name], [8, 1, 1])[0]

    def _answer_box(self) -> _Answer:
        QApplication.processEvents()  # jobs go on ending behind a real box
        return self._answer or self._chance.choices([_Answer.Discard, _Answer.Save, _Answer.Cancel], [6, 2, 1])[0]

    def _note(self, words: str) -> None:
        self._trail[-1] += f" · {words}"

    def _job_ended(self, error: Exception | None) -> None:
        if error is not None and not isinstance(error, NbguiError | Cancelled):
            self._caught(error)

    def _caught(self, error: BaseException | None) -> None:
        self._fault("exceptions", "".join(traceback.format_exception(error)))

    def _fault(self, kind: str, words: str) -> None:
        self.faults[kind].append("\n  ".join([f"{words.strip()}\nafter", *self._trail]))
        print(f"FAULT {self.faults[kind][-1]}\n", file=sys.stderr, flush=True)

"""The random driver's tasks, assignments and corrections under kills, second windows and replaced files."""

import random
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from benchmarks.stress_kills import kill
from benchmarks.stress_saving import Answer, Desktop
from nbgui.errors import NbguiError
from nbgui.progress import SILENT
from nbgui.teaching.assignments.handing_out import hand_out
from nbgui.teaching.assignments.storage import read_stored
from nbgui.teaching.assignments.tasks import Assignment, HandIn, SetQuestion, Task
from nbgui.ui.app import make_window
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell.assignment_draft import AssignmentDraft
from nbgui.ui.shell.kept_tasks import kept_copies
from nbgui.ui.shell.preferences import Preferences
from nbgui.ui.shell.recovery import discard
from nbgui.ui.shell.window import Window
from nbgui.ui.shell.work import Work
from nbgui.ui.task.window import TaskWindow

_PATIENCE = 60  # seconds
_TRAINING = "id,share,y\n" + "1,10,a\n2,80,b\n" * 3


def _wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        QApplication.processEvents()
        time.sleep(0.002)


class Naming:
    """Follows which files were opened as, or named for, the table that a window shows."""

    def __init__(self, window: Window, names: Sequence[Path]) -> None:
        self._window, self._names, self._own = window, names, set[Path | None]()
        window.session.opened.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._own = {self._window.session.path}

    def answer_slowly(self, path: Path) -> None:
        """Let jobs end behind the dialog, as they do behind a real one."""
        self._own.add(path)
        for _ in range(3):
            QApplication.processEvents()
            self._window.session.jobs.join(0.05)

    def faults(self) -> Iterator[str]:
        window, state = self._window, self._window.session.state
        path = window.documents.saving.destination
        if path is not None and path in self._names and path not in self._own:
            yield f"Save would write to {path.name}, which was named for another table"
        if state is not None and not window.windowTitle().startswith(path.name if path else state.source.name):
            yield f"the title is {window.windowTitle()!r}, but Save would write to {path}"
        if window.isWindowModified() != window.session.modified:
            yield "the title is wrong about unsaved changes"


class _Sitting:
    """One student with one task in two windows. Every text is unique, and must last until it is typed over."""

    def __init__(self, preferences: Preferences, blank: Path, chance: random.Random) -> None:
        self._preferences, self._blank, self._chance = preferences, blank, chance
        self.path, self.code = blank.parent / "mail" / blank.name, read_stored(Task, blank).code
        self._typed, self._count, self._older, self._disturbed = set[str](), 0, blank.read_bytes(), False
        self._windows = [self._open(), self._open()]

    def _open(self, path: Path | None = None) -> TaskWindow:
        if not self.path.exists():
            self.path.parent.mkdir(exist_ok=True)
            shutil.copy(self._blank, self.path)
        (window := TaskWindow(self._preferences, path or self.path)).show()
        _wait_until(lambda: window.work, "the task to open")
        return window

    def _close(self, window: TaskWindow) -> None:
        window.close()
        _wait_until(lambda: not window.isVisible(), "the task to close")
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @staticmethod
    def _pause(window: Any) -> None:
        _wait_until(lambda: window.work.is_flushed and window.session.jobs.idle, "the work to be kept")

    def type(self) -> None:
        view: Any = self._chance.choice(self._windows).views[0]
        box = self._chance.choice(view.boxes)
        self._count += 1
        self._typed = self._typed - {box.text()} | {text := str(self._count)}
        box.selectAll()
        box.insert(text)

    def pause(self) -> None:
        self._pause(self._chance.choice(self._windows))
        with suppress(OSError):
            self._older = self._chance.choice((self._older, self.path.read_bytes()))

    def replace_file(self) -> None:
        self._disturbed = True
        with suppress(OSError):
            (draft := self.path.with_suffix(".new")).write_bytes(self._older)
            draft.replace(self.path)

    def clean_folder(self) -> None:
        self._disturbed = True
        shutil.rmtree(self.path.parent, ignore_errors=True)

    def reopen(self) -> None:
        self._close(self._windows.pop(self._chance.randrange(2)))
        self._windows.append(self._open())

    def kill(self) -> None:
        self._pause(window := self._windows.pop(self._chance.randrange(2)))
        kill(window)
        self._windows.append(self._open())

    def finish(self) -> None:
        shown = (window := self._windows[0]).answers
        with patch.object(file_dialogs, "ask_save", lambda *_: self._blank.with_suffix(".nbwork")):
            window.hand_in()
        while self._windows:
            self._close(self._windows.pop())
        assert read_stored(HandIn, self._blank.with_suffix(".nbwork")).answers == shown, "the hand-in differs"
        copies = [copy.path for copy in kept_copies(self._preferences, self.code)]
        found = set()
        for path in [self.path, *copies * self._disturbed]:
            with suppress(NbguiError):
                task = read_stored(Task, path)
                found |= {*(text for typed in task.answers for text in typed), *(each.text for each in task.rivals)}
        for path in copies:
            discard(path)
        assert self._typed <= found, f"the texts {self._typed - found} of a task are lost"


class Mishaps:
    """As with ``Hands``, an action returns False if it had nothing to do."""

    def __init__(self, desktop: Desktop, folder: Path, chance: random.Random, note: Callable[[str], object]) -> None:
        self._desktop, self._folder, self._chance, self._note = desktop, folder, chance, note

    def task_at_risk(self) -> bool:
        blank = self._handed_out() / "students" / "001 Ada.nbtask"
        sitting = _Sitting(self._desktop.window.session.preferences, blank, self._chance)
        steps = {"type": 12, "pause": 3, "reopen": 1, "kill": 1, "replace_file": 1, "clean_folder": 0.5}
        for step in self._chance.choices(list(steps), list(steps.values()), k=16):
            self._note(step)
            getattr(sitting, step)()
            QApplication.processEvents()
        sitting.finish()
        self._desktop.window.activateWindow()
        return True

    def assignment_at_risk(self) -> bool:
        desktop, key = self._desktop, self._handed_out() / "key.nbkey"
        with desktop.answering(Answer.Discard):
            desktop.settle()
            self._form().title.setText(f"Homework {self._chance.random()}")
            written, draft = self._form().assignment, AssignmentDraft.of(desktop.window.session)
            copy = self._copy_of(draft)
            self._note(mishap := self._chance.choice(["key", "second window", *["kill"] * desktop.may_close]))
            if mishap == "kill":
                self._kill_and_restore(AssignmentDraft, copy)
            elif mishap == "key":
                with desktop.answering(Answer.Save):
                    desktop.window.documents.open_path(key)
                    desktop.settle()
                draft.restore(copy)
            else:
                second = make_window(self._folder / "preferences")
                offered = [each.path for each in AssignmentDraft.of(second.session).recovery.abandoned()]
                second.show()
                desktop.close(second, Answer.Discard)
                desktop.window.activateWindow()
                assert copy.exists() and copy not in offered, "a second window took the assignment's copy"
            desktop.settle()
        assert self._form().assignment == written, "the assignment is lost"
        return True

    def corrections_at_risk(self) -> bool:
        desktop, chance = self._desktop, self._chance
        (table := self._folder / "to learn.csv").write_text(_TRAINING)
        ids = chance.sample(range(100, 200), 6)
        with desktop.answering(Answer.Discard):
            desktop.settle()
            desktop.window.documents.open_path(table)
            desktop.settle()
            results = self._predicted(desktop.window, ids)
            results.correct.click()
            given = {ids[line]: chance.choice("ab") for line in chance.sample(range(len(ids)), 3)}
            for number, name in given.items():
                results.relabel.labelled.emit(ids.index(number), name)
                desktop.settle()
            self._note(mishap := chance.choice(["replaced", "second window", *["kill"] * desktop.may_close]))
            if mishap == "kill":
                saving = desktop.window.documents.saving
                self._kill_and_restore(type(saving), self._copy_of(saving))
            window = self._second_window_on_the_project() if mishap == "second window" else desktop.window
            later = chance.sample([*ids, 7, 8], chance.randrange(1, 9))
            grid = self._predicted(window, later).table.grid
            column = grid.headers.index("true class") if "true class" in grid.headers else None
            shown = ["" if column is None else grid.cell(line, column).text for line in range(len(later))]
            assert window.session.state is not None
            kept = {int(each.cells[0]): each.true_class for each in window.session.state.corrections}
            if window is not desktop.window:
                desktop.close(window, Answer.Discard)
                desktop.window.activateWindow()
        assert kept == given, "a correction is lost"
        assert shown == [given.get(number, "") for number in later], "a correction is on another row"
        return True

    def discard_offers(self) -> None:
        """Discard the assignments that were kept for later by chance, whose offers would count as growth."""
        recovery = AssignmentDraft.of(self._desktop.window.session).recovery
        if copies := recovery.abandoned():
            for copy in copies:
                discard(copy.path)
            recovery.offers_changed.emit()

    def _handed_out(self) -> Path:
        shutil.rmtree(folder := self._folder / "at risk", ignore_errors=True)
        questions, seed = (SetQuestion("confusion"),), self._chance.getrandbits(64)
        hand_out(Assignment(students=("Ada",), questions=questions, seed=seed), "files", folder, None, SILENT)
        return folder

    def _form(self) -> Any:
        window: Any = self._desktop.window
        window.session.view_wanted.emit("lecturer", "set")
        return window.lecturer.setting

    @staticmethod
    def _copy_of(work: Work) -> Path:
        _wait_until(lambda: work.recovery.is_current, "a recovery copy")
        return work.recovery.path

    def _kill_and_restore(self, kind: type[Work], copy: Path) -> None:
        desktop = self._desktop
        kill(desktop.window)
        desktop.start_again()
        desktop.settle()
        for work in desktop.window.documents.works:
            offered = [each.path for each in work.recovery.abandoned()]
            assert copy in offered or not isinstance(work, kind), "the work is not offered back"
            for path in offered:
                (work.restore if path == copy else discard)(path)
        desktop.settle()

    def _second_window_on_the_project(self) -> Window:
        desktop = self._desktop
        desktop.window.documents.saving.save_to(path := self._folder / "corrected.nbgui")
        desktop.settle()
        (second := make_window(self._folder / "preferences")).show()
        second.documents.open_path(path)
        desktop.settle(second)
        return second

    def _predicted(self, window: Any, ids: Sequence[int]) -> Any:
        (path := self._folder / "to correct.csv").write_text("id,share\n" + "".join(f"{n},{n % 90}\n" for n in ids))
        with patch.object(file_dialogs, "ask_open", lambda *_: path):
            window.predict_file()
        self._desktop.settle(window)
        return window.page.results

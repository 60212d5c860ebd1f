"""A task and nothing else. The work is kept in the task's own file, so it moves with that."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from nbgui.errors import NbguiError
from nbgui.progress import Progress
from nbgui.teaching.assignments.posing import Posed, posed_task
from nbgui.teaching.assignments.storage import file_stem, read_stored, write_stored
from nbgui.teaching.assignments.tasks import HandIn, Task
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.dialogs.fault import FaultDialog
from nbgui.ui.shell.jobs import Lane
from nbgui.ui.shell.preferences import Preferences
from nbgui.ui.shell.session import Session
from nbgui.ui.task.question import Calculation, FreeAnswer
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Segments,
    button,
    column,
    holding,
    label,
    named,
    row,
    scrolling,
)
from nbgui.ui.widgets.notices import EmptyState, Mend, Message, Notices
from nbgui.wording import counted

_PAUSE_MS, _SHORT = 400, 300


def _read(path: Path, progress: Progress) -> tuple[Task, list[Posed]]:
    if path.suffix.lower() == ".nbwork":
        work = read_stored(HandIn, path)
        raise NbguiError(f"This is the hand-in of {work.student}, to upload as it is. To change it, open the task.")
    return (task := read_stored(Task, path)), posed_task(task)


class TaskWindow(QMainWindow):
    def __init__(self, preferences: Preferences, path: Path, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session, self.path = Session(preferences, self), path.absolute()
        self.task: Task | None = None
        self.views: list[Calculation | FreeAnswer] = []
        self._unkept = self._warned = False
        self.notices, self._pause = Notices(), QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._keep)
        if parent is None:
            self.setStyleSheet(theme.style_sheet)
        self.setWindowTitle(path.name)
        self.resize(QSize(theme.px(1100), theme.px(720)).boundedTo(self.screen().availableSize() - QSize(20, 50)))
        self.session.jobs.faulted.connect(self.show_fault)
        self.session.complained.connect(lambda text: self.notices.say([Message(text, True)]))
        self._say("hourglass-medium", "Opening the task…", "")
        refused = partial(self._say, "warning", "There is nothing to work on")
        self.session.jobs.start(self, "open", partial(_read, self.path), self._show, refused=refused)

    def show_fault(self, error: BaseException) -> None:
        FaultDialog(self).show_fault(error)

    def _say(self, symbol: str, title: str, text: object) -> None:
        self.setCentralWidget(empty := EmptyState())
        empty.say(symbol, title, str(text))

    def _show(self, opened: tuple[Task, list[Posed]]) -> None:
        task, questions = opened
        self.task, stack = task, QStackedWidget()
        for at, question in enumerate(questions):
            typed = question.padded(task.answers[at] if at < len(task.answers) else ())
            is_free = question.puzzle.kind == "free"
            self.views.append(
                FreeAnswer(question, typed) if is_free else Calculation(self.session, task, question, typed)
            )
            self.views[-1].changed.connect(self._changed)
            stack.addWidget(self.views[-1])
        word = "Question " * (len(questions) <= 6)
        self.which = Segments("Question", {str(at): f"{word}{at + 1}" for at in range(len(questions))})
        self.worth, self.state = label(role="small"), ElidedLabel(role="small")

        def turn(*_: object) -> None:
            stack.setCurrentIndex(at := int(self.which.key))
            self.worth.setText(counted(questions[at].puzzle.marks, "mark"))

        self.which.chosen.connect(turn)
        turn()
        head = row(
            ElidedLabel(task.title, "title"),
            8,
            ElidedLabel(task.student, "muted"),
            STRETCH,
            button("Hand in…", self.hand_in, "export", "primary"),
        )
        body = column(
            head,
            *self._instructions(task),
            self.notices,
            row(self.which, self.worth, STRETCH, self.state),
            (stack, 1),
            margin=14,
        )
        self.setCentralWidget(named(holding(body), "pageBody"))
        self.which.setVisible(len(questions) > 1)
        self.setWindowTitle(f"{task.title} – {task.student}")
        self._count()
        if isinstance(first := self.views[0], Calculation):
            first.boxes[0].setFocus()

    @staticmethod
    def _instructions(task: Task) -> list[QWidget]:
        words = label(task.instructions, wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if len(task.instructions) < _SHORT and task.instructions.count("\n") < 3:
            return [words] if task.instructions else []
        area = scrolling(column(words, STRETCH))
        area.setFixedHeight(theme.px(90))
        return [area]

    @property
    def answers(self) -> tuple[tuple[str, ...], ...]:
        return tuple(view.typed for view in self.views)

    def _blanks(self) -> int:
        return sum(not text.strip() for typed in self.answers for text in typed)

    def _count(self) -> None:
        boxes = sum(map(len, self.answers))
        self.state.setText(f"{boxes - self._blanks()} of {boxes} filled in. Your work is kept as you type.")

    def _changed(self) -> None:
        self._count()
        self._pause.start()
        if any(not each.warning for each in self.notices.messages):
            self.notices.say([Message("You have changed your work since you handed it in. Hand it in again.", False)])

    def _keep(self) -> None:
        assert self.task is not None
        self._pause.stop()
        work = partial(write_stored, replace(self.task, answers=self.answers), self.path)
        self.session.jobs.start(
            self, "keep", lambda _: work(), self._kept, title="Keeping", refused=self._kept, lane=Lane.EXPORT
        )

    def _kept(self, refusal: NbguiError | None) -> None:
        if refusal is not None:
            text = f"Your work is not being kept. {refusal}"
            self.notices.say([Message(text, True, (Mend("Keep it elsewhere…", self._move),))])
        elif self._unkept:
            self.notices.say([])
        self._unkept = refusal is not None

    def _move(self) -> None:
        if path := file_dialogs.ask_save(self, self.session.preferences, self.path.stem, {".nbtask": "Task"}):
            self.path = path
            self._keep()

    def hand_in(self) -> None:
        task, preferences = self.task, self.session.preferences
        assert task is not None
        preferences.put("folder", str(self.path.parent))
        if (path := file_dialogs.ask_save(self, preferences, file_stem(task), {".nbwork": "Hand-in"})) is None:
            return
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        work = partial(write_stored, HandIn(task.code, task.student, task.title, now, self.answers), path)
        blanks = f" {counted(self._blanks(), 'box is', 'boxes are')} still empty." * bool(self._blanks())
        told = Message(f"Saved {path.name} in {path.parent.name}. Now upload that file to your course.{blanks}", False)
        self.session.jobs.start(
            self, "hand in", lambda _: work(), lambda _: self.notices.say([told]), title="Handing in", lane=Lane.EXPORT
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        jobs = self.session.jobs
        if self._pause.isActive():
            self._keep()
        if jobs.writing:
            event.ignore()
            jobs.after_writes(self.close)
        elif self._unkept and not self._warned:
            event.ignore()
            self._warned = True
            text = "Your work is not kept. Close the window again to lose it."
            self.notices.say([Message(text, True, (Mend("Keep it elsewhere…", self._move),))])
        else:
            jobs.shut_down()
            if self.parent() is not None:
                self.deleteLater()

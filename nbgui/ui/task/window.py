"""A task and nothing else."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from nbgui.messages import tr, tr_plural
from nbgui.progress import Progress
from nbgui.teaching.assignments.class_file import ClassFile
from nbgui.teaching.assignments.enrolling import SHEET_PREFIX
from nbgui.teaching.assignments.tasks import Task
from nbgui.ui.dialogs.fault import FaultDialog
from nbgui.ui.shell.language_menu import LanguageMenu
from nbgui.ui.shell.preferences import Preferences
from nbgui.ui.shell.session import Session
from nbgui.ui.shell.work import Then, after_settling
from nbgui.ui.task.notices import TaskNotices
from nbgui.ui.task.opening import OpenedTask, open_task, open_unlocked
from nbgui.ui.task.question import Calculation, FreeAnswer
from nbgui.ui.task.step_answer import SigningDialog, StepAnswer
from nbgui.ui.task.unlocking import UnlockView
from nbgui.ui.task.work import TaskWork
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, button, column, holding, label, named, row, scrolling
from nbgui.ui.widgets.fields import Segments
from nbgui.ui.widgets.notices import EmptyState
from nbgui.ui.widgets.timers import call_later
from nbgui.ui.window_language import ask_for_restart
from nbgui.wording import joined_sentences

_SHORT = 300


class TaskWindow(QMainWindow):
    closed = Signal()

    def __init__(
        self,
        preferences: Preferences,
        path: Path,
        parent: QWidget | None = None,
        read: Callable[[Progress], OpenedTask] | None = None,
    ) -> None:
        """``read`` gives a task that has no file of its own."""
        super().__init__(parent)
        self.session = Session(preferences, self)
        self.work: TaskWork | None = None
        self.views: list[Calculation | FreeAnswer | StepAnswer] = []
        self._settled: Task | None = None  # the work as it was when closing was agreed
        self._after_closing: Then | None = None
        if parent is None:
            self.setStyleSheet(theme.style_sheet)
        self.setWindowTitle(path.name)
        self.resize(QSize(theme.px(1240), theme.px(720)).boundedTo(self.screen().availableSize() - QSize(20, 50)))
        self.session.jobs.faulted.connect(self.show_fault)
        self._say("hourglass-medium", tr("Opening the task…"), "")
        self._path = path.absolute()
        self.language_menu = LanguageMenu(self, self.session, self._restart)
        self._open(read or partial(open_task, preferences, self._path))

    @property
    def task(self) -> Task | None:
        return self.work.task if self.work else None

    def show_fault(self, error: BaseException) -> None:
        FaultDialog(self).show_fault(error)

    def _language_button(self) -> QWidget:
        made = button(tr("Language"), lambda: None, role="link")
        made.setMenu(self.language_menu)
        return made

    def _restart(self) -> None:
        """Start again on this task, once its work and that of any main window is safe."""
        main: Any = self.parent()
        if main is not None:
            main.restart()
            return

        def ask() -> None:
            ask_for_restart((self.work and self.work.home) or self._path)

        if self.close_before(ask):
            ask()

    def _say(self, symbol: str, title: str, text: object) -> None:
        self.setCentralWidget(empty := EmptyState())
        empty.say(symbol, title, str(text))

    def _open(self, read: Callable[[Progress], OpenedTask | ClassFile]) -> None:
        refused = partial(self._say, "warning", tr("There is nothing to work on"))
        self.session.jobs.start(self, "open", read, self._show, refused=refused)

    def _ask_who(self, file: ClassFile) -> None:
        view = UnlockView(self.session, file)
        view.chosen.connect(lambda task: self._open(partial(open_unlocked, self.session.preferences, self._path, task)))
        self.setCentralWidget(
            named(holding(column(row(STRETCH, self._language_button(), margin=8), (view, 1))), "pageBody")
        )
        self.setWindowTitle(file.title)
        view.setFocus()

    def _show(self, opened: OpenedTask | ClassFile) -> None:
        if isinstance(opened, ClassFile):
            self._ask_who(opened)
            return
        work = self.work = TaskWork(self, self.session, opened)
        task, questions, stack = work.task, opened.questions, QStackedWidget()
        self.notices = TaskNotices(self.session, work, questions)
        for question, typed in zip(questions, task.answers, strict=True):
            if question.stored.kind in ("choice", "number"):
                self.views.append(StepAnswer(self.session, question, typed, task.checks))
            elif question.stored.kind == "free":
                self.views.append(FreeAnswer(question, typed))
            else:
                self.views.append(Calculation(self.session, task, question, typed))
            self.views[-1].changed.connect(self._take_typing)
            stack.addWidget(self.views[-1])
        numbers = range(1, len(questions) + 1)
        titles = [tr("Question {number}", number=number) if len(questions) <= 6 else str(number) for number in numbers]
        self.which = Segments(tr("Question"), {str(at): title for at, title in enumerate(titles)})
        self.worth, self.state = label(role="small"), ElidedLabel(role="small")

        def turn(*_: object) -> None:
            stack.setCurrentIndex(at := int(self.which.key))
            self.worth.setText(tr_plural("{count} mark", "{count} marks", questions[at].stored.marks))

        def go_back(at: int) -> None:
            self.which.select(str(at))
            turn()
            for view in self.views:
                if not isinstance(view, FreeAnswer):
                    view.point_out_unreadable()

        work.sent_back.connect(go_back)
        self.which.chosen.connect(turn)
        turn()
        head = row(
            ElidedLabel(task.title, "title"),
            8,
            ElidedLabel(task.student, "muted"),
            STRETCH,
            self._language_button(),
            button(tr("Submit…"), self.hand_in, "export", "primary"),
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
        self._shown = task.answers
        work.changed.connect(self._follow)
        self._follow()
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

    def _take_typing(self) -> None:
        assert self.work is not None
        self.work.edit(self.answers)

    def _follow(self) -> None:
        work = self.work
        assert work is not None
        for view, typed, before in zip(self.views, work.task.answers, self._shown, strict=True):
            if typed != before:
                view.show_typed(typed)
        self._shown = work.task.answers
        texts = [text.strip() for typed in self._shown for text in typed]
        self.state.setText(self._progress(sum(map(bool, texts)), len(texts)))

    def _progress(self, filled: int, boxes: int) -> str:
        is_hand_in = self.work is not None and self.work.is_hand_in
        how = (
            tr("This submission changes only if you submit it again.")
            if is_hand_in
            else tr("Your work is kept as you type.")
        )
        return joined_sentences([tr("{filled} of {boxes} filled in.", filled=filled, boxes=boxes), how])

    def hand_in(self) -> None:
        work = self.work
        assert work is not None
        self._take_typing()
        if work.task.code.startswith(SHEET_PREFIX):
            signed = work.task.student or (work.brought_back.task.student if work.brought_back else "")
            SigningDialog(self, signed, work.hand_in_as).open()
        else:
            work.hand_in()

    def close_before(self, then: Then) -> bool:
        """Close the window. If it must first write or ask, return False, and call ``then`` once it has closed."""
        self._after_closing = then
        closed = self.close()
        self._after_closing = None
        return closed

    def closeEvent(self, event: QCloseEvent) -> None:
        jobs, work, then = self.session.jobs, self.work, self._after_closing
        if jobs.writing:
            event.ignore()
            jobs.after_writes(partial(self._close_again, None, then))
            return
        if work is not None and work.task is not self._settled and (work.unsaved or not work.is_flushed):
            event.ignore()
            work.flush(partial(after_settling, [work], lambda: work.flush(lambda: self._close_again(work.task, then))))
            return
        jobs.shut_down()
        if work is not None:
            work.close()
        self.closed.emit()
        if self.parent() is not None:
            self.deleteLater()

    def _close_again(self, settled: Task | None, then: Then | None) -> None:
        def close() -> None:
            if self.close_before(then or (lambda: None)) and then:
                then()

        self._settled = settled
        call_later(self, close)

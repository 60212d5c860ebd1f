"""One lesson: its steps, the controls to play with, and its questions."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.data.editing import with_cells
from nbgui.errors import NbguiError
from nbgui.lessons.desk import Desk, Material
from nbgui.lessons.scene import Control, Lesson, Scene
from nbgui.progress import Progress
from nbgui.project.file import Project
from nbgui.ui.pages.learn.controls import Controls
from nbgui.ui.pages.learn.quiz import Quiz
from nbgui.ui.pages.learn.stage import Stage
from nbgui.ui.session import Session
from nbgui.ui.widgets.basics import STRETCH, Choice, ElidedLabel, Segments, button, card, column, holding, label, row
from nbgui.ui.widgets.notices import EmptyState, Mend, Message, Notices

QUESTIONS = "Questions"
_PATIENCE_MS = 300


@dataclass
class Place:
    """Where the reader is in a lesson, and what they have changed."""

    step: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    own_table: bool = False
    material: Material | None = None


class LessonView(QWidget):
    passed = Signal()
    finished = Signal()

    def __init__(self, session: Session, lesson: Lesson) -> None:
        super().__init__()
        self._session, self.lesson = session, lesson
        self._place: Place = session.lasting.setdefault(f"lesson {lesson.key}", Place())
        self.scene: Scene | None = None
        self.source = Choice("Table", {False: "The lesson's table", True: "My open table"}, width=13)
        self.source.chosen.connect(self._choose_source)
        self.steps = Segments("Step", {name: name for name in (*lesson.steps, QUESTIONS)}, self._place.step)
        self.steps.chosen.connect(self._go)
        self.text, self.controls, self.stage, self.finding = label(wrap=True), Controls(), Stage(session), Notices()
        self.controls.changed.connect(self._change)
        self.stage.plot.dragged.connect(self._drag)
        self.stage.edited.connect(self._edit)
        self.quiz, self._empty, self._shown = Quiz(lesson.questions), EmptyState(), QStackedWidget()
        self.quiz.passed.connect(self.passed)
        self._play = holding(column(self.text, self.controls, (self.stage, 1), spacing=6))
        for view in (self._empty, self._play, self.quiz):
            self._shown.addWidget(view)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(partial(self._say, "hourglass-medium", "Working…", "The models are learning."))
        self._open = button("Open in the workbench", self._open_in_workbench, "arrow-square-out")
        self._next = button("Next", self._go_on, "arrow-right", "primary")
        reset = button(
            "", lambda: self._choose_source(self._place.own_table), "arrow-counter-clockwise", tip="Start afresh"
        )
        header = row((ElidedLabel(lesson.title, "title"), 1), self.source, reset, self._open)
        footer = row((self.finding, 1000), STRETCH, self._next)
        self.setLayout(column(header, (card(self.steps, (self._shown, 1), footer, spacing=7, margin=10), 1), spacing=6))
        session.state_changed.connect(self._follow_table)

    def showEvent(self, event: object) -> None:
        if self._place.own_table:
            self._place.material = None
        self._go(self.steps.key)

    def _follow_table(self) -> None:
        if self._place.own_table and self.isVisible():
            self.showEvent(None)

    def _choose_source(self, own: bool) -> None:
        self._place.own_table, self._place.material, self._place.values = own, None, {}
        self._run()

    def _go(self, step: str) -> None:
        self._place.step = step
        self.steps.select(step)
        self._next.setText(" Next lesson" if step == QUESTIONS else " Next")
        self._run()
        if step != QUESTIONS:
            self._patience.start()

    def _go_on(self) -> None:
        steps = list(self.steps.buttons)
        if self.steps.key == QUESTIONS:
            self.finished.emit()
        else:
            self._go(steps[steps.index(self.steps.key) + 1])

    def _change(self, key: str, value: object) -> None:
        self._place.values[key] = value
        self._run()

    def _drag(self, x: float, _: float) -> None:
        if self.scene is not None and self.scene.drag:
            self.controls.widgets[self.scene.drag].move_near(x)

    def _edit(self, line: int, place: int, text: str) -> None:
        material = self._place.material
        if material is not None and material.state.table is not None:
            self._place.material = material.with_table(with_cells(material.state.table, line, place, [[text]]))
            self._run()

    def _run(self) -> None:
        session, lesson, place = self._session, self.lesson, self._place
        self.source.select(place.own_table)
        if self.steps.key == QUESTIONS:
            session.jobs.drop(self, "scene")
            self._patience.stop()
            self.finding.say([])
            self._open.setEnabled(self.scene is not None)
            self._shown.setCurrentWidget(self.quiz)
            return
        step, known, own, values = lesson.steps[self.steps.key], place.material, place.own_table, dict(place.values)
        state, query = session.state, session.query

        def work(progress: Progress) -> tuple[Material, list[Control], Scene]:
            if own and state is None:
                raise NbguiError("No table is open. Open one on the Start page, or go on with the lesson's own.")
            material = known or (Material.of(lesson, state, query) if own and state else Material.usual(lesson))
            desk = Desk(material, values, progress)
            return material, desk.controls, step(desk)

        session.jobs.start(
            self, "scene", work, self._show, title="Working out the lesson", refused=self._refuse, stopped=self._stop
        )

    def _show(self, found: tuple[Material, list[Control], Scene]) -> None:
        self._patience.stop()
        self._place.material, controls, self.scene = found
        self.text.setText(self.scene.text)
        self.controls.show_controls(controls)
        self.stage.show_scene(self.scene)
        self.finding.say([Message(self.scene.finding)])
        self._open.setEnabled(True)
        self._shown.setCurrentWidget(self._play)

    def _say(self, symbol: str, title: str, text: str, *mends: Mend) -> None:
        self._patience.stop()
        self.scene = None
        self._empty.say(symbol, title, text, *mends)
        self.finding.say([])
        self._open.setEnabled(False)
        self._shown.setCurrentWidget(self._empty)

    def _refuse(self, error: NbguiError) -> None:
        mend = Mend("Start afresh with the lesson's table", partial(self._choose_source, False))
        self._say("warning", "This step cannot be shown", str(error), mend)

    def _stop(self) -> None:
        self._say("pause-circle", "This step was stopped", "", Mend("Try again", self._run))

    def _open_in_workbench(self) -> None:
        if self.scene is not None:
            self._session.project_wanted.emit(Project(self.scene.state, None, self.scene.query))

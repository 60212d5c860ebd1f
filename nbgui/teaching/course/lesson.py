"""What a lesson is made of. A step is a function from the reader's choices to a scene, run again at every change."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from nbgui.engine.explain.explanation import Explanation
from nbgui.engine.text.cleaning import CleaningStage
from nbgui.project.state import ProjectState, Query
from nbgui.reports.grid import Grid

if TYPE_CHECKING:
    from nbgui.figures.sheet import Drawing
    from nbgui.teaching.course.step_context import StepContext


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    form: Literal["choice", "slider", "player", "text"]
    options: Mapping[Any, str]  # each value with its words
    value: Any


class Exhibit(NamedTuple):
    title: str
    grid: Grid
    editable: bool = False  # it is the lesson's table, cell for cell
    focus: int | None = None  # a line to keep in sight


@dataclass(frozen=True, eq=False)
class Scene:
    text: str
    finding: str  # what the present choices show
    state: ProjectState  # to open in the workbench
    query: Query
    tables: Sequence[Exhibit] = ()
    drawing: Drawing | None = None
    drag: str = ""  # the slider that follows the pointer across the drawing
    formulas: Sequence[tuple[str, str]] = ()  # a plain caption, and TeX that holds no user's text
    stages: Sequence[CleaningStage] = ()
    shaded: Explanation | None = None


class QuizQuestion(NamedTuple):
    text: str
    answers: Mapping[str, str]  # each with the reply to it
    right: int


@dataclass(frozen=True, eq=False)
class Lesson:
    key: str
    title: str
    example: str
    reads: str  # the columns that it works on
    steps: Mapping[str, Callable[[StepContext], Scene]]
    questions: Sequence[QuizQuestion]

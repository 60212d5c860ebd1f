"""What the Learn page remembers. It lasts as long as the window, whichever table is open."""

from dataclasses import dataclass, field
from typing import Any

from nbgui.project.state import ProjectState
from nbgui.teaching.practice.checking import Attempt
from nbgui.teaching.practice.questions import PracticeQuestion
from nbgui.teaching.tutorial.step_context import LessonData


@dataclass
class LessonState:
    """Where the reader is in a lesson, and what they have changed."""

    step: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    own_table: bool = False
    lesson_data: LessonData | None = None
    cut_from: ProjectState | None = None  # the open state, when the data was taken from it
    earlier: list[LessonData] = field(default_factory=list)  # before each edit
    answers: dict[int, int] = field(default_factory=dict)  # the last choice for each of its questions


@dataclass
class PracticeState:
    source: str = ""
    question: PracticeQuestion | None = None
    attempt: Attempt | None = None
    basis: object = None  # the user's model and query, if the question is on them


@dataclass
class LearnPageState:
    lessons: dict[str, LessonState] = field(default_factory=dict)
    practice: PracticeState = field(default_factory=PracticeState)

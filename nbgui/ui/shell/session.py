"""The one object through which the window changes the project. It loads no numpy until a table is open."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal

from nbgui.engine.model_types import ModelChoice, ModelType
from nbgui.errors import NbguiError, RuleMisfit
from nbgui.messages import tr, tr_context
from nbgui.progress import Progress
from nbgui.ui.shell.jobs import Jobs
from nbgui.ui.shell.preferences import Preferences

if TYPE_CHECKING:
    from nbgui.engine.decision.rule import DecisionRule
    from nbgui.engine.likelihoods.common.base import Spec
    from nbgui.engine.model import Model
    from nbgui.engine.settings import Settings
    from nbgui.engine.text.vectors import WordVectors
    from nbgui.project.file import Project
    from nbgui.project.history import History
    from nbgui.project.run_summary import RunSummary
    from nbgui.project.state import GivenState, ProjectState, Query, TableState
    from nbgui.project.trained import Trained
    from nbgui.teaching.courses.course import Course

State = TypeVar("State")
Result = TypeVar("Result")
_CONVENTIONS = ("alpha", "m", "variance")


@dataclass
class TextbookConventions:
    """The smoothing and variance that the textbook model last had, for when the user switches back to it."""

    values: dict[str, Any] = field(default_factory=dict)


class Session(QObject):
    opened = Signal()
    state_changed = Signal()
    training_changed = Signal()
    query_changed = Signal()
    saved_changed = Signal()
    page_wanted = Signal(str)
    view_wanted = Signal(str, str)  # a page, and one of its views
    command_wanted = Signal(str)
    # The source of given numbers that were just recognised, and what opens its cells as rows instead.
    rows_offer: tuple[object, Callable[[], None]] | None = None
    reload_wanted = Signal(object)  # with these import options
    path_wanted = Signal(Path)
    project_wanted = Signal(object)
    course_changed = Signal()
    example_wanted = Signal(object)  # one of the open course's
    sheet_wanted = Signal(object, int)  # a course, and the place of the sheet that the student wants to follow
    complained = Signal(str)  # a mistake that has no place of its own on a page
    refused = Signal(object)  # the same as a Message, with its mends
    announced = Signal(str)

    def __init__(self, preferences: Preferences, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.preferences = preferences
        self.jobs = Jobs(self)
        self.jobs.refused.connect(self.complained)
        self.course: Course | None = None  # the open one, which outlasts the tables
        self.history: History | None = None
        self.path: Path | None = None  # of the project file
        self.inputs: dict[str, Path] = {}  # other files in use, by the keys that exports.py explains
        self.trained: Trained | None = None  # while training, still the last model
        self.training = False
        self.refusal: NbguiError | None = None  # why there is no model; None if training was cancelled
        self.query: Query = {}
        self.query_row: int | None = None  # the table's row that the query was taken from
        self.runs: tuple[RunSummary, ...] = ()  # saved with the project, but no step of its history
        self._page_states: dict[type, Any] = {}
        self._lasting_states: dict[type, Any] = {}
        self._saved: ProjectState | None = None
        self._stored: tuple[ProjectState, Model] | None = None
        self._vectors: dict[str, WordVectors] = {}
        self._in_training: ProjectState | None = None

    @property
    def state(self) -> ProjectState | None:
        return self.history.state if self.history else None

    @property
    def given(self) -> GivenState | None:
        """The state, if it is one of given numbers."""
        if (state := self.state) is None:
            return None
        from nbgui.project.state import GivenState

        return state if isinstance(state, GivenState) else None

    @property
    def table_state(self) -> TableState | None:
        """Return the state if it is one with rows."""
        if (state := self.state) is None:
            return None
        from nbgui.project.state import TableState

        return state if isinstance(state, TableState) else None

    def require_table(self) -> TableState:
        """Return the state, for a control that is only shown while the project has rows."""
        state = self.table_state
        assert state is not None
        return state

    def if_still_open(self, done: Callable[[Result], object]) -> Callable[[Result], object]:
        """Wrap a job's callback, so that it does nothing once another table has been opened."""
        history = self.history
        return lambda result: done(result) if self.history is history else None

    @property
    def modified(self) -> bool:
        return self.state is not self._saved

    @property
    def model(self) -> Model | None:
        """The present state's. Until training ends, or if it was cancelled, that can only be the one from the file."""
        if self.trained is not None and not self.training:
            return self.trained.model
        if self.state is not None and self._stored and self._stored[0].training_inputs == self.state.training_inputs:
            with suppress(RuleMisfit):
                return self.state.applied_to(self._stored[1])
        return None

    @property
    def choice(self) -> ModelChoice | None:
        """This is the automatic choice for the present state, once it is known."""
        if (state := self.table_state) is not None:
            return state.kept_choice
        return self.model.choice if self.model else None

    @property
    def is_choosing(self) -> bool:
        return self.training and self.state is not None and self.state.settings.automatic and self.choice is None

    @property
    def model_type(self) -> ModelType | None:
        """This is the type of the present state's model, or None while Automatic has not chosen."""
        if self.state is not None and not self.state.settings.automatic:
            return self.state.settings.model_type
        return self.choice.chosen if self.choice else None

    @property
    def trained_alike(self) -> Trained | None:
        """This is the last model, if its choices of kinds stand for the present settings, as they do during an edit."""
        trained, state = self.trained, self.state
        if trained is None or state is None:
            return None
        return trained if (trained.state.target, trained.state.settings) == (state.target, state.settings) else None

    @property
    def kept_vectors(self) -> tuple[WordVectors, ...]:
        """What this project's models took from vector files, for training where such a file is gone."""
        return tuple(self._vectors.values())

    def project(self, model: Model | None) -> Project:
        """Take a snapshot of the present work, which a job may save while the work goes on."""
        from nbgui.project.file import Project

        assert self.state is not None
        return Project(self.state, model, self.query, runs=self.runs)

    def page_state(self, kind: type[State], *arguments: object) -> State:
        """What a page remembers of the open table. It is made on first use, whether or not the page has widgets yet."""
        if kind not in self._page_states:
            self._page_states[kind] = kind(*arguments)
        return self._page_states[kind]

    def lasting_state(self, kind: type[State]) -> State:
        """Like ``page_state``, for what does not depend on the table."""
        return self._lasting_states.setdefault(kind, kind())

    def open(self, project: Project, path: Path | None = None, unsaved: bool = False) -> None:
        from nbgui.project.history import History

        self.history, self.path = History(project.state), path
        self.inputs, self.runs = {}, project.runs
        self._saved = None if unsaved else project.state
        self._stored = (project.state, project.model) if project.model else None
        self._vectors = project.model.word_vectors() if project.model else {}
        self.trained, self.query, self.query_row, self._page_states = None, dict(project.query), None, {}
        self._in_training = None
        if project.model is not None:
            _keep_choice(project.state, project.model)
        self.opened.emit()
        self._state_moved()

    def use_course(self, course: Course | None) -> None:
        """Make this the open course, or with None leave it."""
        self.course = course
        self.course_changed.emit()

    def mark_saved(self, state: ProjectState | None, path: Path | None) -> None:
        self._saved, self.path = state, path
        self.saved_changed.emit()

    def change(self, title: str, state: ProjectState, subject: Hashable = None, merge: bool = False) -> None:
        """Make ``state`` the current one, as a step that can be undone. ``History.push`` says how steps merge."""
        assert self.history is not None
        if state != self.state:
            self.history.push(title, state, subject, merge)
            self._state_moved()

    def change_settings(self, title: str, **changes: Any) -> None:
        assert self.state is not None
        self.change(title, replace(self.state, settings=replace(self.state.settings, **changes)))

    def state_as(self, model_type: ModelType | None) -> TableState:
        """Return the state that a switch of model would give. Smoothing and variance stay with the textbook model."""
        from nbgui.engine.settings import Settings

        state = self.require_table()
        settings = state.settings.with_model_type(model_type)
        if settings == state.settings:
            return state
        usual = {name: getattr(Settings, name) for name in _CONVENTIONS}
        of_course = self.course.defaults.textbook_conventions if self.course else {}
        last = self.page_state(TextbookConventions).values or of_course
        conventions = last if model_type is ModelType.TEXTBOOK else usual
        return replace(state, settings=replace(settings, **conventions))

    def change_model_type(self, model_type: ModelType | None) -> None:
        """Switch to a type of model, or with None to Automatic."""
        settings = self.require_table().settings
        if _is_textbook(settings):
            self.page_state(TextbookConventions).values = {name: getattr(settings, name) for name in _CONVENTIONS}
        self.change(tr("change of model"), self.state_as(model_type))

    def change_convention(self, title: str, **changes: Any) -> None:
        """Set a smoothing or a variance, which picks the textbook model."""
        assert self.state is not None
        self.adopt_conventions(title, replace(self.state.settings, **changes))

    def adopt_conventions(self, title: str, settings: Settings) -> None:
        """Use these settings with the textbook model. Where that is a switch, it is part of the same step."""
        state = self.state
        assert state is not None
        if not _is_textbook(state.settings):
            title = tr("switch to Textbook and {change}", change=title)
            self.announced.emit(tr("The model is now Textbook. You can undo this"))
        self.change(title, replace(state, settings=settings.with_model_type(ModelType.TEXTBOOK)))

    def change_rule(self, rule: DecisionRule, merge: bool = False) -> None:
        assert self.state is not None
        self.change(tr("change of the decision rule"), replace(self.state, rule=rule), subject="rule", merge=merge)

    @property
    def misfit(self) -> bool:
        """Whether there is no model because the decision rule names a class that is gone."""
        return isinstance(self.refusal, RuleMisfit)

    def remove_rule(self) -> None:
        from nbgui.engine.decision.rule import NO_RULE

        assert self.state is not None
        self.change(tr("removal of the decision rule"), replace(self.state, rule=NO_RULE))

    def change_kinds(self, specs: Mapping[str, Spec | None], title: str = "", slider: Hashable = None) -> None:
        """Give columns their kinds. The changes that one ``slider`` makes in a row are one step."""
        assert self.state is not None
        state = replace(self.state, settings=self.state.settings.with_columns(specs))
        self.change(title or tr("change of type"), state, subject=slider, merge=True)

    def set_joined(self, columns: tuple[str, ...], joined: bool) -> None:
        """Joining tunes a textbook model too. An automatic one chooses again, with the join."""
        assert self.state is not None
        settings = self.state.settings
        others = tuple(join for join in settings.joins if set(join) != set(columns))
        joins = (*others, columns) if joined else others
        self.change_settings(
            tr("new link") if joined else tr("removal of a link"), tune=not settings.automatic, joins=joins
        )

    def undo(self) -> None:
        if self.history and self.history.undo_title is not None:
            self.history.undo()
            self._state_moved()

    def redo(self) -> None:
        if self.history and self.history.redo_title is not None:
            self.history.redo()
            self._state_moved()

    def ask(self, query: Query, row: int | None = None) -> None:
        from nbgui.project.queries import marked

        self.query, self.query_row = dict(query) if row is None else marked(query), row
        self.query_changed.emit()

    def train(self) -> None:
        state = self.state
        assert state is not None
        stored = self._stored[1] if self._stored and self._stored[0].training_inputs == state.training_inputs else None
        vectors, last = self.kept_vectors, self.trained

        def work(progress: Progress) -> Trained:
            from nbgui.project.trained import train_state

            if last is not None and last.state.training_inputs == state.training_inputs:
                return replace(last, state=state, model=state.applied_to(last.model))
            return train_state(state, stored, progress, vectors)

        self.training, self._in_training = True, state
        self.jobs.start(
            self,
            "train",
            work,
            self._take_trained,
            title=tr("Choosing the model") if self.is_choosing else tr_context("work in progress", "Training"),
            refused=partial(self._take_refusal, state),
            stopped=lambda: self._settle(None),
        )
        self.training_changed.emit()

    def _state_moved(self) -> None:
        state = self.state
        assert state is not None
        if self.trained is None or not self.trained.is_current(state):
            if not self._training_serves(state):
                self.train()
        elif self.training:
            self.jobs.drop(self, "train")
            self._settle(self.trained)
        self.state_changed.emit()
        self.saved_changed.emit()

    def _training_serves(self, state: ProjectState) -> bool:
        """Tell whether the training under way should go on, since this state needs its fit or its choice."""
        running, present = self._in_training, self.table_state
        if running is None:
            return False
        if running.training_inputs == state.training_inputs:
            return True
        from nbgui.project.state import TableState

        if present is None or not isinstance(running, TableState):
            return False
        return self.is_choosing and present.shares_choice_with(running)

    def _take_trained(self, trained: Trained) -> None:
        assert self.state is not None
        _keep_choice(trained.state, trained.model)
        if trained.is_current(self.state):
            self._settle(trained)
        else:
            self.trained = trained
            self.train()

    def _take_refusal(self, refused: ProjectState, error: NbguiError) -> None:
        if refused is self.state:
            self._settle(None, error)
        else:
            self.train()

    def _settle(self, trained: Trained | None, refusal: NbguiError | None = None) -> None:
        self.trained, self.refusal, self.training = trained, refusal, False
        self._in_training = None
        self._vectors |= trained.model.word_vectors() if trained else {}
        self.training_changed.emit()


def _is_textbook(settings: Settings) -> bool:
    """Tell whether the settings fix the model as the textbook one."""
    return not settings.automatic and settings.model_type is ModelType.TEXTBOOK


def _keep_choice(state: ProjectState, model: Model) -> None:
    from nbgui.project.state import TableState

    if model.choice is not None and isinstance(state, TableState):
        state.choices.keep(state.choice_basis, model.choice)

"""One-click tuning: what it changed, and the held-out scores before and after."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from nbgui.evaluation.runs import Run
from nbgui.progress import Progress
from nbgui.project.state import ProjectState
from nbgui.reports.grid import Grid
from nbgui.reports.model_comparison import before_and_after, only_ranks_better, stops_finding, tuning_grid
from nbgui.ui.pages.evaluate.notebook import notebook_of
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, button, card, holding, label, row
from nbgui.ui.widgets.grid_model import EMPTY
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notices import EmptyState, Mend, Message, Notices

_INVITATION = (
    "Tuning picks the best kind for each numeric column that you have not set, and learns a weight for each column, "
    "so that columns that repeat each other are not counted twice. It is still a sum that you can check by hand."
)
_RARE = "With honest probabilities a rare class is less often the likeliest. To find it, say what missing one costs."
_HONESTY = "Kinds and weights are learned anew inside every fold, so these scores come from rows that tuning never saw."


def plain_and_tuned(state: ProjectState) -> list[ProjectState]:
    return [replace(state, settings=replace(state.settings, tune=tune)) for tune in (False, True)]


def _measured(plain: Run, tuned: Run, state: ProjectState, progress: Progress) -> tuple[Grid, str, bool]:
    """Also whether a decision rule is called for."""
    before, after = plain.scores_under(state), tuned.scores_under(state)
    finds_less = stops_finding(before, after) or only_ranks_better(before, after)
    return *before_and_after(before, after), finds_less and not after.marking.decider.moves_verdicts


class Tune(QWidget):
    tuning_wanted = Signal()
    measure_wanted = Signal()
    rule_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.empty, self.verdict = EmptyState(), label(role="heading", wrap=True)
        self.empty.say("magic-wand", "Tune the model", _INVITATION, Mend("Tune", self.tuning_wanted.emit))
        self.changes = GridView(session, "What tuning changed", stretch=1)
        self.scores = GridView(session, "Before and after tuning", sortable=False, stretch=0)
        self._measure = button("Measure before and after", self.measure_wanted.emit, role="primary")
        undo = button(
            "Back to plain Naive Bayes", lambda: session.change_settings("end of tuning", tune=False), "arrow-u-up-left"
        )
        left = card(label("What changed", "strong"), (self.changes, 1))
        self.notices = Notices()
        right = card(
            self.verdict,
            self.notices,
            self.scores,
            label(_HONESTY, "small", True),
            self._measure,
            undo,
            STRETCH,
            spacing=10,
        )
        self._results = holding(row((left, 3), (right, 2), spacing=10))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._results)

    def refresh(self, measuring: bool) -> None:
        session, state = self._session, self._session.state
        assert state is not None
        self._stack.setCurrentWidget(self._results if state.settings.tune else self.empty)
        if not state.settings.tune:
            return
        trained = None if session.training else session.trained
        self.changes.show_grid(
            tuning_grid(trained.model, trained.pulls) if trained and trained.pulls is not None else EMPTY
        )
        plain, tuned = map(notebook_of(session).find, plain_and_tuned(state))
        self._measure.setVisible(not (measuring or (plain and tuned)))
        self.scores.hide()
        self.notices.say([])
        self.verdict.setText("Measuring on held-out rows…" if measuring else "Did it help?")
        session.jobs.drop(self, "scores")
        if plain and tuned:
            session.jobs.start(self, "scores", partial(_measured, plain, tuned, state), self._show)

    def _show(self, found: tuple[Grid, str, bool]) -> None:
        self.scores.show_grid(found[0])
        self.scores.fit_height()
        self.scores.show()
        self.verdict.setText(found[1])
        self.notices.say([Message(_RARE, True, (Mend("Decide", self.rule_wanted.emit),))] if found[2] else [])

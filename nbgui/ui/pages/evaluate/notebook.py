"""What the Evaluate page has found out about the open table, and the work under way. It outlives the page's widgets."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from nbgui.errors import NbguiError
from nbgui.evaluation.curves import Learning, learning_curve
from nbgui.evaluation.model_comparison import Comparison, compare
from nbgui.evaluation.plan import ValidationPlan
from nbgui.evaluation.runs import Run, make_run
from nbgui.progress import Progress
from nbgui.project.state import ProjectState
from nbgui.ui.shell.session import Session

_MOST_RUNS = 30


class Notebook(QObject):
    changed = Signal()
    compared = Signal()  # a comparison began or ended
    learned = Signal()  # a learning curve ended

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._jobs = session, session.jobs
        self.plan = ValidationPlan()
        self.view = "summary"
        self.runs: list[Run] = []
        self.changes: list[str] = []
        self.shown: Run | None = None
        self.comparisons: dict[Run, Comparison] = {}
        self.curves: dict[Run, Learning] = {}
        self.started = self.running = False
        self.refusal = ""
        self.comparing: Run | None = None
        self.learning: Run | None = None
        session.opened.connect(self._close)

    def find(self, state: ProjectState) -> Run | None:
        """The run of these settings under the present plan."""
        return next((run for run in self.runs if run.state.trains_like(state) and run.plan.tests_like(self.plan)), None)

    def evaluate(self, states: list[ProjectState]) -> None:
        plan, known, vectors = self.plan, [*map(self.find, states)], self._session.kept_vectors

        def work(progress: Progress) -> list[Run]:
            pairs = progress.each(list(zip(states, known, strict=True)))
            return [run or make_run(state, plan, share, vectors) for (state, run), share in pairs]

        def done(runs: list[Run]) -> None:
            for run in runs:
                self._add(run)
            self._settle()

        self.running, self.started, self.refusal = True, True, ""
        self._jobs.start(self, "run", work, done, title="Evaluating", refused=self._settle, stopped=self._settle)
        self.changed.emit()

    def compare(self, run: Run) -> None:
        def done(comparison: Comparison | None = None) -> None:
            if comparison is not None:
                self.comparisons[run] = comparison
            self.comparing = None
            self.compared.emit()

        self.comparing = run
        self._jobs.start(self, "compare", partial(compare, run.scores.held_out), done, title="Comparing", stopped=done)
        self.compared.emit()

    def learn(self, run: Run) -> None:
        def done(curve: Learning | None = None) -> None:
            if curve is not None:
                self.curves[run] = curve
            self.learning = None
            self.learned.emit()

        if run not in self.curves and run is not self.learning:
            self.learning, work = run, partial(learning_curve, run.scores.held_out)
            self._jobs.start(self, "learn", work, done, title="Learning curve", stopped=done)

    def _add(self, run: Run) -> None:
        if run not in self.runs:
            self.changes.append(run.changes_from(self.runs[-1] if self.runs else None))
            self.runs.append(run)
        if len(self.runs) > _MOST_RUNS:
            oldest, _ = self.runs.pop(0), self.changes.pop(0)
            self.comparisons.pop(oldest, None)
            self.curves.pop(oldest, None)
        self.shown = run

    def _settle(self, refusal: NbguiError | None = None) -> None:
        self.running, self.refusal = False, str(refusal or "")
        self.changed.emit()

    def _close(self) -> None:
        for name in ("run", "compare", "learn"):
            self._jobs.drop(self, name)
        self.deleteLater()


def notebook_of(session: Session) -> Notebook:
    return session.page_state(Notebook, session)

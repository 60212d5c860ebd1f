"""What the Evaluate page has found out about the open table. It outlives the page's widgets."""

from dataclasses import dataclass, field

from nbgui.evaluation.curves import Learning
from nbgui.evaluation.others import Contest
from nbgui.evaluation.plan import Plan
from nbgui.evaluation.runs import Run
from nbgui.project.state import ProjectState
from nbgui.ui.session import Session

_MOST_RUNS = 30


@dataclass
class Notebook:
    plan: Plan = field(default_factory=Plan)
    runs: list[Run] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    shown: Run | None = None
    contests: dict[Run, Contest] = field(default_factory=dict)
    learning: dict[Run, Learning] = field(default_factory=dict)

    def add(self, run: Run) -> None:
        if run not in self.runs:
            self.changes.append(run.changes_from(self.runs[-1] if self.runs else None))
            self.runs.append(run)
        if len(self.runs) > _MOST_RUNS:
            oldest, _ = self.runs.pop(0), self.changes.pop(0)
            self.contests.pop(oldest, None)
            self.learning.pop(oldest, None)
        self.shown = run

    def find(self, state: ProjectState) -> Run | None:
        """The run of these settings under the present plan."""
        return next((run for run in self.runs if run.state.trains_like(state) and run.plan == self.plan), None)


def notebook_of(session: Session) -> Notebook:
    return session.view.setdefault("evaluations", Notebook())

"""Evaluations kept side by side, and what changed from one to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from nbgui.engine.settings import Settings
from nbgui.engine.text.vectors import WordVectors
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import Metrics, score
from nbgui.evaluation.plan import ValidationPlan
from nbgui.progress import SILENT, Progress
from nbgui.project.state import ProjectState
from nbgui.project.trained import problem_of
from nbgui.wording import listed


@dataclass(frozen=True, eq=False)
class Run:
    state: ProjectState
    scores: Metrics

    @property
    def plan(self) -> ValidationPlan:
        return self.scores.held_out.plan

    def restored(self, state: ProjectState) -> ProjectState:
        """``state`` with this run's table and settings."""
        return replace(self.state, queries=state.queries)

    def changes_from(self, earlier: "Run | None") -> str:
        if earlier is None:
            return f"First run: {self.scores.held_out.method}"
        now, before = self.state, earlier.state
        found = [] if now.table is before.table else ["the table was changed"]
        found += [] if now.target == before.target else [f"target {now.target}"]
        found += [*_setting_changes(before.settings, now.settings), *self._kind_changes(earlier)]
        found += [] if self.plan.tests_like(earlier.plan) else [self.scores.held_out.method]
        text = listed(found, 4) or "nothing changed"
        return text[0].upper() + text[1:]

    def _kind_changes(self, earlier: "Run") -> list[str]:
        table, before = self.state.table, earlier.state.settings
        assert table is not None
        before = replace(before, tune=self.state.settings.tune)  # tuning is named once, not for every column
        names = dict.fromkeys([*before.columns, *before.guesses, *self.state.settings.columns])
        kinds = (
            (n, before.spec_for(table[n]), self.state.settings.spec_for(table[n])) for n in names if n in table.names
        )
        return [f"“{name}” {old} → {new}" for name, old, new in kinds if old != new]


def _setting_changes(before: Settings, now: Settings) -> list[str]:
    rule = "own" if isinstance(now.priors, Mapping) else now.priors
    priors = f"{rule} priors" if rule else "priors from the rows"
    words = {
        "tune": "tuned" if now.tune else "not tuned",
        "smoothing": f"smoothing {before.smoothing} → {now.smoothing}",
        "variance": f"{now.variance} variance",
        "priors": priors,
    }
    return [text for name, text in words.items() if getattr(before, name) != getattr(now, name)]


def make_run(
    state: ProjectState, plan: ValidationPlan, progress: Progress = SILENT, kept_vectors: Sequence[WordVectors] = ()
) -> Run:
    return Run(state, score(evaluate(problem_of(state, kept_vectors), plan, progress)))

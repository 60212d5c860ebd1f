"""Other models on the same folds, and predicting a file with the best."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedLayout, QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.evaluation.metrics import Metrics
from nbgui.evaluation.model_comparison import OWN, ComparedModel, Comparison, predict_with
from nbgui.evaluation.runs import Run
from nbgui.messages import tr, tr_context
from nbgui.progress import Activity, Progress
from nbgui.project.query_files import read_queries
from nbgui.reports.grid import Grid
from nbgui.reports.model_comparison import answers_grid, comparison_grid, comparison_verdict
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell.notebook import notebook_of
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.asking import asking
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, button, card, label, row
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notices import EmptyState, Fix, Notices, messages_for
from nbgui.ui.widgets.rigid_card import RigidCard
from nbgui.ui.widgets.timers import call_later
from nbgui.wording import names

_INVITATION = tr(
    "If no likelihood fits the data, another model may be better. Run a decision tree, a random forest, a support "
    "vector machine and logistic regression from scikit-learn on the same folds."
)


class ComparisonView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        self._scores: Metrics | None = None
        self._winner: ComparedModel | None = None
        self._awaits_model = False
        self._notebook = notebook_of(session)
        self._notebook.compared.connect(self._show)
        session.training_changed.connect(self._predict_once_trained)
        self.empty, self.verdict, self.notices = EmptyState(), label(role="heading", wrap=True), Notices()
        self.table = GridView(session, tr("Other models"), sortable=False, stretch=0)
        self.use = button("", self._predict_file, "files", "primary")
        self._results = RigidCard(
            self.verdict, self.table, self.notices, row(self.use, STRETCH), STRETCH, margin=14, spacing=10
        )
        self.answers, self._title = GridView(session, tr("Predictions")), ElidedLabel(role="heading")
        back = button(
            tr_context("to the previous view", "Back"),
            lambda: self._stack.setCurrentWidget(self._results),
            "arrow-left",
        )
        export = button(tr("Export…"), self.answers.export, "download-simple", "primary")
        self._predictions = card(row(back, (self._title, 1), export), (self.answers, 1))
        self._stack = QStackedLayout(self)
        for view in (self.empty, self._results, self._predictions):
            self._stack.addWidget(view)

    def show_scores(self, run: Run, scores: Metrics) -> None:
        if scores is not self._scores:
            self._session.jobs.drop(self, "predict")
            self._run, self._scores = run, scores
            self._show()

    def _show(self) -> None:
        if (run := self._run) is None or (scores := self._scores) is None:
            return
        self._session.jobs.drop(self, "marks")
        if (comparison := self._notebook.comparisons.get(run)) is None:
            self._stack.setCurrentWidget(self.empty)
            if run is self._notebook.comparing:
                cancel = Fix(tr("Cancel"), self._session.jobs.cancel_shown)
                self.empty.say(
                    "hourglass-medium", tr("Comparing…"), tr("Four models are learning on each fold."), cancel
                )
            else:
                start = Fix(tr("Compare models"), partial(self._notebook.compare, run))
                self.empty.say("tree", tr("Would another model do better?"), _INVITATION, start)
            return
        self._session.jobs.start(self, "marks", partial(_marked, comparison, scores), self._show_marked)

    def _show_marked(self, found: tuple[Comparison, Grid, str]) -> None:
        comparison, grid, verdict = found
        own, rival, scorings = comparison.entries[OWN], comparison.rival, comparison.scorings
        self._winner = rival if rival and scorings[rival.key].loss < scorings[OWN].loss else None
        self._stack.setCurrentWidget(self._results)
        title = tr("Predict a file with {model:quoted}…", model=(self._winner or own).title)
        self.use.setText(f" {title}")
        self.verdict.setText(verdict)
        self.table.show_grid(grid)
        self.table.fit_height()
        self.notices.say(messages_for(comparison.notes))

    def _predict_file(self) -> None:
        session, run, winner = self._session, self._run, self._winner
        assert run is not None and self._scores is not None and session.state is not None
        if winner is None:
            if run.state.training_inputs != session.state.training_inputs:
                session.change(tr("return to a run"), run.restored(session.state))
                session.announced.emit(tr("The settings are those of the compared run again. You can undo this."))
            elif session.trained is None and not session.training:
                session.train()
            self._awaits_model = True
            self._predict_once_trained()
        elif path := file_dialogs.ask_open(
            self, session.preferences, tr("Predict a file"), f"{tr('Tables')} ({file_dialogs.TABLES})"
        ):
            self._predict(partial(_answers, run, self._scores, winner, path), ImportOptions())

    def _predict(self, work: Callable[[ImportOptions, Progress], tuple[Grid, str]], options: ImportOptions) -> None:
        self._session.jobs.start(
            self,
            "predict",
            partial(work, options),
            self._show_answers,
            title=tr_context("work in progress", "Predicting"),
            activity=Activity.PREDICTING,
            refused=asking(self._session, options, partial(self._predict, work)),
        )

    def _predict_once_trained(self) -> None:
        if self._awaits_model and not self._session.training:
            self._awaits_model = False
            if self.isVisible():
                # The menu's command is enabled by the same signal that brought us here.
                call_later(self, lambda: self._session.command_wanted.emit("predict file"))

    def _show_answers(self, found: tuple[Grid, str]) -> None:
        self.answers.show_grid(found[0])
        self._title.setText(found[1])
        self._stack.setCurrentWidget(self._predictions)


def _marked(comparison: Comparison, scores: Metrics, progress: Progress) -> tuple[Comparison, Grid, str]:
    comparison = replace(comparison, held_out=scores.held_out)
    return comparison, comparison_grid(comparison), comparison_verdict(comparison)


def _answers(
    run: Run, scores: Metrics, winner: ComparedModel, path: Path, options: ImportOptions, progress: Progress
) -> tuple[Grid, str]:
    problem = scores.held_out.problem
    table = read_queries(path, options, run.state.source, problem, progress.part(0, 0.3)).table
    answers = predict_with(winner.key, problem, table, run.plan.seed, progress.part(0.3, 1), scores.held_out.rule)
    absent = [name for name in problem.used if not table.index.get(name)]
    title = tr("{file}, predicted by {model:quoted}", file=path.name, model=winner.title)
    if absent:
        title = " · ".join([title, tr("The file does not have {columns}", columns=names(absent, 3))])
    return answers_grid(table, problem.classes, answers), title

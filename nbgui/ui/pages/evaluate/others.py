"""Other models on the same folds, and predicting a file with the best."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedLayout, QWidget

from nbgui.data.options import ImportOptions
from nbgui.data.read import read_file
from nbgui.evaluation.metrics import Scores
from nbgui.evaluation.others import OWN, Contest, Entry, compare, predict_with
from nbgui.evaluation.runs import Run
from nbgui.progress import Progress
from nbgui.project.opening import query_options
from nbgui.reports.contest import answers_grid, contest_grid, contest_verdict
from nbgui.reports.grid import Grid
from nbgui.ui import file_dialogs
from nbgui.ui.pages.evaluate.notebook import notebook_of
from nbgui.ui.session import Session
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, button, card, label, row
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notices import EmptyState, Mend, Message, Notices
from nbgui.wording import names

_INVITATION = (
    "When no likelihood fits, the honest advice is another model. Run a decision tree, a random forest, a support "
    "vector machine and logistic regression from scikit-learn on the same folds."
)


class Others(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        self._winner: Entry | None = None
        self.empty, self.verdict, self.notices = EmptyState(), label(role="heading", wrap=True), Notices()
        self.table = GridView(session, "Other models", sortable=False, stretch=1)
        self.use = button("", self._predict_file, "files", "primary")
        self._results = card(
            self.verdict, self.table, self.notices, row(self.use, STRETCH), STRETCH, margin=14, spacing=10
        )
        self.answers, self._title = GridView(session, "Predictions"), ElidedLabel(role="heading")
        back = button("Back", lambda: self._stack.setCurrentWidget(self._results), "arrow-left")
        export = button("Export…", self.answers.export, "download-simple", "primary")
        self._predictions = card(row(back, (self._title, 1), export), (self.answers, 1))
        self._stack = QStackedLayout(self)
        for view in (self.empty, self._results, self._predictions):
            self._stack.addWidget(view)

    def show_scores(self, run: Run, scores: Scores) -> None:
        if run is not self._run:
            self._session.jobs.drop(self, "others")
            self._run = run
            self._show()

    def _show(self) -> None:
        assert self._run is not None
        contest = notebook_of(self._session).contests.get(self._run)
        self._stack.setCurrentWidget(self._results if contest else self.empty)
        if contest is None:
            self.empty.say("tree", "Would another model do better?", _INVITATION, Mend("Compare models", self._compare))
            return
        own, rival = contest.entries[OWN], contest.rival
        self._winner = rival if rival and rival.accuracy.part > own.accuracy.part else None
        self.use.setText(f" Predict a file with {f'the {self._winner.title.lower()}' if self._winner else own.title}…")
        self.verdict.setText(contest_verdict(contest))
        self.table.show_grid(contest_grid(contest))
        self.table.setFixedHeight(self.table.natural_height())
        self.notices.say([*map(Message, contest.notes)])

    def _compare(self) -> None:
        run, jobs = self._run, self._session.jobs
        assert run is not None

        def done(contest: Contest) -> None:
            notebook_of(self._session).contests[run] = contest
            self._show()

        text = "Four models are learning on each fold."
        self.empty.say("hourglass-medium", "Comparing…", text, Mend("Cancel", jobs.cancel_shown))
        jobs.start(self, "others", partial(compare, run.scores.outcome), done, title="Comparing", stopped=self._show)

    def _predict_file(self) -> None:
        session, run, winner = self._session, self._run, self._winner
        assert run is not None and session.state is not None
        if winner is None:
            session.change("return to a run", run.restored(session.state))
            session.command_wanted.emit("predict file")
        elif path := file_dialogs.ask_open(
            self, session.preferences, "Predict a file", f"Tables ({file_dialogs.TABLES})"
        ):
            work = partial(_answers, run, winner, path)
            session.jobs.start(self, "others", work, self._show_answers, title="Predicting")

    def _show_answers(self, found: tuple[Grid, str]) -> None:
        self.answers.show_grid(found[0])
        self._title.setText(found[1])
        self._stack.setCurrentWidget(self._predictions)


def _answers(run: Run, winner: Entry, path: Path, progress: Progress) -> tuple[Grid, str]:
    table = read_file(path, query_options(run.state, ImportOptions()), progress.part(0, 0.3)).table
    problem = run.scores.outcome.problem
    answers = predict_with(winner.key, problem, table, run.plan.seed, progress.part(0.3, 1))
    absent = [name for name in problem.used if not table.index.get(name)]
    title = f"{path.name}, by the {winner.title.lower()}" + (f"; it lacks {names(absent, 3)}" if absent else "")
    return answers_grid(table, problem.classes, answers), title

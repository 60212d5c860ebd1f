"""How good the model is on rows that it has not seen."""

from dataclasses import replace
from functools import cached_property

from PySide6.QtWidgets import QStackedWidget

from nbgui.evaluation.metrics import Metrics, score
from nbgui.evaluation.plan import ValidationPlan
from nbgui.evaluation.runs import Run
from nbgui.project.state import ProjectState
from nbgui.ui.pages.evaluate.mistakes import Mistakes
from nbgui.ui.pages.evaluate.model_comparison import ComparisonView
from nbgui.ui.pages.evaluate.notebook import notebook_of
from nbgui.ui.pages.evaluate.plan_bar import PlanBar
from nbgui.ui.pages.evaluate.plots import Plots
from nbgui.ui.pages.evaluate.summary import Summary
from nbgui.ui.pages.evaluate.threshold_bar import ThresholdBar
from nbgui.ui.pages.evaluate.tune import Tune, plain_and_tuned
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, Segments, Widget, button, column, row
from nbgui.ui.widgets.notices import EmptyState, Mend, Message, Notices, messages_for
from nbgui.ui.widgets.page import Page
from nbgui.wording import duration

_VIEWS = {"summary": "Scores", "mistakes": "Mistakes", "plots": "Curves", "others": "Other models", "tune": "Tuning"}


class EvaluatePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notebook = notebook_of(session)
        self.scores: Metrics | None = None  # of the run on show, at the chosen threshold
        self._run: Run | None = None
        self.plan, self.threshold, self.notices = PlanBar(session), ThresholdBar(), Notices(at_first=1)
        self.plan.changed.connect(self._set_plan)
        self.threshold.moved.connect(self._rescore)
        self.views = Segments("View", _VIEWS, self.notebook.view)
        self.views.chosen.connect(self.show_view)
        self.summary, self._waiting, self._shown = Summary(session), EmptyState(), QStackedWidget()
        self.summary.cell_picked.connect(self._open_cell)
        self.summary.run_picked.connect(self._open_run)
        self._shown.addWidget(self._waiting)
        self._shown.addWidget(self.summary)
        self.caption = ElidedLabel(role="small")
        self.start = button("Evaluate", self.evaluate, "play", "primary")
        titles = column(ElidedLabel("How good is it?", "title"), self.caption, spacing=0)
        header = row((titles, 1), self.plan, self.start)
        self.set_body(column(header, row(self.views, STRETCH, self.threshold), self.notices, (self._shown, 1)))
        self.notebook.changed.connect(self.invalidate)
        session.state_changed.connect(self._follow_state)
        session.training_changed.connect(self.invalidate)

    # The other views are built on first use: all at once, they would hold up the window.

    @cached_property
    def mistakes(self) -> Mistakes:
        return self._added(Mistakes(self.session))

    @cached_property
    def plots(self) -> Plots:
        return self._added(Plots(self.session))

    @cached_property
    def others(self) -> ComparisonView:
        return self._added(ComparisonView(self.session))

    @cached_property
    def tune(self) -> Tune:
        view = Tune(self.session)
        view.measure_wanted.connect(self._measure_tuning)
        return self._added(view)

    def _added(self, view: Widget) -> Widget:
        self._shown.addWidget(view)
        return view

    def refresh(self) -> None:
        state, notebook = self.session.state, self.notebook
        if state is None:
            self.show_no_table("to see how well its model predicts rows that it has not seen")
            return
        if state.table is None:
            text = f"A model is tested on rows, but {state.why_no_rows}. Open a table to evaluate a model."
            self.show_empty("table", state.no_rows_title, text)
            return
        self.show_body()
        self.plan.show_plan(notebook.plan)
        if not notebook.started:
            self.evaluate()
            return
        if notebook.shown is not self._run and (run := notebook.shown) is not None:
            self.session.jobs.drop(self, "threshold")
            self.threshold.show_classes(run.scores.held_out.titles)
            self._run, self.scores = run, replace(run.scores, threshold=self.threshold.threshold)
            self._show_scores()
        self.summary.show_runs()
        self._give_notes(state)
        self._show_view()

    def evaluate(self) -> None:
        assert self.session.state is not None
        self.notebook.evaluate([self.session.state])

    def _measure_tuning(self) -> None:
        assert self.session.state is not None
        self.notebook.evaluate(plain_and_tuned(self.session.state))

    def _follow_state(self) -> None:
        """Undo and Redo bring their runs back with them."""
        if self.session.state is not None:
            self.notebook.shown = self.notebook.find(self.session.state) or self.notebook.shown
        self.notebook.refusal = ""
        self.invalidate()

    def _set_plan(self, plan: ValidationPlan) -> None:
        self.notebook.plan = plan
        self._follow_state()
        if plan.method == "test":
            self.evaluate()

    def _give_notes(self, state: ProjectState) -> None:
        run, refusal = self._run, self.notebook.refusal
        messages = [Message(refusal, True)] if refusal and (run or self.views.key == "tune") else []
        if run is not None:
            held_out = run.scores.held_out
            self.caption.setText(
                f"Run {self.notebook.runs.index(run) + 1} · {held_out.size} tested · "
                f"{held_out.method} · {duration(held_out.seconds)}"
            )
            if (
                not (run.state.trains_like(state) and run.plan.tests_like(self.notebook.plan))
                and self.views.key != "tune"
            ):
                text = "This result no longer matches the settings."
                mends = () if self.notebook.running else (Mend("Evaluate again", self.evaluate),)
                messages.append(
                    Message(f"{text} A new one is under way." if self.notebook.running else text, True, mends)
                )
            messages += messages_for(held_out.notes)
        self.notices.say(messages)
        self.start.setEnabled(not self.notebook.running)

    def show_view(self, key: str) -> None:
        self.notebook.view = key
        self.views.select(key)
        self._show_scores()
        self.refresh()

    def _show_view(self) -> None:
        key = self.views.key
        self.threshold.setVisible(self.threshold.threshold is not None and key not in ("others", "tune"))
        if key == "tune":
            self.tune.refresh(self.notebook.running)
        if key == "tune" or self._run is not None:
            self._shown.setCurrentWidget(getattr(self, key))
            return
        self._shown.setCurrentWidget(self._waiting)
        if self.notebook.running:
            cancel = Mend("Cancel", self.session.jobs.cancel_shown)
            self._waiting.say(
                "hourglass-medium", "Evaluating…", "Each row is predicted by a model of the others.", cancel
            )
        else:
            text = self.notebook.refusal or "Test the model on rows that it has not learned from."
            self._waiting.say("target", "No result yet", text, Mend("Evaluate", self.evaluate))

    def _show_scores(self) -> None:
        """Only the view on show does any work."""
        if self._run is not None and self.scores is not None:
            if self.views.key == "summary":
                self.summary.show_scores(self.scores)
            elif self.views.key != "tune":
                getattr(self, self.views.key).show_scores(self._run, self.scores)

    def _rescore(self) -> None:
        assert self._run is not None
        usual, threshold = self._run.scores, self.threshold.threshold

        def done(scores: Metrics) -> None:
            self.scores = scores
            self._show_scores()

        self.session.jobs.start(self, "threshold", lambda _: score(usual.held_out, threshold, usual.ranking), done)

    def _open_cell(self, cell: tuple[int, int]) -> None:
        self.mistakes.cell = cell
        self.show_view("mistakes")

    def _open_run(self, run: Run, go_back: bool) -> None:
        if go_back and (state := self.session.state) is not None:
            self.notebook.plan = run.plan
            self.session.change("return to a run", run.restored(state))
        self.notebook.shown = run
        self.invalidate()

"""Ask the model, and follow its answer to the last digit."""

import random
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent

from nbgui.data.io.options import ImportOptions
from nbgui.data.repairs.day_or_month import DayOrMonth
from nbgui.data.value_format import typed_row
from nbgui.engine.explain.explanation import Explanation, explain
from nbgui.engine.explain.tracing import exact_matches
from nbgui.messages import tr, tr_context
from nbgui.progress import Progress
from nbgui.project.queries import edited
from nbgui.project.state import Query, TableState
from nbgui.project.trained import Trained
from nbgui.reports.matching_rows import matches_line
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.pages.predict.conventions_panel import ConventionsPanel
from nbgui.ui.pages.predict.corrections import reminder
from nbgui.ui.pages.predict.file_results import FileResults
from nbgui.ui.pages.predict.match_panel import MatchPanel
from nbgui.ui.pages.predict.outcomes_notice import lists_reminder
from nbgui.ui.pages.predict.query_form import QueryForm
from nbgui.ui.pages.predict.saved_queries import SavedQueries
from nbgui.ui.pages.predict.state import PredictPageState
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.asking import question_message
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, button, card, column, holding, label, row
from nbgui.ui.widgets.explanation_panel import ExplanationPanel, explanation_messages
from nbgui.ui.widgets.fields import NumberBox
from nbgui.ui.widgets.notices import Message, Notices
from nbgui.ui.widgets.page import TrainedPage
from nbgui.ui.widgets.restyle import styled


@dataclass(frozen=True, eq=False)
class QueryResult:
    trained: Trained
    explanation: Explanation
    messages: list[Message]


def answer(session: Session, trained: Trained, query: Query, progress: Progress) -> QueryResult | Message:
    """Return the explained answer, or the question on a date that must be settled first. A reply rewrites the date."""
    asked = trained.model.asked(query)
    try:
        explanation = explain(trained.model, asked).worked_out()
    except DayOrMonth as question:
        name, readings = question.column, question.readings
        return question_message(
            question, lambda reply: session.ask(edited(asked, {name: readings[str(reply.options["dates"])]}))
        )
    return QueryResult(trained, explanation, explanation_messages(session, trained, explanation))


class PredictPage(TrainedPage):
    invitation = tr("Open a table or pick an example, to ask its model and see how the answer is calculated.")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._state = session.page_state(PredictPageState)
        self.answer: QueryResult | None = None
        self._matching = np.arange(0)  # the problem's rows that hold the whole query
        self._behind = False  # the query moved while another page was on show
        self.conventions, self.matcher = ConventionsPanel(session), MatchPanel(session)
        self.form, self.panel = QueryForm(), ExplanationPanel(session, self.matcher)
        self.panel.look.buttons["match"].clicked.connect(
            self.matcher.figure.setFocus, Qt.ConnectionType.QueuedConnection
        )
        self.form.typed.connect(self._type)
        self.row = NumberBox(tr("Row of the table"), "–")
        self.row.valueChanged.connect(self._ask_row)
        random_button = button(
            "", lambda: self.row.setValue(random.randint(1, self.row.maximum())), "shuffle", tip=tr("A random row")
        )
        self._row_picker = holding(row(label(tr("From row")), (self.row, 1), random_button))
        self.truth = ElidedLabel(role="small")
        self.matches = label(role="small", wrap=True)
        self.show_matches = button(tr_context("verb", "Show"), self._show_matches, role="link")
        self.show_matches.hide()
        flips = button(tr("What would change it?"), self._explore_flips, "swap", "link")
        self.panel.footer.addLayout(row(8, (self.matches, 1), self.show_matches, flips))
        heading = row(
            label(tr("Query"), "heading"),
            STRETCH,
            button(tr_context("verb", "Clear"), partial(session.ask, {}), role="link"),
        )
        self.saved = SavedQueries(session)
        whole_file = button(tr("Predict a file…"), self.predict_file, "files")
        self._side = side = card(
            heading, self._row_picker, self.truth, (self.form, 1), self.conventions, self.saved, whole_file, spacing=6
        )
        styled(self, "side", PredictPage._fit_side)
        self.reminder = Notices()
        self._question = Notices()
        self._asking = card(label(tr("There is no result until you answer this."), "heading"), self._question, STRETCH)
        self._asking.hide()
        self._single = holding(column(self.reminder, (row(side, (self.panel, 1), (self._asking, 1), spacing=10), 1)))
        self._parts = row(self._single)
        self.set_body(self._parts)
        self._show_part()
        session.query_changed.connect(self._follow_query)
        session.state_changed.connect(self._remind)
        self._remind()
        state = session.table_state
        if not session.query and state is not None and len(state.table):  # however the page was reached
            session.ask(typed_row(state.table, 0), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_side()

    def _fit_side(self) -> None:
        """On a wide screen the form takes more room, so that its names are whole."""
        self._side.setFixedWidth(max(theme.side(290), min(theme.px(340), self.width() * 6 // 25)))

    def _remind(self) -> None:
        self.reminder.say([*reminder(self, self.session, self._show_file), *lists_reminder(self, self.session)])

    @cached_property
    def results(self) -> FileResults:
        results = FileResults(self.session)
        results.closed.connect(results.hide)
        results.closed.connect(self._single.show)
        self._parts.addWidget(results)
        return results

    def show_trained(self, trained: Trained) -> None:
        table = trained.state.table if isinstance(trained.state, TableState) else None
        self._row_picker.setVisible(table is not None)
        with QSignalBlocker(self.row):
            self.row.setMaximum(len(table) if table else 0)
        self.conventions.show_trained(trained)
        self.form.show_fields(tuple(trained.model.inputs_in_use.values()), table, trained.model.labels)
        self._follow_query()
        if self._state.file is not None:
            self.results.show_file(trained, keep_reading=True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._behind:
            self._follow_query()

    def show_view(self, key: str) -> None:
        """Its one view is Present, which waits for the answer."""

        def present(found: QueryResult | Message) -> None:
            self._show_answer(found)
            if self.answer is not None:
                self.panel.present()

        if (trained := self.trained) is not None:
            self.session.jobs.start(
                self, "present", partial(answer, self.session, trained, self.session.query), present
            )

    def _type(self, name: str, text: str) -> None:
        """A derived value that was set by hand gives way to its formula again."""
        made = self.trained.model.steps.reached_from([name]) if self.trained else ()
        query = edited(self.session.query, {name: text})
        if not text.strip():  # an emptied field says nothing, where a row's blank cell is the empty text
            del query[name]
        self.session.ask({key: value for key, value in query.items() if key == name or key not in made})

    def _explore_flips(self) -> None:
        self.session.view_wanted.emit("explore", "flips")

    def predict_file(self) -> None:
        path = file_dialogs.ask_open(
            self, self.session.preferences, tr("Predict a file"), f"{tr('Tables')} ({file_dialogs.TABLES})"
        )
        if path is not None:
            self._show_file(path)

    def _show_file(self, path: Path) -> None:
        self._state.file, self._state.options = path, ImportOptions()
        self._show_part()
        if self.trained is not None:
            self.results.show_file(self.trained)

    def _show_part(self) -> None:
        if self._state.file is not None:
            self._single.hide()
            self.results.show()

    def _ask_row(self, number: int) -> None:
        if number and self.trained and isinstance(self.trained.state, TableState):
            self.session.ask(typed_row(self.trained.state.table, number - 1), number - 1)

    def _follow_query(self) -> None:
        session, trained = self.session, self.trained
        self._behind = not self.isVisible()
        if trained is None or self._behind:
            return
        self.form.show_values(session.query)
        from_row = session.query_row
        with QSignalBlocker(self.row):
            self.row.setValue(0 if from_row is None else from_row + 1)
        known = session.query.get(target := trained.model.target)
        if known is None and trained.table is not None and from_row is not None and from_row < len(trained.table):
            known = trained.table[target].text(from_row)  # a formula makes it
        if from_row is None:
            told = tr("Any field may stay empty.")
        elif known:
            told = tr("In that row, {target} is {class_name}.", target=target, class_name=known)
        else:
            told = tr("In that row, {target} is missing.", target=target)
        self.truth.setText(told)
        session.jobs.start(self, "answer", partial(answer, session, trained, session.query), self._show_answer)

    def _show_answer(self, found: QueryResult | Message) -> None:
        if isinstance(found, Message):
            self.answer = None
            self._question.say([found])
            self.panel.hide()
            self._asking.show()
            return
        self._asking.hide()
        self.panel.show()
        self.answer, problem = found, found.trained.problem
        self.panel.show_explanation(found.trained, found.explanation, found.messages)
        self.matcher.follow(found.trained, self.session.query)
        self.form.flag(set(found.explanation.rejected))
        if problem is not None:  # it reads every row, and the breakdown need not wait for that

            def match(_: Progress) -> tuple[np.ndarray, str]:
                rows = exact_matches(problem, found.explanation)
                return rows, matches_line(found.explanation, problem, rows)

            self.session.jobs.start(self, "matches", match, self._count_matches)

    def _count_matches(self, found: tuple[np.ndarray, str]) -> None:
        self._matching = found[0]
        self.matches.setText(found[1])
        self.show_matches.setVisible(len(self._matching) > 0)

    def _show_matches(self) -> None:
        if self.answer is not None:
            self.panel.show_rows().show_rows(
                self.answer.trained, self._matching.copy, tr("All values are the same as in the query")
            )

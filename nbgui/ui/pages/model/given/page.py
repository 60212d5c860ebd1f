"""The numbers to type into, beside what the model makes of them."""

from functools import partial

from PySide6.QtGui import QShowEvent

from nbgui.engine.explain.explanation import explain
from nbgui.messages import tr
from nbgui.progress import Progress
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.breakdown import verdict_line
from nbgui.ui.pages.model.all_tables import export_tables
from nbgui.ui.pages.model.given.editor import SheetEditor
from nbgui.ui.pages.model.given.preview import Preview
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import ElidedLabel, button, card, column, row, split
from nbgui.ui.widgets.page import Page
from nbgui.ui.widgets.timers import call_later
from nbgui.wording import listed, shortened


def _answer(trained: Trained, query: Query, progress: Progress) -> tuple[str, str]:
    explanation = explain(trained.model, trained.model.asked(query))
    asked = [f"{shortened(term.name, 20)} = {shortened(term.value, 20)}" for term in explanation.terms if term.used]
    return (verdict_line(explanation), tr("Query: {values}", values=listed(asked, 4))) if asked else ("", "")


class GivenPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        assert session.given is not None
        self.editor, self.preview = SheetEditor(session, session.given), Preview(session)
        self.editor.column_chosen.connect(self._show_column)
        self.title, self.subtitle = ElidedLabel(role="title"), ElidedLabel(role="small")
        self.verdict, self._asked = ElidedLabel(role="heading"), ElidedLabel(role="small")
        self._export = button(
            tr("Export…"), partial(export_tables, self, session), "export", tip=tr("Save all tables as a file")
        )
        ask = button(tr("Ask the model"), partial(session.page_wanted.emit, "predict"), "arrow-right", "primary")
        answer = column(self.verdict, self._asked, spacing=0)
        header = row((column(self.title, self.subtitle, spacing=0), 1), answer, 8, self._export, ask)
        parts = split((card(self.editor, margin=8), 4), (card(self.preview, margin=10), 3), across=True)
        self.set_body(column(header, (parts, 1)))
        session.state_changed.connect(self.invalidate)
        session.training_changed.connect(self.invalidate)
        session.query_changed.connect(self.invalidate)

    def refresh(self) -> None:
        session, state = self.session, self.session.given
        if state is None:  # another project has opened, and this page is on its way out
            return
        self.title.setText(state.source.name)
        self.subtitle.setText(state.source.credit or tr("All tables, as counts or probabilities. Type in any cell."))
        self.editor.show_state(state)
        if session.training:
            return
        trained = session.trained
        self._export.setEnabled(trained is not None)
        self._show_column()
        if trained is None:
            session.jobs.drop(self, "answer")
            self._show_answer(("", ""))
        else:
            session.jobs.start(self, "answer", partial(_answer, trained, session.query), self._show_answer)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        call_later(self.editor.view, self.editor.view.setFocus)  # after the window has focused the page

    def _show_answer(self, answer: tuple[str, str]) -> None:
        self.verdict.setText(shortened(answer[0], 50))
        self._asked.setText(shortened(answer[1], 70))

    def _show_column(self) -> None:
        trained, sheet = self.session.trained, self.editor.sheet
        if self.session.training:
            return
        if trained is None or not trained.model.likelihoods:
            self.preview.show_guide()
        elif trained.is_current(sheet.state):
            self.preview.show_column(
                trained, sheet.solved, min(self.editor.place.column, len(sheet.solved.columns) - 1)
            )

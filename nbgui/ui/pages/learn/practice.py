"""Practice: a calculation with its numbers hidden, beside the rows and counts that it needs."""

import random
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QStackedLayout, QWidget

from nbgui.errors import NbguiError
from nbgui.figures import later
from nbgui.messages import tr, tr_context, tr_plural
from nbgui.progress import Progress
from nbgui.teaching.practice.checking import Attempt
from nbgui.teaching.practice.exercise import Step
from nbgui.teaching.practice.questions import SOURCES, PracticeQuestion, practice_question, question_on_project
from nbgui.ui.pages.learn.answer_sheet import AnswerSheet, mark_icon
from nbgui.ui.pages.learn.scrolling_body import bring_into_view
from nbgui.ui.pages.learn.state import LearnPageState
from nbgui.ui.shell import exports
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    button,
    card,
    clear,
    column,
    holding,
    label,
    named,
    row,
    scrolling,
    set_style,
    show_icon,
)
from nbgui.ui.widgets.counting_view import CountingView
from nbgui.ui.widgets.fields import Choice, Segments
from nbgui.ui.widgets.notices import EmptyState, Fix, Message, Notices
from nbgui.ui.widgets.plot_view import PlotView
from nbgui.ui.widgets.restyle import sized, styled
from nbgui.ui.widgets.theme import px
from nbgui.wording import MARKUPS

_LAST = "last practice"
_COUNTABLE = 16  # rows
_OUTDATED = tr("Your table, settings or query changed after you began. This question still uses the old numbers.")
_HOW = tr(
    "Type a fraction, a decimal or a whole calculation, such as 2/9, 0.222 or 3/4 * 0.25. Press Enter to check it."
)


def _built_in_question(source: str, number: int, progress: Progress) -> PracticeQuestion:
    return practice_question(source, number)


class PracticeView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        last = session.preferences.text(_LAST)
        usable = last in SOURCES and (last != "own" or session.state is not None)
        self._kept = session.lasting_state(LearnPageState).practice
        self._kept.source = self._kept.source or (last if usable else "tennis")
        self.step: Step | None = None  # None is the verdict
        self.sheet: AnswerSheet | None = None
        self.source = Choice(tr("Practise on"), SOURCES, 24)
        sized(self.source.setMinimumWidth, 110)
        self.source.select(self._kept.source)
        self.source.chosen.connect(self._choose)
        self.another = button(tr("Another question"), self.draw_another, "shuffle", tip="F4")
        self.another.setAutoDefault(True)  # so that Enter presses it
        self.asking, self.rules, self.tally = (
            label(role="heading", wrap=True),
            label("", "muted", True),
            ElidedLabel(role="small"),
        )
        self.empty, self.notices = EmptyState(), Notices()
        panes = row((self._make_evidence(), 4), (self._make_calculation(), 5), spacing=10)
        self._body = holding(column(self.asking, row(self.evidence, (self.rules, 1)), (panes, 1), spacing=4))
        self._stack = QStackedLayout()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._body)
        top = row(label(tr_context("noun", "Practice"), "title"), 8, self.source, STRETCH, self.tally, 4, self.another)
        self.setLayout(column(top, self.notices, (self._stack, 1)))
        for key, act in (("F2", self.hint), ("F3", self.reveal), ("F4", self.draw_another)):
            QShortcut(QKeySequence(key), self, act, context=Qt.ShortcutContext.WindowShortcut)
        session.training_changed.connect(self._follow_session)
        session.query_changed.connect(self._follow_session)
        if self._kept.question and self._kept.attempt:
            self._show(self._kept.question, self._kept.attempt, focus=False)
        else:
            self._ask(focus=False)

    def _make_evidence(self) -> QWidget:
        self.evidence = Segments(tr("Information to show"), {"rows": tr("Rows"), "counts": tr("Counts and sums")})
        self.evidence.chosen.connect(self._show_evidence)
        self.table = CountingView(self.session, tr("Rows and counts"))
        sized(self.table.setMinimumHeight, 60)
        self.note, self.formula = label(role="muted", wrap=True), PlotView(self.session, tr("Formula"))
        self._tex = ""  # of the formula on show
        sized(self.note.setIndent, 8)
        sized(self.formula.setFixedHeight, 64)
        self.formula.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return card((self.table, 1000), self.note, self.formula, STRETCH, spacing=4, margin=4)

    def _make_calculation(self) -> QWidget:
        self._holder = column()
        self._sign, self.told, self.advice = QLabel(), label(role="strong", wrap=True), label(wrap=True)
        self._feedback = named(QFrame(), "notice")
        words = column(self.told, self.advice, STRETCH, spacing=2)
        self._feedback.setLayout(row(column(self._sign, STRETCH), (words, 1), margin=9))
        sized(self._feedback.setMinimumHeight, 72)
        hint = button(tr("Hint (F2)"), self.hint, "lightbulb", "link")
        reveal = button(tr("Show the answer (F3)"), self.reveal, "eye", "link")
        self.markups = QMenu(self)
        for markup, title in MARKUPS.items():
            self.markups.addAction(title, partial(self._copy_as, markup))
        self._copy = button(
            "", self._offer_copy, "copy", "quiet", tr("Copy the calculation as text, Markdown or LaTeX")
        )
        tools = row(hint, reveal, STRETCH, self._copy)
        return card((scrolling(self._holder), 1), self._feedback, tools, spacing=4, margin=10)

    def _offer_copy(self) -> None:
        self.markups.popup(self._copy.mapToGlobal(self._copy.rect().bottomLeft()))

    def _copy_as(self, markup: str) -> None:
        if self.sheet is not None:
            exports.copy_grid_as(self.session, self.sheet.attempt.working(), markup, tr("Calculation"))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_session()

    def _follow_session(self) -> None:
        basis = self.session.trained, self.session.training, self.session.query
        if self._kept.source != "own" or not self.isVisible():
            return
        if basis == self._kept.basis:
            self.notices.say([])
        elif (attempt := self._kept.attempt) and any(attempt.typed.values()) and attempt.following() is not None:
            self.notices.say([Message(_OUTDATED, False, (Fix(tr("Start again with the new numbers"), self._ask),))])
        else:
            self._ask(focus=False)

    def _choose(self, source: str) -> None:
        self._kept.source = source
        self.session.preferences.put(_LAST, source)
        self._ask(random.randrange(1, 10**9) if source.startswith("new ") else 0, focus=False)

    def draw_another(self) -> None:
        self._ask(random.randrange(1, 10**9))

    def _ask(self, number: int = 0, focus: bool = True) -> None:
        session, kept = self.session, self._kept
        kept.question = kept.attempt = None
        kept.basis = (session.trained, session.training, session.query) if kept.source == "own" else None
        self.notices.say([])
        if kept.source != "own":
            make = partial(_built_in_question, kept.source, number)
        elif session.trained is not None and not session.training:
            make = partial(question_on_project, session.trained, session.query, number)
        else:
            session.jobs.drop(self, "question")
            self._say_no_model()
            return
        session.jobs.start(
            self,
            "question",
            make,
            lambda made: self._show(made, Attempt(made.exercise), focus),
            refused=self._decline,
        )

    def _say_no_model(self) -> None:
        session = self.session
        if session.state is None:
            opening = Fix(tr("Open a file…"), lambda: session.command_wanted.emit("open"))
            self._say(
                "table",
                tr("No table is open"),
                tr("Open a table to practise on it, or choose an example above."),
                opening,
            )
        elif session.training:
            self._say("hourglass-medium", tr("Training…"), tr("The question appears when the model is ready."))
        else:
            fix = Fix(tr("Go to Data"), lambda: session.page_wanted.emit("data"))
            self._say("warning", tr("There is no model yet"), str(session.refusal or tr("Training was stopped.")), fix)

    def _decline(self, error: NbguiError) -> None:
        change = Fix(tr("Go to Predict"), lambda: self.session.page_wanted.emit("predict"))
        self._say(
            "calculator",
            tr("This question cannot be calculated by hand"),
            str(error),
            Fix(tr("Use a random query"), self.draw_another),
            change,
        )

    def _say(self, symbol: str, title: str, text: str, *fixes: Fix) -> None:
        self._kept.question = self._kept.attempt = self.sheet = None
        self.tally.setText("")
        self.empty.say(symbol, title, text, *fixes)
        self._stack.setCurrentWidget(self.empty)

    def _show(self, asked: PracticeQuestion, attempt: Attempt, focus: bool) -> None:
        self._kept.question, self._kept.attempt = asked, attempt
        self.asking.setText(asked.text)
        self.rules.setText(asked.rules)
        self.evidence.buttons["rows"].setVisible(asked.rows is not None)
        self.evidence.select("rows" if asked.rows and asked.rows.length <= _COUNTABLE else "counts")
        clear(self._holder)
        self.sheet = sheet = AnswerSheet(attempt)
        self._holder.addWidget(sheet)
        sheet.show()
        sheet.entered.connect(self._enter)
        sheet.marked.connect(self._move_on)
        self._stack.setCurrentWidget(self._body)
        self.step = attempt.following()
        self._show_evidence()
        self._show_tally()
        self._tell("", tr("Fill in each box"), _HOW)
        if focus:
            sheet.control(self.step).setFocus()

    def _enter(self, step: Step | None) -> None:
        if self.sheet is not None and step is not self.step:
            self.step = step
            self._show_evidence()
            bring_into_view(self.sheet.control(step), 36)
            if (mark := self.sheet.attempt.marks.get(step)) is not None:
                self._tell(mark.state, mark.title, mark.text)

    def _move_on(self, step: Step | None) -> None:
        assert self.sheet is not None
        attempt = self.sheet.attempt
        mark, following = attempt.marks[step], attempt.following(step)
        if not mark.settled:
            if step is not None:
                self.sheet.boxes[step].selectAll()
        elif following is None and attempt.settled(None):
            self.another.setFocus()
        else:
            self._enter(following)
            self.sheet.control(following).setFocus()
        self._tell(mark.state, mark.title, mark.text)
        self._show_tally()

    def hint(self) -> None:
        if self.sheet is not None:
            step = self.step
            self._tell(
                "", step.name if step else tr("The prediction"), step.hint if step else tr("Compare the posteriors.")
            )
            self._show_evidence(pointing=True)

    def reveal(self) -> None:
        if self.sheet is not None:
            self.sheet.attempt.reveal(self.step)
            self.sheet.show_mark(self.step)
            self._move_on(self.step)

    def _tell(self, state: str, title: str, text: str) -> None:
        symbol, tone = mark_icon(state)
        show_icon(self._sign, symbol, 18, tone)
        self.told.setText(title)
        self.advice.setText(text)
        set_style(self._feedback, "tone", "warning" if state == "wrong" else state)

    def _show_tally(self) -> None:
        assert self.sheet is not None
        attempt = self.sheet.attempt
        steps, right, shown = len(attempt.exercise.asked) + 1, attempt.count("right"), attempt.count("shown")
        finished = right + shown == steps
        facts = [tr("Finished")] if finished else []
        facts.append(
            tr_plural("{correct} of {count} step correct", "{correct} of {count} steps correct", steps, correct=right)
        )
        if shown:
            facts.append(tr_plural("{count} answer shown", "{count} answers shown", shown))
        self.tally.setText(" · ".join(facts))
        set_style(self.tally, "role", "good" if finished else "small")

    def _show_evidence(self, *_: object, pointing: bool = False) -> None:
        """``pointing`` brings out the rows that the step counts."""
        if (asked := self._kept.question) is None:
            return
        step, lines = self.step, asked.exercise.lines
        line = asked.exercise.line_of(step) if step else lines[-1]
        rows = asked.rows_for(step) if pointing and step else asked.rows
        in_rows = rows is not None and self.evidence.key == "rows"
        if rows and in_rows:
            self.table.show_rows(rows, list(rows.headers).index(asked.trained.model.target))
            self.table.bring_into_view(line.term.likelihood.columns[0] if line.term else "")
        else:
            self.table.show_rows(line.facts.grid, None)
        styled(self.table, "height", lambda view: view.setMaximumHeight(view.natural_height() + px(10)))
        self.note.setText(line.facts.note)
        self.note.setVisible(bool(line.facts.note) and not in_rows)
        formula = next((each.formula for each in lines if each.formula and each.term is line.term), None)
        self.formula.setVisible(formula is not None)
        if formula is not None and formula.general != self._tex:
            self._tex = formula.general
            self.formula.show_figure(later("equation.banner_figure", f"f(x)={formula.general}"))

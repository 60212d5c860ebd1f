"""An explained prediction: the verdict, the calculation, and a closer look at the whole or at one line."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QMenu, QScrollArea, QSizePolicy, QStackedWidget, QWidget

from nbgui.data.table import Table
from nbgui.engine.explain.explanation import SHARED_COLUMNS, Explanation, explain_row
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.common.descriptions import Part, TextSpan
from nbgui.figures import later
from nbgui.language import localised
from nbgui.messages import tr, tr_context, tr_plural
from nbgui.progress import Progress
from nbgui.project.state import GivenState
from nbgui.project.trained import Trained
from nbgui.reports.breakdown import Breakdown, BreakdownLine
from nbgui.ui.present.presenter import Presenter
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, button, card, column, label, row, scrolling, split
from nbgui.ui.widgets.cut_note import CutNote
from nbgui.ui.widgets.fields import Choice, Segments
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notation import NotationSwitch
from nbgui.ui.widgets.notices import Fix, Message, Notices, messages_for
from nbgui.ui.widgets.pinned_lines import PinnedLines
from nbgui.ui.widgets.plot_view import PlotView
from nbgui.ui.widgets.restyle import on_restyle, sized
from nbgui.ui.widgets.rigid_card import RigidCard
from nbgui.ui.widgets.rows_panel import RowsPanel
from nbgui.ui.widgets.shaded_text import ShadedText
from nbgui.ui.widgets.theme import px
from nbgui.ui.widgets.verdict import Verdict
from nbgui.wording import class_choices, joined_sentences

_LOOKS = {"words": tr("Words"), "waterfall": tr("Waterfall"), "line": tr("One line")}
_HINT = tr("Click a number in the calculation to see where it comes from.")
_NO_ROOM = "\N{ZERO WIDTH SPACE}"  # a cut hint would be worse than none
_ROOM_FOR_TWO = 1300  # pixels of width, from which the closer look stands beside the calculation
_ROOM_FOR_TITLES = 640  # pixels of width, below which a line's title wraps
_SHORT_TITLE = 20  # characters; wrapping these would cost more lines than it shows words
_ROOM_FOR_TOOLS = 400  # pixels beside the title, with the notations in whole words
_SIDE_BY_SIDE = 3  # classes; any other can be chosen as the rival


class ExplanationPanel(QWidget):
    def __init__(self, session: Session, matcher: QWidget | None = None) -> None:
        """``matcher`` is one more closer look, which its page keeps up to date."""
        super().__init__()
        self.setObjectName("explanation")
        self._session, self._matcher, self._unfolded = session, matcher, False
        self._trained: Trained | None = None
        self.breakdown: Breakdown | None = None
        self._laid_out_for = (0, False)
        self._open_groups: set[tuple[str, ...]] = set()
        self._opened: tuple[int, int | None] = (0, None)  # the line that is looked at, and the class
        self.verdict, self.notices = Verdict(), Notices(at_first=1)
        self.notation = NotationSwitch(session)
        self.notation.chosen.connect(self._lay_out)
        self.rival = Choice(tr("Compare with"), width=15)
        self.rival.chosen.connect(self._lay_out)
        self.table = GridView(session, tr("Calculation"), sortable=False, stretch=-1)
        sized(self.table.verticalHeader().setDefaultSectionSize, 24)
        self._totals = PinnedLines(session, self.table)
        self.cut, self._classes_cut = CutNote(self.table), label(role="small", wrap=True)
        self.table.picked.connect(self._open_line)
        self.look = Segments(tr("Details"), _LOOKS | ({"match": tr("Match my answer")} if matcher else {}))
        self.look.select("")
        self.look.chosen.connect(self._show_closer)
        self.plot, self.rows, self._closer = PlotView(session, tr("Waterfall")), RowsPanel(session), QStackedWidget()
        self.words = ShadedText()
        self.words.picked.connect(self._open_part)
        for view in (self.plot, self.rows, self.words, *filter(None, [matcher])):
            self._closer.addWidget(view)
        self.footer = column()
        save = button("", self.plot.save, "download-simple", "quiet", tr("Save the plot as PNG, SVG or PDF"))
        self._closer.currentChanged.connect(lambda: save.setVisible(self._closer.currentWidget() is self.plot))
        self.hint = ElidedLabel(role="small", lines=1)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        controls = row(self.look, (self.hint, 1), self.rival, save)
        self.markups = self.table.offer_markups(QMenu(self), whole=True)
        self._copy = button(
            "", self._offer_copy, "copy", "quiet", tr("Copy the calculation as text, Markdown or LaTeX")
        )
        self._present = button(
            tr_context("verb: show as slides", "Present"),
            self.present,
            "projector-screen",
            "quiet",
            tr("Show in full screen, one line at a time (Shift+F5)"),
        )
        self.more = QMenu(self)
        self.more.addAction(tr("Show &logs"), partial(self.notation.choose, "logs"))
        self.more.addAction(tr_context("verb: show as slides", "&Present"), self.present)
        self._more = button("", self._offer_more, "dots-three-bold", "quiet", tr("Logs and Present"))
        self._more.hide()
        self._tools = row(self.notation, STRETCH, self._copy, self._present, self._more, spacing=2)
        self._head = row((self.verdict, 1), self._tools, spacing=12)
        top = RigidCard(
            self._head,
            self.notices,
            (column((self.table, 100), self._totals, STRETCH, spacing=0), 1),
            self._classes_cut,
            self.footer,
            spacing=4,
            margin=10,
        )
        self._panes = split((top, 9), (card(controls, (self._closer, 1), spacing=2, margin=8), 5))
        self.setLayout(column(self._panes))
        sized(self.rival.setMinimumWidth, 64)
        sized(self.setMinimumWidth, 320)  # its words give way first
        on_restyle(self, "words", lambda panel: panel.resizeEvent(None))
        self.table.horizontalScrollBar().rangeChanged.connect(self._name_hidden_classes)
        self.table.horizontalScrollBar().valueChanged.connect(self._name_hidden_classes)

    def scrolled(self) -> QScrollArea:
        """For a place beside a list, whose own controls must not be pushed off a short window."""
        area = scrolling(self)
        sized(area.setMinimumWidth, 332)
        return area

    def heightForWidth(self, width: int) -> int:
        """As for a ``Page``."""
        return self.minimumSizeHint().height()

    def resizeEvent(self, event: object) -> None:
        wide = self.width() >= px(_ROOM_FOR_TWO)
        if wide != (self._panes.orientation() == Qt.Orientation.Horizontal):
            self._panes.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)
            self._panes.setSizes([8_000, 6_000] if wide else [9_000, 5_000])
        narrow = self.width() < px(540 if self.rival.isHidden() else 600)
        longest = max(map(len, self._trained.model.classes)) if self._trained else 0
        room = self.width() - px(10 * min(max(longest - 16, 0), 24))  # long names of classes come first
        beside_title = self.width() - max(self._title_width(), self.verdict.title.least_width())
        tools = self.notation.whole_width() + px(125)
        crowded = room < px(540) or beside_title < max(px(_ROOM_FOR_TOOLS), tools)
        self.notation.abbreviate({"fractions": "½", "decimals": localised("0.5"), "logs": "ln"} if crowded else {})
        self.look.abbreviate(
            {
                "waterfall": tr_context("short for Waterfall", "Steps"),
                "line": tr_context("of a calculation", "Line"),
                "match": tr_context("verb: find my answer", "Match"),
            }
            if narrow
            else {}
        )
        present = " " + tr_context("verb: show as slides", "Present")
        has_room = room >= px(620) and (
            crowded or beside_title >= tools + self.fontMetrics().horizontalAdvance(present)
        )
        self._present.setText(present if has_room else "")
        head = self.verdict.minimumSizeHint().width() + self._tools.minimumSize().width() + px(32)
        stacked = self.width() < head or (longest > 16 and room < px(360))
        self._head.setDirection(QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight)
        if event is not None and self.breakdown is not None and self._laid_out_for != self._room():
            self._lay_out()

    def _title_width(self) -> int:
        """It goes by the longest class, so that the tools keep their size from one query to the next."""
        if self._trained is None:
            return 0
        model = self._trained.model
        return self.verdict.title.fontMetrics().horizontalAdvance(f"{model.target} = {max(model.classes, key=len)}")

    def _room(self) -> tuple[int, bool]:
        """Return how many classes fit, and whether the lines' titles must wrap."""
        return self._room_for_classes(), self.width() < px(_ROOM_FOR_TITLES)

    def _room_for_classes(self) -> int:
        """Two with their names say more than four without."""
        classes = self._trained.model.classes if self._trained else ()
        if len(classes) <= _SIDE_BY_SIDE:
            return len(classes)
        each = px(85 if max(map(len, classes)) <= 16 else 115)
        most = _SIDE_BY_SIDE + (len(classes) == _SIDE_BY_SIDE + 1)
        return min(max((self.width() - px(300)) // each, 2), most)

    def _name_hidden_classes(self) -> None:
        if self.breakdown is None:
            return
        table, columns = self.table, range(1, len(self.breakdown.labels) + 1)
        edges = [
            (table.columnViewportPosition(c), table.columnViewportPosition(c) + table.columnWidth(c)) for c in columns
        ]
        hidden = sum(left < 0 or right - px(8) > table.viewport().width() for left, right in edges)
        no_room = tr_plural(
            "There is no room for {count} more class. Press → or choose Decimals.",
            "There is no room for {count} more classes. Press → or choose Decimals.",
            hidden,
        )
        narrow = no_room if hidden else ""
        self._classes_cut.setText(joined_sentences((narrow, self.breakdown.classes_left_out)))
        self._classes_cut.setVisible(bool(self._classes_cut.text()))

    def show_explanation(
        self, trained: Trained, explanation: Explanation, messages: list[Message], row_number: int | None = None
    ) -> None:
        """``messages`` come from ``explanation_messages``, which is best called in a job."""
        if self._trained is None or self._trained.model.classes != trained.model.classes:
            names = {
                label: tr("Against {class_name}", class_name=name)
                for label, name in enumerate(class_choices(trained.model.classes))
            }
            self.rival.offer({None: tr("Against second place")} | names)
        self._trained, self._explanation = trained, explanation
        self.rival.setVisible(len(trained.model.classes) > 2)
        self._present.setVisible(not trained.model.tuned)
        self._more.setVisible(trained.model.tuned)
        self.notation.follow(trained.model)
        self.verdict.show_explanation(explanation, row_number)
        self.resizeEvent(None)
        self.notices.say(messages)
        self._lay_out()

    def show_row(self, trained: Trained, table: Table, index: int) -> None:
        session = self._session

        def work(progress: Progress) -> tuple[Trained, Explanation, list[Message]]:
            explanation = explain_row(trained.model, table, index).worked_out()
            return trained, explanation, explanation_messages(session, trained, explanation)

        self._session.jobs.start(self, "row", work, lambda found: self.show_explanation(*found, index + 1))

    def show_rows(self) -> RowsPanel:
        """Bring the rows forward, for the caller to fill."""
        self.look.select("")
        self.hint.setText("")
        self._closer.setCurrentWidget(self.rows)
        return self.rows

    def present(self) -> None:
        if self._trained is not None and self.breakdown is not None:
            Presenter(self, self._session, self._trained, self.breakdown).present()

    def _offer_copy(self) -> None:
        self.markups.popup(self._copy.mapToGlobal(self._copy.rect().bottomLeft()))

    def _offer_more(self) -> None:
        self.more.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _lay_out(self) -> None:
        if self._trained is None:
            return
        explanation, rival = self._explanation, self.rival.key
        self._laid_out_for = most_classes, wraps = self._room()
        labels = None
        if len(explanation.ranking) > most_classes:
            labels = list(
                dict.fromkeys([explanation.ranking[0], *([] if rival is None else [rival]), *explanation.ranking])
            )
        labels = labels and labels[:most_classes]
        self.breakdown = Breakdown(
            explanation, self.notation.notation, labels, rival, self._unfolded, self._open_groups
        )
        grid = self.breakdown.grid()
        has_text = any(field.takes == "text" for field in explanation.model.form)
        wraps &= not has_text  # the closer look has the whole text
        wraps &= any(len(line.title) > _SHORT_TITLE for line in self.breakdown.lines[: self.breakdown.factors])
        self.table.show_grid(replace(grid, sentences=(0,)) if wraps else grid)
        self._totals.pin(self.breakdown.factors)
        self._name_hidden_classes()
        self.look.buttons["words"].setVisible(has_text)
        if not self.look.key or (self.look.key == "words" and not has_text):
            self.look.select("words" if has_text else "waterfall")
        self._show_closer()

    def _open_line(self, line: int, index: int) -> None:
        breakdown = self.breakdown
        assert breakdown is not None
        group = breakdown.lines[line].group if line < breakdown.factors else None
        if group is not None:
            self._open_groups ^= {group}
            self.look.select("waterfall" if self.look.key == "line" else self.look.key)  # the lines have moved
            self._lay_out()
            self.table.updateGeometries()
            last_member = line + len(breakdown.lines[line].members) * (group in self._open_groups)
            for shown in (last_member, line):
                self.table.scrollTo(self.table.model().index(shown, 0))
            return
        if line < breakdown.factors and breakdown.lines[line].folds:
            self._unfolded = not self._unfolded
            self._lay_out()
            self.table.updateGeometries()  # or it does not know yet how far it can scroll
            self.table.scrollTo(self.table.model().index(line, 0), GridView.ScrollHint.PositionAtTop)
            return
        is_factor = line < len(breakdown.lines) and not breakdown.lines[line].is_subtotal
        if is_factor:
            self._opened = line, breakdown.labels[index - 1] if 0 < index <= len(breakdown.labels) else None
        self.look.select("line" if is_factor else "waterfall")
        self._show_closer()

    def _open_part(self, part: Part) -> None:
        assert self.breakdown is not None
        line = next((at for at, each in enumerate(self.breakdown.lines) if each.log is part.log_likelihood), 0)
        self.table.go_to(line)

    def _show_closer(self) -> None:
        breakdown, trained = self.breakdown, self._trained
        if breakdown is None or trained is None:
            return
        self.hint.setText(_HINT if self.look.key in ("words", "waterfall") else "", brief=_NO_ROOM)
        if self.look.key == "match" and self._matcher is not None:
            self._closer.setCurrentWidget(self._matcher)
            return
        if self.look.key == "words":
            texts = (term.working.spans for term in breakdown.explanation.terms if term.working.spans)
            marks = [mark for text in texts for mark in (*text, TextSpan("\n", "gap"))]
            self.words.show_marks(marks[:-1], trained.model.classes, (breakdown.leader, breakdown.rival))
            self._closer.setCurrentWidget(self.words)
            return
        if self.look.key == "waterfall":
            pair, by_size = (breakdown.leader, breakdown.rival), breakdown.notation == "odds"
            self._draw(tr("Waterfall"), "waterfall.waterfall_figure", breakdown.explanation, *pair, by_size)
            return
        index, chosen = self._opened
        line = breakdown.lines[min(index, len(breakdown.lines) - 1)]
        self._show_line(trained, breakdown, line, chosen if chosen in breakdown.labels else None)

    def _show_line(self, trained: Trained, breakdown: Breakdown, line: BreakdownLine, chosen: int | None) -> None:
        term = line.terms[0] if line.terms else None
        if chosen is None:
            self.hint.setText(breakdown.ratio_working(line), brief=_NO_ROOM)
        if term is not None and term.working.formula is not None and not line.is_part:
            wanted = (chosen, breakdown.leader, breakdown.rival, *breakdown.explanation.ranking)
            labels = [label for label in dict.fromkeys(wanted) if label is not None]
            self._draw(line.title, "working.working_figure", trained.model, term, trained.problem, labels)
        else:
            self._closer.setCurrentWidget(self.rows)
            self.rows.trace(trained, term.likelihood if term else None, chosen, line.level, line.absent)

    def _draw(self, name: str, figure: str, *arguments: object) -> None:
        self._closer.setCurrentWidget(self.plot)
        self.plot.setAccessibleName(name)
        self.plot.show_figure(later(figure, *arguments))


def explanation_messages(session: Session, trained: Trained, explanation: Explanation) -> list[Message]:
    messages = [
        Message(note.text, explanation.winner is None or note.is_warning) for note in explanation.verdict_notes()
    ]
    if explanation.vetoes:
        can_learn = trained.problem is not None or isinstance(trained.state, GivenState)
        fixable = can_learn and explanation.smoothing_would_help and not trained.state.settings.smoothing.amount
        smooth = Fix(
            tr("Add 1 to every count"), partial(session.change_convention, tr("change of smoothing"), alpha=1.0, m=None)
        )
        messages[0] = Message(messages[0].text, True, (smooth,) if fixable else ())
    for name in explanation.rejected if trained.problem is not None else ():
        if _has_known_words(explanation, name):
            as_text = Fix(tr("Count its words"), partial(session.change_kinds, {name: KINDS["text"]}))
            messages.append(
                Message(
                    tr("{column:quoted} is read as categories, so only a whole cell can match.", column=name),
                    True,
                    (as_text,),
                )
            )
    for name in explanation.model.steps.derived:
        if explanation.inputs is not None and name in explanation.inputs.names and session.query.get(name):
            formula = Fix(tr("Use the formula"), partial(_forget, session, name))
            messages.append(
                Message(
                    tr("{column:quoted} is set by hand, so its formula is not used.", column=name), True, (formula,)
                )
            )
    # That terms share columns is the tip of their sum's line, since a notice would take the room of two lines.
    caveats = explanation.caveats(explanation.ranking[: _SIDE_BY_SIDE + 1])
    return [*messages, *messages_for(note for note in caveats if note.kind is not SHARED_COLUMNS)]


def _forget(session: Session, name: str) -> None:
    session.ask({**session.query, name: ""})


def _has_known_words(explanation: Explanation, column: str) -> bool:
    """An exercise's few short texts can pass for categories."""
    field, words = explanation.model.fields[column], explanation.query[column].text(0).lower().split()
    levels = [level.lower().split() for level in field.choices[:50]] if field.takes == "choice" else []
    wordy = sum(map(len, levels)) > 2 * len(levels)
    return wordy and len(words) > 1 and any(set(words) & set(level) for level in levels)

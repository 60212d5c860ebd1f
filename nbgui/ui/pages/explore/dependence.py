"""Where the naive assumption fails: a map of dependence within classes, and its strongest pairs in words."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from nbgui.engine.diagnostics.dependence import Dependence, Pair, dependence
from nbgui.figures import later
from nbgui.project.state import TableState
from nbgui.reports.tuning import linking_text
from nbgui.ui.pages.explore.view import ScoredQuery, View
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import (
    STRETCH,
    Choice,
    ElidedLabel,
    button,
    card,
    clear,
    column,
    holding,
    label,
    row,
    scrolling,
    without_mnemonic,
)
from nbgui.ui.widgets.plot_view import PlotView
from nbgui.ui.widgets.restyle import sized
from nbgui.wording import counted, shortened

_LENGTHS = {most: f"Top {most} columns" for most in (12, 25, 40)}
_MOST_PAIRS = 20
_IDEA = "Naive Bayes assumes that, once the class is known, one column says nothing about another."


def pair_line(pair: Pair, action: QWidget) -> QLayout:
    names = label(f"{shortened(pair.first, 30)} and {shortened(pair.second, 30)}", "strong", wrap=True)
    words = f"are {pair.words}" if pair.sure else f"look {pair.words}, but it may be chance"
    figure = label(f"{pair.strength:.2f}", "strong" if pair.sure else "muted")
    return row((column(names, label(words, "small", wrap=True), spacing=0), 1), figure, action)


class DependenceView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: Dependence | None = None
        self.plot, self.hint = PlotView(session, "Dependence within classes"), ElidedLabel(role="small")
        self.plot.hovered.connect(self._point_at)
        self.plot.pressed.connect(self._offer_join)
        self.length = Choice("Columns shown", _LENGTHS)
        self.length.chosen.connect(self._measure)
        self._pairs, self.advice = column(spacing=10), label(wrap=True)
        self._compare = button("Compare the models…", partial(session.command_wanted.emit, "model types"), "scales")
        pairs = scrolling(column(self._pairs, STRETCH))
        side = card(
            label("Strongest pairs", "heading"), label(_IDEA, "small", True), (pairs, 1), self.advice, self._compare
        )
        sized(side.setFixedWidth, 350, scale=theme.side)
        self.set_parts(holding(row((card((self.plot, 1), self.hint, margin=10), 1), side, spacing=10)), self.length)

    def follow(self, scene: ScoredQuery, before: ScoredQuery | None) -> None:
        if before is None:
            self._measure()

    def _measure(self) -> None:
        assert self.scene is not None
        trained = self.scene.trained
        if not isinstance(trained.state, TableState):
            text = f"Dependence is measured on rows, but {trained.state.why_no_rows}. Open a table to measure it."
            self.show_empty("table", trained.state.no_rows_title, text)
            return
        assert trained.importances is not None
        work = partial(dependence, trained.model, trained.require_problem(), trained.importances, self.length.key)
        self.work_out("Measuring dependence", work, self._show)

    def _show(self, found: Dependence) -> None:
        assert self.scene is not None
        self.found, tuned = found, self.scene.trained.model.tuned
        if len(found.columns) < 2:
            text = f"It takes two columns of categories or numbers, and this model has {len(found.columns) or 'none'}."
            self.show_empty("link-break", "No pair of columns to compare", f"{text} Texts are not measured.")
            return
        self.show_body()
        self.length.setVisible(found.candidates > min(_LENGTHS))
        self.plot.show_figure(later("maps.dependence_figure", found))
        clear(self._pairs)
        for pair in found.pairs[:_MOST_PAIRS]:
            self._pairs.addLayout(pair_line(pair, self._join_button(pair.first, pair.second)))
        if not found.pairs:
            self._pairs.addWidget(label("Every pair is all but independent.", "good", True))
        linked = any(pair.sure for pair in found.pairs)
        advice = "These rows show no link beyond what chance could give." * bool(found.pairs)
        if self.scene.trained.model.links:
            advice = linking_text(self.scene.trained.model, self.scene.trained.importances)
        elif linked and tuned:
            advice = "This model is tuned, so its weights already discount columns that repeat each other."
        elif linked:
            advice = "Linked columns count the same evidence twice, which can make the textbook model too sure."
        self.advice.setText(advice)
        self._compare.setVisible(linked and not tuned)
        self._point_at(None)

    def _point_at(self, spot: tuple[float, float] | None) -> None:
        if (found := self.found) is None:
            return
        text = f"Cramér's V within classes, on {counted(found.rows, 'row')}."
        if found.candidates > len(found.columns):
            text += f" These {len(found.columns)} of {found.candidates:,} columns separate the classes best."
        if np.isnan(found.strengths).any():
            text += " A dash: nothing varies."
        if spot and (places := self._places_at(*spot)):
            first, second = places
            strength = found.strengths[first, second]
            told = f"{strength:.2f}" if strength >= 0 else "they never both vary within a class"
            text = f"{found.columns[first]} and {found.columns[second]}: {told}. Click to join them."
        self.hint.setText(text)

    def _places_at(self, x: float, y: float) -> tuple[int, int] | None:
        first, second = round(x), round(y) + 1
        return (first, second) if self.found and 0 <= first < second < len(self.found.columns) else None

    def _is_joined(self, *names: str) -> bool:
        return self.session.state is not None and {*names} in map(set, self.session.state.settings.joins)

    def _join_button(self, *names: str) -> QWidget:
        joined = self._is_joined(*names)
        tip = "Take their joint term out" if joined else "Tune the model, with a term that counts the two together"
        return button(
            "Part" if joined else "Join", partial(self.session.set_joined, names, not joined), role="link", tip=tip
        )

    def _offer_join(self, x: float, y: float) -> None:
        if self.found is not None and (places := self._places_at(x, y)):
            names = tuple(self.found.columns[at] for at in places)
            menu, joined = QMenu(self), self._is_joined(*names)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            title = f"{'Part' if joined else 'Join'} {' and '.join(map(shortened, names))}"
            menu.addAction(without_mnemonic(title), partial(self.session.set_joined, names, not joined))
            menu.popup(QCursor.pos())

    def save(self) -> None:
        self.plot.save()

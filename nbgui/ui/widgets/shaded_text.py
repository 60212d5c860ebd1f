"""A text with each word shaded by the class that it favours."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from nbgui.engine.likelihoods.common.descriptions import TextSpan
from nbgui.messages import tr, tr_context
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import tooltip
from nbgui.ui.widgets.restyle import on_restyle
from nbgui.ui.widgets.theme import px
from nbgui.wording import factor_text, shortened_apart

_SKIPPED = {"removed": tr_context("a word of a text", "removed"), "unknown": tr_context("a word of a text", "unknown")}
_MOST_MARKS = 4_000
_FULL_SHADE = 1.0  # the least log ratio that gets it, so that weak evidence looks weak
_UNDERLINES = (QTextCharFormat.UnderlineStyle.NoUnderline, QTextCharFormat.UnderlineStyle.SingleUnderline)


def _favoured_class(mark: TextSpan, pair: tuple[int, int] | None) -> tuple[int, float]:
    """The favoured class, and its lead over the next. A ``pair`` is compared as the word's line in the table does."""
    log = mark.part.log_likelihood if pair and mark.part else mark.log_likelihood
    if log is None:
        return 0, 0.0
    second, first = sorted(pair or range(len(log)), key=log.__getitem__)[-2:]
    ahead, behind = log[[first, second]].tolist()
    return first, ahead - behind if ahead > behind else 0.0


class ShadedText(QTextBrowser):
    picked = Signal(object)  # the part behind a word

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(tr("The text, word by word"))
        self.marks: Sequence[TextSpan] = ()
        self._ends: list[int] = []
        self._classes: Sequence[str] = ()
        self._points: float | None = None
        self._pair: tuple[int, int] | None = None

    def enlarge(self, pixels: float) -> None:
        """To a size of its own, whatever the zoom."""
        self._points = 0.75 * pixels
        self.show_marks(self.marks, self._classes, self._pair)

    def show_marks(
        self, marks: Sequence[TextSpan], classes: Sequence[str], pair: tuple[int, int] | None = None
    ) -> None:
        on_restyle(self, "text", lambda view: view.show_marks(marks, classes, pair))
        self._classes, self._pair = classes, pair
        self.marks = shown = marks[:_MOST_MARKS]
        log_ratios = [_favoured_class(mark, pair) for mark in shown]
        longest = max([_FULL_SHADE, *(size for _, size in log_ratios if math.isfinite(size))])
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        labels = sorted({label for label, size in log_ratios if size})[:6]
        for label, name in zip(labels, shortened_apart([classes[label] for label in labels], 24), strict=True):
            self._write_key(cursor, name, self._shade(label, 0.7))
        for state, title in _SKIPPED.items():
            self._write_key(cursor, title, self._skipped(state))
        cursor.insertText("\n")
        spacing = cursor.blockFormat()
        spacing.setTopMargin(px(6))
        spacing.setLineHeight(120, 1)
        cursor.setBlockFormat(spacing)
        lengths = [cursor.position()]
        for mark, (label, size) in zip(shown, log_ratios, strict=True):
            style = self._skipped(mark.state)
            if size > 1e-9:
                style = self._shade(label, min(size / longest, 1))
                style.setToolTip(
                    tooltip(tr("{factor} for {class_name}", factor=factor_text(size), class_name=classes[label]))
                )
            style.setFontPointSize(self._points or px(11.5))
            start = cursor.position()
            cursor.insertText(mark.text, style)
            lengths.append(cursor.position() - start)
        if len(marks) > len(shown):
            rest = tr("The rest of the text is used too, and is in the table.")
            cursor.insertText(f" … {rest}", self._skipped("gap"))
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)  # or the view may open at the end
        self._ends = [*accumulate(lengths)]

    def _write_key(self, cursor: QTextCursor, text: str, style: QTextCharFormat) -> None:
        style.setFontPointSize(0.7 * self._points if self._points else px(9))
        cursor.insertText(text, style)
        cursor.insertText("    ", QTextCharFormat())

    def _shade(self, label: int, strength: float) -> QTextCharFormat:
        style, colour = QTextCharFormat(), QColor(theme.palette.of_class(label))
        colour.setAlphaF(0.1 + 0.55 * strength)
        style.setBackground(colour)
        # Colour is never the only cue, and among many classes the two that are compared may have similar ones.
        style.setUnderlineStyle(_UNDERLINES[label == max(self._pair) if self._pair else label % 2])
        return style

    def _skipped(self, state: str) -> QTextCharFormat:
        style = QTextCharFormat()
        style.setForeground(QColor(theme.palette.text if state == "counted" else theme.palette.muted))
        style.setFontStrikeOut(state == "removed")
        style.setFontItalic(state == "unknown")
        tips = {"removed": tr("Removed by the cleaning"), "unknown": tr("Not in the vocabulary, so it is skipped")}
        style.setToolTip(tips.get(state, tr("Favours no class") if state == "counted" else ""))
        return style

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = bisect_right(self._ends, self.cursorForPosition(event.position().toPoint()).position()) - 1
        if not self.textCursor().hasSelection() and 0 <= index < len(self.marks) and self.marks[index].part:
            self.picked.emit(self.marks[index].part)

"""Small builders for labels, buttons and layouts. All text that they take is plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import delete

from nbgui.line_breaks import broken_lines
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.icons import IconTone, icon, set_icon
from nbgui.ui.widgets.restyle import sized, styled
from nbgui.ui.widgets.theme import px
from nbgui.ui.widgets.timers import call_later
from nbgui.wording import width_in_letters

if TYPE_CHECKING:  # PySide makes a class as it is imported, and the start page needs none of these
    from PySide6.QtWidgets import QAbstractItemView, QSplitter

Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)
STRETCH = None
_ROOMY_HEIGHT = 640  # pixels
_TOOLTIP_WIDTH = 70  # letters; Qt does not wrap plain text
# In a box: a widget or a layout, alone or with its share of the spare room; a gap; or STRETCH.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None


def tooltip(text: str) -> str:
    """Plain text, since a screen reader says a tooltip's tags aloud.

    Qt guesses whether a tooltip is markup, so an invisible joiner breaks whatever looks like it.
    """
    lines = map(_wrapped_for_tooltip, text[:1500].splitlines())
    return "\n".join(lines).replace("<", "<\u2060").replace("&lt;", "&\u2060lt;")


def _wrapped_for_tooltip(line: str) -> str:
    if width_in_letters(line) == len(line):
        return textwrap.fill(line, _TOOLTIP_WIDTH, break_on_hyphens=False)
    return "\n".join(broken_lines(line, lambda start: width_in_letters(start) <= _TOOLTIP_WIDTH, len(line)))


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def named(widget: Widget, name: str) -> Widget:
    """Give a widget the name that the style sheet knows it by."""
    widget.setObjectName(name)
    return widget


def set_style(widget: QWidget, name: str, value: str) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        sized(made.setMinimumWidth, 40)  # or one very long word would widen the window
    return made


def elided(metrics: QFontMetrics, text: str, width: int, keeps: int = 0) -> str:
    """Cut to ``width``. The last ``keeps`` characters give way last, but leave the rest a third."""
    right = Qt.TextElideMode.ElideRight
    if not keeps or metrics.horizontalAdvance(text) <= width:
        return metrics.elidedText(text, right, width)
    start = text[:-keeps]
    end = metrics.elidedText(text[-keeps:], right, width - min(metrics.horizontalAdvance(start) + 1, width // 3))
    return metrics.elidedText(start, right, width - metrics.horizontalAdvance(end)) + end


class ElidedLabel(QLabel):
    """A line that ends in … where it does not fit. Small print first takes a second line."""

    def __init__(self, text: str = "", role: str = "", lines: int = 0) -> None:
        super().__init__()
        self._most_lines, self._wanted_lines = lines or (2 if role in ("small", "muted") else 1), 1
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str, keeps: int = 0, brief: str = "") -> None:
        """``brief`` is shown in its place where it does not fit."""
        self._keeps, self._brief = keeps, brief
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text))
        if self.isVisible():  # it does not shrink, or a hint that follows the pointer would shake the page
            self._want_lines(at_least=self._wanted_lines)

    def resizeEvent(self, event: object) -> None:
        self._want_lines()

    def showEvent(self, event: object) -> None:
        self._want_lines()

    def least_width(self) -> int:
        """Return the width of the brief text, which is 0 if there is none."""
        return self.fontMetrics().horizontalAdvance(self._brief)

    def _want_lines(self, at_least: int = 1) -> None:
        is_short = theme.zoom > 1 and self.window().height() < px(_ROOMY_HEIGHT)
        most = 1 if is_short else self._most_lines  # on a projector, the numbers need the room
        wanted = max(len(self._lines(most)), at_least)
        if wanted != self._wanted_lines:
            self._wanted_lines = wanted
            call_later(self, self.updateGeometry)  # a layout that is at work would not notice

    def _lines(self, most: int) -> list[str]:
        advance, width = self.fontMetrics().horizontalAdvance, self.width() + 1
        if advance(self.text()) <= width:
            return [self.text()]
        if self._brief or self._keeps or most <= 1:
            return [self._brief or self.text()]
        return broken_lines(self.text(), lambda line: advance(line) <= width, most)

    def shown_lines(self) -> list[str]:
        """Return the lines for which there is room, before they are cut."""
        return self._lines(min(self._wanted_lines, self.height() // self.fontMetrics().height()))

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumSizeHint().height())

    def minimumSizeHint(self) -> QSize:
        more = (self._wanted_lines - 1) * self.fontMetrics().lineSpacing()
        return QSize(px(30), super().minimumSizeHint().height() + more)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, width = self.fontMetrics(), self.width() + 1
        text = "\n".join(elided(metrics, line, width, self._keeps) for line in self.shown_lines())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def icon_label(name: str, size: int, tone: IconTone = "muted") -> QLabel:
    made = QLabel()
    show_icon(made, name, size, tone)
    return made


def show_icon(target: QLabel, name: str, size: int, tone: IconTone) -> None:
    def paint(each: QLabel) -> None:
        each.setPixmap(icon(name, tone).pixmap(QSize(px(size), px(size)), each.devicePixelRatioF()))

    styled(target, "icon", paint)


def size_icon(target: QAbstractButton | QAbstractItemView, size: int) -> None:
    styled(target, "icon size", lambda each: each.setIconSize(QSize(px(size), px(size))))


_ICON_COLOURS: dict[str, IconTone] = {
    "primary": "on_accent",
    "link": "accent",
}  # by a button's role


def button(text: str, pressed: Callable[[], object], symbol: str = "", role: str = "", tip: str = "") -> QPushButton:
    """A button without text is named by its ``tip``."""
    made = QPushButton(without_mnemonic(f" {text}" if symbol and text else text))
    made.setProperty("role", role)
    made.setAccessibleName(text or tip)
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if symbol:
        set_icon(made, symbol, _ICON_COLOURS.get(role, "muted"))
        size_icon(made, 16)
    made.clicked.connect(_take_typing)
    made.clicked.connect(lambda: pressed())
    return made


def set_role(made: QPushButton, symbol: str, role: str) -> None:
    """Give a button with an icon another role."""
    set_style(made, "role", role)
    set_icon(made, symbol, _ICON_COLOURS.get(role, "muted"))


def _take_typing() -> None:
    """A click leaves the focus in its field, which would go on waiting for Enter."""
    from PySide6.QtWidgets import QLineEdit

    if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
        field.editingFinished.emit()


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margin: int) -> Box:
    gaps: dict[int, int] = {}
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, int):
            gaps[box.count()] = part
            box.addSpacing(0)
        elif isinstance(part, QLayout):
            box.addLayout(part, share)
        else:
            box.addWidget(part, share)
    sized(box.setSpacing, spacing)
    sized(box.setContentsMargins, *[margin] * 4)
    if gaps:
        styled(box, "gaps", partial(_set_gaps, gaps))
    return box


def _set_gaps(gaps: Mapping[int, int], box: QBoxLayout) -> None:
    for index, length in gaps.items():
        if (gap := box.takeAt(index)) is not None:
            delete(gap)
        box.insertSpacing(index, px(length))


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def card(*items: Item, spacing: int = 8, margin: int = 12) -> QFrame:
    made = named(QFrame(), "card")
    made.setLayout(column(*items, spacing=spacing, margin=margin))
    return made


def scrolling(content: QLayout | QWidget) -> QScrollArea:
    body = content if isinstance(content, QWidget) else named(holding(content), "plainBody")
    area = named(QScrollArea(widgetResizable=True), "plain")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(body)
    body.setAutoFillBackground(False)
    return area


def split(*parts: tuple[QWidget, int], across: bool = False) -> QSplitter:
    """Panes that the user can resize, each with its share of the room."""
    from PySide6.QtWidgets import QSplitter

    made = QSplitter(Qt.Orientation.Horizontal if across else Qt.Orientation.Vertical)
    sized(made.setHandleWidth, 10)
    made.setChildrenCollapsible(False)
    for index, (widget, share) in enumerate(parts):
        made.addWidget(widget)
        made.setStretchFactor(index, share)
    made.setSizes([1000 * share for _, share in parts])
    return made


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()
            continue
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        delete(item)  # neither Qt nor PySide frees an item that was taken

"""Tab follows the eye. Qt's own order is that of creation, which puts a form built from the model last."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget


def order_tabs(within: QWidget) -> None:
    for before, after in pairwise(list(_stops(within))):
        QWidget.setTabOrder(before, after)


def _stops(parent: QWidget) -> Iterator[QWidget]:
    shown = [each for each in parent.children() if isinstance(each, QWidget) and each.isVisible()]
    for widget in _as_read([each for each in shown if not each.isWindow()]):
        is_stop = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if is_stop:
            yield widget
        if not is_stop or isinstance(widget, QScrollArea):
            yield from _stops(widget)


def _as_read(widgets: list[QWidget]) -> list[QWidget]:
    """Cut into rows where a gap runs right across, else into columns, and so on within each part."""
    for start, size in ((QWidget.y, QWidget.height), (QWidget.x, QWidget.width)):
        parts: list[list[QWidget]] = []
        reached = 0
        for widget in sorted(widgets, key=start):
            if not parts or start(widget) >= reached:
                parts.append([])
            parts[-1].append(widget)
            reached = max(reached, start(widget) + size(widget))
        if len(parts) > 1:
            return [widget for part in parts for widget in _as_read(part)]
    return widgets

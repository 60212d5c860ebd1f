"""Scrolling on the Learn page under the zoom, where a lesson's steps and Next stay in sight."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from nbgui.ui.widgets.theme import px
from nbgui.ui.widgets.timers import call_later

_SETTLING_MS = 30  # nested layouts take several turns of the event loop


def bring_into_view(widget: QWidget, margin: int) -> None:
    """Scroll the areas around a widget to it, once the texts that have just changed have taken their room."""

    def scroll() -> None:
        around = widget.parentWidget()
        while around is not None:
            if isinstance(around, QScrollArea) and (content := around.widget()) is not None:
                # ensureWidgetVisible is content with the cursor of a box, and leaves the rest cut.
                middle = widget.mapTo(content, widget.rect().center())
                around.ensureVisible(middle.x(), middle.y(), 0, widget.height() // 2 + px(margin))
            around = around.parentWidget()

    call_later(widget, scroll, _SETTLING_MS)


class _Body(QWidget):
    def heightForWidth(self, width: int) -> int:
        """The scroll area would otherwise take the height that tables prefer for the least that they need."""
        layout = self.layout()
        assert layout is not None
        return layout.minimumHeightForWidth(width)


class ScrollingBody(QScrollArea):
    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        body = _Body()
        body.setLayout(layout)
        body.setObjectName("plainBody")
        self.setObjectName("plain")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(body)

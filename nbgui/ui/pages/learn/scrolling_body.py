"""The part of a lesson that scrolls under the zoom, while its steps and Next stay in sight."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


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

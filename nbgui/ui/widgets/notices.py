"""Messages in place, each with its mend; and what a page shows when it has nothing else."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from nbgui.ui.widgets.basics import STRETCH, button, clear, column, icon_label, label, row, scrolling
from nbgui.ui.widgets.restyle import sized
from nbgui.wording import counted


class Mend(NamedTuple):
    title: str
    apply: Callable[[], object]


class Message(NamedTuple):
    text: str
    warning: bool = False
    mends: tuple[Mend, ...] = ()


class Notice(QFrame):
    def __init__(self, message: Message) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setProperty("tone", "warning" if message.warning else "")
        symbol = icon_label("warning", 16, "warning") if message.warning else icon_label("info", 16, "accent")
        text = label(message.text, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        sized(text.setMinimumHeight, 24)
        mends = (button(mend.title, mend.apply, role="link") for mend in message.mends)
        layout = row(symbol, (text, 1), *mends)
        sized(layout.setContentsMargins, 10, 3, 6, 3)
        self.setLayout(layout)


class Notices(QWidget):
    """The first few messages, and the rest on request."""

    _MOST = 200

    def __init__(self, at_first: int = 2) -> None:
        super().__init__()
        self._at_first = at_first
        self._expanded = False
        self.messages: Sequence[Message] = ()
        self._box = column(spacing=4)
        self.setLayout(self._box)
        self.hide()

    def say(self, messages: Sequence[Message]) -> None:
        if messages == self.messages:
            return
        self.messages = messages
        self._fill()

    def _toggle(self) -> None:
        self._expanded = not self._expanded
        self._fill()

    def _fill(self) -> None:
        clear(self._box)
        more = len(self.messages) - self._at_first
        if self._expanded and more > 0:
            area = scrolling(column(*map(Notice, self.messages[: self._MOST]), STRETCH, spacing=4))
            sized(area.setFixedHeight, min(42 * len(self.messages), 190))
            self._box.addWidget(area)
            self._box.addLayout(row(button("Show fewer", self._toggle, role="link"), STRETCH))
        else:
            shown = list(self.messages[: self._at_first])
            if more > 0:
                opener = Mend(f"+{counted(more, 'note')}", self._toggle)
                shown[-1] = shown[-1]._replace(mends=(*shown[-1].mends, opener))
            for message in shown:
                self._box.addWidget(Notice(message))
        self.setVisible(bool(self.messages))


class EmptyState(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._box = column(spacing=10, margin=24)
        self.setLayout(self._box)

    def say(self, symbol: str, title: str, text: str, *mends: Mend) -> None:
        clear(self._box)
        picture, heading, body = (
            icon_label(symbol, 44, "accent"),
            label(title, "title"),
            label(text, "muted", True),
        )
        sized(body.setMaximumWidth, 560)
        buttons = [button(mend.title, mend.apply, role="" if index else "primary") for index, mend in enumerate(mends)]
        self._box.addStretch(2)
        for part in (picture, heading, body):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._box.addLayout(row(STRETCH, (part, 100), STRETCH))
        self._box.addLayout(row(STRETCH, *buttons, STRETCH))
        self._box.addStretch(3)

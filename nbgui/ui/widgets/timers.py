"""Calling something in a later turn of the event loop."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def call_later(owner: QObject, call: Callable[[], object], milliseconds: int = 0) -> None:
    """Make the call unless its owner is deleted first.

    ``QTimer.singleShot`` would then keep the call for ever, and with it a whole page or window.
    """
    timer = QTimer(owner, singleShot=True, interval=milliseconds)
    timer.timeout.connect(call)
    timer.timeout.connect(timer.deleteLater)
    timer.start()

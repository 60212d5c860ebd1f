"""macOS names a double-clicked file in an event, where other systems start the program with its name."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    """It overrides ``event``, since a filter on the application would run Python for every widget's events."""

    def __init__(self, arguments: list[str]) -> None:
        self._waiting: list[Path] = []
        self._open: Callable[[Path], object] = self._waiting.append
        super().__init__(arguments)

    def open_files_with(self, open_file: Callable[[Path], object]) -> None:
        """Pass on the files that the system has asked to open so far, and all later ones."""
        self._open = open_file
        while self._waiting:
            open_file(self._waiting.pop(0))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open(Path(event.file()))
            return True
        return super().event(event)

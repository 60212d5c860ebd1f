"""Starts the window."""

import os
import sys
import threading
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from nbgui.ui.shell.memory import look_after_memory
from nbgui.ui.shell.preferences import Preferences
from nbgui.ui.shell.window import Window
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.icons import application_icon

_SOON_NEEDED = ("nbgui.project.opening", "nbgui.ui.pages.predict.page", "nbgui.figures.sheet")


def make_application() -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        application = QApplication(sys.argv[:1])
    application.setApplicationName("nbgui")
    application.setDesktopFileName("nbgui")
    application.setStyle("Fusion")
    theme.load_fonts()
    # A job's Python code gives way to the window's after this long.
    sys.setswitchinterval(0.0001)
    look_after_memory(application)
    return application


def make_window(folder: Path | None = None) -> Window:
    """``folder`` holds the preferences; by default it is the user's own."""
    location = QStandardPaths.StandardLocation.AppConfigLocation
    preferences = Preferences(folder or Path(QStandardPaths.writableLocation(location)))
    theme.apply(preferences.theme, preferences.zoom)
    return Window(preferences)


def run(path: Path | None = None) -> int:
    application = make_application()
    window = make_window()
    sys.excepthook = lambda _kind, error, _trace: window.show_fault(error)
    window.show()
    QTimer.singleShot(0, lambda: application.setWindowIcon(application_icon()))
    if path is None:
        QTimer.singleShot(150, threading.Thread(target=_load_ahead, daemon=True).start)
    else:
        window.documents.open_path(path)
    status = application.exec()
    window.session.preferences.flush()
    # Work stuck inside a library would crash Python's own shutdown, and nothing is left to save.
    os._exit(status)


def _load_ahead() -> None:
    """Import the heavy libraries while the user reads the start page."""
    for name in _SOON_NEEDED:
        import_module(name)

"""Starts the window."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from nbgui.ui.shell.kept_tasks import TASK_SUFFIXES
from nbgui.ui.shell.loading_ahead import load_ahead
from nbgui.ui.shell.memory import collect_on_this_thread, keep_heap_small
from nbgui.ui.shell.open_events import Application
from nbgui.ui.shell.preferences import Preferences, usual_folder
from nbgui.ui.shell.window import Window
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.icons import application_icon
from nbgui.ui.widgets.timers import call_later
from nbgui.ui.window_language import restart_if_asked, translate_qt

if TYPE_CHECKING:
    from nbgui.ui.task.window import TaskWindow

_FIRST_PAINT_MS = 150  # what the start page can do without waits so long


def make_application() -> QApplication:
    keep_heap_small()
    application = QApplication.instance()
    if isinstance(application, QApplication):
        application.setStyle("Fusion")
    else:  # setStyle would make PySide build QStyle's 570 constants before the first paint
        application = Application([*sys.argv[:1], "-style", "Fusion"])
    application.setApplicationName("nbgui")
    application.setDesktopFileName("nbgui")
    theme.load_fonts()
    translate_qt(application)
    # A job's Python code gives way to the window's after this long.
    sys.setswitchinterval(0.0001)
    collect_on_this_thread(application)
    return application


def make_window(folder: Path | None = None) -> Window:
    """``folder`` holds the preferences; by default it is the user's own."""
    window = _unfinished_window(folder)
    window.finish()
    return window


def _unfinished_window(folder: Path | None = None) -> Window:
    return Window(_applied_preferences(folder))


def _applied_preferences(folder: Path | None = None) -> Preferences:
    preferences = Preferences(folder or usual_folder())
    theme.apply(preferences.theme, preferences.zoom)
    return preferences


class _Windows:
    """The windows without a parent. A task gets one of its own, unless the main window is open."""

    def __init__(self) -> None:
        self.made: list[Window | TaskWindow] = []

    def open(self, path: Path | None) -> None:
        main = next((each for each in self.made if isinstance(each, Window) and each.isVisible()), None)
        if main is None and path is not None and path.suffix.lower() in TASK_SUFFIXES:
            from nbgui.ui.task.window import TaskWindow

            self._show(TaskWindow(_applied_preferences(), path))
            return
        if main is None:
            main = _unfinished_window()
            self._show(main)
            call_later(main, main.finish, _FIRST_PAINT_MS)
            call_later(main, lambda: load_ahead(main, main.session.jobs), _FIRST_PAINT_MS)
            # The course comes first, so that a table which was double-clicked gets its defaults.
            main.course.resume(lambda: main.documents.open_path(path) if path else None)
            return
        if main.isMinimized():
            main.showNormal()
        if path is not None:
            main.documents.open_path(path)

    def _show(self, window: "Window | TaskWindow") -> None:
        self.made.append(window)
        sys.excepthook = lambda _kind, error, _trace: window.show_fault(error)
        window.show()


def run(path: Path | None = None, complaint: str = "") -> int:
    """Open the window on ``path``, and return the exit status. ``complaint`` says what went wrong before it opened."""
    application = make_application()
    windows = _Windows()
    windows.open(path)
    if complaint:
        windows.made[0].session.complained.emit(complaint)
    if isinstance(application, Application):
        application.open_files_with(windows.open)
    call_later(application, lambda: application.setWindowIcon(application_icon()), _FIRST_PAINT_MS)
    status = application.exec()
    for window in windows.made:
        window.session.preferences.flush()
    stopped = [window.session.jobs.shut_down(patience=0) for window in windows.made]
    restart_if_asked()
    if not all(stopped):
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.ole32.OleFlushClipboard()  # or what was copied ends with the process
        os._exit(status)  # Python would wait for cancelled work that is stuck inside a library
    application.shutdown()  # Qt hands the clipboard over to the system
    return status

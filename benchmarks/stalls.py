"""The real window, with a timer that shows how long its event loop is kept waiting."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from nbgui.ui.app import make_application, make_window
from nbgui.ui.self_test.pilot import Pilot


class Stopwatch:
    def __init__(self, folder: Path) -> None:
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        make_application()
        window = make_window(folder / "preferences")
        window.showNormal()
        window.resize(1280, 720)
        self.pilot = Pilot(window, folder)
        self.pilot.wait()

    def longest_stall(self, act: Callable[[], object]) -> float:
        """In milliseconds, until all the work that ``act`` starts is done."""
        ticks, timer = [perf_counter()], QTimer(interval=5)
        timer.timeout.connect(lambda: ticks.append(perf_counter()))
        timer.start()
        act()
        self.pilot.wait()
        timer.stop()
        return 1000 * float(np.diff([*ticks, perf_counter()]).max())

    def delay(self, act: Callable[[], object], done: Callable[[], bool]) -> float:
        """Milliseconds from ``act`` until ``done`` holds and the window is painted."""
        start, loop = perf_counter(), QEventLoop()
        act()
        while not done():
            loop.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        loop.processEvents()
        return 1000 * (perf_counter() - start)

    def close(self) -> None:
        self.pilot.window.leave()
        self.pilot.wait()

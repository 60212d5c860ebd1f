"""Run as ``python -m tests.ui.shell.job_audit SCENE FOLDER``: prints, as JSON, what of Qt the jobs' threads loaded.

Each scene needs a new process, since whatever the window's thread has loaded already would hide a job's part in it.
"""

import json
import os
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from nbgui.ui import app
from nbgui.ui.self_test.pilot import Pilot
from nbgui.ui.shell.jobs import Jobs
from nbgui.ui.shell.loading_ahead import PAGE_MODULES
from nbgui.ui.shell.window import Window

LOADED_BY_JOBS: list[str] = []
JOBS_RUN: list[str] = []


class ImportAudit:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name.startswith(("nbgui.ui", "PySide6")) and threading.current_thread() is not threading.main_thread():
            LOADED_BY_JOBS.append(name)


def qt_classes() -> set[str]:
    """Return the classes and enumerations that PySide has made so far."""
    found, waiting = set[type](), [object]
    while waiting:
        children = set(type.__subclasses__(waiting.pop())) - found
        found |= children
        waiting += children
    return {each.__qualname__ for each in found if str(each.__module__).startswith("PySide6")}


def audit_classes() -> None:
    """Hold the window's thread still while jobs run, so that any new class is their doing."""
    launch = Jobs._launch_waiting

    def launch_and_wait(jobs: Jobs) -> None:
        if not jobs._waiting:
            return
        JOBS_RUN.extend(job.name for job in jobs._waiting.values())
        before = qt_classes()
        launch(jobs)
        assert jobs.join(120)
        LOADED_BY_JOBS.extend(sorted(qt_classes() - before))

    Jobs._launch_waiting = launch_and_wait


def start(user: Pilot) -> None:
    while PAGE_MODULES[-1] not in sys.modules:
        user.wait()


def files(user: Pilot) -> None:
    user.session.change_settings("smoothing", alpha=2)
    user.window.documents.recovery.timer.timeout.emit()
    for page in ("model", "predict", "explore", "evaluate"):
        user.go(page)
    for command, name in (("save as", "work.nbgui"), ("export summary", "work.html"), ("export report", "work.pdf")):
        user.will_pick(name)
        user.command(command)


def homework(user: Pilot) -> None:
    view = user.lecturer()
    view.setting.students.setPlainText("Ada")
    user.choose(view.setting.way, "pdf")
    user.will_pick("homework")
    user.click(view.setting.save_button)


def play(scene: Callable[[Pilot], None], folder: Path) -> None:
    try:
        (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
        user = Pilot(window, folder)
        user.wait()
        scene(user)
        assert window.fault_dialog is None, window.fault_dialog.report.toPlainText()
        print(json.dumps({"jobs": JOBS_RUN, "loaded": LOADED_BY_JOBS}), flush=True)
    except Exception:
        traceback.print_exc()
    os._exit(0)


def main(scene: str, folder: Path) -> None:
    (table := folder / "table.csv").write_text("x,y\n" + "".join(f"{n * 1.5},{'pq'[n % 2]}\n" for n in range(30)))
    sys.meta_path.insert(0, ImportAudit)
    audit_classes()
    applied = app._applied_preferences
    app._applied_preferences = lambda _: applied(folder / "preferences")
    app.make_application()
    QTimer.singleShot(0, lambda: play(globals()[scene], folder))
    app.run(table)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

import gc
import random
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from nbgui.ui.app import make_application, make_window
from nbgui.ui.self_test.pilot import Pilot


@pytest.fixture(scope="session")
def application(qapp):
    yield make_application()
    gc.enable()


@pytest.fixture(autouse=True)
def repeatable_seeds(monkeypatch):
    """The window draws each assignment's seed. In a test those differ from each other, but not from run to run."""
    generator = random.Random(0)
    monkeypatch.setattr("secrets.SystemRandom", lambda: generator)


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer when asked about unsaved work; Discard once the list runs out."""
    waiting = []
    monkeypatch.setattr(
        QMessageBox, "exec", lambda _: waiting.pop(0) if waiting else QMessageBox.StandardButton.Discard
    )
    return waiting


@pytest.fixture
def proposals(monkeypatch):
    """Accepts what each Save dialog proposes, and lists that file with whether the dialog asks before replacing."""
    seen = []

    def accept(dialog):
        seen.append((Path(dialog.selectedFiles()[0]), not dialog.testOption(QFileDialog.Option.DontConfirmOverwrite)))
        return True

    monkeypatch.setattr(QFileDialog, "exec", accept)
    return seen


@pytest.fixture
def user(application, qtbot, tmp_path, answers, monkeypatch):
    monkeypatch.setattr("nbgui.faults.log_path", lambda: tmp_path / "faults.log")
    monkeypatch.setattr("nbgui.ui.dialogs.file_dialogs.ANSWERS", [])  # or a failed test leaves its file to the next
    threads = set(threading.enumerate())
    window = make_window(tmp_path / "preferences")
    window.showNormal()
    window.resize(1280, 720)
    qtbot.waitExposed(window)
    yield Pilot(window, tmp_path)
    fault = window.fault_dialog.report.toPlainText() if window.fault_dialog and window.fault_dialog.isVisible() else ""
    window.leave()
    qtbot.waitUntil(lambda: not window.isVisible())
    window.deleteLater()
    qtbot.wait(1)
    assert not fault, fault
    # The thread that draws figures belongs to the process.
    assert {each.name for each in set(threading.enumerate()) - threads} <= {"figures_0"}


@pytest.fixture
def another_user(user):
    """Opens a further window, with the same settings folder."""
    others = []

    def open_window():
        others.append(Pilot(make_window(user.folder / "preferences"), user.folder))
        others[-1].window.show()
        others[-1].wait()
        return others[-1]

    yield open_window
    for other in others:
        other.window.leave()
        other.wait()
        other.window.deleteLater()

import gc
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QMessageBox

from nbgui.ui.app import make_application, make_window


class User:
    """Works the real window with the mouse and the keyboard, and waits for it as a person would."""

    def __init__(self, qtbot, window, folder):
        self.qtbot, self.window, self.session, self.folder = qtbot, window, window.session, folder

    def wait(self):
        for _ in range(2):
            self.qtbot.wait(1)
            self.qtbot.waitUntil(lambda: self.session.jobs.idle, timeout=120_000)
        return self.window.page

    def command(self, name):
        self.window.menus.actions[name].trigger()
        return self.wait()

    def example(self, key):
        return self.command(f"example {key}")

    def open(self, text, name="table.csv"):
        path = self.folder / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        self.window.documents.open_path(path)
        return self.wait()

    def go(self, page):
        return self.click(self.window.navigation[page])

    def click(self, widget):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        return self.wait()

    def press(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        return self.click(next(b for b in buttons if b.isVisible() and text in (b.text().strip(), b.accessibleName())))

    def click_cell(self, view, row, column, modifier=Qt.KeyboardModifier.NoModifier):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, view.visualRect(index).center())
        return self.wait()

    def type(self, editor, text, enter=False):
        editor = editor.lineEdit() if hasattr(editor, "lineEdit") else editor
        editor.selectAll()
        self.qtbot.keyClick(editor, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(editor, text)
        if enter:
            self.qtbot.keyClick(editor, Qt.Key.Key_Return)
        return self.wait()

    def choose(self, choice, key):
        choice.select(key)
        choice.activated.emit(choice.currentIndex())
        return self.wait()

    @staticmethod
    def read(view):
        """A table's cells as shown."""
        model = view.model()
        return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]

    def sees(self, within=None):
        return "\n".join(each.text() for each in (within or self.window).findChildren(QLabel) if each.isVisible())


@pytest.fixture(scope="session")
def application(qapp):
    yield make_application()
    gc.enable()


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer when asked about unsaved work; Discard once the list runs out."""
    waiting = []
    monkeypatch.setattr(
        QMessageBox, "exec", lambda _: waiting.pop(0) if waiting else QMessageBox.StandardButton.Discard
    )
    return waiting


@pytest.fixture
def user(application, qtbot, tmp_path, answers, monkeypatch):
    monkeypatch.setattr("nbgui.faults.log_path", lambda: tmp_path / "faults.log")
    threads = set(threading.enumerate())
    window = make_window(tmp_path / "preferences")
    window.resize(1280, 720)
    window.show()
    qtbot.waitExposed(window)
    yield User(qtbot, window, tmp_path)
    fault = window.fault_dialog.report.toPlainText() if window.fault_dialog and window.fault_dialog.isVisible() else ""
    window.leave()
    qtbot.waitUntil(lambda: not window.isVisible())
    window.deleteLater()
    qtbot.wait(1)
    assert not fault, fault
    assert set(threading.enumerate()) <= threads

"""A change of language restarts the window, and unsaved work comes back without a question."""

import pytest
from PySide6.QtWidgets import QMessageBox

from nbgui.errors import NbguiError
from nbgui.project.file import load_project
from nbgui.ui.dialogs import questions


@pytest.fixture
def restarts(monkeypatch):
    """Lists the file that each restart would open."""
    asked = []
    monkeypatch.setattr("nbgui.ui.shell.closing.ask_for_restart", asked.append)
    return asked


def change_a_saved_project(user):
    user.open("x,y\nu,a\nv,b\nv,b\n")
    path = user.will_pick("work.nbgui")
    user.command("save")
    user.session.change_convention("smoothing", alpha=3.0)
    user.session.ask({"x": "v"})
    user.wait()
    return path


def restart(user):
    user.window.restart()
    user.wait()
    user.wait()


def test_unsaved_work_comes_back_once_and_saves_to_its_file(user, another_user, restarts, monkeypatch):
    path = change_a_saved_project(user)
    with monkeypatch.context() as patch:
        patch.setattr(questions, "about_unsaved_work", lambda *_: pytest.fail("it asked"))
        restart(user)
    assert not user.window.isVisible() and restarts == [None]
    assert load_project(path).state.settings.alpha == 1
    after = another_user()
    session = after.session
    assert (session.state.settings.alpha, session.query, session.modified) == (3, {"x": "v"}, True)
    assert "was kept" not in after.sees()
    assert another_user().session.state is None
    after.command("save")
    assert load_project(path).state.settings.alpha == 3


def test_a_file_that_changed_meanwhile_is_not_saved_onto(user, another_user, restarts):
    path = change_a_saved_project(user)
    restart(user)
    path.write_text("somebody else's")
    session = another_user().session
    assert session.state.settings.alpha == 3 and session.path is None


def test_it_asks_where_no_copy_can_be_kept(user, answers, restarts, monkeypatch):
    def full_disk(*_):
        raise NbguiError("The disk is full.")

    monkeypatch.setattr(user.window.documents.saving, "copy_writer", lambda: full_disk)
    path = change_a_saved_project(user)
    answers.append(QMessageBox.StandardButton.Cancel)
    restart(user)
    assert user.window.isVisible() and not restarts and not answers
    answers.append(QMessageBox.StandardButton.Save)
    restart(user)
    assert restarts == [path] and load_project(path).state.settings.alpha == 3

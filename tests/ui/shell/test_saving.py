"""No save, export or reload loses work, this window's or another's."""

import os
import shutil
import threading

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from nbgui.project.file import load_project, save_project
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.dialogs.import_settings import ImportDialog

KEEP_BOTH, GIVE_UP, CANCEL = (QMessageBox.StandardButton[name] for name in ("Save", "Discard", "Cancel"))
TABLE = "colour,y\nred,a\nred,a\ngreen,b\nblue,b\n"


def smooth(user, alpha):
    user.session.change_settings("change of smoothing", alpha=alpha)
    user.wait()


def alphas(folder):
    return {path.name: load_project(path).state.settings.alpha for path in folder.glob("*.nbgui")}


@pytest.fixture
def project(user):
    user.open(TABLE)
    path = user.will_pick("work.nbgui")
    user.command("save")
    return path


@pytest.fixture
def overtaken(user, project, another_user):
    """Another window has saved smoothing 2, and this one has yet to save 3."""
    other = another_user()
    other.open(None, project.name)
    smooth(other, 2.0)
    other.command("save")
    smooth(user, 3.0)
    return other


@pytest.mark.parametrize(
    ("answer", "files", "own"),
    [
        (KEEP_BOTH, {"work.nbgui": 2, "work (2).nbgui": 3}, "work (2).nbgui"),
        (GIVE_UP, {"work.nbgui": 3}, "work.nbgui"),
        (CANCEL, {"work.nbgui": 2}, "work.nbgui"),
    ],
)
def test_a_project_saved_by_another_window_is_asked_about(user, overtaken, answers, answer, files, own):
    answers.append(answer)
    user.command("save")
    assert (answers, alphas(user.folder), user.session.path.name) == ([], files, own)
    assert user.session.modified == (answer == CANCEL)
    assert not list(user.folder.glob(".nbgui*"))


def test_a_change_is_noticed_though_the_time_of_the_file_is_the_same(user, project, answers):
    before, theirs = project.stat(), load_project(project)
    theirs.query["colour"] = "red"
    save_project(theirs, project)
    os.utime(project, ns=(before.st_atime_ns, before.st_mtime_ns))
    answers.append(CANCEL)
    user.command("save")
    assert load_project(project).query == {"colour": "red"}


def test_closing_goes_on_after_keep_both_and_not_after_cancel(user, overtaken, answers):
    for answer, stays in ((CANCEL, True), (KEEP_BOTH, False)):
        answers += [QMessageBox.StandardButton.Save, answer]
        user.command("quit")
        assert user.window.isVisible() == stays
    assert alphas(user.folder) == {"work.nbgui": 2, "work (2).nbgui": 3}


@pytest.mark.parametrize("meanwhile", ["nothing", "touched", "deleted"])
def test_nothing_is_asked_where_nothing_would_be_lost(user, project, answers, meanwhile):
    answers.append(CANCEL)
    for alpha in (2.0, 3.0):
        {"nothing": id, "touched": os.utime, "deleted": os.remove}[meanwhile](project)
        smooth(user, alpha)
        user.command("save")
    assert (answers.pop(), alphas(user.folder)) == (CANCEL, {"work.nbgui": 3})


def test_saving_as_another_name_of_the_project_is_asked_about_too(user, project, overtaken, answers, alias):
    answers.append(CANCEL)
    user.will_pick(alias(project))
    user.command("save as")
    assert (answers, set(alphas(user.folder).values())) == ([], {2})


def test_a_model_without_rows_does_not_replace_the_open_project(user, project, alias):
    before = project.read_bytes()
    path = user.will_pick(alias(project))
    user.command("save model")
    assert "would replace the open project" in user.sees(user.window.complaints)
    assert project.read_bytes() == path.read_bytes() == before


@pytest.mark.parametrize(("name", "words"), [("table.csv", "table's own file"), ("queries.csv", "file of queries")])
def test_an_export_does_not_replace_a_file_in_use(user, alias, name, words):
    user.open(TABLE)
    user.will_pick("queries.csv", TABLE)
    user.command("predict file")
    path = user.will_pick(alias(user.folder / name))
    user.press("Export…")
    user.press("Save…", user.dialog())
    assert words in user.sees(user.window.complaints)
    assert (user.folder / name).read_text() == path.read_text() == TABLE


def test_an_export_may_replace_a_mere_copy(user):
    user.open(TABLE)
    user.will_pick("queries.csv", TABLE)
    user.command("predict file")
    path = user.will_pick(shutil.copy(user.folder / "table.csv", user.folder / "copy.csv"))
    user.press("Export…")
    user.press("Save…", user.dialog())
    assert path.read_text(encoding="utf-8-sig") != TABLE


def colours(user):
    return [line[0] for line in user.read(user.window.page.rows.view)[:-1]]


def type_a_cell(user):
    cells = user.window.page.rows.view.model()
    cells.setData(cells.index(0, 0), "pink")


def paste_rows(user):
    view = user.window.page.rows.view
    QGuiApplication.clipboard().setText("pink\ta\n" * 3)
    view.setCurrentIndex(view.model().index(4, 0))
    view.paste()


def reload(user):
    user.command("reload")


def use_import_settings(user):
    user.command("import settings")
    user.press("Use these settings", user.window.findChild(ImportDialog))


@pytest.mark.parametrize("edit", [type_a_cell, paste_rows])
@pytest.mark.parametrize("read_again", [reload, use_import_settings])
@pytest.mark.parametrize("answer", [CANCEL, GIVE_UP])
def test_reading_the_file_again_asks_about_edits(user, answers, edit, read_again, answer):
    user.open(TABLE)
    edit(user)
    user.wait()
    answers.append(answer)
    read_again(user)
    assert (answers, "pink" in colours(user)) == ([], answer == CANCEL)


@pytest.mark.parametrize("name", ["edited.nbgui", "no such folder/edited.nbgui"])
def test_keep_both_reloads_only_once_the_edits_are_saved(user, answers, name):
    user.open(TABLE)
    type_a_cell(user)
    answers.append(KEEP_BOTH)
    path = user.will_pick(name)
    reload(user)
    assert colours(user)[0] == ("red" if path.parent.exists() else "pink")
    if path.parent.exists():
        user.open(None, name)
        user.go("data")
        assert colours(user)[0] == "pink"


def test_an_unedited_table_reloads_unasked(user, answers):
    user.open(TABLE)
    type_a_cell(user)
    user.command("undo")
    smooth(user, 2.0)
    (user.folder / "table.csv").write_text(TABLE + "grey,b\n")
    answers.append(CANCEL)
    reload(user)
    assert (answers.pop(), colours(user)[-1]) == (CANCEL, "grey")


@pytest.mark.parametrize("rows", [True, False])
@pytest.mark.parametrize("cancelled", [True, False])
def test_a_project_that_is_saved_before_it_is_ready_keeps_its_model(user, project, rows, cancelled):
    save_project(load_project(project), project, include_table=rows)
    user.session.open(load_project(project), project)
    if cancelled:
        user.session.jobs.cancel_shown()
    user.window.documents.saving.save_to(user.folder / "again.nbgui")
    user.wait()
    assert load_project(user.folder / "again.nbgui").model.class_counts.tolist() == [2, 2]


def test_a_table_that_opens_behind_the_save_dialog_does_not_get_the_name(user, monkeypatch):
    user.open(TABLE)

    def name_slowly(*_):
        user.wait()
        return user.folder / "work.nbgui"

    monkeypatch.setattr(file_dialogs, "ask_save", name_slowly)
    user.window.menus.actions["example tennis"].trigger()
    user.command("save")
    assert load_project(user.folder / "work.nbgui").state.target == "y"
    assert (user.session.state.target, user.session.path, "work" in user.window.windowTitle()) == ("Play", None, False)


@pytest.fixture
def slow_save(user, monkeypatch):
    """The save of slow.nbgui waits until the test lets it go."""
    gate = threading.Event()

    def save(project, path, **options):
        if path.stem == "slow":
            gate.wait(60)
        save_project(project, path, **options)

    user.open(TABLE)
    smooth(user, 2.0)
    monkeypatch.setattr("nbgui.project.file.save_project", save)
    yield gate
    gate.set()


def test_a_slow_save_does_not_take_the_name_back_from_a_later_one(user, slow_save, qtbot):
    for name in ("slow", "quick"):
        user.window.documents.saving.save_to(user.folder / f"{name}.nbgui")
    qtbot.waitUntil(lambda: user.session.path is not None, timeout=20_000)
    slow_save.set()
    user.wait()
    assert user.window.windowTitle().startswith("quick.nbgui")


@pytest.mark.parametrize(("meanwhile", "target"), [("save", "Play"), ("example penguins", "species")])
def test_the_table_asked_for_last_opens_after_a_slow_save(user, slow_save, answers, qtbot, meanwhile, target):
    answers.append(KEEP_BOTH)
    user.will_pick("slow.nbgui")
    user.window.menus.actions["example tennis"].trigger()
    qtbot.waitUntil(lambda: user.session.jobs.writing, timeout=20_000)
    user.window.menus.actions[meanwhile].trigger()
    qtbot.waitUntil(lambda: meanwhile == "save" or user.session.state.target == target, timeout=20_000)
    slow_save.set()
    user.wait()
    assert (user.session.state.target, user.session.path, alphas(user.folder)) == (target, None, {"slow.nbgui": 2})

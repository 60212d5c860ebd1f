import gc
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QPixmap, QPixmapCache
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox
from shiboken6 import isValid

from benchmarks.stress_checks import stale_results
from benchmarks.stress_driver import Driver
from benchmarks.stress_keeping import Naming
from nbgui.data.prepare.steps import Derive
from nbgui.project import reloading
from nbgui.project.edits import with_table
from nbgui.teaching.tutorial.step_context import Control
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.dialogs.add_rows import AddRowsDialog, offer_rows
from nbgui.ui.dialogs.value_order import OrderDialog
from nbgui.ui.pages.data.rename_dialog import RenameDialog
from nbgui.ui.pages.data.value_dialogs import CutDialog
from nbgui.ui.pages.learn.controls import StepSlider
from nbgui.ui.shell.notebook import notebook_of
from nbgui.ui.widgets.basics import STRETCH, clear, holding, label, row
from nbgui.ui.widgets.icons import icon
from tests.tables import example

WANTED = {"open", "edit", "change kind", "undo", "cancel", "switch page", "save", "poke", "close during a job"}


def test_a_short_random_run_finds_no_fault(application, tmp_path):
    driver = Driver(tmp_path, seed=1, lockstep=True)
    with driver.at_work():
        while driver.done.total() < 150 or WANTED - driver.done.keys():
            driver.act()
        driver.check()
        driver.window.restyle("zoom", "1.0")  # the zoom outlasts the window
    assert not any(driver.faults.values()), driver.faults


def test_the_routine_reaches_every_feature_on_a_real_shaped_table(application, tmp_path):
    driver = Driver(tmp_path, seed=1)
    with driver.at_work():
        hands, session = driver._hands, driver.window.session
        hands.open_orders()
        for step in hands.routine_steps():
            driver.check()
            assert step(), step.__name__
        driver.check()
        assert session.state.settings.tune
        assert len(session.state.table) == 650 + 100 + 3  # those of the file, the added, and the corrected
        assert len(notebook_of(session).shown.scores.held_out) == 650 + 100
        assert [*tmp_path.glob("exported.*")]
    assert not any(driver.faults.values()), driver.faults


@pytest.mark.parametrize("hazard", ["second_window", "quit_while_writing", "reload_over_edits"])
def test_no_hazard_loses_work(application, tmp_path, hazard):
    driver = Driver(tmp_path, seed=1)
    with driver.at_work():
        for _ in range(5):
            with driver.answering(QMessageBox.StandardButton.Discard):
                driver.window.documents.open_path(tmp_path / "mixed.csv")
                driver.settle()
            session = driver.window.session
            session.change("edit", with_table(session.state, session.state.table.take(np.arange(30))))
            assert getattr(driver._hazards, hazard)()
    assert not any(driver.faults.values()), driver.faults


@pytest.mark.parametrize("mishap", ["task_at_risk", "assignment_at_risk", "corrections_at_risk"])
def test_no_mishap_loses_work(application, tmp_path, mishap):
    driver = Driver(tmp_path, seed=1)
    with driver.at_work():
        for _ in range(4):
            assert getattr(driver._mishaps, mishap)()
            driver.check()
    assert not any(driver.faults.values()), driver.faults


def test_the_check_notices_a_name_that_was_given_to_another_table(user):
    naming = Naming(user.window, [path := user.folder / "work.nbgui"])
    user.example("tennis")
    naming.answer_slowly(path)
    user.session.mark_saved(user.session.state, path)
    assert not [*naming.faults()]
    user.example("penguins")
    user.session.mark_saved(user.session.state, path)
    assert "another table" in next(naming.faults())


def test_a_lessons_slider_leaves_no_widget_behind(user):
    before = set(QApplication.topLevelWidgets())
    sweep = StepSlider(Control("alpha", "Smoothing", "slider", {0: "0", 1: "1"}, 0))
    assert set(QApplication.topLevelWidgets()) - before == {sweep}
    sweep.deleteLater()


def test_a_reload_does_not_land_in_a_table_opened_since(user, answers, monkeypatch):
    user.open("a,y\n1,p\n2,q\n")
    user.press("None")
    opened, read_again = threading.Event(), reloading.read_again
    monkeypatch.setattr(reloading, "read_again", lambda *given: opened.wait(30) and read_again(*given))
    user.session.opened.connect(opened.set)

    def reload_while_saving(*_):
        QTimer.singleShot(0, user.window.documents.reload)
        return user.folder / "work.nbgui"

    monkeypatch.setattr(file_dialogs, "ask_save", reload_while_saving)
    answers.append(QMessageBox.StandardButton.Save)
    user.command("example tennis")
    assert (len(user.session.state.table), user.session.modified) == (14, False)


def test_the_check_notices_a_stale_prediction_and_a_stale_model(user):
    user.example("tennis")
    session = user.session
    assert not [*stale_results(user.window, cancelled=False)]
    session.query = {}
    assert "posterior" in next(stale_results(user.window, cancelled=False))
    session.history.push("unannounced", session.state.with_target(session.state.table.names[0]))
    assert "session's model" in next(stale_results(user.window, cancelled=False))


def test_the_check_gives_a_formula_the_columns_that_the_model_ignores(user):
    user.open("day,y\n" + "".join(f"2025-0{1 + row % 2}-{10 + row},{'pq'[row % 2]}\n" for row in range(16)))
    user.session.change_settings("formula", steps=(Derive("month", "MONTH([day])"),))
    page = user.go("predict")
    assert user.session.model.columns == ("month",) and page.answer.explanation.probabilities[0] > 0.8
    assert not [*stale_results(user.window, cancelled=False)]


def test_a_cell_being_typed_stays_with_its_own_table(user, answers, qtbot):
    def type_while_opening():
        view = user.window.page.rows.view
        view.setFocus()
        view.edit_cell(0, 0)
        QTest.keyClicks(user.window.focusWidget(), "77")
        user.command("example tennis")

    user.open("a,y\n1,p\n2,q\n")
    user.window.activateWindow()
    qtbot.waitUntil(user.window.isActiveWindow)
    answers.append(QMessageBox.StandardButton.Cancel)
    type_while_opening()
    assert user.session.state.table.row(0) == {"a": "77", "y": "p"}
    type_while_opening()
    assert (len(user.session.state.table), user.session.modified) == (14, False)


@pytest.mark.parametrize(
    ("rearrange", "shown"),
    [
        (lambda rows: rows.search.setText("q"), ["2"]),
        (lambda rows: rows.view.sort_by((0, True)), ["77", "3", "2", ""]),
    ],
    ids=["search", "sort"],
)
def test_rows_do_not_move_under_a_cell_being_typed(user, rearrange, shown):
    user.open("a,y\n1,p\n2,q\n3,p\n")
    rows = user.window.page.rows
    rearrange(rows)
    rows.view.edit_cell(0, 0)
    editor = rows.view.findChild(QLineEdit)
    QTest.keyClicks(editor, "77")
    user.wait()
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.wait()
    assert [user.session.state.table.row(index)["a"] for index in range(3)] == ["77", "2", "3"]
    cells = rows.view.cells
    assert [cells.cell(line, 0).text for line in range(cells.rowCount())] == shown


def test_a_new_theme_drops_the_pictures_of_the_old(user):
    QPixmapCache.insert("old icon", QPixmap(8, 8))
    assert QPixmapCache.find("old icon", QPixmap())
    user.command("theme dark")
    assert not QPixmapCache.find("old icon", QPixmap())


@pytest.mark.parametrize(
    "make_dialog",
    [
        lambda page, session: CutDialog(page, session, session.state.table["a"]),
        lambda page, session: RenameDialog(page, session, "a"),
        lambda page, session: OrderDialog(page, session, "y", ["p", "q"]),
    ],
    ids=["cut", "rename", "order"],
)
def test_a_dialog_about_one_table_closes_when_another_arrives(user, make_dialog):
    user.open("a,y\n1,p\n2,q\n3,p\n")
    project = example("tennis")
    (dialog := make_dialog(user.window.page, user.session)).open()
    user.session.open(project)
    assert not dialog.isVisible()


def test_rows_that_were_read_for_one_table_are_not_offered_to_another(user):
    user.open("a,y\n1,p\n2,q\n3,p\n")
    table, project = user.session.state.table, example("tennis")
    offer_rows(user.window, user.session, "more.csv", lambda _: (table, ()))
    user.session.open(project)
    user.wait()
    assert not user.window.findChildren(AddRowsDialog)


def test_icons_that_nothing_shows_are_not_all_kept(application):
    first = weakref.ref(icon("anchor"))
    for name in ("circle", "file", "folders", "percent", "student", "check", "x", "plus", "minus", "trash", "table"):
        for tone in ("muted", "accent", "on_accent", "good", "warning"):
            icon(name, tone), icon(name, tone, checkable=True)
    assert first() is None


def test_a_page_that_is_dropped_just_after_a_resize_is_freed(user):
    user.open("a,y\n1,p\n2,q\n3,p\n")
    project, page = example("tennis"), weakref.ref(user.window.page)
    page().resize(page().width() + 10, page().height())
    user.session.open(project)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.wait()
    gc.collect()
    assert page() is None


def test_clearing_a_layout_frees_its_items(application):
    inner = row(label("inner"), 8)
    holder = holding(outer := row(label("outer"), STRETCH, inner))
    items = [layout.itemAt(place) for layout in (outer, inner) for place in range(2)]
    clear(outer)
    assert [isValid(item) for item in items] == [False] * 4
    holder.deleteLater()

"""A lecturer makes a course in the window, and a student opens it."""

import shutil
import sys

import pytest
from PySide6.QtWidgets import QMessageBox

from benchmarks.stress_kills import kill
from nbgui.engine.model_types import ModelType
from nbgui.teaching.courses.course_file import read_course
from nbgui.ui.course.panel import SheetPanel
from nbgui.ui.pages.start.course_part import CoursePart
from nbgui.ui.shell.course_draft import CourseDraft
from tests.teaching.courses.test_course_file import KEPT

ROWS = "colour,fruit\nred,apple\nred,apple\ngreen,pear\ngreen,apple\n"


def editor_of(user):
    user.command("make course")
    return user.window.course_editor


def resumed(user):
    user.window.documents.course.resume(lambda: None)
    user.wait()
    return user.session.course


def test_a_course_is_made_saved_and_opened(user, another_user):
    user.open(ROWS, "fruit.csv")
    editor = editor_of(user)
    overview, sheets = editor.overview, editor.sheets
    user.type(overview.title, "<b>Fruit</b>")
    user.choose(overview.smoothing, (0.0, None))
    overview.lessons["bayes"].click()
    user.press("Add the open table as an example", editor)
    for page, text in (("predict", "# Ask\n$P(y)$"), ("model", "Counts"), ("data", "Rows")):
        user.go(page)
        user.command("add step")
        sheets.text.setPlainText(text)
    user.choose(sheets.question.kind, "free")
    user.click(sheets.steps.up)
    user.click(sheets.steps.remove)
    user.press("Undo", editor)
    path = user.will_pick("fruit.nbcourse")
    user.press("Save", editor)
    course = read_course(path)
    steps = [(step.view.page, step.text, bool(step.question)) for step in course.sheets[0].steps]
    assert steps == [("predict", "# Ask\n$P(y)$", False), ("data", "Rows", True), ("model", "Counts", False)]
    assert len(course.projects) == 1

    student = another_user()
    student.open(None, "fruit.nbcourse")
    assert all(words in student.sees() for words in ("<b>Fruit</b>", "Sheet 1", "fruit.csv"))
    assert "Palmer penguins" not in student.sees()
    learn = student.go("learn")
    assert (learn.entries.isRowHidden(0), learn.entries.currentRow(), learn.progress.text()) == (True, 1, "0 of 9 done")
    student.open(ROWS, "other.csv")
    settings = student.session.state.settings
    assert (settings.alpha, settings.automatic, settings.model_type) == (0, False, ModelType.TEXTBOOK)
    student.command("leave course")
    student.open(ROWS, "third.csv")
    assert (student.session.state.settings.alpha, student.session.state.settings.automatic) == (1, True)


def test_the_lab_starts_a_sheet_on_its_lesson(user):
    user.command("open lab")
    user.click(user.window.findChild(CoursePart).sheets[1])
    assert (user.window.page_name, user.window.page.entry) == ("learn", "numbers")
    assert user.window.findChild(SheetPanel).isVisible()


def test_it_is_remembered_without_its_file_until_it_is_left(user):
    user.open(KEPT.read_bytes(), "c.nbcourse")
    (user.folder / "c.nbcourse").unlink()
    user.session.use_course(None)
    assert resumed(user).title == "Fruit, año 1"
    user.press("Leave the course")
    assert resumed(user) is None


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can the folder be moved")
def test_an_installed_course_opens_at_the_start(user, monkeypatch):
    (folder := user.folder / "share" / "nbgui" / "courses").mkdir(parents=True)
    shutil.copy(KEPT, folder)
    monkeypatch.setenv("XDG_DATA_DIRS", str(user.folder / "share"))
    assert resumed(user).title == "Fruit, año 1"


def test_an_unsaved_course_is_asked_about_and_outlasts_a_kill(user, answers, another_user):
    editor = editor_of(user)
    user.type(editor.overview.title, "Half")
    user.press("Try as a student", editor)
    assert user.session.course.title == "Half"
    user.press("Leave the course")
    assert user.session.course is None and editor.isVisible()
    answers.append(QMessageBox.StandardButton.Cancel)
    user.command("quit")
    assert user.window.isVisible() and not answers
    CourseDraft.of(user.session).recovery.timer.timeout.emit()
    user.wait()
    kill(user.window, delete=False)
    other = another_user()
    other.press("Restore it")
    assert other.window.course_editor.overview.title.text() == "Half"

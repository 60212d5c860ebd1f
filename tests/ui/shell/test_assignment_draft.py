"""A half-written assignment is asked about, and outlasts a kill."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

from benchmarks.stress_kills import kill
from nbgui.progress import SILENT
from nbgui.teaching.assignments.handing_out import hand_out
from nbgui.teaching.assignments.storage import read_stored
from nbgui.teaching.assignments.tasks import Assignment, Key
from nbgui.ui.shell.assignment_draft import AssignmentDraft
from tests.teaching.assignments.test_kept_files import KEPT

KEEP, DISCARD, CANCEL = (QMessageBox.StandardButton[name] for name in ("Save", "Discard", "Cancel"))


def form_of(user):
    return user.lecturer().setting


def restored_form(user):
    user.press("Restore it")
    return user.window.lecturer.setting


def saved(user, form):
    folder = user.will_pick("homework")
    user.click(form.save_button)
    return read_stored(Key, folder / "key.nbkey")


@pytest.fixture
def form(user):
    user.type((form := form_of(user)).title, "Half")
    return form


def test_the_open_exercise_is_set_for_all(user):
    user.example("tennis")
    form = form_of(user)
    user.type(form.students, "2")
    editor = form.questions.editors[0]
    user.choose(editor.kind, "fixed")
    assert "Outlook = Sunny" in editor.note.text() and not form.objection.isVisible()
    first, second = saved(user, form).tasks
    assert first.puzzles == second.puzzles and len(first.puzzles[0].rows) == 14


def test_closing_asks_and_what_is_kept_is_offered(user, form, answers, another_user):
    for answer in (CANCEL, KEEP):
        answers.append(answer)
        user.command("quit")
        assert user.window.isVisible() == (answer == CANCEL)
    assert restored_form(another_user()).title.text() == "Half"


@pytest.mark.parametrize(("answer", "title"), [(CANCEL, "Half"), (DISCARD, "Old"), (KEEP, "Old")])
def test_opening_a_key_asks(user, form, answers, answer, title):
    hand_out(Assignment("Old", students=("Ada",)), "files", user.folder, None, SILENT)
    answers.append(answer)
    user.open(None, "key.nbkey")
    assert (answers, form.title.text(), "unfinished assignment" in user.sees()) == ([], title, answer == KEEP)


def test_it_outlasts_another_table_and_a_kill(user, form, another_user):
    form.students.setPlainText("\n".join(map(str, range(1200))))
    user.example("tennis")
    written = form_of(user).assignment
    AssignmentDraft.of(user.session).recovery.timer.timeout.emit()
    user.wait()
    kill(user.window, delete=False)
    assert (written.title, len(written.students)) == ("Half", 1200)
    restored = restored_form(another_user())
    assert restored.assignment == written and not restored.paper.image.isNull()


def test_a_saved_assignment_has_its_own_seed_and_takes_a_late_student_unasked(user, form, answers, another_user):
    answers.append(CANCEL)
    form.students.setPlainText("Ada")
    first = saved(user, form)
    form.students.setPlainText("Ada\nBo")
    assert saved(user, form).tasks[0] == first.tasks[0]
    assert 2**90 < first.assignment.seed != form_of(another_user()).assignment.seed
    assert user.window.close() and answers.pop() == CANCEL


def test_a_key_that_was_changed_elsewhere_is_asked_about(user, form, answers):
    form.students.setPlainText("Ada")
    theirs = replace(saved(user, form).assignment, instructions="Theirs")
    hand_out(theirs, "files", user.folder / "homework", None, SILENT)
    answers.append(KEEP)
    assert saved(user, form).assignment == theirs
    assert read_stored(Key, user.folder / "homework (2)" / "key.nbkey").assignment.instructions == ""


def test_a_released_key_keeps_its_tasks_in_another_folder(user):
    old = read_stored(Key, shutil.copy(KEPT / "format-1.nbkey", user.folder / "key.nbkey"))
    form = form_of(user)
    user.open(None, "key.nbkey")
    user.lecturer()
    form.students.setPlainText("Zoë\nBo\nLate")
    *kept, late = saved(user, form).tasks
    assert (tuple(kept), late.student) == (old.tasks, "Late")

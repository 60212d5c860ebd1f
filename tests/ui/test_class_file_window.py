"""Students who share one task file, and one computer."""

import pytest

from nbgui.progress import SILENT
from nbgui.teaching.assignments.collecting import mark_class
from nbgui.teaching.assignments.handing_out import hand_out
from nbgui.teaching.assignments.storage import read_stored
from nbgui.teaching.assignments.tasks import Assignment, Key, SetQuestion, Task
from nbgui.ui.task.unlocking import UnlockView
from tests.ui.test_task_keeping import Student


class Classmate(Student):
    def __init__(self, user, qtbot):
        self.user, self._qtbot = user, qtbot
        students, identities = ("Ada", "Bo", "Cy", "Cy"), (("s24001",), ("s24002",), (), ())
        assignment = Assignment("Week 1", "", students, (SetQuestion("confusion"),), identities=identities)
        hand_out(assignment, "class", user.folder / "shared", None, SILENT)
        self.path = user.folder / "shared" / "class.nbtask"

    def log_in(self, typed, choice="That is me: open the task"):
        window = self.open(self.path)
        self.user.type(window.findChild(UnlockView).login, typed, enter=True)
        self.user.wait(window.session)
        if choice:
            self.user.press(choice, window)
            self.user.wait(window.session)
        return window


@pytest.fixture
def lab(user, qtbot):
    lab = Classmate(user, qtbot)
    before = {path: path.read_bytes() for path in lab.path.parent.iterdir()}
    yield lab
    assert {path: path.read_bytes() for path in lab.path.parent.iterdir()} == before


def test_each_gets_their_own_work_back_and_hands_it_in(user, lab):
    for login, text in (("S24001", "1/2"), ("s24002", "1/3")):
        window = lab.log_in(login)
        assert not window.task.is_begun
        lab.type(window, a=text)
        lab.close(window)
    window = lab.log_in("s24001")
    assert (window.task.student, window.answers[0][0]) == ("Ada", "1/2")
    path = lab.hand_in(window, "001 Ada.nbwork")
    lab.close(window)
    marked = mark_class(read_stored(Key, lab.path.with_name("key.nbkey")), path)
    assert ([result.task.student for result in marked.handed_in], marked.remarks) == (["Ada"], [])


def test_a_file_of_ones_own_takes_the_work_but_the_class_file_never(user, lab):
    window = lab.log_in("s24002")
    lab.type(window, a="1/3")
    for path, press in ((lab.path, "Save my own file…"), ("mine.nbtask", "Keep it elsewhere…")):
        own = user.will_pick(path)
        user.press(press, window)
        user.wait(window.session)
    lab.type(window, b="1/4")
    lab.close(window)
    assert read_stored(Task, own).answers[0][:2] == ("1/3", "1/4")


def test_work_in_two_windows_is_not_lost(user, lab):
    first, second = lab.log_in("s24001"), lab.log_in("s24001")
    lab.type(first, a="1/2")
    lab.type(second, b="1/4")
    lab.close(first)
    lab.close(second)
    window = lab.log_in("s24001")
    user.press("Add it", window)
    assert window.answers[0][:2] == ("1/2", "1/4")
    lab.close(window)


def test_an_unknown_id_opens_nothing_and_namesakes_choose(user, lab):
    window = lab.log_in("s24003", None)
    assert window.task is None and "No task was found" in user.sees(window)
    lab.close(window)
    window = lab.log_in("cy", "Number 4: Cy")
    assert window.task.number == 4
    lab.close(window)

"""Files of earlier releases must be marked the same for ever. Never save those in kept/ again: add new ones."""

from pathlib import Path

from nbgui.teaching.assignments.collecting import mark_class
from nbgui.teaching.assignments.drawing import draw
from nbgui.teaching.assignments.posing import posed_task
from nbgui.teaching.assignments.storage import read_stored
from nbgui.teaching.assignments.tasks import Key, Task

KEPT = Path(__file__).parent / "kept"


def test_format_1():
    """The hand-in has the first three questions right, three blank, and a free answer."""
    key, task = read_stored(Key, KEPT / "format-1.nbkey"), read_stored(Task, KEPT / "format-1.nbtask")
    zoe, bo = mark_class(key, KEPT).results
    assert [each.score for each in zoe.questions] == [10, 10, 10, 0, 0, 0, None] and not bo.file
    assert (task.student, task.checks, task.answers, len(posed_task(task))) == ("Zoë", True, (("5/9",),), 7)
    assert draw(key.assignment) == key

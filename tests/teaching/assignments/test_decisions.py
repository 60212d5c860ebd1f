"""A lecturer's marks, rules and comments reach every output, and last. Each hand-in earns 1 of 5 for its precision."""

import csv
from dataclasses import replace

import pytest

from nbgui.progress import SILENT
from nbgui.teaching.assignments.collecting import mark_class
from nbgui.teaching.assignments.deciding import slip_in
from nbgui.teaching.assignments.decisions import Decisions, GivenMark, MarkPlace, StepRule
from nbgui.teaching.assignments.given_marks import mark_for, set_aside
from nbgui.teaching.assignments.handing_out import hand_out
from nbgui.teaching.assignments.storage import add_to_key, read_stored, write_stored
from nbgui.teaching.assignments.tasks import HandIn, Key
from tests.teaching.assignments.test_marking_again import HOMEWORK, Lecturer


@pytest.fixture
def lecturer(tmp_path):
    return Lecturer(tmp_path)


def results(lecturer):
    return mark_class(read_stored(Key, lecturer.folder / "key.nbkey"), lecturer.folder / "in")


def totals(lecturer):
    return [result.total for result in results(lecturer).results]


def decide(lecturer, **changes):
    add_to_key(lecturer.key, Decisions(**changes), lecturer.folder / "key.nbkey")


def give(lecturer, place, value, comment=""):
    decide(lecturer, marks=(mark_for(results(lecturer).result_of(place[0]), MarkPlace(*place), value, comment),))


def retype(lecturer, at, *boxes):
    path = lecturer.receive(at, "First.")
    write_stored(replace(read_stored(HandIn, path), answers=(boxes, ("First.",))), path)


def test_marks_and_comments_reach_the_workbook_the_csv_and_the_feedback(lecturer, tmp_path):
    assert lecturer.mark() == 0
    lecturer.type("Free answers", D2=2.5, G2="Say <why>.")
    give(lecturer, (1, 1, 3), 0.5, "Half for the method.")
    assert lecturer.mark() == lecturer.mark(tmp_path / "m.csv", "--feedback", tmp_path / "pages") == 0
    assert lecturer.scores() == [4, 1, 0] and totals(lecturer) == [4, 1, None]
    with (tmp_path / "m.csv").open(encoding="utf-8-sig") as file:
        assert [row["score"] for row in csv.DictReader(file)] == ["4", "1", "0"]
    page = (tmp_path / "pages" / "001 Ada.html").read_text("utf-8")
    assert "<h1>Ada (number 1)</h1>" in page
    assert all(text in page for text in ("4 of 9", "2.5 of 4", "Say &lt;why&gt;.", "Half for the method.", "50%"))


def test_a_rule_covers_the_same_slip_in_late_hand_ins_and_yields_to_a_students_own_mark(lecturer):
    slip = slip_in(1, results(lecturer).results[0].questions[0].boxes[2])
    decide(lecturer, slips=(replace(slip, value=0.5),))
    give(lecturer, (2, 1, 3), 0.0)
    lecturer.receive(2, "Late.")
    assert totals(lecturer) == [1.5, 1, 1.5]
    retype(lecturer, 2, "", "", "8.88")
    assert totals(lecturer)[2] == 0


def test_weights_and_tolerances(lecturer):
    (_, hits, misses), _ = lecturer.key.tasks[0].puzzles[0].rows
    retype(lecturer, 0, "", "", f"{0.96 * int(hits) / (int(hits) + int(misses)):.5f}")
    for tolerance, expected in ((0.03, [0, 3]), (0.05, [0.5, 3])):
        decide(lecturer, steps=(StepRule(1, "PRECISION", weight=6), StepRule(1, "RECALL", tolerance=tolerance)))
        assert totals(lecturer)[:2] == expected  # the weights add up to 10
        assert lecturer.mark() == 0 and lecturer.scores()[:2] == expected
        assert not results(lecturer).key.decisions.marks


def test_a_changed_answer_comes_up_again_and_the_others_keep_their_marks(lecturer):
    give(lecturer, (1, 2), 3)
    give(lecturer, (1, 1, 3), 1.0)
    lecturer.receive(0, "Better.")
    marked = results(lecturer)
    assert (marked.results[0].total, marked.results[0].unmarked) == (2, 1)
    assert [(mark.value, mark.answer) for mark in set_aside(marked)] == [(3, "First.")]
    give(lecturer, (1, 2), 4)
    assert (totals(lecturer)[0], set_aside(results(lecturer))) == (6, [])


def test_a_workbooks_mark_is_taken_once_and_can_be_cleared(lecturer):
    lecturer.mark()
    lecturer.type("Free answers", D2=3)
    lecturer.type("Marks", D3=5)
    typed = lecturer.book.read_bytes()
    lecturer.mark()
    give(lecturer, (1, 2), 2)
    lecturer.book.write_bytes(typed)  # as when the window reads a workbook and does not write it
    lecturer.mark()
    assert lecturer.scores() == [3, 5, 0]
    lecturer.type("Free answers", D2=None)
    lecturer.type("Marks", D3=None)
    lecturer.mark()
    assert totals(lecturer) == [1, 1, None]


def test_an_older_copy_of_the_key_erases_no_mark_in_the_workbook(lecturer, tmp_path):
    give(lecturer, (1, 2), 3, "Good.")
    lecturer.mark()
    write_stored(lecturer.key, tmp_path / "key.nbkey")
    lecturer.mark()
    assert (totals(lecturer)[0], results(lecturer).results[0].questions[1].comment) == (4, "Good.")


def test_a_late_student_costs_no_mark(lecturer, tmp_path):
    give(lecturer, (1, 2), 3)
    hand_out(replace(HOMEWORK, students=(*HOMEWORK.students, "Di")), "files", tmp_path, None, SILENT)
    assert totals(lecturer) == [4, 1, None, None]


def test_a_key_holds_more_marks_than_students(lecturer):
    decide(lecturer, marks=tuple(GivenMark(1, 2, 0, str(each), 1.0) for each in range(1500)))
    assert len(results(lecturer).key.decisions.marks) == 1500


def test_a_csv_never_costs_another_homework_its_marks(lecturer, tmp_path):
    path, other = tmp_path / "marks.csv", Lecturer(tmp_path / "next", replace(HOMEWORK, seed=5))
    other.receive(2, "Late.")
    lecturer.mark(path)
    before = path.read_bytes()
    assert other.mark(path) != 0 and path.read_bytes() == before
    (tmp_path / ".marks.csv.nbgui").unlink()
    assert other.mark(path) == 0 and (tmp_path / "marks before.csv").read_bytes() == before

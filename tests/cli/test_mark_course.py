"""Lab sheets are marked with the course's file as the key."""

import csv
from dataclasses import replace

import pytest

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.explain.explanation import explain
from nbgui.engine.settings import Settings
from nbgui.engine.training import train
from nbgui.teaching.assignments.decisions import Decisions
from nbgui.teaching.assignments.grading import graded
from nbgui.teaching.assignments.sealing import RightAnswer
from nbgui.teaching.assignments.storage import read_stored, write_stored
from nbgui.teaching.assignments.tasks import HandIn, Key
from nbgui.teaching.courses.course import Course
from nbgui.teaching.courses.course_file import write_course
from nbgui.teaching.courses.marking import task_of
from nbgui.teaching.courses.numbers import right_answer
from nbgui.teaching.courses.sheet import LabSheet, SheetStep, StepQuestion
from nbgui.teaching.practice.diagnoses import Diagnosis
from nbgui.teaching.practice.exercise import Exercise, StepKind


def sheet(title, *questions):
    return LabSheet(title, tuple(SheetStep(question=each) for each in questions), for_marks=True)


COUNT = StepQuestion.number("How many?", RightAnswer(value=1234.0, name="Rows"), 2)
CHOICE = StepQuestion.choice("Which?", ("this", "that"), "that")
COURSE = Course("Stats", sheets=(sheet("Lab 1", COUNT, CHOICE), sheet("Lab 2", *[CHOICE] * 20)))


def hand_in(path, place, student, *answers):
    task = replace(task_of(COURSE, place), student=student)
    path.parent.mkdir(exist_ok=True)
    write_stored(HandIn(task.code, student, task.title, "2025", tuple((each,) for each in answers), task), path)


def scores(path):
    with path.open(encoding="utf-8-sig") as file:
        return {(each["number"], each["student"]): float(each["score"]) for each in csv.DictReader(file)}


def test_late_students_are_added_and_the_course_is_not_written(nbgui, tmp_path):
    write_course(COURSE, course := tmp_path / "c.nbcourse")
    before = course.read_bytes()
    assert b"1234" not in before
    hand_in(tmp_path / "in/1.nbwork", 0, "Bo (s2)", "1,234", "that")
    hand_in(tmp_path / "in/2.nbwork", 0, "Bo (s3)", "1235", "that")
    nbgui("mark", "in", "--key", course, "-o", "m.csv", "--feedback", "pages")
    assert sorted(scores(tmp_path / "m.csv").values()) == [1, 3]
    assert len([*(tmp_path / "pages").iterdir()]) == 2

    hand_in(tmp_path / "in/3.nbwork", 0, "Ana", "1234", "this")
    hand_in(tmp_path / "in/4.nbwork", 1, "Ana", *["that"] * 19)
    assert "--sheet" in nbgui("mark", "in", "--key", course, "-o", "n.csv", status=2).err
    nbgui("mark", "in", "--key", course, "--sheet", 1, "-o", "n.csv")
    assert scores(tmp_path / "n.csv") == scores(tmp_path / "m.csv") | {("3", "Ana"): 2}
    (path,) = tmp_path.glob("*.nbkey")
    key = read_stored(Key, path)
    assert (key.assignment.identities, key.decisions) == ((("s2",), ("s3",), ()), Decisions())
    nbgui("mark", "in", "--key", course, "--sheet", 2, "-o", "o.csv")
    assert scores(tmp_path / "o.csv") == {("1", "Ana"): 19}
    assert course.read_bytes() == before


@pytest.mark.parametrize(
    ("kind", "typed", "slip"),
    [
        (StepKind.PRODUCT, "3/7 * 2/3", None),
        (StepKind.PRODUCT, "0.288", None),  # 0.43 × 0.67
        (StepKind.PRODUCT, "0.667", Diagnosis.PRIOR_FORGOTTEN),
        (StepKind.PRODUCT, "0.913", Diagnosis.UNEXPLAINED),
        (StepKind.POSTERIOR, "66.7", None),
        (StepKind.POSTERIOR, "0.286", Diagnosis.NOT_NORMALISED),
        (StepKind.PRIOR, "", Diagnosis.BLANK),
    ],
)
def test_a_number_of_practice_keeps_its_slips(kind, typed, slip):
    table = Table((Column.of_texts("x", list("uuvuvvv")), Column.of_texts("y", list("aaabbbb"))))
    exercise = Exercise(explain(train(table, "y", Settings(alpha=0)), {"x": "u"}))
    step = next(each for each in exercise.asked if each.kind is kind and exercise.model.classes[each.label] == "a")
    course = Course(sheets=(sheet("Lab", StepQuestion.number("", right_answer(exercise, step))),))
    (question,) = graded(task_of(course, 0), ((typed,),))
    assert (question.boxes[0].slip, question.score) == (slip, float(slip is None))

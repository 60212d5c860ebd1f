"""A sheet as a task, and a course's file as the key. From there on, marking is that of any assignment."""

import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path

from nbgui.errors import NbguiError
from nbgui.files import replacing_privately
from nbgui.progress import SILENT, Progress
from nbgui.teaching.assignments.collecting import hand_ins_in
from nbgui.teaching.assignments.enrolling import SHEET_PREFIX, enrolled, sheet_code_of
from nbgui.teaching.assignments.storage import SUFFIXES, read_stored, serialised, write_stored
from nbgui.teaching.assignments.tasks import Conventions, Key, Question, Task
from nbgui.teaching.courses.course import Course
from nbgui.teaching.courses.course_file import read_course
from nbgui.wording import listed, quoted

COURSE_SUFFIX = ".nbcourse"


class SeveralSheets(NbguiError):
    """The hand-ins are of more than one sheet, and one must be chosen."""

    def __init__(self, titles: dict[int, str]) -> None:
        sheets = listed([f"{number} {quoted(title)}" for number, title in titles.items()])
        super().__init__(f"These hand-ins are of several sheets, which are marked one at a time: {sheets}.")
        self.titles = titles  # by the sheets' numbers, from 1


def task_of(course: Course, place: int) -> Task:
    """Return a sheet's questions as a blank task. Its code outlasts mended words, marks and right answers."""
    sheet = course.sheets[place]
    namesakes = sum(each.title == sheet.title for each in course.sheets[:place])
    basis = json.dumps([course.title, sheet.title, namesakes, [each.kind for each in sheet.questions]])
    questions = tuple(
        Question(asked.kind, asked.marks, f"Step {number}", asked.words, choices=asked.choices, sealed=asked.sealed)
        for number, step in enumerate(sheet.steps, 1)
        if (asked := step.question)
    )
    code = SHEET_PREFIX + hashlib.sha256(basis.encode()).hexdigest()[:11]
    title = sheet.title.strip() or f"Sheet {place + 1}"
    return Task(code, 1, "", title, "", Conventions(), False, not sheet.for_marks, questions, (("",),) * len(questions))


def is_course_path(path: Path) -> bool:
    """Tell whether a file is named as a course."""
    return path.suffix.lower() == COURSE_SUFFIX


def key_for(path: Path, place: Path, sheet: int | None = None, progress: Progress = SILENT) -> tuple[Key, Path]:
    """Return the key that marks the hand-ins in ``place``, and its file. ``path`` is a key or a course.

    Students hold the course's file, so the marks of its ``sheet``, from 1, go into a key of their own beside it.
    """
    if not is_course_path(path):
        key = read_stored(Key, path)
        if not (code := sheet_code_of(key)):
            return key, path
        return _kept(enrolled(replace(key.tasks[0], code=code), key, hand_ins_in(place, progress)), key, path)
    course, found = read_course(path), hand_ins_in(place, progress)
    codes = {work.code for _, work in found}
    tasks = {at + 1: task_of(course, at) for at in range(len(course.sheets)) if sheet in (None, at + 1)}
    if not tasks:
        raise NbguiError(f"{quoted(path.name)} has no such sheet. It has {len(course.sheets)}.")
    tasks = {number: task for number, task in tasks.items() if task.code in codes}
    if not tasks:
        raise NbguiError(
            f"{quoted(place.name)} has no hand-in for this. Check the folder, and that this is the course that the "
            "students had: its titles and the kinds of its questions must be the same."
        )
    if len(tasks) > 1:
        raise SeveralSheets({number: task.title for number, task in tasks.items()})
    (task,) = tasks.values()
    title = " ".join(re.findall(r"\w+", task.title))[:40]
    home = path.with_name(f"{title} marks {task.code[-6:]}{SUFFIXES[Key]}")
    earlier = read_stored(Key, home) if home.exists() else None
    return _kept(enrolled(task, earlier, found), earlier, home)


def _kept(key: Key, earlier: Key | None, path: Path) -> tuple[Key, Path]:
    """Write a sheet's key if it has changed. A new one is closed to other accounts, as the folder may be shared."""
    if earlier is None:
        with replacing_privately(path) as draft:
            draft.write_bytes(serialised(key))
    elif key != earlier:
        write_stored(key, path)
    return key, path

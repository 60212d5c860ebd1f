"""Reading the file that new marks would replace: whether it is this assignment's, and what was typed into it."""

import io
import math
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from nbgui.data.cells import typed_number
from nbgui.data.io.raw_cells import cells_of_file
from nbgui.data.io.workbook.book import opened
from nbgui.errors import NbguiError
from nbgui.teaching.assignments.collecting import ClassResults, Result
from nbgui.teaching.assignments.grading import graded
from nbgui.teaching.assignments.mark_sheets import COLUMNS, Cells, Legend, MarkSheet, marks_columns, question_column
from nbgui.teaching.assignments.typed_marks import (
    NOT_HANDED_IN,
    TOTAL,
    UNKNOWN,
    MarkPlace,
    TypedMark,
    fingerprint_of,
    summed,
)
from nbgui.wording import quoted

Line = Mapping[str, Any]  # a row's cells by their columns' stable names, so that rows may be sorted and columns moved
_ROUNDING = 1e-6
_TYPED_SHEETS = {sheet.value: sheet for sheet in (MarkSheet.MARKS, MarkSheet.FREE_ANSWERS)}


@dataclass(frozen=True)
class EarlierMarks:
    """What a lecturer typed into, or added to, an earlier workbook of marks."""

    typed: Sequence[TypedMark] = ()
    set_aside: Sequence[TypedMark] = ()
    has_additions: bool = False  # sheets, columns, rows or comments that a new workbook would lack


def earlier_workbook(marked: ClassResults, path: Path) -> EarlierMarks:
    """Read what was typed into a workbook, and refuse a file that is not this assignment's marks."""
    try:
        content = path.read_bytes()
        with opened(content) as book:
            cells = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            has_comments = any("comments" in name.lower() for name in archive.namelist())
    except (NbguiError, OSError, zipfile.BadZipFile):
        raise _refusal(path) from None
    workbook = _MarkFile(marked, cells)
    if not workbook.is_ours():
        raise _refusal(path)
    typed = [*workbook.free_marks(), *workbook.typed_over()]
    return EarlierMarks(typed, [*workbook.set_aside()], has_comments or workbook.has_additions())


def check_earlier_csv(marked: ClassResults, path: Path) -> None:
    """Refuse a file that is not this class's marks, or that holds typed marks: a CSV cannot say what they were for."""
    try:
        table = _MarkFile(marked, {MarkSheet.MARKS: cells_of_file(path).rows})
    except NbguiError:
        raise _refusal(path) from None
    if not table.is_ours():
        raise _refusal(path)
    free = [at for at, question in enumerate(marked.key.tasks[0].puzzles, 1) if question.kind == "free"]
    for line in table.lines[MarkSheet.MARKS]:
        never_computed = table.questions if line["file"] == NOT_HANDED_IN else free
        if table.has_additions() or any(_cell_value(line[question_column(at)]) for at in never_computed):
            raise NbguiError(
                f"{quoted(path.name)} has been typed into, and only a workbook keeps that. Choose another name."
            )


def _refusal(path: Path) -> NbguiError:
    """Return the error that says that a file is not this assignment's marks, and will not be replaced."""
    return NbguiError(
        f"{quoted(path.name)} cannot be read as the marks of this assignment, so it is left as it is. "
        "Choose another name."
    )


def _cell_value(cell: object) -> float | str | None:
    """Return a cell as a number, even if it was typed as text; else as its text, or None if it is empty."""
    if isinstance(cell, float | int):
        return float(cell)
    text = "" if cell is None else str(cell).strip()
    number = math.nan if ":" in text else typed_number(text)
    return number if math.isfinite(number) else text or None


def _differs(value: float | str, computed: object) -> bool:
    """Tell whether a cell holds something else than the computed score, beyond rounding."""
    return not (isinstance(value, float) and isinstance(computed, float | int) and abs(value - computed) < _ROUNDING)


def _single_spaced(cell: object) -> str:
    """Return a cell's text trimmed, with each run of white space as one space."""
    return " ".join(str(cell).split())


class _MarkFile:
    """The sheets of an earlier file of marks. Before 2.0.0 it had no record of the work that it was made from."""

    def __init__(self, marked: ClassResults, cells: Mapping[str, Cells]) -> None:
        self._marked = marked
        self._results: dict[object, Result] = {result.task.number: result for result in marked.results}
        self.questions = range(1, len(marked.key.assignment.questions) + 1)
        self._legend = Legend.read(cells.get(MarkSheet.LEGEND, []))
        self._headers: dict[str, list[Any]] = {}
        self.lines: dict[str, list[Line]] = {}
        for title, rows in cells.items():
            sheet = self._legend.sheet_name(title)
            headers = self._legend.column_names(sheet, rows[0]) if rows else []
            filled = (row for row in rows[1:] if any(cell != "" for cell in row))
            self._headers[sheet] = headers
            self.lines[sheet] = [dict(zip_longest(headers, row, fillvalue="")) for row in filled]
        self._record = {
            (line.get("Number"), line.get("Question")): line for line in self.lines.get(MarkSheet.RECORD, [])
        }
        self._free = {place: line for place, line in self._placed(MarkSheet.FREE_ANSWERS) if place}

    def is_ours(self) -> bool:
        """Tell whether the file holds the marks of this very assignment and class."""
        headers = self._headers.get(MarkSheet.MARKS, [])
        if not set(marks_columns(len(self.questions))) <= set(headers):
            return False
        if self._record:
            return {line.get("Code") for line in self._record.values()} <= {t.code for t in self._marked.key.tasks}
        students = {
            (_cell_value(line["number"]), _single_spaced(line["student"]))
            for line in self.lines[MarkSheet.MARKS]
            if line["number"]
        }
        key = self._marked.key
        same_class = students <= {
            (task.number, _single_spaced(name))
            for task in key.tasks
            for name in (task.student, key.assignment.label_of(task.number))
        }
        return same_class and question_column(len(self.questions) + 1) not in headers and self._has_our_solutions()

    def _has_our_solutions(self) -> bool:
        """Tell two assignments of one class apart by the right values that are listed beside the wrong boxes."""
        wrong_boxes = self.lines.get(MarkSheet.WRONG_BOXES, [])
        listed = {(_single_spaced(line.get("Student")), _single_spaced(line.get("Right"))) for line in wrong_boxes}
        students = {student for student, _ in listed}
        tasks = [task for task in self._marked.key.tasks if _single_spaced(task.student) in students]
        ours = {
            (_single_spaced(t.student), _single_spaced(box.worked))
            for t in tasks
            for each in graded(t, ())
            for box in each.boxes
        }
        return listed <= ours

    def has_additions(self) -> bool:
        """Tell whether the file has sheets, columns or rows that a new workbook would lack."""
        known: dict[str, Sequence[str]] = {sheet.value: names for sheet, names in COLUMNS.items()}
        known[MarkSheet.MARKS] = marks_columns(len(self.questions))
        students = [self._results.get(_cell_value(line["number"])) for line in self.lines[MarkSheet.MARKS]]
        return (
            any(name not in known or set(headers) - set(known[name]) for name, headers in self._headers.items())
            or None in students
            or len(set(students)) < len(students)
            or len(self._free) < len(self.lines.get(MarkSheet.FREE_ANSWERS, []))
        )

    def _placed(self, sheet: MarkSheet) -> Iterator[tuple[MarkPlace | None, Line]]:
        """Yield each row of a sheet with the student and question that it is about, or None if it names none."""
        for line in self.lines.get(sheet, []):
            result = self._results.get(_cell_value(line.get("Number")))
            question = _cell_value(line.get("Question"))
            question = TOTAL if sheet == MarkSheet.SET_ASIDE and question == "score" else question
            if result is None or question is None or question not in (TOTAL, *self.questions):
                yield None, line
            else:
                typed_in = _TYPED_SHEETS.get(self._legend.sheet_name(line.get("Typed in", "")), sheet)
                yield MarkPlace(typed_in, result.task.number, int(question)), line

    def _fingerprint(self, number: int, question: int) -> str:
        """Return the fingerprint of the answer that the file was made from, by student and question number."""
        record = self._record.get((number, question))
        if record:
            return str(record.get("Fingerprint"))
        free = self._free.get(MarkPlace(MarkSheet.FREE_ANSWERS, number, question))
        if free:
            return fingerprint_of([(summed([_cell_value(free.get("Out of"))]), [str(free.get("Answer"))])])
        return UNKNOWN

    def free_marks(self) -> Iterator[TypedMark]:
        """Yield the marks that the lecturer typed beside the free answers."""
        for place, line in self._free.items():
            value = _cell_value(line.get("Your mark"))
            if value is not None:
                yield TypedMark(place, value, self._fingerprint(*place[1:]), str(line.get("Answer", "")))

    def set_aside(self) -> Iterator[TypedMark]:
        """Yield the typed marks that an earlier marking moved to the sheet of marks set aside."""
        for place, line in self._placed(MarkSheet.SET_ASIDE):
            value = _cell_value(line.get("Mark"))
            if place and value is not None:
                yield TypedMark(place, value, str(line.get("Fingerprint")), str(line.get("The answer then", "")))

    def typed_over(self) -> Iterator[TypedMark]:
        """Yield the cells of the Marks sheet that hold something else than their number or formula gives."""
        for line in self.lines[MarkSheet.MARKS]:
            result = self._results.get(_cell_value(line["number"]))
            if result is None:
                continue
            number, was_missing = result.task.number, line["file"] == NOT_HANDED_IN
            cells = {at: line[question_column(at)] for at in self.questions}
            computed = {at: None if was_missing else self._computed(result, at) for at in self.questions}
            cells[TOTAL], computed[TOTAL] = line["score"], summed(cells.values())
            for question, cell in cells.items():
                value = _cell_value(cell)
                if value is not None and _differs(value, computed[question]):
                    work = NOT_HANDED_IN if was_missing else self._fingerprint(number, question)
                    yield TypedMark(MarkPlace(MarkSheet.MARKS, number, question), value, work)

    def _computed(self, result: Result, question: int) -> object:
        """Return the score that a question's cell on the Marks sheet showed before anything was typed over it."""
        free = self._free.get(MarkPlace(MarkSheet.FREE_ANSWERS, result.task.number, question))
        if free:
            return summed([free.get("Your mark")])
        record = self._record.get((result.task.number, question))
        if record:
            return record.get("Score") or 0
        return (result.questions[question - 1].score or 0) if result.file else None

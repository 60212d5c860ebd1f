"""A class's results as tables."""

from collections import Counter

from nbgui.reports.grid import Cell, Grid
from nbgui.teaching.assignments.collecting import ClassResults, Result
from nbgui.teaching.assignments.mark_sheets import MarkSheet, marks_columns
from nbgui.teaching.assignments.typed_marks import NOT_HANDED_IN, TOTAL, TypedMarks, summed
from nbgui.teaching.practice.diagnoses import Diagnosis
from nbgui.teaching.practice.exercise import StepKind
from nbgui.wording import counted, percent, rounded

FIRST_QUESTION = 3  # its column in the marks
SHARE_OF_CLASS = 4  # its column in the summary


def _number_cell(value: float | None) -> Cell:
    """Return a cell with the number rounded to two decimals, or an empty cell for None."""
    return Cell() if value is None else Cell(rounded(round(value, 2), 6), round(value, 2))


def headline(marked: ClassResults, typed: TypedMarks | None = None) -> str:
    """Return a summary of the marking: how many handed in, their mean, and the typed and unmarked free answers."""
    done = marked.handed_in
    typed = typed or TypedMarks()
    total = summed(typed.score(result, TOTAL) for result in done)
    mean = f" Their mean is {total / len(done):.1f} of {marked.out_of:g}." if done else ""
    kept = f" {counted(len(typed.standing), 'typed mark is', 'typed marks are')} kept." * bool(typed.standing)
    unread = sum(typed.is_unread(result, at + 1) for at, result in free_answers(marked))
    left = f" {counted(unread, 'free answer is', 'free answers are')} yours to mark, in the workbook." * bool(unread)
    return f"{len(done):,} of {counted(len(marked.results), 'student')} handed in.{mean}{kept}{left}"


def marks_grid(marked: ClassResults) -> Grid:
    """Return the table of marks, with a row for each student and a column for each question."""
    questions = range(len(marked.key.assignment.questions))

    def line(result: Result) -> list[Cell]:
        """Return one student's row of the table of marks."""
        scores = [_number_cell(result.questions[at].score if result.file else None) for at in questions]
        state = Cell(result.file, tone="muted") if result.file else Cell(NOT_HANDED_IN, tone="warning")
        total = _number_cell(result.score)._replace(tone="strong")
        return [
            Cell(marked.key.assignment.label_of(result.task.number)),
            total,
            _number_cell(marked.out_of),
            *scores,
            _number_cell(result.task.number),
            state,
        ]

    return Grid.of(marks_columns(len(questions)), [*map(line, marked.results)])


def wrong_boxes_grid(marked: ClassResults) -> Grid:
    """Return a table of every box with a slip in the class, with what was typed and what is right."""
    rows = [
        [
            Cell(result.task.student),
            _number_cell(number),
            Cell(box.name),
            Cell(box.typed),
            Cell("earned") if box.earned else Cell("lost", tone="warning"),
            Cell(box.slip.marked_title),
            Cell(box.worked, keeps=len(box.worked.rpartition("=")[2]) + 1),
        ]
        for result in marked.handed_in
        for number, question in enumerate(result.questions, 1)
        for box in question.boxes
        if box.slip is not None and box.slip is not Diagnosis.BLANK
    ]
    return Grid.of(["Student", "Question", "Box", "Typed", "Mark", "Slip", "Right"], rows)


def summary_grid(marked: ClassResults) -> Grid:
    """Return a table of the slips made in each kind of step, with those that cost the class most marks first."""
    lost: dict[tuple[int, StepKind, Diagnosis], float] = {}
    students = Counter[tuple[int, StepKind, Diagnosis]]()
    for result in marked.handed_in:
        for number, question in enumerate(result.questions, 1):
            keys = [(number, box.kind, box.slip) for box in question.boxes if box.slip and not box.earned]
            students.update(set(keys))
            for key in keys:
                lost[key] = lost.get(key, 0) + question.solved.stored.marks / len(question.boxes)
    rows = []
    for key in sorted(lost, key=lambda key: -round(lost[key], 9)):
        number, kind, slip = key
        share = students[key] / len(marked.handed_in)
        where = [_number_cell(number), Cell(kind.title), Cell(slip.marked_title)]
        rows.append([*where, _number_cell(students[key]), Cell(percent(share), share), _number_cell(lost[key])])
    return Grid.of(["Question", "Step", "Slip", "Students", "Of those who handed in", "Marks lost"], rows)


def free_answers(marked: ClassResults) -> list[tuple[int, Result]]:
    """Return each free answer that the lecturer has to mark, as its question's place from 0 and the result."""
    places = range(len(marked.key.assignment.questions))
    return [(at, result) for at in places for result in marked.handed_in if result.questions[at].score is None]


def free_grid(marked: ClassResults) -> Grid:
    """Return a table of the free answers, with an empty column for the lecturer's marks."""
    rows = [
        [
            Cell(result.task.student),
            _number_cell(at + 1),
            Cell(result.questions[at].typed[0]),
            Cell(),
            _number_cell(result.task.puzzles[at].marks),
            _number_cell(result.task.number),
        ]
        for at, result in free_answers(marked)
    ]
    return Grid.of(["Student", "Question", "Answer", "Your mark", "Out of", "Number"], rows)


def files_grid(marked: ClassResults) -> Grid:
    """Return a table of the remarks on the files that were found, then of the students who handed nothing in."""
    lines = [(remark.file, remark.student, remark.note.text) for remark in marked.remarks]
    lines += [("", result.task.student, "Nothing was handed in.") for result in marked.results if not result.file]
    return Grid.of(["File", "Student", "Remark"], [[*map(Cell, line)] for line in lines])


def tables_of(marked: ClassResults) -> dict[MarkSheet, Grid]:
    """Return all tables of a class's results by their sheets; that of free answers only if there are any."""
    tables = {
        MarkSheet.MARKS: marks_grid(marked),
        MarkSheet.SUMMARY: summary_grid(marked),
        MarkSheet.WRONG_BOXES: wrong_boxes_grid(marked),
    }
    if free_answers(marked):
        tables[MarkSheet.FREE_ANSWERS] = free_grid(marked)
    tables[MarkSheet.FILES] = files_grid(marked)
    return tables

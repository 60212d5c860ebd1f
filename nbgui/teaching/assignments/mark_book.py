"""A class's results as tables, and as a workbook in which free answers are marked."""

import io
from collections import Counter
from pathlib import Path

from nbgui.files import replacing
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.spreadsheet import grid_to_csv
from nbgui.reports.xlsx import MOST_CHARACTERS, wants_xlsx, write_text
from nbgui.teaching.assignments.collecting import ClassResults, Result
from nbgui.teaching.assignments.grading import BLANK, CARRIED
from nbgui.wording import counted, percent, rounded

FIRST_QUESTION = 3  # its column in the marks


def _number(value: float | None) -> Cell:
    return Cell() if value is None else Cell(rounded(round(value, 2), 6), round(value, 2))


def headline(marked: ClassResults) -> str:
    done = marked.handed_in
    mean = f" Their mean is {sum(r.score for r in done) / len(done):.1f} of {marked.out_of:g}." if done else ""
    unread = sum(question.score is None for result in done for question in result.questions)
    left = f" {counted(unread, 'free answer is', 'free answers are')} yours to mark, in the workbook." * bool(unread)
    return f"{len(done):,} of {counted(len(marked.results), 'student')} handed in.{mean}{left}"


def marks_grid(marked: ClassResults) -> Grid:
    questions = range(len(marked.key.assignment.questions))

    def line(result: Result) -> list[Cell]:
        scores = [_number(result.questions[at].score if result.file else None) for at in questions]
        state = Cell(result.file, tone="muted") if result.file else Cell("missing", tone="warning")
        total = _number(result.score)._replace(tone="strong")
        return [Cell(result.task.student), total, _number(marked.out_of), *scores, _number(result.task.number), state]

    headers = ["student", "score", "out of", *(f"question {at + 1}" for at in questions), "number", "file"]
    return Grid.of(headers, [*map(line, marked.results)])


def wrong_boxes_grid(marked: ClassResults) -> Grid:
    rows = [
        [
            Cell(result.task.student),
            _number(number),
            Cell(box.name),
            Cell(box.typed),
            Cell("earned") if box.earned else Cell("lost", tone="warning"),
            Cell(box.slip),
            Cell(box.worked, keeps=len(box.worked.rpartition("=")[2]) + 1),
        ]
        for result in marked.handed_in
        for number, question in enumerate(result.questions, 1)
        for box in question.boxes
        if box.slip and box.slip != BLANK
    ]
    return Grid.of(["Student", "Question", "Box", "Typed", "Mark", "Slip", "Right"], rows)


def summary_grid(marked: ClassResults) -> Grid:
    """Each step with each slip in it, by the marks that it cost the class."""
    lost: dict[tuple[int, str, str], float] = {}
    students = Counter[tuple[int, str, str]]()
    for result in marked.handed_in:
        for number, question in enumerate(result.questions, 1):
            keys = [(number, box.line, box.slip) for box in question.boxes if box.slip not in ("", CARRIED)]
            students.update(set(keys))
            for key in keys:
                lost[key] = lost.get(key, 0) + question.posed.puzzle.marks / len(question.boxes)
    rows = [
        [
            _number(key[0]),
            Cell(key[1]),
            Cell(key[2]),
            _number(students[key]),
            Cell(percent(share := students[key] / len(marked.handed_in)), share),
            _number(lost[key]),
        ]
        for key in sorted(lost, key=lambda key: -round(lost[key], 9))
    ]
    return Grid.of(["Question", "Step", "Slip", "Students", "Of those who handed in", "Marks lost"], rows)


def _unread(marked: ClassResults) -> list[tuple[int, Result]]:
    places = range(len(marked.key.assignment.questions))
    return [(at, result) for at in places for result in marked.handed_in if result.questions[at].score is None]


def free_grid(marked: ClassResults) -> Grid:
    rows = [
        [
            Cell(result.task.student),
            _number(at + 1),
            Cell(result.questions[at].typed[0]),
            Cell(),
            _number(result.task.puzzles[at].marks),
            _number(result.task.number),
        ]
        for at, result in _unread(marked)
    ]
    return Grid.of(["Student", "Question", "Answer", "Your mark", "Out of", "Number"], rows)


def files_grid(marked: ClassResults) -> Grid:
    missing = [("", result.task.student, "Nothing was handed in.") for result in marked.results if not result.file]
    return Grid.of(["File", "Student", "Remark"], [[*map(Cell, each)] for each in (*marked.remarks, *missing)])


def tables_of(marked: ClassResults) -> dict[str, Grid]:
    found = {"Marks": marks_grid, "Summary": summary_grid, "Wrong boxes": wrong_boxes_grid}
    found |= {"Free answers": free_grid} if _unread(marked) else {}
    return {name: make(marked) for name, make in (found | {"Files": files_grid}).items()}


def write_marks(marked: ClassResults, path: Path) -> None:
    """A workbook; or as CSV its first sheet."""
    import xlsxwriter
    from xlsxwriter.utility import xl_range

    if not wants_xlsx(path):
        grid_to_csv(marks_grid(marked), path)
        return
    with xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True}) as book:
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
        shares, to_fill = book.add_format({"num_format": "0%"}), book.add_format({"bg_color": "#FFF8DC", "border": 1})
        for name, grid in tables_of(marked).items():
            sheet, rows = book.add_worksheet(name), [grid.row(row) for row in range(grid.length)]
            for column, header in enumerate(grid.headers):
                longest = max(len(cell.text) for cell in (Cell(header), *(row[column] for row in rows)))
                sheet.set_column(column, column, min(longest + 5, 80), shares if header.startswith("Of ") else wrapped)
                sheet.write_string(0, column, header, bold)
                for at, row in enumerate(rows, 1):
                    if row[column].value is None:
                        write_text(sheet, at, column, row[column].text[:MOST_CHARACTERS])
                    else:
                        sheet.write_number(at, column, row[column].value)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, len(rows), len(grid.headers) - 1)
        marks, free = book.get_worksheet_by_name("Marks"), book.get_worksheet_by_name("Free answers")
        places = {result: at for at, result in enumerate(marked.results, 1)}
        last = FIRST_QUESTION + len(marked.key.assignment.questions) - 1
        for line, (at, result) in enumerate(_unread(marked), 1):
            free.write_blank(line, 3, None, to_fill)
            # By the student's number, so that either sheet may be sorted.
            asked = f"'Free answers'!F:F,{result.task.number},'Free answers'!B:B,{at + 1}"
            marks.write_formula(places[result], FIRST_QUESTION + at, f"=SUMIFS('Free answers'!D:D,{asked})", wrapped, 0)
        for result, line in places.items():
            marks.write_formula(line, 1, f"=SUM({xl_range(line, FIRST_QUESTION, line, last)})", bold, result.score)
    with replacing(path) as file:
        file.write(packed.getbuffer())

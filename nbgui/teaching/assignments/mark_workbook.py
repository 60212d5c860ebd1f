"""A class's results as a workbook, in which the lecturer marks the free answers."""

import io
import secrets
from collections.abc import Sequence
from typing import Any

from nbgui.reports.grid import Cell, Grid
from nbgui.reports.xlsx import MOST_CHARACTERS, write_text
from nbgui.teaching.assignments.collecting import ClassResults
from nbgui.teaching.assignments.deciding import fingerprint
from nbgui.teaching.assignments.decisions import TOTAL, MarkPlace
from nbgui.teaching.assignments.mark_book import FIRST_QUESTION, SHARE_OF_CLASS, free_answers, tables_of
from nbgui.teaching.assignments.mark_sheets import COLUMNS, MarkSheet, legend_grid
from nbgui.teaching.assignments.sheet_titles import SHEET_TITLES

_SCORE, _YOUR_MARK = 1, 3  # their columns


def packed_workbook(marked: ClassResults) -> bytes:
    """Return the bytes of the workbook, with the lecturer's marks in yellow cells."""
    import xlsxwriter

    tables = tables_of(marked)
    tables[MarkSheet.RECORD] = _record_grid(marked)
    tables[MarkSheet.LEGEND] = legend_grid(tables, SHEET_TITLES)
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        for name, grid in tables.items():
            _write_sheet(book, name, grid)
        _write_scores(book, marked)
    return packed.getvalue()


def _grid(headers: Sequence[str], lines: Sequence[Sequence[float | str | None]]) -> Grid:
    """Return a grid of plain numbers and texts under these headers."""

    def cell(value: float | str | None) -> Cell:
        """Return a number as a numeric cell, a text as a text cell, and None as an empty one."""
        return Cell(value or "") if value is None or isinstance(value, str) else Cell(f"{value:g}", value)

    return Grid.of(headers, [[*map(cell, line)] for line in lines])


def _record_grid(marked: ClassResults) -> Grid:
    """Return the hidden table of what was written and for which work, to tell later what was typed."""
    edition = "e" + secrets.token_hex(6)
    lines = []
    for result in marked.results:
        task = result.task
        for at in range(len(task.puzzles) + 1):
            place = MarkPlace(task.number, at)
            mark = marked.index.mark_at(result.questions, place)
            given = (mark.value, mark.comment) if mark else (None, "")
            work = fingerprint(result.questions, place)
            lines.append((task.code, task.number, at, result.score_of(at), work, *given, edition))
    return _grid(COLUMNS[MarkSheet.RECORD], lines)


def _write_sheet(book: Any, name: MarkSheet, grid: Grid) -> None:
    """Add a grid to the workbook as a sheet with bold, frozen headers. A sheet that has no title is hidden."""
    bold = book.add_format({"bold": True})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    shares = book.add_format({"num_format": "0%"})
    sheet = book.add_worksheet(SHEET_TITLES.get(name, name.value))
    if name not in SHEET_TITLES:
        sheet.hide()
    rows = [grid.row(row) for row in range(grid.length)]
    for column, header in enumerate(grid.headers):
        longest = max(len(cell.text) for cell in (Cell(header), *(row[column] for row in rows)))
        is_share = name is MarkSheet.SUMMARY and column == SHARE_OF_CLASS
        sheet.set_column(column, column, min(longest + 5, 80), shares if is_share else wrapped)
        sheet.write_string(0, column, header, bold)
        for at, row in enumerate(rows, 1):
            if row[column].value is None:
                write_text(sheet, at, column, row[column].text[:MOST_CHARACTERS])
            else:
                sheet.write_number(at, column, row[column].value)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(grid.headers) - 1)


def _write_scores(book: Any, marked: ClassResults) -> None:
    """Fill in the formulas for totals and free answers, and put the lecturer's own marks in their cells."""
    from xlsxwriter.utility import quote_sheetname, xl_range

    bold = book.add_format({"bold": True})
    yellow = book.add_format({"bg_color": "#FFF8DC", "border": 1})
    marks = book.get_worksheet_by_name(SHEET_TITLES[MarkSheet.MARKS])
    free = book.get_worksheet_by_name(SHEET_TITLES[MarkSheet.FREE_ANSWERS])
    there = quote_sheetname(SHEET_TITLES[MarkSheet.FREE_ANSWERS])
    lines = {result: at for at, result in enumerate(marked.results, 1)}
    questions = range(1, len(marked.key.assignment.questions) + 1)
    columns = {TOTAL: _SCORE} | {question: FIRST_QUESTION + question - 1 for question in questions}

    for result, line in lines.items():
        formula = f"=SUM({xl_range(line, FIRST_QUESTION, line, columns[questions[-1]])})"
        marks.write_formula(line, _SCORE, formula, bold, result.score)
        for question, column in columns.items():
            mark = marked.index.mark_at(result.questions, MarkPlace(result.task.number, question))
            if mark and mark.value is not None:
                marks.write_number(line, column, mark.value, yellow)
    for line, (at, result) in enumerate(free_answers(marked), 1):
        free.write(line, _YOUR_MARK, result.questions[at].given, yellow)
        # By the student's number, so that either sheet may be sorted.
        formula = f"=SUMIFS({there}!D:D,{there}!F:F,{result.task.number},{there}!B:B,{at + 1})"
        marks.write_formula(lines[result], columns[at + 1], formula, None, result.score_of(at + 1) or 0)

"""A list to send as a workbook: a sheet that says what it is, and the list, set up to be read and printed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbgui.progress import SILENT, Progress
from nbgui.reports.prediction_columns import ListColumn
from nbgui.reports.predictions import PredictionList
from nbgui.reports.xlsx import check_size, new_workbook, write_rows, write_text
from nbgui.wording import shortened

_A4 = 9
_ROWS_MEASURED = 300
_WIDEST = 44  # letters, as are the next two
_UPRIGHT_PAGE = 90
_MOST_ON_A_PAGE = 230  # a wider list would be too small to read, so it runs over several pages
_CELL = {"valign": "top", "text_wrap": True}
_HEADER = {"bold": True, "bg_color": "#E8EDF5", "bottom": 1, **_CELL}


def write_list_workbook(
    listing: PredictionList, title: str, facts: Sequence[tuple[str, str]], path: Path, progress: Progress = SILENT
) -> None:
    """Write the sheets "About", with the title and the facts, and "List"."""
    check_size(len(listing.rows), len(listing.columns))
    with new_workbook(path) as book:
        _write_about(book, title, facts)
        _write_list(book, title, listing, progress)


def _write_about(book: Any, title: str, facts: Sequence[tuple[str, str]]) -> None:
    sheet = book.add_worksheet("About")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 22, book.add_format({"bold": True, **_CELL}))
    sheet.set_column(1, 1, 80, book.add_format(_CELL))
    heading = book.add_format({"bold": True, "font_size": 16, **_CELL})
    sheet.set_row(0, 24 * (1 + len(title) // 60), heading)
    sheet.merge_range(0, 0, 0, 1, "", heading)
    write_text(sheet, 0, 0, title)
    for place, (name, text) in enumerate(facts, 1):
        sheet.set_row(2 * place - 1, 7)
        sheet.write_blank(2 * place - 1, 0, None, heading)  # a row without cells would lose its height
        write_text(sheet, 2 * place, 0, name)
        write_text(sheet, 2 * place, 1, text)
    sheet.set_paper(_A4)
    sheet.fit_to_pages(1, 0)


def _write_list(book: Any, title: str, listing: PredictionList, progress: Progress) -> None:
    sheet = book.add_worksheet("List")
    widths = [_width(column, listing) for column in listing.columns]
    plain = book.add_format({"align": "left", **_CELL})
    percentage = book.add_format({"num_format": "0.0%", "align": "left", **_CELL})
    for at, (column, width) in enumerate(zip(listing.columns, widths, strict=True)):
        sheet.set_column(at, at, width, percentage if column.style == "percent" else plain)
    sheet.set_row(0, None, book.add_format(_HEADER))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(listing.rows), len(widths) - 1)
    _set_up_printing(sheet, title, sum(widths))
    write_rows(book, sheet, listing.headers, listing.sheet_rows(), len(listing.rows), progress, {"valign": "top"})


def _width(column: ListColumn, listing: PredictionList) -> int:
    """Return a width that fits the header with its filter button, and the cells of a sample of the rows."""
    sample = listing.rows[:: max(len(listing.rows) // _ROWS_MEASURED, 1)]
    longest = 6 if column.style == "percent" else max((len(str(value)) for value in column.values(sample)), default=0)
    return min(max(len(column.header) + 4, longest + 2), _WIDEST)


def _set_up_printing(sheet: Any, title: str, width: int) -> None:
    sheet.set_paper(_A4)
    sheet.set_margins(left=0.4, right=0.4, top=0.7, bottom=0.6)
    sheet.hide_gridlines(0)
    sheet.repeat_rows(0)
    sheet.set_header(f"&L{_header_text(title)}")
    sheet.set_footer("&R&P / &N")
    if width > _UPRIGHT_PAGE:
        sheet.set_landscape()
    if width <= _MOST_ON_A_PAGE:
        sheet.fit_to_pages(1, 0)
    else:
        sheet.repeat_columns(0, 1)


def _header_text(text: str) -> str:
    """Escape a text for a page's header, in which "&" starts a code."""
    escaped = "".join(filter(str.isprintable, shortened(text, 80))).replace("&", "&&")
    return re.sub(r"&(?=G|\[Picture])", "&\u200b", escaped)  # XlsxWriter takes these for a picture even when escaped

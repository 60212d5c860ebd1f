"""Delimited text to a table: find the separator and the header, gather the cells, and type them."""

from dataclasses import replace

from nbgui.data import cells
from nbgui.data.infer.missing import given_marks
from nbgui.data.io.assemble import assemble
from nbgui.data.io.decoding import encoding_name
from nbgui.data.io.delimited import dialect
from nbgui.data.io.delimited.labelled_text import with_quoted_messages
from nbgui.data.io.header import Layout, find_layout
from nbgui.data.io.options import DECIMAL_MARKS, SEPARATORS, ImportOptions
from nbgui.data.io.raw_grid import RawGrid, gather
from nbgui.data.io.reading import Reading
from nbgui.data.io.records import Record, records
from nbgui.errors import NbguiError
from nbgui.progress import Progress

_HEAD_ROWS = 1000
_BULK_FROM = 200_000  # characters; in less, every spelling is worth keeping
_MOST_WORDS_IN_A_NAME = 5


def read_delimited(blocks: list[str], options: ImportOptions, progress: Progress) -> Reading:
    """``blocks`` are runs of whole lines that end in ``\\n``."""
    if not any(block and not block.isspace() for block in blocks):
        raise NbguiError("The file is empty. Choose one with a row of names and rows of values.")
    dialect.refuse_other_formats(blocks[0])
    stated, head = dialect.stated_separator(dialect.without_fence(blocks[0]))
    separator = options.separator or stated
    if separator in (None, "\t") and (regular := with_quoted_messages([head, *blocks[1:]])):
        blocks, head, separator = regular, regular[0], "\t"
    separator = separator or dialect.guess_separator(head, options.header_row)
    rows, broken = dialect.first_records(head, separator, _HEAD_ROWS + (options.header_row or 0))
    if broken and (len(blocks) == 1 or not broken.may_close_later or not rows):
        raise broken
    if not rows:
        raise NbguiError("The file has only empty cells. Choose one with a row of names and rows of values.")
    layout = find_layout(rows, options.header_row)
    if options.header_row is None:
        _refuse_prose(layout)
    options = replace(options, separator=separator, header_row=layout.header.line if layout.header else 0)
    start = rows[layout.skipped - 1].end if layout.skipped else len(head) - len(head.lstrip("\n"))
    body = [head[start:], *blocks[1:]]
    line = head.count("\n", 0, start) + 1
    if len(body) == 1 and len(head) < _BULK_FROM:
        grid, float_decimal = gather(records(body[0], separator, line), layout, separator), ""
    else:
        grid, float_decimal = _read_large(body, line, rows[layout.skipped :], layout, options, progress.part(0, 0.9))
    progress.report(0.9, "Checking the columns")
    table, used, notes = assemble(grid, layout, options, float_decimal)
    progress.report(1)
    return Reading(table, _summary(used, len(layout.names)), tuple(notes), used)


def _read_large(
    blocks: list[str], line: int, sample: list[Record], layout: Layout, options: ImportOptions, progress: Progress
) -> tuple[RawGrid, str]:
    from nbgui.data.io.delimited.blocks import make_plan, read_blocks

    marks = given_marks(options.missing) | (cells.MISSING_AMONG_NUMBERS if options.missing is None else frozenset())
    plan = make_plan(sample, layout, options.separator or ",", options.decimal, marks)
    blocks = [*blocks[:-1], blocks[-1].rstrip("\n")]
    return read_blocks(blocks, line, plan, progress), plan.decimal if plan.floats - plan.whole else ""


def _refuse_prose(layout: Layout) -> None:
    if len(layout.names) == 1 and layout.header and len(layout.names[0].split()) > _MOST_WORDS_IN_A_NAME:
        raise NbguiError(
            f"The file does not look like a table: line {layout.header.line} has no comma, semicolon, tab or bar "
            "between names. Save the table as CSV, or set the separator and the header row."
        )


def _summary(used: ImportOptions, width: int) -> str:
    separators = {mark: f"{word}-separated" for word, mark in SEPARATORS.items()}
    decimals = {mark: f"decimal {word}" for word, mark in DECIMAL_MARKS.items()}
    parts = [
        encoding_name(used.encoding or ""),
        "one column" if width == 1 else separators.get(used.separator or "", f"separated by {used.separator}"),
        f"header on line {used.header_row}" if used.header_row else "no header",
        decimals.get(used.decimal or "", "decimal points and commas"),
    ]
    return " · ".join(filter(None, parts))

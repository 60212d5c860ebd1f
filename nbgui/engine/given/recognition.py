"""Telling a printed table of given numbers from a table of rows, and saying how it was read."""

from collections.abc import Sequence

from nbgui.engine.given import labels
from nbgui.engine.given.amounts import read_amount
from nbgui.engine.given.grouping import add_up_to_one, are_counts
from nbgui.engine.given.layouts import PrintedLayout, laid_out
from nbgui.engine.given.numbers import GivenNumbers
from nbgui.engine.given.solving import solve
from nbgui.engine.given.statements import stated_table
from nbgui.errors import NbguiError
from nbgui.notes import Note, info_kind

MOST_PRINTED_LINES = 200
_MOST_CLASSES = 10
_MOST_PLAIN_LINES = 12  # in a table with no label that only given numbers have

_ACROSS = info_kind("given-across", "Read as given numbers. Classes: {classes:quoted}. Columns: {columns:quoted}.")
_DOWN = info_kind(
    "given-down",
    "Read as given numbers, with a row for each class. Classes: {classes:quoted}. Columns: {columns:quoted}.",
)


def recognised(rows: Sequence[Sequence[str]], separator: str = "") -> PrintedLayout | None:
    """Return the layout of cells that are surely given numbers, and None for any that may be rows of cases."""
    if len(rows) > MOST_PRINTED_LINES:
        return None
    try:
        layout = laid_out(rows, separator)
    except NbguiError:
        return None
    numbers = layout.numbers
    if layout.is_own:
        return layout if layout.prior_label else None
    lines = [line.cells for column in numbers.columns for line in column.lines]
    cells = [cell for line in lines for cell in line if cell]
    is_shaped = len(set(numbers.classes)) == len(numbers.classes) <= _MOST_CLASSES
    if not (cells and is_shaped and all(map(read_amount, cells))):
        return None
    found = [each for row in rows for each in map(labels.probability_in, row) if each]
    if any(each.condition for each in found) or (found and layout.prior_label) or stated_table(rows, separator):
        return layout  # any fault in it is best shown on the sheet
    has_priors = bool(layout.prior_label) and not labels.is_total(layout.prior_label)
    if has_priors and not are_counts([numbers.priors]) and add_up_to_one([[cell] for cell in numbers.priors]):
        return layout
    solved = solve(numbers, "")
    if any(fault.severity != "note" for fault in solved.faults) or _has_a_class_column(rows):
        return None
    kinds = {column.kind for column in solved.columns}
    if has_priors or kinds <= {"words", "word counts"}:
        return layout
    if any(map(read_amount, numbers.classes)) and layout.classes_down:  # numbered rows
        return None
    header = rows[0]
    names_values = all(map(labels.stands_for_feature, header[:2])) or all("=" in row[0] for row in rows[1:])
    if names_values or "gaussian" in kinds:
        return layout
    if _sums_over_periods(rows):
        return None
    is_bare = (not header[0] or labels.stands_for_feature(header[0])) and not any(read_amount(r[0]) for r in rows if r)
    is_marked = bool(layout.prior_label) or (is_bare and kinds == {"probabilities"})
    if not (is_bare or layout.classes_down) and _may_be_summed_rows(header, numbers):
        return None
    is_grouped = len(numbers.columns) > 1 and all(len(column.lines) > 1 for column in numbers.columns)
    return layout if is_marked and (is_grouped or len(lines) <= _MOST_PLAIN_LINES) else None


def _may_be_summed_rows(header: Sequence[str], numbers: GivenNumbers) -> bool:
    """Tell whether a table could as well be a list of items with their sums under it."""
    are_classes = len(numbers.classes) == 2 and labels.are_opposites(*numbers.classes)
    is_one_list = [column.name for column in numbers.columns] == [header[0]]
    return is_one_list and not are_classes and not labels.is_total(header[-1])


def _sums_over_periods(rows: Sequence[Sequence[str]]) -> bool:
    """Tell whether the columns or the lines are periods, as in a report of sales."""
    sides = (rows[0][1:], [row[0] for row in rows[1:] if row])
    named = ([label for label in side if label and not labels.is_total(label)] for side in sides)
    return any(len(side) > 1 and all(map(labels.is_period, side)) for side in named)


def _has_a_class_column(rows: Sequence[Sequence[str]]) -> bool:
    """Tell whether some column holds only 0 and 1 in several rows, as the classes of cases would."""
    body = [row for row in rows[1:] if row and not labels.is_total(row[0])]
    return len(body) > 2 and any(set(cells) == {"0", "1"} for cells in zip(*body, strict=False))


def reading_notes(layout: PrintedLayout) -> tuple[Note, ...]:
    """Say how a printed table was read. Our own layout needs no word."""
    if layout.is_own:
        return ()
    kind = _DOWN if layout.classes_down else _ACROSS
    return (kind(classes=layout.numbers.classes, columns=[column.name for column in layout.numbers.columns]),)

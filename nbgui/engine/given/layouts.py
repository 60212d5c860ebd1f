"""Rows of cells to given numbers: our own layout, and those in which books print their tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from nbgui.engine.given import keywords, labels
from nbgui.engine.given.amounts import read_amount
from nbgui.engine.given.grouping import CellRows, add_up_to_one, are_counts, in_columns, sums_of
from nbgui.engine.given.numbers import GivenNumbers, check_size
from nbgui.engine.given.solving import are_parameters, is_word, total_of
from nbgui.engine.given.statements import stated_table
from nbgui.errors import NbguiError
from nbgui.messages import tr, tr_plural

HEADINGS = keywords.HEADINGS[0]
_NARROWED = str.maketrans("（）｜＝：％", "()|=:%")  # as a Chinese keyboard types them
_RULE = re.compile(r":?-{2,}:?")  # under a Markdown table's header
_UNCLOSED = re.compile(rf"(?:{labels.OPENS_PROBABILITY}|^N\()[^)\]]*$", re.IGNORECASE)
_NORMAL = re.compile(r"N\((.+?)[,;]\s*(.+?)(²|\^2)?\)")
_WORKED_OUT = re.compile(r"^(\d+/\d+)\s*[=≈]\s*[\d.,]+%?$")
_LAYOUT = tr(
    "Write a header such as column,value,ill,well, then a line for the prior, and one line for each value. If these "
    "are rows of cases, train on them."
)


@dataclass(frozen=True)
class PrintedLayout:
    """Given numbers, with the way in which their table was laid out."""

    numbers: GivenNumbers
    target: str = ""  # where the table names what is predicted
    is_own: bool = False
    classes_down: bool = False
    prior_label: str = ""  # of the line that gave the priors


def has_header(rows: Sequence[Sequence[str]]) -> bool:
    """Tell whether the first row names classes, as in a whole table and not in a few of its cells."""
    if len(rows) < 2:
        return False
    first = rows[0]
    labelled = any(row and row[0] and not read_amount(row[0]) for row in rows[1:])
    named = len([cell for cell in first if cell]) >= 2 and all(first[2:]) and not any(map(read_amount, first))
    return has_own_headings(first) or (named and labelled and any(read_amount(c) for row in rows for c in row))


def has_own_headings(header: Sequence[str]) -> bool:
    """Tell whether a header starts with "column" and "value", as our own layout does."""
    return tuple(cell.casefold() for cell in header[:2]) in keywords.HEADINGS


def laid_out(cells: Sequence[Sequence[str]], separator: str = "") -> PrintedLayout:
    """Read rows of cells, which were split at ``separator``, as given numbers in any known layout."""
    rows = [list(row) for row in cells if any(row) and not all(_RULE.fullmatch(cell) for cell in row if cell)]
    if not (rows and has_own_headings(rows[0])):
        rows = [_rejoined([cell.translate(_NARROWED) for cell in row], separator) for row in rows]
        if stated := stated_table(rows, separator):
            return _with_one_label(stated, classes_down=False)
    rows = _rectangle(rows, separator)
    if has_own_headings(rows[0]):
        return _with_two_labels(rows, is_own=True)
    rows = _without_working(rows)
    if by_class := _parameters_by_class(rows):
        return _with_two_labels(by_class, classes_down=True)
    if _has_two_headers(rows):
        return _with_two_labels(_transposed(rows), classes_down=True)
    if _has_two_labels(rows):
        return _with_two_labels(rows)
    classes_down = _are_classes_down(rows)
    return _with_one_label(_transposed(rows) if classes_down else rows, classes_down)


def _rejoined(row: list[str], separator: str) -> list[str]:
    """Put a label such as ``P(x | y)`` together again where the separator stood within it."""
    cells: list[str] = []
    for cell in row:
        if cells and separator and _UNCLOSED.search(cells[-1]):
            cells[-1] += separator + cell
        else:
            cells.append(cell)
    return cells


def _rectangle(rows: CellRows, separator: str) -> CellRows:
    """Drop a title and blank margins, and give all rows one width.

    Spaces leave no trace of a blank cell, so a short row between them is taken to lack its first.
    """
    if len(rows) < 2:
        raise NbguiError(tr("There are no numbers under a header. {advice}", advice=_LAYOUT))
    if len(rows) > 2 and not any(rows[0][1:]):
        rows = rows[1:]
    width = max(at + 1 for row in rows for at, cell in enumerate(row) if cell)
    check_size(len(rows), width)
    if separator == " ":
        rows = [_widened(row, width) for row in rows]
    rows = [(row + [""] * width)[:width] for row in rows]
    while not any(row[0] for row in rows):  # as before Markdown's first bar
        rows = [row[1:] for row in rows]
    if len(rows[0]) < 3:
        raise NbguiError(tr("There are numbers for fewer than two classes. {advice}", advice=_LAYOUT))
    return rows


def _without_working(rows: CellRows) -> CellRows:
    """Drop what a book works out beside its numbers: the decimal in ``2/9 = 0.22``, and ``P(yes)`` beside ``yes``."""
    header = [cell.casefold() for cell in rows[0]]
    found = map(labels.probability_in, header)
    kept = [at for at, each in enumerate(found) if not each or (each.condition or each.event) not in header[1:]]
    kept = kept if len(kept) > 2 else list(range(len(header)))
    return [[_WORKED_OUT.sub(r"\1", row[at]) for at in kept] for row in rows]


def _widened(row: list[str], width: int) -> list[str]:
    """Pad a short row with blanks before its cells, or after its label if it is a line of priors."""
    blanks = [""] * (width - len(row))
    return [row[0], *blanks, *row[1:]] if _is_of_classes(row[0]) else [*blanks, *row]


def _transposed(rows: CellRows) -> CellRows:
    return [list(row) for row in zip(*rows, strict=True)]


def _is_of_classes(label: str) -> bool:
    """Tell whether a label surely stands before the priors or the sizes of the classes."""
    found = labels.probability_in(label)
    general = found is not None and not found.condition and labels.stands_for_class(found.event)
    return general or labels.is_prior(label) or labels.is_total(label)


def _is_number(cell: str) -> bool:
    """Tell whether a cell holds an amount or a normal distribution."""
    return bool(read_amount(cell) or _NORMAL.fullmatch(cell))


def _has_two_labels(rows: CellRows) -> bool:
    """Tell whether each row starts with two labels, a column and a value, before its numbers."""
    if not rows[0][1] or (labels.stands_for_feature(rows[0][1]) and len(rows[0]) > 3):
        return True
    return len(rows[0]) > 3 and any(row[1] and not _is_number(row[1]) for row in rows[1:])


def _has_two_headers(rows: CellRows) -> bool:
    """Tell whether the columns' names stand over a second header of their values, with the classes down the page."""
    names_values = any(rows[1][1:]) and not any(map(_is_number, rows[1]))
    return names_values and len(rows) > 3 and all(_is_number(cell) for row in rows[2:] for cell in row[1:])


def _parameters_by_class(rows: CellRows) -> CellRows | None:
    """Turn a table with a row for each class and feature, and a column for each parameter, into one of two labels."""
    header, *body = rows
    if len(header) < 4 or _is_number(body[0][1]) or not all(map(labels.parameter_in, header[2:])):
        return None
    class_at = int(labels.stands_for_feature(header[0]) or labels.stands_for_class(header[1]))
    cells: dict[tuple[str, str], dict[str, str]] = {}
    classes: dict[str, None] = {}
    names = ["", ""]
    for row in body:
        names = [own or above for own, above in zip(row, names, strict=False)]
        classes[names[class_at]] = None
        for parameter, cell in zip(header[2:], row[2:], strict=True):
            if cells.setdefault((names[1 - class_at], parameter), {}).setdefault(names[class_at], cell) != cell:
                return None
    return [["", "", *classes], *([*key, *(line.get(name, "") for name in classes)] for key, line in cells.items())]


def _are_classes_down(rows: CellRows) -> bool:
    """Tell whether the classes stand in the first column of a table with one label, and not in its header."""
    corner, *across = rows[0]
    down = [row[0] for row in rows[1:]]
    if _name_lines(across) != _name_lines(down):
        return _name_lines(across)
    total_at = next((at for at, cell in enumerate(across, 1) if labels.is_total(cell)), None)
    if total_at and not _sums_across(rows, total_at):
        return True
    inner = [row for row in _without_total_class(rows, 1) if not labels.is_total(row[0])]
    cells = [row[1:] for row in inner[1:]]
    if len(cells) > 1 and add_up_to_one(_transposed(cells)) != add_up_to_one(cells):
        return not add_up_to_one(cells)
    are_results = all(labels.is_positive(cell) is not None for cell in inner[0][1:])
    is_test = are_results and len(cells) == 2 and not labels.stands_for_word(corner)
    return is_test or (labels.stands_for_class(corner) and len(corner) > 1)


def _name_lines(texts: Sequence[str]) -> bool:
    """Tell whether labels name priors, probabilities or parameters, and so are no classes."""
    found = [each for each in map(labels.probability_in, texts) if each]
    of_classes = len({each.condition for each in found} - {""}) > 1 and len({each.event for each in found}) == 1
    parameters = {each[1] for each in map(labels.parameter_in, texts) if each}
    return any(map(labels.is_prior, texts)) or (bool(found) and not of_classes) or len(parameters) > 1


def _sums_across(rows: CellRows, at: int) -> bool:
    """Tell whether the column ``at`` only adds up the cells beside it."""
    sums = ((read_amount(row[at]), [*map(read_amount, row[1:at] + row[at + 1 :])]) for row in rows[1:] if any(row[1:]))
    return all(total is not None and total.number == total_of(others) for total, others in sums)


def _without_total_class(rows: CellRows, label_count: int) -> CellRows:
    """Drop a last column that is headed "total", and so is no class."""
    last = len(rows[0]) - 1
    heading = rows[0][last]
    is_total = labels.is_total(heading) and len(heading) > 1
    return [row[:-1] for row in rows] if last > label_count + 1 and is_total else rows


def _classes_in(header: Sequence[str]) -> tuple[list[str], str, str]:
    """Return the classes under headings such as ``P(word | Mail = spam)``, then "Mail" and "word" where named."""
    found = [*map(labels.probability_in, header)]
    texts = [each.condition or each.event if each else cell for each, cell in zip(found, header, strict=True)]
    targets, classes = zip(*map(labels.name_and_value, texts), strict=True)
    event = found[0].event if found[0] and found[0].condition else ""
    return (list(classes), targets[0], event) if len(set(targets)) == 1 else (texts, "", event)


def _with_one_label(rows: CellRows, classes_down: bool) -> PrintedLayout:
    """Read a table with the classes across, and one label before each line's numbers."""
    (corner, *header), *body = _without_total_class(rows, 1)
    classes, target, event = _classes_in(header)
    if classes_down:
        target = target or corner
        corner = ""
    prior_label, priors, body = _split_priors(body, classes, target or corner)
    heading = event if labels.stands_for_word(event) else corner or event
    total_lines = [row for row in body if labels.is_total(row[0])]
    if labels.stands_for_word(heading):  # "all" and "count" are words like any other
        total_lines = [row for row in total_lines if labels.says_total(row[0])]
    totals = total_lines[0][1:] if total_lines else []
    body = [line for row in body if row not in total_lines for line in _normal_lines(row)]
    lines = []
    section = ""
    for has_numbers, group in groupby(body, lambda row: any(row[1:])):
        if not has_numbers:  # a name on a line of its own heads the values under it
            section = [*group][-1][0]
        elif section:
            lines += [[section, _value(row[0]), *row[1:]] for row in group]
        else:
            lines += in_columns([*group], heading, totals or (priors if are_counts([priors]) else []))
    numbers = _numbers(classes, priors, totals, lines)
    label = prior_label or (total_lines[0][0] if total_lines and any(numbers.priors) else "")
    return PrintedLayout(numbers, target, classes_down=classes_down, prior_label=label)


def _split_priors(body: CellRows, classes: Sequence[str], target: str) -> tuple[str, list[str], CellRows]:
    """Return the label of the priors, their cells and the other lines. ``P(fire)`` may give just one class's."""
    keys = [*map(labels.meaning, classes)]
    found = [labels.probability_in(row[0]) for row in body]
    conditions = {each.condition.casefold() for each in found if each and each.condition}
    chosen = [row for row in body if labels.is_prior(row[0])]
    if len(chosen) > 1:
        raise NbguiError(_several_priors(len(chosen)))
    priors = chosen[0][1:] if chosen else [""] * len(classes)
    for row, each in zip(body, found, strict=True) if not chosen else ():
        if not each or each.condition or all(priors):
            continue
        name, value = labels.name_and_value(each.event)
        filled = [cell for cell in row[1:] if cell]
        is_class = labels.meaning(value) in keys and (not name or name == target or labels.stands_for_class(name))
        is_general = labels.stands_for_class(name or value) or value.casefold() in {target.casefold(), *conditions}
        if is_class and len(set(filled)) == 1:
            priors[keys.index(labels.meaning(value))] = filled[0]
        elif is_class or is_general or (conditions and add_up_to_one([[cell] for cell in filled])):
            priors = row[1:]
        else:
            continue
        chosen.append(row)
    return chosen[0][0] if chosen else "", priors, [row for row in body if row not in chosen]


def _several_priors(count: int) -> str:
    """Word the error for a table with more than one line of priors."""
    return tr_plural(
        "There is {count} line of priors. Keep one.", "There are {count} lines of priors. Keep one.", count
    )


def _normal_lines(row: list[str]) -> CellRows:
    """Turn a line of cells such as ``N(12, 9)`` or ``N(12, 3²)`` into one of means and one of spreads."""
    found = [each for each in map(_NORMAL.fullmatch, row[1:]) if each]
    if len(found) < len(row) - 1 or len({bool(each[3]) for each in found}) > 1:
        return [row]
    spread = "sd" if found[0][3] else "variance"
    return [[f"{row[0]} = mean", *(each[1] for each in found)], [f"{row[0]} = {spread}", *(each[2] for each in found)]]


def _value(label: str) -> str:
    """Return the value that a label names, where its column is named elsewhere."""
    found = labels.probability_in(label)
    parameter = labels.parameter_in(label)
    if parameter and not parameter[0] and not labels.may_be_medium(label):
        return parameter[1]
    return labels.name_and_value(found.event)[1] if found else label


def _with_two_labels(rows: CellRows, is_own: bool = False, classes_down: bool = False) -> PrintedLayout:
    """Read a table with the classes across, and a column and a value before each line's numbers."""
    header, *body = rows if is_own else _without_total_class(rows, 2)
    if "" in header[2:] or not header[2:]:
        at = [*header[2:], ""].index("")
        longer = next((row for row in body if any(row[2 + at :])), header)
        raise NbguiError(
            tr_plural(
                "The header names {count} class, but the line {line:quoted} has more numbers. Name every class, and "
                "put quotes around a number with a decimal comma.",
                "The header names {count} classes, but the line {line:quoted} has more numbers. Name every class, and "
                "put quotes around a number with a decimal comma.",
                at,
                line=" ".join(longer[:2]),
            )
        )
    if is_own:
        own = [row for row in body if not row[1] and _is_of_classes(row[0])]
        if len(own) > 1:
            raise NbguiError(_several_priors(len(own)))
        numbers = GivenNumbers.of(header[2:], own[0][2:] if own else (), (row for row in body if row not in own))
        return PrintedLayout(numbers, is_own=True, prior_label=own[0][0] if own else "")
    classes, target, _ = _classes_in(header[2:])
    single = [[row[1] or row[0], *row[2:]] for row in body]
    prior_label, priors, others = _split_priors(single, classes, target)
    totals = next((line for line in others if labels.is_total(line[0]) and len(line[0]) > 1), [""])
    lines = [
        [row[0], _value(row[1]) or "yes", *row[2:]]
        for row, line in zip(body, single, strict=True)
        if line in others and line[0] != totals[0]
    ]
    numbers = _numbers(classes, priors, totals[1:], lines)
    return PrintedLayout(numbers, target, classes_down=classes_down, prior_label=prior_label or totals[0])


def _numbers(classes: Sequence[str], priors: Sequence[str], totals: Sequence[str], lines: CellRows) -> GivenNumbers:
    """Put printed lines together. The totals serve as the priors, or else as what the lines are out of."""
    numbers = GivenNumbers.of(classes, priors, lines)
    columns = [[line.cells for line in column.lines] for column in numbers.columns]
    sums = {tuple(sums_of(cells)) for cells in columns if len(cells) > 1 and are_counts(cells)}
    are_words = any(is_word(line[1]) for line in lines)
    curves = {column.name for column in numbers.columns if are_parameters([line.value for line in column.lines])}
    if totals and add_up_to_one([totals]):  # such totals only show that each class's probabilities are whole
        totals = []
    if not totals and len(sums) == 1 and not (are_words or curves):
        totals = [str(total) for total in sums.pop()]
    if not totals:
        return numbers
    if are_words and sums == {tuple(sums_of([totals]))}:
        return numbers
    if are_counts([totals]):
        divides = are_words or (any(priors) and sums_of([priors]) != sums_of([totals]))
    else:  # joint probabilities add up to their class's prior
        divides = all(sums_of(cells) == sums_of([totals]) for cells in columns)
    if divides:
        lines = [line if line[0] in curves else [*line[:2], *map(_out_of, line[2:], totals)] for line in numbers.rows()]
    return GivenNumbers.of(classes, priors if any(priors) or are_words else totals, lines)


def _out_of(cell: str, total: str) -> str:
    """Write a count or a joint probability as a fraction of its total. A conditional probability stays as it is."""
    amount = read_amount(cell)
    whole = read_amount(total)
    if not amount or not whole or not whole.number or (whole.is_whole and not amount.is_whole):
        return cell
    return str(amount.number / whole.number) if amount.over or whole.over else f"{cell}/{total}"

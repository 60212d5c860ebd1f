"""Which lines of a printed table belong to one column, such as a value and its complement."""

from collections.abc import Sequence
from fractions import Fraction

from nbgui.engine.given import labels
from nbgui.engine.given.amounts import read_amount
from nbgui.engine.given.numbers import WORD
from nbgui.engine.given.solving import ROUNDING, total_of

CellRows = list[list[str]]
_UNNAMED = "x"
_FEWEST_WORDS = 4


def sums_of(lines: Sequence[Sequence[str]]) -> list[Fraction]:
    """Add up lines of cells, class by class."""
    return [total_of([*map(read_amount, cells)]) for cells in zip(*lines, strict=True)]


def are_counts(lines: Sequence[Sequence[str]]) -> bool:
    """Tell whether all the numbers in some lines are whole, and some are above 1."""
    amounts = [amount for line in lines for amount in map(read_amount, line) if amount]
    return all(amount.is_whole for amount in amounts) and any(amount.number > 1 for amount in amounts)


def add_up_to_one(lines: Sequence[Sequence[str]], slack: Fraction = ROUNDING) -> bool:
    """Tell whether these lines of cells add up to 1 for each class, give or take ``slack``."""
    return all(abs(total - 1) <= slack for total in sums_of(lines))


def in_columns(lines: CellRows, corner: str, totals: Sequence[str]) -> CellRows:
    """Turn lines of one label and its cells into lines of a column, a value and the cells.

    ``corner`` is the heading over the labels, and ``totals`` holds the size of each class, if that is printed.
    """
    events = [_event(line[0]) for line in lines]
    if labels.stands_for_word(corner):
        return [["text", WORD + event.strip('"“”'), *line[1:]] for event, line in zip(events, lines, strict=True)]
    corner = "" if labels.stands_for_feature(corner) or labels.stands_for_class(corner) else corner
    parameters = labels.parameters_in([line[0] for line in lines])
    named = {at: found for at, line in enumerate(lines) if (found := _named(line[0], corner, parameters[at]))}
    rest = [at for at in range(len(lines)) if at not in named]
    cells = [lines[at][1:] for at in rest]
    is_plain = not any(labels.probability_in(lines[at][0]) for at in rest)
    if corner and is_plain and not named and _fill_the_class(cells, totals, ROUNDING):
        return [[corner, *line] for line in lines]
    named |= _complements({at: lines[at][0] for at in rest})
    rest = [at for at in rest if at not in named]
    runs = _runs(lines, rest, totals)
    if (
        len(runs) == 1
        and len(runs[0]) == len(lines) >= _FEWEST_WORDS
        and all(map(str.isalpha, events))
        and not are_counts(cells)
    ):
        # As words they answer a query of one value as categories would, and a sentence too.
        return in_columns(lines, "word", totals)
    for run in runs:
        name = "/".join(events[at] for at in run[:3])
        named |= {at: (name, events[at]) for at in run}
    rows = []
    for at, (label, *numbers) in enumerate(lines):
        # Many Chinese words only start like a denial, as 非洲 (Africa) does.
        denied = "" if events[at][:1] in "不非无未" else labels.negated(events[at])
        if at not in named and labels.probability_in(label) == ("positive", ""):
            rows += [["test", "positive", *numbers], ["test", "negative", *[""] * len(numbers)]]
        else:
            rows.append([*named.get(at, (denied, "no") if denied else (events[at], "yes")), *numbers])
    return rows


def _event(label: str) -> str:
    """Return the A of a label written as P(A) or P(A | B), and any other label as it is."""
    found = labels.probability_in(label)
    return found.event if found else label


def _named(label: str, corner: str, parameter: tuple[str, str] | None) -> tuple[str, str] | None:
    """Return the column and the value of a label that states both, or that is a parameter."""
    name, value = labels.name_and_value(_event(label))
    if name:
        return name, value
    if parameter and not labels.probability_in(label):
        return parameter[0] or corner or _UNNAMED, parameter[1]
    name, colon, value = label.partition(":")
    return (name.strip(), value.strip()) if colon and value else None


def _complements(lines: dict[int, str]) -> dict[int, tuple[str, str]]:
    """Return the column and the value of each label whose opposite is there too."""
    events = {at: _event(label) for at, label in lines.items()}
    places = {event.casefold(): at for at, event in events.items()}
    named: dict[int, tuple[str, str]] = {}
    for at, event in events.items():
        other = places.get(labels.negated(event).casefold())
        if other is not None:
            name = events[other]
            values = (name, event) if labels.probability_in(lines[at]) else ("yes", "no")
            named |= {other: (name, values[0]), at: (name, values[1])}
    results = {at: result for at, event in events.items() if (result := labels.is_positive(event)) is not None}
    if sorted(results.values()) == [False, True]:
        named |= {at: ("test", events[at]) for at in results}
    return named


def _fill_the_class(cells: CellRows, totals: Sequence[str], slack: Fraction) -> bool:
    """Tell whether lines add up to the whole of every class, as the values of one column do."""
    if are_counts([*cells, totals]):
        return not totals or sums_of(cells) == sums_of([totals])
    return len(cells) > 1 and add_up_to_one(cells, slack)


def _runs(lines: CellRows, places: list[int], totals: Sequence[str]) -> list[list[int]]:
    """Cut the lines at ``places`` into runs that each fill the class.

    There are none if a line is left over, since two yes/no columns can add up to 1 by chance.
    """
    if not totals and are_counts([lines[at][1:] for at in places]):
        return [places] if len(places) > 1 else []
    runs: list[list[int]] = [[]]
    for at in places:
        run = runs[-1]
        run.append(at)
        slack = ROUNDING if len(run) > 2 else Fraction(1, 1000)
        cells = [lines[each][1:] for each in run]
        if len(run) > 1 and _fill_the_class(cells, totals, slack):
            runs.append([])
        elif len(run) > 50:
            return []
    return [] if runs[-1] else runs[:-1]

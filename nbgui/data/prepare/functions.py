"""All that a formula can do. Each takes whole columns, and a blank input or an undefined result is missing."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from nbgui.data import cells
from nbgui.data.column import TIME_UNIT, Column, Spellings
from nbgui.data.dates import LAST_DAY, moments
from nbgui.data.prepare.values import (
    amounts,
    by_text,
    combinations,
    of_numbers,
    of_texts,
    of_truths,
    text_codes,
    tidied,
    truths,
)
from nbgui.errors import NbguiError

MANY = 255
_LONGEST_TEXT = 32_767
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")


class Function(NamedTuple):
    apply: Callable[..., Column]
    usage: str = ""
    fewest: int = 1
    most: int = 1


def _numeric(apply: Callable[..., np.ndarray]) -> Callable[..., Column]:
    def over(*columns: Column) -> Column:
        given = [*map(amounts, columns)]
        return of_numbers(np.where(np.isnan(given).any(axis=0), np.nan, tidied(apply(*given))))

    return over


def _sum(sign: int, first: Column, second: Column) -> Column:
    left, right = amounts(first), amounts(second)
    return of_numbers(tidied(left + sign * right, np.maximum(np.abs(left), np.abs(right))))


def _round(values: np.ndarray, digits: Any = 0) -> np.ndarray:
    """Halves go away from 0."""
    scale = 10.0 ** np.clip(np.trunc(digits), -300, 300)
    return np.sign(values) * np.floor(tidied(np.abs(values) * scale) + 0.5) / scale


def _compare(test: Callable[[Any, Any], Any], first: Column, second: Column) -> Column:
    """Numbers and dates by size, texts in any letter case. A number is unequal to a text, and has no order with one."""
    left, right = amounts(first), amounts(second)
    found, blank = test(left, right), first.missing | second.missing
    worded = np.isnan(left) | np.isnan(right)
    if not (worded & ~blank).any():
        return of_truths(found, blank)
    by_order = test not in (operator.eq, operator.ne)
    if first.spellings is None or second.spellings is None:
        return of_truths(found, blank | (worded & by_order))
    folded = [[label.casefold() for label in (*each.labels, "")] for each in (first.spellings, second.spellings)]
    distinct = {*folded[0], *folded[1]}
    ranks = {text: rank for rank, text in enumerate(sorted(distinct) if by_order else distinct)}
    pairs = zip(folded, (first, second), strict=True)
    by_rank = test(*(np.array([*map(ranks.__getitem__, texts)])[column.values] for texts, column in pairs))
    return of_truths(np.where(worded, by_rank, found), blank | ((np.isnan(left) != np.isnan(right)) & by_order))


def _if(condition: Column, first: Column, second: Column | None = None) -> Column:
    tested = truths(condition)
    second = of_truths(np.zeros(len(first)), np.isnan(tested)) if second is None else second
    if _holds_floats(first) and _holds_floats(second):
        return Column("", np.where(np.isnan(tested), np.nan, np.where(tested, first.numbers, second.numbers)))
    (codes, labels), (others, more) = text_codes(first), text_codes(second)
    others = np.where(others < 0, -1, others.astype(np.int32) + len(labels))
    return of_texts(np.where(np.isnan(tested), -1, np.where(tested, codes, others)), [*labels, *more])


def _holds_floats(column: Column) -> bool:
    """Or nothing at all, as "" does."""
    return column.spellings is None or (len(column.spellings.labels) < 2 and bool(column.spellings.missing.all()))


def _logical(combine: Callable[..., np.ndarray], *columns: Column) -> Column:
    given = np.array([*map(truths, columns)])
    return of_truths(combine(given == 1, axis=0), np.isnan(given).any(axis=0))


def _textual(apply: Callable[..., str], *columns: Column) -> Column:
    codes, texts = combinations(*columns)
    made = [apply(*each) for each in texts]
    if max(map(len, made), default=0) > _LONGEST_TEXT:
        raise NbguiError(f"The formula makes a text of more than {_LONGEST_TEXT:,} characters.")
    return of_texts(codes, made)


def _end(last: bool, text: str, count: str = "1") -> str:
    if not (number := cells.plain_number(count)) >= 1:
        return ""
    return text[-int(min(number, len(text))) :] if last else text[: int(min(number, len(text)))]


def _contains(whole: Column, part: Column) -> Column:
    codes, texts = combinations(whole, part)
    found = np.array([*(wanted.casefold() in text.casefold() for text, wanted in texts), False])
    return of_truths(found[codes], codes < 0)


def _date_part(column: Column, part: Callable[[np.ndarray], np.ndarray], names: Sequence[str] = ()) -> Column:
    days = amounts(column)
    known = (days >= -693_593) & (days < LAST_DAY + 1)  # from the year 1
    found = part(moments(np.where(known, days, 0)))
    if not names:
        return Column("", np.where(known, found, np.nan))
    # In the rest of the formula a name counts as its number, as in MONTH([day]) >= 6.
    numbered = Spellings(names, parse={name: at + 1.0 for at, name in enumerate(names)}.__getitem__)
    return Column("", np.where(known, found, -1).astype(np.int8), numbered, "category")


def _count(unit: str, times: np.ndarray) -> np.ndarray:
    """Whole units since 1970."""
    return times.astype(f"datetime64[{unit}]").astype(np.int64)


def _hour(column: Column) -> Column:
    """A time of day is already in hours."""
    clock = column.numbers if column.info.unit == TIME_UNIT else np.nan
    clock = clock if column.spellings is None else np.fmax(by_text(column, cells.hours), clock)
    of_dates = _date_part(column, lambda times: _count("h", times) % 24).values
    return Column("", np.where(np.isnan(clock), of_dates, np.floor(clock) % 24))


_TESTS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPERATORS: dict[str, Callable[..., Column]] = {
    "+": partial(_sum, 1),
    "-": partial(_sum, -1),
    "*": _numeric(np.multiply),
    "/": _numeric(np.divide),
    "^": _numeric(np.power),
    "&": partial(_textual, operator.add),
    "negative": _numeric(np.negative),
    "%": _numeric(lambda values: values / 100),
    **{sign: partial(_compare, test) for sign, test in _TESTS.items()},
}
FUNCTIONS = {
    "IF": Function(_if, "IF(test, then, otherwise)", 2, 3),
    "AND": Function(partial(_logical, np.all), "AND(test, test, …)", 1, MANY),
    "OR": Function(partial(_logical, np.any), "OR(test, test, …)", 1, MANY),
    "NOT": Function(partial(_logical, lambda given, axis: ~given[0]), "NOT(test)"),
    "ISBLANK": Function(lambda column: of_truths(column.missing, np.False_), "ISBLANK(value)"),  # type: ignore[arg-type]
    "ABS": Function(_numeric(np.abs), "ABS(number)"),
    "LN": Function(_numeric(np.log), "LN(number)"),
    "SQRT": Function(_numeric(np.sqrt), "SQRT(number)"),
    "ROUND": Function(_numeric(_round), "ROUND(number, decimals)", 1, 2),
    "MIN": Function(_numeric(lambda *given: reduce(np.minimum, given)), "MIN(number, number, …)", 1, MANY),
    "MAX": Function(_numeric(lambda *given: reduce(np.maximum, given)), "MAX(number, number, …)", 1, MANY),
    "LEN": Function(lambda column: Column("", by_text(column, len)), "LEN(text)"),
    "LEFT": Function(partial(_textual, partial(_end, False)), "LEFT(text, letters)", 1, 2),
    "RIGHT": Function(partial(_textual, partial(_end, True)), "RIGHT(text, letters)", 1, 2),
    "LOWER": Function(partial(_textual, str.lower), "LOWER(text)"),
    "CONTAINS": Function(_contains, "CONTAINS(text, part)", 2, 2),
    "YEAR": Function(partial(_date_part, part=lambda times: _count("Y", times) + 1970), "YEAR(date)"),
    "MONTH": Function(partial(_date_part, part=lambda times: _count("M", times) % 12, names=MONTHS), "MONTH(date)"),
    "WEEKDAY": Function(
        partial(_date_part, part=lambda times: (_count("D", times) + 4) % 7, names=WEEKDAYS), "WEEKDAY(date)"
    ),
    "HOUR": Function(_hour, "HOUR(date or time)"),
}

"""Rows at a table's foot that give its columns' medians, extremes, spreads or counts."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column
from nbgui.data.repairs.total_labels import TotalLabel

Statistic = Callable[[np.ndarray], Sequence[float]]  # it gives each number that the label may mean

_STATISTICS: dict[str, Statistic] = {
    "m[eé]dian[ae]?": lambda x: [np.median(x)],
    "m[ií]n(?:imum|imo)?": lambda x: [x.min()],
    "m[aá]x(?:imum|imo)?": lambda x: [x.max()],
    "n|count|anzahl|nombre": lambda x: [len(x)],
    "sd|std|st(?:d|andard)?dev(?:iation)?|stabw|standardabweichung|écarttype": lambda x: [x.std(ddof=1), x.std()],
    "var(?:iance|ianz)?": lambda x: [x.var(ddof=1), x.var()],
    "sem?|st(?:d|andard)err(?:or)?": lambda x: [x.std(ddof=1) / len(x) ** 0.5],
}
_ANY = re.compile("|".join(f"({words})" for words in _STATISTICS))
_LONGEST_FOOT, _FEWEST_CASES, _FIRST_COLUMNS = 12, 4, 20
_LEAST_AGREEING = 0.75


def statistic_rows(columns: Sequence[Column], totals: Sequence[TotalLabel]) -> dict[int, str]:
    """Return the label of each of the last rows whose numbers are that statistic of the cases above."""
    length = len(columns[0])
    worded = [column for column in (*columns[:_FIRST_COLUMNS], columns[-1]) if column.spellings is not None]
    labelled: dict[int, tuple[str, Statistic]] = {}
    cases = length
    while cases > max(length - _LONGEST_FOOT, _FEWEST_CASES):
        row = cases - 1
        if label := next(filter(None, (_label_in(column, row) for column in worded)), None):
            labelled[row] = label
        elif not any(columns[each.column].values[row] == each.code for each in totals):
            break
        cases = row
    # A lone case may well be called Max and have the greatest number.
    least = 1 if length - cases > 1 else 3
    return {row: text for row, (text, statistic) in labelled.items() if _agrees(columns, row, statistic, cases, least)}


def _label_in(column: Column, row: int) -> tuple[str, Statistic] | None:
    """Return a cell's text and the statistic that it names, if it names one and stands once in its column."""
    text = column.text(row)
    found = _ANY.fullmatch(re.sub(r"[\s.:-]", "", text).casefold())
    if found is None or found.lastindex is None or column.spelling_counts[column.values[row]] > 1:
        return None
    return text, [*_STATISTICS.values()][found.lastindex - 1]


def _agrees(columns: Sequence[Column], row: int, statistic: Statistic, cases: int, least: int) -> bool:
    """Tell whether most numbers of a row, and at ``least`` so many, are a statistic of the first ``cases`` rows."""
    agreeing = []
    for column in columns:
        stated, numbers = column.numbers[row], column.numbers[:cases]
        numbers = numbers[np.isfinite(numbers)]
        if np.isfinite(stated) and len(numbers) > 1:
            with np.errstate(all="ignore"):
                nearest = np.abs(np.array(statistic(numbers)) - stated).min()
            agreeing.append(nearest <= half_unit(column.text(row)) + 1e-9 * abs(stated))
    return bool(sum(agreeing) >= max(least, _LEAST_AGREEING * len(agreeing)))


def half_unit(text: str) -> float:
    """Return half of the unit of a number's last digit, or half a minute for a time."""
    if not np.isfinite(cells.plain_number(text)):
        return 1 / 120
    return 0.5 * 10.0 ** min(int(Decimal(text.replace("−", "-")).as_tuple().exponent), 0)

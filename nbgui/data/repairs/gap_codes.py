"""Numbers such as -99 and 9999 that stand for no answer."""

import re
from itertools import product

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column
from nbgui.data.infer.kinds import guess_kind
from nbgui.data.infer.names import name_words
from nbgui.data.io.number_formats import is_currency

# A digit alone is too often a real count, unless it is negative.
_CODE = re.compile(r"-[1-9]|-?([789])\1+|-?9+[6-8]|-?99+\.9+|-999\.25|-?3276[78]|65535")
_ONLY_BESIDE_OTHERS = frozenset({-2, -3, -4, -5, -6})
_MOST_AT_AN_END = 6
_MANY_VALUES = 10
_NEIGHBOURS = 5
_SIGNED_WORDS = frozenset(
    "delay late lateness early temp temperature tmin tmax celsius dew dewp change diff difference delta balance profit "  # noqa: SIM905
    "gain growth return margin net offset error residual lag lat latitude lon longitude".split()
)
_PRICE_WORDS = frozenset({"price", "cost", "fee", "fare", "msrp", "preis", "prix", "precio"})


def gap_codes(column: Column) -> tuple[str, ...]:
    """Return the codes that repeat at either end of a column of numbers, far from its other values."""
    if column.spellings is None and not _ends_in_a_code(column.values):
        return ()
    codes = _far_codes(column)
    # In bins a code does no harm, and may be evidence.
    return () if not codes or guess_kind(column) in ("binned", "ignore", "frequency") else codes


def codes_beyond(queries: Column, span: tuple[float, float]) -> tuple[str, ...]:
    """Return the codes that repeat among some queries, far from their other numbers and from the training ``span``."""
    numbers = queries.numbers
    if len(numbers) < 2 or not _ends_in_a_code(numbers):
        return ()
    low, high = span
    trained = np.linspace(low, high, 2 * _MANY_VALUES)  # they stand in for the training values
    if low % 1 == high % 1 == 0 and not (np.floor(numbers) < numbers).any():
        trained = trained.round()
    codes = _far_codes(Column(queries.name, np.append(numbers, trained), info=queries.info))
    return tuple(code for code in codes if not low <= float(code) <= high)


def _far_codes(column: Column) -> tuple[str, ...]:
    numbers, counts = column.numbers_in_use
    runs = product(range(_run_of_codes(numbers) + 1), range(_run_of_codes(numbers[::-1]) + 1))
    for low, high in sorted(filter(any, runs), key=sum, reverse=True):
        top = len(numbers) - high
        others, uses = numbers[low:top], counts[low:top]
        if top - low < 2 or (low and not _lie_below(column, numbers[:low], counts[:low], others, uses)):
            continue
        if high and not _lie_above(column, numbers[top:], counts[top:], others, uses):
            continue
        return tuple(map(cells.number_text, [*numbers[:low].tolist(), *numbers[top:].tolist()]))
    return ()


def _is_code(number: float) -> bool:
    return _CODE.fullmatch(cells.number_text(float(number))) is not None


def _ends_in_a_code(numbers: np.ndarray) -> bool:
    """Tell without sorting whether the least or the greatest number looks like a code."""
    return bool(len(numbers)) and (_is_code(np.fmin.reduce(numbers)) or _is_code(np.fmax.reduce(numbers)))


def _run_of_codes(numbers: np.ndarray) -> int:
    """Count the first numbers that look like codes."""
    return [*map(_is_code, numbers[:_MOST_AT_AN_END].tolist()), False].index(False)


def _lie_below(column: Column, codes: np.ndarray, counts: np.ndarray, others: np.ndarray, uses: np.ndarray) -> bool:
    """Tell whether the codes at a column's low end stand apart from the other numbers."""
    nearest, least = codes[-1], others[0]
    if nearest > 0 or counts.sum() < 2 or _ONLY_BESIDE_OTHERS.issuperset(codes.tolist()):
        return False
    if least - nearest > others[-1] - least and (len(others) > 2 or nearest < -10):
        return True
    if len(others) <= _MANY_VALUES or counts.max() < 2:
        return False
    if nearest < -90:
        return bool(least > nearest / 4)
    if least < 0 or "°" in column.info.unit or not _SIGNED_WORDS.isdisjoint(name_words(column.name)):
        return False
    # No other number is negative. A real -1 would go on from its neighbours, and be about as common as they are.
    neighbours = others[:_NEIGHBOURS]
    goes_on = bool((neighbours % 1 == 0).all()) and least - nearest <= 4 and neighbours[-1] - least <= 3 * _NEIGHBOURS
    return not goes_on or bool(counts[-1] > max(3 * uses[:_NEIGHBOURS].max(), _NEIGHBOURS))


def _lie_above(column: Column, codes: np.ndarray, counts: np.ndarray, others: np.ndarray, uses: np.ndarray) -> bool:
    """Tell whether the codes at a column's high end stand apart from the other numbers."""
    nearest, greatest = codes[0], others[-1]
    width = greatest - others[0]
    if nearest < 0 or counts.sum() < 2 or nearest - greatest <= max(width, greatest / 2):
        return False
    if nearest > 20 * greatest:
        return True
    is_a_scale = len(others) * 2 > width and bool((others % 1 == 0).all())
    is_apart = len(others) > _MANY_VALUES or is_a_scale or nearest > 5 * greatest
    return bool(is_apart) and not _holds_prices(column, others, uses)


def _holds_prices(column: Column, numbers: np.ndarray, uses: np.ndarray) -> bool:
    """Tell by the currency, the name or the many last nines whether 999 may well be a price."""
    if is_currency(column.info.unit) or not _PRICE_WORDS.isdisjoint(name_words(column.name)):
        return True
    ends_in_nine = (numbers % 10 == 9) | (np.round(numbers * 100) % 100 == 99)
    return bool(uses[ends_in_nine].sum() * 2 > uses.sum())

"""Numbers that are written with a unit, such as 48.3 kg, 125K and 1448円."""

import re
from collections import Counter

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column

_WITH_UNIT = re.compile(
    r"([-+−]?[.,]?\d(?:[\d.,'’\u00a0\u202f ]*\d)?)\s*((?:[^\W\d_]|[°‰℃℉])[^\d\s]{0,11}[23]?(?: [^\W\d_]{1,8})?)"
)
_ORDINALS = frozenset({"st", "nd", "rd", "th"})
_SIGN_OF = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "円": "¥"}
_FEW_VALUES, _ALWAYS_FEW = 10, 3
_PEEK = 50


def split_unit(text: str) -> tuple[str, str]:
    """Split a text into a number and its unit. Anything else gives the whole text and a blank."""
    match = _WITH_UNIT.fullmatch(text) if len(text) < 50 else None
    return (match[1], match[2]) if match and not cells.is_code(match[1]) else (text, "")


def same_unit(first: str, second: str) -> bool:
    """Tell whether two units are one, in any case and in the plural too; but of single letters, m is not M."""
    first, second = _SIGN_OF.get(first, first), _SIGN_OF.get(second, second)
    stems = {
        unit if len(unit) == 1 else unit.casefold().removesuffix(".").removesuffix("s") for unit in (first, second)
    }
    return len(stems) == 1 or {first, second} == {"k", "K"}


def without_unit(text: str, unit: str) -> str:
    number, found = split_unit(text)
    return number if unit and found and same_unit(found, unit) else text


def units_in(column: Column) -> list[str]:
    """Return the units in a column of amounts, the commonest first, with a blank for numbers that have none.

    Anything else gives no units, such as the few repeated values 3G, 4G and 5G.
    """
    spellings = column.spellings
    if spellings is None or column.declared in ("category", "text", "date"):
        return []
    if not any(split_unit(label)[1] for label in spellings.labels[:: max(len(spellings.labels) // _PEEK, 1)]):
        return []
    counts = np.where(
        (spellings.missing | spellings.among(cells.MISSING_AMONG_NUMBERS))[:-1], 0, column.spelling_counts
    )
    limits = spellings.strings.matches(f"^=?[{cells.LIMIT_SIGNS}]")
    if counts[limits].sum() * 2 <= counts.sum():  # <0.5 kg says nothing against the others
        counts[limits] = 0
    distinct = np.count_nonzero(counts)
    rows = counts.sum()
    if distinct <= _ALWAYS_FEW or (distinct <= _FEW_VALUES and rows >= 2 * distinct):
        return []
    found: Counter[str] = Counter()
    for label, count in zip(spellings.labels, counts.tolist(), strict=True):
        if count and ((unit := split_unit(label)[1]) or np.isfinite(cells.typed_number(label))):
            found[unit] += count
    if found.total() < 0.9 * rows or found[""] >= 0.9 * rows or not _ORDINALS.isdisjoint(found) or len(found) > 8:
        return []
    units: list[str] = []
    for unit, _ in found.most_common():
        if not any(same_unit(unit, other) for other in units):
            units.append(unit)
    return units

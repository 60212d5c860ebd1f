"""Truth values, as numbers and as spreadsheets spell them in each language."""

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column, Spellings

DIGITS = ("0", "1")
WORDS = (
    *(("FALSE", "TRUE"), ("FALSCH", "WAHR"), ("FAUX", "VRAI"), ("FALSO", "VERDADERO"), ("FALSO", "VERDADEIRO")),
    *(("FALSO", "VERO"), ("ONWAAR", "WAAR"), ("FALSKT", "SANT"), ("FALSK", "SAND"), ("USANN", "SANN")),
    *(("EPÄTOSI", "TOSI"), ("FAŁSZ", "PRAWDA"), ("NEPRAVDA", "PRAVDA"), ("HAMIS", "IGAZ"), ("YANLIŞ", "DOĞRU")),
    *(("ЛОЖЬ", "ИСТИНА"), ("ΨΕΥΔΕΣ", "ΑΛΗΘΕΣ")),
)
_TRUTH_OF = {word: truth for pair in WORDS for truth, word in enumerate(pair)}
_MOST_SPELLINGS = 24  # in every letter case, with the marks for gaps
_PEEK = 64


def truth_of(label: str) -> int | None:
    """Return 0 or 1 for a label that spells a truth value, and else None."""
    number = cells.equivalent(label)
    return int(number) if number in (0, 1) else _TRUTH_OF.get(label.upper())


def truth_pair(column: Column) -> tuple[str, ...]:
    """Return how a column spells false and true, if it has no other value and just one way to spell each."""
    if column.spellings is None:
        return DIGITS if _are_flags(column.values[:_PEEK]) and _are_flags(column.values) else ()
    labels = [label for label, _ in _truths_in(column).values()]
    for pair in (DIGITS, *WORDS) if labels else ():
        own = {_key(label): label for label in reversed(labels)}
        if own.keys() <= {*map(_key, pair)}:
            return tuple(own.get(_key(word), word) for word in pair)
    return ()


def in_one_pair(column: Column) -> dict[int, str]:
    """Map the codes of a column that mixes ways to spell truth values to their words in its commonest pair."""
    found = _truths_in(column)
    if not found:
        return {}
    counts = column.spelling_counts

    def uses(pair: tuple[str, str]) -> int:
        return sum(counts[code] for code, (label, truth) in found.items() if _key(label) == _key(pair[truth]))

    usual = max((*WORDS, DIGITS), key=uses)
    own = {_key(label): label for label, _ in reversed(found.values())}
    return as_pair(column.coded[1], tuple(own.get(_key(word), word) for word in usual))


def as_pair(spellings: Spellings, pair: tuple[str, ...]) -> dict[int, str]:
    """Map the code of each truth value that is spelled otherwise to its word in the pair."""
    truths = ((code, label, truth_of(label)) for code, label in enumerate(spellings.labels))
    return {code: pair[t] for code, label, t in truths if t is not None and _key(label) != _key(pair[t])}


def _truths_in(column: Column) -> dict[int, tuple[str, int]]:
    """Return each label and its truth by its code, or nothing if the column has another value."""
    spellings = column.spellings
    if spellings is None or len(spellings.labels) > _MOST_SPELLINGS:
        return {}
    found = {}
    for code, label in enumerate(spellings.labels):
        if spellings.missing[code]:
            continue
        if (truth := truth_of(label)) is not None:
            found[code] = label, truth
        elif label.casefold() not in cells.MISSING_AMONG_NUMBERS and (column.values == code).any():
            return {}
    return found


def _key(label: str) -> str | float:
    return cells.equivalent(label.upper())


def _are_flags(numbers: np.ndarray) -> bool:
    return bool(((numbers == 0) | (numbers == 1) | np.isnan(numbers)).all())

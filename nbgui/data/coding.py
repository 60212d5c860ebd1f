"""Building columns of codes from texts that may repeat or be blank."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column, Spellings


def coded(name: str, codes: np.ndarray, texts: Iterable[str], marks: frozenset[str] = cells.ALWAYS_MISSING) -> Column:
    """A column of ``texts[codes]``, blank at -1. The codes are shared where cleaning merges no texts."""
    index: dict[str, int] = {}
    recode = _recode(map(cells.clean, texts), index)
    if len(index) != len(recode) - 1:
        codes = recode[codes]
    return Column(name, codes, Spellings(tuple(index), marks))


def joined(parts: Sequence[Column]) -> Column:
    """Columns that are stored the same way, end to end."""
    if parts[0].spellings is None:
        return Column(parts[0].name, np.concatenate([part.values for part in parts]))
    index: dict[str, int] = {}
    recodes = [_recode(part.coded[1].labels, index) for part in parts]
    narrow = np.min_scalar_type(-len(index) - 1)
    pairs = zip(recodes, parts, strict=True)
    codes = np.concatenate([recode.astype(narrow).take(part.values) for recode, part in pairs])
    return Column(parts[0].name, codes, Spellings(tuple(index)))


def extended(column: Column, new: Column) -> Column:
    """With more rows, however those are stored."""
    if column.spellings is None and new.spellings is None:
        return replace(column, values=np.append(column.values, new.values))
    both = joined([Column(column.name, *each.coded) for each in (column, new)])
    spellings = replace(column.coded[1], labels=both.coded[1].labels)
    return replace(column, values=both.values.astype(np.int32), spellings=spellings)


def _recode(labels: Iterable[str], index: dict[str, int]) -> np.ndarray:
    return np.array([*(index.setdefault(label, len(index)) if label else -1 for label in labels), -1], dtype=np.int32)

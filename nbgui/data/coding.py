"""Building columns of codes from texts that may repeat or be blank."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from nbgui.data import arrow, cells
from nbgui.data.column import Column, Spellings
from nbgui.data.strings import Strings


def coded(name: str, codes: np.ndarray, texts: Iterable[str], marks: frozenset[str] = cells.ALWAYS_MISSING) -> Column:
    """Make a column of ``texts[codes]``, blank at -1. The codes are shared where cleaning merges no texts."""
    index: dict[str, int] = {}
    recode = _recode(map(cells.clean, texts), index)
    if len(index) != len(recode) - 1:
        codes = recode[codes]
    return Column(name, codes, Spellings(tuple(index), marks))


def dictionary_encoded(texts: pa.ChunkedArray) -> Column:
    """Return an unnamed column of Arrow's strings, plain or in dictionaries, with no null. Its labels stay in Arrow."""
    encoded = texts.dictionary_encode().unify_dictionaries()
    if not len(encoded):
        return Column.blank("", 0)
    spelled = Strings(encoded.chunk(0).dictionary.cast(pa.large_string()))
    narrow = np.min_scalar_type(-len(spelled) - 1)
    codes = np.concatenate([arrow.to_numpy(chunk.indices) for chunk in encoded.chunks], dtype=narrow)
    cleaned = spelled.cleaned()
    codes, labels = (codes, spelled) if cleaned is spelled else merged(codes, cleaned)
    codes = codes.astype(np.min_scalar_type(-len(labels) - 1), copy=False)
    filled = labels.lengths > 0
    if not filled.all():
        codes = np.where(filled, filled.cumsum() - 1, -1).astype(codes.dtype)[codes]
        labels = labels[filled]
    return Column("", codes, Spellings(labels))


def merged(codes: np.ndarray, labels: Strings) -> tuple[np.ndarray, Strings]:
    """Return the codes and the labels once equal labels are one. The code -1 stays."""
    recode, distinct = labels.factorized()
    if len(distinct) == len(labels):
        return codes, labels
    return np.append(recode, -1).astype(codes.dtype)[codes], distinct


def joined(parts: Sequence[Column]) -> Column:
    """Concatenate columns that are stored the same way."""
    if parts[0].spellings is None:
        return Column(parts[0].name, np.concatenate([part.values for part in parts]))
    index: dict[str, int] = {}
    recodes = [_recode(part.coded[1].labels, index) for part in parts]
    narrow = np.min_scalar_type(-len(index) - 1)
    pairs = zip(recodes, parts, strict=True)
    codes = np.concatenate([recode.astype(narrow).take(part.values) for recode, part in pairs])
    return Column(parts[0].name, codes, Spellings(tuple(index)))


def extended(column: Column, new: Column) -> Column:
    """Append the rows of another column, whichever way the two are stored."""
    if column.spellings is None and new.spellings is None:
        return replace(column, values=np.append(column.values, new.values))
    both = joined([Column(column.name, *each.coded) for each in (column, new)])
    spellings = replace(column.coded[1], labels=both.coded[1].labels, written=None)
    return replace(column, values=both.values.astype(np.int32), spellings=spellings)


def _recode(labels: Iterable[str], index: dict[str, int]) -> np.ndarray:
    return np.array([*(index.setdefault(label, len(index)) if label else -1 for label in labels), -1], dtype=np.int32)

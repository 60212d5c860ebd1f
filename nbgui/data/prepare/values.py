"""Reading a column's cells as a formula needs them, and making columns of its results.

As in a spreadsheet, each cell has its own type. So a row's result never depends on the other rows.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nbgui.data.column import Column, Spellings
from nbgui.data.dates import date_reading, day_numbers

_TRUTHS = {"false": 0.0, "true": 1.0}
_LOGICAL = Spellings(("FALSE", "TRUE"))
_NOTHING = frozenset({""})  # no result stands for a gap, as ? does in a file


class QuotedText(Column):
    """A text that stands in a formula. It counts as a text even where it is empty, or spells a number."""


def quoted_text(text: str, rows: int) -> Column:
    return QuotedText("", np.zeros(rows, dtype=np.int8), Spellings([text], _NOTHING))


def following(made: Column, given: Sequence[Column]) -> Column:
    """Return a result whose blanks are unknown values, if those of anything that it is made from are."""
    return made.with_info(blank_is_unknown=True) if any(each.info.blank_is_unknown for each in given) else made


def amounts(column: Column) -> np.ndarray:
    """Read each cell as a number: dates in days, TRUE and FALSE as 1 and 0, and NaN for what is none of those."""
    spellings = column.spellings
    if spellings is None:
        return np.where(np.isfinite(column.values), column.values, np.nan)

    def of_labels() -> np.ndarray:
        each = Column(column.name, np.append(np.arange(len(spellings.labels)), -1), spellings, info=column.info)
        found = day_numbers(each)
        rest = np.flatnonzero(np.isnan(found) & ~spellings.missing)
        texts = [spellings.labels[at] for at in rest.tolist()]
        found[rest] = [_TRUTHS.get(text.casefold(), spellings.parse(text)) for text in texts]
        found[spellings.missing | np.isinf(found)] = np.nan
        return found

    return spellings.remembered(("amounts", date_reading(column)), of_labels)[column.values]


def truths(column: Column) -> np.ndarray:
    """Read each cell as 1 for true, 0 for false or NaN. Any number but 0 is true, and so is yes."""
    found = np.sign(np.abs(amounts(column)))
    if column.spellings is None:
        return found
    return np.where(
        np.isnan(found), by_text(column, lambda text: {"no": 0, "yes": 1}.get(text.casefold(), np.nan)), found
    )


def by_text(column: Column, number_of: Callable[[str], float]) -> np.ndarray:
    """Return ``number_of`` each row's text, or NaN for a blank, calling it once for each distinct text."""
    codes, spellings = column.coded
    found = np.array([*map(number_of, spellings.labels), np.nan], dtype=float)
    found[spellings.missing] = np.nan
    return found[codes]


def of_numbers(values: np.ndarray) -> Column:
    return Column("", np.where(np.isfinite(values), values + 0.0, np.nan))


def of_truths(values: np.ndarray, blank: np.ndarray) -> Column:
    return Column("", np.where(blank, -1, values).astype(np.int8), _LOGICAL)


def of_texts(codes: np.ndarray, texts: Sequence[str]) -> Column:
    """Make a column of a formula's texts. Spaces at their ends stay for now, since ``&`` may join them."""
    return Column("", codes, Spellings(texts, _NOTHING))


def text_codes(column: Column) -> tuple[np.ndarray, Sequence[str]]:
    """Return each row's code, with -1 for every gap, and the texts that the codes stand for."""
    codes, spellings = column.coded
    return np.where(spellings.missing[codes], -1, codes), spellings.labels


def combinations(*columns: Column) -> tuple[np.ndarray, list[tuple[str, ...]]]:
    """Return each row's code, and the distinct combinations of the columns' texts. A row with a blank gets -1."""
    import pandas as pd

    parts = [text_codes(column) for column in columns]
    keys = np.zeros(len(columns[0]), dtype=np.int64)
    blank = np.zeros(len(columns[0]), dtype=bool)
    for codes, labels in parts:
        keys = keys * (len(labels) + 1) + codes
        blank = blank | (codes < 0)
    found = np.full(len(keys), -1, dtype=np.int32)
    found[~blank], distinct = pd.factorize(keys[~blank])
    rows = np.zeros(len(distinct) + 1, dtype=np.intp)
    rows[found] = np.arange(len(keys))
    texts = (np.array(labels, dtype=object)[codes[rows[:-1]]].tolist() for codes, labels in parts)
    return found, list(zip(*texts, strict=True))


def tidied(values: np.ndarray, size: np.ndarray | None = None) -> np.ndarray:
    """Round to the 15 digits of a number of that ``size``, as a spreadsheet shows them, so that 0.1 + 0.2 is 0.3."""
    size = np.abs(values) if size is None else size
    decimals = 14 - np.floor(np.log10(size))
    exact = (decimals >= 0) & (decimals <= 22)  # such powers of ten are exact floats
    scale = 10.0 ** np.arange(23)
    scale = scale[np.where(exact, decimals, 0).astype(np.intp)]
    return np.where(exact, np.round(values * scale) / scale, values)

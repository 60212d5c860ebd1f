"""Matching rows to the keys of a second table. All work on texts is done once for each distinct value."""

from collections.abc import Hashable, Sequence

import numpy as np

from nbgui.data.cells import number_text
from nbgui.data.column import Column
from nbgui.data.dates import DATE, day_numbers

NO_PARTNER, BLANK_KEY = -1, -2
_LABELS_SAMPLED = 100


def has_dates(column: Column) -> bool:
    """Tell from its first few values whether a key holds dates."""
    return column.spellings is not None and any(map(DATE.fullmatch, column.spellings.labels[:_LABELS_SAMPLED]))


def key_values(column: Column, like: Column) -> tuple[np.ndarray, list[Hashable]]:
    """Return each row's code, and what the codes stand for when read ``like`` a key. A blank is None, and last."""
    import pandas as pd

    spellings = column.spellings
    if spellings is None:
        codes, numbers = pd.factorize(column.values)
        return codes, [*map(_number_key, numbers.tolist()), None]
    values = np.full(len(spellings.labels) + 1, None, dtype=object)
    is_open = ~spellings.missing
    if has_dates(like):
        days = day_numbers(Column(column.name, np.arange(len(values)), spellings, info=column.info))
        is_date = np.isfinite(days)
        values[is_date] = np.round(days[is_date] * 86_400) * 1j  # imaginary, so that no date equals a number
        is_open &= ~is_date
    if like.spellings is None:  # beside plain numbers, 1.50 is 1.5
        is_fraction = spellings.numbers > np.floor(spellings.numbers)
        values[is_fraction] = [*map(_number_key, spellings.numbers[is_fraction].tolist())]
        is_open &= ~is_fraction
    if is_open.any():
        exact = like.info.keeps_case and np.isnan(like.numbers).any()
        values[is_open] = np.array([*(spellings.labels if exact else spellings.equivalents), None], object)[is_open]
    return column.values, values.tolist()


def _number_key(number: float) -> Hashable:
    return number if number.is_integer() else number_text(number)


class KeyIndex:
    """Numbers the distinct keys of a second table, and finds them for the rows of another."""

    def __init__(self, keys: Sequence[Column]) -> None:
        import pandas as pd

        self._levels: list[dict[Hashable, int]] = []
        self._prefixes: list[pd.Index] = []  # the combinations that occur of the first one, two, … keys
        groups = np.zeros(len(keys[0]), dtype=np.intp)
        for key in keys:
            codes, values = key_values(key, key)
            distinct = dict.fromkeys(values)
            del distinct[None]
            self._levels.append({value: level for level, value in enumerate(distinct)})
            combined = self._combined(groups, self._level_of(len(self._prefixes), values)[codes], len(self._prefixes))
            self._prefixes.append(pd.Index(pd.unique(combined[combined >= 0])))
            groups = self._prefixes[-1].get_indexer(combined)
        self.groups = groups  # the number of each row's key, or -1 where a part of it is blank
        self.sizes = np.bincount(groups + 1, minlength=len(self._prefixes[-1]) + 1)[1:]

    def find(self, keys: Sequence[Column], like: Sequence[Column]) -> np.ndarray:
        """Return the number of each row's key, ``NO_PARTNER`` or ``BLANK_KEY``. ``like`` are the indexed columns."""
        groups = np.zeros(len(keys[0]), dtype=np.intp)
        for place, key in enumerate(keys):
            codes, values = key_values(key, like[place])
            combined = self._combined(groups, self._level_of(place, values)[codes], place)
            groups = self._prefixes[place].get_indexer(combined)
        for key in keys:
            groups[key.missing] = BLANK_KEY
        return groups

    def _level_of(self, place: int, values: Sequence[Hashable]) -> np.ndarray:
        levels = self._levels[place]
        return np.array([levels.get(value, -1) for value in values], dtype=np.intp)

    def _combined(self, groups: np.ndarray, levels: np.ndarray, place: int) -> np.ndarray:
        """Give each pair of a group so far and a level one number, which is -1 if either is."""
        return np.where((groups | levels) < 0, -1, groups * (len(self._levels[place]) + 1) + levels)

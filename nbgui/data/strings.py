"""A sequence of strings that Arrow holds, so that a million of them need no million Python objects."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from string import ascii_letters
from typing import Literal, overload

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.data import arrow, cells
from nbgui.threads import on_two_threads

_BATCH = 10_000  # strings that are made into Python's at once, which holds the interpreter
_PARTS = 8  # of a long search, which two threads share
_USUAL_MARK = 6  # characters, as in #NULL!; the reader asks each column for several sets of such marks
_DECIMAL_NUMBER = r"^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9][0-9]?)?$"
# Only inf and nan are numbers that start with a letter.
_STARTS_NO_NUMBER = np.isin(np.arange(256), [ord(letter) for letter in ascii_letters if letter not in "inIN"])
_WORD = r"(?i)^(i[^n]|in[^f]|n[^a]|na[^n])"
_IS_VISIBLE = np.isin(np.arange(256), range(ord("!"), ord("~") + 1))


class Strings(Sequence[str]):
    """An immutable sequence of strings, with operations on all of them at once.

    The rules for a cell are those in ``cells``. Arrow's kernels settle the ordinary strings, and pick out the others
    for the rule.
    """

    def __init__(self, array: pa.LargeStringArray) -> None:
        self.array = array
        self._short_forms: dict[int, tuple[np.ndarray, pa.LargeStringArray]] = {}  # by the greatest length

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        """Return the strings in Arrow, without a copy if they are there already."""
        return strings if isinstance(strings, Strings) else cls(arrow.from_strings(strings))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Strings, (self.array,)

    def __eq__(self, other: object) -> bool:
        """Compare as a tuple of the same strings does, since a column's labels may be either."""
        if isinstance(other, Strings):
            return self.array.equals(other.array)
        return isinstance(other, tuple) and tuple(self) == other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __len__(self) -> int:
        return len(self.array)

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice | np.ndarray) -> "Strings": ...

    def __getitem__(self, index: int | slice | np.ndarray) -> "str | Strings":
        """Return one string, or those of a slice, of an array of positions or of a mask."""
        if isinstance(index, slice):
            index = np.arange(*index.indices(len(self)))
        if not isinstance(index, np.ndarray):
            return self.array[index].as_py()
        if index.dtype != bool:
            return Strings(self.array.take(arrow.from_numpy(index)))
        return self if index.all() else Strings(self.array.filter(arrow.from_numpy(index)))

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _BATCH):
            yield from self.array.slice(start, _BATCH).to_pylist()

    @cached_property
    def lengths(self) -> np.ndarray:
        """This is the number of characters in each string."""
        return arrow.to_numpy(pc.utf8_length(self.array))

    @cached_property
    def are_ascii(self) -> np.ndarray:
        """This is a mask of the strings that have only ASCII characters."""
        return arrow.to_numpy(pc.string_is_ascii(self.array))

    def matches(self, pattern: str) -> np.ndarray:
        """Return a mask of the strings in which a regular expression, in RE2's syntax, is found."""
        size = max(len(self) // _PARTS + 1, _BATCH)
        parts = [self.array.slice(start, size) for start in range(0, len(self) or 1, size)]
        masks = on_two_threads(lambda part: arrow.to_numpy(pc.match_substring_regex(part, pattern)), parts)
        return np.concatenate([*masks])

    def extended(self, more: Iterable[str]) -> "Strings":
        """Return these strings followed by some more."""
        return Strings(pa.concat_arrays([self.array, Strings.of(more).array]))

    def positions(self, wanted: Iterable[str]) -> dict[str, int]:
        """Return the position of each of the wanted strings that is here."""
        found = np.flatnonzero(arrow.to_numpy(pc.is_in(self.array, value_set=arrow.from_strings(wanted))))
        return dict(zip(self[found], found.tolist(), strict=True))

    def replaced(self, mask: np.ndarray, replacements: Iterable[str]) -> "Strings":
        """Return a copy in which the strings of the mask give way to the replacements, in order."""
        if not mask.any():
            return self
        return Strings(pc.replace_with_mask(self.array, arrow.from_numpy(mask), Strings.of(replacements).array))

    def cleaned(self) -> "Strings":
        """Return ``cells.clean`` of each string; this very object if that changes none."""
        unusual = ~(self.are_ascii & _IS_VISIBLE[self._byte_at(0)] & _IS_VISIBLE[self._byte_at(-1)])
        before = self[unusual]
        after = Strings.of(map(cells.clean, before))
        return self if after == before else self.replaced(unusual, after)

    def _byte_at(self, end: Literal[0, -1]) -> np.ndarray:
        """Return the first or the last byte of each string, and 0 for a blank one."""
        offsets, data = arrow.to_utf8(self.array)
        if not len(data):
            return np.zeros(len(self), dtype=np.uint8)
        places = offsets[:-1] if end == 0 else offsets[1:] - 1
        return data.take(places, mode="clip") * (offsets[1:] > offsets[:-1])

    def among(self, marks: frozenset[str]) -> np.ndarray:
        """Return a mask of the strings whose casefolded form is one of the marks."""
        longest = max([_USUAL_MARK, *map(len, marks)])
        if longest not in self._short_forms:
            self._short_forms[longest] = self._casefolded(self.lengths <= longest)
        short, folded = self._short_forms[longest]
        found = short.copy()
        found[short] = arrow.to_numpy(pc.is_in(folded, value_set=arrow.from_strings(marks)))
        return found

    def _casefolded(self, mask: np.ndarray) -> tuple[np.ndarray, pa.LargeStringArray]:
        """Return the mask, and the casefolded form of each of its strings."""
        chosen = self[mask]
        beyond_ascii = ~chosen.are_ascii
        lowered = Strings(pc.ascii_lower(chosen.array))
        return mask, lowered.replaced(beyond_ascii, map(str.casefold, chosen[beyond_ascii])).array

    @cached_property
    def numbers(self) -> np.ndarray:
        """This is the ``cells.cell_number`` of each string."""
        numbers = np.full(len(self), np.nan)
        candidates = ~_STARTS_NO_NUMBER[self._byte_at(0)]
        if not candidates.any():
            return numbers
        rest, places = self[candidates], np.flatnonzero(candidates)
        decimal = rest.matches(_DECIMAL_NUMBER) & (rest.lengths <= cells.LONGEST_NUMBER)
        numbers[places[decimal]] = arrow.to_numpy(rest[decimal].array.cast(pa.float64()))
        if not decimal.all():
            unusual = ~decimal & ~rest.matches(_WORD)
            numbers[places[unusual]] = [*map(cells.cell_number, rest[unusual])]
        return numbers

    def count_values(self) -> int:
        """Return how many of the strings, which must all differ, are left once ``cells.equivalents`` merges them."""
        plain = self.matches(r"^(-?[1-9][0-9]*|-?[0-9]+\.[0-9]+)$") & (np.abs(self.numbers) < 1e15)
        whole = plain & (np.floor(self.numbers) == self.numbers)
        keys = set(cells.equivalents(list(self[~plain])))
        numbers = np.append(self.numbers[whole], [key for key in keys if isinstance(key, float)])
        words = sum(isinstance(key, str) for key in keys)
        return int(np.count_nonzero(plain & ~whole)) + len(np.unique(numbers)) + words

    def factorized(self) -> tuple[np.ndarray, "Strings"]:
        """Return each string's position among the distinct ones, and those in the order of their first use."""
        encoded = self.array.dictionary_encode()
        return arrow.to_numpy(encoded.indices), Strings(encoded.dictionary)

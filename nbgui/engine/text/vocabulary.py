"""Words and runs of words, kept as numbers: a large corpus has millions of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nbgui.engine.text.splitting import folded


@dataclass(frozen=True, eq=False)
class Vocabulary(Sequence[str]):
    """An entry's key has one digit for each of its words, from 1, in base ``len(words) + 1``."""

    words: tuple[str, ...]  # sorted
    keys: np.ndarray  # ascending, so single words come first

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, entry: Any) -> Any:
        key, found = int(self.keys[entry]), []
        while key:
            key, digit = divmod(key, len(self.words) + 1)
            found.append(self.words[digit - 1])
        return " ".join(reversed(found))

    @cached_property
    def _digit_of(self) -> dict[str, int]:
        return {word: digit for digit, word in enumerate(self.words, 1)}

    def _digits(self) -> list[np.ndarray]:
        """The last word of every entry, then the one before it; 0 where there is none."""
        rest, digits = self.keys, []
        while len(rest) and rest[-1]:
            rest, digit = np.divmod(rest, len(self.words) + 1)
            digits.append(digit)
        return digits

    def _recoded(self, new_digits: np.ndarray, base: int) -> np.ndarray:
        """The keys in another base; 0 for an entry with a word whose new digit is 0."""
        keys, known = np.zeros(len(self), dtype=np.int64), np.ones(len(self), dtype=bool)
        for digit in reversed(self._digits()):
            new = new_digits[digit]
            keys = keys * base + new
            known &= (new > 0) | (digit == 0)
        return keys * known

    def part(self, kept: np.ndarray) -> "Vocabulary":
        """``kept`` is true for some entries, and for the single words of each of them."""
        if kept.all():
            return self
        used = np.append(False, kept[: len(self.words)])
        words = tuple(self.words[index] for index in np.flatnonzero(used[1:]).tolist())
        return Vocabulary(words, Vocabulary(self.words, self.keys[kept])._recoded(used.cumsum(), len(words) + 1))

    def union(self, other: "Vocabulary") -> "Vocabulary":
        words = tuple(sorted({*self.words, *other.words}))
        digit_of = {word: digit for digit, word in enumerate(words, 1)}
        keys = (each._recoded(np.array([0, *map(digit_of.get, each.words)]), len(words) + 1) for each in (self, other))
        return Vocabulary(words, np.union1d(*keys))

    def indices_of(self, other: "Vocabulary") -> np.ndarray:
        """Where each entry of ``other`` stands here; -1 for nowhere."""
        if other is self:
            return np.arange(len(self))
        digits = np.array([0, *(self._digit_of.get(word, 0) for word in other.words)])
        return self._indices(other._recoded(digits, len(self.words) + 1))

    def index_of(self, words: Sequence[str]) -> int:
        key = 0
        for word in words:
            if word not in self._digit_of:
                return -1
            key = key * (len(self.words) + 1) + self._digit_of[word]
        return int(self._indices(np.array([key]))[0])

    def _indices(self, keys: np.ndarray) -> np.ndarray:
        if not len(self):
            return np.full(len(keys), -1)
        indices = np.searchsorted(self.keys, keys).clip(max=len(self) - 1)
        return np.where(self.keys[indices] == keys, indices, -1)

    def holding(self, wanted: str) -> np.ndarray:
        """Whether each entry holds every word of ``wanted``, whole or in part."""
        found, digits = np.ones(len(self), dtype=bool), self._digits()
        for text in map(folded, wanted.split()):
            fits = np.array([False, *(text in folded(word) for word in self.words)])
            found &= np.any([fits[digit] for digit in digits], axis=0)
        return found

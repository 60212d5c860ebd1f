"""A text column's vocabulary, from the most telling entry down."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.engine.text.cleaning import Cleaning, CleaningStage
from nbgui.engine.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class WordRanking:
    vocabulary: Vocabulary  # the lines of the count table, where there is one
    logs: Callable[[], np.ndarray]  # (entries, classes): what each adds to a score
    counts: np.ndarray  # (entries, classes) in training
    stages: Callable[[str], list[CleaningStage]]  # a text after each step
    cleaning: Cleaning

    @cached_property
    def favoured(self) -> np.ndarray:
        return self.logs().argmax(axis=1)

    @cached_property
    def log_ratios(self) -> np.ndarray:
        """How far each entry's favoured class is ahead of the next."""
        second, first = np.partition(self.logs(), -2, axis=1)[:, -2:].T
        return np.subtract(first, second, out=np.zeros(len(first)), where=first > second)

    @cached_property
    def ranking(self) -> np.ndarray:
        """The entries from the most telling down. Among equals, the commoner comes first."""
        return np.lexsort((-self.counts.sum(axis=1), -self.log_ratios.round(9)))

    def telling(self, label: int, most: int) -> np.ndarray:
        return self.ranking[((self.favoured == label) & (self.log_ratios > 0))[self.ranking]][:most]

    def search(self, wanted: str) -> np.ndarray:
        """The entries that hold ``wanted``: itself first, then by rank."""
        if not wanted.strip():
            return self.ranking
        found, exact = (
            self.ranking[self.vocabulary.holding(wanted)[self.ranking]],
            self.vocabulary.index_of(wanted.split()),
        )
        return found if exact < 0 else np.append(exact, found[found != exact])

"""What the likelihoods of texts share: their most telling words, and each word's share of a score."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.engine.likelihoods.common.descriptions import Part, TextSpan
from nbgui.engine.text.cleaning import Cleaning, CleaningStage, Piece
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


def marks_for(pieces: Sequence[Piece], parts: Mapping[tuple[int, int], Part]) -> tuple[TextSpan, ...]:
    """``parts`` are by runs of terms. Each is shared evenly between its places, and the words in each."""
    indices = Counter(map(id, parts.values()))
    shares: dict[int, np.ndarray] = {}
    for (start, end), part in parts.items():
        for at in range(start, end):
            shares[at] = shares.get(at, 0) + part.log_likelihood / (indices[id(part)] * (end - start))
    marks, at = [], 0
    for text, term in pieces:
        if not term:
            marks.append(TextSpan(text, "gap" if term is None else "removed"))
            continue
        marks.append(TextSpan(text, "counted" if at in shares else "unknown", shares.get(at), parts.get((at, at + 1))))
        at += 1
    return tuple(marks)

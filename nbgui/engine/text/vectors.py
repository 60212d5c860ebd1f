"""Word vectors, and learning them from texts."""

import logging
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from nbgui.engine.storage import Stored
from nbgui.errors import NbguiError
from nbgui.progress import Progress

_WORDS_TO_SEE = 4_000_000  # over all passes: few texts need more passes
_PASSES = (3, 40)
_WORDS_A_STEP = 50_000
_RATES = (0.05, 0.001)


@dataclass(frozen=True, eq=False)
class WordVectors(Stored):
    tag = "word-vectors"

    words: tuple[str, ...]
    values: np.ndarray  # (words, dimensions)
    file: str = ""

    def __post_init__(self) -> None:
        if self.file:
            IN_MEMORY.setdefault(self.file, self)

    @cached_property
    def place_of(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words)}


# By file, so that an opened project can train again where its vector file does not exist.
IN_MEMORY: WeakValueDictionary[str, WordVectors] = WeakValueDictionary()


def learn_vectors(texts: list[list[str]], dimensions: int, min_count: int, progress: Progress) -> WordVectors:
    """Word2Vec by skip-gram. The same texts in any order give the same vectors."""
    try:
        from gensim.models import Word2Vec
    except ImportError:
        raise NbguiError(
            "Learning word vectors needs gensim, which is not installed for this Python. Pick a vector file instead."
        ) from None
    logging.getLogger("gensim").setLevel(logging.ERROR)
    random, texts = np.random.default_rng(0), sorted(text for text in texts if text)
    model = Word2Vec(vector_size=dimensions, min_count=min_count, sg=1, window=5, seed=0, workers=1)
    model.scan_vocab(texts)
    if max(model.raw_vocab.values(), default=0) < min_count:
        return WordVectors((), np.zeros((0, dimensions), dtype=np.float32))
    model.build_vocab(texts)
    total = sum(map(len, texts))
    passes = int(np.clip(_WORDS_TO_SEE // total, *_PASSES))
    order = np.concatenate([random.permutation(len(texts)) for _ in range(passes)])
    # In short steps, because gensim cannot be stopped inside one.
    steps = np.array_split(order, min(passes * total // _WORDS_A_STEP + 1, len(order)))
    rates = np.linspace(*_RATES, len(steps) + 1)
    for step, places in enumerate(steps):
        progress.report(step / len(steps), "Learning word vectors")
        batch = [texts[place] for place in places.tolist()]
        model.train(batch, total_examples=len(batch), epochs=1, start_alpha=rates[step], end_alpha=rates[step + 1])
    return WordVectors(tuple(model.wv.index_to_key), model.wv.vectors)

"""A column's texts as numbers. Each is split once; folds and other settings work on the result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import Any

import numpy as np

from nbgui.data.column import Column, Spellings
from nbgui.engine.text.cleaning import Cleaning
from nbgui.engine.text.splitting import without_markup
from nbgui.engine.text.vocabulary import Vocabulary
from nbgui.errors import NbguiError
from nbgui.progress import SILENT, Progress

_BATCH = 500
_FEW_ROWS = 4
_CORPORA_KEPT = 2  # for each column; enough for Undo


@dataclass(frozen=True, eq=False)
class Sequences:
    """Lists of strings, end to end."""

    strings: Sequence[str]
    places: np.ndarray  # in ``strings``
    bounds: np.ndarray  # where each list starts, and where the last ends

    def lists(self, which: np.ndarray) -> list[list[str]]:
        strings = np.array(self.strings, dtype=object)
        return [strings[self.places[self.bounds[at] : self.bounds[at + 1]]].tolist() for at in which.tolist()]


@dataclass(frozen=True, eq=False)
class Corpus:
    terms: Sequences
    vocabulary: Vocabulary
    counts: Any  # sparse (texts + 1, entries); the last row stands for a blank cell


def corpus_of(
    column: Column, cleaning: Cleaning, longest: int, progress: Progress = SILENT
) -> tuple[Corpus, np.ndarray]:
    """The corpus, and each row's text in it. A missing cell points at the empty last one."""
    if len(column) <= _FEW_ROWS:  # one row of a large table must not wait for all the others
        texts = ("" if column.missing[row] else column.text(row) for row in range(len(column)))
        column = Column.of_texts(column.name, texts, frozenset())
    codes, spellings = column.coded
    kept: dict[object, Corpus] = spellings.remembered("corpora", dict)
    corpus = kept.get((cleaning, longest))
    if corpus is None:
        chunks = spellings.remembered(
            ("chunks", cleaning.strip_html), lambda: _chunks(spellings, cleaning.strip_html, progress.part(0, 0.5))
        )
        corpus = _count(_terms(chunks, cleaning, progress.part(0.5, 0.7)), longest, progress.part(0.7, 1))
        for old in list(kept)[: 1 - _CORPORA_KEPT]:
            kept.pop(old, None)
        kept[cleaning, longest] = corpus
    return corpus, np.where(column.missing, len(spellings.labels), codes.astype(np.intp))


def _chunks(spellings: Spellings, strip_html: bool, progress: Progress) -> Sequences:
    """Cut at spaces only. Chunks repeat so much that the slower rules then cost little."""
    index: dict[str, int] = defaultdict(count().__next__)
    texts, places, lengths = spellings.labels, [np.zeros(0, dtype=np.int32)], [0]
    for start in range(0, len(texts), _BATCH):
        progress.report(start / len(texts), "Splitting the texts")
        batch = [(without_markup(text) if strip_html else text).split() for text in texts[start : start + _BATCH]]
        places.append(np.fromiter(map(index.__getitem__, chain.from_iterable(batch)), np.int32))
        lengths += map(len, batch)
    return Sequences(list(index), np.concatenate(places), np.cumsum([*lengths, 0]))


def _terms(chunks: Sequences, cleaning: Cleaning, progress: Progress) -> Sequences:
    words: list[list[str]] = []
    for start, _ in progress.part(0, 0.5).each(range(0, len(chunks.strings), 10 * _BATCH)):
        words += map(cleaning.words, chunks.strings[start : start + 10 * _BATCH])
    distinct = list(set(chain.from_iterable(words)))
    term_of: dict[str, str] = {}
    for start, _ in progress.part(0.5, 0.9).each(range(0, len(distinct), _BATCH)):
        batch = distinct[start : start + _BATCH]
        term_of.update(zip(batch, cleaning.terms(batch), strict=True))
    terms = sorted(set(term_of.values()) - {""})
    place_of = {term: place for place, term in enumerate(terms)}
    in_chunk = [[place_of[term] for word in each if (term := term_of[word])] for each in words]
    flat, sizes = np.fromiter(chain.from_iterable(in_chunk), np.int32), np.array([*map(len, in_chunk)], dtype=np.int32)
    # Put each chunk's terms in its place.
    lengths = sizes[chunks.places]
    ends = np.append(0, lengths.cumsum())
    sources = np.repeat((sizes.cumsum() - sizes)[chunks.places] - ends[:-1], lengths)
    sources += np.arange(len(sources))
    return Sequences(terms, flat[sources], ends[chunks.bounds])


def _count(terms: Sequences, longest: int, progress: Progress) -> Corpus:
    from scipy import sparse

    base = len(terms.strings) + 1
    if base**longest >= 2**63:
        raise NbguiError(f"The texts have {base - 1:,} different words, too many to count in threes. Use ngrams=2.")
    blocks = [_matrix(terms.places.copy(), terms.bounds, base - 1)]
    keys, runs, bounds = [np.arange(1, base)], terms.places.astype(np.int64) + 1, terms.bounds
    for _, share in progress.each(range(1, longest)):
        share.report(0, "Counting runs of words")
        # Two runs that overlap in all but one word make a run that is one word longer.
        inside = np.ones(len(runs), dtype=bool)
        inside[bounds[1:][np.diff(bounds) > 0] - 1] = False
        runs = (runs[:-1] * base + runs[1:] % base)[inside[:-1]]
        bounds = np.cumsum([0, *(max(end - start - 1, 0) for start, end in pairwise(bounds.tolist()))])
        distinct, places = np.unique(runs, return_inverse=True)
        keys.append(distinct)
        blocks.append(_matrix(places.astype(np.int32), bounds, len(distinct)))
    counts = sparse.hstack(blocks, format="csr") if longest > 1 else blocks[0]
    return Corpus(terms, Vocabulary(tuple(terms.strings), np.concatenate(keys)), counts)


def _matrix(places: np.ndarray, bounds: np.ndarray, width: int) -> Any:
    from scipy import sparse

    # Narrow bounds keep scipy from widening the places too.
    starts = bounds.astype(np.int32 if bounds[-1] < 2**31 else np.int64)
    matrix = sparse.csr_array((np.ones(len(places), dtype=np.int32), places, starts), (len(bounds) - 1, width))
    matrix.sum_duplicates()
    return matrix


def moved_to(rows: Any, places: np.ndarray, width: int) -> Any:
    """Sparse rows with each entry at its new place, as floats. Those at -1 are dropped."""
    from scipy import sparse

    columns = places.astype(rows.indices.dtype, copy=False)[rows.indices]
    if (known := columns >= 0).all():
        return sparse.csr_array((rows.data.astype(float), columns, rows.indptr), (rows.shape[0], width))
    bounds = np.append(0, known.cumsum())[rows.indptr].astype(rows.indptr.dtype)
    return sparse.csr_array((rows.data[known].astype(float), columns[known], bounds), (rows.shape[0], width))

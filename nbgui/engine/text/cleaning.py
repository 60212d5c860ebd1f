"""The steps from a text to the terms that are counted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from nbgui.engine.text.languages import KEPT, stop_words
from nbgui.engine.text.lemmas import WITHDRAWN, lemma_finder, lemma_warning, stem_finder
from nbgui.engine.text.splitting import TAG, decoded, lowered, tokens, without_markup, without_optional_marks
from nbgui.messages import tr
from nbgui.notes import NoteKind

_CHUNK = re.compile(r"\S+")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_SEARCHED, _AROUND = 20_000, 35  # characters, for an excerpt
SPACE = " · "  # between terms in a preview, where a term may be two words


class Piece(NamedTuple):
    """A stretch of a text. ``term`` is what is counted for it: None if it is no word, blank if it was removed."""

    text: str
    term: str | None = None


class CleaningStage(NamedTuple):
    """A text as it looks after one step of cleaning, for a preview."""

    title: str
    result: str
    applied: bool = True
    name: str = ""  # of a step that can be off, as it stands inside a sentence


@cache
def _unmarked_stop_words(language: str) -> frozenset[str]:
    """Return a language's stop words without their optional marks, such as Arabic vowel signs."""
    return frozenset(map(without_optional_marks, stop_words(language))) - set(KEPT.get(language, "").split())


@dataclass(frozen=True)
class Cleaning:
    """The options by which a text becomes terms: markup, letter case, signs, stop words, and stems or lemmas."""

    strip_html: bool
    lower: bool
    keep_signs: bool
    stopwords: str
    roots: str
    language: str
    # Off in models from format 1. They tell apart queries that merging makes one, so no migration can replace this.
    merges_spellings: bool = True
    # The words of a model from format 1 or 2, if the dictionary that gave them is gone.
    former_lemmas: tuple[str, ...] = field(default=(), repr=False)

    @property
    def warning(self) -> NoteKind | None:
        """This tells the user that something stands in for a dictionary of lemmas, if so."""
        return lemma_warning(self.language, self.former_lemmas) if self.roots == "lemma" else None

    @property
    def cuts_to_stems(self) -> bool:
        """Tell whether the terms are stems, as asked or in the place of withdrawn lemmas."""
        return self.roots == "stem" or (self.roots == "lemma" and self.language in WITHDRAWN and not self.former_lemmas)

    def spelled(self, word: str) -> str:
        """Normalise a word to the one spelling that is counted, which is blank if nothing is left of it."""
        word = without_optional_marks(word) if self.merges_spellings else word
        return self._lowered(word) if self.lower else word

    @property
    def stop_words(self) -> frozenset[str]:
        """These are the words to remove, spelled as ``spelled`` gives them."""
        return (_unmarked_stop_words if self.merges_spellings else stop_words)(self.stopwords)

    @property
    def is_turkish(self) -> bool:
        return self.merges_spellings and "turkish" in (self.language, self.stopwords)

    def _lowered(self, text: str) -> str:
        """Put a text in lower case. In Turkish, I is the capital of ı; elsewhere it may be either's, so ı becomes i."""
        if self.is_turkish:
            return lowered(text.replace("I", "ı"))
        return lowered(text).replace("ı", "i") if self.merges_spellings else lowered(text)

    def words(self, text: str) -> list[str]:
        """Split a text into its normalised words, with the stop words still among them."""
        plain = text.isascii() and not (self.keep_signs or "`" in text or ("I" in text and self.is_turkish))
        if plain and "'t" not in (low := text.lower()):  # the same, faster
            return _ASCII_WORD.findall(low if self.lower else text)
        found = (word for chunk in text.split() for _, _, word in tokens(chunk, self.keep_signs, self.merges_spellings))
        return [*filter(None, map(self.spelled, found))]

    def terms(self, words: Sequence[str]) -> list[str]:
        """Return the term to count for each word: its stem, its lemma or itself, and a blank for a stop word."""
        stops = self.stop_words
        roots = self._roots_of(words)
        return [
            "" if self._lowered(word) in stops else (root.lower() if self.lower else root) or word
            for word, root in zip(words, roots, strict=True)
        ]

    def _roots_of(self, words: Sequence[str]) -> Sequence[str]:
        """Return the words' stems or lemmas, or the words themselves if neither is asked for."""
        if self.roots == "none":
            return words
        finder = stem_finder(self.language) if self.cuts_to_stems else lemma_finder(self.language, self.former_lemmas)
        return finder(words)

    def pieces(self, text: str) -> list[Piece]:
        """Cut a whole text into its words, tags and the gaps between them, each with the term that it counts as."""
        found = []
        done = 0
        for tag in TAG.finditer(text) if self.strip_html else ():
            found += [*self._words_in(decoded(text[done : tag.start()])), Piece(tag[0], "")]
            done = tag.end()
        found += self._words_in(decoded(text[done:]) if self.strip_html else text)
        terms = iter(self.terms([piece.term for piece in found if piece.term]))
        return [piece._replace(term=next(terms)) if piece.term else piece for piece in found if piece.text]

    def _words_in(self, text: str) -> list[Piece]:
        """Cut a text without markup into its words and the gaps between them."""
        found = []
        done = 0
        for chunk in _CHUNK.finditer(text):
            for start, end, word in tokens(chunk[0], self.keep_signs, self.merges_spellings):
                found += [
                    Piece(text[done : chunk.start() + start]),
                    Piece(chunk[0][start:end], self.spelled(word)),
                ]
                done = chunk.start() + end
        return [*found, Piece(text[done:])]

    def excerpt(self, text: str, run: str) -> str:
        """Quote the text around the first place that gives the terms of ``run``, or return a blank if none is found."""
        pieces = self.pieces(text[:_SEARCHED])
        wanted = run.split(" ")
        indices = [at for at, piece in enumerate(pieces) if piece.term]
        for start in range(len(indices)):
            if [pieces[at].term for at in indices[start : start + len(wanted)]] == wanted:
                cuts = 0, indices[start], indices[start + len(wanted) - 1] + 1, len(pieces)
                before, found, after = ("".join(p.text for p in pieces[a:b]) for a, b in pairwise(cuts))
                before = before if len(before) <= _AROUND else f"…{before[-_AROUND:]}"
                return " ".join(f"{before}[{found}]{after[:_AROUND]}{'…' * (len(after) > _AROUND)}".split())
        return ""

    def stages(self, text: str) -> list[CleaningStage]:
        """Return the text as it looks after each step of cleaning, for a preview."""
        plain = without_markup(text) if self.strip_html else text
        words = self.words(plain)
        kept = [(word, term) for word, term in zip(words, self.terms(words), strict=True) if term]
        return [
            CleaningStage(tr("The text"), text),
            CleaningStage(tr("Without HTML"), " ".join(plain.split()), self.strip_html, tr("without HTML")),
            CleaningStage(tr("In lower case"), " ".join(self._lowered(plain).split()), self.lower, tr("in lower case")),
            CleaningStage(
                tr("Words and symbols") if self.keep_signs else tr("Words, without symbols"), SPACE.join(words)
            ),
            CleaningStage(
                tr("Without stop words"),
                SPACE.join(word for word, _ in kept),
                self.stopwords != "none",
                tr("without stop words"),
            ),
            CleaningStage(
                tr("Stems") if self.cuts_to_stems else tr("Lemmas") if self.roots == "lemma" else tr("Stems or lemmas"),
                SPACE.join(term for _, term in kept),
                self.roots != "none",
                tr("stems or lemmas"),
            ),
        ]

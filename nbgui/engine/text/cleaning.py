"""The steps from a text to the terms that are counted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from nbgui.engine.text.languages import root_finder, stop_words
from nbgui.engine.text.splitting import TAG, decoded, lowered, tokens, without_markup

_CHUNK = re.compile(r"\S+")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_SEARCHED, _AROUND = 20_000, 35  # characters, for an excerpt
SPACE = " · "  # between terms in a preview, where a term may be two words


class Piece(NamedTuple):
    """A stretch of a text. ``term`` is what is counted for it: None if it is no word, blank if it was removed."""

    text: str
    term: str | None = None


class CleaningStage(NamedTuple):
    title: str
    result: str
    applied: bool = True


@dataclass(frozen=True)
class Cleaning:
    strip_html: bool
    lower: bool
    keep_signs: bool
    stopwords: str
    roots: str
    language: str

    def words(self, text: str) -> list[str]:
        if text.isascii() and not (self.keep_signs or "'t" in (low := text.lower()) or "`" in text):  # the same, faster
            return _ASCII_WORD.findall(low if self.lower else text)
        found = (word for chunk in text.split() for _, _, word in tokens(chunk, self.keep_signs))
        return [*map(lowered, found)] if self.lower else [*found]

    def terms(self, words: Sequence[str]) -> list[str]:
        """Each word's root; blank for a stop word."""
        stops, roots = stop_words(self.stopwords), root_finder(self.roots, self.language)(words)
        return [
            "" if lowered(word) in stops else (root.lower() if self.lower else root) or word
            for word, root in zip(words, roots, strict=True)
        ]

    def pieces(self, text: str) -> list[Piece]:
        """The whole text in order, with entities decoded."""
        found, done = [], 0
        for tag in TAG.finditer(text) if self.strip_html else ():
            found += [*self._words_in(decoded(text[done : tag.start()])), Piece(tag[0], "")]
            done = tag.end()
        found += self._words_in(decoded(text[done:]) if self.strip_html else text)
        terms = iter(self.terms([piece.term for piece in found if piece.term]))
        return [piece._replace(term=next(terms)) if piece.term else piece for piece in found if piece.text]

    def _words_in(self, text: str) -> list[Piece]:
        found, done = [], 0
        for chunk in _CHUNK.finditer(text):
            for start, end, word in tokens(chunk[0], self.keep_signs):
                found += [
                    Piece(text[done : chunk.start() + start]),
                    Piece(chunk[0][start:end], lowered(word) if self.lower else word),
                ]
                done = chunk.start() + end
        return [*found, Piece(text[done:])]

    def excerpt(self, text: str, run: str) -> str:
        """The text around the first place that gives a run of terms; blank if its start has none."""
        pieces, wanted = self.pieces(text[:_SEARCHED]), run.split(" ")
        indices = [at for at, piece in enumerate(pieces) if piece.term]
        for start in range(len(indices)):
            if [pieces[at].term for at in indices[start : start + len(wanted)]] == wanted:
                cuts = 0, indices[start], indices[start + len(wanted) - 1] + 1, len(pieces)
                before, found, after = ("".join(p.text for p in pieces[a:b]) for a, b in pairwise(cuts))
                before = before if len(before) <= _AROUND else f"…{before[-_AROUND:]}"
                return " ".join(f"{before}[{found}]{after[:_AROUND]}{'…' * (len(after) > _AROUND)}".split())
        return ""

    def stages(self, text: str) -> list[CleaningStage]:
        plain = without_markup(text) if self.strip_html else text
        words = self.words(plain)
        kept = [(word, term) for word, term in zip(words, self.terms(words), strict=True) if term]
        return [
            CleaningStage("The text", text),
            CleaningStage("Without HTML", " ".join(plain.split()), self.strip_html),
            CleaningStage("In lower case", " ".join(lowered(plain).split()), self.lower),
            CleaningStage("Words and signs" if self.keep_signs else "Words, without signs", SPACE.join(words)),
            CleaningStage("Without stop words", SPACE.join(word for word, _ in kept), self.stopwords != "none"),
            CleaningStage(
                {"stem": "Stems", "lemma": "Lemmas"}.get(self.roots, "Stems or lemmas"),
                SPACE.join(term for _, term in kept),
                self.roots != "none",
            ),
        ]

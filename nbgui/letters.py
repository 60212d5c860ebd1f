"""Letter case and accents as expressions, so that no answer rests on how a database lowers or composes a letter.

Each function is given the ``words`` that a text will be compared with, and spells out what happens to their letters
beyond ASCII. That finds every spelling of those words, though the model holds only one.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from nbgui.expressions import Constant, Expression, Named, Op, call, where_known

_END_OF_CASED_LETTERS = 0x1F000
_MOST_NESTED = 10  # SQLite's parser overflows at about twice as many


def fold(text: str) -> str:
    """Return a text without letter case, in a form that lowering leaves alone. Cherokee folds to capitals."""
    return text.casefold().lower()


@cache
def _folds() -> dict[str, str]:
    """Map each letter beyond ASCII that folding changes to what it becomes."""
    letters = map(chr, range(0x80, _END_OF_CASED_LETTERS))
    return {letter: fold(letter) for letter in letters if letter.casefold() != letter and fold(letter) != letter}


def _folds_into(words: Iterable[str]) -> dict[str, str]:
    """Return the folds whose result is part of one of the words."""
    whole = fold("\n".join(words))
    present = set(whole)
    return {letter: made for letter, made in _folds().items() if made[0] in present and made in whole}


def is_hangul(letter: str) -> bool:
    return "\uac00" <= letter <= "\ud7a3"


def replaced(title: str, text: Expression, pairs: Sequence[tuple[str, str]]) -> Expression:
    """Return a known text after some replacements, in their order. Long runs are worked out in several steps."""
    made = text
    for count, (old, new) in enumerate(pairs, 1):
        made = call(Op.REPLACE, made, old, new)
        if count % _MOST_NESTED == 0:
            made = text = Named(title, where_known([text], made))
    return made


def composed(title: str, text: Expression, words: Sequence[str]) -> Expression:
    """Return a text, or a gap, with each accent joined to its letter, as ``cells.clean`` leaves it.

    Hangul has too many syllables for that, so a lookup lists its decomposed words instead.
    """
    whole = "".join(words)
    letters = {*whole, *whole.lower(), *_folds_into(words), *"İ" * (not whole.isascii() and "i" in fold(whole))}
    parts = {unicodedata.normalize("NFD", letter) for letter in letters if not is_hangul(letter)}
    longest_first = sorted(parts, key=lambda part: (-len(part), part))
    pairs = [(part, joined) for part in longest_first if (joined := unicodedata.normalize("NFC", part)) != part]
    return Named(title, where_known([text], replaced(title, text, pairs))) if pairs else text


def lowered(title: str, text: Expression, words: Sequence[str]) -> Expression:
    """Return ``str.lower`` of a known text."""
    pairs = [(letter, letter.lower()) for letter in _folds_into(words) if letter.lower() != letter]
    return call(Op.LOWER, replaced(title, text, pairs))


def uppered(title: str, text: Expression, words: Sequence[str]) -> Expression:
    """Return ``str.upper`` of a known text."""
    whole = "".join(words)
    letters = sorted(letter for letter in {*whole, *whole.lower(), *_folds_into(words)} if not letter.isascii())
    pairs = [(letter, letter.upper()) for letter in letters if letter.upper() != letter]
    return call(Op.UPPER, replaced(title, text, pairs))


def case_folds(title: str, text: Expression, words: Sequence[str]) -> tuple[Expression, Expression]:
    """Return ``fold`` of a known text, and the same in the Turkish way, where I goes with ı and İ with i."""
    pairs = [(letter, made) for letter, made in _folds_into(words).items() if letter != "İ"]
    but_for_i = replaced(title, text, pairs)
    usual = call(Op.REPLACE, but_for_i, "İ", fold("İ"))
    turkish = call(Op.REPLACE, call(Op.REPLACE, but_for_i, "İ", "i"), "I", "ı")
    return call(Op.LOWER, usual), call(Op.LOWER, turkish)


def case_folded(title: str, text: Expression, words: Sequence[str]) -> Expression:
    """Return ``fold`` of a known text."""
    if isinstance(text, Constant) and isinstance(text.value, str):
        return Constant(fold(text.value))
    return case_folds(title, text, words)[0]

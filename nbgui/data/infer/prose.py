"""Telling prose from names, codes and addresses, by a sample of cells."""

import re
from collections.abc import Sequence

_START = 300  # characters; enough to judge a cell by, however long it is
# Scripts without spaces, cut into runs as long as a usual word: Han and kana, then Thai, Lao, Burmese and Khmer.
_DENSE, _LOOSE = "\u3040-\u30ff\u3400-\u9fff", "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_PIECE = re.compile(rf"[{_DENSE}]{{1,2}}|[{_LOOSE}]{{1,4}}|[^\s{_DENSE}{_LOOSE}]+")
_LETTER = re.compile(r"[^\W_]")
_DIGIT = re.compile(r"\d")
_SENTENCE_END = (".", "!", "?", "…", "。", "！", "？", "؟", "।")


def words_a_cell(sample: Sequence[str]) -> float:
    return sum(len(words_of(cell)) for cell in sample) / max(1, len(sample))


def is_prose(sample: Sequence[str]) -> bool:
    """Tell whether a sample of cells holds sentences, and not names or addresses, by their length and letter case."""
    texts = [words for words in map(words_of, sample) if words]
    later = [word for words in texts for word in words[1:]]  # a first word has a capital either way
    if not later:
        return False
    length = 1 + len(later) / len(texts)
    if length < 15 and hold_house_numbers(texts):
        return False
    plain = [word for word in later if not _DIGIT.search(word)]
    lower = sum(word.islower() for word in plain)
    caseless = sum(word.lower() == word.upper() for word in plain)
    capitals = sum(word.isupper() for word in plain)
    if sum(cell.endswith(_SENTENCE_END) for cell in sample) * 2 >= len(sample):
        fewest_lower, fewest_caseless = 2.0, 2.0
    else:
        fewest_lower, fewest_caseless = 3.0, 4.5
    # Where letter case cannot tell a name from a sentence, only the length can.
    evidence = ((lower, fewest_lower), (lower + caseless, fewest_caseless), (lower + caseless + capitals, 7))
    return any(count * 2 > len(later) and length >= fewest for count, fewest in evidence) or (
        length >= 15 and len(plain) * 2 > len(later)
    )


def words_of(cell: str) -> list[str]:
    return [piece for piece in _PIECE.findall(cell[:_START]) if _LETTER.search(piece)]


def hold_house_numbers(texts: list[list[str]]) -> bool:
    numbers = [sum(_DIGIT.search(word) is not None for word in words) for words in texts]
    return sum(map(bool, numbers)) >= 0.8 * len(texts) and sum(numbers) * 7.5 >= sum(map(len, texts))

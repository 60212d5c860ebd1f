"""Cells that list the ticked options of a question, such as "Email;Web chat"."""

import re
from collections import Counter
from collections.abc import Sequence

_COMMA = re.compile(r",(?![^()]*\))")  # not the one in "Social media (news, groups)"
_READ_AS_DECIMAL = re.compile(r"\d+\.\d+")
_CODES = re.compile(r"[1-9]\d?(,[1-9]\d?)*")
_MOST_OPTIONS = 30
_LONGEST_CELL = 2_000


def at_semicolons(text: str) -> list[str]:
    return [piece for piece in map(str.strip, text.split(";")) if piece]


def at_commas(text: str, codes: bool = False) -> list[str]:
    """Split a list at its commas. Among ``codes``, 1.3 is what the reader made of 1,3, and is split too."""
    pieces = text.split(".") if codes and _READ_AS_DECIMAL.fullmatch(text) else _COMMA.split(text)
    return [piece for piece in map(str.strip, pieces) if piece]


def split_lists(texts: Sequence[str]) -> list[list[str]]:
    """Split each of a column's cells into options. Beside semicolons, a comma parts only what also stands alone."""
    if not any(";" in text for text in texts):
        codes = all(_READ_AS_DECIMAL.fullmatch(text) for text in texts if "." in text)
        return [at_commas(text, codes) for text in texts]
    lists = [*map(at_semicolons, texts)]
    whole = {piece for pieces in lists for piece in pieces}
    parts = {piece: split if whole.issuperset(split := at_commas(piece)) else [piece] for piece in whole}
    return [[part for piece in pieces for part in parts[piece]] for pieces in lists]


def are_lists(texts: Sequence[str], counts: Sequence[int]) -> bool:
    """Tell whether cells, each so many times, are lists of varying length from one small set of options."""
    if not any(";" in text or "," in text for text in texts) or max(map(len, texts)) > _LONGEST_CELL:
        return False
    lists = split_lists([text.casefold() for text in texts])
    uses = Counter[str]()
    later = Counter[str]()
    for options, count in zip(lists, counts, strict=True):
        uses.update(dict.fromkeys(options, count))
        later.update(dict.fromkeys(options[1:], count))
    repeated = sum(count for _, count in uses.most_common(_MOST_OPTIONS) if count > 1)
    # In "Austin, TX" and "Yes, often", what follows the comma never leads a cell.
    leading = {options[0] for options in lists if options}
    free = sum(count for option, count in later.items() if option in leading)
    varied = len(set(map(len, lists))) > 1 and later.total() > 1
    return varied and repeated >= 0.8 * uses.total() and free * 3 >= later.total()


def repeat_within_cells(texts: Sequence[str]) -> bool:
    """Tell whether many lists name an item twice. No option can be ticked twice, so they are lists of words."""
    lists = split_lists([text.casefold() for text in texts])
    return 5 * sum(len(set(items)) < len(items) for items in lists) >= len(lists)


def may_be_codes(texts: Sequence[str]) -> bool:
    """Tell whether numbers with a decimal comma could as well be the codes of ticked options."""
    lists = [text.split(",") for text in texts]
    if not all(map(_CODES.fullmatch, texts)) or any(len(set(codes)) < len(codes) for codes in lists):
        return False
    return len({code for codes in lists for code in codes}) <= _MOST_OPTIONS


def are_ticked_in_order(texts: Sequence[str]) -> bool:
    """Tell whether codes rise within every cell as a form lists them, and later ones also lead other cells."""
    lists = [[*map(int, text.split(","))] for text in texts]
    leading = {codes[0] for codes in lists}
    later = {code for codes in lists for code in codes[1:]}
    varied = len(set(map(len, lists))) > 1 and len(later) > 1
    return varied and all(codes == sorted(codes) for codes in lists) and len(later & leading) * 2 > len(later)

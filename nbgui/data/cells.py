"""The rules for one cell: cleaning, missing marks, and plain or typed numbers."""

import math
import re
import unicodedata

# Marks are compared without regard to letter case.
ALWAYS_MISSING = frozenset({"", "?", "#n/a"})
MISSING_AMONG_NUMBERS = frozenset({"na", "n/a", "nan", "null"})

_SIGNS_AND_SPACES = re.compile(r"[\s%$€£¥₹]")
_DECIMAL_COMMA = re.compile(r"[+-]?(\d+|\d{1,3}(\.\d{3})+),\d+([eE][+-]?\d+)?")
_THOUSANDS_COMMAS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_CODE = re.compile(r"0\d+|\d{16,}")
_LONGEST_NUMBER = 400  # float() is slow to refuse a long text


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def plain_number(text: str) -> float:
    """The number that ``text`` spells with a decimal point, else NaN."""
    if len(text) > _LONGEST_NUMBER:
        return math.nan
    try:
        return math.nan if "_" in text else float(text.replace("−", "-"))
    except ValueError:
        return math.nan


def typed_number(text: str) -> float:
    """A number as someone types it (``2,5``, ``$1,200.50``). NaN if it is none, or is ambiguous like ``1,234``."""
    text = _SIGNS_AND_SPACES.sub("", text.replace("−", "-"))
    decimal, thousands = _DECIMAL_COMMA.fullmatch(text), _THOUSANDS_COMMAS.fullmatch(text)
    if decimal and not thousands:
        text = text.replace(".", "").replace(",", ".")
    elif thousands and not decimal:
        text = text.replace(",", "")
    return plain_number(text)


def number_text(value: float) -> str:
    """The shortest spelling that reads back as ``value``; whole numbers have no decimal point."""
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


def is_code(text: str) -> bool:
    """Digits that a number would not keep: leading zeros, or more than a float can hold."""
    return _CODE.fullmatch(text) is not None


def equivalent(text: str) -> str | float:
    """A key that is equal for spellings of one value: ``Red`` and ``red``, ``1`` and ``1.0``."""
    number = plain_number(text)
    return number if math.isfinite(number) and not is_code(text) else text.casefold()


def natural_order(text: str) -> tuple[bool, float, str, str]:
    """A sort key: numbers as numbers, then words without regard to case."""
    number = plain_number(text)
    return (True, 0.0, text.casefold(), text) if math.isnan(number) else (False, number, "", text)

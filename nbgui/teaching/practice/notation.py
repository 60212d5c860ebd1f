"""Rewrites the many ways in which people write a calculation into the one that the parser reads."""

import re
import unicodedata

_SIGNS = str.maketrans(
    dict(zip("×·⋅∙•∗✕✖⨯・х÷:⁄∕∶−٫،。、٪≈≃≅~→⇒", "***********/////-.,.,%======", strict=True))
    | {"π": "pi", "√": "sqrt", "٬": ""}
)
_BY_CATEGORY = {"Ps": "(", "Pe": ")", "Pd": "-", "Cf": ""}  # brackets, dashes and invisible signs
_RAISED = re.compile("\\^?([⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
_FRACTION_SIGN = re.compile(r"(\d*)\s?([¼-¾⅐-⅞])")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s*per\s?cent\b", "%"),
        (r"\bout of\b", "/"),
        (r"\b(?:about|approx\b\.?)|[-=]>", "="),
        (r"[\s.,;=]+$", ""),
        (r"(?<=[*x])\s*10\s*(?:\^|\*\*)\s*(?:\(\s*([+-]?)\s*(\d+)\s*\)|([+-]?)\s*(\d+))", r"10^\1\2\3\4"),
        (r"(^|=)(\s*[\d.,]+\s*[*x]\s*10)(-\d+)$", r"\1\2^\3"),  # a raised power that was pasted as plain text
        (r"(?<=[.,]\d{3})\s(?=\d)", ""),  # 0.000 536
        (r"(?<![\d.,])([1-9]\d{0,2})[ '’](?=\d{3}(?![\d/]))", r"\1"),  # 4 207
        (r"(?<![\d.,])([1-9]\d{0,2}),(?=\d{3}\.\d)", r"\1"),  # 4,207.5
        (r"(?<![\d.,])([1-9]\d{0,2})\.(?=\d{3},\d)", r"\1"),  # 4.207,5
    )
]


def plain_notation(text: str) -> str:
    """Return typed text with ASCII digits, signs and brackets, its powers after ^, and no thousands separators."""
    # NFKC would run both of these into the digits before them.
    text = _RAISED.sub(r"^\1", text)
    text = _FRACTION_SIGN.sub(lambda found: f"({found[1] or 0}+{found[2]})", text)
    text = "".join(map(_plain_character, unicodedata.normalize("NFKC", text).lower().translate(_SIGNS)))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def _plain_character(character: str) -> str:
    """Return a digit, bracket or dash of any script as its ASCII form, and nothing for an invisible sign."""
    if character.isdecimal():
        return str(int(character))
    return _BY_CATEGORY.get(unicodedata.category(character), character)

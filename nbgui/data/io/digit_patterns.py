"""Texts that differ only in their digits, such as $1,250.75 and $9,999.00, follow one pattern: $1,111.11.

How a number is written depends on its pattern alone, and a column has few. So a rule is applied once to each pattern.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbgui.data import arrow
from nbgui.data.strings import Strings

_FULL_WIDTH_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


@dataclass(frozen=True)
class DigitPatterns:
    """The patterns of some texts. Every digit is 1 there, except a 0 that starts a run of digits."""

    patterns: list[str]  # in the order of their first use
    codes: np.ndarray  # the pattern of each text
    texts: Strings  # with their digits in ASCII
    were_wide: np.ndarray  # a mask of the texts that had full-width digits

    @classmethod
    def of(cls, texts: Strings) -> "DigitPatterns":
        """Find the pattern of each text."""
        wide = ~texts.are_ascii
        wide[wide] = texts[wide].matches("[０-９]")
        texts = texts.replaced(wide, (text.translate(_FULL_WIDTH_DIGITS) for text in texts[wide]))
        offsets, data = arrow.to_utf8(texts.array)
        digits = _are_digits(data)
        follows_digit = np.append(False, digits)
        follows_digit[offsets] = False
        masked = digits & (follows_digit[:-1] | (data != ord("0")))
        codes, patterns = Strings(arrow.from_utf8(offsets, np.where(masked, np.uint8(ord("1")), data))).factorized()
        return cls(list(patterns), codes, texts, wide)

    def first_text(self, pattern: int) -> int:
        """Return the position of the first text that follows a pattern."""
        return int(np.argmax(self.codes == pattern))

    def filled(self, templates: Sequence[str], chosen: np.ndarray) -> Strings:
        """Return the texts of a mask, each with its digits written into the template for its pattern.

        A template must have as many digits as its pattern.
        """
        offsets, data = arrow.to_utf8(Strings.of(templates)[self.codes[chosen]].array)
        _, source = arrow.to_utf8(self.texts[chosen].array)
        filled = data.copy()
        filled[_are_digits(data)] = source[_are_digits(source)]
        return Strings(arrow.from_utf8(offsets, filled))


def _are_digits(data: np.ndarray) -> np.ndarray:
    return (data >= ord("0")) & (data <= ord("9"))

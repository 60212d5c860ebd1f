"""Cells that are numbers but for a sign: a limit such as <0.5, a dash for no money, and 14.5% among plain numbers."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column, PercentScale
from nbgui.data.io.number_formats import ZERO_DASH, spelled
from nbgui.data.units import without_unit

_ANY_SIGN = rf"^[{cells.LIMIT_SIGNS}=]|[%％+]$|^.{{0,6}}[{cells.DASHES}].{{0,6}}$"
_PERCENT = re.compile(r"[-+−]?[\d.,]+(?:[eE][-+]?\d+)?\s*[%％]")


@dataclass(frozen=True)
class SignedCells:
    """The labels of a column that have each kind of sign, by their codes."""

    dashes: list[int]
    percents: dict[int, float]  # the number before the sign
    limits: dict[int, tuple[float, bool, bool]]  # the limit, whether the value is below it, and whether it is in %

    @classmethod
    def of(cls, column: Column, decimal_comma: bool, units: tuple[str, ...]) -> Self:
        """Find them in a column of spellings, whose numbers have this decimal mark and may have one of these units."""
        found = cls([], {}, {})
        strings = column.coded[1].strings
        codes = np.flatnonzero(np.isnan(strings.numbers) & ~column.coded[1].missing[:-1])
        codes = codes[strings[codes].matches(_ANY_SIGN)] if len(codes) else codes
        for code, label in zip(codes.tolist(), strings[codes], strict=True):
            if ZERO_DASH.fullmatch(label):
                found.dashes.append(code)
            elif limit := cells.LIMIT.fullmatch(label):
                number, sign = _amount(limit["number"], decimal_comma, units)
                if math.isfinite(number):
                    found.limits[code] = number, not set(limit["sign"]).isdisjoint(cells.BELOW_SIGNS), sign == "%"
            elif _PERCENT.fullmatch(label):
                # A file's reader has made the digits plain, and noted its decimal mark.
                number, _ = _amount(label, decimal_comma and not column.info.decimal, ("%",))
                if math.isfinite(number):
                    found.percents[code] = number
        return found

    def zeros(self) -> dict[int, str]:
        """Return the reading of each dash."""
        return dict.fromkeys(self.dashes, "0")

    def on_scale(self, scale: PercentScale) -> dict[int, str]:
        """Return the reading of each percentage, on the scale of the plain numbers."""
        return {code: cells.number_text(_scaled(number, scale)) for code, number in self.percents.items()}

    def within_limits(self, plain_range: float, scale: PercentScale) -> dict[int, str]:
        """Return the reading of each limit: half of a lower one, if that is positive and under ``plain_range``."""
        readings = {}
        for code, (number, is_below, in_percent) in self.limits.items():
            limit = _scaled(number, scale) if in_percent else number
            readings[code] = cells.number_text(limit / 2 if is_below and 0 < limit / 2 < plain_range else limit)
        return readings


def _amount(text: str, decimal_comma: bool, units: tuple[str, ...]) -> tuple[float, str]:
    """Return a text's number and its sign of a currency or of percent. With a foreign unit the number is NaN."""
    point, comma, sign = spelled(without_unit(text, units[0]))
    plain = (comma or point) if decimal_comma else (point or comma)
    return float(plain) if plain and sign in ("", *units) else math.nan, sign


def _scaled(percentage: float, scale: PercentScale) -> float:
    return hundredth(percentage) if scale == "fraction" else percentage


def hundredth(number: float) -> float:
    """Divide by 100 without the noise that would make 18.53% another number than 0.1853."""
    return float(f"{number / 100:.15g}")


def percent_scale(percentages: np.ndarray, plain: np.ndarray) -> PercentScale:
    """Tell whether the plain numbers beside some percentages are fractions or points, by which lie nearer to them."""
    plain = np.abs(plain[(plain != 0) & ~np.isin(plain, (-1, -9, -99, -999, 999, 9999))])  # bar codes for a gap
    sizes = np.abs(percentages[percentages != 0])
    if not len(plain) or not len(sizes) or (np.median(plain) > 1 and sizes.max() <= 100):
        return "points"
    logs = np.log(sizes)

    def distance(numbers: np.ndarray) -> tuple[float, float]:
        """Return by what factor the numbers lie outside the percentages, then by what factor their middles differ."""
        own = np.log(numbers)
        beyond = np.maximum(np.maximum(logs.min() - own, own - logs.max()), 0)
        return float(np.median(beyond)), float(abs(np.median(own) - np.median(logs)))

    return "fraction" if distance(plain * 100) < distance(plain) else "points"

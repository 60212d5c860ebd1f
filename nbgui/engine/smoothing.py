"""What is added to the counts."""

from typing import NamedTuple

from nbgui.wording import rounded


class Smoothing(NamedTuple):
    """α for every count or, in its place, m imagined rows that a table's outcomes share evenly."""

    alpha: float
    m: float | None = None

    def alpha_for(self, outcomes: int) -> float:
        return float(self.alpha if self.m is None else self.m / max(outcomes, 1))

    @property
    def amount(self) -> float:
        return float(self.alpha if self.m is None else self.m)

    def __str__(self) -> str:
        return rounded(self.alpha) if self.m is None else f"m = {rounded(self.m)}"


def smoothed_fraction(count: float, total: float, alpha: float, outcomes: int) -> str:
    """``2/9``, or ``(2+1)/(9+3)``. An m-estimate's α is kept exact: ``(2+1/3)/(9+1)``."""
    if not alpha:
        return f"{rounded(count, 6)}/{rounded(total, 6)}"
    added, in_all = rounded(alpha, 6), rounded(alpha * outcomes, 6)
    if not _is_short(alpha) and _is_short(alpha * outcomes):
        added = f"{in_all}/{outcomes}"
    return f"({rounded(count, 6)}+{added})/({rounded(total, 6)}+{in_all})"


def _is_short(number: float) -> bool:
    return abs(float(f"{number:.4g}") - number) <= 1e-12 * number

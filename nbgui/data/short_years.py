"""The century of a year that is written with two digits."""

from collections.abc import Collection
from itertools import pairwise

USUAL_FIRST_YEAR = 1930  # as in a spreadsheet
_LEAST_TEAR = 10
_TEAR_RATIO = 4


def full_year(short: int, first_year: int) -> int:
    """Return the year that ends in these two digits, among the hundred from ``first_year``."""
    return first_year + (short - first_year) % 100


def first_year_for(short_years: Collection[int], past_only: bool = False) -> int:
    """Return the first of the hundred years that a column's years of two digits stand for.

    It is 1930, unless that parts years which belong together, such as 26 to 45. Then the hundred years begin in
    the middle of the longest run that the column lacks.
    """
    years = sorted({full_year(short, USUAL_FIRST_YEAR) for short in short_years})
    if len(years) < 2:
        return USUAL_FIRST_YEAR
    tear, before = max((later - earlier, earlier) for earlier, later in pairwise(years))
    across_the_ends = years[0] + 100 - years[-1]
    if tear < _LEAST_TEAR or tear <= _TEAR_RATIO * across_the_ends:
        return USUAL_FIRST_YEAR
    first = before + (tear + 1) // 2
    # Of the two centuries, take the one that puts the years' middle nearer to 2000.
    return first - 100 if past_only or first > USUAL_FIRST_YEAR + 70 else first


def first_year_around(earliest: int, latest: int) -> int:
    """Return the first of the hundred years that suit queries on a column with these years of four digits."""
    if latest - earliest >= 100 or USUAL_FIRST_YEAR <= earliest <= latest < USUAL_FIRST_YEAR + 100:
        return USUAL_FIRST_YEAR
    return (earliest + latest) // 2 - 49

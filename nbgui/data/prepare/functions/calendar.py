"""The calendar's arithmetic, written once for arrays of numbers and for the exports' expressions."""

from collections.abc import Callable
from typing import Any, NamedTuple

_DAYS_TO_THE_EPOCH = 693_899  # from 1 March of the year 0 to 30 December 1899
UNITS = ("y", "m", "d", "ym", "md", "yd")


class Day(NamedTuple):
    number: Any
    year: Any
    month: Any
    day: Any


class Calendar(NamedTuple):
    floor: Callable[[Any], Any]
    kept: Callable[[str, Any], Any]  # gives a value that is read several times, so that an export can name it

    def day_number(self, year: Any, month: Any, day: Any) -> Any:
        """Count the days to a date. Months and days may run over. Years start in March, so leap days come last."""
        floor = self.floor
        years = self.kept("years from March", year + floor((month - 3) / 12))
        months = month - 3 - (years - year) * 12
        leap_days = floor(years / 4) - floor(years / 100) + floor(years / 400)
        return years * 365 + leap_days + floor((months * 153 + 2) / 5) + day - (_DAYS_TO_THE_EPOCH + 1)

    def difference(self, unit: str, start: Day, end: Day) -> Any:
        """Count whole years, months or days, or with a unit of two letters what is left over, as DATEDIF does."""
        if unit == "d":
            return end.number - start.number
        unfinished = self.floor((end.day - start.day) / 31)  # −1 until the day of the month comes round
        months = self.kept("whole months", (end.year - start.year) * 12 + end.month - start.month + unfinished)
        years = self.floor(months / 12)
        if unit in ("y", "m", "ym"):
            return {"y": years, "m": months, "ym": months - years * 12}[unit]
        passed = months if unit == "md" else years * 12
        return end.number - self.day_number(start.year, start.month + passed, start.day)

"""Dates as a spreadsheet counts them: in days from the end of 1899."""

import datetime
import re
import warnings
from collections.abc import Sequence

import numpy as np

from nbgui.data.column import Column, DateOrder, Spellings
from nbgui.data.infer.names import name_words
from nbgui.data.short_years import USUAL_FIRST_YEAR, first_year_around, first_year_for, full_year

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?"
DATE = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{{4}})|\d\d?\.?[- ]{_MONTH}[- ,]+\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})([t ,]+{_TIME})?",
    re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d\d")
_SHORT_YEAR = re.compile(
    rf"(?P<year_first>3[2-9]|[4-9]\d|00)(?=[-/.]\d\d?[-/.]\d\d?\b)"
    rf"|(\d\d?[-/.]\d\d?[-/.]|\d\d?\.?[- ]{_MONTH}[- ,]+)(?P<year_last>\d\d)(?![\d:])",
    re.IGNORECASE,
)
_BIRTH_WORDS = frozenset({"born", "birth", "birthdate", "birthday", "dob", "geburtsdatum", "nacimiento", "naissance"})
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d")
_ZONE = re.compile(r"(?<=:\d\d)(\.\d+)? ?(z|utc|[+-]\d\d:?\d\d)$", re.IGNORECASE)
_PLAIN_ISO = (10, 16, 19)  # lengths that have no room for a time zone
_SAMPLE = 2_000
EPOCH = np.datetime64("1899-12-30", "s")
LAST_DAY = 2_958_465  # the end of 9999


def day_numbers(column: Column) -> np.ndarray:
    """Read each cell as a day number, or NaN if it is no date. A time zone is dropped, so the clock's hour stays."""
    if (spellings := column.spellings) is None:
        return np.full(len(column), np.nan)
    how = date_reading(column)
    return spellings.remembered(("days", how), lambda: _days(spellings.labels, *how))[column.values]


def date_reading(column: Column) -> tuple[bool, int]:
    """Return what a column's dates depend on beside their texts: whether the day is first, and the first short year."""
    is_birth = not _BIRTH_WORDS.isdisjoint(name_words(column.name_in_file))
    return date_order(column)[0] == "day", column.info.first_year or first_year_for(_short_years(column), is_birth)


def _short_years(column: Column) -> set[int]:
    if (spellings := column.spellings) is None:
        return set()

    def found() -> set[int]:
        dates = spellings.strings[spellings.strings.matches(r"^\d\d?[-/. ]")]
        return {int(match["year_first"] or match["year_last"]) for match in map(_SHORT_YEAR.match, dates) if match}

    return spellings.remembered("short years", found)


def has_times(column: Column) -> bool:
    """Tell from its first few dates whether a column has times of day."""
    return column.spellings is not None and any(":" in label for label in column.spellings.labels[:100])


def has_local_dates(column: Column) -> bool:
    """Tell from a sample of its spellings whether a column writes dates otherwise than 2025-03-31."""
    if column.spellings is None:
        return False
    sample = column.spellings.labels[:: len(column.spellings.labels) // _SAMPLE + 1]
    return any(not _ISO_START.match(label) and DATE.fullmatch(label) for label in sample)


def first_short_year(column: Column) -> int:
    """Return the earliest year that two digits stand for, in a column of dates and in queries on it."""
    if column.info.first_year or _short_years(column):
        return date_reading(column)[1]
    days = day_numbers(column)
    if not np.isfinite(days).any():
        return USUAL_FIRST_YEAR
    earliest, latest = moments(np.array([np.nanmin(days), np.nanmax(days)])).astype("datetime64[Y]").astype(int) + 1970
    return first_year_around(int(earliest), int(latest))


def date_order(column: Column) -> tuple[DateOrder, str]:
    """Say whether a column's dates put the day or the month first and, if that is assumed, give a doubtful date."""
    if (spellings := column.spellings) is None:
        return column.info.date_order, ""
    shown, example = spellings.remembered("date order", lambda: _shown_order(spellings))
    given = column.info.date_order
    if shown or given in ("day", "month") or not example:
        return shown or given, ""
    return ("day", "") if "." in example[:3] else ("month", "" if given else example)


def _shown_order(spellings: Spellings) -> tuple[DateOrder, str]:
    short = spellings.strings[spellings.strings.matches(r"^\pN\pN?[-/.]")]
    matches = [match for match in map(_DAY_AND_MONTH.match, short) if match]
    days, months = (sum(int(match[at]) > 12 for match in matches) for at in (1, 3))
    example = next((match.string for match in matches if int(match[1]) != int(match[3])), "")
    return "day" if days > months else "month" if months else "", example


def _with_full_year(text: str, first_year: int) -> str:
    """Write out a year of two digits. pandas would choose its century by today's date."""
    if not (match := _SHORT_YEAR.match(text)):
        return text
    start, end = match.span("year_first" if match["year_first"] else "year_last")
    return f"{text[:start]}{full_year(int(text[start:end]), first_year)}{text[end:]}"


def _days(labels: Sequence[str], day_first: bool, first_year: int) -> np.ndarray:
    import pandas as pd

    texts, days = np.array(labels, dtype=object), np.full(len(labels) + 1, np.nan)

    def read(which: Sequence[int] | np.ndarray, given: object, **how: object) -> None:
        with warnings.catch_warnings(action="ignore"):  # it advises on formats
            moments = pd.to_datetime(given, errors="coerce", utc=True, **how).tz_localize(None)
        days[which] = (moments.to_numpy("datetime64[s]") - EPOCH) / np.timedelta64(1, "D")

    iso = np.flatnonzero([len(text.removesuffix("Z")) in _PLAIN_ISO and text[4] == "-" for text in labels])
    read(iso, texts[iso], format="ISO8601")
    unread = np.flatnonzero(np.isnan(days[:-1])).tolist()
    others = {at: _with_full_year(labels[at], first_year) for at in unread if DATE.fullmatch(labels[at])}
    for year_first in (True, False):
        if which := [at for at, text in others.items() if text[:4].isdigit() == year_first]:
            given = [_ZONE.sub("", others[at]) for at in which]
            read(which, given, format="mixed", dayfirst=day_first and not year_first)
    return days


def moments(days: np.ndarray) -> np.ndarray:
    """Convert finite day numbers to datetime64, to the second."""
    return EPOCH + np.round(days * 86_400).astype("timedelta64[s]")


def date_text(day: float) -> str:
    """Write a day number as ``2025-03-01``, with the time if it has one."""
    moment = datetime.datetime(1899, 12, 30) + datetime.timedelta(seconds=round(day * 86_400))
    return str(moment).removesuffix(" 00:00:00")

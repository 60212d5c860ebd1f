"""How a column's values are written. Training finds it, every query is read by it, and the exports print it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from nbgui.data import cells
from nbgui.data.coding import coded
from nbgui.data.column import TIME_UNIT, Column, PercentScale
from nbgui.data.dates import date_order, first_short_year, has_local_dates
from nbgui.data.infer.kinds import holds_dates
from nbgui.data.infer.missing import with_marks
from nbgui.data.io.amounts import as_time
from nbgui.data.io.number_formats import number_style, spelled
from nbgui.data.repairs.look_alikes import as_known, hidden_signs
from nbgui.data.repairs.repair import RepairKind
from nbgui.data.repairs.respelling import has_repair, respelled
from nbgui.data.repairs.signed_numbers import SignedCells, hundredth
from nbgui.data.repairs.truths import DIGITS, as_pair, truth_pair
from nbgui.data.table import Table
from nbgui.data.units import same_unit, without_unit


@dataclass(frozen=True)
class ValueFormat:
    """The conventions of one column. ``export/inputs.py`` has each of them as an expression."""

    column: str
    unit: str = ""  # the one unit, currency or percent sign of its numbers
    mixed_signs: tuple[str, ...] = ()  # its currency and percent signs, where it has several
    decimal_comma: bool = False
    grouping: str = ""  # the marks between its thousands
    negatives: str = ""  # ( for brackets, - for a trailing minus, and − for that sign
    minutes_first: bool = False  # 59:30 is minutes and seconds
    local_dates: bool = False  # its dates are not written as 2025-03-31
    date_order: str = ""  # "day" or "month", whichever comes first; blank if unknown
    first_year: int = 0  # of the hundred that a year of two digits stands for; 0 if it has no dates
    missing: tuple[str, ...] = ()  # the marks for a gap that the user named
    truths: tuple[str, ...] = ()  # how it spells FALSE and TRUE, if those or 0 and 1 are its values
    gap_codes: tuple[str, ...] = ()  # the numbers that were found to stand for a gap
    limit_range: float = 0.0  # of the plain numbers beside its limits, such as <0.5; 0 if it has no limits
    percent_scale: PercentScale = ""  # of its percentages, if it has plain numbers too
    hidden_signs: str = ""  # the invisible, wide and narrow signs in its look-alikes
    as_written: tuple[str, ...] = ()  # the kinds of repair that are undone

    @classmethod
    def found_in(cls, column: Column, reads_dates: bool = False) -> Self:
        """Return what the reader noted of a column, and what its cells still show."""
        info = column.info
        has_look_alikes = has_repair(column, RepairKind.LOOK_ALIKES)
        order, in_doubt = date_order(column) if reads_dates else ("", "")
        return cls(
            column.name,
            unit=info.unit,
            mixed_signs=info.mixed_signs,
            decimal_comma=info.decimal == ",",
            grouping=info.grouping,
            negatives=info.negatives,
            minutes_first=info.minutes_first,
            local_dates=reads_dates and has_local_dates(column),
            date_order="" if in_doubt else order,
            first_year=first_short_year(column) if reads_dates and holds_dates(column) else info.first_year,
            missing=info.missing,
            truths=truth_pair(column),
            gap_codes=info.gap_codes,
            limit_range=info.limit_range,
            percent_scale=info.percent_scale,
            hidden_signs=hidden_signs(column) if has_look_alikes else "",
            as_written=info.as_written,
        )

    def repairs(self, kind: RepairKind) -> bool:
        """Tell whether a kind of repair is made in queries, as it is unless it was undone in training."""
        return kind.value not in self.as_written

    @property
    def gap_marks(self) -> tuple[str, ...]:
        """These are the user's marks for a gap, and the codes that are read as one."""
        return (*self.missing, *self.gap_codes) if self.repairs(RepairKind.GAP_CODES) else self.missing

    @property
    def is_time(self) -> bool:
        return self.unit == TIME_UNIT

    @property
    def is_ornate(self) -> bool:
        """Tell whether its numbers have more than digits, a minus in front and a decimal point."""
        return bool(self.unit or self.mixed_signs or self.decimal_comma or self.grouping or self.negatives)

    @property
    def decimal_mark(self) -> str:
        return "," if self.decimal_comma else "."

    @property
    def other_mark(self) -> str:
        """This is the one of point and comma that is not the decimal mark."""
        return "." if self.decimal_comma else ","

    @property
    def groups_by_other_mark(self) -> bool:
        """Tell whether the other mark parts thousands. Amounts such as $993 need not have shown it."""
        return self.other_mark in self.grouping or bool(self.unit and not self.decimal_comma)

    def number(self, text: str) -> float:
        """Return the number that the reader made of such a spelling in training; NaN for another spelling."""
        if self.is_time:
            return cells.hours(as_time(text, self.minutes_first))
        text = without_unit(text, self.unit)
        point, comma, sign = spelled(text)
        plain = comma if self.decimal_comma else point
        if plain is None or not (sign in ("", *self.mixed_signs) or same_unit(sign, self.unit)):
            return math.nan
        if any(mark not in self.negatives + "−" for mark in number_style([text], self.decimal_mark).negatives):
            return math.nan
        if is_ambiguous(text) and self.other_mark in text and not self.groups_by_other_mark:
            return math.nan
        return float(plain)

    def with_conventions(
        self, column: Column, choices: tuple[str, ...] = (), span: tuple[float, float] | None = None
    ) -> Column:
        """Return a column of queries with this one's marks for gaps, order of dates and repairs, in place of its own.

        ``choices`` are the training column's categories, and ``span`` is the range of its numbers.
        """
        column = column.as_written
        if undone := set(column.info.as_written) - set(self.as_written):  # by the options of the queries' own file
            return replace(self, as_written=(*self.as_written, *undone)).with_conventions(column, choices, span)
        if self.gap_marks:
            marks = column.spellings.missing_marks if column.spellings else frozenset()
            column = with_marks(column, marks | {cells.clean(mark).casefold() for mark in self.gap_marks})
        if self.date_order or self.first_year:
            column = column.with_info(date_order=column.info.date_order or self.date_order, first_year=self.first_year)
        if self.percent_scale == "fraction" and self.repairs(RepairKind.PERCENT_SCALE):
            column = self._as_fractions(column)
        if column.spellings is not None and (span or self.unit or self.limit_range or self.percent_scale):
            column = self._with_signs_read(column, span)
        if self.truths and (column.spellings is not None or self.truths != DIGITS):
            column = respelled(column, RepairKind.TRUTHS, as_pair(column.coded[1], self.truths))
        if choices and column.spellings is not None and self.repairs(RepairKind.LOOK_ALIKES):
            column = respelled(column, RepairKind.LOOK_ALIKES, as_known(column.spellings, choices))
        return column

    def _as_fractions(self, column: Column) -> Column:
        """Divide a column by 100 if all its numbers were percentages, so that its reader has set the sign aside."""
        if column.info.unit != "%" or column.info.percent_scale:
            return column
        return self._rescaled(column, hundredth).with_info(unit="")

    def _rescaled(self, column: Column, scaled: Callable[[float], float]) -> Column:
        """Put a column's plain numbers on another scale."""
        codes, spellings = column.coded
        pairs = zip(spellings.labels, spellings.numbers.tolist(), strict=False)
        labels = (self.typed(scaled(number)) if math.isfinite(number) else label for label, number in pairs)
        made = coded(column.name, codes, labels, spellings.missing_marks)
        return replace(column, values=made.values, spellings=made.spellings)

    def _with_signs_read(self, column: Column, span: tuple[float, float] | None) -> Column:
        """Read dashes, percentages and limits. A column of numbers takes them even if training had none."""
        signed = SignedCells.of(column, self.decimal_comma, (self.unit, *self.mixed_signs, "%"))
        scale = self.percent_scale
        if signed.percents and column.info.decimal and self.repairs(RepairKind.PERCENT_SCALE):  # a file mixes them
            if self.unit == "%" and not scale and column.info.percent_scale == "fraction":
                column = self._rescaled(column, lambda number: float(f"{number * 100:.15g}"))
                return self._with_signs_read(column.with_info(percent_scale="points"), span)
            scale = "points" if self.unit == "%" else scale
            column = column.with_info(unit="")
        plain_range = self.limit_range or (span[1] - span[0] if span else 0)
        readings = {
            RepairKind.DASHES: signed.zeros(),
            RepairKind.PERCENT_SCALE: signed.on_scale(scale) if scale else {},
            RepairKind.LIMITS: signed.within_limits(plain_range, scale) if plain_range else {},
        }
        for kind in filter(self.repairs, readings):
            column = respelled(column, kind, {code: self.exact_text(text) for code, text in readings[kind].items()})
        return column

    def typed(self, number: float) -> str:
        """Return the text that a query's field reads back as ``number``, which in a column of times is a time."""
        return cells.time_text(number) if self.is_time else self.exact_text(cells.number_text(number))

    def exact_text(self, number_text: str) -> str:
        """Return a number that a program wrote in a spelling that has one reading: 1.1250 cannot be 1125."""
        return f"{number_text}0" if self.decimal_comma and is_ambiguous(number_text) else number_text


def is_ambiguous(text: str) -> bool:
    """Tell whether a text, such as 1,250, is a different number under each decimal mark."""
    point, comma, _ = spelled(text)
    return bool(point and comma and point != comma)


def with_conventions(
    table: Table, formats: Iterable[ValueFormat], choices: Mapping[str, tuple[str, ...]] | None = None
) -> Table:
    """Return a table in which each column that has a format follows it. ``choices`` has categories by column."""
    by_name = {each.column: each for each in formats}

    def conformed(column: Column) -> Column:
        written = by_name.get(column.name)
        return column if written is None else written.with_conventions(column, (choices or {}).get(column.name, ()))

    return Table(tuple(map(conformed, table.columns)))


def typed_row(table: Table, row: int) -> dict[str, str]:
    """Return a row as the texts of a query. Its numbers are plain by now, and must not be read as grouped."""
    texts = table.row(row)
    for column in table.columns:
        if "." in column.info.grouping:
            texts[column.name] = ValueFormat.found_in(column).exact_text(texts[column.name])
    return texts

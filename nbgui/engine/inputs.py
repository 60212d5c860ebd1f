"""Reading a query's cells by their column's format and, where that leaves two readings, by its training values."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbgui.data import cells
from nbgui.data.coding import coded
from nbgui.data.column import Column, Spellings
from nbgui.data.infer.missing import with_marks
from nbgui.data.io.number_formats import spelled
from nbgui.data.repairs.gap_codes import codes_beyond
from nbgui.data.repairs.repair import RepairKind
from nbgui.data.repairs.signed_numbers import hundredth
from nbgui.data.units import same_unit, split_unit, without_unit
from nbgui.data.value_format import ValueFormat, is_ambiguous
from nbgui.engine.coarsening import raised_limits, two_digits
from nbgui.engine.likelihoods.common.descriptions import Field
from nbgui.notes import Note, info_kind, warning_kind

SAMPLE = 2_000
_ROWS_FOR_A_SCALE = 5

_OTHER_UNIT = warning_kind(
    "other-unit",
    "{column:quoted} is in {unit} here, but was in {trained_unit} in training. Nothing is converted, so its numbers "
    "are not used.",
)
_NEARER_READING = info_kind(
    "nearer-reading",
    "{column} = {text:quoted} is read as {reading}, the reading that is nearer to the training values.",
)
_NEW_CODES = info_kind(
    "new-codes-as-gaps",
    "In {column:quoted}, cells with {codes} are read as missing. They lie far from the training values ({span}).",
)
_LARGER_SCALE = warning_kind(
    "larger-scale",
    "The scale of {column:quoted} differs: its numbers are about {times} times larger than in training ({span}), and "
    "may lie outside what the model knows. Check its unit, percent signs and decimal separator.",
)
_SMALLER_SCALE = warning_kind(
    "smaller-scale",
    "The scale of {column:quoted} differs: its numbers are about {times} times smaller than in training ({span}), "
    "and may lie outside what the model knows. Check its unit, percent signs and decimal separator.",
)
_MOSTLY_OUTSIDE = warning_kind(
    "mostly-outside", "Most numbers in {column:quoted} lie far outside the training values ({span}). Check its unit."
)
_NUMBER = info_kind("rounded-number", "{number:rounded}")
_EXACT_NUMBER = info_kind("exact-number", "{number:.12g}")
_SPAN = info_kind("span", "{low} to {high}")
_SPAN_IN_UNIT = info_kind("span-in-unit", "{low} to {high} {unit}")


@dataclass(frozen=True)
class InputFormat(ValueFormat):
    """How one training column was written, and where its numbers lay."""

    thousandths: bool = False  # some number has a third decimal, so 1.125 may well be what it seems
    typical: float = 0.0  # the usual size of its numbers, zeros aside; 0 if unknown
    fifths: tuple[float, ...] = ()  # limits between about equal ranges, each with the share of numbers up to it
    gaps: float = 0.0  # the share of its cells that were missing

    @classmethod
    def of(cls, column: Column, reads_numbers: bool, reads_dates: bool = False) -> "InputFormat":
        """Record how a training column is written, and the spread of a sample of its values."""
        written = cls.found_in(column, reads_dates)
        sample = column.take(slice(None, None, len(column) // SAMPLE + 1))
        written = replace(written, gaps=float(sample.missing.sum() / max(len(sample), 1)))
        if not reads_numbers:
            return written
        thousandths = written.decimal_comma and _has_thousandths(column)
        return replace(
            written, thousandths=thousandths, typical=typical_size(sample.numbers), fifths=_quintiles(sample.numbers)
        )

    def for_sharing(self) -> "InputFormat":
        """Return it with round numbers in place of those that were some row's."""
        fifths = () if self.fifths[1:] == (1.0,) else self.fifths  # a column's only value may be one row's
        pairs = zip(raised_limits(fifths[::2]), fifths[1::2], strict=True)
        return replace(self, typical=two_digits(self.typical), fifths=tuple(each for pair in pairs for each in pair))

    def show(self, number: float) -> str:
        """Write a number for the screen, as a time in a column of times."""
        return str(self.as_argument(number))

    def as_argument(self, number: float) -> Note | str:
        """Return what ``show`` writes as an argument for a note, which is the same in every language."""
        return cells.time_text(number) if self.is_time and abs(number) < 1e5 else _NUMBER(number=number)

    def span_note(self, span: tuple[float, float]) -> Note:
        """Return what ``show_span`` writes as an argument for a note."""
        low, high = map(self.as_argument, span)
        if self.unit and not self.is_time:
            return _SPAN_IN_UNIT(low=low, high=high, unit=self.unit)
        return _SPAN(low=low, high=high)

    def show_span(self, span: tuple[float, float]) -> str:
        """Write a range for the screen, with the column's unit."""
        return self.span_note(span).text

    def settles(self, mark: str) -> bool:
        """Tell whether training showed what a point or a comma means before three last digits."""
        if mark == self.other_mark:
            return self.groups_by_other_mark
        # Where the typical size is unknown, thousandths were only assumed.
        return not self.decimal_comma or bool(self.thousandths and self.typical)

    def conformed(self, column: Column, field: Field) -> tuple[Column, list[Note]]:
        """Return a column of queries as the model should see it, and notes on how it was read.

        Typed queries, files, added rows and DataFrames all pass through here.
        """
        choices = tuple(field.choices) if field.takes == "choice" else ()
        column = self.with_conventions(column, choices, field.span if field.takes == "number" else None)
        if field.takes == "choice":
            return self._as_choices(column, field), []
        if field.takes != "number":
            return column, []
        column, notes = self._as_numbers(column, field)
        return self._without_new_codes(column, field.span, notes) if field.span else (column, notes)

    def _without_new_codes(
        self, column: Column, span: tuple[float, float], notes: list[Note]
    ) -> tuple[Column, list[Note]]:
        """Read a code such as -99 as a gap where the queries repeat it, though training had none."""
        is_undone = RepairKind.GAP_CODES.value in (*self.as_written, *column.info.as_written)
        if is_undone or self.missing or column.info.missing or not (codes := codes_beyond(column, span)):
            return column, notes
        marks = column.spellings.missing_marks if column.spellings else frozenset()
        note = _NEW_CODES(column=self.column, codes=codes, span=self.span_note(span))
        return with_marks(column, marks.union(codes)), [*notes, note]

    def _as_numbers(self, column: Column, field: Field) -> tuple[Column, list[Note]]:
        """Read a column of queries as numbers, in the training column's unit and on its scale."""
        unit = column.info.unit
        if unit and self.unit and not same_unit(unit, self.unit):
            return _with_unit_written(column), [_OTHER_UNIT(column=self.column, unit=unit, trained_unit=self.unit)]
        spellings = column.spellings
        if spellings is not None and (self._may_be_misread(column) or column.strays.any()):
            return self._reread(column, spellings, field)
        if unit == "%" != self.unit and field.span:
            shares = column.numbers / 100
            as_shares = self.is_nearer(shares, column.numbers, field.span, percent=True)
            told = self._reading_notes(
                f"{_first_finite(column.numbers):g}%", shares if as_shares else column.numbers, as_shares
            )
            return Column(column.name, shares) if as_shares else column, told
        return column, []

    def is_nearer(self, other: np.ndarray, usual: np.ndarray, span: tuple[float, float], percent: bool = False) -> bool:
        """Tell whether some cells' ``other`` reading lies nearer to the training values than the ``usual`` one."""
        differ = np.isfinite(other) & np.isfinite(usual) & (other != usual)
        if not differ.any():
            return False
        low, high = span

        def distance(numbers: np.ndarray) -> tuple[float, float]:
            """Return how far the numbers lie outside the span, then how far their size is from the typical one."""
            beyond = float(np.median(np.maximum(np.maximum(low - numbers, numbers - high), 0)))
            size = abs(math.log((typical_size(numbers) or 1) / (self.typical or max(abs(low), abs(high)) or 1)))
            return beyond, 0 if percent or self.thousandths else size

        return distance(other[differ]) < distance(usual[differ])

    def _may_be_misread(self, column: Column) -> bool:
        """Tell whether a column's cells were typed, or read without a convention that only training showed."""
        is_typed = column.coded[1].parse is cells.typed_number
        return is_typed or (self.decimal_comma and not column.info.decimal) or self.minutes_first

    def _readings(self, text: str, is_plain: bool = False) -> tuple[float, float | None]:
        """Return the number that a text usually means, and the other one if it is ambiguous, as 5% or 1,234 may be.

        With ``is_plain``, a file's reader has made its numbers plain already.
        """
        if is_plain and math.isfinite(cells.plain_number(text)):
            return cells.plain_number(text), None
        sign = spelled(text)[2]
        if self.unit and sign not in ("", "%", *self.mixed_signs) and not same_unit(sign, self.unit):
            return math.nan, None
        trained = self.number(text)
        text = without_unit(text, self.unit)
        usual = trained if math.isfinite(trained) else cells.typed_number(text)
        if self.is_time and text.count(":") == 1:
            other = cells.hours(text if self.minutes_first else f"0:{text.zfill(5)}")
            return usual, other if math.isfinite(other) else None
        if "%" in text and "%" not in (self.unit, *self.mixed_signs):
            return usual, hundredth(usual)
        point, comma, _ = spelled(text)
        mark = "." if "." in text else ","
        if self.decimal_comma and point and comma and is_ambiguous(text) and not self.settles(mark):
            return (float(point), float(comma)) if mark == "." else (float(comma), float(point))
        return usual, None

    def _reread(self, column: Column, spellings: Spellings, field: Field) -> tuple[Column, list[Note]]:
        """Parse a column's spellings anew. Ambiguous ones get the reading that is nearer to the training values."""
        readings = [self._readings(label, is_plain=bool(column.info.decimal)) for label in spellings.labels]
        usual = np.array([first for first, _ in readings])
        other = np.array([first if second is None else second for first, second in readings])
        unsure = [at for at, (_, second) in enumerate(readings) if second is not None and not spellings.missing[at]]
        notes: list[Note] = []
        if unsure and field.span:
            text = spellings.labels[unsure[0]]
            turned = self.is_nearer(other, usual, field.span, percent="%" in text or ":" in text)
            usual = other if turned else usual
            notes = self._reading_notes(text, usual[unsure], turned) if turned or ":" not in text else []
        numbers = dict(zip(spellings.labels, usual.tolist(), strict=True))
        return replace(column, spellings=replace(spellings, parse=numbers.__getitem__)), notes

    def _reading_notes(self, text: str, numbers: np.ndarray, turned: bool) -> list[Note]:
        """Say which number an ambiguous text was read as. It is a warning if that is not the usual reading."""
        first = _first_finite(numbers)
        read = self.as_argument(first) if self.is_time else _EXACT_NUMBER(number=first)
        note = _NEARER_READING(column=self.column, text=text, reading=read)
        return [note.as_warning() if turned else note]

    def _as_choices(self, column: Column, field: Field) -> Column:
        """Respell a column of categories so that one which is a number is found, however it is written."""
        unit = column.info.unit
        spellings = column.spellings
        if spellings is None or (column.info.decimal and bool(unit) == bool(self.unit)):
            return column
        if self.unit or not unit:
            return self._as_numbered_choices(column, spellings) if self.is_ornate else column
        # Whether a file's unit is set aside depends on its other rows, and may differ from training.
        parts = {level: split_unit(level) for level in field.choices}
        levels = {cells.typed_number(n): level for level, (n, own) in parts.items() if own and same_unit(own, unit)}
        labels = (levels.get(cells.plain_number(label), label) for label in spellings.labels)
        return coded(column.name, column.values, labels, spellings.missing_marks)

    def _as_numbered_choices(self, column: Column, spellings: Spellings) -> Column:
        """Read each spelling as a number in the training column's format, by which it finds its category."""
        labels = []
        numbers = {}
        for label in spellings.labels:
            number = self.number(label)
            if not math.isfinite(number) or column.info.decimal:
                number = cells.typed_number(without_unit(label, self.unit))
            # As it stands, 1.000 would find the category 1.
            is_misleading = math.isfinite(cells.plain_number(label)) and cells.plain_number(label) != number
            labels.append(cells.number_text(number) if is_misleading else label)
            numbers[labels[-1]] = number
        made = coded(column.name, column.values, labels, spellings.missing_marks)
        return replace(column, values=made.values, spellings=replace(made.coded[1], parse=numbers.__getitem__))

    def scale_doubt(self, column: Column, span: tuple[float, float]) -> Note | None:
        """Warn if a whole column of queries has another scale than in training, or lies mostly far outside it."""
        numbers = column.take(slice(None, None, len(column) // SAMPLE + 1)).numbers
        numbers = numbers[np.isfinite(numbers)]
        trained = self.span_note(span)
        if not len(numbers):
            return None
        sure = np.count_nonzero(numbers) >= _ROWS_FOR_A_SCALE or self.unit == "%"
        size = typical_size(numbers)
        if size and self.typical and (sure or ((numbers < span[0]) | (numbers > span[1])).all()):
            powers = math.log10(size) - math.log10(self.typical)
            if 1.5 < abs(powers) < 3.5:
                kind = _LARGER_SCALE if powers > 0 else _SMALLER_SCALE
                return kind(column=self.column, times=10 ** round(abs(powers)), span=trained)
        if far_outside(numbers, span).mean() > 0.5:
            return _MOSTLY_OUTSIDE(column=self.column, span=trained)
        return None


def _with_unit_written(column: Column) -> Column:
    """Put back the unit that the reader set aside, so that the column's cells are no numbers."""
    codes, spellings = column.coded
    pairs = zip(spellings.labels, spellings.numbers.tolist(), strict=False)
    labels = (f"{label} {column.info.unit}" if math.isfinite(number) else label for label, number in pairs)
    return coded(column.name, codes, labels, spellings.missing_marks)


def far_outside(numbers: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    """Tell for each number whether it lies more than the span's width beyond it. None does if that width is 0."""
    low, high = span
    reach = (high - low) or math.inf
    return np.isfinite(numbers) & ((numbers < low - reach) | (numbers > high + reach))


def typical_size(numbers: np.ndarray) -> float:
    """Return the median magnitude of the finite numbers other than 0, or 0 if there are none."""
    sizes = np.sort(np.abs(numbers[np.isfinite(numbers) & (numbers != 0)]))
    return float(sizes[len(sizes) // 2]) if len(sizes) else 0.0


def _quintiles(numbers: np.ndarray) -> tuple[float, ...]:
    """Return the distinct quintile limits in a flat tuple, each followed by the share of numbers up to it."""
    numbers = np.sort(numbers[np.isfinite(numbers)])
    if not len(numbers):
        return ()
    limits = sorted({numbers[fifth * len(numbers) // 5] for fifth in range(1, 5)})  # np.unique would import numpy.ma
    return tuple(np.column_stack([limits, numbers.searchsorted(limits, "right") / len(numbers)]).ravel().tolist())


def _has_thousandths(column: Column) -> bool:
    """Tell whether some number of the column is written with a third decimal."""
    if column.spellings is not None:
        return bool(column.spellings.strings.matches(r"(?s)\....$").any())
    cents = column.numbers[np.abs(column.numbers) < 1000] * 100
    return bool((np.abs(cents - cents.round()) > 1e-6).any())


def _first_finite(numbers: np.ndarray) -> float:
    return float(numbers[np.isfinite(numbers).argmax()])

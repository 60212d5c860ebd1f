"""Rewriting numbers such as 1.250,75, $1,200 and 45% in plain spellings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nbgui.data import cells
from nbgui.data.coding import merged
from nbgui.data.column import Column, Spellings
from nbgui.data.infer.kinds import mostly_numbers
from nbgui.data.io.digit_patterns import DigitPatterns
from nbgui.data.repairs.questions import OpenQuestion, Reply
from nbgui.data.table import column_by_column
from nbgui.data.ticks import are_ticked_in_order, may_be_codes
from nbgui.data.units import same_unit
from nbgui.language import localised
from nbgui.messages import tr
from nbgui.notes import Note, info_kind

_CURRENCY_CODES = (
    "ARS|AUD|BRL|CAD|CLP|CNY|COP|CZK|DKK|EGP|HKD|HUF|IDR|ILS|INR|JPY|KES|KRW|MXN|MYR|NGN|NOK|NZD|PKR|PLN|RMB|RON|RUB"
    "|SAR|SEK|SGD|THB|TRY|TWD|UAH|VND|ZAR|RM|Ft|lei"
)
# Without a space, CAD12 is likelier a name than an amount.
_UNIT = rf"(?:[A-Z]{{1,2}})?\$|[€£¥₹₽₩₺₪₱฿₫₴₦%]|EUR|USD|GBP|CHF|zł|Kč|kr\.?|Rs\.|(?:{_CURRENCY_CODES}|Rs|Rp)(?![\d.-])"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−])?\s*(?:(?P<before>{_UNIT})\s*)?(?P<late>[-+−(])?"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,'’ \u00a0\u202f\u2009]*[0-9])?(?:[eE][-+]?[0-9]+)?)"
    rf"(?P<trailing>-)?\s*(?P<after>{_UNIT})?(?P<close>\))?"
)
ZERO_DASH = re.compile(rf"(?!.*%)(?:({_UNIT})\s*[{cells.DASHES}]{{1,2}}|[{cells.DASHES}]{{1,2}}\s*({_UNIT}))")
_BARE = re.compile(r"-?[0-9]+(?:([.,])[0-9]+)?")
_NOT_THOUSANDS = re.compile(r"[-+]?(?:[0-9]*[.,](?:[0-9]{1,2}|[0-9]{4,})|(?:0|[0-9]{4,})[.,][0-9]+)")
_NAME_OR_MARK = re.compile(r"\(\d+\)|\d-?")
_GROUP_MARKS = "'’ \u00a0\u202f\u2009"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u2060\ufeff"
_NARROW = str.maketrans("０１２３４５６７８９．，＋－％＄￥", "0123456789.,+-%$¥", _INVISIBLE)
_OTHER = {".": ",", ",": "."}

_PLAIN = info_kind("plain-numbers", "Column {column:quoted} is read as plain numbers: {text:quoted} is {reading}.")
_MAYBE_DECIMAL = info_kind(
    "maybe-decimal-comma", "{reading} If the comma is a decimal separator, set that in the import settings."
)
_BOTH_MARKS = info_kind("both-decimal-marks", "Column {column:quoted} has both decimal points and decimal commas.")


class AmbiguousNumber(OpenQuestion):
    """Nothing in the file shows which mark is the decimal one."""


def _digits_pattern(decimal: str) -> re.Pattern[str]:
    group = f"[{_OTHER[decimal]}{_GROUP_MARKS}]"
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""
    return re.compile(rf"(?:\d*|{grouped}{lakhs})(?:[{decimal}]\d+)?(?:[eE][-+]?\d+)?")


_DIGITS = {mark: _digits_pattern(mark) for mark in ".,"}
_TO_PLAIN = {mark: str.maketrans(mark, ".", _OTHER[mark] + _GROUP_MARKS) for mark in ".,"}


def _dressed(text: str) -> re.Match[str] | None:
    return _DRESSED.fullmatch(text if text.isascii() else text.translate(_NARROW))


def is_currency(unit: str) -> bool:
    """Tell whether a column's unit is the sign or the code of a currency."""
    return unit != "%" and re.fullmatch(_UNIT, unit) is not None


def spelled(text: str) -> tuple[str | None, str | None, str]:
    """Return a text's plain number under a decimal point and under a decimal comma, each or None, and its unit."""
    if bare := _BARE.fullmatch(text):
        if bare[1] is None:
            return text, text, ""
        if _NOT_THOUSANDS.fullmatch(text):
            return (text, None, "") if bare[1] == "." else (None, text.replace(",", "."), "")
    match = _dressed(text)
    if match is None:
        return None, None, ""
    signs = [sign for sign in match.group("open", "sign", "late", "trailing") if sign]
    if len(signs) > 1 or (signs == ["("]) != bool(match["close"]) or (match["before"] and match["after"]):
        return None, None, ""
    sign, digits = "".join(signs).translate({ord("("): "-", ord("−"): "-"}), match["digits"]
    point, comma = (
        sign + digits.translate(_TO_PLAIN[mark]) if _DIGITS[mark].fullmatch(digits) else None for mark in ".,"
    )
    return point, comma, match["before"] or match["after"] or ""


class NumberStyle(NamedTuple):
    """The marks that some numbers have between their thousands, and for a loss. ``ValueFormat`` explains them."""

    grouping: str
    negatives: str


def number_style(texts: Iterable[str], decimal: str = ".") -> NumberStyle:
    """Return the style of those texts that are numbers under a decimal mark."""
    grouping, negatives = set[str](), set[str]()
    for text in texts:
        match = _dressed(text)
        if match is None or spelled(text)[decimal == ","] is None:
            continue
        grouping.update(set(match["digits"]) & set(_OTHER[decimal] + _GROUP_MARKS))
        negatives.update(set(match[0]) & set("(−"), match["trailing"] or "")
    return NumberStyle("".join(sorted(grouping)), "".join(sorted(negatives)))


@dataclass(frozen=True)
class NumberColumn:
    """A column of numbers, and what each pattern of its spellings would mean under each decimal mark."""

    column: Column
    digits: DigitPatterns  # of its labels, where a gap is blank
    meanings: list[tuple[str | None, str | None, str]]

    @cached_property
    def proved(self) -> set[str]:
        """These are the decimal marks without which some cell is no number."""
        return {"." if point else "," for point, comma, _ in self.meanings if (point is None) != (comma is None)}

    @cached_property
    def signs(self) -> set[str]:
        beside_dashes = {dash[1] or dash[2] for dash in map(ZERO_DASH.fullmatch, self.digits.patterns) if dash}
        return {sign for point, comma, sign in self.meanings if point or comma} | beside_dashes

    @property
    def mixes_percentages(self) -> bool:
        """Tell whether some numbers are percentages and the others plain. Those keep their sign, to be repaired."""
        return self.signs == {"%", ""} and not self.column.info.unit

    @cached_property
    def mixes_signs(self) -> bool:
        """Tell whether it has two currencies, or one beside percent signs. A bare number is no second currency."""
        signs = sorted(self.signs - {""})
        return not all(same_unit(sign, signs[0]) for sign in signs)

    @cached_property
    def ambiguous(self) -> int | None:
        """This is the index of a spelling, such as 1,234, that is another number under each mark, or None."""
        unsure = (at for at, (point, comma, _) in enumerate(self.meanings) if point and comma and point != comma)
        pattern = next(unsure, None)
        return None if pattern is None else self.digits.first_text(pattern)


def number_column(column: Column, marks: frozenset[str]) -> NumberColumn | None:
    if column.spellings is None or column.info.decimal:
        return None
    labels = column.spellings.labels
    peek = labels[:: max(1, len(labels) // 200)]
    if sum(_dressed(label) is not None for label in peek) * 2 < (len(peek) if len(labels) > 1000 else 1):
        return None
    gaps = column.spellings.among(marks | cells.MISSING_AMONG_NUMBERS)[:-1]
    digits = DigitPatterns.of(column.spellings.strings.replaced(gaps, [""] * np.count_nonzero(gaps)))
    meanings = [*map(spelled, digits.patterns)]
    numeric = np.array([point is not None or comma is not None for point, comma, _ in meanings])
    numbers, counts = numeric[digits.codes], column.spelling_counts
    signed = np.array([bool(cells.LIMIT.fullmatch(each) or ZERO_DASH.fullmatch(each)) for each in digits.patterns])
    if not mostly_numbers(int(counts[numbers].sum()), int(counts[~numbers & ~gaps & ~signed[digits.codes]].sum())):
        return None
    # Brackets mean a loss only beside numbers without them: (1), (2), (3) are names, and 1-, 2, 2+ are marks.
    if all(_NAME_OR_MARK.fullmatch(digits.patterns[at]) for at in np.flatnonzero(numeric).tolist()):
        return None
    return NumberColumn(column, digits, meanings)


def plain_numbers(
    columns: Sequence[Column], lines: np.ndarray, marks: frozenset[str], given: str | None, separator: str
) -> tuple[list[Column], str | None, list[Note]]:
    """Respell the columns' numbers plainly. Return them, the decimal mark (None if they differ in it), and notes.

    ``given`` is the user's mark. A column whose ``info`` has a mark already is left as it is.
    """
    as_numbers = column_by_column(lambda column: number_column(column, marks), columns)
    found = {at: number for at, number in enumerate(as_numbers) if number}
    in_file = set[str]().union(*(number.proved for number in found.values()))
    ticks = [] if given else _maybe_ticks(found, marks, separator)
    # A comma that may part two ticks says nothing about the other columns.
    evidence = set[str]().union(*(number.proved for at, number in found.items() if at not in ticks))
    result = list(columns)
    notes: list[Note] = []
    if mark := given or ("".join(in_file) if len(in_file) == 1 else ""):
        result = [column.with_info(decimal=mark) if column.spellings is None else column for column in columns]
    for at, number in found.items():
        mark = given or _choose_mark(number, evidence, separator, lines)
        if number.mixes_signs:
            continue  # no numbers, until the user says which to keep
        assumed = not given and not number.proved and len(evidence) != 1
        rewritten = _rewritten(number, mark, either=given is None)
        notes += _notes(number, rewritten, mark, assumed)
        shown = "either" if assumed and number.ambiguous is not None else "" if assumed else mark
        signs = set() if number.mixes_percentages else number.signs - {""}
        result[at] = rewritten.with_info(
            decimal=shown,
            unit=number.column.info.unit or min(signs, key=lambda sign: (len(sign), sign), default=""),
            may_be_ticks=at in ticks,
            mixed_signs=tuple(sorted(signs)) if len(signs) > 1 else (),
            **number_style(number.digits.patterns, mark)._asdict(),
        )
    return result, given or (None if len(in_file) > 1 else "".join(in_file) or "."), notes


def _maybe_ticks(found: dict[int, NumberColumn], marks: frozenset[str], separator: str) -> list[int]:
    """Return the columns whose 1,3 may be two ticks. There are none if some column's commas must be decimal marks."""
    with_commas = [at for at, number in found.items() if "," in number.proved]
    for at in with_commas:
        spellings = found[at].column.coded[1]
        texts = spellings.strings[~spellings.among(marks | cells.MISSING_AMONG_NUMBERS)[:-1]]
        # Decimal commas are rare between commas. Elsewhere they are usual, so ticks need more evidence.
        if not may_be_codes(texts) or not (separator == "," or are_ticked_in_order(texts)):
            return []
    return with_commas


def _choose_mark(number: NumberColumn, in_file: set[str], separator: str, lines: np.ndarray) -> str:
    shown = number.proved or in_file
    if len(shown) == 1:
        return next(iter(shown))
    if number.ambiguous is None:
        return "."
    text = number.column.coded[1].labels[number.ambiguous]
    # With nothing else to go by, a point is a decimal point, except between the semicolons of a European export.
    if not number.proved and (separator == "," or (separator != ";" and "," not in text)):
        return "."
    point, comma, _ = spelled(text)
    line = lines[np.argmax(number.column.values == number.ambiguous)]
    raise AmbiguousNumber(
        tr(
            "{text:quoted} on line {line:d}, in column {column:quoted}, could mean {first} or {second}. Which is it?",
            text=text,
            line=line,
            column=number.column.name,
            first=localised(point or ""),
            second=localised(comma or ""),
        ),
        [
            Reply(tr("It is {number:g}", number=float(point or 0)), {"decimal": "."}),
            Reply(tr("It is {number:g}", number=float(comma or 0)), {"decimal": ","}),
        ],
        tr("Set the decimal separator with --decimal point or --decimal comma (decimal= in read_table)."),
    )


def _rewritten(number: NumberColumn, mark: str, either: bool) -> Column:
    column = number.column
    first, second = (0, 1) if mark == "." else (1, 0)
    templates = [meaning[first] or (meaning[second] if either else None) or "" for meaning in number.meanings]
    if number.mixes_percentages:
        templates = [plain and plain + sign for plain, (_, _, sign) in zip(templates, number.meanings, strict=True)]
    before = column.coded[1].strings
    numbers = np.array([*map(bool, templates)])[number.digits.codes]
    plain = before.replaced(numbers, number.digits.filled(templates, numbers))
    if plain == before:
        return column
    codes, labels = merged(column.values, plain)
    return replace(column, values=codes, spellings=Spellings(labels))


def _notes(number: NumberColumn, rewritten: Column, mark: str, assumed: bool) -> Iterable[Note]:
    column = number.column
    if rewritten is column:
        return
    labels = column.coded[1].strings
    # A decimal comma alone is told once, in the summary.
    plain = [meaning[mark == ","] for meaning in number.meanings]
    changed = [new and new != old.replace(mark, ".") for old, new in zip(number.digits.patterns, plain, strict=True)]
    full_width = number.digits.were_wide & np.array(plain, dtype=bool)[number.digits.codes]
    dressed = np.flatnonzero(np.array(changed, dtype=bool)[number.digits.codes] | full_width)
    if len(dressed) and not number.mixes_percentages:
        label = labels[int(dressed[0])]
        note = _PLAIN(column=column.name, text=label, reading=spelled(label)[mark == ","])
        yield _MAYBE_DECIMAL(reading=note) if assumed and number.ambiguous is not None else note
    if len(number.proved) > 1:
        yield _BOTH_MARKS(column=column.name)

"""Values that would make a model wrong without a word: codes for a gap, hidden differences and mixed units."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column
from nbgui.data.infer.kinds import guess_kind, holds_numbers
from nbgui.data.units import units_in
from nbgui.notes import Note, first_of, info_kind
from nbgui.wording import quoted, revealed

_GAP_CODE = re.compile(r"-1|-?([789])\1*|-?9+[6-8]|-99+\.9+")
_MOST_SPELLINGS = 20_000
_MOST_UNITS = 4  # more are likelier the letters of a code
_MANY_VALUES = 10

_MIXED_UNITS = info_kind(
    "mixed-units", "Column {column:quoted} mixes units ({units}), so it is not read as numbers. Write all in one unit."
)
_HIDDEN_DIFFERENCES = info_kind(
    "hidden-differences", "In column {column:quoted}, these look alike but stay different values: {groups}."
)

_GAP_CODE_FOUND = info_kind(
    "gap-code",
    "Column {column:quoted} has {code} in {count} row, far from its other values ({low} to {high}). It counts as "
    "a number; if it stands for no answer, mark it as missing.",
    "Column {column:quoted} has {code} in {count} rows, far from its other values ({low} to {high}). It counts as "
    "a number; if it stands for no answer, mark it as missing.",
)


@dataclass(frozen=True)
class Suspect:
    note: Note
    gap_mark: str = ""  # the mend is to take this number for a gap
    merges: Mapping[str, str] = field(default_factory=dict)  # or to respell these


def suspects(column: Column) -> Iterator[Suspect]:
    """Yield what looks wrong in a column's values: codes for a gap, mixed units or invisible differences."""
    if holds_numbers(column):
        yield from _gap_codes(column) if guess_kind(column) != "ignore" and column.declared != "category" else ()
    elif 1 < len(units := units_in(column)) <= _MOST_UNITS:
        shown = [quoted(unit) if unit else "no unit" for unit in units]
        yield Suspect(_MIXED_UNITS(column=column.name, units=shown))
    elif guess_kind(column) == "categorical" and len(column.coded[1].labels) <= _MOST_SPELLINGS:
        yield from _hidden_differences(column)


def _gap_codes(column: Column) -> Iterator[Suspect]:
    """Yield a suspect for a code such as -999 that repeats, and lies far from the column's other numbers."""
    numbers, counts = column.numbers_in_use
    for end in {*numbers[:1].tolist(), *numbers[-1:].tolist()}:
        if not _GAP_CODE.fullmatch(code := cells.number_text(end)):
            continue
        count = counts[numbers == end].sum()
        others = numbers[numbers != end]
        if count < 2 or len(others) < 3:
            continue
        low, high = others[[0, -1]].tolist()
        # Among many values that are never negative, even -1 stands apart.
        if max(low - end, end - high) > high - low or (end < 0 <= low and len(others) > _MANY_VALUES):
            note = _GAP_CODE_FOUND(
                column=column.name,
                code=code,
                count=int(count),
                low=cells.number_text(low),
                high=cells.number_text(high),
            )
            yield Suspect(note, gap_mark=code)


def _hidden_differences(column: Column) -> Iterator[Suspect]:
    spellings = column.coded[1]
    groups: dict[str, list[int]] = {}
    for at in np.argsort(-column.spelling_counts, kind="stable").tolist():
        if column.spelling_counts[at] and not spellings.missing[at] and np.isnan(spellings.numbers[at]):
            groups.setdefault(visible_part(spellings.labels[at]), []).append(at)
    alike = [group for group in groups.values() if len({spellings.equivalents[at] for at in group}) > 1]
    if alike:
        shown = [" / ".join(revealed(spellings.labels[at]) for at in group[:3]) for group in alike]
        merges = {spellings.labels[at]: spellings.labels[group[0]] for group in alike for at in group[1:]}
        yield Suspect(_HIDDEN_DIFFERENCES(column=column.name, groups=first_of(shown, 3)), merges=merges)


def visible_part(label: str) -> str:
    """Strip a label of case, width, spaces, invisible characters and a last full stop."""
    wide = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
    return "".join(letter for letter in wide if unicodedata.category(letter)[0] not in "ZC")

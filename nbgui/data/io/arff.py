"""Weka's ARFF, dense or sparse, with each attribute's declared type."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from nbgui.data import cells, limits
from nbgui.data.coding import coded
from nbgui.data.column import Column, Declared
from nbgui.data.infer.column_warnings import capped, column_warnings
from nbgui.data.infer.missing import given_marks
from nbgui.data.io.decoding import encoding_name
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.reading import Reading
from nbgui.data.naming import distinct_names
from nbgui.data.table import Table
from nbgui.errors import NbguiError
from nbgui.progress import Progress
from nbgui.wording import names, quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_START = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
_AFTER_JUNK = re.compile(r"^@relation\s.*\n(?:\s*+%.*+)*+\s*+@attribute\s", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%\s]|\s(?!%))*+")
_WEIGHT = re.compile(r"[,}]\s*\{\s*[\d.eE+-]+\s*\}\Z")
_TYPES: dict[str, Declared] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": "text",
    "date": "date",
}

Lines = Iterator[tuple[int, str]]


@dataclass
class _Attribute:
    name: str
    declared: Declared
    levels: Sequence[str] = ()
    rows: list[int] = field(default_factory=list)  # those in which the file gives a value
    texts: list[str] = field(default_factory=list)


def is_arff(head: str) -> bool:
    return bool(_START.match(head) or _AFTER_JUNK.search(head, 0, 20_000))


def read_arff(blocks: Sequence[str], options: ImportOptions, progress: Progress) -> Reading:
    lines = _lines(blocks, progress.part(0, 0.8))
    attributes = _header(lines)
    starts = _fill(attributes, lines)
    marks = given_marks(options.missing) | {"?"}
    columns = [_column(each, starts, marks) for each, _ in progress.part(0.8, 1).each(attributes)]
    final = distinct_names([each.name for each in attributes])
    table = Table(tuple(column.renamed(name) for column, name in zip(columns, final, strict=True)))
    notes = capped(column_warnings(table, starts))
    if changed := [new for each, new in zip(attributes, final, strict=True) if new != each.name]:
        notes.append(f"Columns with a blank or repeated name are called {names(changed)}.")
    if (options.separator, options.decimal, options.header_row) != (None, None, None):
        notes.append("ARFF fixes the separator, the decimal mark and the header, so those settings are not used.")
    summary = " · ".join(filter(None, [encoding_name(options.encoding or ""), "Weka ARFF", "types as declared"]))
    progress.report(1)
    return Reading(table, summary, tuple(notes), ImportOptions(options.encoding, missing=options.missing))


def _lines(blocks: Sequence[str], progress: Progress) -> Lines:
    """Each line that holds more than a comment, with its number."""
    number = 0
    for block, share in progress.each(blocks):
        share.report(0, "Reading")
        for line in block.removesuffix("\n").split("\n"):
            number += 1
            text = line.strip()
            # A percent sign that touches a value is part of it.
            if "%" in text and (match := _BEFORE_COMMENT.match(text)) and text[match.end() : match.end() + 1].isspace():
                text = match[0].rstrip()
            if text and not text.startswith("%"):
                yield number, text


def _header(lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, text in lines:
        if text.lower() == "@data" and attributes:
            limits.check_columns(len(attributes))
            return attributes
        if match := _ATTRIBUTE.fullmatch(text):
            attributes.append(_attribute(match[1], match[2], line))
        elif not text.lower().startswith("@relation"):
            raise NbguiError(
                f"The ARFF header has {quoted(text)} on line {line}. "
                "Write @attribute with a name and a type for each column, and then @data."
            )
    raise NbguiError("The ARFF file has no @data line. Add it between the attributes and the rows.")


def _attribute(name: str, kind: str, line: int) -> _Attribute:
    name = cells.clean((_values(name, line)[0] or "") if name[0] in "'\"" else name)
    if kind.startswith("{") and kind.endswith("}"):
        return _Attribute(name, "category", [str(level or "") for level in _values(kind[1:-1].strip() or "?", line)])
    if declared := _TYPES.get(re.split(r"[^a-z]", kind.lower())[0]):
        return _Attribute(name, declared)
    raise NbguiError(
        f"Attribute {quoted(name)} on line {line} has the type {quoted(kind)}, which cannot be read. "
        "Use numeric, string, date, or a list of values in braces."
    )


def _values(text: str, line: int) -> list[str | None] | dict[int, str | None]:
    """A dense or sparse row. liac-arff only splits: its whole-file reader refuses dates and truncates integers."""
    import arff

    try:
        return arff._parse_values(text)
    except (arff.ArffException, ValueError, csv.Error):
        if not any(sign in text for sign in "'\"{}"):  # Weka also takes spaces and tabs between values
            return [value.strip() for value in text.split("," if "," in text else None)]
    if _WEIGHT.search(text):
        raise NbguiError(f"The row on line {line} has a weight, which cannot be used. Remove the weights in braces.")
    raise NbguiError(f"The values on line {line} cannot be told apart. Check its quotes, braces and backslashes.")


def _fill(attributes: Sequence[_Attribute], lines: Lines) -> np.ndarray:
    """Give each attribute its cells, and return each row's line."""
    starts: list[int] = []
    width = len(attributes)
    for row, (line, text) in enumerate(lines):
        values = _values(text, line)
        if isinstance(values, dict):
            if max(values, default=0) >= width:
                raise NbguiError(
                    f"The row on line {line} has the index {max(values)}, but the attributes run from 0 to "
                    f"{width - 1}. Correct the index."
                )
        elif len(values) != width and (len(values) < width or any(values[width:])):
            raise NbguiError(
                f"The row on line {line} has {len(values)} cells, but the header declares {width}. "
                "Write ? for a missing value, and put quotes around one that holds a comma."
            )
        for index, value in values.items() if isinstance(values, dict) else enumerate(values[:width]):
            attributes[index].rows.append(row)
            attributes[index].texts.append(value or "")
        starts.append(line)
        limits.check_cells(len(starts), width)
    if not starts:
        raise NbguiError("There are no rows below @data. Add some.")
    return np.array(starts)


def _column(attribute: _Attribute, lines: np.ndarray, marks: frozenset[str]) -> Column:
    index: dict[str, int] = {}
    codes = np.zeros(len(lines), dtype=np.int32)
    if len(attribute.rows) < len(lines):  # what a sparse row leaves out is 0, or the first value declared
        index["0" if attribute.declared == "number" else next(iter(attribute.levels), "")] = 0
    codes[attribute.rows] = [index.setdefault(text, len(index)) for text in attribute.texts]
    attribute.rows, attribute.texts = [], []
    column = replace(coded(attribute.name, codes, index, marks), declared=attribute.declared)
    if attribute.declared == "number":
        _refuse(column, column.strays, lines, "is no number. Correct it, or write ? for a missing value")
        return Column(column.name, column.numbers, declared="number")
    if attribute.declared == "category":
        allowed, spellings = set(map(cells.clean, attribute.levels)), column.coded[1]
        unknown = np.array([*(label not in allowed for label in spellings.labels), False]) & ~spellings.missing
        _refuse(column, unknown[column.values], lines, "is not a declared value. Correct it, or add it to the list")
    return column


def _refuse(column: Column, wrong: np.ndarray, lines: np.ndarray, cause: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        raise NbguiError(f"{quoted(column.text(row))} on line {lines[row]}, in column {quoted(column.name)}, {cause}.")

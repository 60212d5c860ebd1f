"""The numbers of an exercise, as they were typed. They may be unfinished or wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nbgui.data.cells import clean
from nbgui.errors import NbguiError

PRIOR = "prior"
SHOWN_ONLY = "shown only: "  # starts the value that marks an exported table as one that this layout cannot hold
MOST_CELLS = 100_000


@dataclass(frozen=True)
class GivenLine:
    value: str  # a category, or a parameter such as the mean
    cells: tuple[str, ...]  # one for each class

    @property
    def is_blank(self) -> bool:
        return not (self.value or any(self.cells))


@dataclass(frozen=True)
class GivenColumn:
    name: str
    lines: tuple[GivenLine, ...]


@dataclass(frozen=True)
class GivenNumbers:
    classes: tuple[str, ...]
    priors: tuple[str, ...]
    columns: tuple[GivenColumn, ...] = ()

    @classmethod
    def of(cls, classes: Sequence[str], priors: Sequence[str], rows: Iterable[Sequence[str]]) -> "GivenNumbers":
        """Each row is a column's name, a value and its cells. One without a name goes on with the column above."""
        names: dict[str, str] = {}
        lines: dict[str, list[GivenLine]] = {}
        width, key, rows = len(classes), "", list(rows)
        check_size(len(rows), width)
        for row in rows:
            name, value, *cells = _padded(row, width + 2)
            key = name.casefold() or key
            names.setdefault(key, name)
            lines.setdefault(key, []).append(GivenLine(value, tuple(cells)))
        columns = tuple(GivenColumn(names[key], tuple(found)) for key, found in lines.items())
        return cls(_padded(classes, width), _padded(priors, width), columns)

    def rows(self) -> list[list[str]]:
        return [[column.name, line.value, *line.cells] for column in self.columns for line in column.lines]


def check_size(lines: int, classes: int) -> None:
    if lines * classes > MOST_CELLS:
        raise NbguiError(
            f"These tables have {lines * classes:,} numbers, and given numbers are limited to {MOST_CELLS:,}. "
            "Leave out the columns with the most values."
        )


def tidied(text: str) -> str:
    return " ".join(clean(text).splitlines())


def _padded(texts: Sequence[str], length: int) -> tuple[str, ...]:
    return (*map(tidied, texts[:length]), *[""] * (length - len(texts)))

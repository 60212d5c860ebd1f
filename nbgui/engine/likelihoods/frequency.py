"""A column that says how many cases each row stands for."""

from dataclasses import dataclass

import numpy as np

from nbgui.data.column import Column
from nbgui.engine.likelihoods.common.base import Columns, Spec, Training
from nbgui.errors import NbguiError
from nbgui.messages import tr, tr_plural
from nbgui.wording import listed

_MOST_CASES = 1e15  # floats count exactly up to here
_LEAST_WEIGHT = 1e-100  # its square must not vanish


@dataclass(frozen=True)
class Frequency(Spec):
    """The kind of the column that holds the sample weights. It adds no term to the model."""

    kind = "frequency"
    title = tr("Frequency of the row")
    summary = tr("How many cases each row represents, or its weight. It is not used as evidence.")
    reads = "nothing"

    def fit(self, columns: Columns, training: Training) -> None:
        return None


def read_frequencies(column: Column, counted_rows: np.ndarray) -> np.ndarray:
    """Return each row's frequency, as integers if all are whole, and 0 outside ``counted_rows``.

    Bad ones raise ``NbguiError``.
    """
    numbers = np.where(counted_rows, column.numbers, 0)
    bad = np.flatnonzero(~(np.isfinite(numbers) & (numbers >= 0)))
    if len(bad):
        cells = [_cell_in_row(column.text(row), row + 1) for row in bad[:3]]
        raise NbguiError(
            tr_plural(
                "The frequencies in {column:quoted} must be numbers of 0 or more, but {count} is not: {cells}. "
                "Correct it, or give the column another type.",
                "The frequencies in {column:quoted} must be numbers of 0 or more, but {count} are not: {cells}. "
                "Correct them, or give the column another type.",
                len(bad),
                column=column.name,
                cells=listed([*cells, *bad[3:]], 3),
            )
        )
    if numbers.max(initial=0) > _MOST_CASES or numbers.sum() > _MOST_CASES:
        raise NbguiError(
            tr(
                "The frequencies in {column:quoted} add up to more than {most:g}. Divide them by a constant.",
                column=column.name,
                most=_MOST_CASES,
            )
        )
    numbers[numbers < _LEAST_WEIGHT] = 0
    if counted_rows.any() and not numbers.any():
        raise NbguiError(
            tr(
                "Every frequency in {column:quoted} is 0, so there is no case. Give the column another type.",
                column=column.name,
            )
        )
    return numbers if (numbers % 1).any() else numbers.astype(np.int64)


def _cell_in_row(text: str, row: int) -> str:
    """Name a cell by its text and row, for a message."""
    return tr("{text:quoted} in row {row:d}", text=text, row=row) if text else tr("a blank in row {row:d}", row=row)

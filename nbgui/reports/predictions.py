"""A table with its predictions: the input's columns, the prediction, each class's probability and the notes."""

import math
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path

import numpy as np

from nbgui.data.cells import is_code, number_text
from nbgui.data.column import TIME_UNIT, Column
from nbgui.data.infer.kinds import holds_numbers
from nbgui.data.naming import distinct_names
from nbgui.data.table import Table
from nbgui.engine.prediction import Predictions
from nbgui.progress import SILENT, Progress
from nbgui.reports.grid import Cell, Grid, class_headers, text_ranks
from nbgui.reports.spreadsheet import csv_field, safe_field, write_csv
from nbgui.reports.xlsx import Value, date_if_exact, number_if_exact, wants_xlsx, write_xlsx
from nbgui.wording import percent

_CELLS_A_BLOCK = 200_000

Writer = Callable[[slice], list[str]]  # one column's CSV fields in some rows


def prediction_headers(table: Table, predictions: Predictions) -> list[str]:
    """Scripts look for the added names, so an input column that has one gives way: ``notes (2)``."""
    added = ["prediction", *(f"P({name})" for name in predictions.model.classes), "notes"]
    return [*distinct_names([*added, *table.names])[len(added) :], *added]


def predictions_grid(table: Table, predictions: Predictions) -> Grid:
    headers = prediction_headers(table, predictions)
    posterior, inputs, last = predictions.posterior, len(table.columns), len(headers) - 1

    def cell(row: int, column: int) -> Cell:
        if column < inputs:
            source = table.columns[column]
            known = source.spellings is None and not source.missing[row]
            return Cell(source.text(row), float(source.values[row]) if known else None)
        if column == last:
            return Cell(predictions.row_note(row), tone="warning" if posterior.undecided[row] else "muted")
        if posterior.undecided[row]:
            return Cell()
        if column == inputs:
            return Cell(predictions.label(row), tone="strong", label=int(posterior.winners[row]))
        share = float(posterior.probabilities[row, column - inputs - 1])
        return Cell(percent(share), share)

    def sort_keys(column: int) -> np.ndarray:
        if column < inputs:
            source = table.columns[column]
            if source.spellings is None:
                return source.values
            return text_ranks([*source.spellings.labels, ""])[source.values]
        if column == last:
            return text_ranks(_notes(predictions, slice(0, len(table)), str))
        keys = posterior.winners if column == inputs else posterior.log_probabilities[:, column - inputs - 1]
        return np.where(posterior.undecided, np.nan, keys)

    return Grid(headers, len(table), cell, class_headers(inputs + 1, range(len(predictions.model.classes))), sort_keys)


def export_predictions(table: Table, predictions: Predictions, path: Path, progress: Progress = SILENT) -> None:
    """An Excel workbook if the name ends in ``.xlsx``, else CSV."""
    if wants_xlsx(path):
        write_xlsx(prediction_headers(table, predictions), _sheet_rows(table, predictions), len(table), path, progress)
    else:
        predictions_to_csv(table, predictions, path, progress)


def _sheet_rows(table: Table, predictions: Predictions) -> Iterator[tuple[Value, ...]]:
    posterior = predictions.posterior
    classes = [*map(number_if_exact, predictions.model.classes), ""]
    numeric = [holds_numbers(column) for column in table.columns]
    step = max(_CELLS_A_BLOCK // (len(numeric) + len(classes)), 100)
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        shares = posterior.probabilities[rows].astype(object)
        shares[posterior.undecided[rows]] = ""
        yield from zip(
            *map(_sheet_values, table.take(rows).columns, numeric),
            [classes[winner] for winner in posterior.winners[rows].tolist()],
            *shares.T.tolist(),
            _notes(predictions, rows, str),
            strict=True,
        )


def _sheet_values(column: Column, numeric: bool) -> list[Value]:
    texts = map(column.text, range(len(column)))
    if not numeric:
        return [*map(date_if_exact, texts)]
    is_time = column.info.unit == TIME_UNIT
    return [
        (timedelta(hours=number) if is_time and 0 <= number < 1e6 else number)
        if math.isfinite(number) and not is_code(text)
        else text
        for number, text in zip(column.numbers.tolist(), texts, strict=True)
    ]


def predictions_to_csv(table: Table, predictions: Predictions, path: Path, progress: Progress = SILENT) -> None:
    """A file that is safe to open in a spreadsheet."""
    write_csv(csv_blocks(table, predictions, safe_field, progress), path)


def csv_blocks(
    table: Table, predictions: Predictions, field: Callable[[str], str] = csv_field, progress: Progress = SILENT
) -> Iterator[str]:
    """CSV text, many rows at a time. It is built by columns, so that each distinct text is quoted once."""
    posterior, classes = predictions.posterior, predictions.model.classes
    writers: list[Writer] = [
        *(_column_writer(column, field) for column in table.columns),
        _coded_writer(posterior.winners, [*map(field, classes)]),
        *(_share_writer(posterior.probabilities[:, label], posterior.undecided) for label in range(len(classes))),
        lambda rows: _notes(predictions, rows, field),
    ]
    yield ",".join(map(field, prediction_headers(table, predictions))) + "\n"
    step = max(_CELLS_A_BLOCK // len(writers), 100)
    for start in range(0, len(table), step):
        progress.report(start / len(table), "Writing")
        columns = [write(slice(start, start + step)) for write in writers]
        yield "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _column_writer(column: Column, field: Callable[[str], str]) -> Writer:
    if column.spellings is not None:
        return _coded_writer(column.values, [*map(field, column.spellings.labels)])

    def write(rows: slice) -> list[str]:
        distinct, codes = np.unique(column.values[rows], return_inverse=True)
        fields = np.array([*map(number_text, distinct.tolist())], dtype=object)
        fields[np.isnan(distinct)] = ""
        fields[np.isneginf(distinct)] = field("-inf")
        return fields[codes].tolist()

    return write


def _coded_writer(codes: np.ndarray, fields: list[str]) -> Writer:
    lookup = np.array([*fields, ""], dtype=object)
    return lambda rows: lookup[codes[rows]].tolist()


def _share_writer(shares: np.ndarray, undecided: np.ndarray) -> Writer:
    def write(rows: slice) -> list[str]:
        fields = [*map(repr, shares[rows].tolist())]
        for row in np.flatnonzero(undecided[rows]).tolist():
            fields[row] = ""
        return fields

    return write


def _notes(predictions: Predictions, rows: slice, field: Callable[[str], str]) -> list[str]:
    """Rows that skip the same columns share a note, which is worded once."""
    posterior = predictions.posterior
    flagged = np.flatnonzero(predictions.flagged[rows])
    indices = flagged + rows.start
    unusual = posterior.undecided[indices] | posterior.tied[indices]
    patterns = np.column_stack(
        [unusual, *(statuses[indices] for statuses in (*predictions.skipped.values(), *predictions.outside.values()))]
    )
    notes = [""] * len(predictions.flagged[rows])
    worded: dict[object, str] = {}
    for row, pattern in zip(flagged.tolist(), patterns, strict=True):
        key = row if pattern[0] else pattern.tobytes()
        if key not in worded:
            worded[key] = field(predictions.row_note(rows.start + row))
        notes[row] = worded[key]
    return notes

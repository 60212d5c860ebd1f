"""Rows that reach an export as they are, without the cleaning of the workbench's reader."""

from unittest.mock import patch

import openpyxl
import pytest
from numpy.testing import assert_allclose

from nbgui.engine.prediction import predict
from nbgui.export import export_model, workbook
from tests.export import engines, runners
from tests.tables import table_of

each_door = pytest.mark.parametrize("door", engines.ENGINES)
each_database = pytest.mark.parametrize("database", engines.DATABASES)


def selected(database, model, columns, folder, types=None):
    """Return a record for each row that the exported SQL selects. A column holds texts unless it has a type."""
    export_model(model, folder / "model.sql", dialect=database)
    rows = list(zip(*columns.values(), strict=True))
    types = dict.fromkeys(columns, "TEXT") | (types or {})
    header, found = runners.selected(database, (folder / "model.sql").read_text("utf-8"), types, rows)
    assert header[-1] == "prediction_notes"
    return [dict(zip(header, row, strict=True)) for row in found]


def pasted(model, columns, folder):
    """Paste columns with their names into Cases, and return a record for each recalculated row."""
    engines.require("libreoffice")
    count = len(next(iter(columns.values())))
    with patch.object(workbook, "_SPARE_ROWS", count):
        export_model(model, path := folder / "model.xlsx")
    book = openpyxl.load_workbook(path)
    for at, (name, values) in enumerate(columns.items(), engines.first_yellow(book["Cases"])):
        for line, value in enumerate([name, *values], 1):
            book["Cases"].cell(line, at, value).number_format = "General"  # a paste brings its own format
    book.save(path)
    header, *rows = openpyxl.load_workbook(engines.recalculated([path])[0], data_only=True)["Cases"].values
    assert header[-1] == "prediction_notes"
    return [dict(zip(header, row, strict=True)) for row in rows[:count]]


def answered(door, model, columns, folder):
    if door == "libreoffice":
        return pasted(model, columns, folder)
    if door != "browser":
        return selected(door, model, columns, folder)
    export_model(model, path := folder / "model.html")
    queries = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    found = engines.explained([path], [queries])[0]
    return [each | {f"P({name})": share for name, share in each["posterior"].items()} for each in found]


def notes_of(records):
    return [record["prediction_notes"] or "" for record in records]


def assert_as_in_a_file(records, model, columns):
    wanted = predict(model, table_of(**columns))
    found = [[record[f"P({name})"] for name in model.classes] for record in records]
    assert_allclose([[*map(float, row)] for row in found], wanted.posterior.probabilities, atol=1e-7)
    assert [record["prediction"] for record in records] == [*map(wanted.label, range(len(records)))]

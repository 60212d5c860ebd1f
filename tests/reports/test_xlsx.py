"""Exported workbooks, read back with openpyxl."""

import math
from datetime import datetime, timedelta

import openpyxl
import pytest

from nbgui.data.io.read import read_text
from nbgui.engine.prediction import predict
from nbgui.errors import Cancelled, NbguiError
from nbgui.progress import Progress
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.predictions import list_for_scripts
from nbgui.reports.spreadsheet import export_grid
from tests.tables import learn, table_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.XLSX"


def read(path):
    with path.open("rb") as file:
        rows = list(openpyxl.load_workbook(file).active)
    assert all(cell.data_type in "sn" and not cell.hyperlink for row in rows for cell in row)
    return [[cell.value for cell in row] for row in rows]


def test_text_stays_text(path):
    words = ["=1+1", "{=A1}", "+49", "-x", "@a", "007", "1.10", "1e5", "https://example.org", "<r>a&b</r>", "1" * 16]
    export_grid(Grid.of(["=h"], [[Cell(word)] for word in words]), path)
    assert read(path) == [["=h"], *([word] for word in words)]


def test_numbers_stay_numbers(path):
    export_grid(Grid.of(list("abcd"), [[Cell("1/8", 0.125), Cell("−∞", -math.inf), Cell(), Cell("-5")]]), path)
    assert read(path)[1] == [0.125, "−∞", None, -5]


def test_dates_and_times_stay_so(path):
    model, _ = learn(table_of(c="r g", y="a b"))
    table = read_text("c,day,at,took\nr,2024-03-01,2024-03-01 08:30:00,25:30\ng,2024-02-30,1850-01-01,1:00\n").table
    list_for_scripts(table, predict(model, table)).export(path)
    with path.open("rb") as file:
        _, first, second = (row[1:4] for row in openpyxl.load_workbook(file).active.values)
    assert first == (datetime(2024, 3, 1), datetime(2024, 3, 1, 8, 30), timedelta(hours=25.5))
    assert second == ("2024-02-30", "1850-01-01", timedelta(hours=1))


def test_predictions(path):
    model, _ = learn(table_of(c="r r g g", d="x x x z", y="=a =a =a b"), alpha=0)
    table = read_text("c;d;w;code\ng;z;1,50;007\nr;z;;12\n?;?;-2;12\n").table
    list_for_scripts(table, predict(model, table)).export(path)
    header, *rows = read(path)
    assert header == ["c", "d", "w", "code", "prediction", "P(=a)", "P(b)", "notes"]
    assert rows[0] == ["g", "z", 1.5, "007", "b", 0, 1, None]
    assert rows[1][2:7] == [None, "12", None, None, None]
    assert rows[2][2:7] == [-2, "12", "=a", pytest.approx(0.75), pytest.approx(0.25)]


@pytest.mark.parametrize(
    ("columns", "rows", "text", "message"),
    [(1, 1_048_576, "", "1,048,576 rows"), (16_385, 1, "", "16,385 columns"), (1, 1, "x" * 32_768, "32,768 char")],
    ids=["rows", "columns", "cell"],
)
def test_excels_limits_are_named(path, columns, rows, text, message):
    path.write_text("old")
    with pytest.raises(NbguiError, match=message):
        export_grid(Grid(["h"] * columns, rows, lambda row, column: Cell(text)), path)
    assert path.read_text() == "old"


def test_a_cancelled_export_leaves_nothing(path):
    def stop(fraction, message):
        raise Cancelled

    with pytest.raises(Cancelled):
        export_grid(Grid.of(["h"], [[Cell("a")]]), path, Progress(stop))
    assert not list(path.parent.iterdir())


def test_the_suffix_chooses_the_format(path):
    grid = Grid.of(["h"], [[Cell("a")]])
    export_grid(grid, path.with_suffix(".csv"))
    assert path.with_suffix(".csv").read_text(encoding="utf-8-sig") == "h\na\n"
    with pytest.raises(NbguiError, match="xlsx or"):
        export_grid(grid, path.with_suffix(".ods"))

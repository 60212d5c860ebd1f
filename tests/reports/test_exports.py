import csv
import io
import math

import pytest

from nbgui.engine.prediction import predict
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.predictions import list_for_scripts
from nbgui.reports.spreadsheet import grid_to_csv, safe_text
from tests.tables import learn, table_of


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "-inf"])
def test_formulas_become_text(text):
    assert safe_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-5", "+1.5e-3", "-.5", "a=b", "<=50K", ""])
def test_the_rest_stays(text):
    assert safe_text(text) == text


def test_a_grid_is_saved_with_its_numbers_in_full(tmp_path):
    rows = [[Cell('a,"b"\nc'), Cell("2/9", 2 / 9)], [Cell("=x"), Cell("−3", -3)], [Cell("é"), Cell("−∞", -math.inf)]]
    grid_to_csv(Grid.of(["@name", "p"], rows), tmp_path / "g.csv")
    assert read(tmp_path / "g.csv") == [["'@name", "p"], ['a,"b"\nc', repr(2 / 9)], ["'=x", "-3"], ["é", "−∞"]]


@pytest.fixture
def predicted():
    model, _ = learn(table_of(c="r r g g", d="x x x z", y="=a =a =a b"), alpha=0)
    table = table_of(c="g r ? new", d="z z x ?", notes=[-1.5, math.nan, 10, 2], prediction=['"q"', "a,b", "", "-x"])
    return table, predict(model, table)


def test_predictions_as_csv(predicted, tmp_path):
    header, *rows = csv.reader(io.StringIO("".join(list_for_scripts(*predicted).csv_blocks())))
    assert header == ["c", "d", "notes (2)", "prediction (2)", "prediction", "P(=a)", "P(b)", "notes"]
    assert rows[:3] == [
        ["g", "z", "-1.5", '"q"', "b", "0.0", "1.0", ""],
        ["r", "z", "", "a,b", "", "", "", "undecided: every class is ruled out by c and d"],
        ["?", "x", "10", "", "=a", "1.0", "0.0", "missing: c"],
    ]
    assert (float(rows[3][5]), rows[3][7]) == (pytest.approx(0.75, rel=1e-15), "missing: d; unseen: c")
    list_for_scripts(*predicted).export(tmp_path / "p.csv")
    saved = read(tmp_path / "p.csv")
    assert (saved[1][2], saved[4][3:5]) == ("-1.5", ["'-x", "'=a"])


def test_rows_keep_their_notes_across_blocks():
    model, _ = learn(table_of(c="r r g", y="a a b"))
    table = table_of(c="r ? new " * 30_000)
    rows = list(csv.DictReader(io.StringIO("".join(list_for_scripts(table, predict(model, table)).csv_blocks()))))
    assert [row["notes"] for row in rows] == ["", "missing: c", "unseen: c"] * 30_000


def test_predictions_as_a_grid(predicted):
    grid = list_for_scripts(*predicted).grid()
    assert [cell.text for cell in grid.row(3)][2:7] == ["2", "-x", "=a", "75.0%", "25.0%"]
    assert grid.order(2).tolist() == [0, 3, 2, 1]
    assert grid.order(5, descending=True).tolist() == [2, 3, 0, 1]
    assert grid.order(7).tolist() == [2, 3, 1, 0]

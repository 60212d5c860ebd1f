"""Rarer spellings of the faults that the reader repairs, and what only looks like them."""

import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from nbgui import NaiveBayes
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file, read_text
from nbgui.engine.prediction import predict
from nbgui.project.file import Project, load_project, save_project
from nbgui.project.opening import open_file, open_text
from nbgui.project.repairs import repairs_of, with_repair_switched
from nbgui.project.trained import train_state

CASES = "name,a,b,y\nAnn,1,10,p\nBo,2,20,q\nCy,3,30,p\nDi,4,40,q\nEd,10,50,p\n"
AGES = "age,y\n" + "".join(f"{age},{'pq'[age > 45]}\n" for age in range(20, 70, 2))


@pytest.mark.parametrize(
    "foot",
    [
        "All,20,150,",
        "Σ,20,150,",
        "Ø,4,30,",
        "Min,1,10,\nMax,10,50,\nMean,4,30,\nStd. dev.,3.54,15.8,",
        ",20,150,Total\n,3,30,Median\n,5,5,Count",
    ],
)
def test_rows_that_sum_up_the_cases_are_left_out(foot):
    assert len(read_text(CASES + foot).table) == 5


@pytest.mark.parametrize("last", ["Max,10,50,q", "All,7,12,", "Min,2,30,\nMax,3,40,"])
def test_a_case_with_such_a_name_stays_and_nothing_is_asked(last):
    assert len(read_text(CASES + last).table) == 6 + last.count("\n")


@pytest.mark.parametrize(
    ("plain", "odd", "read"),
    [("{}", "65+", 65), ("{}", "\u202a12\u202c", 12), ("SEK {}", "SEK -", 0), ("₱{}", "₱ -", 0), ("{} Ft", "- Ft", 0)],
)
def test_a_column_keeps_its_numbers(plain, odd, read):
    cells = [*map(plain.format, range(20, 32)), *[odd] * 4]
    table = read_text("x,y\n" + "".join(f"{cell},a\n" for cell in cells)).table
    assert table["x"].numbers.tolist() == [*range(20, 32), *[read] * 4]


@pytest.mark.parametrize(
    ("code", "times", "is_a_gap"), [(-99, 2, True), (-1, 2, True), (-99, 1, False), (99, 2, False)]
)
def test_a_code_that_only_the_queries_repeat_is_a_gap(code, times, is_a_gap):
    model = train_state(open_text(AGES).state.with_target("y")).model
    queries = read_text("age,z\n30,a\n" + f"{code},a\n" * times, ImportOptions(header_row=1)).table
    assert np.allclose(predict(model, queries).posterior.probabilities[-1], [13 / 25, 12 / 25]) == is_a_gap


def test_merged_cells_of_an_ods_have_the_value(tmp_path):
    def cell(text, **spans):
        made = TableCell(valuetype="string", **spans)
        made.addElement(P(text=text))
        return made

    rows = [
        [cell("soil"), cell("crop")],
        [cell("loam"), cell("oats", numberrowsspanned=2)],
        [cell("clay"), CoveredTableCell()],
        [cell("sand"), TableCell()],
    ]
    sheet = Table(name="Trial")
    sheet.addElement(TableRow(numberrowsrepeated=2))
    sheet.lastChild.addElement(TableCell())
    for cells in rows:
        sheet.addElement(TableRow())
        for each in (TableCell(numbercolumnsrepeated=2), *cells):
            sheet.lastChild.addElement(each)
    book = OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "t.ods")
    assert [*map(read_file(tmp_path / "t.ods").table["crop"].text, range(3))] == ["oats", "oats", ""]


def test_the_codes_and_the_weighting_of_an_spss_file_can_be_undone(tmp_path):
    frame = pd.DataFrame({"age": [20.0, 99, 40, 35], "w": [2, np.nan, 0.5, 1], "y": [*"abab"]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels={"age": {99: "Refused"}})
    data = bytearray((tmp_path / "t.sav").read_bytes())
    data[76:80] = struct.pack("<i", 2)  # the header's weight_index
    (tmp_path / "t.sav").write_bytes(data)
    state = open_file(tmp_path / "t.sav").state.with_target("y")
    assert_array_equal(state.table["age"].numbers, [20, np.nan, 40, 35])
    save_project(Project(state, train_state(state).model), tmp_path / "p.nbgui")
    state = load_project(tmp_path / "p.nbgui").state
    for repair in repairs_of(state):
        state = with_repair_switched(state, repair)
    assert not train_state(state).model.frequency
    for table in (state.table, read_file(tmp_path / "t.sav", state.source.options).table):
        assert_allclose([table["age"].numbers, table["w"].numbers], [frame["age"], frame["w"]])
    state = with_repair_switched(state, repairs_of(state)[0])
    assert train_state(state).model.frequency == "w"


def test_a_model_of_an_array_takes_its_queries_as_they_are():
    ages = np.arange(20.0, 70, 2)[:, None]
    model = NaiveBayes().fit(ages, ages[:, 0] > 45)
    assert_allclose(model.predict_proba([[-99], [-99]])[:1], model.predict_proba([[-99]]))

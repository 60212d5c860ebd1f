"""SPSS and Stata files give their labels, gaps and dates. pandas writes the Stata files, with code of its own."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from nbgui.data.infer.kinds import guess_kind
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file
from nbgui.errors import Cancelled, NbguiError
from nbgui.progress import Progress
from tests.data.io.test_forms import texts

LABELS = {1: "Low", 2: "Mid", 3: "High", 9: "Refused"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "misnamed.csv"


def sav(path, columns, **settings):
    pyreadstat.write_sav(pd.DataFrame(columns), path, **settings)
    return read_file(path)


@pytest.mark.parametrize("packing", [{}, {"compress": True}, {"row_compress": True}])
def test_labels_and_declared_gaps(path, packing):
    reading = sav(
        path,
        {"q": [3, 1, 9, None], "pay": [1.234, -8, -2, 2.5], "sex": ["m", "f", "x", ""], "town": ["Köln", "", "a", "b"]},
        column_labels={"q": "How much?"},
        variable_value_labels={"q": LABELS, "sex": {"m": "Male", "f": "Female"}},
        missing_ranges={"q": [9], "pay": [{"lo": -9, "hi": -1}], "sex": ["x"]},
        **packing,
    )
    assert [*map(texts, reading.table.columns)] == [
        ["High", "Low", "", ""],
        ["1.234", "", "", "2.5"],
        ["Male", "Female", "", ""],
        ["Köln", "", "a", "b"],
    ]
    info = reading.table["q"].info
    assert (info.description, info.order[:3]) == ("How much?", ("Low", "Mid", "High"))
    assert not reading.notes


def test_a_portable_file(path):
    pyreadstat.write_por(pd.DataFrame({"W": [1.5, None], "Y": ["a", "b"]}), path)
    assert [*map(texts, read_file(path).table.columns)] == [["1.5", ""], ["a", "b"]]


def test_partly_labelled_columns(path):
    reading = sav(
        path,
        {"age": [20, 31, 45, 99], "most": [1, 2, 3, 4], "twins": [1, 2, 3, 3]},
        variable_value_labels={"age": {99: "Refused"}, "most": LABELS, "twins": {1: "Other", 2: "Other", 3: "N/A"}},
    )
    assert texts(reading.table["age"]) == ["20", "31", "45", ""] and "99 is “Refused”" in reading.notes[0].text
    assert texts(reading.table["most"]) == ["Low", "Mid", "High", "4"]
    assert reading.table["twins"].categories()[1] == ("N/A", "Other (1)", "Other (2)")
    table = read_file(path, ImportOptions(missing=("99", "2", "high"))).table
    assert (table["age"].missing.tolist(), table["most"].missing.tolist()) == ([0, 0, 0, 1], [0, 1, 1, 0])


def test_only_a_labelled_code_apart_from_the_rest_is_a_gap(path):
    labels = {"scale": {1: "Never", 5: "Always"}, "age": {99: "Refused"}, "top": {99: "99 or more"}}
    ages = [20, 21, 22, 23, 99]
    table = sav(path, {"scale": [1, 2, 3, 4, 5], "age": ages, "top": ages}, variable_value_labels=labels).table
    assert [column.missing.sum() for column in table.columns] == [0, 1, 0]
    assert not read_file(path, ImportOptions(as_written=("codes:age",))).table["age"].missing.any()


def test_nominal_codes_are_categories(path):
    codes = [*range(11, 41)] * 5
    table = sav(path, {"a": codes, "b": codes}, variable_measure={"a": "nominal", "b": "scale"}).table
    assert [*map(guess_kind, table.columns)] == ["categorical", "gaussian"]


def test_spss_dates_and_durations(path):
    columns = {"day": [datetime.date(2024, 3, 1), None], "took": [91_800.0, 60.0]}
    table = sav(path, columns, variable_format={"took": "TIME8"}).table
    assert texts(table["day"]) == ["2024-03-01", ""]
    assert table["took"].numbers.tolist() == pytest.approx([25.5, 1 / 60])


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata(path, version):
    when = pd.to_datetime(["2024-07-01", None])
    frame = pd.DataFrame({"w": np.float32([0.1, np.nan]), "q": [3, 1], **dict.fromkeys(["tc", "td", "tm", "tq"], when)})
    dates = {name: name for name in frame.columns[2:]}
    frame.to_stata(path, version=version, write_index=False, convert_dates=dates, value_labels={"q": LABELS})
    expected = [["0.1", ""], ["High", "Low"], *[["2024-07-01", ""]] * 4]
    assert [*map(texts, read_file(path).table.columns)] == expected


def test_statas_extended_missing_values(path):
    frame = pd.DataFrame({"q": [1, "a", 2]})
    labels = {"q": {1: "Low", 2: "Mid", "a": "Refused"}}
    pyreadstat.write_dta(frame, path, missing_user_values={"q": ["a"]}, variable_value_labels=labels)
    assert texts(read_file(path).table["q"]) == ["Low", "", "Mid"]


def test_a_file_that_is_cut_short_is_refused(path):
    sav(path, {"w": np.arange(500) / 7})
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(NbguiError, match="SPSS file cannot be read"):
        read_file(path)


@pytest.mark.filterwarnings("error")
def test_reading_can_be_cancelled(path, capfd):
    def stop(fraction, message):
        if fraction > 0.3:
            raise Cancelled

    sav(path, {"w": np.arange(500) / 7})
    with pytest.raises(Cancelled):
        read_file(path, progress=Progress(stop))
    assert not capfd.readouterr().err

import pandas as pd
import pyreadstat
import pytest

from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file


def transport(tmp_path, columns, **settings):
    pyreadstat.write_xport(pd.DataFrame(columns), tmp_path / "table.xpt", **settings)
    return tmp_path / "table.xpt"


@pytest.mark.parametrize("version", [5, 8])
def test_labels_gaps_and_codes(tmp_path, version):
    columns = {"plot": ["007", "012", ""], "height": [82.2, None, 0.1]}
    table = read_file(
        transport(tmp_path, columns, column_labels={"height": "In cm"}, file_format_version=version)
    ).table
    assert [tuple(table.row(row).values()) for row in range(3)] == [("007", "82.2"), ("012", ""), ("", "0.1")]
    assert table["height"].info.description == "In cm"


@pytest.mark.parametrize(
    ("shown", "stored", "text"),
    [
        ("DATE9.", 366, "1961-01-01"),
        ("YYMMDD10.", -1, "1959-12-31"),
        ("MMDDYYS10.", 31, "1960-02-01"),
        ("E8601DA10.", 31, "1960-02-01"),
        ("DATETIME20.", 90_000, "1960-01-02 01:00:00"),
        ("TIME8.", 5400, "1:30:00"),
        ("DOLLAR8.", 366, "366"),
        ("TIMEPT.", 3, "3"),
    ],
)
def test_dates_count_from_1960(tmp_path, shown, stored, text):
    path = transport(tmp_path, {"when": [float(stored)]}, variable_format={"when": shown})
    assert read_file(path).table["when"].text(0) == text


def test_the_encoding_of_a_transport_file_is_guessed(tmp_path):
    path = transport(tmp_path, {"town": ["Besan#on", "Orl%ans"]})
    path.write_bytes(path.read_bytes().replace(b"n#o", b"n\xe7o").replace(b"l%a", b"l\xe9a"))
    assert [read_file(path).table["town"].text(row) for row in (0, 1)] == ["Besançon", "Orléans"]


@pytest.mark.parametrize("version", [5, 8])
def test_data_sets_are_chosen_like_sheets(tmp_path, version):
    first = transport(tmp_path, {"a": [1.5, 2.5]}, table_name="ONE", file_format_version=version).read_bytes()
    path = transport(tmp_path, {"b": ["x", "y", "z"]}, table_name="TWO", file_format_version=version)
    path.write_bytes(first + path.read_bytes()[240:])  # the library's header stands once
    reading = read_file(path)
    assert (reading.sheets, reading.table["a"].numbers.tolist()) == (("ONE", "TWO"), [1.5, 2.5])
    assert len(read_file(path, ImportOptions(sheet="two")).table["b"]) == 3

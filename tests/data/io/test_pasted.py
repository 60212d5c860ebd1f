"""What Excel and LibreOffice put on the clipboard: cells as shown, with tabs between them."""

import pytest

from nbgui.data.io.read import read_cells, read_text
from tests.data.io.test_forms import COMMAS, assert_clean, texts, written

FORMS = {
    "Excel on Windows": written("\t").replace("\n", "\r\n"),
    "Excel on a Mac": written("\t").replace("\n", "\r").rstrip(),
    "LibreOffice in German": written("\t", COMMAS),
    "currency": written("\t", [f" {price} € " for price in COMMAS]),
    "a selection larger than the table": "\t" * 4 + "\n\t" + written("\t", end="\t").replace("\n", "\n\t") + "\t" * 3,
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_form(text):
    table = read_text(text).table
    assert len(table.columns) == 3
    assert_clean(table)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('c\ty\r\n"two\nlines"\ta\r\n5" disk\tb\r\n', ["two\nlines", '5" disk']),
        ("c\ty\r\nSmith, J; Lee, K\ta\r\nRay, M; Fox, B\t\r\n", ["Smith, J; Lee, K", "Ray, M; Fox, B"]),
        ("c\r\n1,5\r\n2,25\r\n", ["1.5", "2.25"]),
        ("c\r\nlight rain\r\nsun\r\n", ["light rain", "sun"]),
    ],
)
def test_cells(text, cells):
    assert texts(read_text(text).table["c"]) == cells


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('"Hi\ta\r\nb\tc\r\n', [['"Hi', "a"], ["b", "c"]]),
        ('"Hi" she said\ta\n"5 ft\t5" disk', [['"Hi" she said', "a"], ['"5 ft', '5" disk']]),
        ('"two\nlines"\t"a ""b"""\n', [["two\nlines", 'a "b"']]),
        ("007\tNA\t\n\n1,5\n", [["007", "NA", ""], [""], ["1,5"]]),
        ("\n", [[""]]),
        ("", []),
    ],
)
def test_a_block_for_the_grid(text, rows):
    assert read_cells(text) == rows

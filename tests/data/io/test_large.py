"""Long texts, in blocks made small, and random tables in random dialects."""

import csv
import io
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbgui.data.io import decoding
from nbgui.data.io.read import read_file, read_text
from nbgui.errors import Cancelled, NbguiError
from nbgui.notes import texts_of
from nbgui.progress import Progress

ROWS = 1500
LATE = 1400  # a row beyond those that the reader plans from


@contextmanager
def in_blocks(size):
    with mock.patch.object(decoding, "BLOCK", size):
        yield


def table_text(late=None, separator=",", decimal="."):
    rows = [f"{row * 7}|{row}{decimal}25|{['012', '12', 'TRUE'][row % 3]}" for row in range(ROWS)]
    rows[LATE] = rows[LATE] if late is None else late
    return "\n".join(["n|x|c", *rows, ""]).replace("|", separator)


def read_large(text):
    with in_blocks(4000):
        return read_text(text)


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ".")])
def test_numbers_and_codes_keep_their_spelling(separator, decimal):
    table = read_large(table_text(None, separator, decimal)).table
    assert table["x"].text(LATE) == "1400.25"
    assert table["x"].numbers.tolist() == [row + 0.25 for row in range(ROWS)]
    assert [table["c"].text(row) for row in range(3)] == ["012", "12", "TRUE"]


@pytest.mark.parametrize(
    ("late", "cells", "noted"),
    [
        ("007|1.5|12", ["007", "1.5", "12"], None),
        ("12345678901234567|1.5|12", ["12345678901234567", "1.5", "12"], None),
        ("1|0.00000000000000000012|12", ["1", "0.00000000000000000012", "12"], None),
        ("1|oops|12", ["1", "oops", "12"], "line 1402"),
        ("1|NA|NA", ["1", "NA", "NA"], "read as missing in “c”"),
        ('1|"1,250.5"|12', ["1", "1250.5", "12"], "1250.5"),
        ('1|2|"a,""b""\nc"', ["1", "2", 'a,"b"\nc'], None),
        ('1|2|"' + "a\n" * 5000 + 'b"', ["1", "2", "a\n" * 5000 + "b"], None),
        ("1|2|5'10\"", ["1", "2", "5'10\""], None),
        ("1|2", ["1", "2", ""], "line 1402"),
        ("||\n1|2|12", ["1", "2", "12"], "line 1402"),
        ("n|x|c\n1|2|12", ["1", "2", "12"], "line 1402"),
    ],
    ids=range(12),
)
def test_late_surprises(late, cells, noted):
    reading = read_large(table_text(late))
    assert len(reading.table) == ROWS
    assert list(reading.table.row(LATE).values()) == cells
    assert noted is None or noted in " ".join(texts_of(reading.notes))


def test_late_thousands_dot():
    assert read_large(table_text("1.000|2,5|12", ";", ",")).table["n"].numbers[LATE] == 1000


@pytest.mark.parametrize("late", ["1|2|3|4", '1|2|"a'])
def test_late_faults_name_their_line(late):
    with pytest.raises(NbguiError, match="line 1403"):
        read_large(table_text(late).replace("TRUE", '"two\nlines"', 1))


@pytest.mark.xfail(strict=True, reason="chardet weighs the first 16 KB, and takes these digits for Thai")
def test_late_accent_decides_the_encoding(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(table_text("1|2|Besançon").encode("cp1252"))
    reading = read_file(path)
    assert reading.table["c"].text(LATE) == "Besançon"
    assert "Windows-1252, which gives “Besançon”" in reading.notes[0].text


def test_progress_and_cancelling(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(table_text())
    seen = []

    def cancel(fraction, message):
        if fraction > 0.5:
            raise Cancelled

    with in_blocks(2000):
        read_file(path, progress=Progress(lambda fraction, message: seen.append(fraction)))
        with pytest.raises(Cancelled):
            read_file(path, progress=Progress(cancel))
    assert seen == sorted(seen) and seen[-1] == pytest.approx(1)


WORDS = st.text("abÄé ,;|\t\"'\n", max_size=60).map(lambda text: f"w{text}z")
AMOUNTS = st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)
ROW = st.tuples(AMOUNTS, WORDS | st.just(""), st.sampled_from(["007", "7", "None"]), AMOUNTS | st.none())


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(ROW, min_size=2, max_size=30),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), (" ", ",")]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.booleans(),
    trailing=st.booleans(),
    block=st.sampled_from([None, 300]),
)
def test_random_tables_in_random_dialects(rows, separator, marks, line_end, quoting, title, trailing, block):
    def spell(cell):
        if isinstance(cell, float):
            return f"{cell:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})
        return cell

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([["A title"], []] * title)
    writer.writerows([*map(spell, row), *[""] * trailing] for row in [("x", "word", "code", "z"), *rows])
    if block:
        with in_blocks(block):
            table = read_text(text.getvalue()).table
    else:
        table = read_text(text.getvalue()).table
    x, words, codes, z = zip(*rows, strict=True)
    assert table.names == ("x", "word", "code", "z")
    np.testing.assert_array_equal(table["x"].as_written.numbers, x)  # a repeated 9999999.99 is a code
    np.testing.assert_array_equal(table["z"].as_written.numbers, np.array(z, dtype=float))
    assert [(table["word"].as_written.text(row), table["code"].text(row)) for row in range(len(rows))] == [
        *zip(words, codes, strict=True)
    ]

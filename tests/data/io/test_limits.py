"""The stated limits at their real sizes, where that is quick."""

import gzip
import os
import tracemalloc

import pytest

from nbgui.data import limits
from nbgui.data.io import decoding
from nbgui.data.io.read import read_file, read_text
from nbgui.errors import NbguiError
from nbgui.progress import SILENT
from tests.tables import learn, table_of


@pytest.mark.skipif(os.name != "posix", reason="needs sparse files")
def test_over_2_gb_is_refused_unread(tmp_path):
    path = tmp_path / "table.csv"
    path.touch()
    os.truncate(path, 2 * 1024**3 + 1)
    with pytest.raises(NbguiError, match="2 GB"):
        read_file(path)


def memory_to_refuse(path, message):
    tracemalloc.start()
    try:
        with pytest.raises(NbguiError, match=message):
            read_file(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(os.name != "posix", reason="needs sparse files")
def test_a_folder_of_over_2_gb_is_refused_unread(tmp_path):
    for name in "abc":
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.txt").touch()
        os.truncate(tmp_path / name / "1.txt", 1024**3)
    assert memory_to_refuse(tmp_path, "2 GB") < 50e6


def test_a_gzip_file_is_measured_before_it_is_held(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 200 * 1024**2)
    monkeypatch.setattr(decoding, "_HELD_UNMEASURED", 0)
    path, megabyte = tmp_path / "table.csv.gz", gzip.compress(b"1,2\n" * 2**18)
    path.write_bytes(megabyte * 1000)
    assert memory_to_refuse(path, "2 GB") < 50e6
    # One that only starts as if it were too large.
    noise = os.urandom(3_000_000)
    path.write_bytes(megabyte * 20 + gzip.compress(noise))
    assert decoding.load(path, SILENT) == b"1,2\n" * 20 * 2**18 + noise


@pytest.mark.parametrize("cell", ["ab,", '"ab",'])
@pytest.mark.parametrize(
    ("above", "noun"), [("", "columns"), ("a,b\n" + "1,x\n" * 2000, "cells")], ids=["first", "late"]
)
def test_a_file_on_one_line_is_not_split_to_its_end(cell, above, noun):
    with pytest.raises(NbguiError, match=f"over 100,000 {noun}"):
        read_text(above + cell * 120_000)


def test_10_000_columns_are_read():
    text = ",".join(f"c{number}" for number in range(10_000)) + "\n" + ",".join("1" * 10_000)
    assert len(read_text(text).table.columns) == 10_000


def test_1_000_classes_are_the_most():
    table = table_of(c="r " * 1001, y=[f"k{number}" for number in range(1001)])
    assert len(learn(table.take(slice(1000)))[0].classes) == 1000
    with pytest.raises(NbguiError, match="1,001 classes"):
        learn(table)

"""The stated limits at their real sizes."""

import os

import pytest

from nbgui.data.read import read_file, read_text
from nbgui.errors import NbguiError
from tests.tables import learn, table_of


@pytest.mark.skipif(os.name != "posix", reason="needs sparse files")
def test_over_2_gb_is_refused_unread(tmp_path):
    path = tmp_path / "table.csv"
    path.touch()
    os.truncate(path, 2 * 1024**3 + 1)
    with pytest.raises(NbguiError, match="2 GB"):
        read_file(path)


def test_10_000_columns_are_read():
    text = ",".join(f"c{number}" for number in range(10_000)) + "\n" + ",".join("1" * 10_000)
    assert len(read_text(text).table.columns) == 10_000


def test_1_000_classes_are_the_most():
    table = table_of(c="r " * 1001, y=[f"k{number}" for number in range(1001)])
    assert len(learn(table.take(slice(1000)))[0].classes) == 1000
    with pytest.raises(NbguiError, match="1,001 classes"):
        learn(table)

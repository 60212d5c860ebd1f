import numpy as np
import pandas as pd
import pytest

from nbgui.data.infer.kinds import profile
from nbgui.data.io.frames import column_from_series, frame_from_table, table_from_frame
from nbgui.data.io.read import read_text


@pytest.mark.parametrize(
    ("series", "texts", "declared"),
    [
        (pd.Series([" a", "a", None]), ["a", "a", ""], None),
        (pd.Series([1, True, 2.0, [3], pd.NA, b"x"]), ["1", "True", "2", "[3]", "", "x"], None),
        (pd.Series([True, False]), ["True", "False"], None),
        (pd.Series([True, None], dtype="boolean"), ["True", ""], None),
        (pd.Series([4, None], dtype="Int64"), ["4", ""], None),
        (pd.Series([2**53 + 1]), ["9007199254740993"], None),
        (pd.Series([0.5, None], dtype="Float32"), ["0.5", ""], None),
        (pd.Series(["a ", "a", "", None], dtype="category"), ["a", "a", "", ""], "category"),
        (pd.Series(pd.to_datetime(["2024-01-05", None])), ["2024-01-05", ""], "date"),
        (pd.Series([], dtype=object), [], None),
    ],
)
def test_any_series(series, texts, declared):
    column = column_from_series("c", series)
    assert [column.text(row) for row in range(len(column))] == texts
    assert column.declared == declared
    assert profile(column).missing == texts.count("")


def test_any_names():
    assert table_from_frame(pd.DataFrame([[1, 2, 3, 4]], columns=[0, "a", "a", ""])).names == (
        "0",
        "a",
        "a (2)",
        "Column 4",
    )


def test_floats_and_categories_are_not_copied():
    frame = pd.DataFrame({"x": [0.5, 1.5], "c": pd.Categorical(["a", "b"])})
    table = table_from_frame(frame)
    assert np.shares_memory(table["x"].values, frame["x"].to_numpy())
    assert np.shares_memory(table["c"].values, frame["c"].array.codes)


def test_round_trip():
    rows = ["1,1.5,012,red,1", "2,NA,12,NA,2", "3,2.5,12,Red,oops", "5,3,012,?,4", "8,4,12,None,5"]
    table = read_text("\n".join(["n,x,zone,colour,w", *rows])).table
    frame = frame_from_table(table)
    assert [str(dtype) for dtype in frame.dtypes] == ["int64", "float64", "str", "str", "str"]
    for before, after in zip(table.columns, table_from_frame(frame).columns, strict=True):
        assert profile(before) == profile(after)
        np.testing.assert_array_equal(before.numbers, after.numbers)
        np.testing.assert_equal(before.categories(), after.categories())

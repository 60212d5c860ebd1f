import numpy as np
import pytest

from nbgui.data.column import Column
from nbgui.data.infer.kinds import guess_kind, profile
from nbgui.data.infer.target import guess_target
from nbgui.data.io.read import read_text

KINDS = [
    ("fare", [1.5, 2.5, 1.5], "gaussian"),
    ("tier", [1, 2, 3] * 5, "categorical"),
    ("tier", [1, 2, 3] * 4, "gaussian"),
    ("age", list(range(20, 31)) * 6, "gaussian"),
    ("hours", range(1, 11), "gaussian"),
    ("hours", range(1, 31), "ignore"),
    ("Day", range(1, 15), "ignore"),
    ("day", [3, 17, 9, 25], "gaussian"),
    ("PassengerId", [17, 4, 90, 33], "ignore"),
    ("humid", [17, 4, 90, 33], "gaussian"),
    ("Day", [f"D{day}" for day in range(1, 15)], "ignore"),
    ("colour", ["red", "green", "white"], "categorical"),
    ("colour", ["red", "green"] * 50, "categorical"),
    ("cabin", [f"C{row % 70}" for row in range(100)], "ignore"),
    ("zone", ["012", "12"] * 3, "categorical"),
    ("when", ["2024-01-05", "2024-02-13"] * 50, "ignore"),
    ("when", ["5/1/2024", "13.2.24", "3 Mar 2024"], "ignore"),
    ("w", [1.5, 2, 3, 4, "oops"], "gaussian"),
    ("doors", ["2", "3", "4", "5more"] * 2, "categorical"),
    ("w", ["", "?"], "ignore"),
    ("review", [f"this film was seen {count} times and liked" for count in range(9)], "text"),
]


@pytest.mark.parametrize(("name", "values", "kind"), KINDS)
def test_kind_whichever_way_it_is_stored(name, values, kind):
    columns = [Column.of_texts(name, map(str, values))]
    if not any(isinstance(value, str) for value in values):
        columns.append(Column(name, np.array(values, dtype=float)))
    for column in columns:
        assert guess_kind(column) == profile(column).kind == kind


def test_one_rare_fraction_is_found():
    values = np.tile([1.0, 2.0], 5000)
    values[4321] = 1.5
    assert guess_kind(Column("w", values)) == "gaussian"


def test_counts():
    found = profile(Column.of_texts("c", ["red", "Red", "", "?", "blue"]))
    assert (found.missing, found.distinct, found.numeric) == (2, 2, False)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("Survived,port\n0,S\n1,C\n1,S\n", "Survived"),
        ("kind,w\na,1.5\nb,2.5\n", "kind"),
        ("x,y,side\n1.5,2.5,l\n2.5,0.5,r\n", "side"),
        ("colour,passed\nred,0\nblue,1\nred,1\n", "passed"),
        ("x,w\n1.5,2.5\n2.5,0.5\n", None),
    ],
)
def test_target(text, target):
    assert guess_target(read_text(text).table) == target

import pytest

from nbgui.data.infer.target import guess_target, no_target_note, target_candidates
from nbgui.data.io.read import read_text
from nbgui.data.table import Table

DEFAULT = "default,student,balance\nNo,No,729.5\nYes,Yes,1817.2\nNo,Yes,1073.5\n"
ORDERS = "Region,Mode,Sales,Quantity\n" + "East,Air,2.5,1\nWest,Sea,7.5,2\nEast,Rail,1.5,3\n" * 6


@pytest.mark.parametrize(
    ("text", "likely"), [(DEFAULT, ["default", "student"]), (ORDERS, ["Region", "Mode", "Quantity"])]
)
def test_it_asks_where_neither_name_nor_place_tells(text, likely):
    table = read_text(text).table
    assert (guess_target(table), target_candidates(table)) == (None, likely)
    assert all(name in no_target_note(table).text for name in likely)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("colour,bought,when\nred,yes,2024-01-05\nblue,no,2024-01-06\n", "bought"),
        ("class_id,colour\n" + "1,red\n2,blue\n" * 6, "class_id"),
    ],
)
def test_likely_targets(text, target):
    assert guess_target(read_text(text).table) == target


def test_a_declared_target_wins():
    first, *rest = read_text("a,class\nx,p\nz,q\n").table.columns
    assert guess_target(Table((first.with_info(role="target"), *rest))) == "a"


@pytest.mark.parametrize(
    ("header", "rows", "target"),
    [
        ("Attrition,Department,YearsWithCurrManager", ("Yes,Sales", "No,Research"), "Attrition"),
        ("Plan,Income,Children", ("basic,2.5", "full,3.5"), "Plan"),
        ("Income,Left,Calls", ("2.5,yes", "3.5,no"), None),
        ("Left,Overtime,Calls", ("yes,no", "no,yes"), None),
        ("Left,Income,YearsHere", ("0,2.5", "1,3.5"), None),
        ("Colour,Acid,Quality", ("red,2.5", "white,3.5"), "Quality"),
        ("Width,Height,Variety", ("1.5,2.5", "2.5,3.5"), "Variety"),
    ],
)
@pytest.mark.parametrize("values", [4, 18])
def test_a_last_column_that_may_be_a_count_gives_way(header, rows, target, values):
    table = read_text("\n".join([header, *(f"{rows[row % 2]},{row % values}" for row in range(120))])).table
    assert guess_target(table) == target
    assert target_candidates(table)[0] in ("Attrition", "Plan", "Left", "Colour", "Variety")

"""A row is left out only if it says that it is a total, and is one."""

import io

import numpy as np
import pytest
import xlsxwriter

from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file, read_text
from nbgui.data.repairs.questions import OpenQuestion

SHOPS = "shop,sales\nNorth,100.25\nSouth,200.25\nEast,300.25\nWest,399.21\n"  # 999.96 in all
SALES = [100.25, 200.25, 300.25, 399.21]
OATS = "oats,loam,1.5\noats,clay,2.5\noats,sand,5\n"  # 9 in all, 3 on average
RYE = "rye,loam,10\nrye,clay,20\nrye,sand,31\n"  # 61 in all, 20.33 on average
HEIGHTS = [1.5, 2.5, 5, 10, 20, 31]


@pytest.mark.parametrize("total", ["999.96", "1000"], ids=["exact", "rounded"])
def test_a_total_that_adds_up_is_left_out(total):
    reading = read_text(f"{SHOPS}Total,{total}\n")
    assert reading.table["sales"].numbers.tolist() == SALES
    assert any("line 6" in note.text and "adds up" in note.text for note in reading.notes)


@pytest.mark.parametrize(
    "rows",
    [
        f"{OATS}oats Total,,9\n{RYE}rye Total,,61\nGrand Total,,70\n",
        f"{OATS}Subtotal,,9\n{RYE}Subtotal,,61\n",
        f"{OATS}oats,Total,9\n{RYE}rye,Total,61\nAll,Total,70\n",
        f"{OATS},Mean,3.0\n{RYE},Mean,20.3\n,Mean,11.67\n",
        f"{OATS}Sum,,9\nAverage,,3\n{RYE}Sum,,61\nAverage,,20.33\n",
        f"{OATS}{RYE}Total oats,,9\nTotal rye,,61\n,Total loam,11.5\n",
        f"{OATS}oats Ergebnis,,9\n{RYE}rye Ergebnis,,61\nGesamtergebnis,,70\n",
        f"{OATS}Sous-total,-,9\n{RYE}Sous-total,-,61\nTotal général,-,70\n",
        f"{OATS}oats 汇总,,9\n{RYE}小计,,61\nИТОГО:,,70\n",
        f"{OATS}{RYE}Total of the 2024 trial,,70\n",
        f"Total,,70\n{OATS}{RYE}",
        f"Subtotal,,9\n{OATS}Subtotal,,61\n{RYE}",
    ],
)
def test_totals_are_left_out_wherever_they_stand(rows):
    table = read_text(f"crop,soil,height\n{rows}").table
    assert table["height"].numbers.tolist() == HEIGHTS
    assert [*table["crop"].spellings.labels, *table["soil"].spellings.labels] == ["oats", "rye", "loam", "clay", "sand"]


def test_nested_totals_and_those_of_one_row():
    text = "g,n\na,1\na,2\nSubtotal,3\nb,4\nSubtotal,4\nTotal,7\nc,10\nc,20\nSubtotal,30\nd,5\nd,6\n"
    assert read_text(f"{text}Subtotal,11\nTotal,41\nGrand Total,48\n").table["n"].numbers.tolist() == [
        1,
        2,
        4,
        10,
        20,
        5,
        6,
    ]


@pytest.mark.parametrize("values", [["Good", "Average", "Poor"], ["Total", "Partial"], ["Total loss", "Mean", "x"]])
@pytest.mark.parametrize("rows", [12, 40, 3000])
def test_a_value_that_sounds_like_a_total_stays_a_case(values, rows):
    for seed in range(5):
        numbers = np.random.default_rng(seed).integers(1, 6, rows)
        text = "rating,n\n" + "".join(f"{values[at % len(values)]},{n}\n" for at, n in enumerate(numbers))
        assert len(read_text(text).table) == rows


def test_a_total_includes_the_cases_rated_average():
    text = "rating,n\nGood,1\nAverage,7\nPoor,20\nAverage,40\nGood,3\n"
    assert read_text(f"{text}Total,71\n").table["n"].numbers.tolist() == [1, 7, 20, 40, 3]


@pytest.mark.parametrize("row", ["Total,loam,5", "Mean Girls,,7", "Total Recall,,7"])
def test_a_row_whose_numbers_disagree_is_a_case(row):
    assert len(read_text(f"crop,soil,height\n{OATS}{RYE}{row}\n").table) == 7


@pytest.mark.parametrize("sales", [600, 999, 1001, 1500])
def test_a_lone_total_that_disagrees_is_asked_about(sales):
    text = f"{SHOPS}Total,{sales}\n"
    with pytest.raises(OpenQuestion, match=r"Line 6.*--total-row.*--as-written") as asked:
        read_text(text)
    left_out, kept = (read_text(text, ImportOptions().answered(reply)).table for reply in asked.value.replies)
    assert left_out["sales"].numbers.tolist() == SALES
    assert kept["sales"].numbers.tolist() == [*SALES, sales]


def test_totals_can_be_read_as_written():
    reading = read_text(f"crop,soil,height\n{OATS}Subtotal,,9\n{RYE}Subtotal,,61\n", ImportOptions(as_written="totals"))
    assert reading.table["height"].numbers.tolist() == [1.5, 2.5, 5, 9, 10, 20, 31, 61]
    assert not reading.notes


def test_a_row_that_adds_up_by_chance_is_kept():
    reading = read_text(f"{SHOPS}Centre,999.96\n")
    assert (len(reading.table), reading.notes) == (5, ())


def test_a_total_is_found_under_a_row_of_units():
    reading = read_text("fruit,weight\n,kg\napple,1\npear,2\nplum,4\nSum,7\n")
    assert reading.table["weight"].numbers.tolist() == [1, 2, 4]


@pytest.mark.parametrize("label", ["Total", ""])
def test_a_formula_is_a_total_though_it_was_never_calculated(tmp_path, label):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        rows = [["rating", "a", "both"], *([word, 2, f"=SUM(B{2 + at},1)"] for at, word in enumerate(["x", "Average"]))]
        for at, row in enumerate([*rows, [label, "=SUBTOTAL(9,B2:B3)", "=AVERAGE(C$2:C3)"]]):
            sheet.write_row(at, 0, row)
    (tmp_path / "t.xlsx").write_bytes(content.getvalue())
    assert read_file(tmp_path / "t.xlsx").table["rating"].categories()[1] == ("Average", "x")
    assert len(read_file(tmp_path / "t.xlsx").table) == 2

"""The functions against LibreOffice, and what is said of a mistake."""

import datetime
import itertools

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from nbgui.data.prepare.formula import calculated
from nbgui.data.prepare.functions import FUNCTIONS
from nbgui.data.prepare.prepared import prepare
from nbgui.data.prepare.steps import Derive, Keep
from nbgui.errors import NbguiError
from tests.export import runners
from tests.tables import table_of

ROW = table_of(
    **{name: ["12"] for name in ("Age", "Profit", "Price", "Minutes")},
    **{name: ["S 1234"] for name in ("Size", "Note", "Code")},
    **{name: ["1990-05-17"] for name in ("Born", "Ordered")},
    Member=["TRUE"],
)
DAYS = [(2019, 12, 31), (2020, 1, 31), (2020, 2, 29), (2021, 2, 28), (2021, 3, 1), (2024, 2, 29), (2025, 7, 15)]
SHARED = [
    *(
        f'DATEDIF(DATE{start}, DATE{end}, "{unit}")'
        for start, end in itertools.product(DAYS, DAYS)
        for unit in ("Y", "M", "D", "YM", "MD", "yd")
    ),
    *(
        f"DATE{parts} + 0"
        for parts in [(2025, 14, 31), (2025, 0, 0), (2024, -13, 400), (2025.9, 2.9, 1.9), (64, 8, 28)]
    ),
    *(f"DAY(DATE{day} + 0.75)" for day in DAYS),
    *(f"MOD({a}, {b})" for a in (7, -7, 0.3, 5.25, 123456789012) for b in (3, -3, 0.25, 0)),
    *(f"{name}({x})" for name in ("INT", "EXP", "LOG10", "LOG") for x in (-2.5, 0, 0.001, 2.9, 1000)),
    *("LOG(8, 2)", "LOG(8, 1)", "LOG(8, 0)", "POWER(2, 0.5)", "INT(0.29 * 100)", "INT(LOG10(1000))", "MOD(0.3, 0.1)"),
    *(f'MID("abcdé", {start}, {count})' for start in (0, 1, 2.9, 5, 6) for count in (0, 2, 99)),
    *('"<" & TRIM("  a   b c ") & ">"', 'UPPER("école 1")', "TRUE() + TRUE + FALSE()", 'IF(FALSE, "a", "b")'),
    *('IFS(1 > 2, "a", 2 > 1, "b", TRUE, "c")', 'IFS(1 > 2, "a")', 'IFERROR(1 / 0, "none")', "IFERROR(1 / 4, 9)"),
    *(
        'SWITCH(2, 1, "a", 2, "b")',
        'SWITCH(3, 1, "a", 2, "b")',
        'SWITCH(3, 1, "a", "z")',
        'SWITCH("B", "a", 1, "b", 2)',
    ),
]


def value(formula):
    return calculated(formula, ROW).text(0)


def test_the_functions_give_what_libreoffice_gives(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "all.xlsx", {"use_future_functions": True}) as book:
        book.add_worksheet().write_column(0, 0, [f'=IFERROR({formula}, "") & ""' for formula in SHARED])
    rows = CalamineWorkbook.from_path(runners.recalculated(tmp_path / "all.xlsx")).get_sheet_by_index(0).to_python()

    def read(text):
        try:
            return float(f"{float(text):.13g}")
        except ValueError:
            return text

    pairs = [(formula, read(value(formula)), read(wanted)) for formula, (wanted,) in zip(SHARED, rows, strict=True)]
    assert not [each for each in pairs if each[1] != each[2]]


def test_a_date_is_made_and_shown_as_one():
    days = [datetime.date(1500, 1, 1) + datetime.timedelta(997 * n) for n in range(400)]
    table = table_of(y=[d.year for d in days], m=[d.month for d in days], d=[d.day for d in days])
    made = calculated("DATE([y], [m], [d])", table)
    assert [made.text(row) for row in range(len(days))] == [*map(str, days)]


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=list(FUNCTIONS))
def test_each_function_has_an_example_that_works(function):
    assert function.name in function.example and function.meaning.endswith(".") and value(function.example)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("FLOOR(1)", "Did you mean INT?"),
        ("datediff(1)", "Did you mean DATEDIF?"),
        ("MDI(1)", "Did you mean MID?"),
        ("SUBSTRING(1)", "Did you mean MID?"),
        ("TODAY()", "a fixed date"),
        ("SUM(1, 2)", "with +"),
        ("SIN(1)", "The functions are ABS"),
        ("MINUTE(1)", "The functions are ABS"),
        ('IFS(TRUE, "a", "b")', "IFS is written"),
        ("TRUE(1)", "TRUE is written"),
        ('DATEDIF([Born], [Born], "years")', "Its units are"),
    ],
)
def test_a_mistake_gets_advice(formula, words):
    with pytest.raises(NbguiError) as caught:
        value(formula)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "formula",
    [
        "[Born] < 1/1/1970",
        "(31/12/70) >= [Born]",
        "[Born] = 1/1970",
        "[Born] > 1970-01-31",
        "[Born] - 1/1/1970",
        'DATEDIF([Born], 2025/7/1, "Y")',
        "DATE([Age], 1, 1) < 1/1/70",
    ],
)
def test_a_date_without_quotes_is_refused(formula):
    for step in (Derive("made", formula), Keep(formula)):
        (fault,) = prepare(ROW, [step]).faults
        assert "DATE(1970, 1, 31)" in str(fault)


@pytest.mark.parametrize(
    "formula", ["[Age] < 1/1/1970", "[Born] - [Ordered] < 1/24", "[Born] + 1/24/60", "YEAR([Born]) < 4000/2"]
)
def test_other_divisions_stand(formula):
    assert not prepare(ROW, [Derive("made", formula)]).faults

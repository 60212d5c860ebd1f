"""Expected values are what a spreadsheet gives, or Python's own datetime."""

import datetime
import random

import numpy as np
import pytest

from nbgui.data.prepare.formula import calculated
from nbgui.data.prepare.functions import FUNCTIONS
from nbgui.data.prepare.prepared import prepare
from nbgui.data.prepare.recipes import cut_formula, ticks_formula
from nbgui.data.prepare.steps import Derive, Keep, Merge
from nbgui.data.prepare.syntax import DEEPEST, LONGEST, FormulaError
from nbgui.errors import NbguiError
from tests.tables import table_of

TABLE = table_of(
    a=[2.5, -4, np.nan],
    b=[2, 0, 1],
    t=["Red car", "blue", ""],
    d=["2024-02-29 13:45", "2023-12-31", ""],
    e=["02/03/2024 13:45", "25/01/2024", "01/01/2024"],
)


def cells(formula, table=TABLE):
    made = calculated(formula, table)
    return [made.text(row) for row in range(len(made))]


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [
        ("=[A] * 2 + 1", ["6", "-7", ""]),
        ("[a] / [b]", ["1.25", "", ""]),
        ("-[b]^2", ["4", "0", "1"]),
        ("2^3^[b]", ["64", "1", "8"]),
        ("0.1 + 0.2 * [b] = 0.3", ["FALSE", "FALSE", "TRUE"]),
        ("round([a])", ["3", "-4", ""]),
        ("ROUND(1.005 * [b]; 2)", ["2.01", "0", "1.01"]),
        ("SQRT(ABS([a]) * [b] / 5) + LN(1)", ["1", "0", ""]),
        ("LN([a])  > 0", ["TRUE", "", ""]),
        ("MAX([a], [b]) - MIN([a], [b], 1)", ["1.5", "4", ""]),
        ('IF([a] < 0, "loss", "gain")', ["gain", "loss", ""]),
        ("IF(ISBLANK([a]), 0, [a])", ["2.5", "-4", "0"]),
        ('AND([b] > 0, NOT([t] = "BLUE"))', ["TRUE", "FALSE", "TRUE"]),
        ('OR([b] = 0, CONTAINS([t], "CAR"))', ["TRUE", "TRUE", ""]),
        ('LOWER(LEFT([t], 3)) & " " & RIGHT([t]) & LEN([t])', ["red r7", "blu e4", ""]),
        ("WEEKDAY([d]) & MONTH([d]) & YEAR([d])", ["ThursdayFebruary2024", "SundayDecember2023", ""]),
        ("HOUR([d])", ["13", "0", ""]),
        ("[e] - [d]", ["2", "25", ""]),
        ('[d] >= "2024-01-01"', ["TRUE", "FALSE", ""]),
        ("MONTH([e]) >= 3", ["TRUE", "FALSE", "FALSE"]),
        ("50% * [b]", ["1", "0", "0.5"]),
    ],
)
def test_as_a_spreadsheet(formula, wanted):
    assert cells(formula) == wanted


def test_dates_agree_with_datetime():
    days = [datetime.date(1890, 1, 1) + datetime.timedelta(random.Random(n).randrange(70_000)) for n in range(300)]
    for pattern in ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"):
        table = table_of(d=[day.strftime(pattern) for day in days])
        assert cells("WEEKDAY([d]) & MONTH([d]) & YEAR([d])", table) == [day.strftime("%A%B%Y") for day in days]


@pytest.mark.parametrize(
    ("formula", "place", "words"),
    [
        ("[a] + [bb]", 6, "Did you mean “b”"),
        ("SQR([a])", 0, "Did you mean SQRT"),
        ("([a] + 1", 7, "closing ) is missing"),
        ("[a] * 1,5", 7, "decimals with a point"),
        ("[t] = red", 6, 'a text as "red"'),
        ("[t] = 'red'", 6, "double quotes"),
        ("[a] > 1 AND [b] > 1", 8, "AND(test"),
        ('__import__("os")', 0, "no function"),
        ("(" * (DEEPEST + 1) + "1" + ")" * (DEEPEST + 1), DEEPEST, "deep"),
        ("1+" * LONGEST + "1", LONGEST, "limit"),
    ],
    ids=range(10),
)
def test_a_mistake_has_its_place(formula, place, words):
    with pytest.raises(FormulaError) as caught:
        cells(formula)
    assert caught.value.start == place and words in str(caught.value)


def test_the_longest_chains_do_not_recurse():
    assert cells("[b]" + "+1" * 4000)[0] == "4002" and cells("-" * 4000 + "[b]")[0] == "2"


def random_formula(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(
            ["[a]", "[b]", "[t]", "[d]", "[e]", "0", "3", "1e308", "-1.5", '""', '"x"', "TRUE", '"2024-01-01"']
        )
    if rng.random() < 0.5:
        sign = rng.choice(["+", "-", "*", "/", "^", "&", "=", "<", ">=", "<>"])
        return f"({random_formula(rng, depth - 1)} {sign} {random_formula(rng, depth - 1)})"
    name, function = rng.choice(list(FUNCTIONS.items()))
    given = [random_formula(rng, depth - 1) for _ in range(rng.choice(function.counts[:3]))]
    if name == "DATEDIF":
        given[2] = rng.choice(['"Y"', '"md"', "[t]"])
    return f"{name}({', '.join(given)})"


def test_fuzzed_formulas_give_each_row_its_own_result_or_a_message():
    rng = random.Random(0)
    for _ in range(500):
        formula = random_formula(rng, 3)
        whole = cells(formula)
        assert whole == [cells(formula, TABLE.take(slice(row, row + 1)))[0] for row in range(3)], formula
        at = rng.randrange(len(formula))
        try:
            assert len(cells(formula[:at] + rng.choice('()[]",;%\0é\n. ') + formula[at + rng.randrange(3) :])) == 3
        except NbguiError as error:
            assert "At character" in str(error) or "no unit" in str(error)


def test_steps_follow_each_other_and_a_fault_names_its_step():
    steps = [Merge("T", "warm", ("red car",)), Derive("w", '[t] = "warm"'), Keep("[w]"), Derive("z", "[nothing]")]
    prepared = prepare(TABLE, steps)
    assert prepared.kept.tolist() == [True, False, False] and len(prepared.table) == 3
    assert str(prepared.faults[0]).startswith("Step 4, z = [nothing]: At character 1")


def test_one_click_formulas_keep_users_text_as_text():
    table = table_of(**{"x]y": ['a"b', "007", "=1", ""], "n": [0, 5, 10, 11]})
    assert cells(ticks_formula("x]y", ['a"b'], ["007", "=1"], True), table) == ["TRUE", "FALSE", "FALSE", "TRUE"]
    assert cells(cut_formula("n", [5.0, 11.0], ['"lo"', "[mid]", "hi"]), table) == ['"lo"', "[mid]", "[mid]", "hi"]

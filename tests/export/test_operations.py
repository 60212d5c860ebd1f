"""Every back end has every operation, and gives the value that was worked out by hand."""

import json
import math
import shutil
import sqlite3
import subprocess

import pytest
import sqlglot
import xlsxwriter
from python_calamine import CalamineWorkbook

from nbgui.assets import resource
from nbgui.export.formulas import FormulaPrinter
from nbgui.export.page import ExpressionPacker
from nbgui.export.sql import SqlPrinter
from nbgui.export.sql_dialects import DIALECTS
from nbgui.export.values import RowValues
from nbgui.expressions import Named, Op, call, cases
from tests.export import engines, runners

YES, NO = call(Op.EQUAL, 1, 1), call(Op.EQUAL, 1, 0)
MARCH_1_2024 = 45_352
EXAMPLES = {
    Op.ADD: [((1, 2, 4), 7)],
    Op.SUBTRACT: [((7, call(Op.SUBTRACT, 3, 1)), 5)],
    Op.MULTIPLY: [((2, call(Op.ADD, 1, 2), -4), -24)],
    Op.DIVIDE: [((7, 2), 3.5)],
    Op.NEGATE: [((-3,), 3)],
    Op.POWER: [((2, 3), 8)],
    Op.ABS: [((-2.5,), 2.5)],
    Op.SQRT: [((6.25,), 2.5)],
    Op.EXP: [((1,), math.e)],
    Op.LN: [((math.e,), 1)],
    Op.LGAMMA: [((5,), math.log(24))],
    Op.FLOOR: [((-2.5,), -3)],
    Op.MAX: [((1, 3, 2), 3)],
    Op.MIN: [((2, 1, 3), 1)],
    Op.TIDY: [((1.23456, 2e12), 1.23)],
    Op.EQUAL: [((1, 1), True), ((1, 2), False)],
    Op.UNEQUAL: [((1, 1), False), ((1, 2), True)],
    Op.LESS: [((1, 1), False), ((1, 2), True)],
    Op.AT_MOST: [((1, 1), True), ((2, 1), False), ((1, 2), True)],
    Op.GREATER: [((1, 1), False), ((2, 1), True)],
    Op.AT_LEAST: [((1, 1), True), ((1, 2), False), ((2, 1), True)],
    Op.SAME: [(("a", "a"), True), (("a", "A"), False)],
    Op.AMONG: [(("b", "a", "b"), True), (("c", "a", "b"), False)],
    Op.CONTAINS: [(("abc", "bc"), True), (("bc", "abc"), False)],
    Op.KNOWN: [((0,), True), ((None,), False)],
    Op.AND: [((YES, YES), True), ((YES, NO), False)],
    Op.OR: [((NO, YES), True), ((NO, NO), False)],
    Op.NOT: [((NO,), True), ((YES,), False)],
    Op.CONCAT: [(("a", "b", "c"), "abc")],
    Op.LENGTH: [(("aé",), 2)],
    Op.LOWER: [(("aB",), "ab")],
    Op.UPPER: [(("aB",), "AB")],
    Op.TRIM: [((" a ",), "a")],
    Op.REPLACE: [(("a.b.c", ".", "-"), "a-b-c")],
    Op.FIND: [(("abcb", "b"), 2), (("abc", "x"), 0)],
    Op.LEFT: [(("abc", 2), "ab")],
    Op.RIGHT: [(("abc", 2), "bc")],
    Op.MID: [(("abcde", 2, 3), "bcd")],
    Op.DIGITS: [((-12.0,), "-12")],
    Op.NUMBER: [(("-2.5",), -2.5)],
    Op.YEAR: [((MARCH_1_2024,), 2024)],
    Op.MONTH: [((MARCH_1_2024,), 3), ((MARCH_1_2024 - 1,), 2)],
    Op.DAY: [((MARCH_1_2024,), 1), ((MARCH_1_2024 - 0.5,), 29)],
    Op.FIRST: [((None, 2, 3), 2)],
    Op.CASES: [((NO, 1, YES, 2, YES, 3, 4), 2), ((NO, 1, 4), 4)],
}
LISTED = [(op, given, result) for op, examples in EXAMPLES.items() for given, result in examples]
NODES = [
    cases(call(op, *given), 1, 0) if isinstance(result, bool) else call(op, *given) for op, given, result in LISTED
]


def in_sql(dialect):
    printer = SqlPrinter([Named("none", YES)], DIALECTS[dialect])
    return "SELECT " + ", ".join(map(printer.text, NODES))


def in_a_sheet():
    return [FormulaPrinter({}, str, str).text(node) for node in NODES]


def python(folder):
    return [RowValues({}).of(node) for node in NODES]


def sqlite(folder):
    return sqlite3.connect(":memory:").execute(in_sql("sqlite")).fetchone()


def duckdb(folder):
    return engines.connect("duckdb").execute(in_sql("duckdb")).fetchall()[0]


def page(folder):
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    script = [
        'const window = {}, document = { getElementById: () => ({ textContent: "{}" }) };',
        resource("templates", "model-score.js").read_text("utf-8"),
        f"console.log(JSON.stringify({json.dumps([*map(ExpressionPacker().pack, NODES)])}.map(evaluator())));",
    ]
    done = subprocess.run(["node"], input="\n".join(script), capture_output=True, encoding="utf-8", check=True)
    return json.loads(done.stdout)


def libreoffice(folder):
    with xlsxwriter.Workbook(folder / "all.xlsx") as book:
        book.add_worksheet().write_row(0, 0, [f"={formula}" for formula in in_a_sheet()])
    return CalamineWorkbook.from_path(runners.recalculated(folder / "all.xlsx")).get_sheet_by_index(0).to_python()[0]


def test_every_operation_has_an_example():
    assert list(EXAMPLES) == list(Op)


@pytest.mark.parametrize("run", [python, sqlite, duckdb, page, libreoffice])
def test_each_back_end_works_every_operation_out(run, tmp_path):
    for (op, given, wanted), found in zip(LISTED, run(tmp_path), strict=True):
        assert found == (wanted if isinstance(wanted, str) else pytest.approx(float(wanted))), (op, given)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_prints_every_operation(dialect):
    assert len(sqlglot.parse_one(in_sql(dialect), read=dialect).expressions) == len(NODES)


def test_a_workbook_prints_every_operation():
    assert len(set(in_a_sheet())) == len(NODES)

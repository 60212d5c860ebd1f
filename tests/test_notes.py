"""Notes as records: their words, their kinds, and what a shared model keeps of them."""

import ast
import re
from pathlib import Path
from string import Formatter

import numpy as np
import pytest

import nbgui
from nbgui.notes import OLD_NOTE, Severity, first_of, info_kind, names_only, warning_kind, with_columns_named

BLANK = info_kind("sample-blank", "{count} row has no {column:quoted}.", "{count} rows have no {column:quoted}.")
LACKS = warning_kind("sample-lacks", "It lacks {columns:quoted} (lines {lines:d}).")
ADVICE = info_kind("sample-advice", "{fault} Fill it in.")


@pytest.mark.parametrize(
    ("count", "start"), [(1, "1 row has"), (np.int64(2000), "2,000 rows have"), (1.5, "1.5 rows have")]
)
def test_the_count_chooses_the_plural(count, start):
    assert BLANK(count=count, column="a {b}").text == start + " no “a {b}”."


def test_a_note_holds_only_the_items_that_it_shows():
    note = LACKS(columns=first_of([*"abcd"], 2), lines=[*range(1000, 1008)])
    assert note.text == "It lacks “a”, “b” and 2 more (lines 1000, 1001, 1002, 1003, 1004, 1005 and 2 more)."
    assert (note.arguments["columns"].items, note.severity) == (("a", "b"), Severity.WARNING)


def test_a_cell_is_found_at_any_depth():
    note = ADVICE(fault=LACKS(columns=["Age", "Ann"], lines=[1]))
    assert names_only(note, {"Age", "Ann"})
    assert not names_only(note, {"Age"})


def test_an_old_note_is_judged_by_what_it_quotes():
    note = OLD_NOTE(text="“Age” has “Ann”.", quotes=["Age", "Ann"])
    assert names_only(note, {"Age", "Ann"})
    assert not names_only(note, {"Age"})


def declarations():
    for path in Path(nbgui.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(source)) if re.search(r"(info|warning)_kind\(", source) else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("info_kind", "warning_kind"):
                yield [ast.literal_eval(argument) for argument in node.args]


def test_every_kind_has_its_own_key_and_literal_templates_with_the_same_arguments():
    kinds = list(declarations())
    assert len({key for key, *_ in kinds}) == len(kinds) > 100
    for key, *templates in kinds:
        fields = {frozenset(part[1:3] for part in Formatter().parse(each) if part[1]) for each in templates}
        assert len(fields) == 1, key


def test_columns_are_shown_by_their_labels_at_any_depth():
    note = with_columns_named(ADVICE(fault=BLANK(count=1, column="x")), {"x": "Age"}.__getitem__)
    assert note.text == "1 row has no “Age”. Fill it in."

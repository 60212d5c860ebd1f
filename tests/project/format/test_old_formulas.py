"""A stored step keeps its answers, though a blank is now compared with a text."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from nbgui.data.column import Column
from nbgui.data.prepare.formula import calculated
from nbgui.data.prepare.syntax import DEEPEST
from nbgui.data.table import Table
from nbgui.engine.prediction import predict
from nbgui.project.file import load_project, save_project
from nbgui.project.format.old_formulas import with_old_answers
from nbgui.project.trained import train_state

KEPT = Path(__file__).parents[1] / "kept"


def test_format_2_gives_the_answers_of_its_release_also_when_saved_or_trained_again(tmp_path):
    wanted = json.loads((KEPT / "format-2-blanks.json").read_text("utf-8"))
    project = load_project(KEPT / "format-2-blanks.nbgui")
    save_project(project, tmp_path / "again.nbgui")
    again = load_project(tmp_path / "again.nbgui")
    assert again.state.settings.steps == project.state.settings.steps
    for model in (project.model, again.model, train_state(project.state).model):
        assert_allclose(predict(model, project.state.table).posterior.probabilities[:, 0], wanted, atol=1e-11)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('=IF([t]="a";1;IF([t]="b";2;3))', '=IF(ISBLANK([t]), "", IF([t]="a";1;IF([t]="b";2;3)))'),
        ('IF([n] > 1, (LEFT([t]) = ")"), 0)', 'IF([n] > 1, (IF(ISBLANK(LEFT([t])), "", LEFT([t]) = ")")), 0)'),
        ('[n] + 1 = ""', 'IF(ISBLANK(""), "", [n] + 1 = "")'),
        ("[d] < 1/1/1970", "[d] < 1.0/1/1970"),
    ],
)
def test_a_rewritten_formula_stays_readable(old, new):
    assert with_old_answers(old) == new


@pytest.mark.parametrize(
    "formula", ["[n] = 1", 'IF(ISBLANK([t]), TRUE, OR([t] = "a", [t] = "b"))', '[t] = "a', "[a]/2"]
)
def test_other_formulas_stay_as_they_were_typed(formula):
    assert with_old_answers(formula) == formula


@pytest.mark.parametrize(
    ("old", "wanted"),
    [
        ("(" * DEEPEST + '[t] <> "a"' + ")" * DEEPEST, ["FALSE", "", "TRUE"]),
        ('([t]="a")+' * 819 + "0", ["819", "", "0"]),
        ("IF(" * 40 + "[t]" + '="a","a","b")' * 40, ["a", "", "b"]),
    ],
    ids=["deep", "long", "nested"],
)
def test_a_formula_with_no_room_for_tests_of_blanks_keeps_its_answers(old, wanted):
    made = calculated(with_old_answers(old), Table((Column.of_texts("t", ["a", "", "b"]),)))
    assert [*map(made.text, range(3))] == wanted

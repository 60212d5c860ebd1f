"""Stored projects keep their numbers and their kinds, whatever the classes and the guesses have become."""

import json
from dataclasses import fields, replace
from pathlib import Path

import pytest

from nbgui.data.labels import Labels
from nbgui.engine.explain.explanation import explain_row
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.common.base import Likelihood
from nbgui.project.edits import with_renamed_column
from nbgui.project.file import Project, load_project, save_project
from nbgui.project.format.schema import SCHEMA
from nbgui.project.state import Source, TableState
from nbgui.project.trained import train_state
from nbgui.reports.json_output import explanation_json
from nbgui.reports.script import python_script
from tests.tables import table_of

KEPT = Path(__file__).parents[1] / "kept"
# What the release that saved each project gave for the terms of its first row.
FIRST_ROWS = json.loads((KEPT / "format-1-first-rows.json").read_text(encoding="utf-8"))
GUESSED = {"overdue": "gaussian", "zip code": "gaussian", "colour": "categorical", "id": "ignore"}


@pytest.fixture
def guess_otherwise(monkeypatch):
    return lambda: monkeypatch.setattr("nbgui.engine.settings.guessed_spec", lambda column: KINDS["text"])


def kinds_of(state):
    return {name: str(state.settings.spec_for(state.table[name])) for name in GUESSED if name in state.table.names}


@pytest.mark.parametrize("name", FIRST_ROWS)
def test_format_1_gives_the_numbers_of_its_release_and_so_does_a_new_save(name, tmp_path):
    project = load_project(KEPT / f"{name}.nbgui")
    save_project(project, tmp_path / "again.nbgui")
    for opened in (project, load_project(tmp_path / "again.nbgui")):
        terms = explanation_json(explain_row(opened.model, opened.state.table, 0))["terms"]
        assert [term["column"] for term in terms] == list(FIRST_ROWS[name])
        for term in terms:
            assert term["log_likelihood"] == pytest.approx(FIRST_ROWS[name][term["column"]], rel=1e-9)


def test_a_format_1_text_model_spells_words_as_its_vocabulary_does(tmp_path):
    project = load_project(KEPT / "format-1-text.nbgui")
    save_project(project, tmp_path / "again.nbgui")
    for opened in (project, load_project(tmp_path / "again.nbgui")):
        cleaning = next(each.cleaning for each in opened.model.likelihoods if hasattr(each, "cleaning"))
        assert cleaning.words("kırık KIRIK جَمِيل می\u200cخواهم") == ["kırık", "kirik", "جَمِيل", "می", "خواهم"]


def test_format_1_trains_again_with_its_own_guesses(guess_otherwise):
    guess_otherwise()
    project = load_project(KEPT / "format-1-tuned-guesses.nbgui")
    assert train_state(project.state).model.kinds == ("auto:margin=0.3", "auto:margin=0.3", "categorical")
    plain = replace(project.state, settings=replace(project.state.settings, tune=False))
    assert kinds_of(plain) == GUESSED == kinds_of(load_project(KEPT / "format-1-every-kind.nbgui").state)
    assert not project.state.settings.columns


def test_a_saved_guess_stands_until_a_new_one_is_asked_for(tmp_path, guess_otherwise):
    table = table_of(overdue=[0.5, 1.5, 2.5, 4.5], colour=["", "", "", ""], y="a a b b")
    save_project(Project(TableState(Source("t"), table, "y"), None), tmp_path / "p.nbgui")
    guess_otherwise()
    state = load_project(tmp_path / "p.nbgui").state
    assert kinds_of(state) == {"overdue": "gaussian", "colour": "text"}  # a blank column had no real guess
    assert "'overdue': 'gaussian'" in python_script(state, {})
    assert kinds_of(with_renamed_column(state, "overdue", "zip code"))["zip code"] == "gaussian"
    assert state.settings.with_columns({"overdue": None}).spec_for(table["overdue"]) == KINDS["text"]


def concrete(cls):
    found = {each for below in cls.__subclasses__() for each in concrete(below)}
    return found if cls.__abstractmethods__ or not cls.__module__.startswith("nbgui") else found | {cls}


def test_the_schema_covers_every_likelihood_and_every_field():
    assert concrete(Likelihood) <= {entry.cls for entry in SCHEMA.values()}
    for cls, attributes in SCHEMA.values():
        # A model takes its rule and labels from the state, and gives its terms their qualifiers when it is made.
        stored = (
            each.name for each in fields(cls) if each.name not in ("rule", "qualifier") and each.type is not Labels
        )
        assert sorted(attributes.values()) == sorted(stored)

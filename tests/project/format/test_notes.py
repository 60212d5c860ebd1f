"""Notes in a project's file."""

import json
import shutil
from pathlib import Path

import pytest

from nbgui.data.io.mixed_units import MIXED_UNITS
from nbgui.engine.fitting import STRAY_CELLS
from nbgui.engine.tuning.text_options import TUNED_TEXT
from nbgui.notes import OLD_NOTE, Severity, names_only, texts_of
from nbgui.project.file import load_project, save_project
from nbgui.project.format.notes import note_from_plain, note_to_plain
from tests.project.test_file import rewrite

KEPT = Path(__file__).parents[1] / "kept"


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(KEPT / "format-2.nbgui", tmp_path))


def test_a_note_comes_back_whole():
    note = STRAY_CELLS(column="x", count=9, rows=[*range(9)]).as_warning()
    assert note_from_plain(json.loads(json.dumps(note_to_plain(note)))) == note


def test_a_note_with_an_infinite_number_can_be_stored():
    note = TUNED_TEXT(changes=["pairs of words"], before=float("inf"), after=0.5)
    assert note_from_plain(json.loads(json.dumps(note_to_plain(note), allow_nan=False))).text == note.text


@pytest.mark.parametrize("change", [{"kind": "from-a-later-release"}, {"arguments": {"other": 1}}])
def test_a_kind_that_is_not_known_in_this_form_keeps_its_words_and_is_never_shared(old, change):
    stored = note_to_plain(MIXED_UNITS(column="x", units=["1/2/03"])) | change | {"text": "Ann has {0.real} }."}
    save_project(load_project(old), old)
    rewrite(old, lambda document, _: document["model"].update(notes=[stored]))
    (note,) = load_project(old).model.notes
    assert (note.text, note.severity) == ("Ann has {0.real} }.", Severity.WARNING)
    assert note_to_plain(note) == stored
    assert not names_only(note, {"x", "1/2/03"})


def test_the_sentences_of_format_2_keep_their_words_and_severity(old):
    units = "Column “q” mixes units (“kg” and “lb”), so it is not read as numbers. Write all in one unit."
    texts = ["Left out {1} row.", "Check “Ann”.", units]
    source = {"notes": texts, "doubts": [1, 2], "summary": "UTF-8 · edited here"}
    rewrite(old, lambda document, _: document["source"].update(source))
    save_project(load_project(old), old)
    found = load_project(old).state.source
    assert texts_of(found.notes) == texts
    assert [note.kind for note in found.notes] == [OLD_NOTE, OLD_NOTE, MIXED_UNITS]
    assert [note.is_warning for note in found.notes] == [False, True, True]
    assert (found.summary, found.edited, found.read_as) == ("UTF-8", True, "UTF-8 · edited here")


def test_a_model_of_format_2_shares_no_sentence_that_quotes_a_cell(old):
    harmless = f"1 row has no “{load_project(old).model.target}”."
    rewrite(old, lambda document, _: document["model"].update(notes=[harmless, "“03/04/1961” is read."]))
    assert texts_of(load_project(old).model.for_sharing().notes) == [harmless]


def test_a_run_of_format_2_that_quotes_a_step_is_private(old):
    assert not load_project(old).runs[0].change.is_private
    rewrite(old, lambda document, _: document["runs"][0].update(change='+ keep [Name] = "Ann"'))
    assert load_project(old).runs[0].change.is_private


def test_a_note_of_format_2_names_no_button_that_is_gone(old):
    text = "Column “x” has -99 in 4 rows, far from its other values (1 to 5). It counts as a number; "
    stored = text + "if it stands for no answer, mark it as missing."
    rewrite(old, lambda document, _: document["source"].update(notes=[stored], doubts=[0]))
    (note,) = load_project(old).state.source.notes
    assert note.text.startswith(text) and note.text.endswith("in the import settings.")

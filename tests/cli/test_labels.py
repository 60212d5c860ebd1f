import zipfile
from pathlib import Path

import pytest

from nbgui.data.column import Column
from nbgui.data.io.options import ImportOptions
from nbgui.data.labels import Labels
from nbgui.engine.likelihoods.join import Join
from nbgui.project.edits import with_info, with_renamed_column
from nbgui.project.file import load_project
from nbgui.project.reloading import read_again, with_reloaded
from nbgui.project.trained import problem_of

ROWS = "PP,LV,WHO,buys\n" + "6,3,1,yes\n6,4,2,yes\n6,3,1,yes\n0,1,2,no\n0,2,1,no\n0,1,2,no\n" * 2
BOOK = """name,label,values
PP,Car <policy>,0 = none; 6 = dear; 7 = Unheld
LV,Level,1 = low; 2 = fair; 3 = good; 4 = top
WHO,Seller,1 = Ann Secret; 2 = Bob Secret
"""
TRAIN = "train", "rows.csv", "--target", "buys", "--textbook", "--column", "PP=categorical", "--column", "WHO=ignore"


@pytest.fixture
def labelled(nbgui):
    Path("rows.csv").write_text(ROWS)
    Path("book.csv").write_text(BOOK)
    assert "3 for columns, 9 for values" in nbgui(*TRAIN, "--codebook", "book.csv", "-o", "a.nbgui").err
    return load_project(Path("a.nbgui"))


def test_labels_change_the_reasons_and_nothing_that_a_program_reads(nbgui, labelled):
    nbgui(*TRAIN, "-o", "b.nbgui")
    for words in (["predict", "rows.csv"], ["tables", "--json"], ["explain", "PP=6", "--json"]):
        assert nbgui(words[0], "a.nbgui", *words[1:]).out == nbgui(words[0], "b.nbgui", *words[1:]).out
    for name in "ab":
        nbgui("export", f"{name}.nbgui", "-o", f"{name}.sql")
    assert Path("a.sql").read_text() == Path("b.sql").read_text()
    assert "Car <policy> is dear (×7 for yes)" in nbgui("predict", "a.nbgui", "rows.csv", "--reasons", 2).out
    assert "Car <policy> = dear" in nbgui("explain", "a.nbgui", "PP=6").out


def test_a_file_without_rows_has_only_the_labels_of_what_the_model_holds(nbgui, labelled):
    nbgui(*TRAIN, "--codebook", "book.csv", "--no-data", "-o", "bare.nbgui")
    nbgui("export", "a.nbgui", "-o", "page.html")
    with zipfile.ZipFile("bare.nbgui") as bare:
        stored = b"".join(map(bare.read, bare.namelist())).decode(errors="replace")
    page = Path("page.html").read_text("utf-8")
    for text in (stored, page):
        assert '"dear"' in text and "Secret" not in text and "Unheld" not in text
    assert "<policy>" not in page


def test_labels_follow_a_rename_and_a_reload_and_win_over_a_description(labelled):
    state = with_renamed_column(labelled.state, "PP", "car")
    state = with_reloaded(state, *read_again(state.source, ImportOptions()))
    assert state.labels.statement([("car", "6")]) == "Car <policy> is dear"
    state = with_info(with_info(state, "car", description="Short"), "buys", description="Bought")
    assert [*map(state.shown_labels.column, ["car", "buys"])] == ["Car <policy>", "Bought"]
    assert with_info(state, "buys", description="long " * 9).shown_labels.column("buys") == "buys"


def test_a_join_names_its_ranges_by_the_labels(labelled):
    problem, labels = problem_of(labelled.state), labelled.state.labels
    join = Join((0, 2)).fit([problem.table["PP"], problem.table["LV"]], problem.training)
    said = "Car <policy> is dear and Level is good … top"
    assert join.phrase([Column.typed("PP", "6"), Column.typed("LV", "4")], labels) == said
    assert join.worded(labels).level_phrase(1) == said
    assert join.shown_name(labels) == "Car <policy> and Level" and join.shown_name(Labels()) == "PP and LV"

"""A repair can be undone and done again without the file, and no edit is lost by it."""

import json
import zipfile
from dataclasses import replace

import pytest
import xlsxwriter

from nbgui import read_table
from nbgui.cli import main
from nbgui.data import editing
from nbgui.data.io.options import ImportOptions
from nbgui.project.edits import with_renamed_column, with_table
from nbgui.project.file import Project, load_project, save_project
from nbgui.project.history import History
from nbgui.project.opening import open_file, open_text
from nbgui.project.query_files import read_queries
from nbgui.project.reloading import read_again
from nbgui.project.repairs import cells_behind, repairs_of, with_repair_switched

AS_READ = ["oats 1 ", "oats 2 ", "rye 10 ", "rye 20 ", "rye 30 "]
AS_WRITTEN = ["oats 1 0", " 2 0", "Subtotal 3 ", "rye 10 0", " 20 0", " 30 0", "Subtotal 60 "]


@pytest.fixture
def path(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "crops.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["crop", "cm", "inches"])
        sheet.merge_range("A2:A3", "oats")
        sheet.merge_range("A5:A7", "rye")
        sheet.write_column("B2", [1, 2, 3, 10, 20, 30, 60])
        for line in (2, 3, 5, 6, 7):
            sheet.write(f"C{line}", f"=B{line}/2.54")
        sheet.write("A4", "Subtotal")
        sheet.write("A8", "Subtotal")
    return tmp_path / "crops.xlsx"


def rows(table):
    return [" ".join(table.row(row).values()) for row in range(len(table))]


def switch(state, *kinds):
    for kind in kinds:
        state = with_repair_switched(state, next(each for each in repairs_of(state) if each.kind.value == kind))
    return state


def edit(state, change, *arguments):
    return with_table(state, change(state.table, *arguments))


@pytest.mark.parametrize("kinds", [("totals", "merged", "uncalculated"), ("uncalculated", "merged", "totals")])
def test_undoing_gives_what_the_file_has_and_is_replayed(path, kinds):
    state = open_file(path).state
    assert rows(state.table) == AS_READ
    undone = switch(state, *kinds)
    source = undone.source
    assert not source.edited and not source.notes
    assert rows(undone.table) == rows(read_again(source, source.options)[0]) == AS_WRITTEN
    assert rows(read_queries(path, ImportOptions(), source, None).table) == AS_WRITTEN
    again = switch(undone, *kinds)
    assert (rows(again.table), again.source.options) == (AS_READ, ImportOptions())


def test_a_repair_that_an_option_left_undone_can_be_done(path):
    state = switch(open_file(path, ImportOptions(as_written=("merged", "totals"))).state, "merged", "totals")
    assert (rows(state.table), state.source.options) == (AS_READ, ImportOptions())


def test_edits_survive_in_a_project_whose_file_is_gone(path, tmp_path):
    state = edit(open_file(path).state, editing.without_rows, [0])
    state = edit(state, editing.with_blank_rows, 2, 1)
    state = edit(state, editing.with_cells, 2, 0, [["new", "15"], ["mine"]])
    state = with_renamed_column(state, "crop", "kind")
    save_project(Project(switch(state, "merged"), None), tmp_path / "p.nbgui")
    path.unlink()
    state = switch(load_project(tmp_path / "p.nbgui").state, "totals")
    assert rows(state.table) == [" 2 ", "Subtotal 3 ", "rye 10 ", "new 15 ", "mine 20 ", " 30 ", "Subtotal 60 "]
    assert set(state.source.options.as_written) == {"merged:crop", "totals"}
    state = switch(edit(state, editing.with_cells, 1, 1, [["4"]]), "totals", "merged")
    assert rows(state.table) == ["oats 2 ", "rye 10 ", "new 15 ", "mine 20 ", "rye 30 "]
    assert rows(switch(state, "totals").table)[1] == "Subtotal 4 "


def test_it_is_a_step_of_the_history(path):
    history = History(open_file(path).state)
    for _ in range(2):
        history.push("repair", switch(history.state, "totals"))
    history.undo()
    assert len(history.state.table) == 7
    history.undo()
    assert rows(history.state.table) == AS_READ


def test_the_cells_are_shown_as_written_and_as_read(path):
    state = open_file(path).state
    totals, merged, uncalculated = (cells_behind(state, repair) for repair in repairs_of(state))
    assert rows(totals) == ["Subtotal 3 ", "Subtotal 60 "]
    assert merged == [(1, "crop", "", "oats"), (3, "crop", "", "rye"), (4, "crop", "", "rye")]
    assert uncalculated[0] == (0, "inches", "0", "")


def test_a_repair_of_values_is_listed_and_undone_in_a_pasted_table():
    cities = ["New York"] * 5 + ["New  York"] + ["Oslo"] * 6
    state = open_text("city\ty\n" + "".join(f"{city}\t{'ab'[at % 2]}\n" for at, city in enumerate(cities))).state
    undone = switch(state, "spellings")
    assert [len(each.table["city"].categories()[1]) for each in (state, undone, switch(undone, "spellings"))] == [
        2,
        3,
        2,
    ]
    assert undone.source.options.as_written == ("spellings:city",)


def test_a_file_without_rows_holds_nothing_of_them(tmp_path):
    text = "who,n,y\nAda,1.5,a\nBo,2,b\nCy,4,a\nDi,8,b\nZebulon Total,15.5,\n"
    state = open_text(text).state
    assert len(state.table) == 4
    options = ImportOptions(as_written=("totals:Zebulon Sum", "merged"), total_rows=("Zebulon Total",))
    project = Project(replace(state, source=replace(state.source, options=options)), None).trained()
    save_project(project, tmp_path / "p.nbgui", include_table=False)
    with zipfile.ZipFile(tmp_path / "p.nbgui") as archive:
        assert not any(b"Zebulon" in archive.read(name) for name in archive.namelist())
    assert load_project(tmp_path / "p.nbgui").state.source.options.as_written == ("merged",)


def test_the_command_line_lists_the_repairs_and_names_the_way_back(path, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["inspect", str(path), "--json", "--as-written", "merged:crop"])
    out, err = capsys.readouterr()
    listed = [(each["kind"], each["column"], each["applied"]) for each in json.loads(out)["repairs"]]
    assert listed == [("totals", None, True), ("merged", "crop", False), ("uncalculated", "inches", True)]
    assert "Subtotal" in err and "--as-written with its name: totals and uncalculated" in err


def test_python_takes_the_same_option(path):
    assert (len(read_table(path)), len(read_table(path, as_written=["totals"]))) == (5, 7)


def test_a_query_file_is_not_told_that_a_trained_value_is_a_gap(tmp_path):
    project = open_text('"region","km","y"\n"NA",1.5,"a"\n"EU",NA,"b"\n"EU",2,"a"\n"NA",4,"b"\n"EU",6,"b"\n').trained()
    (tmp_path / "q.csv").write_text("region,km\nNA,1.5\nEU,NA\nEU,3\n")
    assert read_queries(tmp_path / "q.csv", ImportOptions(), project.state.source, None).notes
    assert not read_queries(tmp_path / "q.csv", ImportOptions(), project.state.source, project.model).notes

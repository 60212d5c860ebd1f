"""A month in the window: a list is kept, gets its outcomes, and joins the table."""

from dataclasses import replace

import pandas as pd
from PySide6.QtWidgets import QApplication

from nbgui.data.labels import Labels
from nbgui.engine.decision.rule import DecisionRule
from nbgui.evaluation.outcomes.figures import list_scores
from nbgui.project.file import load_project
from nbgui.reports.kept_lists import detail_grid

TRAINING = "id,plan,gone\n" + "".join(f"C{n},{'a,no' if n % 2 else 'b,yes'}\n" for n in range(20))
MAY = "id,plan\nC50,a\nC51,b\nC52,b\nC53,a\nC3,a\n"
OUTCOMES = "id,gone\nC51,yes\nC52,no\nC50,no\nC3,no\nC99,yes\n"


def predict(user, text):
    user.open(TRAINING)
    user.will_pick("may.csv", text)
    user.go("predict").predict_file()
    return user.wait().results


def test_a_file_with_its_classes_is_scored(user):
    results = predict(user, "id,plan,gone\nC50,a,no\nC51,b,no\nC1,a,no\nC0,b,yes\n")
    assert "the accuracy on them is 75" in user.sees(results.outcomes)
    assert "learned from 2 of these rows" in user.sees(results.outcomes)


def test_a_list_is_kept_matched_and_added_in_one_step(user):
    results = predict(user, MAY)
    assert not results.outcomes.isVisible()
    user.press("Keep")
    assert user.session.state.kept_lists[0].held_out.accuracy == 1
    user.command("undo")
    assert user.session.state.kept_lists == ()
    user.press("Keep")
    user.press("How good was it?", results)
    lists = user.dialog()
    user.will_pick("outcomes.csv", OUTCOMES)
    user.press("Add outcomes…", lists)
    assert "4 rows of the 5 in the list get an outcome" in user.sees(user.dialog())
    user.press("Add", user.dialog())
    assert user.read(lists.overview)[0][2:4] == ["5", "4"]
    assert lists.overview.grid.cell(0, 5).value == 3 / 4
    user.press("Add the rows to the table…", lists)
    user.press("Add", user.dialog())
    table = user.session.state.table
    assert [",".join(table.row(row).values()) for row in range(20, len(table))] == ["C50,a,no", "C51,b,yes", "C52,b,no"]
    assert lists.overview.grid.cell(0, 5).value == 3 / 4
    user.press("Close", lists)
    user.command("undo")
    assert (len(user.session.state.table), user.session.state.kept_lists[0].added.any()) == (20, False)
    path = user.will_pick("work.nbgui")
    user.command("save")
    assert [*load_project(path).state.kept_lists[0].truth] == [0, 1, 0, -1, 0]


def test_a_files_scores_are_split_by_labelled_subgroups(user):
    results = predict(user, "id,plan,gone\nC50,a,no\nC51,b,no\nC52,a,no\nC53,b,yes\nC54,b,\n")
    labels = Labels({"plan": "Tariff"}, {"plan": {"a": "Basic"}})
    user.session.change("labels", replace(user.session.state, labels=labels))
    user.wait()
    user.press("Subgroups…", results)
    grid = user.dialog().view.table.grid
    assert grid.headers[0] == "Tariff"
    found = [(grid.cell(line, 0).text, grid.cell(line, 1).value, grid.cell(line, 2).value) for line in range(3)]
    assert found == [("Basic", 2, 1), ("b", 2, 1 / 2), ("All", 4, 3 / 4)]
    user.close_dialogs()


def test_a_list_that_cannot_be_written_is_not_kept(user):
    predict(user, MAY)
    user.will_pick("may.csv")
    user.press("Export…")
    user.press("Save…", user.dialog())
    assert user.session.state.kept_lists == ()
    user.close_dialogs()


def test_an_exported_list_is_kept_once(user):
    predict(user, MAY)
    for name in ("first.csv", "second.csv"):
        user.will_pick(name)
        user.press("Export…")
        user.press("Save…", user.dialog())
    assert [(each.name, len(each.rows)) for each in user.session.state.kept_lists] == [("may.csv", 5)]


def test_the_window_asks_for_the_keyboard_once_the_export_dialog_has_gone(user, monkeypatch):
    # With no display there is no window manager, so only the request can be seen.
    dialogs_at_request = []
    monkeypatch.setattr(
        user.window, "activateWindow", lambda: dialogs_at_request.append(QApplication.activeModalWidget())
    )
    predict(user, MAY)
    user.will_pick("list.csv")
    user.press("Export…")
    user.press("Save…", user.dialog())
    assert dialogs_at_request == [None]


def test_a_list_kept_after_an_evaluation_promises_that_runs_precision(user):
    # Every fold predicts bad for just the 40 late rows, of which 30 are bad.
    user.open("late,loan\n" + "yes,bad\n" * 30 + "yes,good\n" * 10 + "no,bad\n" * 5 + "no,good\n" * 55)
    user.go("evaluate")
    user.will_pick("loans.nbgui")
    user.command("save")
    user.open(None, "loans.nbgui")
    user.will_pick("may.csv", "id,late\nL-1,yes\nL-2,no\n")
    user.click(user.command("predict file").results.outcomes.keep_button)
    (kept,) = user.session.state.kept_lists
    grid = detail_grid(kept, list_scores(kept))
    lines = {grid.cell(line, 0).text: grid.cell(line, 1).text for line in range(grid.length)}
    assert kept.held_out.method == "run" and lines["Precision for “bad”"] == "75.0%"


def choices_of(choice):
    return [choice.itemText(at) for at in range(choice.count())]


def test_a_files_mistakes_are_listed_beside_its_own_classes(user):
    results = predict(user, "id,plan,gone\nC50,a,no\nC51,b,No\nC52,b,\nC53,a,yes\nC54,a,moved\n")
    assert choices_of(results.flag) == ["All rows", "Mistakes"]
    user.choose(results.flag, "wrong")
    assert [line[:2] for line in user.read(results.table)] == [["no", "C51"], ["yes", "C53"], ["moved", "C54"]]
    assert "Labelled:\u00a0no" in results.relabel.names.text()
    user.press("As predicted (P)")
    assert [line[0] for line in user.read(results.table)] == ["yes", "yes", "moved"]
    path = user.will_pick("checked.csv")
    user.press("Export…")
    user.press("Save…", user.dialog())
    assert [*pd.read_csv(path)["true class"]] == ["yes", "yes", "moved"]
    path = user.will_pick("whole.csv")
    user.press("Export…")
    user.choose(user.dialog().selection, "all")
    user.press("Save…", user.dialog())
    assert [*pd.read_csv(path)["true class"].fillna("")] == ["no", "yes", "", "yes", "moved"]

    user.will_pick("june.csv", "id,plan\nC60,a\n")
    user.command("predict file")
    assert choices_of(results.flag) == ["All rows"] and len(user.read(results.table)) == 1


def test_the_review_and_the_keeping_take_no_room_above_the_list(user):
    results = predict(user, "id,plan\nC50,a\nC51,\nC52,\n")
    user.session.change_rule(DecisionRule(review_below=0.7))
    user.wait()
    user.press("Keep")
    assert results.count.text().startswith("3 rows · 2 for review")
    assert not results.outcomes.isVisible() and "review" not in user.sees(results.notices)
    assert results.outcomes.lists_button.isVisible() and not results.outcomes.keep_button.isVisible()


def test_a_kept_list_is_exported_without_its_file(user):
    predict(user, "id,plan\nC50,a\nC51,b\n")
    user.press("Keep")
    user.press("Back")
    user.press("How good was it?")
    path = user.will_pick("kept.csv")
    user.press("Export…", user.dialog())
    assert pd.read_csv(path).set_index("id").prediction.to_dict() == {"C50": "no", "C51": "yes"}
    user.close_dialogs()

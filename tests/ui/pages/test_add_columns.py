"""Adding the columns of a second table in the window."""

from nbgui.project.edits import with_renamed_column

TRIPS = "carrier,late\n" + "AA,yes\nua,no\nDL,no\nAA,yes\nUA,yes\nZZ,no\n" * 2
CARRIERS = "code,group,late\nAA,big,x\nUA,big,y\nDL,small,x\n"


def added(user, name):
    column = user.session.state.prepared().table[name]
    return [*map(column.text, range(6))]


def test_columns_are_added_renamed_saved_refreshed_and_undone(user):
    user.open(TRIPS)
    (user.folder / "carriers.csv").write_text(CARRIERS)
    user.will_pick("carriers.csv")
    user.command("add columns")
    dialog = user.dialog()
    assert dialog.pairs == [("carrier", "code")] and dialog.ticks.ticked == ["group", "late (carriers)"]
    assert any("10 of 12" in each.text() for each in dialog.notices.findChildren(type(dialog.objection)))
    assert user.session.state.settings.steps == ()
    dialog.ticks.tick(["group"])
    user.press("Add", dialog)
    assert added(user, "group") == ["big", "big", "small", "big", "big", ""]

    renamed = with_renamed_column(user.session.state, "carrier", "airline")
    user.session.change("renaming", with_renamed_column(renamed, "group", "size"))
    user.will_pick("trips.nbgui")
    user.command("save")
    (user.folder / "carriers.csv").unlink()
    user.open(None, "trips.nbgui")
    user.go("data")
    assert added(user, "size") == ["big", "big", "small", "big", "big", ""]

    (user.folder / "newer.csv").write_text(CARRIERS + "ZZ,new,y\n")
    user.press("Change step 1")
    user.will_pick("newer.csv")
    user.press("Use a newer file…", user.dialog())
    user.press("Change", user.dialog())
    assert user.session.state.column_names == ("airline", "late", "size") and added(user, "size")[5] == "new"
    user.command("undo")
    assert added(user, "size")[5] == ""

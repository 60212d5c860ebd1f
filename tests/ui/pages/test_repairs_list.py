"""The Data page lists what was done to the file, and each line can be shown and undone."""

CLEAN = "crop,cm\noats,1.5\noats,2.5\nrye,10\nrye,21\n"
WITH_TOTAL = f"{CLEAN}Total,35\n"


def test_a_clean_file_has_no_list(user):
    assert not user.open(CLEAN).repairs.isVisible()


def test_a_line_shows_its_cells_and_is_undone_as_a_step(user):
    page = user.open(WITH_TOTAL)
    assert "“Total”" in user.sees(page.repairs) and "Total" not in user.sees(page.notices)
    user.press("Show cells", page.repairs)
    assert user.read(user.dialog().view) == [["Total", "35"]]
    user.close_dialogs()
    user.press("Undo", page.repairs)
    assert len(user.session.state.table) == 5 and "Undone" in user.sees(page.repairs)
    user.command("reload")
    assert len(user.session.state.table) == 5
    user.command("import settings")
    user.press("Use these settings", user.dialog())
    assert len(user.session.state.table) == 5
    user.press("Do again", page.repairs)
    assert len(user.session.state.table) == 4
    user.command("undo")
    assert len(user.session.state.table) == 5


def test_guesses_are_lines_too_and_a_long_list_is_folded(user):
    page = user.open("Ernte\ncrop,cm\nHafer für Kühe,$1.5\noats,$2.5\nrye,$10\nrye,$21\nTotal,$35\n".encode("cp1252"))
    assert len(page.repairs.texts) == 4 and "plain numbers" not in user.sees(page)
    user.press("Show all 4", page.repairs)
    assert "plain numbers" in user.sees(page.repairs) and "Windows-1252" in user.sees(page.repairs)
    assert "Windows-1252" not in user.sees(page.notices)
    user.press("Import settings…", page.repairs)
    assert user.dialog().windowTitle().startswith("Import settings")


def test_a_code_is_undone_and_made_again_in_the_model_and_on_reload(user):
    page = user.open("age,y\n" + "".join(f"{-99 if n < 2 else 20 + n},{'ab'[n % 2]}\n" for n in range(20)))
    assert "2 cells with -99 are read as missing" in user.sees(page.repairs)
    user.press("Undo", page.repairs)
    user.command("reload")
    assert user.session.trained.model.fields["age"].span == (-99, 39)
    user.press("Do again", page.repairs)
    assert user.session.trained.model.fields["age"].span == (22, 39)


def test_rows_between_stray_quotes_are_joined_by_undo(user):
    user.open('item,size,y\npen,1,a\n"big,2,b\ncup,3,a\nscreen 50",4,b\nink,5,a\n')
    user.press("Undo")
    assert len(user.session.state.table) == 3
    user.press("Do again")
    assert len(user.session.state.table) == 5

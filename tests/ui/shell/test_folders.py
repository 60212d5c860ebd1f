from PySide6.QtWidgets import QScrollArea


def test_a_folder_of_texts_opens_reloads_and_becomes_recent(user):
    folder = user.will_pick("films")
    for name, text in {"bad": "far too long", "good": "a lovely film"}.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "1.txt").write_text(text)
    assert user.press("Open a folder of texts…").title.text() == "films"
    assert (len(user.session.state.table), user.session.state.target) == (2, "class")
    (folder / "good" / "2.txt").write_text("lovely acting")
    user.command("reload")
    assert len(user.session.state.table) == 3
    user.example("tennis")
    user.go("start")
    assert user.press("films").title.text() == "films"


def test_the_start_page_needs_no_scrolling_with_a_full_list_of_recent_files(user):
    for number in range(8):
        user.session.preferences.add_recent(user.folder / f"table {number}.csv")
    user.example("tennis")
    page = user.go("start")
    assert page.minimumSizeHint().height() <= page.parentWidget().height()
    areas = [area for area in user.window.findChildren(QScrollArea) if area.isVisible()]
    assert not any(area.verticalScrollBar().maximum() for area in areas)

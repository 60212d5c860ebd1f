import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


@pytest.fixture
def typist(user, qtbot):
    user.window.activateWindow()
    qtbot.waitActive(user.window)
    return user


def tab(user):
    QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
    user.wait()
    return user.window.focusWidget()


def test_tab_reaches_the_query_between_the_row_picker_and_the_buttons_below(typist):
    typist.example("tennis")
    names = [(stop := tab(typist)).accessibleName() or stop.text().strip() for _ in range(12)]
    first = names.index("Outlook")
    assert first <= 4 and names[first : first + 4] == ["Outlook", "Temperature", "Humidity", "Windy"]
    assert names.index("Predict a file…") > first


@pytest.mark.parametrize("name", ["start", "data", "model", "predict", "explore", "evaluate", "learn"])
def test_tab_leaves_every_page_for_the_sidebar(typist, name):
    typist.example("gpa")
    page, stops = typist.go(name), []
    while page.isAncestorOf(stop := tab(typist)):
        assert stop not in stops
        stops.append(stop)
    assert len(stops) > 2 and stop in typist.window.navigation.values()


def test_a_new_table_takes_typing_at_once(typist):
    typist.command("new")
    QTest.keyClicks(typist.window.focusWidget(), "a")
    tab(typist)
    assert typist.session.state.table.row(0)["Column 1"] == "a"

"""What a newcomer meets on the Start and Data pages."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from nbgui.assets import resource

WIDE = "a,b,c,d,e,f,g,h,i,class\n" + "".join(
    ",".join("xy"[(row & mask).bit_count() % 2] for mask in (1, 2, 4, 8, 16, 3, 5, 6, 9)) + f",{'pq'[row % 3 == 0]}\n"
    for row in range(40)
)


def test_three_actions_lead_from_start_to_an_explained_prediction(user):
    user.will_pick("own.csv", WIDE)
    user.press("Open a file…")
    page = user.press("Explain a prediction")
    assert [term.used for term in page.answer.explanation.terms] == [True] * 9
    assert "In that row, class is q." in user.sees()


def test_the_selected_row_is_the_one_explained(user):
    user.click_cell(user.open(WIDE).rows.view, 4, 0)
    user.press("Explain a prediction")
    assert (user.session.query_row, user.session.query["c"]) == (4, "y")


def test_a_long_list_of_columns_leaves_the_rows_the_whole_height(user):
    page = user.open(WIDE)
    assert page.rows.view.rowAt(page.rows.view.viewport().height() - 1) >= 15
    user.click_cell(page.columns.view, 1, 1)
    assert not page.settings.isVisible()
    user.press("Settings")
    assert page.settings.prior_rule.isVisible() and page.kinds.kind.isVisible()


def test_the_zoom_does_not_open_the_side_panel(user):
    page = user.open(WIDE)
    user.click_cell(page.columns.view, 1, 1)
    user.window.restyle("zoom", "1.5")
    user.wait()
    assert not page.settings.isVisible()


@pytest.mark.parametrize(
    ("line", "usual", "rare", "unfit"),
    [
        (0, {"Categories", "Text"}, {"Selected options"}, {"Gaussian", "Gamma", "Poisson", "Frequency of the row"}),
        (1, {"Gaussian", "Bins"}, {"Poisson", "Exponential"}, {"Gamma", "Text"}),
        (2, {"Gaussian"}, {"Gamma"}, {"Poisson", "Negative binomial"}),
        (3, {"Gaussian"}, {"Kernel density"}, {"Exponential", "Shared counts (multinomial)", "Frequency of the row"}),
    ],
)
def test_only_kinds_that_fit_are_offered(user, line, usual, rare, unfit):
    page = user.open("colour,calls,size,change,y\nred,0,1.5,-1,a\nblue,1,2.5,2,a\ngreen,4,3,0,b\nred,2,4,5,b\n")
    user.click_cell(page.columns.view, line, 2)
    menu = QApplication.activePopupWidget()
    first = {action.text() for action in menu.actions()}
    more = {each.text() for action in menu.actions() if action.menu() for each in action.menu().actions()}
    menu.close()
    assert usual <= first and rare <= more and not unfit & (first | more)
    listed = {page.kinds.kind.itemText(index) for index in range(page.kinds.kind.count())}
    assert usual <= listed and not (rare | unfit) & listed


def test_start_shows_six_examples_and_the_others_on_request(user):
    page = user.window.page
    assert len(page.tiles) == 6
    user.press("More examples")
    assert len(page.tiles) == 12
    assert all(tile.isVisible() for tile in page.tiles.values())
    assert not page.more.isVisible()
    user.click(iris := page.tiles["iris"])
    assert user.session.state.source.name == "Iris"
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert len(page.tiles) == 6 and not isValid(iris)
    user.command("page start")
    user.press("More examples")
    assert len(page.tiles) == 12


def test_start_has_one_play_tennis_and_an_analysts_example(user):
    user.press("More examples")
    assert {"tennis", "tennis-classic", "churn"} & set(user.window.page.tiles) == {"tennis", "churn"}
    user.example("tennis-classic")
    assert user.session.state.source.name == "Play Tennis, classic"


def test_the_churn_example_is_what_its_script_makes():
    script = Path(__file__).parents[3] / "scripts" / "make_churn_example.py"
    made = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert made.splitlines() == resource("examples", "churn.csv").read_text(encoding="utf-8").splitlines()


def test_a_refused_name_stays_in_the_rename_dialog(user):
    page = user.open("x,y\na,k\nb,m\n")
    page.rows.view.horizontalHeader().sectionDoubleClicked.emit(0)
    dialog = user.dialog()
    user.type(dialog.name, "y", enter=True)
    assert dialog.isVisible() and dialog.objection.text()
    user.type(dialog.name, "letter", enter=True)
    assert list(user.session.state.column_names) == ["letter", "y"]


def test_a_text_model_is_first_offered_a_form_that_holds_it(user):
    user.example("spam")
    user.command("export model")
    dialog = user.dialog()
    assert dialog.form.key == ".html" and dialog.confirm.isEnabled()
    user.press("Workbook", dialog)
    assert dialog.form.key == ".xlsx" and "cannot be exported as" in dialog.objection.text()
    user.close_dialogs()


def test_the_model_switch_is_not_squeezed_by_its_links(user):
    user.open("\n".join(f"{line},{line}" for line in WIDE.splitlines()))
    user.window.restyle("zoom", "1.5")
    user.wait()
    types = user.window.model_switch.types
    assert types.width() >= types.sizeHint().width()

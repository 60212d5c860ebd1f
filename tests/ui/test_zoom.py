"""The window at 150%, as on a projector."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton, QStyleOptionComboBox

from nbgui.teaching.tutorial.lessons import LESSONS
from nbgui.ui.lecturer.setting import SettingView
from nbgui.ui.self_test.lessons import open_step
from nbgui.ui.widgets.cell_painter import shown_text
from nbgui.ui.widgets.fields import Choice
from nbgui.ui.widgets.grid_header import two_lines
from nbgui.ui.widgets.notices import Message
from nbgui.ui.widgets.pinned_lines import PinnedLines
from nbgui.ui.widgets.theme import px
from tests.ui.walks.practice import show


def zoomed(user, size=(1280, 720)):
    user.window.restyle("zoom", "1.5")
    user.window.resize(*size)
    user.wait()


def readable(table, note):
    """The lines that are wholly in sight, and not under the note."""
    boxes = {row: table.visualRect(table.cells.index(row, 0)) for row in range(table.grid.length)}
    covered = note.geometry().translated(-table.viewport().pos())
    return [
        row
        for row, box in boxes.items()
        if not table.isRowHidden(row)
        and table.viewport().rect().contains(box)
        and not (note.isVisible() and covered.intersects(box))
    ]


def test_a_cut_calculation_counts_what_it_hides_wherever_it_is_scrolled(user):
    user.open(",".join("abcdefghijklmnopqrsty") + "\n" + "".join(f"{f'{v},' * 20}{v}{v}\n" for v in "uvuv"))
    panel = user.go("predict").panel
    zoomed(user)
    table, seen = panel.table, set()
    for position in range(table.verticalScrollBar().maximum() + 1):
        table.verticalScrollBar().setValue(position)
        rows = readable(table, panel.cut)
        said = {where: int(count) for count, where in re.findall(r"(\d+) more lines? (\w+)", panel.cut.text())}
        assert panel.cut.isVisible()
        assert (said.get("above", 0), said.get("below", 0)) == (rows[0], 19 - rows[-1])
        seen.update(rows)
    assert seen == set(range(20))
    user.click(panel.cut)
    table.go_to(0)
    for row in range(1, 20):
        QTest.keyClick(table, Qt.Key.Key_Down)
        assert row in readable(table, panel.cut)


@pytest.mark.parametrize("size", [(1280, 720), (1024, 740)])
def test_play_tennis_is_whole(user, size):
    panel = user.example("tennis").panel
    zoomed(user, size)
    assert panel.table.visibleRegion().boundingRect() == panel.table.rect()
    assert "no room" not in user.sees()
    assert readable(panel.table, panel.cut) == [0, 1, 2, 3]
    assert not panel.cut.isVisible()


def test_a_calculation_says_when_classes_are_left_out(user):
    user.open("x,y\n" + "".join(f"v{n % 3},c{n % 7}\n" for n in range(42)))
    user.go("predict")
    assert "3 of 7 classes are shown" in user.sees()


def test_long_names_of_classes_are_whole_beside_a_list(user):
    names = [f"card_payment_{end}" for end in ("declined", "pending", "reverted", "charged")]
    user.open("x,y\n" + "".join(f"v{n % 3},{names[n % 4]}\n" for n in range(40)))
    user.window.resize(1280, 720)
    user.will_pick("new.csv", "x\nv1\n")
    panel = user.command("predict file").results.panel
    assert "2 of 4 classes are shown" in user.sees()
    font = panel.table.font()
    font.setPixelSize(10)
    font.setBold(True)
    for at in (1, 2):
        name = panel.table.grid.headers[at]
        assert "".join(two_lines(name, QFontMetrics(font), panel.table.columnWidth(at) - 31)) == name


def test_no_view_of_play_tennis_runs_off_to_the_side(user):
    user.example("tennis")
    zoomed(user)
    views = {"model": ["½"], "evaluate": ["Scores", "Mistakes", "Curves", "Decide"]}
    for name, titles in views.items():
        user.go(name)
        for title in titles:
            for each in user.press(title).findChildren(QPushButton):
                if each.isVisible() and each.text() and not each.visibleRegion().isEmpty():
                    assert each.visibleRegion().boundingRect().width() >= each.sizeHint().width(), each.text()
            assert user.window.page.width() <= user.window.page.parentWidget().width(), title


def test_a_table_without_numbers_is_offered_no_variance(user):
    user.example("tennis")
    assert not user.go("data").settings.variance.isVisible()
    user.example("penguins")
    assert user.go("data").settings.variance.isVisible()


def test_few_columns_leave_their_room_to_the_rows(user):
    page = user.open("x,y\n" + "a,k\nb,m\n" * 20)
    assert page.rows.height() > 2 * page.columns.height() and not page.columns.view.verticalScrollBar().maximum()


def test_a_calculation_says_when_a_class_is_pushed_out_of_sight(user):
    user.example("penguins")
    assert "no room" not in user.sees()
    zoomed(user, (1024, 740))
    assert re.search("no room for [12] more class", user.sees())


def height_of_last_letters(picture):
    """Of the lowest line of text, which is the caption of the axis."""
    pixels = np.frombuffer(picture.rgba, np.uint8).reshape(picture.height, picture.width, 4)
    inked = np.flatnonzero((pixels[..., :3] != pixels[0, 0, :3]).any(axis=(1, 2)))
    return len(np.split(inked, np.flatnonzero(np.diff(inked) > 1) + 1)[-1])


def test_a_plots_letters_grow_with_the_zoom(user):
    plot = user.example("tennis").panel.plot
    before = height_of_last_letters(plot.picture)
    zoomed(user)
    assert height_of_last_letters(plot.picture) >= 1.35 * before


@pytest.mark.parametrize("size", [(1280, 720), (1024, 740)])
def test_next_stays_in_sight(user, size):
    zoomed(user, size)
    for key in ("bayes", "naive", "zeros", "text"):
        view = open_step(user, key, next(iter(LESSONS[key].steps)))
        for _ in range(len(LESSONS[key].steps) + 1):
            forward = next(each for each in view.findChildren(QPushButton) if each.text().strip().startswith("Next"))
            assert forward.visibleRegion().boundingRect() == forward.rect(), (key, view.steps.key)
            user.click(forward)


@pytest.mark.parametrize("zoom", ["1.0", "1.1", "1.25", "1.5", "1.75", "2.0"])
def test_the_smoothing_buttons_keep_their_words_whole(user, zoom):
    control = user.example("tennis").conventions.smoothing
    user.press("Set each convention")
    user.window.restyle("zoom", zoom)
    user.wait()
    assert [each.text() for each in control.usual.buttons.values() if each.width() < each.sizeHint().width()] == []
    assert zoom != "1.0" or control.usual.buttons["1"].text() == "Add one"


def test_a_crowded_page_shows_the_whole_of_a_notice(user, qtbot):
    user.example("tennis")
    user.window.restyle("zoom", "1.5")
    page = user.go("evaluate")
    page.notices.say([Message("A long warning that runs on. " * 8, True)])
    user.wait()
    text = next(each for each in page.notices.findChildren(QLabel) if each.isVisible() and each.wordWrap())
    qtbot.waitUntil(lambda: text.height() >= text.heightForWidth(text.width()) > 2 * text.fontMetrics().height())


def is_in_view(table, name):
    column = list(table.grid.headers).index(name)
    return 0 <= table.columnViewportPosition(column) <= table.viewport().width() - table.columnWidth(column)


def test_rows_that_are_counted_are_whole_and_keep_their_class_in_view(user):
    zoomed(user)
    exhibit = open_step(user, "bayes", "prior").stage.exhibits[0]
    assert exhibit.view.visibleRegion().boundingRect() == exhibit.view.rect()
    assert readable(exhibit.view, exhibit.cut) == list(range(14)) and is_in_view(exhibit.view, "Play")
    user.window.page.show_entry("practice")
    practice = user.wait().view
    table = practice.table
    assert table.verticalHeader().length() <= table.viewport().height()
    for step in practice.sheet.boxes:
        practice.sheet.entered.emit(step)
        term = practice.sheet.attempt.exercise.line_of(step).term
        assert is_in_view(table, "Play") and (term is None or is_in_view(table, term.likelihood.name))


def test_a_cut_calculation_does_not_count_a_line_that_was_just_pinned(user):
    user.open(",".join("abcdefghijklmnopqrsty") + "\n" + "".join(f"{f'{v},' * 20}{v}{v}\n" for v in "uvuv"))
    panel = user.go("predict").panel
    panel.table.setRowHidden(19, True)
    assert panel.cut.text() == f"↓ {19 - len(readable(panel.table, panel.cut))} more lines below"


def test_the_preview_of_an_assignment_follows_the_zoom(user):
    def title_width():
        """The sheet's title is the only text in colour."""
        image = lecturer.findChild(SettingView).paper.image
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(int)
        return np.ptp(np.flatnonzero((pixels[..., 0] - pixels[..., 1] > 80).any(axis=0))), pixels

    lecturer = user.lecturer()
    lecturer.resize(1280, 720)
    user.wait()
    before, _ = title_width()
    zoomed(user)
    after, pixels = title_width()
    assert after > 1.25 * before  # at 100% the page is enlarged a little to fill its room
    assert pixels[:, -10:, :3].min() > 250  # nothing runs off the edge


def shown_row(table, row):
    """A row's cells as they are painted."""
    return [
        shown_text(cell, table.fontMetrics(), table.columnWidth(column) - px(15))
        for column, cell in enumerate(table.grid.row(row))
    ]


def test_the_totals_never_slide_over_the_factors(user):
    panel = user.example("tennis").panel
    zoomed(user)
    user.wait()
    assert panel.findChild(PinnedLines).y() >= panel.table.y() + panel.table.height()


def test_fractions_give_way_before_a_score_is_out_of_sight(user):
    user.example("tennis")
    table = user.go("evaluate").summary.classes
    assert shown_row(table, 1) == ["Yes", "7/10 = 70.0%", "7/9 = 77.8%", "14/19 = 73.7%", "9"]
    zoomed(user)
    assert shown_row(table, 1) == ["Yes", "70.0%", "77.8%", "73.7%", "9"]
    assert is_in_view(table, "Rows")


def test_a_long_header_gives_way_before_its_numbers_are_cut(user):
    zoomed(user)
    table = open_step(user, "numbers", list(LESSONS["numbers"].steps)[1]).stage.exhibits[0].view
    assert is_in_view(table, "Typical height at a row")


def test_small_tables_of_scores_show_all_their_lines(user):
    user.example("tennis")
    zoomed(user)
    page = user.go("evaluate")
    for title, view in (("Subgroups", page.subgroups.view), ("Decide", page.decide)):
        user.press(title)
        table = view.table
        assert table.verticalHeader().length() <= table.viewport().height(), title
        assert "9 folds are used" not in user.sees()


def test_names_stay_near_their_numbers_on_a_wide_screen(user):
    user.example("tennis")
    user.window.resize(1920, 1080)
    user.go("evaluate")
    table = user.press("Decide").decide.table
    assert table.columnWidth(0) < 500 < table.viewport().width() - 800


def test_the_notations_keep_their_words_whole_beside_a_list(user):
    user.example("tennis")
    zoomed(user)
    user.will_pick("new.csv", "Outlook\nSunny\n")
    results = user.command("predict file").results
    switch = results.panel.notation
    assert [each.text() for each in switch.buttons.values() if each.width() < each.sizeHint().width()] == []


def test_classes_that_begin_alike_are_told_apart_where_they_are_favoured(user):
    names = [f"card_payment_that_was_{end}" for end in ("declined", "pending")]
    user.open("x,z,y\n" + f"a,c,{names[0]}\nb,d,{names[1]}\n" * 5)
    user.will_pick("new.csv", "x,z\na,d\n")
    table = user.command("predict file").results.panel.table
    cells = [table.grid.row(row)[-1] for row in (0, 1)]
    assert {shown_text(cell, table.fontMetrics(), 130) for cell in cells} == {"×6 for …declined", "×6 for …pending"}


def test_a_choice_that_does_not_fit_ends_in_dots(user):
    choice, option = Choice("Rows", {0: "In the file's order"}), QStyleOptionComboBox()
    choice.setParent(user.window)
    choice.resize(choice.sizeHint())
    choice.initStyleOption(option)
    assert option.currentText == "In the file's order"
    choice.resize(100, 30)
    choice.initStyleOption(option)
    assert re.fullmatch("In .*…", option.currentText)


def test_a_column_can_be_opened_from_all_tables_after_a_zoom(user):
    user.example("tennis")
    page = user.go("model")
    user.press("All tables")
    zoomed(user)
    user.click_cell(page.columns.view, 1, 0)
    assert page.detail.isVisible() and not page.tables.isVisible()


def test_the_lecturers_window_fits_before_any_work_is_marked(user):
    zoomed(user)
    assert user.lecturer("mark").minimumSizeHint().width() <= 1280


def test_all_tables_keep_their_numbers_in_sight_beside_long_names(user):
    user.open(f"{'a rather long name ' * 4}x,y\n" + "some quite long value,k\nanother long value,m\n" * 5)
    zoomed(user)
    user.go("model")
    assert is_in_view(user.press("All tables").tables.view, "m")


def test_reasons_that_are_out_of_sight_do_not_make_the_rows_tall(user):
    user.example("tennis")
    zoomed(user)
    rows = "".join(f"CUSTOMER-{n:04},Sunny,Cool,High,True\n" for n in range(30))
    user.will_pick("new.csv", "Customer ID,Outlook,Temperature,Humidity,Windy\n" + rows)
    table = user.command("predict file").results.table
    assert not is_in_view(table, "reasons") and table.rowHeight(0) == px(26)


def is_whole_in_sight(widget):
    return widget.visibleRegion().boundingRect().height() == widget.height()


def test_practice_keeps_the_next_box_in_sight_as_its_feedback_grows(user, qtbot):
    zoomed(user)
    view = show(user, "practice")
    for _ in range(14):
        user.press("Show the answer (F3)")
        qtbot.waitUntil(lambda: is_whole_in_sight(view.sheet.control(view.step)))


def test_the_reply_to_a_lessons_question_comes_into_sight(user, qtbot):
    zoomed(user)
    view = open_step(user, next(iter(LESSONS)), "questions")
    quiz, question = view.quiz, view.lesson.questions[-1]
    user.press([*question.answers][question.right])
    reply = quiz.findChildren(QLabel)[-1]
    assert reply.text().startswith("Correct.")
    qtbot.waitUntil(lambda: is_whole_in_sight(reply))

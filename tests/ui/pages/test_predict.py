import xlsxwriter
from PySide6.QtGui import QGuiApplication


def test_one_click_from_launch_explains_the_lecture_query(user):
    page = user.click(user.window.page.tiles["tennis"])
    assert page.panel.verdict.title.text() == "Play = Yes"
    lines = [line[:3] for line in user.read(page.panel.table)]
    assert lines[:7] == [
        ["Outlook = Sunny", "3/5", "2/9"],
        ["Temperature = Cool", "1/5", "3/9"],
        ["Humidity = Normal", "1/5", "6/9"],
        ["Windy = True", "2/5", "3/9"],
        ["Likelihood P(X | class)", "0.0096", "0.01646"],
        ["Prior", "5/14", "9/14"],
        ["Product", "0.003429", "0.01058"],
    ]
    assert lines[-1] == ["Posterior", "24.5%", "75.5%"]
    assert page.matches.text().startswith("No training row matches")
    assert page.panel.plot.picture is not None


def test_logs_and_decimals(user):
    page = user.example("tennis")
    user.press("Logs")
    assert user.read(page.panel.table)[6][:3] == ["Sum of logs", "−5.6756", "−4.5486"]
    user.press("Decimals")
    assert user.read(page.panel.table)[0][1:3] == ["0.6", "0.2222"]


def test_the_answer_follows_typing_and_explains_skips(user):
    page = user.example("tennis")
    user.press("Clear")
    assert user.read(page.panel.table)[-1][1:3] == ["35.7%", "64.3%"]
    user.type(page.form.editors["Outlook"], "sunny")
    assert user.read(page.panel.table)[-1][1:3] == ["60.0%", "40.0%"]
    assert "5 training rows match the whole query: 3 of class “No” and 2 of class “Yes”" in page.matches.text()
    user.press("Show")
    assert len(user.read(page.panel.rows.view)) == 5
    user.type(page.form.editors["Outlook"], "Foggy")
    assert "“Foggy” is skipped for every class" in user.sees()


def test_a_zero_count_offers_smoothing_and_that_can_be_undone(user):
    page = user.example("tennis")
    user.type(page.form.editors["Outlook"], "Overcast")
    assert user.read(page.panel.table)[0][1] == "0/5"
    user.press("Add 1 to every count")
    assert user.read(page.panel.table)[0][1] == "(0+1)/(5+3)"
    user.command("undo")
    assert user.read(page.panel.table)[0][1] == "0/5"


def test_undecided_and_tied_queries_are_explained(user):
    user.open("colour,base,y\nred,steel,a\nred,steel,a\ngreen,wood,b\ngreen,wood,b\n")
    user.press("None")
    user.go("predict")
    page = user.press("Clear")
    assert "A tie between “a” and “b”" in user.sees()
    user.type(page.form.editors["colour"], "red")
    user.type(page.form.editors["base"], "wood")
    assert page.panel.verdict.title.text() == "y is undecided"
    assert "“colour” and “base”" in user.sees()


def test_a_row_fills_the_form_and_a_number_opens_its_formula(user):
    page = user.example("iris")
    page.row.setValue(1)
    user.wait()
    assert next(iter(page.form.editors.values())).text() == "5.1"
    assert "setosa" in page.truth.text()
    user.click_cell(page.panel.table, 0, 0)
    assert page.panel.plot.accessibleName().endswith("= 5.1")
    left, right = page.panel.plot.picture.frame.x
    assert left < 5.1 < right


def test_the_page_says_that_numbers_can_be_clicked_until_one_is(user):
    page = user.example("tennis")
    assert page.panel.hint.shown_lines() == ["Click a number in the calculation to see where it comes from."]
    user.click_cell(page.panel.table, 0, 1)
    assert len(user.read(page.panel.rows.view)) == 3 and not page.panel.hint.text()


def test_a_click_on_a_factor_shows_its_calculation(user):
    panel = user.example("tennis").panel
    user.click_cell(panel.table, 0, 3)
    assert panel.hint.shown_lines() == ["Ratio of the likelihoods: 0.6 ÷ 0.2222 = 2.7"]  # 3/5 against 2/9


def test_any_class_can_be_the_rival(user):
    page = user.example("iris")
    page.row.setValue(1)
    user.wait()
    assert page.panel.breakdown.rival == 1
    user.choose(page.panel.rival, 2)
    assert page.panel.breakdown.rival == 2


def test_a_table_copies_as_numbers(user):
    page = user.example("tennis")
    page.panel.table.copy()
    user.wait()
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("Outlook = Sunny\t0.6")


DAYS = "id,outlook,humidity\nd1,Sunny,Normal\nd2,Overcast,High\nd3,Foggy,High\nd4,Sunny,High\n"


def test_a_file_is_predicted_sorted_filtered_and_explained(user):
    user.example("tennis")
    user.will_pick("days.csv", DAYS)
    results = user.press("Predict a file…").results
    assert "does not have “Temperature” and “Windy”" in user.sees()
    results.table.sort_by((2, True))
    user.wait()
    # By hand: 1, then 12/5 against 2/3, 4/3 against 3/5, and 4 against 3.
    assert [line[1:3] for line in user.read(results.table)] == [
        ["Yes", "100.0%"],
        ["No", "78.3%"],
        ["Yes", "69.0%"],
        ["No", "57.1%"],
    ]
    user.click_cell(results.table, 1, 0)
    assert results.panel.verdict.title.text() == "Row 4: Play = No"
    user.choose(results.label, 1)
    day = results.table.grid.headers.index(DAYS.partition(",")[0])
    assert sorted(line[day] for line in user.read(results.table)) == ["d1", "d2"]
    user.choose(results.label, None)
    user.choose(results.flag, "unseen")
    assert [line[day] for line in user.read(results.table)] == ["d3"]


def test_a_file_that_shares_no_column_is_refused(user):
    user.example("tennis")
    user.will_pick("other.csv", "a,b\nx,y\n")
    user.press("Predict a file…")
    assert "none of the model's columns" in user.sees()


def test_a_saved_query_comes_back_with_the_project(user):
    user.example("tennis")
    user.press("Save this query with the project")
    user.press("Clear")
    user.will_pick("work.nbgui")
    user.command("save")
    page = user.open(None, "work.nbgui")
    user.choose(page.saved.choice, 0)
    assert user.read(page.panel.table)[-1][2] == "75.5%"


def test_another_sheet_of_a_workbook_is_one_choice_away(user):
    user.example("tennis")
    with xlsxwriter.Workbook(user.will_pick("days.xlsx")) as book:
        for name, lines in {"Past": ["Overcast", "Rain"], "Next": ["Sunny"]}.items():
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["Outlook", *lines])
            sheet.write_column(0, 1, ["Note", *["a"] * len(lines)])
    results = user.command("predict file").results
    assert results.sheet.isVisible() and len(user.read(results.table)) == 2
    user.choose(results.sheet, "Next")
    assert [line[:2] for line in user.read(results.table)] == [["No", "60.0%"]]  # 3 of the 5 sunny days
    user.will_pick("days.csv", "Outlook,Note\nRain,a\n")
    assert not user.command("predict file").results.sheet.isVisible()


def test_all_reasons_of_a_row_are_in_sight(user):
    user.example("tennis")
    user.will_pick(
        "days.csv", "id,outlook,temperature,humidity,windy\nday-0000000000000001,Overcast,Mild,Normal,False\n"
    )
    table = user.press("Predict a file…").results.table
    column = table.grid.headers.index("reasons")
    cell = table.grid.cell(0, column)
    assert cell.text == "Outlook is Overcast; Humidity is Normal; Windy is False"
    assert "Humidity is Normal (×3.33 for Yes)" in cell.tip  # 6/9 against 1/5
    assert table.columnViewportPosition(column) + table.columnWidth(column) <= table.viewport().width()
    assert table.rowHeight(0) >= 2 * table.fontMetrics().height()


def test_the_title_is_whole_in_the_room_beside_a_lab_sheet(user):
    user.example("iris")
    page = user.go("predict")
    page.row.setValue(60)
    user.window.resize(960, 720)
    title = user.wait().panel.verdict.title
    assert page.panel.width() < 600 and title.text() == "species = versicolor"
    assert title.fontMetrics().horizontalAdvance(title.text()) <= title.width()

"""Where a reading cannot be known there is a question, and no result until it is answered."""

import json
import pickle
import struct
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from nbgui import NaiveBayes, read_table
from nbgui.data.column import Column
from nbgui.data.dates import date_order, date_text, day_numbers
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file, read_text
from nbgui.data.prepare.steps import Derive, Keep
from nbgui.data.repairs.questions import OpenQuestion
from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.prediction import predict
from nbgui.engine.settings import Settings
from nbgui.evaluation.time_split import split_by_time
from nbgui.project.answering import answered
from nbgui.project.file import Project, load_project, save_project
from nbgui.project.format.migrations import _from_2
from nbgui.project.opening import open_file
from nbgui.project.query_files import read_queries
from nbgui.project.reloading import read_again, with_reloaded
from nbgui.project.trained import model_of, problem_of

KEPT = Path(__file__).parents[1] / "project" / "kept"
TICKS = 'owns,y\n"1,2",a\n2,b\n3,a\n"1,3",b\n1,a\n"2,3",b\n'
SEEN = "seen,y\n01/02/2025,no\n02/01/2025,yes\n03/02/2025,no\n04/01/2025,yes\n"
PRICES = "price,y\n$1.5,a\n€20.5,b\n$2.5,a\n$7.5,b\n€30,a\n$9.5,b\n"


@pytest.fixture
def opened(tmp_path):
    def state_of(text, *steps, **kinds):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        columns = {name: parse_spec(kind) for name, kind in kinds.items()}
        return replace(open_file(tmp_path / "t.csv").state, target="y", settings=Settings(columns, steps=steps))

    return state_of


def question_of(work, *arguments):
    with pytest.raises(OpenQuestion) as asked:
        work(*arguments)
    return asked.value


def texts(column):
    return [column.text(row) for row in range(len(column))]


def test_the_replies_on_an_ambiguous_number_give_its_two_readings():
    text = "x;y\n1.250;a\n2.500;b\n"
    question = pickle.loads(pickle.dumps(question_of(read_text, text)))
    assert "--decimal" in str(question)
    read = [read_text(text, ImportOptions().answered(reply)).table["x"].numbers[0] for reply in question.replies]
    assert read == [1.25, 1250]


@pytest.mark.parametrize("separator", [",", "\t", ";"])
def test_ticks_or_a_number_is_asked_and_the_reply_sets_the_kind(opened, separator):
    state = opened(TICKS.replace(",a", separator + "a").replace(",b", separator + "b").replace(",y", separator + "y"))
    question = question_of(model_of, state)
    assert "choices" in str(question) and "--decimal" in str(question)
    kinds = [model_of(answered(state, reply)).kinds[0] for reply in question.replies]
    assert kinds == ["choices", "gaussian"]


def test_an_ignored_column_and_plain_decimal_commas_ask_nothing(opened):
    assert model_of(opened(TICKS, owns="ignore")).ignored == ("owns",)
    assert model_of(opened("x;y\n1,5;a\n2;b\n2,5;a\n4,5;b\n")).kinds == ("gaussian",)


def test_commas_that_may_be_ticks_settle_no_other_column():
    table = read_text('owns,paid\n"1,2","1,250"\n3,"2,500"\n').table
    assert table["paid"].numbers.tolist() == [1250, 2500]


def test_python_refuses_ticks_or_a_number_until_it_is_told(tmp_path):
    (tmp_path / "t.csv").write_text(TICKS)
    frame = read_table(tmp_path / "t.csv")
    assert "choices" in str(question_of(NaiveBayes().fit, frame[["owns"]], frame["y"]))
    frame = read_table(tmp_path / "t.csv", decimal="comma")
    assert len(NaiveBayes().fit(frame[["owns"]], frame["y"]).predict(frame[["owns"]])) == 6


@pytest.mark.parametrize(
    "step", [Derive("part", "MONTH([seen])"), Derive("part", "MONTH(LEFT([seen], 10))"), Keep('[seen] < "2025-02-15"')]
)
def test_day_or_month_is_asked_where_a_result_depends_on_it(opened, step):
    assert "--dates" in str(question_of(model_of, opened(SEEN, step)))


def test_day_or_month_is_not_asked_where_nothing_depends_on_it(opened):
    assert model_of(opened(SEEN, Derive("year", "YEAR([seen])")))
    assert model_of(opened(SEEN, Derive("part", "MONTH([seen])"), part="ignore"))


def test_the_order_of_dates_is_saved_and_replayed(opened, tmp_path):
    state = opened(SEEN, Derive("part", "MONTH([seen])"))
    state = answered(state, question_of(model_of, state).replies[0])
    save_project(Project(state, model_of(state)), tmp_path / "p.nbgui")
    project = load_project(tmp_path / "p.nbgui")
    assert project.state.source.options.dates == "dmy"
    reloaded = with_reloaded(project.state, *read_again(project.state.source, project.state.source.options))
    assert texts(reloaded.prepared().table["part"]) == ["February", "January"] * 2
    # Both rows of "no" are in February: (2 + 1) / 4 against (0 + 1) / 4.
    assert explain(project.model, {"seen": "01/02/2026"}).posterior.probabilities[0] == pytest.approx([0.75, 0.25])


def test_queries_are_asked_about_where_training_shows_no_order(opened, tmp_path):
    state = opened(
        "seen,y\n2025-02-01,no\n2025-01-02,yes\n2025-02-03,no\n2025-01-04,yes\n", Derive("m", "MONTH([seen])")
    )
    model, path = model_of(state), tmp_path / "q.csv"
    question_of(explain, model, {"seen": "01/02/2026"})
    path.write_text("seen,n\n01/02/2026,1\n")
    question_of(read_queries, path, ImportOptions(), state.source, problem_of(state))
    replies = question_of(read_queries, path, ImportOptions(), state.source, model).replies
    tables = [read_queries(path, ImportOptions().answered(reply), state.source, model).table for reply in replies]
    assert [predict(model, table).label(0) for table in tables] == ["no", "yes"]


def test_a_stored_project_asks_nothing_and_keeps_its_centuries():
    document = json.loads(zipfile.ZipFile(KEPT / "format-2.nbgui").read("project.json"))
    document["table"][0]["labels"] = ["01/02/60", "03/04/80"]
    _from_2(document, None)
    info = document["table"][0]["info"]
    column = Column.of_texts("seen", ["01/02/60", "03/04/80"])
    column = column.with_info(date_order=info["date_order"], first_year=info["first_year"])
    assert not date_order(column)[1]
    assert [*map(date_text, day_numbers(column))] == ["2060-01-02", "1980-03-04"]


def test_a_split_by_time_asks_only_if_the_rows_would_sort_otherwise(opened):
    question_of(split_by_time, problem_of(opened(SEEN)), "seen", 0.5)
    monthly = "seen,y\n" + "".join(f"01/0{month}/2025,{month % 2}\n" for month in range(1, 5))
    assert (split_by_time(problem_of(opened(monthly)), "seen", 0.5)[0].folds == 0).tolist() == [
        False,
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("name", "short", "years"),
    [
        ("day", ["30", "64", "99", "00", "20"], [1930, 1964, 1999, 2000, 2020]),
        ("day", ["24", "35", "64", "84"], [2024, 1935, 1964, 1984]),
        ("due", ["26", "29", "31", "45"], [2026, 2029, 2031, 2045]),
        ("day", ["27", "33", "50", "70", "85"], [1927, 1933, 1950, 1970, 1985]),
        ("Date of birth", ["26", "29", "31", "45"], [1926, 1929, 1931, 1945]),
    ],
)
@pytest.mark.parametrize("form", ["28/08/{}", "8/28/{} 10:30", "28.08.{}", "28-Aug-{}"])
def test_years_of_two_digits_stay_together(name, short, years, form):
    days = day_numbers(Column.of_texts(name, map(form.format, short)))
    assert [date_text(day)[:10] for day in days] == [f"{year}-08-28" for year in years]


@pytest.mark.parametrize("century", ["", "20"])
def test_a_query_takes_the_century_of_the_training_column(opened, century):
    rows = "".join(f"28/08/{century}{year},{year > 35}\n" for year in (26, 29, 31, 38, 41, 45))
    model = model_of(opened("due,y\n" + rows, Derive("year", "YEAR([due])"), year="gaussian"))
    short, full = (explain(model, {"due": text}).posterior.probabilities for text in ("28/08/40", "2040-08-28"))
    assert short == pytest.approx(full)


@pytest.mark.parametrize(
    ("text", "unit"), [(PRICES, "$"), ("price,y\n1.5 kg,a\n20.5 lb,b\n2.5 kg,a\n7.5 kg,b\n30 lb,a\n9.5 kg,b\n", "kg")]
)
def test_mixed_units_give_no_numbers_until_one_is_kept(opened, tmp_path, text, unit):
    state = opened(text, price="gaussian")
    assert np.isnan(state.table["price"].numbers).all()
    assert "--unit" in state.source.notes[0].text
    state = answered(state, question_of(model_of, state).replies[0])
    assert state.source.options.units == (f"price={unit}",)
    for table in (state.table, read_again(state.source, state.source.options)[0]):
        np.testing.assert_array_equal(table["price"].numbers, [1.5, np.nan, 2.5, 7.5, np.nan, 9.5])
    model = model_of(state)
    rows = text.splitlines()
    others = [rows[2].replace("20", str(number)) for number in range(5)]
    for lines, known in ((rows[1:3], [True, False]), (others, [False] * 5)):
        (tmp_path / "q.csv").write_text("\n".join([rows[0], *lines]), encoding="utf-8")
        table = read_queries(tmp_path / "q.csv", ImportOptions(), state.source, model).table
        assert (abs(predict(model, table).posterior.probabilities[:, 0] - 0.5) > 1e-9).tolist() == known
    assert explain(model, {"price": rows[2][:-2]}).posterior.probabilities[0] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("cells", [["$1", "2", "$3", "$4"], ["1 EUR", "€2", "3 €", "4"], ["1 kg", "2", "3 kg", "4 kg"]])
def test_a_bare_number_or_another_spelling_is_no_second_unit(cells):
    assert read_text("x,y\n" + "".join(f"{cell},a\n" for cell in cells)).table["x"].numbers.tolist() == [1, 2, 3, 4]


def test_a_bare_number_among_times_is_hours_only_if_it_is_of_their_size():
    numbers = read_text("took,y\n0:30,a\n1:15,a\n2,b\n45,b\n1:30,a\n").table["took"].numbers
    np.testing.assert_array_equal(numbers, [0.5, 1.25, 2, np.nan, 1.5])


def test_rows_between_stray_quotes_are_kept_apart_but_prose_is_not_split():
    table = read_text('item,size,y\npen,1,a\n"big,2,b\ncup,3,a\nscreen 50",4,b\nink,5,a\n').table
    assert table["size"].numbers.tolist() == [1, 2, 3, 4, 5]
    reading = read_text('text,y\nhello,a\n"Well, where is\nmy card",b\nbye,a\n')
    assert (len(reading.table), reading.notes) == (3, ())


@pytest.mark.parametrize("width", [3, 20, 300])
def test_an_spss_file_is_weighted_as_it_says(tmp_path, width):
    frame = pd.DataFrame({"note": ["x" * width] * 3, "age": [20.0, 30, 40], "w": [2, np.nan, 0.5]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav")
    data = bytearray((tmp_path / "t.sav").read_bytes())
    data[76:80] = struct.pack("<i", {3: 3, 20: 5, 300: 40}[width])  # the header's weight_index: w is the last slot
    (tmp_path / "t.sav").write_bytes(data)
    table = read_file(tmp_path / "t.sav").table
    assert [column.info.role for column in table.columns] == [None, None, "frequency"]
    assert table["w"].numbers.tolist() == [2, 0, 0.5]

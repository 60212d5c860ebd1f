"""A value that is spelled as in training is read as in training, at every door."""

import datetime
import shutil
import sqlite3
from statistics import NormalDist

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from nbgui import NaiveBayes, load, read_table
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_text
from nbgui.data.prepare.steps import Derive
from nbgui.data.value_format import typed_row
from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.prediction import predict
from nbgui.engine.settings import Settings
from nbgui.engine.training import train
from nbgui.errors import NbguiError
from nbgui.export import export_model
from nbgui.project.additions import addition
from nbgui.project.file import load_project, save_project
from nbgui.project.opening import open_file
from nbgui.project.query_files import read_queries
from tests.export import runners
from tests.tables import table_of

CENTS = [601.74, 2920.5, 3993.26, 1820.1, 4818.07, 3060.99, 5759.4, 4254.0]
WHOLE = [round(each) for each in CENTS]
GAINS = [-601.74, -1268.5, 134.2, -79.01, 453.3, -22.3, 1205.75, 666.6]
SECONDS = [3570, 3410, 3730, 3300, 3900, 3590, 4210, 3845]
EUROPEAN = str.maketrans(",.", ".,")


def lap(seconds):
    return f"{seconds // 60}:{seconds % 60:02}" if seconds < 3600 else str(datetime.timedelta(seconds=seconds))


SPELLINGS = {
    "3,993.26": (CENTS, "{:,.2f}".format),
    "3 993,26": (CENTS, lambda x: f"{x:,.2f}".replace(",", " ").replace(".", ",")),
    "no-break space": (CENTS, lambda x: f"{x:,.2f}\u00a0€".replace(",", "\u202f").replace(".", ",")),
    "3'993.26": (CENTS, lambda x: f"CHF {x:,.2f}".replace(",", "'")),
    "3,993": (WHOLE, "{:,}".format),
    "$3,993": (WHOLE, "${:,}".format),
    "3.993": (WHOLE, lambda x: f"{x:,}".translate(EUROPEAN)),
    "3.993,26 kr.": (CENTS, lambda x: f"{x:,.2f}".translate(EUROPEAN) + " kr."),
    "3,993 as a decimal": ([x / 1000 for x in WHOLE], lambda x: f"{x:.3f}".translate(EUROPEAN)),
    "3,993 kg": (WHOLE, "{:,} kg".format),
    "(601.74)": (GAINS, lambda x: f"({-x:,.2f})" if x < 0 else f"{x:,.2f}"),
    "$(601.74)": (GAINS, lambda x: f"$({-x:,.2f})" if x < 0 else f"${x:,.2f}"),
    "601,74-": (GAINS, lambda x: f"{abs(x):,.2f}".translate(EUROPEAN) + "-" * (x < 0)),
    "−601.74%": (GAINS, lambda x: f"{x}%".replace("-", "−")),
    "59:30": ([each / 3600 for each in SECONDS], lambda x: lap(round(x * 3600))),
}
DATES = [
    (2024, 1, 31),
    (2024, 2, 29),
    (2024, 3, 4),
    (2023, 12, 1),
    (2024, 4, 3),
    (2024, 5, 13),
    (2024, 7, 2),
    (2024, 3, 1),
]
FORMS = [*dict.fromkeys([*runners.RUNNERS, *[runners.node] * bool(shutil.which("node"))])]
FORMS.remove(runners.stored)  # the workbench itself reads the rows that it puts in a workbook
each_spelling = pytest.mark.parametrize("name", SPELLINGS)


def chances(values, asked=None):
    """Return P(a) for each value, where the first four are of class a, by two normal densities."""
    a, b = NormalDist.from_samples(values[:4]), NormalDist.from_samples(values[4:])
    return [a.pdf(x) / (a.pdf(x) + b.pdf(x)) for x in asked or values]


def write_table(path, texts, separator=","):
    lines = [f'"{text}"{separator}{"ab"[at * 2 // len(texts)]}\n' for at, text in enumerate(texts)]
    path.write_text("".join([f"x{separator}y\n", *lines]), "utf-8")
    return path


def without_rows(project, folder):
    save_project(project, folder / "p.nbgui", include_table=False)
    return load_project(folder / "p.nbgui")


def trained(name, folder):
    values, spell = SPELLINGS[name]
    texts = [*map(spell, values)]
    decimal = "," if name in ("3.993", "3,993 as a decimal") else None
    return open_file(write_table(folder / "t.csv", texts), ImportOptions(decimal=decimal)).trained(), texts, values


@each_spelling
def test_typed_in_a_frame_and_alone_in_a_file(name, tmp_path):
    project, texts, values = trained(name, tmp_path)
    project = without_rows(project, tmp_path)
    assert_allclose(load(tmp_path / "p.nbgui").predict_proba(pd.DataFrame({"x": texts}))[:, 0], chances(values))
    for text, wanted, separator in zip(texts, chances(values), ",;\t,;\t,;", strict=True):
        assert explain(project.model, {"x": text}).probabilities[0] == pytest.approx(wanted), text
        path = write_table(tmp_path / "q.csv", [text], separator)
        reading = read_queries(path, ImportOptions(), project.state.source, project.model)
        assert predict(project.model, reading.table).posterior.probabilities[0, 0] == pytest.approx(wanted), text


@each_spelling
def test_added_rows_and_a_table_that_was_saved(name, tmp_path):
    project, texts, values = trained(name, tmp_path)
    save_project(project, tmp_path / "p.nbgui")
    added = addition(load_project(tmp_path / "p.nbgui").state, table_of(x=texts[1:3], y="a b"))
    assert_allclose(added.after["x"].numbers, [*values, *values[1:3]])


@each_spelling
@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
def test_exports_over_text(run, name, tmp_path):
    project, texts, values = trained(name, tmp_path)
    shares = run(project.model, table_of(x=[*texts, "2.5", "", "(x)", "-"]), tmp_path)[1]
    assert_allclose(shares[:, 0], [*chances(values, [*values, 2.5]), 0.5, 0.5, 0.5], atol=1e-9)


@each_spelling
def test_python_fits_a_frame_of_texts(name):
    values, spell = SPELLINGS[name]
    frame = pd.DataFrame({"x": [*map(spell, values)]})
    if name == "3.993":  # without a setting, its point is a decimal mark
        values = [float(text) for text in frame["x"]]
    model = NaiveBayes().fit(frame, [*"aaaabbbb"])
    assert_allclose(model.predict_proba(frame)[:, 0], chances(values))


def test_a_model_that_python_fits_on_a_file_that_it_read(tmp_path):
    _, texts, values = trained("3.993", tmp_path)
    frame = read_table(tmp_path / "t.csv", decimal=",")
    model = NaiveBayes().fit(frame[["x"]], frame["y"])
    assert_allclose(model.predict_proba(pd.DataFrame({"x": texts}))[:, 0], chances(values))


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_a_stored_number_is_never_read_as_grouped(dialect, tmp_path):
    project, _, values = trained("3.993", tmp_path)
    export_model(project.model, tmp_path / "m.sql", dialect=dialect)
    database = (sqlite3 if dialect == "sqlite" else pytest.importorskip("duckdb")).connect(":memory:")
    database.execute("CREATE TABLE cases (x DOUBLE)")
    database.execute("INSERT INTO cases VALUES (3.993), (3993)")
    rows = database.execute((tmp_path / "m.sql").read_text("utf-8")).fetchall()
    assert_allclose([row[2] for row in rows], chances(values, [3.993, 3993]))


def test_a_row_that_is_taken_as_a_query_keeps_its_number(tmp_path):
    texts = ["1,125", "2,5", "1.125", "900", "1.500", "2.250,5", "3.000", "1.800"]
    project = open_file(write_table(tmp_path / "t.csv", texts, ";"), ImportOptions()).trained()
    queries = [typed_row(project.state.table, row) for row in (0, 2)]
    assert [explain(project.model, query).query["x"].numbers[0] for query in queries] == [1.125, 1125]


def test_a_column_that_training_does_not_settle_is_still_refused(tmp_path):
    project, _, _ = trained("3,993", tmp_path)
    (tmp_path / "q.csv").write_text("x;other\n3,993;1,234\n")
    with pytest.raises(NbguiError, match="could mean"):
        read_queries(tmp_path / "q.csv", ImportOptions(), project.state.source, project.model)


@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
def test_numbers_that_are_categories(run, tmp_path):
    table = read_text("x;y\n1.000;a\n1.000;a\n1;b\n2,5;b\n").table
    model = train(table, "y", Settings({"x": KINDS["categorical"]}))
    queries, wanted = table_of(x=["1.000", "1", "2,5"]), [3 / 4, 1 / 3, 1 / 3]
    assert_allclose(predict(model, queries).posterior.probabilities[:, 0], wanted)
    assert_allclose([explain(model, queries.row(row)).probabilities[0] for row in range(3)], wanted)
    assert_allclose(run(model, queries, tmp_path)[1][:, 0], wanted)


@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
@pytest.mark.parametrize(
    "form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y/%m/%d", "%d-%m-%Y %H:%M", "%m/%d/%Y %I:%M %p"]
)
def test_dates(run, form, tmp_path):
    hour = 18 if ":" in form else 0
    moments = [datetime.datetime(*date, hour) for date in DATES]
    texts = [moment.strftime(form) for moment in moments]
    days = [(moment - datetime.datetime(2024, 1, 1)) / datetime.timedelta(days=1) for moment in moments]
    settings = Settings({"n": KINDS["gaussian"], "x": KINDS["ignore"]}, steps=(Derive("n", '[x] - "2024-01-01"'),))
    model = train(table_of(x=texts, y="a a a a b b b b"), "y", settings)
    asked = [*texts, str(moments[2]), texts[1].replace("29", "30"), "soon"]
    wanted = chances(days, [*days, days[2]])
    assert_allclose([explain(model, {"x": text}).probabilities[0] for text in asked], [*wanted, 0.5, 0.5])
    assert_allclose(run(model, table_of(x=asked), tmp_path)[1][:, 0], [*wanted, 0.5, 0.5], atol=1e-9)


@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
@pytest.mark.parametrize("years", [[1935, 1964, 1999, 2005, 1950, 1971, 2010, 1982], [*range(2026, 2048, 3)]])
def test_years_of_two_digits(run, years, tmp_path):
    texts = [f"28/08/{year % 100:02}" for year in years]
    settings = Settings({"n": KINDS["gaussian"], "x": KINDS["ignore"]}, steps=(Derive("n", "YEAR([x])"),))
    model = train(table_of(x=texts, y="a a a a b b b b"), "y", settings)
    assert_allclose(run(model, table_of(x=texts), tmp_path)[1][:, 0], chances(years), atol=1e-9)


@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
def test_truth_values_as_a_database_keeps_them(run, tmp_path):
    model = train(table_of(x="TRUE TRUE FALSE FALSE", y="a a b b"), "y", Settings())
    queries, wanted = table_of(x=["1", "0", "true", "2"]), [3 / 4, 1 / 4, 3 / 4, 1 / 2]
    assert_allclose(predict(model, queries).posterior.probabilities[:, 0], wanted)
    assert_allclose(run(model, queries, tmp_path)[1][:, 0], wanted)


def test_python_finds_categories_with_decimal_commas_in_a_frame_of_texts(tmp_path):
    (tmp_path / "t.csv").write_text("rate;y\n" + "0,15;k\n0,45;m\n" * 3, "utf-8")
    model = NaiveBayes("categorical").fit(read_table(tmp_path / "t.csv"), "y")
    assert_allclose(model.predict_proba(pd.DataFrame({"rate": ["0,15", "0,45"]})), [[0.8, 0.2], [0.2, 0.8]])


# Cells, and the number that each means; None is a gap. The first half is of class a.
REPAIRED = {
    "codes": ("5.5|-99|7.25|6|9999|8|-99.0|9.5|7.5|9999", [5.5, None, 7.25, 6, None, 8, None, 9.5, 7.5, None]),
    "codes with commas": ("5,5|-99|7,25|6|8|-99,0|9,5|7,5", [5.5, None, 7.25, 6, 8, None, 9.5, 7.5]),
    "limits": ("<0.5|1.2|<= 1|2.5|3.1|>5|4.4|≥4.5", [0.25, 1.2, 0.5, 2.5, 3.1, 5, 4.4, 4.5]),
    "a last plus": ("20|35|65+|41|52|65+|28|60", [20, 35, 65, 41, 52, 65, 28, 60]),
    "limits in a unit": (
        "< 0,5 mg/L|1,2 mg/L|≤2,25 mg/L|2,5 mg/L|3,1 mg/L|>5 mg/L|4,4 mg/L|2 mg/L",
        [0.25, 1.2, 1.125, 2.5, 3.1, 5, 4.4, 2],
    ),
    "limits of years": ("<1900|1950|1921|1977|1960|<1900|2001|1999", [1900, 1950, 1921, 1977, 1960, 1900, 2001, 1999]),
    "dollar dashes": ("$ -|$1,200.50|$–|$300|$900|$-|$2,000|$50", [0, 1200.5, 0, 300, 900, 0, 2000, 50]),
    "euro dashes": ("- €|1.200,50 €|—€|300 €|900 €|€ −|2.000 €|50 €", [0, 1200.5, 0, 300, 900, 0, 2000, 50]),
    "fractions": ("14.5%|0.12|<9%|0.2|25 %|0.31|0%|0.22", [0.145, 0.12, 0.045, 0.2, 0.25, 0.31, 0, 0.22]),
    "fractions with commas": ("14,5%|0,12|9%|0,2|125%|0,31|18%|0,22", [0.145, 0.12, 0.09, 0.2, 1.25, 0.31, 0.18, 0.22]),
    "points": ("14.5%|12|9%|20.5|25%|31|18%|22", [14.5, 12, 9, 20.5, 25, 31, 18, 22]),
}


def repaired_project(name, folder):
    cells, values = REPAIRED[name]
    texts, half = cells.split("|"), len(values) // 2
    parts = ([each for each in part if each is not None] for part in (values[:half], values[half:]))
    a, b = map(NormalDist.from_samples, parts)
    wanted = [0.5 if x is None else a.pdf(x) / (a.pdf(x) + b.pdf(x)) for x in values]
    return open_file(write_table(folder / "t.csv", texts, ";"), ImportOptions(header_row=1)).trained(), texts, wanted


@pytest.mark.parametrize("name", REPAIRED)
def test_repaired_values_at_the_doors_of_the_workbench(name, tmp_path):
    whole, texts, wanted = repaired_project(name, tmp_path)
    project, frame = without_rows(whole, tmp_path), pd.DataFrame({"x": texts})
    classes = sorted("ab" * (len(texts) // 2))
    assert_allclose(load(tmp_path / "p.nbgui").predict_proba(frame)[:, 0], wanted)
    assert_allclose(NaiveBayes().fit(frame, classes).predict_proba(frame)[:, 0], wanted)
    assert_allclose(NaiveBayes().fit(read_table(tmp_path / "t.csv"), "y").predict_proba(frame)[:, 0], wanted)
    for rows in (slice(None), *(slice(row, row + 1) for row in range(len(texts)))):
        path = write_table(tmp_path / "q.csv", texts[rows], ";")
        reading = read_queries(path, ImportOptions(), project.state.source, project.model)
        assert_allclose(predict(project.model, reading.table).posterior.probabilities[:, 0], wanted[rows])
        added = addition(whole.state, reading.table).after["x"].numbers[len(texts) :]
        assert_allclose(added, pd.Series(REPAIRED[name][1][rows], dtype=float))
    for row, text in enumerate(texts):
        for query in ({"x": text}, typed_row(whole.state.table, row)):
            assert explain(project.model, query).probabilities[0] == pytest.approx(wanted[row]), query


@pytest.mark.parametrize("name", REPAIRED)
@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
def test_repaired_values_in_exports(run, name, tmp_path):
    project, texts, wanted = repaired_project(name, tmp_path)
    shares = run(project.model, table_of(x=[*texts, "<", "-", "%", "=", "<x"]), tmp_path)[1]
    assert_allclose(shares[:, 0], [*wanted, *[0.5] * 5], atol=1e-9)


@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
@pytest.mark.parametrize("steps", [(), (Derive("n", "LEN([x])"),)], ids=["as it is", "through a formula"])
def test_look_alikes(run, steps, tmp_path):
    table = read_text("x,y\nby bus,a\nby bus,a\nｂy bus,a\nwalk,b\nwalk,b\nwa\u00adlk,b\n").table
    kinds = {"x": KINDS["ignore"], "n": KINDS["categorical"]} if steps else {}
    model = train(table, "y", Settings(kinds, steps=steps))
    queries = table_of(x=["BY  Bus.", "by\u00a0bus", "ｂy bus", "wa\u00adlk", "walk\u200b", "fly"])
    wanted = [4 / 5] * 3 + [1 / 5] * 2 + [1 / 2]
    assert_allclose(predict(model, queries).posterior.probabilities[:, 0], wanted)
    assert_allclose(run(model, queries, tmp_path)[1][:, 0], wanted)


@pytest.mark.parametrize("run", FORMS, ids=lambda run: run.__name__)
@pytest.mark.parametrize("cells", ["1 1 0 0", "WAHR wahr FALSCH FALSCH", "TRUE 1 FALSE FAUX"])
def test_truth_values_in_any_language(run, cells, tmp_path):
    table = read_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(cells.split(), "aabb", strict=True))).table
    model = train(table, "y", Settings({"x": KINDS["categorical"]}))
    queries = table_of(x=["1", "True", "VERDADERO", "Истина", "0", "faux", "FAŁSZ", "yanlış", "maybe"])
    wanted = [3 / 4] * 4 + [1 / 4] * 4 + [1 / 2]
    assert_allclose(predict(model, queries).posterior.probabilities[:, 0], wanted)
    assert_allclose(run(model, queries, tmp_path)[1][:, 0], wanted)

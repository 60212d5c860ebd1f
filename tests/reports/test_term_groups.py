"""Terms of the same columns have names of their own, and are one line that is their sum."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from nbgui.engine.diagnostics.ranking import group_importances, term_importances
from nbgui.engine.explain.explanation import explain, waterfall
from nbgui.engine.likelihoods.join import Join
from nbgui.engine.likelihoods.line import Line
from nbgui.engine.prediction import predict
from nbgui.export import export_model
from nbgui.project.file import Project, load_project, save_project
from nbgui.project.state import Source, TableState
from nbgui.project.trained import Trained
from nbgui.reports.breakdown import Breakdown
from nbgui.reports.project_report.drivers import drivers_grid
from tests.tables import learn, table_of

RNG = np.random.default_rng(0)
X, Z = RNG.normal(size=(2, 400))
MONTHS = RNG.integers(1, 13, 400)
TABLE = table_of(x=X, z=Z, month=MONTHS, y=["same" if each > 0 else "differ" for each in X * Z])
QUERY = {"x": "1", "z": "0.5", "month": "3"}
LINKS = [(Join((2, 2)), "xz"), (Join((4, 2)), "xz"), (Line(True), "xz"), (Line(False), "xz"), (Join((2, 2)), "xz")]
WEIGHTS = np.array([1, 0, 0, 0.5, 0.25, 0.3, 0.2, 0.1])


@pytest.fixture(scope="module")
def trained():
    model, problem = learn(TABLE)
    links = tuple(spec.fit([TABLE[name] for name in names], problem.training) for spec, names in LINKS)
    kinds = (*model.kinds, *(spec.kind for spec, _ in LINKS))
    model = replace(model, likelihoods=model.likelihoods + links, kinds=kinds, weights=WEIGHTS, cap=1.0)
    state = TableState(Source("t"), TABLE, "y", problem.settings)
    return Trained(state, model, problem, term_importances(model, problem), None, group_importances(model, problem))


def linked_sum(model):
    return sum(term.weight * term.log_likelihood for term in explain(model, QUERY).terms[3:])


def test_no_two_terms_share_a_name_also_when_stored(trained, tmp_path):
    save_project(Project(trained.state, trained.model), tmp_path / "p.nbgui")
    for model in (trained.model, load_project(tmp_path / "p.nbgui").model):
        assert [each.name for each in model.likelihoods[3:]] == [
            "x and z (2 × 2 ranges)",
            "x and z (4 × 2 ranges)",
            "x given z (spread by class)",
            "x given z (one spread)",
            "x and z (2 × 2 ranges, no. 2)",
        ]


def test_the_closed_lines_add_up_and_a_group_opens_to_its_terms(trained):
    answer = explain(trained.model, QUERY)
    closed = Breakdown(answer, "logs", opened=set())
    titles = [closed.grid().cell(row, 0).text for row in range(closed.factors)]
    assert titles[1:] == ["▸ x is 1 and z is 0.5  (5 terms)", "▸ Weight 0: z and month"]
    shown = sum(closed.grid().cell(row, 1).value for row in (0, 1, 2, 4))  # the factors and the prior
    assert shown == pytest.approx(answer.log_joint[0])
    opened = Breakdown(answer, "logs", opened={("x", "z")}).grid()
    assert sum(opened.cell(row, 1).value for row in range(2, 7)) == pytest.approx(opened.cell(1, 1).value)
    steps = waterfall(answer, 0, 1)
    assert [step.label for step in steps] == ["Prior", "x = 1", "x is 1 and z is 0.5"]
    assert steps[2].log_odds == pytest.approx(-np.diff(linked_sum(trained.model))[0])


def test_a_driver_is_a_sentence_with_the_pull_of_all_its_terms(trained):
    model = trained.model
    alone = replace(model, weights=WEIGHTS * (np.arange(8) < 3))
    shares = [predict(each, TABLE).posterior.probabilities[:, 0] for each in (model, alone)]
    name, pull, highest, _ = drivers_grid(trained, model.classes.index("same")).row(0)
    assert (name.text, pull.value) == ("x and z", pytest.approx(np.abs(shares[0] - shares[1]).mean()))
    assert highest.text.startswith("x is ") and " and z is " in highest.text and "…" not in highest.text


def test_ranges_of_one_whole_number_are_named_by_it(trained):
    join = Join((32, 2)).fit([TABLE["month"], TABLE["x"]], trained.problem.training)
    assert join.level_phrase(0).startswith("month is 1 or less and x is below ")
    assert join.level_phrase(4).startswith("month is 3 and x is below ")


def test_the_workbook_folds_a_group_under_its_sum(trained, tmp_path):
    export_model(trained.model, tmp_path / "m.xlsx", query=QUERY)
    sheet = openpyxl.load_workbook(tmp_path / "m.xlsx", data_only=True)["Query"]
    head = next(row for row in sheet.iter_rows() if str(row[0].value).startswith("x and z: 5 terms"))
    assert [cell.value for cell in head[4:6]] == pytest.approx(linked_sum(trained.model))
    assert [sheet.row_dimensions[head[0].row + below].hidden for below in range(7)] == [False, *[True] * 5, False]


def test_a_text_alone_gives_the_posterior_of_a_model_that_reads_nothing_else():
    table = table_of(message=["win cash", "win prize", "see mum", "see cash"], y=["spam", "spam", "ham", "ham"])
    model, _ = learn(table, kinds={"message": "text"})
    grid = Breakdown(explain(replace(model, weights=np.array([0.5])), {"message": "win prize"}), "odds").grid()
    spam = grid.headers.index("spam")
    odds = (3 / 1 * 2 / 1) ** 0.5  # both classes have four words, and 1 is added to each count
    assert grid.cell(0, spam).value == pytest.approx(odds / (1 + odds))
    assert grid.cell(1, spam).value == pytest.approx(3 / 4)  # a word is shown without the weight


def test_a_weighted_factor_is_worked_out_from_its_likelihoods():
    model, _ = learn(table_of(x=[*"uuuuvv", *"uvvvvv"], y=[*"aaaaaa", *"bbbbbb"]))
    model = replace(model, weights=np.array([0.5]))
    # With 1 added to each count, u has 5/8 in a and 2/8 in b, and v has 3/8 and 6/8.
    for value, working in {"u": "(0.625 ÷ 0.25)^0.5 = 1.58", "v": "(0.75 ÷ 0.375)^0.5 = 1.41"}.items():
        assert Breakdown(explain(model, {"x": value}), "odds").grid().cell(0, 3).tip.endswith(working)
    skipped = Breakdown(explain(model, {"x": "w"}), "odds")
    assert [skipped.ratio_working(line) for line in skipped.lines] == ["", ""]

"""The scores of a model without the columns that a predicted file lacks."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from nbgui.data.column import Column
from nbgui.data.prepare.steps import Derive
from nbgui.data.table import Table
from nbgui.engine.prediction import predict
from nbgui.evaluation.lacking_columns import LackingColumns, lacking_note, lacking_scores, settings_without
from nbgui.project.state import ModelState, Source, TableState
from tests.tables import learn, table_of

RNG = np.random.default_rng(0)
LATE = RNG.random(600) < 0.4
DELAY, HOUR, NOISE = (RNG.normal(size=600) + shift * LATE for shift in (3, 0.7, 0))
CLASSES = ["yes" if late else "no" for late in LATE]
TABLE = table_of(delay=DELAY, hour=HOUR, noise=NOISE, y=CLASSES)


def without(*names):
    return Table(tuple(column for column in TABLE.columns if column.name not in names))


def note_on(table, **settings):
    model, problem = learn(TABLE, **settings)
    state = TableState(Source("t"), TABLE, "y", problem.settings)
    return lacking_note(LackingColumns.of(model, table), model, state, problem)


def test_the_scores_are_those_of_scikit_learn_on_the_same_folds():
    def auc(*columns):
        folds = StratifiedKFold(4, shuffle=True, random_state=0)
        found = cross_val_predict(GaussianNB(), np.column_stack(columns), LATE, cv=folds, method="predict_proba")
        return roc_auc_score(LATE, found[:, 1])

    note = note_on(without("delay"), variance="population")
    assert note.is_warning
    assert note.arguments["auc"] == pytest.approx(auc(DELAY, HOUR, NOISE))
    assert note.arguments["auc_lacking"] == pytest.approx(auc(HOUR, NOISE))
    assert note.arguments["auc_retrained"] == pytest.approx(auc(HOUR, NOISE))


@pytest.mark.parametrize("settings", [{}, {"tune": True, "link": True}], ids=["textbook", "linked"])
def test_columns_that_can_only_be_learned_by_heart_score_chance(settings):
    rng = np.random.default_rng(1)
    codes = {f"code{at}": [f"c{code}" for code in rng.integers(200, size=600)] for at in range(6)}
    table = table_of(**codes, y=CLASSES)
    model, problem = learn(table, **settings)
    if not settings:
        assert roc_auc_score(LATE, predict(model, table).posterior.probabilities[:, 1]) > 0.95
    scores = lacking_scores(problem, LackingColumns.of(model, Table(table.columns[1:])))
    assert [quality.auc for quality in scores] == pytest.approx([0.5] * 3, abs=0.08)


def test_a_column_that_does_not_matter_gets_a_quiet_note():
    assert not note_on(without("noise")).is_warning


def test_a_blank_column_is_lacking_unless_its_gaps_explain_that():
    blank = Table((*without("delay").columns, Column.blank("Delay", 600)))
    assert note_on(blank).arguments == note_on(without("delay")).arguments
    gappy, _ = learn(table_of(delay=np.where(NOISE > 0, DELAY, np.nan), hour=HOUR, y=CLASSES))
    assert LackingColumns.of(gappy, blank.take(slice(3))) is None
    assert LackingColumns.of(gappy, blank).columns == ("delay",)
    assert LackingColumns.of(gappy, TABLE) is None


def test_a_source_takes_its_derived_columns_and_joins_along():
    settings = {"steps": (Derive("hours", "[delay]/60"),), "tune": True, "joins": (("hours", "hour"),)}
    model, problem = learn(TABLE, {"delay": "ignore"}, **settings)
    lacking = LackingColumns.of(model, without("delay"))
    assert (lacking.columns, lacking.features) == (("delay",), ("hours",))
    scores = lacking_scores(problem, lacking)
    assert scores.complete.auc > 0.95 and max(scores.lacking.auc, scores.retrained.auc) < 0.75
    assert not settings_without(problem.settings, lacking.features).joins
    assert LackingColumns.of(model, table_of(hours=DELAY / 60, hour=HOUR, noise=NOISE)) is None


def test_a_project_without_rows_says_that_it_cannot_measure():
    model, problem = learn(TABLE)
    state = ModelState(Source("t"), "y", problem.settings)
    note = lacking_note(LackingColumns.of(model, without("delay")), model, state, None)
    assert note.is_warning and "no rows to measure" in note.text

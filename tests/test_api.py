import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nbgui import NaiveBayes, NbguiError, load, read_table
from nbgui.assets import resource
from nbgui.project.file import load_project, save_project
from tests.tables import TENNIS_NO, TENNIS_QUERY, TENNIS_YES, example

IRIS, SPECIES = load_iris(return_X_y=True)


def split(name, target):
    table = read_table(resource("examples", name))
    return table.drop(columns=target), table[target]


def test_the_lecture():
    model = NaiveBayes(alpha=0).fit(*split("tennis.csv", "Play"))
    yes = TENNIS_YES / (TENNIS_YES + TENNIS_NO)
    assert_allclose(model.predict_proba(pd.DataFrame([TENNIS_QUERY])), [[1 - yes, yes]])
    explained = model.explain(TENNIS_QUERY | {"Windy": True})
    assert "2/9" in str(explained)
    assert explained.to_dict()["posterior"]["Yes"] == pytest.approx(yes)


@pytest.mark.parametrize(
    "y",
    [
        np.array([10, 9, -1], dtype=np.int16)[SPECIES],
        np.array(["b", "C", "a"])[SPECIES],
        np.array(["10", "9", "100"], dtype=object)[SPECIES],
        np.array([2.0, 1.0, 3.0])[SPECIES],
        np.array([2**60 + 1, 2**60, 5])[SPECIES],
        SPECIES == 1,
        pd.Series(np.array(["b", "C", "a"])[SPECIES], dtype="category"),
        (SPECIES * 5).tolist(),
    ],
    ids=["int16", "str", "digits", "float", "huge", "bool", "category", "list"],
)
def test_classes_keep_their_type_and_scikit_learns_order(y, tmp_path):
    oracle = GaussianNB(var_smoothing=0).fit(IRIS, y)
    model = NaiveBayes(variance="population").fit(IRIS, y)
    assert model.predict(IRIS).dtype == model.classes_.dtype == np.asarray(y).dtype
    model.save(tmp_path / "p.nbgui", data=False)
    for twin in (model, load(tmp_path / "p.nbgui"), pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert repr(twin.classes_.tolist()) == repr(oracle.classes_.tolist())
        assert_array_equal(twin.predict(IRIS), oracle.predict(IRIS))
        assert_allclose(twin.predict_log_proba(IRIS), oracle.predict_log_proba(IRIS), atol=1e-9)
        assert twin.score(IRIS, y) == oracle.score(IRIS, y)


@pytest.mark.parametrize("scoring", [None, "neg_log_loss", "roc_auc_ovr", "f1_macro"])
def test_cross_validation_in_a_pipeline(scoring):
    ours, theirs = (
        cross_val_score(make_pipeline(StandardScaler(), model), IRIS, SPECIES, scoring=scoring, error_score="raise")
        for model in (NaiveBayes(variance="population"), GaussianNB(var_smoothing=0))
    )
    assert_allclose(ours, theirs)


def test_grid_search_on_a_mixed_table_with_gaps():
    X, y = split("penguins.csv", "species")
    model = NaiveBayes({"YEAR": "ignore"}, priors="equal")
    assert is_classifier(model) and clone(model).get_params() == model.get_params()
    search = GridSearchCV(model, {"alpha": [1, 1e6]}, cv=3, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.9
    assert cross_val_predict(model, X, y, cv=3, method="predict_proba").shape == (344, 3)
    best = search.best_estimator_
    assert_allclose(list(best.explain(X.iloc[3]).to_dict()["posterior"].values()), best.predict_proba(X)[3])
    assert_array_equal(best.predict_proba(X[X.columns[::-1]].rename(columns=str.upper)), best.predict_proba(X))


def test_an_undecided_row_has_no_label_and_no_nan():
    model = NaiveBayes(alpha=0).fit([["r", "x"], ["g", "z"]], [1, 2])
    queries = [["r", "z"], ["g", "z"]]
    assert model.predict(queries).tolist() == [None, 2]
    assert model.predict_proba(queries).tolist() == [[0, 0], [0, 1]]
    assert model.score(queries, [2, 2]) == 0.5


def test_rows_without_a_class_are_left_out(caplog):
    X, y = pd.DataFrame({"c": list("rrgg")}), pd.Series([1, 1, None, 2], dtype="Int64")
    model = NaiveBayes(priors={1: 0.5, 2: 0.5}).fit(X, y)
    assert (model.classes_.tolist(), model.score(X, y)) == ([1, 2], 1)
    assert "1 row" in caplog.text


def test_the_target_is_not_learned_from_itself():
    table = read_table(resource("examples", "tennis.csv"))
    terms = NaiveBayes().fit(table, table["Play"]).explain({}).to_dict()["terms"]
    assert [term["column"] for term in terms] == list(TENNIS_QUERY)


def test_a_project_holds_the_rows_as_they_were_but_a_pickle_holds_none(tmp_path):
    X = IRIS.copy()
    model = NaiveBayes({0: "ignore"}, alpha=0.5).fit(X, SPECIES)
    X[:] = 0
    model.save(tmp_path / "p.nbgui")
    assert_array_equal(load_project(tmp_path / "p.nbgui").state.table["1"].values, IRIS[:, 1])
    assert repr(load(tmp_path / "p.nbgui")) == "NaiveBayes(columns={'0': 'ignore'}, alpha=0.5)"
    assert IRIS[:, 1].tobytes() not in pickle.dumps(model)


def test_a_project_from_the_window_loads(tmp_path):
    save_project(example("iris"), tmp_path / "p.nbgui")
    assert load(tmp_path / "p.nbgui").predict(IRIS[:1]).tolist() == ["setosa"]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: NaiveBayes().predict(IRIS), "fit"),
        (lambda: NaiveBayes().fit(IRIS, SPECIES[:5]), "150 rows"),
        (lambda: NaiveBayes().fit(IRIS[:0], SPECIES[:0]), "no class"),
        (lambda: NaiveBayes().fit(IRIS[:, 0], SPECIES), "rows and columns"),
        (lambda: NaiveBayes().fit(IRIS, "species"), "no column “species”"),
        (lambda: NaiveBayes().fit(IRIS, 3), "one class for each row"),
        (lambda: NaiveBayes({"absent": "gaussian"}).fit(IRIS, SPECIES), "absent"),
        (lambda: NaiveBayes(priors=[0.5, 0.5]).fit(IRIS, SPECIES), "by name"),
        (lambda: NaiveBayes().fit(IRIS, SPECIES).predict(IRIS[:, :2]), "2 features"),
        (lambda: NaiveBayes().fit(IRIS, SPECIES).explain([1, 2]), "dict"),
        (lambda: NaiveBayes().set_params(beta=1), "alpha"),
        (lambda: read_table("absent.csv"), "absent.csv"),
    ],
)
def test_mistakes_are_named(mistake, words):
    with pytest.raises(NbguiError, match=words):
        mistake()


def test_neither_qt_nor_matplotlib_is_loaded():
    code = (
        "import sys, nbgui; nbgui.NaiveBayes().fit([[1.5], [2.5]], [0, 1]).predict([[1]]);"
        "assert not {'PySide6', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

import pickle
import sqlite3
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_selection import RFE
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils.estimator_checks import check_estimator

from nbgui import NaiveBayes, NbguiError, load, read_table
from nbgui.api import stream
from tests.tables import TENNIS_NO, TENNIS_QUERY, TENNIS_YES

TENNIS = read_table("resources/examples/tennis.csv")
X_TENNIS, Y_TENNIS = TENNIS.drop(columns="Play"), TENNIS["Play"]


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_pass():
    results = check_estimator(NaiveBayes(), on_fail=None)
    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    assert len(results) > 50 and not failed


def test_boosting_elimination_and_routing():
    X, y = make_classification(
        300, n_features=8, n_informative=2, n_redundant=0, shuffle=False, class_sep=2, random_state=1
    )
    plain = NaiveBayes("gaussian", variance="population")
    ours, theirs = (AdaBoostClassifier(each, n_estimators=4).fit(X, y) for each in (plain, GaussianNB(var_smoothing=0)))
    assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert RFE(plain, n_features_to_select=1).fit(X, y).support_[:2].any()
    weights = {"sample_weight": np.arange(1, 301.0)}
    with sklearn.config_context(enable_metadata_routing=True):
        routed = (
            each.set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
            for each in (plain, GaussianNB())
        )
        assert_allclose(*(cross_validate(each, X, y, params=weights)["test_score"] for each in routed))


def test_sparse_counts_equal_multinomial_and_stay_sparse(tmp_path):
    rng = np.random.default_rng(0)
    X = sparse.csr_array(
        (rng.integers(1, 4, 30_000), rng.integers([[3000], [30_000]], size=(2, 30_000))), (3000, 30_000)
    )
    y, weights = rng.integers(3, size=3000), rng.integers(3, size=3000)
    wanted = MultinomialNB().fit(X, y, weights).predict_proba(X)
    tracemalloc.start()
    model = NaiveBayes("counts").fit(X, y, weights)
    found, peak = model.predict_proba(X), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 30_000 / 2
    assert_allclose(found, wanted)
    model.save(tmp_path / "counts.nbgui")
    assert_allclose(load(tmp_path / "counts.nbgui").predict_proba(X), wanted)
    parts = NaiveBayes("counts").fit(X[:90], y[:90], weights[:90]).partial_fit(X[90:], y[90:], None, weights[90:])
    assert_allclose(parts.predict_proba(X), wanted)
    assert len(parts.feature_importances_) == 30_000


COUNTS, HALVES = np.random.default_rng(0).poisson(0.15, (40, 60)), np.arange(40) % 2


def test_dense_counts_that_are_learned_apart_get_a_warning():
    with pytest.warns(UserWarning, match='columns="counts"'):
        NaiveBayes().fit(COUNTS, HALVES)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array, sparse.lil_array])
def test_a_sparse_matrix_is_taken_as_counts(form):
    wanted = MultinomialNB().fit(COUNTS, HALVES).predict_proba(COUNTS)
    model = NaiveBayes().fit(form(COUNTS), HALVES)
    assert_allclose(model.predict_proba(form(COUNTS)), wanted)
    assert_allclose(model.predict_proba(COUNTS), wanted)


@pytest.mark.parametrize(("columns", "shift"), [(None, -1), ("gaussian", 0)])
def test_a_negative_value_or_another_kind_keeps_sparse_columns_apart(columns, shift):
    X = np.random.default_rng(0).random((40, 3)) + shift * np.eye(40, 3)
    model = NaiveBayes(columns, variance="population").fit(sparse.csr_array(X), HALVES)
    assert_allclose(model.predict_proba(X), GaussianNB(var_smoothing=0).fit(X, HALVES).predict_proba(X))


def test_the_first_part_settles_whether_a_matrix_holds_counts():
    X = np.random.default_rng(0).random((40, 3))
    counts = NaiveBayes().fit(sparse.csr_array(X[:20]), HALVES[:20]).partial_fit(X[20:], HALVES[20:])
    assert_allclose(counts.predict_proba(X), MultinomialNB().fit(X, HALVES).predict_proba(X))
    with pytest.raises(NbguiError, match="must hold numbers"):
        counts.partial_fit([["a", "b", "c"]], [0])
    apart = NaiveBayes(variance="population").fit(X[:20], HALVES[:20])
    apart.partial_fit(sparse.csr_array(X[20:]), HALVES[20:])
    assert_allclose(apart.predict_proba(X), GaussianNB(var_smoothing=0).fit(X, HALVES).predict_proba(X))


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize("form", [list, np.array, pd.Series, partial(pd.Series, dtype="Float64")])
def test_a_continuous_y_is_refused_but_whole_floats_with_gaps_are_classes(method, form):
    X = [["a"], ["b"], ["a"]]
    with pytest.raises(NbguiError, match="continuous"):
        getattr(NaiveBayes(), method)(X, form([1.0, -2.5, np.nan]))
    assert getattr(NaiveBayes(), method)(X, form([1.0, 2.0, np.nan])).classes_.tolist() == [1, 2]


def test_fractions_are_classes_if_categorical_or_named():
    table = pd.DataFrame({"x": ["a", "b"], "stars": [0.5, 4.5]})
    for X, y in ((table[["x"]], pd.Categorical(table["stars"])), (table, "stars")):
        assert NaiveBayes().fit(X, y).predict(X).tolist() == [0.5, 4.5]


@pytest.mark.parametrize("form", [np.ndarray.tolist, np.asarray, pd.DataFrame, sparse.csr_array])
def test_complex_numbers_are_refused(form):
    X = np.array([[1.0], [2.0]])
    model = NaiveBayes().fit(X, [0, 1])
    for call in (model.predict, model.contributions, partial(model.fit, y=[0, 1])):
        with pytest.raises(NbguiError, match="Complex"):
            call(form(X + 1j))
    with pytest.raises(NbguiError, match="Complex"):
        model.fit(X, [1j, 2j])


@pytest.mark.parametrize(
    ("library", "maker"), [("pyarrow", "table"), ("pyarrow", "record_batch"), ("polars", "DataFrame")]
)
def test_other_frames_keep_their_names(library, maker):
    frame_of = getattr(pytest.importorskip(library), maker)
    table = frame_of(TENNIS.to_dict("list"))
    model = NaiveBayes(alpha=0).fit(table.select([*X_TENNIS]), table["Play"])
    assert model.feature_names_in_.tolist() == [*X_TENNIS]
    backwards = frame_of({name: [value] for name, value in reversed(TENNIS_QUERY.items())})
    assert model.predict_proba(backwards)[0, 1] == pytest.approx(TENNIS_YES / (TENNIS_YES + TENNIS_NO))
    assert model.contributions(backwards)["Outlook"][0] == pytest.approx(np.log(2 / 9 / (3 / 5)))
    codes = OrdinalEncoder().fit_transform(X_TENNIS)
    accuracy = CategoricalNB().fit(codes, Y_TENNIS).score(codes, Y_TENNIS)
    assert NaiveBayes().partial_fit(table, "Play").score(table, "Play") == pytest.approx(accuracy)


def test_the_names_can_be_set_as_shap_does_and_follow_each_fit():
    model = NaiveBayes().fit(X_TENNIS, Y_TENNIS)
    expected = model.predict_proba(X_TENNIS)
    model.feature_names_in_ = None
    assert_allclose(model.predict_proba(X_TENNIS.to_numpy()), expected)
    assert model.fit(X_TENNIS, Y_TENNIS).feature_names_in_.tolist() == [*X_TENNIS]
    assert not hasattr(model.fit(X_TENNIS.to_numpy(), Y_TENNIS), "feature_names_in_")


def test_a_series_of_texts():
    texts = pd.Series(["cheap pills", "cheap watches", "lunch today", "lunch tomorrow"], name="mail")
    model = NaiveBayes().fit(texts, ["spam", "spam", "ham", "ham"])
    assert_allclose(model.predict_proba(["cheap"]), [[1 / 4, 3 / 4]])


def mixed(rows=240):
    rng = np.random.default_rng(0)
    y = np.sort(rng.choice(["c", "a", "b"], rows))[::-1]
    lift = (y == "a") + 2 * (y == "b")
    words = [" ".join(rng.choice([f"w{n}" for n in range(3 + row // 9)], 4)) for row in range(rows)]
    X = pd.DataFrame(
        {name: rng.poisson(3 + lift) ** 2 for name in ("poisson", "negative-binomial", "bernoulli", "counts")}
    )
    X = X.assign(**{name: rng.gamma(2 + lift) for name in ("gaussian", "gamma", "exponential")})
    X = X.assign(
        more=lift, floored=np.where(lift, np.arange(rows) % 97 * 1.5, 3), categorical=[each[:3] for each in words]
    )
    X = X.assign(choices=rng.choice(["p;q", "q", "r;p"], rows), text=words, pairs=words)
    kinds = {"more": "counts", "floored": "gaussian", "pairs": "text:ngrams=2,vectors=onehot"}
    return X.mask(rng.random(X.shape) < 0.05), y, {name: kinds.get(name, name) for name in X}


@pytest.mark.parametrize("kept", [0, 100, 1000])
@pytest.mark.parametrize("weighted", [False, True])
def test_parts_equal_one_fit(kept, weighted, monkeypatch):
    monkeypatch.setattr(stream, "ROWS_KEPT", kept)
    X, y, kinds = mixed()
    weights = np.where(np.arange(240) >= 61, np.linspace(0.3, 2.2, 240), 1) if weighted else None
    whole, parts = NaiveBayes(kinds, m=3).fit(X, y, weights), NaiveBayes(kinds, m=3)
    for start, end in [(0, 1), (1, 60), (60, 61), (61, 170), (170, 240)]:
        parts = pickle.loads(pickle.dumps(parts)) if start == 170 else parts
        own = weights[start:end] if weighted and start > 60 else None
        parts.partial_fit(X.iloc[start:end, :: -1 if start else 1], y[start:end], sample_weight=own)
    assert parts.classes_.tolist() == ["a", "b", "c"]
    assert_allclose(parts.predict_log_proba(X), whole.predict_log_proba(X), atol=1e-8)


def test_a_loaded_model_goes_on_learning(tmp_path):
    NaiveBayes(alpha=0).fit(X_TENNIS[:9], Y_TENNIS[:9]).save(tmp_path / "half.nbgui")
    model = load(tmp_path / "half.nbgui").partial_fit(X_TENNIS[9:], Y_TENNIS[9:])
    assert model.tables()["Outlook"].loc["Sunny"].to_dict() == pytest.approx({"No": 3 / 5, "Yes": 2 / 9})


@pytest.mark.parametrize(
    ("given", "words"),
    [({"columns": "kde"}, "kde of “0”"), ({"columns": "text:vectors=tfidf"}, "tfidf"), ({"tune": True}, "Tuning")],
)
def test_what_does_not_merge_is_refused(given, words):
    with pytest.raises(NbguiError, match=words):
        NaiveBayes(**given).partial_fit([[1.5], [2.5]], [0, 1])


def test_contributions_importances_and_views(tmp_path):
    model = NaiveBayes(alpha=0).fit(X_TENNIS.assign(**{"<b>": "same"}), Y_TENNIS)
    row = model.contributions(pd.DataFrame([TENNIS_QUERY], index=["q"])).loc["q"]
    assert_allclose(row, np.log([2 / 9 / (3 / 5), 3 / 9 / (1 / 5), 6 / 9 / (1 / 5), 3 / 9 / (2 / 5), 1]))
    assert model.feature_names_in_.tolist() == [*X_TENNIS, "<b>"] and model.n_features_in_ == 5
    shares = pickle.loads(pickle.dumps(model)).feature_importances_
    assert shares.argmax() == 0 and shares[-1] == 0 and shares.sum() == pytest.approx(1)
    for shown in (model, model.explain(TENNIS_QUERY | {"<b>": "same"})):
        assert "&lt;b&gt;" in shown._repr_html_() and "2/9" in shown._repr_html_()
    assert "Sunny" in model.plot("outlook").get_label()
    assert model.explain(TENNIS_QUERY).plot()._repr_png_().startswith(b"\x89PNG")
    model.export(tmp_path / "model.sql", table="days")
    X_TENNIS.assign(**{"<b>": "same"}).astype(str).to_sql("days", database := sqlite3.connect(":memory:"))
    scored = pd.read_sql((tmp_path / "model.sql").read_text("utf-8"), database)
    assert_allclose(scored[["P(No)", "P(Yes)"]], model.predict_proba(X_TENNIS))

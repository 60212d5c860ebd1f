import pytest
from sklearn.metrics import accuracy_score, log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from nbgui import read_table
from nbgui.assets import resource

IRIS = resource("examples", "iris.csv")
TENNIS = "evaluate", "tennis.csv", "--target", "play"


def test_the_json_agrees_with_scikit_learn(nbgui):
    frame, folds = read_table(IRIS), StratifiedKFold(10, shuffle=True, random_state=4)
    x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    found = nbgui("evaluate", IRIS, "--target", y.name, "--variance", "population", "--seed", 4, "--json").json
    said, shares = (
        cross_val_predict(GaussianNB(var_smoothing=0), x, y, cv=folds, method=how)
        for how in ("predict", "predict_proba")
    )
    assert (found["rows"], found["accuracy"], found["notes"]) == (150, accuracy_score(y, said), [])
    assert found["log_loss"] == pytest.approx(log_loss(y, shares))
    assert found["classes"]["setosa"] == {"precision": 1, "recall": 1, "f1": 1, "support": 50}
    assert found["confusion"]["virginica"]["versicolor"] == ((y == "virginica") & (said == "versicolor")).sum()
    assert 0.9 < found["auc"] <= 1


def test_the_text_names_the_folds_that_were_used(nbgui, tennis):
    done = nbgui(*TENNIS)
    assert "14 rows tested; 9-fold cross-validation" in done.out
    assert "9 folds are used" in done.err


@pytest.mark.parametrize(
    ("options", "rows"), [("--holdout 0.25", 4), ("--leave-one-out", 14), ("--test tennis.csv", 14), ("--tune", 14)]
)
def test_other_ways_to_test(nbgui, tennis, options, rows):
    assert nbgui(*TENNIS, *options.split(), "--json").json["rows"] == rows


def test_comparing(nbgui, tennis):
    others = nbgui(*TENNIS, "--folds", 2, "--compare", "--json").json["others"]
    assert others.keys() == {"majority", "tree", "forest", "svm", "logistic"}
    assert others["majority"]["accuracy"] == 9 / 14
    assert others["svm"]["log_loss"] is None


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--folds 1", "from 2"),
        ("--holdout 25", "such as 0.25"),
        ("--holdout 0.99", "Hold out less"),
        ("--seed -1", "seed"),
        ("--folds 5 --holdout 0.2", "Give one of them"),
        ("--test absent.csv", "absent.csv"),
    ],
)
def test_mistakes_are_named(nbgui, tennis, options, words):
    assert words in nbgui(*TENNIS, *options.split(), status=2).err

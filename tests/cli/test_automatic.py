"""The automatic model on the command line, in Python and in what they write."""

import numpy as np
import pandas as pd
import pytest

from nbgui import NaiveBayes, load
from nbgui.engine.model_types import ModelType
from nbgui.errors import NbguiError
from nbgui.project.file import load_project
from nbgui.reports.script import python_script
from tests.engine.test_choosing import exclusive_or

TRAIN = ("train", "xor.csv", "--target", "y", "-o", "xor.nbgui")


@pytest.fixture
def frame(nbgui):
    made = pd.DataFrame(exclusive_or(300) | {"size": np.random.default_rng(1).lognormal(size=300).round(3)})
    made.to_csv("xor.csv", index=False)
    return made


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (["--textbook"], "textbook"),
        (["--alpha", "1"], "textbook"),
        (["--m", "2"], "textbook"),
        (["--variance", "sample"], "textbook"),
        (["--tune"], "tuned"),
        (["--link"], "linked"),
    ],
)
def test_an_option_names_the_model(nbgui, frame, options, wanted):
    assert "automatically" not in nbgui(*TRAIN, *options).out
    tables = nbgui("tables", "xor.nbgui", "--json").json
    assert (tables["model"], "choice" in tables) == (wanted, False)


def test_textbook_goes_with_no_other_model(nbgui, frame):
    assert "--textbook" in nbgui(*TRAIN, "--textbook", "--tune", status=2).err


@pytest.mark.parametrize("options", [[], ["--no-data"]])
def test_the_default_is_automatic_and_the_project_keeps_the_choice(nbgui, frame, tmp_path, options):
    said = nbgui(*TRAIN, *options).out
    tables = nbgui("tables", "xor.nbgui", "--json").json
    assert tables["model"] == "linked"
    assert f"The Linked model was chosen automatically. {tables['choice']['reason']}" in said
    assert [*tables["choice"]["scores"]] == ["textbook", "tuned", "linked"]
    project = load_project(tmp_path / "xor.nbgui")
    assert (project.state.settings.automatic, project.model.choice.chosen) == (True, ModelType.LINKED)
    assert load("xor.nbgui").get_params()["tune"] == "auto"


def test_evaluate_says_what_the_folds_chose(nbgui, frame):
    command = ("evaluate", "xor.csv", "--target", "y", "--folds", "2")
    assert "Linked in 2 folds" in nbgui(*command).out
    result = nbgui(*command, "--json").json
    assert [choice["model"] for choice in result["choices"]] == ["linked", "linked"]
    assert result["accuracy"] > 0.9 > 0.65 > nbgui(*command, "--json", "--textbook").json["accuracy"]


def test_the_script_and_the_report_reproduce_and_name_the_model(nbgui, frame, tmp_path, capsys):
    nbgui(*TRAIN)
    nbgui("report", "xor.nbgui", "-o", "xor.html")
    assert "The Linked model was chosen automatically." in (tmp_path / "xor.html").read_text(encoding="utf-8")
    names = {}
    exec(python_script(load_project(tmp_path / "xor.nbgui").state, {"a": "v0"}), names)
    assert capsys.readouterr().out.startswith("linked: Linking lowered the log loss")
    assert names["model"].predict_proba(names["X"]) == pytest.approx(load("xor.nbgui").predict_proba(names["X"]))


def test_python_is_automatic_only_on_request(frame):
    X, y = frame.drop(columns="y"), frame["y"]
    plain, automatic = NaiveBayes().fit(X, y), NaiveBayes(tune="auto").fit(X, y)
    assert (plain.model_type_, plain.model_reason_, automatic.model_type_) == ("textbook", "", "linked")
    assert automatic.score(X, y) > 0.9
    assert automatic.feature_importances_[:2].sum() > 0.9
    for wrong in (NaiveBayes(tune="yes"), NaiveBayes(tune="auto", link=True)):
        with pytest.raises(NbguiError, match="auto"):
            wrong.fit(X, y)
    with pytest.raises(NbguiError, match="all rows at once"):
        NaiveBayes(tune="auto").partial_fit(X, y)

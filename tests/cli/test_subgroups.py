"""evaluate --by and --predictions, and the figures of routing."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

RUN = ("evaluate", "t.csv", "--target", "y", "--textbook", "--column", "shop=ignore")


@pytest.fixture
def table(nbgui):
    random = np.random.default_rng(0)
    label = random.integers(3, size=200)
    made = pd.DataFrame({"x": (label + random.normal(size=200) / 2).round(2), "shop": random.choice([*"NSW"], 200)})
    made["y"] = np.array([*"abc"])[label]
    made.loc[5, "x"] = np.nan
    made.to_csv("t.csv", index=False)
    return made


@pytest.mark.parametrize("counted", [False, True])
def test_subgroups_are_the_scores_of_the_written_rows(nbgui, table, counted):
    table.assign(**({"n": np.arange(200) % 3 + 1} if counted else {})).to_csv("t.csv", index=False)
    options = ("--cost", "a", "b", "5", *(("--column", "n=frequency") if counted else ()))
    found = nbgui(*RUN, *options, "--by", "shop", "--predictions", "p.csv", "--json").json
    written = pd.read_csv("p.csv")
    assert list(found["by"]) == [*"NSW"] and sum(each["rows"] for each in found["by"].values()) == found["rows"]
    for shop, rows in written.groupby("shop"):
        own, weights = found["by"][shop], rows.get("n")
        assert own["accuracy"] == approx(accuracy_score(rows.y, rows.prediction, sample_weight=weights))
        expected = precision_recall_fscore_support(rows.y, rows.prediction, sample_weight=weights)
        assert np.array([[*each.values()] for each in own["classes"].values()]) == approx(np.transpose(expected))


def test_the_rows_of_a_test_file_are_written_as_predict_writes_them(nbgui, table):
    table.head(30).assign(x=[1e6, *table.x[1:30]]).to_csv("new.csv", index=False)
    nbgui(*RUN, "--review-below", "0.8", "--test", "new.csv", "--predictions", "p.csv")
    nbgui("train", *RUN[1:], "--review-below", "0.8", "-o", "m.nbgui")
    nbgui("predict", "m.nbgui", "new.csv", "-o", "q.csv")
    pd.testing.assert_frame_equal(pd.read_csv("p.csv"), pd.read_csv("q.csv"))


def test_a_written_row_comes_from_a_model_that_had_not_seen_it(nbgui, table):
    table.assign(kind=["lone", *"uv" * 99, "u"]).to_csv("t.csv", index=False)
    nbgui(*RUN, "--predictions", "p.csv")
    assert pd.read_csv("p.csv").notes.dropna().to_dict() == {0: "unseen: kind", 5: "missing: x"}


def test_refusals_lose_nothing(nbgui, table):
    before = Path("t.csv").read_bytes()
    assert "Give --predictions another name" in nbgui(*RUN, "--predictions", "t.csv", status=2).err
    assert Path("t.csv").read_bytes() == before
    assert "no column “store”" in nbgui(*RUN, "--by", "store", status=2).err
    assert "has no dates" in nbgui(*RUN, "--by", "shop", "--split", "months", status=2).err


def test_routing_gives_the_share_routed_and_its_accuracy(nbgui, table):
    out = nbgui(*RUN, "--review-below", "0.8", "--predictions", "p.csv", "--by", "x", "--split", "ranges").out
    written = pd.read_csv("p.csv")
    routed = written[written.filter(like="P(").max(axis=1) >= 0.8]
    accuracy = accuracy_score(routed.y, routed.prediction)
    assert f"It routes {len(routed) / 200:.1%} of 200 rows, and {accuracy:.1%} of those" in out
    assert "no one" not in out and "or more" in out

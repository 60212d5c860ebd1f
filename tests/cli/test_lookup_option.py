"""--lookup, against the same command on a table that pandas merged."""

import json

import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("summary", ["mean", "sum"])
def test_it_scores_and_predicts_as_the_merged_table(nbgui, tmp_path, summary):
    random = np.random.default_rng(0)
    people = pd.DataFrame({"shop": [*"abcdefgh"] * 10, "left": random.choice(["yes", "no"], 80)})
    orders = pd.DataFrame({"store": random.choice([*"abcdefg"], 50), "paid": random.normal(50, 9, 50).round(2)})
    paid = orders.groupby("store").paid.agg(["size", summary])
    paid.columns = ["orders (count)", f"paid ({summary})"]
    merged = people.merge(paid, "left", left_on="shop", right_index=True).fillna({"orders (count)": 0})
    for name, frame in {"people": people, "orders": orders, "merged": merged}.items():
        frame.to_csv(f"{name}.csv", index=False)
    options = ["--target", "left", "--textbook", "--column", f"paid ({summary})=gaussian"]
    asked = ["people.csv", *options, "--lookup", "orders.csv", "shop=store", "--repeated-keys", summary]
    done = nbgui("evaluate", *asked, "--json")
    expected = json.loads(nbgui("evaluate", "merged.csv", *options, "--json").out)
    assert json.loads(done.out)["log_loss"] == pytest.approx(expected["log_loss"]) and "70 of 80" in done.err

    nbgui("train", *asked, "-o", "looking.nbgui")
    nbgui("train", "merged.csv", *options, "-o", "plain.nbgui")
    (tmp_path / "orders.csv").unlink()
    nbgui("predict", "looking.nbgui", "people.csv", "-o", "ours.csv")
    nbgui("predict", "plain.nbgui", "merged.csv", "-o", "theirs.csv")
    ours, theirs = (pd.read_csv(name).filter(like="yes") for name in ("ours.csv", "theirs.csv"))
    assert len(ours.columns) == 1
    pd.testing.assert_frame_equal(ours, theirs)

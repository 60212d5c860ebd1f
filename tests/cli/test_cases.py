"""Small tables with known answers, through train or given, explain and predict."""

import math
import re
import tomllib
from pathlib import Path

import pytest

CASES = [
    case
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
]


def close(expected):
    return pytest.approx(expected, rel=1e-6, abs=1e-12)


def log(value):
    return -math.inf if value is None else value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, nbgui):
    Path("t.csv").write_bytes(case["table"].encode(case.get("encoding", "utf-8")))
    trained = nbgui(
        case.get("command", "train"), "t.csv", *case["options"], "-o", "p.nbgui", status=2 if "refused" in case else 0
    )
    for word in case.get("refused", []):
        assert word in trained.err.lower()
    if "query" in case:
        values = (f"{name}={value}" for name, value in case["query"].items())
        check_explanation(case, nbgui("explain", "p.nbgui", *values, "--json").json)
    if "batch" in case:
        Path("q.csv").write_text(case["batch"], encoding="utf-8")
        for row, expected in zip(nbgui("predict", "p.nbgui", "q.csv").rows, case["posteriors"], strict=True):
            assert {name: float(row[f"P({name})"]) for name in expected} == close(expected)


def check_explanation(case, answer):
    for name, joint in answer["log_joint"].items():
        terms = (term["weight"] * log(term["log_likelihood"][name]) for term in answer["terms"] if term["weight"])
        assert sum(terms, log(answer["log_prior"][name])) == pytest.approx(log(joint), rel=1e-12)
    if case.get("undecided"):
        assert (answer["prediction"], answer["posterior"]) == (None, None)
        return
    expected = case["posterior"]
    assert answer["posterior"] == close(expected)
    assert expected[answer["prediction"]] == close(max(expected.values()))
    assert answer["prediction"] == case.get("prediction", answer["prediction"])
    if "joint" in case:
        assert {name: math.exp(log(joint)) for name, joint in answer["log_joint"].items()} == close(case["joint"])
    assert case.get("status", {}).items() <= {term["column"]: term["status"] for term in answer["terms"]}.items()
    for word in case.get("noted", []):
        assert re.search(rf"\b{word}", " ".join(answer["notes"]).lower())

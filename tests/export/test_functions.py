"""Each function gives the engine's cells in every export, at the edges of what it takes too."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.data.prepare.steps import Derive, Merge
from nbgui.engine.likelihoods import KINDS, parse_spec
from nbgui.engine.prediction import predict
from nbgui.engine.settings import Settings
from nbgui.engine.training import train
from tests.export.raw_rows import answered, each_door
from tests.tables import table_of

CELLS = {
    "n": ["-7", "0", "0.3", "2", "5.25", "1000", "-1000", ""],
    "t": ["école  du   nord", "Straße", "a", "ab c", ""],
    "unit": ["Y", "m", "D", "YM", "md", "YD", "w", ""],
    "d": ["1850-06-30", "2020-01-31", "2020-02-29", "2021-02-28", "2021-03-01", "2024-02-29", ""],
    "e": ["2020-02-29", "2021-03-01", "2025-12-31", ""],
}
FORMULAS = {
    "numbers": [
        *("MOD([n], -3)", "MOD([n], 0.1)", "MOD(7, [n])", "INT([n])", "INT(LOG10([n]))", "ROUND(LOG(8, [n]), 3)"),
        *("EXP([n]) > 1", "IFERROR(6 / [n], -1)", 'IFS([n] < 0, "low", [n] < 3, "mid")'),
        *('SWITCH([n], 0, "zero", "", "none", "other")', '[n] <> "2"', "([n] > 0) = TRUE"),
    ],
    "texts": [
        *("TRIM([t])", "UPPER(LEFT([t], 4))", "MID([t], [n], 3)", "MID([t], 2, [n])", '[t] = ""', "[t] <> [unit]"),
        *('[t] ≡ "a"', "[t] ≢ [unit]"),
        *('IFERROR([t], "none")', 'SWITCH([t], "A", 1, "strasse", 2)', 'TRIM(MID([t], 3, 1)) = ""'),
    ],
    "dates": [
        *("DATEDIF([d], [e], [unit])", 'DATEDIF([d], [e], "y")', "DAY([d])", "DATE(YEAR([d]), INT([n]), 31)"),
        *("DATE([n], 1, 1) < DATE(1905, 1, 1)", "YEAR(IFERROR([e], DATE(2030, 1, 1)))", '[d] = ""'),
    ],
}


@each_door
@pytest.mark.parametrize("family", FORMULAS)
def test_the_exports_give_the_engines_cells(door, family, tmp_path):
    """Each result is a category of its own, so any other one would be skipped or change the probabilities."""
    random = np.random.default_rng(0)
    columns = {name: random.choice(texts, 90).tolist() for name, texts in CELLS.items()}
    steps = tuple(Derive(f"f{at}", formula) for at, formula in enumerate(FORMULAS[family]))
    kinds = dict.fromkeys(CELLS, KINDS["ignore"]) | {step.name: parse_spec("categorical:case=keep") for step in steps}
    model = train(table_of(**columns, y=random.choice(["k", "m"], 90).tolist()), "y", Settings(kinds, steps=steps))
    records = answered(door, model, columns, tmp_path)
    assert not [each["prediction_notes"] for each in records if each["prediction_notes"]]
    wanted = predict(model, table_of(**columns)).posterior.probabilities[:, 0]
    assert_allclose([each["P(k)"] for each in records], wanted, atol=1e-9)


@each_door
def test_a_single_renamed_value_is_found(door, tmp_path):
    model = train(table_of(t="a a b b", y="k k m m"), "y", Settings(steps=(Merge("t", "z", ("a",)),)))
    assert_allclose([each["P(k)"] for each in answered(door, model, {"t": ["a", "b"]}, tmp_path)], [3 / 4, 1 / 4])

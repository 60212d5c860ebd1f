from nbgui.data.prepare.steps import Derive
from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.settings import Settings
from nbgui.engine.training import train
from tests.tables import table_of


def test_a_model_whose_only_formula_reads_no_column_is_explained():
    settings = Settings({"a": KINDS["ignore"], "f": KINDS["categorical"]}, steps=(Derive("f", "1 + 2"),))
    answer = explain(train(table_of(a="p q p", y="k m k"), "y", settings), {})
    assert answer.origins["f"].whole == "f = 1 + 2 = 3" and answer.prediction == "k"

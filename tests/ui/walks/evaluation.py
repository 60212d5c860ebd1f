"""Checks of linked terms, and of the other models on text."""

from nbgui.engine.model_types import ModelType
from nbgui.ui.self_test.evaluation import compare_models
from nbgui.ui.self_test.pilot import Pilot, expect


def other_models_on_text(pilot: Pilot) -> None:
    pilot.example("spam")
    compare_models(pilot)


def linked_terms(pilot: Pilot) -> None:
    pilot.example("stairs")
    pilot.press("Compare the three models")
    pilot.press("Use Linked", dialog := pilot.dialog())
    expect(dialog.cards[ModelType.LINKED].accuracy.text(), "100.0%", "the accuracy with links")
    expect("Downstairs and Upstairs" in dialog.links.text(), True, "whether the comparison names the pair")
    pilot.look("three-models-linked", dialog)
    pilot.close_dialogs()
    panel = pilot.go("predict").panel
    line = pilot.read(panel.table)[3]
    expect(
        [line[0], line[2].partition("^")[0]], ["Downstairs is up and Upstairs is down", "((10+1)/(20+1×4))"], "the join"
    )
    pilot.click_cell(panel.table, 3, 2)
    expect(panel.rows.count.text(), "10 rows", "what stands behind the join's count")
    expect("heat map" in pilot.go("model").detail.plot.accessibleDescription(), True, "whether the pair is drawn")
    pilot.look("model-join")


CHECKS = (other_models_on_text, linked_terms)

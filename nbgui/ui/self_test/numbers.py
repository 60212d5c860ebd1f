"""Checks of the kinds for numbers that are not bell-shaped."""

from nbgui.engine.likelihoods import KINDS, parse_spec
from nbgui.ui.pages.model.state import ModelPageState
from nbgui.ui.self_test.pilot import Pilot, expect

_WAITS = "t,y\n0.4,a\n1.1,a\n0.2,a\n2.7,a\n0.9,a\n3.5,b\n12,b\n1.8,b\n7.2,b\n25,b\n"
_POSTERIORS = {
    "gaussian:transform=log": "55.5%",
    "exponential": "63.4%",
    "kde": "43.9%",
    "binned:bins=3,model=bernoulli": "68.4%",
}


def known_answers_for_other_distributions(pilot: Pilot) -> None:
    pilot.open(_WAITS)
    page = pilot.go("predict")
    pilot.type(page.form.editors["t"], "2")
    for kind, posterior in _POSTERIORS.items():
        pilot.session.change_kinds({"t": parse_spec(kind)})
        expect(pilot.read(pilot.wait().panel.table)[-1][1], posterior, f"the posterior with {kind}")


def every_kind_for_numbers_is_drawn_and_worked_out(pilot: Pilot) -> None:
    pilot.open("n,y\n1,a\n2,a\n2,a\n7,a\n3,b\n14,b\n6,b\n")
    page = pilot.go("predict")
    pilot.type(page.form.editors["n"], "4")
    pilot.click_cell(page.panel.table, 0, 0)
    for spec in (each for kind in KINDS.values() if kind.reads == "numbers" for each in [*kind.variants()] or [kind]):
        pilot.session.change_kinds({"n": spec})
        expect(pilot.go("model").detail.plot.picture is None, False, f"whether the plot for {spec} is blank")
        expect(pilot.go("predict").answer.explanation.terms[0].used, True, f"whether {spec} scores the query")


def compare_fits(pilot: Pilot) -> None:
    pilot.example("tickets")
    pilot.session.page_state(ModelPageState).columns = ("message_hour",)
    detail = pilot.go("model").detail
    expect("more than one hump" in pilot.sees(), True, "whether the two humps are noticed")
    pilot.press("Q-Q")
    pilot.look("quantiles")
    pilot.click(detail.views.buttons["compare"])
    pilot.look("compare-fits")
    pilot.click_cell(detail.compare.table, 0, 2)
    expect(pilot.read(detail.compare.table)[0][2], "In use", "the best fit's mark")


CHECKS = (known_answers_for_other_distributions, every_kind_for_numbers_is_drawn_and_worked_out, compare_fits)

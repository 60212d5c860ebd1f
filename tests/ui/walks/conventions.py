"""Conventions and Match my answer, on exercises whose figures are in print."""

from nbgui.ui.self_test.pilot import Pilot, expect

_CHINA = (
    "Words,China\nChinese Beijing Chinese,yes\nChinese Chinese Shanghai,yes\n"
    "Chinese Macao,yes\nTokyo Japan Chinese,no\n"
)


def presets_and_the_m_estimate(pilot: Pilot) -> None:
    page = pilot.example("tennis")
    for preset, posterior in (("laplace", "69.4%"), ("weka", "67.7%"), ("m", "67.3%"), ("plain", "75.5%")):
        pilot.choose(page.conventions.preset, preset)
        expect(pilot.read(page.panel.table)[-1][2], posterior, f"the posterior with the preset {preset}")
    pilot.look("conventions")


def match_my_answer(pilot: Pilot) -> None:
    page = pilot.example("tennis")
    pilot.press("Match my answer")
    pilot.type(page.matcher.figure, "67.7%", enter=True)
    expect("as Weka does" in pilot.sees(page.matcher), True, "whether Weka's figure is recognised")
    pilot.look("match")
    pilot.press("Use")
    expect(pilot.read(page.panel.table)[-1][2], "67.7%", "the posterior with the adopted conventions")


def match_several_figures(pilot: Pilot) -> None:
    page = pilot.example("tennis-classic")
    pilot.press("Match my answer")
    pilot.type(page.matcher.figure, "0.0053; 0.0206; 79.5%; 0.4321", enter=True)
    expect(page.matcher.headline.text().endswith("leaves out 0.4321."), True, "whether the misprint is named")
    pilot.look("match-several")


def the_words_that_a_text_lacks(pilot: Pilot) -> None:
    pilot.open(_CHINA)
    page = pilot.go("predict")
    pilot.type(page.form.editors["Words"], "Chinese Chinese Chinese Tokyo Japan")
    pilot.press("Set each convention")
    pilot.choose(page.conventions.text_options["vectors"], "onehot")
    pilot.click_cell(page.panel.table, 4, 0)
    lines = {line[0].strip(): line[1:3] for line in pilot.read(page.panel.table)}
    expect(lines["without beijing"], ["(1+1)/(1+2)", "(2+1)/(3+2)"], "an absent word's factors")
    expect(lines["Product"], ["0.02195", "0.005184"], "the Bernoulli products")


CHECKS = (presets_and_the_m_estimate, match_my_answer, match_several_figures, the_words_that_a_text_lacks)

"""Checks that the scores which need no click are honest."""

from nbgui.ui.self_test.pilot import Pilot, expect

# A customer's town gives their class away, and so does the flag. Nothing else tells it.
VISITS = "Customer ID,town,wait,flag,class\n" + "".join(
    f"C{n % 40},t{n % 40},{n * 37 % 101}.5,{n % 2},{'ab'[n % 2]}\n" for n in range(240)
)


def a_copy_and_a_customer_flatter_no_score(pilot: Pilot) -> None:
    pilot.open(VISITS)
    expect("“flag” matches “class” one to one" in pilot.sees(), True, "whether the copy is named")
    pilot.look("data-target-copy")
    page = pilot.go("evaluate")
    expect("by Customer ID" in page.caption.text(), True, "whether the stricter test is reported")
    expect(page.scores.accuracy.value < 0.65, True, "whether it scores about chance")
    pilot.look("evaluate-stricter")
    pilot.press("Test at random")
    expect(page.scores.accuracy.value, 1, "the flattering accuracy")
    expect([line[2] for line in pilot.read(page.summary.runs)], ["Random rows", "By Customer ID"], "the runs' tests")
    pilot.look("evaluate-two-tests")
    pilot.choose(page.plan.method, "unnamed")
    expect("by Customer ID" in page.caption.text(), True, "whether the first run is back")
    pilot.go("data")
    pilot.press("Use it")
    assert pilot.session.trained is not None
    expect("flag" in pilot.session.trained.model.columns, True, "whether the copy is in use")


CHECKS = (a_copy_and_a_customer_flatter_no_score,)

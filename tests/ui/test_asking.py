"""The window asks where a reading cannot be known, and goes on with the reply."""

from dataclasses import replace

from nbgui.data.prepare.steps import Derive

SEEN = "seen,y\n01/02/2025,no\n02/01/2025,yes\n03/02/2025,no\n04/01/2025,yes\n"
ISO = "seen,y\n2025-02-01,no\n2025-01-02,yes\n2025-02-03,no\n2025-01-04,yes\n"


def with_month(user, text):
    user.open(text)
    state = user.session.state.with_target("y")
    settings = replace(state.settings, steps=(Derive("month", "MONTH([seen])"),))
    user.session.change("step", replace(state, settings=settings))
    user.wait()


def test_opening_asks_for_the_decimal_mark(user):
    user.open("x;y\n1.250;a\n2.500;b\n")
    assert user.session.state is None and "--decimal" not in user.sees(user.window)
    user.look("ask-opening")
    user.press("It is 1250", user.window)
    assert user.session.state.table["x"].numbers.tolist() == [1250, 2500]
    assert "could mean" not in user.sees(user.window)


def test_training_asks_for_day_or_month_on_every_page_and_undo_asks_again(user):
    with_month(user, SEEN)
    assert user.session.trained is None and "the day or the month first?" in user.sees()
    user.look("ask-data")
    user.go("model")
    user.look("ask-model")
    user.press("Day first: 2025-02-01")
    assert user.session.trained.table["month"].text(0) == "February"
    user.command("undo")
    assert user.session.trained is None


def test_a_typed_date_and_a_predicted_file_ask(user):
    with_month(user, ISO)
    user.go("predict")
    user.session.ask({"seen": "01/02/2026"})
    user.wait()
    user.look("ask-typed")
    assert "no result until" in user.sees() and "probability" not in user.sees()
    user.press("Day first: 2026-02-01")
    assert "no result until" not in user.sees() and "probability" in user.sees()
    assert user.session.query["seen"] == "2026-02-01"
    user.will_pick("new.csv", "seen,n\n01/02/2026,1\n")
    user.command("predict file")
    assert "Nothing was predicted" in user.sees()
    user.press("Month first: 2026-01-02")
    assert "Nothing was predicted" not in user.sees()


def test_the_data_page_asks_which_currency_to_keep(user):
    user.open("price,class\n$1.5,a\n€20.5,b\n$2.5,a\n$7.5,b\n€30,a\n$9.5,b\n$3,a\n$8,b\n")
    user.look("ask-units")
    user.press("Keep $")
    assert user.session.trained.model.kinds == ("gaussian",)
    assert "mixes units" not in user.sees()
    user.command("import settings")
    user.look("ask-settings", user.dialog())
    assert user.dialog().options().units == ("price=$",)

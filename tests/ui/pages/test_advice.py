"""What would make the model wrong stands in view, with its mend."""

from nbgui.engine.explain.explanation import explain


def test_every_warning_is_in_view_and_clear_faults_need_no_click(user):
    rows = (
        f"{-99 if n < 3 else n + 0.5};{['New York', 'New  York', 'New York', 'Oslo'][n % 4]};"
        f"{n} {'kg' if n % 5 else 'lb'};{['Malmö', 'malmö', 'Växjö'][n % 3]};{'ab'[n // 3 % 2]}\n"
        for n in range(24)
    )
    user.open(("age;town;weight;home;class\n" + "".join(rows)).encode("cp1252"))
    for words in ("mixes units", "The encoding is guessed"):
        assert user.sees().count(words) == 1
    assert "letter case" not in user.sees()
    table, model = user.session.state.table, user.session.trained.model
    assert table["town"].categories()[1] == ("New York", "Oslo")
    assert table["age"].missing.nonzero()[0].tolist() == [0, 1, 2]
    assert not explain(model, {"age": "-99"}).uses("age")

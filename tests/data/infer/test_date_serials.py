import pytest

from nbgui.data.infer.kinds import guess_kind
from nbgui.data.io.read import read_text


@pytest.mark.parametrize(
    ("name", "first", "kind"),
    [
        ("date", 45352, "ignore"),
        ("OrderDate", 45352.25, "ignore"),
        ("date of birth", 29000, "ignore"),
        ("salary", 45352, "gaussian"),
        ("sales to date", 45352, "gaussian"),
        ("update", 45352, "gaussian"),
        ("date", 1850, "gaussian"),
    ],
)
def test_day_numbers_are_dates_only_under_a_date_name(name, first, kind):
    text = f"{name},y\n" + "".join(f"{first + 3 * row},a\n" for row in range(6))
    assert guess_kind(read_text(text).table[name]) == kind

from itertools import product

import pytest

from nbgui.data.column import Column
from nbgui.data.infer.kinds import guess_kind


def combined(form, *parts):
    return [form.format(*each) for each in product(*(part.split() for part in parts))]


WORKS = combined("{} of the {}", "Portrait Study View Return Head", "Artist River King Harbour Garden")
JOBS = combined("{} {} {}", "Senior Junior Lead", "Data Sales Software", "Analyst Engineer Manager")
PEOPLE = combined("{} {}", "John Mary Ana Wei Omar", "Smith Brown Jones Silva Baker")
NOBLES = combined("{} {} {}", "Jan Ana Luis", "van de Le", "Berg Cruz Roux")
ADDRESSES = combined("{} The {} {}", "1 22 340", "High Mill Old", "Street Road Lane")


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Title", WORKS), ("Name", WORKS), ("x", WORKS), ("job_title", JOBS), ("ProductName", JOBS), ("Position", JOBS)],
)
def test_titles_are_text(name, cells):
    assert guess_kind(Column.of_texts(name, cells)) == "text"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *product(["Name", "Artist", "Book author", "x"], [PEOPLE, NOBLES]),
        *product(["Address", "x"], [ADDRESSES]),
        ("Product", [f"Product {number}" for number in range(30)]),
    ],
)
def test_names_addresses_and_numbered_things_are_ignored(name, cells):
    assert guess_kind(Column.of_texts(name, cells)) == "ignore"

import csv
import io

import pytest

from nbgui.data.infer.target import guess_target
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_text

ROWS = [
    ("ham", "Ok then"),
    ("spam", '"WIN a new phone, a car, or a boat'),
    ("ham", '"Late again," she said, "as ever"'),
    ("ham", '"see you at the station"'),
    ("spam", 'Claim your free television, all 50"'),
    ("ham", "milk, eggs, bread; and some tea | coffee"),
]


def rows_of(reading):
    return [tuple(reading.table.row(row).values()) for row in range(len(reading.table))]


def tabbed(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.mark.parametrize("copies", [1, 12_000])
def test_raw_messages_keep_their_quotes(copies):
    reading = read_text(tabbed(ROWS * copies))
    assert reading.table.names == ("label", "text")
    assert rows_of(reading) == ROWS * copies
    assert guess_target(reading.table) == "label"


def test_the_label_may_come_last_and_be_a_number():
    rows = [(text, str(int(label == "spam"))) for label, text in ROWS]
    reading = read_text(tabbed(rows))
    assert (reading.table.names, rows_of(reading)) == (("text", "label"), rows)


def test_a_header_is_kept():
    reading = read_text(tabbed([("Kind", "What was sent"), *ROWS]))
    assert (reading.table.names, rows_of(reading)) == (("Kind", "What was sent"), ROWS)


def test_a_title_and_tabs_at_the_ends_of_lines_change_nothing():
    reading = read_text(tabbed([("Inbox", ""), *ROWS]).replace("\n", "\t\n"))
    assert (reading.table.names, rows_of(reading)) == (("label", "text"), ROWS)


def test_the_guessed_settings_read_the_same_when_given():
    assert rows_of(read_text(tabbed(ROWS), ImportOptions(separator="tab", header_row=0))) == ROWS


def test_two_stray_quotes_do_not_join_messages():
    rows = [ROWS[0], ROWS[1], ROWS[5], ROWS[4]]
    assert rows_of(read_text(tabbed(rows))) == rows


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("header", [[], [("kind", "review")]])
def test_regular_quoting_still_holds(separator, header):
    rows = [*ROWS * 2, ("ham", 'A first line,\n\nand a "second" one')]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*header, *rows])
    assert rows_of(read_text(text.getvalue())) == rows

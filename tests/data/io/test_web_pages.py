import pytest

from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file, read_text
from nbgui.errors import NbguiError
from nbgui.project.query_files import read_queries
from nbgui.project.state import Source

CLEAN = [("crop", "plot", "height"), ("oats", "007", "82.5"), ("oats", "012", "69.25"), ("rye & co", "007", "101.5")]
ROWS = "".join("<tr>" + "".join(f"<td>{cell.replace('&', '&amp;')}</td>" for cell in row) + "</tr>" for row in CLEAN)
BODY = ROWS.partition("</tr>")[2]
FORMS = {
    "page": f"<!DOCTYPE html><html><body><h2>Trial</h2><table>{ROWS}</table></body></html>",
    "div": f"\n <div><style>td {{ color: red }}</style><table>{ROWS}</table></div>",
    "capitals": "<TABLE BORDER=1>" + ROWS.replace("td>", "TD>").replace("tr>", "TR>") + "</TABLE>",
    "no end tags": "<table>" + ROWS.replace("</td>", "").replace("</tr>", "").replace("<td>", "<td><font>"),
    "spaces": "<table>" + ROWS.replace("<td>", "<td>\n &nbsp;<b>").replace(" &amp;", "\n <!-- x --> &amp;"),
    "script": "<table>" + ROWS.replace("<td>", "<td><script>write('<td>')</script><img src=x.png>"),
    "in a layout": f"<table><tr><td>Menu<td>Help<tr><td><table>{ROWS}</table><td>Print</table>",
    "banners": f"<table><tr><th colspan=9>Trial{ROWS}<tr><td colspan=3>Made on Monday</table>",
    "merged down": "<table>" + ROWS.replace("<td>oats", "<td rowspan=2>oats", 1).replace("<td>oats</td>", ""),
    "pandas' index": f"<table><thead><tr><th><th>plot<th>height<tr><th>crop<th><th></thead>{BODY}",
    "span past the head": f"<table><thead><tr><th rowspan=2>crop<th>plot<th>height<tbody>{BODY}",
    "Excel": f"<html><table>{ROWS}<![if supportMisalignedColumns]><tr><td></td><td></td></tr><![endif]></table>",
}


def cells(reading):
    return [reading.table.names, *(tuple(reading.table.row(row).values()) for row in range(len(reading.table)))]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(tmp_path, form):
    path = tmp_path / "export.xls"
    path.write_text(FORMS[form], "utf-8")
    reading = read_file(path)
    assert cells(reading) == cells(read_file(path, reading.used)) == CLEAN


@pytest.mark.parametrize("tag", ["th", "td"])
def test_merged_cells_have_the_value_and_a_header_of_two_rows_is_joined(tag):
    head = "<tr><th rowspan=2>crop<th colspan=2>soil<tr><th>top<th>deep".replace("th", tag)
    found = cells(read_text(f"<table>{head}<tr><td>oats<td colspan=2 rowspan=2>clay<tr><td>rye</table>"))
    assert found == [("crop", "soil – top", "soil – deep"), ("oats", "clay", "clay"), ("rye", "clay", "clay")]


def test_the_filling_of_merged_cells_can_be_undone():
    table = read_text(FORMS["merged down"], ImportOptions(as_written=("merged",))).table
    assert table["crop"].missing.tolist() == [False, True, False]


def test_tables_are_chosen_like_sheets():
    page = f"<table><caption>Filter</caption><tr><th>from<th>to<tr><td>May<td>June</table><table>{ROWS}</table>"
    reading = read_text(page)
    assert (cells(reading), reading.sheets) == (CLEAN, ("Filter", "Table 2"))
    assert "Filter" in reading.notes[0].text
    for sheet in ("filter", "1"):
        assert cells(read_text(page, ImportOptions(sheet=sheet))) == [("from", "to"), ("May", "June")]


@pytest.mark.parametrize(
    ("label", "codec", "word"),
    [
        ("iso-8859-2", "iso8859-2", "Śląsk"),
        ("windows-1254", "cp1254", "Iğdır"),
        ("ISO-8859-1", "cp1252", "café €"),
        ("gb2312", "gbk", "燕麦"),
        ("windows-1252", "utf-8", "Śląsk"),
        ("unicode", "utf-16", "Śląsk"),
    ],
)
def test_a_declared_charset_holds_even_against_the_training_file(tmp_path, label, codec, word):
    meta = f'<meta http-equiv=Content-Type content="text/html; charset={label}">'
    path = tmp_path / "page.html"
    path.write_bytes(f"<html>{meta}<table><tr><th>a<th>b<tr><td>{word}<td>1</table>".encode(codec))
    reading = read_queries(path, ImportOptions(), Source("training", encoding="cp1251"), None)
    assert (cells(reading)[1], reading.notes) == ((word, "1"), ())


def test_names_in_angle_brackets_are_no_html():
    assert read_text("<DATE>,<TABLE>\nMay,1\nJune,2\n").table.names == ("<DATE>", "<TABLE>")


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<table><tr><td> </table>", "empty"),
        ("<table><tr>" + "<td colspan=1000>x" * 11, "columns"),
        ("<table><tr>" + "<td colspan=1000 rowspan=0>x" * 9 + "<tr>" * 20_000, "2 GB"),
    ],
    ids=["empty", "wide", "large"],
)
def test_refusals(page, cause):
    with pytest.raises(NbguiError, match=cause):
        read_text(page)

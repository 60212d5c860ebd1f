"""Checks that each kind of file opens. They need libraries that are loaded late, which a bundle could lack."""

import gzip
import io
import json
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from nbgui.ui.self_test.pilot import Pilot, expect

_ROWS = [("солнце", "да")] * 3 + [("солнце", "нет"), ("дождь", "да")] + [("дождь", "нет")] * 3
_TABLE = [("погода", "играть"), *_ROWS]
_TEXT = "".join(f"{weather};{play}\r\n" for weather, play in _TABLE)
_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def _expect_the_table(pilot: Pilot, content: bytes, name: str) -> None:
    pilot.open(content, name)
    state = pilot.session.require_table()
    expect(state.source.name, name, "the name of the open file")
    found = [tuple(state.table.row(row).values()) for row in range(len(state.table))]
    expect([state.table.names, *found], _TABLE, f"the table in {name}")


def an_excel_workbook(pilot: Pilot) -> None:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Days")
        for row, cells in enumerate(_TABLE):
            sheet.write_row(row, 0, cells)
    _expect_the_table(pilot, content.getvalue(), "days.xlsx")


def an_opendocument_workbook(pilot: Pilot) -> None:
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in _TABLE)
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{_ODF}:manifest:1.0"/>')
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Days">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    _expect_the_table(pilot, content.getvalue(), "days.ods")


def a_weka_file(pilot: Pilot) -> None:
    header = "@relation days\n@attribute погода {солнце, дождь}\n@attribute играть {да, нет}\n@data\n"
    _expect_the_table(pilot, (header + "\n".join(map(",".join, _ROWS))).encode(), "days.arff")


def spss_and_stata_files(pilot: Pilot) -> None:
    import pandas as pd
    import pyreadstat

    frame = pd.DataFrame([(weather, int(play == "да")) for weather, play in _ROWS], columns=_TABLE[0])
    with tempfile.TemporaryDirectory() as folder:
        for write, name in ((pyreadstat.write_sav, "days.sav"), (pyreadstat.write_dta, "days.dta")):
            write(frame, Path(folder, name), variable_value_labels={"играть": {0: "нет", 1: "да"}})
            _expect_the_table(pilot, Path(folder, name).read_bytes(), name)


def json_and_sqlite_files(pilot: Pilot) -> None:
    records = [dict(zip(_TABLE[0], row, strict=True)) for row in _ROWS]
    _expect_the_table(pilot, json.dumps({"days": records}).encode(), "days.json")
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.execute("CREATE TABLE days (погода, играть)")
        database.executemany("INSERT INTO days VALUES (?, ?)", _ROWS)
        _expect_the_table(pilot, database.serialize(), "days.sqlite")


def a_web_page_in_a_zip(pilot: Pilot) -> None:
    rows = "".join(f"<tr><td>{weather}<td>{play}" for weather, play in _TABLE)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("days.xls", f'<meta charset="koi8-r"><table>{rows}</table>'.encode("koi8-r"))
    _expect_the_table(pilot, content.getvalue(), "days.zip")


def gzip_and_other_encodings(pilot: Pilot) -> None:
    _expect_the_table(pilot, gzip.compress(_TEXT.encode()), "days.csv.gz")
    _expect_the_table(pilot, _TEXT.replace(";", "\t").encode("utf-16"), "days.txt")
    _expect_the_table(pilot, _TEXT.encode("cp1251"), "days.csv")


def a_folder_of_texts(pilot: Pilot) -> None:
    rows = [("bad/1.txt", "Dull, and far\ntoo long.", "bad"), ("good/1.txt", "A naïve and lovely café tale.", "good")]
    folder = pilot.will_pick("texts")
    for name, text, _ in rows:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    pilot.forget_changes()
    pilot.command("open folder")
    state = pilot.session.require_table()
    found = [tuple(state.table.row(row).values()) for row in range(len(state.table))]
    expect(found, rows, "the table of the folder")
    expect(state.target, "class", "the target")


CHECKS = (
    an_excel_workbook,
    an_opendocument_workbook,
    a_weka_file,
    spss_and_stata_files,
    json_and_sqlite_files,
    a_web_page_in_a_zip,
    gzip_and_other_encodings,
    a_folder_of_texts,
)

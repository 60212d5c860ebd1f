import gzip
import io
import zipfile

import pandas as pd
import pytest

from nbgui.data import limits
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file, sheet_names
from nbgui.errors import NbguiError

CSV = b"crop,height\noats,82.5\nrye,101.5\n"
FRAME = pd.read_csv(io.BytesIO(CSV))
CLUTTER = {
    "__MACOSX/data/._crops.csv": "x" * 99,
    "data/.DS_Store": "x",
    "README.txt": "About the crops. " * 99,
    "data/Metadata_crops.csv": "a,b\n1,2\n" * 99,
    "data/~$crops.xlsx": "x",
    "paper.pdf": "%PDF-",
}


def zipped(tmp_path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(tmp_path / "download.zip", "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return tmp_path / "download.zip"


def workbook():
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter") as writer:
        FRAME.to_excel(writer, sheet_name="May", index=False)
        FRAME.rename(columns={"height": "weight"}).to_excel(writer, sheet_name="June", index=False)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crops.CSV", lambda: CSV),
        ("crops.csv.gz", lambda: gzip.compress(CSV)),
        ("crops.xlsx", workbook),
        ("crops.parquet", FRAME.to_parquet),
        ("crops.xls", lambda: FRAME.to_html(index=False)),
        ("crops.json", lambda: FRAME.to_json(orient="records")),
    ],
)
def test_the_one_table_is_read_whatever_its_format(tmp_path, name, content):
    path = zipped(tmp_path, CLUTTER | {f"data/{name}": content()})
    first = read_file(path)
    for table in (first.table, read_file(path, first.used).table):
        assert (table.names, table["height"].numbers.tolist()) == (("crop", "height"), [82.5, 101.5])


def test_several_tables_are_chosen_like_sheets(tmp_path):
    path = zipped(tmp_path, {"d/test.csv": "a,b\n" + "x,1\n" * 50, "d/train.csv": CSV, "book.xlsx": workbook()})
    assert sheet_names(path) == read_file(path).sheets == ("d/test.csv", "d/train.csv", "book.xlsx")
    assert "test.csv" in read_file(path).notes[0].text
    for sheet, last in {None: "height", "test.csv": "b", "1": "b", "book.xlsx/June": "weight"}.items():
        assert read_file(path, ImportOptions(sheet=sheet)).table.names[-1] == last
    assert "book.xlsx/June" in read_file(path, ImportOptions(sheet="book.xlsx")).sheets


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_holds_for_what_is_unpacked(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    with pytest.raises(NbguiError, match="limit"):
        read_file(zipped(tmp_path, {"crops.csv": pack(CSV * 1000)}))


def test_a_size_that_is_understated_is_refused(tmp_path):
    path = zipped(tmp_path, {"crops.csv": CSV * 1000})
    path.write_bytes(path.read_bytes().replace((len(CSV) * 1000).to_bytes(4, "little"), len(CSV).to_bytes(4, "little")))
    with pytest.raises(NbguiError, match="damaged"):
        read_file(path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"paper.pdf": "%PDF-"}, "no table"),
        ({"project.json": "{}", "crops.csv": CSV}, "project"),
        ({"crops.csv": "a,b\n"}, "crops.csv.*no rows"),
        ({f"{label}/{n}.txt": "Good." for label in "ab" for n in range(20)}, "folder"),
    ],
)
def test_refusals(tmp_path, files, cause):
    with pytest.raises(NbguiError, match=cause):
        read_file(zipped(tmp_path, files))

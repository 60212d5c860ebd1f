import openpyxl
import pytest

from tests.data.io.workbooks import xlsx
from tests.tables import TENNIS_NO, TENNIS_QUERY, TENNIS_YES


def test_a_sheet_is_predicted_into_a_workbook(nbgui, tennis, tmp_path):
    days = [["Outlook", "Temperature", "Humidity", "Windy"], [*list(TENNIS_QUERY.values())[:3], True]]
    (tmp_path / "new.xlsx").write_bytes(xlsx(cover=[["Report"]], days=days))
    nbgui("predict", "tennis.nbgui", "new.xlsx", "--sheet", "2", "-o", "out.xlsx")
    found = dict(zip(*openpyxl.load_workbook(tmp_path / "out.xlsx").active.values, strict=True))
    assert found["P(Yes)"] == pytest.approx(TENNIS_YES / (TENNIS_YES + TENNIS_NO))


def test_a_sheet_of_a_text_file_gets_a_note(nbgui, tennis):
    assert "not a workbook" in nbgui("inspect", "tennis.csv", "--sheet", "days").err

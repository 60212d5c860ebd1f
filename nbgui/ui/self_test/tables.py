"""A check of predictions for a whole file, and of their export."""

import zipfile

from nbgui.ui.self_test.pilot import Pilot, expect


def predictions_for_a_file(pilot: Pilot) -> None:
    pilot.example("tennis")
    pilot.will_pick("days.csv", "windy;humidity;temperature;outlook\nTRUE;Normal;Cool;Sunny\nFALSE;High;Hot;Foggy\n")
    results = pilot.command("predict file").results
    expect(pilot.read(results.table)[0][:2], ["Yes", "75.5%"], "the first row's prediction")
    results.table.sort_by((0, False))
    pilot.wait()
    pilot.click_cell(results.table, 1, 0)
    for command in ("zoom in", "theme dark", "theme light", "zoom reset"):
        pilot.command(command)
    expect(results.panel.verdict.title.text(), "Row 1: Play = Yes", "the selected row after a sort and a zoom")
    pilot.look("predictions")
    path = pilot.will_pick("predictions.xlsx")
    pilot.press("Export…")
    pilot.press("Save…", pilot.dialog())
    with zipfile.ZipFile(path) as workbook:
        expect(b"0.755287" in workbook.read("xl/worksheets/sheet2.xml"), True, "whether the workbook holds 0.755287")


CHECKS = (predictions_for_a_file,)

"""Checks of reports, and of copies as Markdown, LaTeX and Python."""

from PySide6.QtGui import QGuiApplication

from nbgui.ui.self_test.pilot import Pilot, expect


def a_report_as_html(pilot: Pilot) -> None:
    pilot.example("tennis")
    path = pilot.will_pick("report.html")
    pilot.command("export report")
    text = path.read_text(encoding="utf-8")
    for wanted in ("Play = Yes (75.5%)", "data:image/svg+xml", "Accuracy"):
        expect(wanted in text, True, f"whether the report holds {wanted}")


def a_report_as_pdf(pilot: Pilot) -> None:
    pilot.example("tennis")
    path = pilot.will_pick("report.pdf")
    pilot.command("export report")
    content = path.read_bytes()
    for wanted in ("%PDF-", "/FontFile", "/Subtype /Image"):
        expect(wanted.encode() in content, True, f"whether the report holds {wanted}")


def copies_as_markup_and_python(pilot: Pilot) -> None:
    clipboard = QGuiApplication.clipboard()
    held = clipboard.text()
    pilot.example("tennis")
    pilot.go("predict").panel.table.setFocus()
    copies = {"copy as LaTeX": r"\frac{2}{9}", "copy as Markdown": "**75.5%**", "copy script": "alpha=0.0"}
    try:
        for command, wanted in copies.items():
            pilot.command(command)
            expect(wanted in clipboard.text(), True, f"whether the clipboard holds {wanted}")
    finally:
        clipboard.setText(held)


CHECKS = (a_report_as_html, a_report_as_pdf, copies_as_markup_and_python)

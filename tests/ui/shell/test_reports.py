import shutil
import subprocess

import pytest
from PySide6.QtGui import QGuiApplication

from nbgui.errors import Cancelled
from nbgui.evaluation.model_comparison import compare
from nbgui.evaluation.plan import ValidationPlan
from nbgui.progress import Progress
from nbgui.reports import html
from nbgui.reports.document import AnswerLines, Document, FormulaBlock, Heading, PageBreak, Paragraph, TableBlock
from nbgui.reports.grid import Cell, Grid
from nbgui.ui.pdf.writer import write_document
from nbgui.ui.shell.notebook import notebook_of

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def pages_of(path):
    done = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, encoding="utf-8", check=True)
    return done.stdout.split("\f")[:-1]


def numbered(rows):
    return TableBlock(Grid.of(["Header"], [[Cell(f"row{n}")] for n in range(rows)]))


@needs_poppler
def test_a_pdf_has_real_text_repeated_headers_and_page_numbers(application, tmp_path):
    awkward = "<b>x</b> $x^$ =1+1 a->b \\ &amp;"
    blocks = [Paragraph(awkward), numbered(70), PageBreak(), FormulaBlock(r"\frac{a}{b}"), AnswerLines(), PageBreak()]
    write_document(Document("Title", blocks), tmp_path / "a.pdf")
    first, second, third = pages_of(tmp_path / "a.pdf")
    assert awkward in first and second.split()[0] == "Header" and "Page 3 of 3" in third
    assert [word for word in (first + second).split() if word.startswith("row")] == [f"row{n}" for n in range(70)]


@needs_poppler
def test_a_heading_is_never_left_at_the_foot_of_a_page(application, tmp_path):
    blocks = [block for rows in range(40, 47) for block in (numbered(rows), Heading("Top"), numbered(3), PageBreak())]
    write_document(Document("Title", blocks), tmp_path / "a.pdf")
    assert all("row2" in page.partition("Top")[2] for page in pages_of(tmp_path / "a.pdf") if "Top" in page)


@pytest.mark.parametrize("name", ["a.pdf", "a.html"])
def test_a_cancelled_document_leaves_the_old_file(application, tmp_path, name):
    def cancel(fraction, _):
        if fraction > 0.5:
            raise Cancelled

    (tmp_path / name).write_text("old")
    with pytest.raises(Cancelled):
        write_document(Document("Title", [numbered(60)] * 3), tmp_path / name, Progress(cancel))
    assert (tmp_path / name).read_text() == "old"


def test_the_report_takes_the_run_that_matches_the_settings(user, monkeypatch):
    def report():
        path = user.will_pick("report.html")
        user.command("export report")
        return path.read_text(encoding="utf-8")

    monkeypatch.setattr(html, "_picture", lambda *_: "data:,")
    user.example("tennis")
    notebook = notebook_of(user.session)
    notebook.plan = ValidationPlan(folds=2, seed=7)
    notebook.evaluate([user.session.state])
    user.wait()
    notebook.comparisons[notebook.shown] = compare(notebook.shown.scores.held_out)
    assert "2-fold cross-validation, seed 7" in (text := report()) and "Random forest" in text
    user.session.change_settings("change of smoothing", alpha=3.0)
    assert "seed 7" in (text := report()) and "(2+3)/(9+9)" in text and "Random forest" not in text


def test_the_calculation_copies_from_its_button_and_from_the_menu(user):
    user.example("tennis")
    panel = user.go("predict").panel
    user.click_cell(panel.table, 0, 1)
    user.press("Copy the calculation as text, Markdown or LaTeX")
    panel.markups.actions()[2].trigger()
    panel.markups.close()
    user.wait()
    copied = QGuiApplication.clipboard().text()
    assert r"Outlook = Sunny & $\frac{3}{5}$ & $\frac{2}{9}$" in copied and r"\textbf{75.5\%}" in copied
    panel.table.selectAll()
    panel.table.setFocus()
    user.command("copy as text")
    assert QGuiApplication.clipboard().text().splitlines()[6].split()[:3] == ["Prior", "5/14", "9/14"]


@needs_poppler
def test_a_very_long_value_does_not_push_rows_off_the_page(application, tmp_path):
    grid = Grid.of(["W" * 3_000, "b"], [[Cell("long " * 2_000), Cell("a\n" * 90)], [Cell("last")]])
    write_document(Document("Title", [TableBlock(grid)]), tmp_path / "a.pdf")
    (page,) = pages_of(tmp_path / "a.pdf")
    assert "last" in page

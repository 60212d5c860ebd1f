import shutil
import subprocess

import pytest

from nbgui.errors import NbguiError
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.markup import as_latex, as_markdown, marked_up

AWKWARD = ["<b>x</b>", "$x^$", "=1+1", "a|b", "a\\|b\\", "[1] *x* _y_ `z`", "&amp; 5% #1 ~{}", '"it\'s" --- “σ” −∞ é']
SUMS = {
    "2/9": r"$\frac{2}{9}$",
    "(0+0.5)/(9+1.5) *": r"$\frac{0+0.5}{9+1.5}$ *",
    "((2+1)/(9+3))^0.25": r"$\left(\frac{2+1}{9+3}\right)^{0.25}$",
    "7/9 = 77.8%": r"$\frac{7}{9} = 77.8\%$",
    "2.9e−08": r"$2.9{\times }10^{-8}$",
    "capped: 0.02^2": "capped: $0.02^{2}$",
    ">99.9%": r"\textgreater{}99.9\%",
}


def latex_of(cell):
    return as_latex(Grid.of(["h"], [[cell]])).split("\\hline\n")[2].removesuffix(" \\\\\n")


def test_markdown_aligns_numbers_to_the_right():
    grid = Grid.of(["Step", "Yes"], [[Cell("two\nlines"), Cell("9/14", 9 / 14)], [Cell("Sum", tone="strong")]])
    assert as_markdown(grid).splitlines() == [
        "| Step      |  Yes |",
        "| --------- | ---: |",
        "| two lines | 9/14 |",
        "| **Sum**   |      |",
    ]


def test_a_markdown_reader_gets_the_values_back_as_text():
    reader = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    values = [*AWKWARD, "晴れ"]
    tokens = reader.parse(as_markdown(Grid.of(values[:1], [[Cell(text)] for text in values[1:]])))
    cells = [[(each.type, each.content) for each in token.children] for token in tokens if token.type == "inline"]
    assert cells == [[("text", text)] for text in values]


@pytest.mark.parametrize(("text", "tex"), SUMS.items())
def test_latex_sets_arithmetic(text, tex):
    assert latex_of(Cell(text, 0.5)) == tex


@pytest.mark.parametrize(
    ("text", "tex"),
    [("1/2", "1/2"), ("$x^$", r"\$x\^{}\$"), ("\\end{a}", r"\textbackslash{}end\{a\}"), ("[a]\n--", "{[}a{]} -{}-")],
)
def test_latex_keeps_values_as_text(text, tex):
    assert latex_of(Cell(text)) == tex


def test_latex_says_when_pdflatex_will_not_do():
    assert "xelatex" in as_latex(Grid.of(["晴れ"], []))
    assert "xelatex" not in as_latex(Grid.of(["Größe σ"], []))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    rows = [*([Cell(text), Cell(text, tone="strong")] for text in AWKWARD), *([Cell(text, 1)] for text in SUMS)]
    table = as_latex(Grid.of(["True ↓  Predicted →", "× ÷ … – ·"], rows))
    (tmp_path / "t.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}", "utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "t.tex"], cwd=tmp_path, capture_output=True)
    assert not done.returncode, done.stdout


def test_a_huge_table_is_refused():
    with pytest.raises(NbguiError, match="1,000,000 cells"):
        marked_up(Grid(["a"], 1_000_000, lambda row, column: Cell()), "LaTeX")

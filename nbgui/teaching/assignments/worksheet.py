"""A calculation on paper, and its worked key. Both show the same steps as Practice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from nbgui.engine.explain.explanation import Term
from nbgui.engine.given.model import GivenModel
from nbgui.reports.breakdown import verdict_line
from nbgui.reports.data_tables import rows_grid
from nbgui.reports.document import (
    AnswerLines,
    Beside,
    Block,
    FormulaBlock,
    Heading,
    Paragraph,
    TableBlock,
)
from nbgui.reports.grid import Cell, Grid, class_headers
from nbgui.teaching.practice.exercise import Exercise, ExerciseLine, Step
from nbgui.teaching.practice.questions import prompt_for, rules_of
from nbgui.teaching.practice.synthetic import WorkedExample
from nbgui.wording import counted

_BLANK = "\u00a0" * 40  # keeps a column wide enough to write in


class Worksheet:
    """Lays out one Naive Bayes calculation for print."""

    def __init__(self, example: WorkedExample, exercise: Exercise) -> None:
        self.example = example
        self.exercise = exercise
        self._is_given = isinstance(exercise.model, GivenModel)

    def sheet(self) -> list[Block]:
        """Return the blocks of the student's sheet: the data, the instructions and an empty calculation."""
        example, exercise = self.example, self.exercise
        return [
            Beside([Heading("The data", 2), Paragraph(example.story), self._rows()], list(self.what_to_do())),
            Heading(prompt_for(exercise), 2),
            TableBlock(
                self._calculation(
                    lambda step: _BLANK if step.is_asked else step.result, [Cell("Verdict (tick one)", tone="strong")]
                ),
                ruled=True,
            ),
            Heading("Your working", 2),
            AnswerLines(max(16 - len(exercise.lines) - len(example.table) // 3, 3)),
        ]

    def key(self) -> list[Block]:
        """Return the blocks of the answer key: the data, its counts, the worked calculation and the verdict."""
        example, exercise = self.example, self.exercise
        known = {line.facts.grid.headers[0]: line.facts for line in exercise.lines}
        counts: list[Block] = [Heading("What the rows give", 2), *(TableBlock(each.grid) for each in known.values())]
        for term in exercise.terms:
            if term.working.spans:
                table = term.likelihood.describe().counts
                assert table is not None
                counts.append(Paragraph(f"The vocabulary has {counted(len(table.levels), 'different word')}."))
                counts += [
                    Paragraph(f"“{mark.text}” is not in it, and is skipped.")
                    for mark in term.working.spans
                    if mark.state == "unknown"
                ]
        return [
            Beside([Heading("The data", 2), self._rows()], [] if self._is_given else counts),
            Heading(prompt_for(exercise), 2),
            Paragraph(" ".join(rules_of(exercise, example.settings))),
            TableBlock(self._calculation(lambda step: step.worked.replace("= ", "=\u00a0")), ruled=True),
            Heading(f"Verdict: {verdict_line(example.explanation)}", 2),
            Paragraph("Numbers are rounded only for print, so a last digit may differ from a student's.", "muted"),
        ]

    def _rows(self) -> TableBlock:
        """Return the question's table as a block, without row numbers."""
        return TableBlock(replace(rows_grid(self.example.table), row_numbers=None))

    def what_to_do(self) -> Iterator[Block]:
        """Yield the numbered instructions of the sheet, with the formulas that they need."""
        ways = dict(self._way(term) for term in self.exercise.terms)
        yield Heading("What to do", 2)
        yield Paragraph(
            "1. Look each class's prior up." if self._is_given else "1. Find how common each class is (its prior)."
        )
        yield Paragraph(" ".join(["2.", *ways, *rules_of(self.exercise, self.example.settings)]))
        yield from map(FormulaBlock, filter(None, ways.values()))
        yield Paragraph("3. Multiply each class's prior by its factors.")
        yield Paragraph("4. Divide each product by their sum, for the posteriors, and give your verdict.")
        yield Paragraph("Write fractions, or decimals with three significant digits.", "muted")

    def _way(self, term: Term) -> tuple[str, str]:
        """Return the instruction for finding a term's likelihood, in words and as a TeX formula."""
        formula = term.working.formula
        if formula:
            first = "" if self._is_given else "mean μ and standard deviation σ, then its "
            return f"Find each class's {first}density at the value.", f"f(x)={formula.general}"
        thing, unit = ("word", "words") if term.working.spans else ("value", "rows")
        outcomes = r"\mathrm{vocabulary}" if term.working.spans else r"\mathrm{different\ values}"
        top, bottom = r"\mathrm{count}", rf"\mathrm{{{unit}\ of\ the\ class}}"
        if self.example.settings.m:
            top, bottom = f"{top}+m/{outcomes}", f"{bottom}+m"
        elif self.example.settings.alpha:
            top, bottom = rf"{top}+\alpha", rf"{bottom}+\alpha\cdot{outcomes}"
        tex = "" if self._is_given else rf"\dfrac{{{top}}}{{{bottom}}}"
        return f"Find the likelihood of each {thing} of the query in each class.", tex

    def _calculation(self, written: Callable[[Step], str], verdict: Sequence[Cell] = ()) -> Grid:
        """Return the calculation as a table of steps by classes, with each cell's text made by ``written``."""

        def cells(line: ExerciseLine) -> list[Cell]:
            """Return one line of the calculation as its heading and a cell for each class."""
            title = Cell(line.heading, tone="strong" if line.total else "")
            return [title, *(Cell(written(step)) for step in line.steps)]

        labels, classes = self.exercise.labels, self.exercise.model.classes
        rows = [*map(cells, self.exercise.lines), *([verdict] if verdict else [])]
        return Grid.of(["Step", *(classes[label] for label in labels)], rows, class_headers(1, labels))

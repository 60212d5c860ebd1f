"""Worksheets and their worked keys, as documents. Both show the same steps as Practice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from nbgui.progress import SILENT, Progress
from nbgui.reports.breakdown import verdict_line
from nbgui.reports.data_tables import rows_grid
from nbgui.reports.document import (
    AnswerLines,
    Beside,
    Block,
    Document,
    FormulaBlock,
    Heading,
    PageBreak,
    Paragraph,
    TableBlock,
)
from nbgui.reports.grid import Cell, Grid, class_headers
from nbgui.teaching.practice.exercise import Exercise, ExerciseLine, Step
from nbgui.teaching.practice.made_up import TOPICS, MadeUp, made_up
from nbgui.teaching.practice.questions import asking, rules_of
from nbgui.wording import counted, rounded

MOST_SHEETS = 999
_BLANK = "\u00a0" * 40  # keeps a column wide enough to write in


@dataclass(frozen=True)
class Order:
    topic: str = "categorical"
    alpha: float = 1.0
    count: int = 10
    seed: int = 1


class Worksheet:
    def __init__(self, number: int, made: MadeUp) -> None:
        self.number, self.made, self.exercise = number, made, Exercise(made.explanation)

    def sheet(self) -> list[Block]:
        made, exercise = self.made, self.exercise
        return [
            Heading(f"Worksheet {self.number}: {made.title}"),
            Paragraph(f"Name {'_' * 52}      Date {'_' * 20}", "muted"),
            Beside([Heading("The data", 2), Paragraph(made.story), self._rows()], list(self._tasks())),
            Heading(asking(exercise), 2),
            TableBlock(self._calculation(lambda _: _BLANK, [Cell("Verdict (tick one)", tone="strong")]), ruled=True),
            Heading("Your working", 2),
            AnswerLines(max(16 - len(exercise.lines) - len(made.table) // 3, 3)),
        ]

    def key(self) -> list[Block]:
        made, exercise = self.made, self.exercise
        known = {line.facts.grid.headers[0]: line.facts for line in exercise.lines}
        counts: list[Block] = [Heading("What the rows give", 2), *(TableBlock(each.grid) for each in known.values())]
        for term in exercise.terms:
            if term.working.spans:
                counts.append(Paragraph(f"The vocabulary has {known[term.name].note}"))
                counts += [
                    Paragraph(f"“{mark.text}” is not in it, and is skipped.")
                    for mark in term.working.spans
                    if mark.state == "unknown"
                ]
        return [
            Heading(f"Key {self.number}: {made.title}"),
            Beside([Heading("The data", 2), self._rows()], counts),
            Heading(asking(exercise), 2),
            Paragraph(" ".join(rules_of(exercise, made.settings))),
            TableBlock(self._calculation(lambda step: step.worked.replace("= ", "=\u00a0")), ruled=True),
            Heading(f"Verdict: {verdict_line(made.explanation)}", 2),
            Paragraph("Numbers are rounded only for print, so a last digit may differ from a student's.", "muted"),
        ]

    def _rows(self) -> TableBlock:
        return TableBlock(replace(rows_grid(self.made.table), row_numbers=None))

    def _tasks(self) -> Iterator[Block]:
        exercise, first = self.exercise, self.exercise.terms[0]
        if formula := first.working.formula:
            task = "Find each class's mean μ and standard deviation σ, then its density at the value."
            tex = f"f(x)={formula.general}"
        else:
            thing, unit = ("word", "words") if first.working.spans else ("value", "rows")
            task = f"Find the likelihood of each {thing} of the query in each class."
            outcomes = "vocabulary" if first.working.spans else r"different\ values"
            top, bottom = r"\mathrm{count}", rf"\mathrm{{{unit}\ of\ the\ class}}"
            if self.made.settings.alpha:
                top, bottom = rf"{top}+\alpha", rf"{bottom}+\alpha\cdot\mathrm{{{outcomes}}}"
            tex = rf"\dfrac{{{top}}}{{{bottom}}}"
        yield Heading("What to do", 2)
        yield Paragraph("1. Find how common each class is (its prior).")
        yield Paragraph(" ".join([f"2. {task}", *rules_of(exercise, self.made.settings)]))
        yield FormulaBlock(tex)
        yield Paragraph("3. Multiply each class's prior by its factors.")
        yield Paragraph("4. Divide each product by their sum, for the posteriors, and give your verdict.")
        yield Paragraph("Write fractions, or decimals with three significant digits.", "muted")

    def _calculation(self, written: Callable[[Step], str], verdict: Sequence[Cell] = ()) -> Grid:
        def cells(line: ExerciseLine) -> list[Cell]:
            title = Cell(line.heading, tone="strong" if line.total else "")
            return [title, *(Cell(written(step)) for step in line.steps)]

        labels, classes = self.exercise.labels, self.exercise.model.classes
        rows = [*map(cells, self.exercise.lines), *([verdict] if verdict else [])]
        return Grid.of(["Step", *(classes[label] for label in labels)], rows, class_headers(1, labels))


def worksheets(order: Order, progress: Progress = SILENT) -> list[Worksheet]:
    """A larger count only adds sheets at the end."""
    sheets = []
    for number, made in enumerate(islice(made_up(order.topic, order.seed, order.alpha), order.count), 1):
        progress.report(number / order.count, "Making up tables")
        sheets.append(Worksheet(number, made))
    return sheets


def _paged(pages: Sequence[Sequence[Block]]) -> list[Block]:
    return [block for page in pages for block in (PageBreak(), *page)][1:]


def _recipe(order: Order) -> str:
    """Only keys carry it: with the seed, a student could print them."""
    smoothing = "" if order.topic == "gaussian" else f", smoothing {rounded(order.alpha)}"
    return f"{counted(order.count, 'worksheet')}: {TOPICS[order.topic]}{smoothing}, seed {order.seed}"


def keys_document(order: Order, sheets: Sequence[Worksheet]) -> Document:
    return Document("Naive Bayes worksheets: keys", _paged([_key_page(order, sheet) for sheet in sheets]))


def sheets_document(order: Order, sheets: Sequence[Worksheet], with_keys: bool) -> Document:
    keys = [_key_page(order, sheet) for sheet in sheets] if with_keys else []
    return Document("Naive Bayes worksheets", _paged([*(sheet.sheet() for sheet in sheets), *keys]))


def _key_page(order: Order, sheet: Worksheet) -> list[Block]:
    return [*sheet.key(), Paragraph(f"One of {_recipe(order)}.", "muted")]

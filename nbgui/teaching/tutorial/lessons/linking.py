"""Lesson 10: when naive fails."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.join import Join
from nbgui.errors import NbguiError
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import score
from nbgui.evaluation.plan import ValidationPlan
from nbgui.figures import later
from nbgui.project.trained import Trained
from nbgui.reports.model_tables import count_grid
from nbgui.teaching.tutorial.exhibits import calculation, counts_of, named, verdict_sentence
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import count_text, counted, percent

_SMOOTHED = (
    r"P(\mathrm{combination}\,|\,\mathrm{class})="
    r"\dfrac{\mathrm{count}+1}{\mathrm{rows\ of\ the\ class}+\mathrm{number\ of\ combinations}}"
)


def _pair(context: StepContext) -> tuple[str, str]:
    """Let the reader choose two different columns, and return their names."""
    if len(context.names) < 2:
        raise NbguiError("This lesson needs two columns of categories, and this table has one in use.")
    first = context.pick("First column", context.names)
    return first, context.pick("Second column", (name for name in context.names if name != first))


def _accuracy(context: StepContext, trained: Trained) -> str:
    """Return a model's five-fold cross-validated accuracy, written as a percentage."""
    problem = trained.problem
    assert problem is not None
    scores = context.keep(
        ("scores", problem), lambda: score(evaluate(problem, ValidationPlan(folds=5), context.progress))
    )
    return percent(scores.accuracy.value)


def each_column_alone(context: StepContext) -> Scene:
    """Build the scene that shows one column's counts at a time, with plain Naive Bayes' verdict and accuracy."""
    trained = context.train(alpha=1)
    name = context.pick("Look at", context.names)
    query = context.ask(trained)
    table = counts_of(trained, name)
    answer = explain(trained.model, query)
    return Scene(
        "Naive Bayes asks each column alone. Where a value is equally common in every class, its fractions are equal, "
        "and multiplying them moves nothing. Look at each column's counts, and try some cases.",
        f"{verdict_sentence(answer)} Of held-out rows, the model gets {_accuracy(context, trained)} right.",
        trained.state,
        query,
        [Exhibit(f"Rows by {name}", count_grid(trained.model, table, "counts")), calculation(answer)],
    )


def two_together(context: StepContext) -> Scene:
    """Build the scene that counts each combination of two columns' values, to show how they interact."""
    trained = context.train(alpha=1)
    names = _pair(context)
    model, problem = trained.model, trained.problem
    assert problem is not None
    join = Join().fit([problem.table[name] for name in names], problem.training)
    fullest = int(np.argmax(join.counts.max(axis=1) ** 2 / join.counts.sum(axis=1)))
    counts = join.counts[fullest]
    return Scene(
        "Now count each combination of two columns. If the cells tell more than their rows and columns do, the two "
        "interact: what one means depends on the other. No number of rows teaches that to Naive Bayes.",
        f"Of the {counted(counts.sum(), 'row')} with {join.table.levels[fullest]}, "
        f"{count_text(counts.max())} are {named(model, int(counts.argmax()))}.",
        trained.state,
        context.query,
        [Exhibit(f"Rows by {join.name}", count_grid(model, join.table, "counts"))],
        later("overview.overview_figure", model, join, problem),
    )


def _joined_table(table: Table, names: tuple[str, str], joined: str) -> Table:
    """Return the table with two columns replaced by a first one of their combinations, blank where either is."""
    cells = []
    for name in names:
        codes, levels = table[name].categories()
        cells.append([(*levels, "")[code] for code in codes])
    column = Column.of_texts(joined, map(_combination, zip(*cells, strict=True)))
    return Table((column, *(each for each in table.columns if each.name not in names)))


def _combination(values: Sequence[str]) -> str:
    """Return the value of a joined column for these values, or a blank if one of them is blank."""
    return " & ".join(values) if all(values) else ""


def joining(context: StepContext) -> Scene:
    """Build the scene that replaces two columns by one of their combinations, and compares the accuracy."""
    names = _pair(context)
    plain = context.train(alpha=1)
    asked = context.ask(plain)
    name = _combination(names)
    while name in context.table.names:
        name += "′"
    table = context.keep(("joined", names), lambda: _joined_table(context.table, names, name))
    kinds = dict.fromkeys(table.names[:-1], KINDS["categorical"])
    joined = context.train(replace(context.state, table=table), alpha=1, columns=kinds)
    query = {name: _combination([asked.get(each, "") for each in names])}
    query |= {other: value for other, value in asked.items() if other not in names}
    answer = explain(joined.model, query)
    counts = counts_of(joined, name)
    return Scene(
        "The cure is to replace the two columns by one, whose values are their combinations. Count it like any other "
        "column. As in lesson 4, every count gets 1 more, so a class's total grows by 1 for each combination. The "
        "method is the same as before, but it now sees the pair. The Linked model finds such pairs by itself.",
        f"{verdict_sentence(answer)} Of held-out rows, {_accuracy(context, plain)} were right before, "
        f"and {_accuracy(context, joined)} are now.",
        joined.state,
        query,
        [Exhibit("Rows by the joined column", count_grid(joined.model, counts, "counts")), calculation(answer)],
        formulas=[("", _SMOOTHED)],
    )


LESSON = Lesson(
    "linking",
    "When naive fails",
    "stairs",
    "levels",
    {"Each column alone": each_column_alone, "Two together": two_together, "Joining them": joining},
    [
        QuizQuestion(
            "Neither switch says anything alone. What would a million more rows do for plain Naive Bayes?",
            {
                "Solve it": "Each switch would still be up in half of the rows of each class.",
                "Nothing": "The pattern lies in the combination, which it never counts.",
                "Make it too sure": "Equal fractions leave it as unsure as its priors.",
            },
            1,
        ),
        QuizQuestion(
            "Why not join all columns into one table?",
            {
                "The sum would be too long": "It would be one line.",
                "Joins need numbers": "They count categories, and numbers in ranges.",
                "Most combinations would have no rows": "That is why the method is naive in the first place.",
            },
            2,
        ),
    ],
    "A staircase has a switch at each end, and flipping either one turns the light on or off.",
)

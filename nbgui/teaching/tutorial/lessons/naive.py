"""Lesson 2: why the method is called naive."""

from dataclasses import replace

import numpy as np

from nbgui.data.editing import with_column
from nbgui.engine.explain.explanation import explain
from nbgui.engine.explain.tracing import exact_matches
from nbgui.figures import later
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.grid import Cell
from nbgui.teaching.tutorial.exhibits import FACTORS, by_class, calculation, named, the_rows, verdict_sentence
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import counted, percent, rounded

_MOST_COPIES = 10
_COPIES = "Copies"  # the slider that a drag moves
_WHOLE = r"P(\mathrm{all\ values}\,|\,\mathrm{class})"


def counting_matches(context: StepContext) -> Scene:
    """Build the scene in which the rows that match a whole query run out as conditions are added."""
    trained = context.train()
    model = trained.model
    problem = trained.problem
    query = context.ask(trained)
    assert problem is not None
    used = int(context.slider("Conditions", range(len(query) + 1), 1, form="player"))
    lines = {}
    for count in range(used + 1):
        given = dict(list(query.items())[:count])
        rows = exact_matches(problem, explain(model, given))
        found = np.bincount(problem.training.labels[rows], minlength=len(model.classes))
        cells = [
            Cell(f"{n}/{of}", n / of, "" if n else "warning") for n, of in zip(found, model.class_counts, strict=True)
        ]
        title = "and {} = {}".format(*list(given.items())[-1]) if given else "All rows"
        lines[title] = cells
    scores = model.priors * found / model.class_counts
    lines["× prior = score"] = [Cell(rounded(score), score, "strong") for score in scores]
    return Scene(
        "Bayes' theorem needs the likelihood of the whole case: the share of each class that matches all the "
        "conditions at once. Press the arrow to add them one at a time, and watch the matching rows run out.",
        f"{counted(len(rows), 'row matches', 'rows match')} {counted(used, 'condition')}."
        if len(rows)
        else "No row matches, so every class scores 0. Counting whole cases would need far more rows than anyone has.",
        trained.state,
        given,
        [the_rows(trained, rows, "The rows"), Exhibit("Rows that match", by_class(model, "Conditions", lines))],
        formulas=[("", rf"{_WHOLE}=\dfrac{{\mathrm{{matches}}}}{{\mathrm{{rows\ of\ the\ class}}}}")],
    )


def multiplying(context: StepContext) -> Scene:
    """Build the scene that assumes conditional independence and multiplies each column's fraction."""
    trained = context.train()
    query = context.ask(trained)
    so_far = [explain(trained.model, dict(list(query.items())[:count])) for count in range(len(query) + 1)]
    answer = so_far[-1]
    titles = ["Prior", *(f"{name} = {value}" for name, value in query.items())]
    return Scene(
        "The naive way out: assume that, within a class, the columns have nothing to do with each other (conditional "
        "independence). Then each column is counted alone, where there are rows enough, and the fractions are "
        "multiplied. X stands for all the values. Each value pulls towards the class with the larger fraction.",
        verdict_sentence(answer),
        trained.state,
        query,
        [calculation(answer)],
        later(
            "lessons.running_figure", titles, np.array([each.probabilities for each in so_far]), trained.model.classes
        ),
        formulas=[("", rf"P(X\,|\,\mathrm{{class}})\approx {FACTORS}")],
    )


def _with_copies(context: StepContext, name: str, copies: int, query: Query) -> tuple[Trained, Query]:
    """Return a model of the table with so many copies of one column added, and the query extended to them."""

    def make() -> Trained:
        """Add the copies of the column to the table, and train on it."""
        table = context.table
        specs = dict(context.state.settings.columns)
        for _ in range(copies):
            table = with_column(table, len(table.columns) - 1, table[name])
            specs[table.names[-2]] = specs[name]
        return context.train(replace(context.state, table=table), columns=specs)

    trained = context.keep(("copies", name, copies), make)
    return trained, {column: query.get(column, query[name]) for column in trained.model.columns}


def copying_a_column(context: StepContext) -> Scene:
    """Build the scene in which copies of one column make the model ever surer."""
    name = context.pick("Copy the column", context.names, "Humidity")
    copies = int(context.slider(_COPIES, range(_MOST_COPIES + 1), 0, form="player"))
    asked = context.ask(context.train())
    models = [_with_copies(context, name, count, asked) for count in range(_MOST_COPIES + 1)]
    answers = [explain(trained.model, query) for trained, query in models]
    (trained, query), label = models[copies], answers[0].ranking[0]
    before, after = (percent(answers[count].probabilities[label]) for count in (0, copies))
    lines = dict(enumerate(np.array([answer.probabilities for answer in answers]).T))
    return Scene(
        "The assumption has a price. A copy of a column tells nothing new, but the model takes it for a new witness "
        "and multiplies its fraction in again. Real columns that go together within a class do the same, more mildly.",
        f"With {counted(copies, 'copy', 'copies')} of {name} and no new fact, {named(trained.model, label)} goes from "
        f"{before} to {after}. Trust the order of the classes more than the percentages."
        if copies
        else f"With no copy, {named(trained.model, label)} has {before}. Press the arrow to add one.",
        trained.state,
        query,
        [calculation(answers[copies])],
        later(
            "lessons.posterior_figure",
            range(_MOST_COPIES + 1),
            lines,
            trained.model.classes,
            copies,
            f"Copies of {name}",
        ),
        drag=_COPIES,
    )


LESSON = Lesson(
    "naive",
    "Why “naive”",
    "tennis",
    "levels",
    {"Counting matches": counting_matches, "Multiplying instead": multiplying, "Copying a column": copying_a_column},
    [
        QuizQuestion(
            "What does Naive Bayes assume?",
            {
                "Within each class, the columns are independent": "That is what allows the fractions to be multiplied.",
                "The columns are independent of the class": "Then they would tell nothing about it.",
                "All classes are equally common": "The priors take care of that.",
            },
            0,
        ),
        QuizQuestion(
            "A table holds a height in both centimetres and inches. What happens?",
            {
                "Nothing: the model notices the copy": "It looks at one column at a time, so it cannot notice.",
                "Height counts twice, and the model is too sure": "Leave one of the two out.",
                "The two cancel out": "Both pull the same way.",
            },
            1,
        ),
    ],
    "Back to the tennis, where we now know all the weather of a new day.",
)

"""Lesson 3: training is counting, and testing is looking up."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from nbgui.engine.explain.explanation import explain
from nbgui.engine.explain.tracing import rows_behind
from nbgui.engine.likelihoods import KINDS
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.grid import Cell
from nbgui.teaching.tutorial.exhibits import (
    FACTORS,
    PRIOR,
    by_class,
    calculation,
    counts_of,
    the_rows,
    verdict_sentence,
)
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import listed

_MAP_RULE = [("The MAP rule", rf"\mathrm{{verdict=the\ class\ with\ the\ largest}}\ \ {PRIOR}\cdot {FACTORS}")]


def _lookup(trained: Trained, seen: int, lit: Query, labels: Collection[int]) -> Exhibit:
    """Return the table of priors and likelihoods as counted from the first ``seen`` rows.

    The values in ``lit`` stand out for the classes ``labels``.
    """
    model, problem = trained.model, trained.problem
    assert problem is not None

    def counted_in(rows: np.ndarray) -> np.ndarray:
        """Return how many of these rows each class has, among those read so far."""
        return np.bincount(problem.training.labels[rows[rows < seen]], minlength=len(model.classes))

    def cells(counts: np.ndarray, totals: np.ndarray, marked: bool) -> list[Cell]:
        """Return each class's count over its total as a cell, highlighted for the lit classes if ``marked``."""
        return [
            Cell(
                f"{count}/{total}" if total else "–", count / max(total, 1), "accent" if marked and c in labels else ""
            )
            for c, (count, total) in enumerate(zip(counts, totals, strict=True))
        ]

    priors = cells(counted_in(np.arange(seen)), np.full(len(model.classes), seen), True)
    lines = {"The prior, P(class)": priors, "The likelihoods, P(value | class)": []}
    for likelihood in model.likelihoods:
        totals = counted_in(rows_behind(problem, likelihood, None, None))
        for level, value in enumerate(counts_of(trained, likelihood.name).levels):
            counts = counted_in(rows_behind(problem, likelihood, None, level))
            marked = lit.get(likelihood.name) == value
            lines[f"    {likelihood.name} = {value}"] = cells(counts, totals, marked)
    return Exhibit("The lookup tables", by_class(model, "", lines))


def counting(context: StepContext) -> Scene:
    """Build the scene on training, in which rows are read one at a time into the lookup tables."""
    trained = context.train()
    model, problem = trained.model, trained.problem
    assert problem is not None
    seen = int(context.slider("Rows read", range(len(problem) + 1), 0, form="player"))
    last = np.arange(seen)[-1:]
    sizes = [counts_of(trained, name).counts.size for name in model.columns]
    finding = f"Done: tables of {listed(sizes)} probabilities, and the priors. They are the whole model."
    if not seen:
        finding = "Press the arrow to read a row."
    elif seen < len(problem):
        name = model.classes[problem.training.labels[seen - 1]]
        number = problem.table_rows(last)[0] + 1
        finding = f"Row {number} has {model.target} = {name}, so it adds 1 to the marked counts."
    return Scene(
        "The fractions can be counted ahead, for every value. That is training, and the tables that it fills are the "
        "model. Each row adds 1 to its class, and 1 to each of its values within that class. Each is read only once, "
        "which is why Naive Bayes trains so fast.",
        finding,
        trained.state,
        context.query,
        [
            the_rows(trained, last, "The rows", seen - 1 if seen else None),
            _lookup(trained, seen, problem.table.row(seen - 1) if seen else {}, problem.training.labels[last].tolist()),
        ],
    )


def _testing(text: str, trained: Trained, query: Query) -> Scene:
    """Build a scene with this text that shows the query's lines of the lookup tables, and its calculation."""
    answer = explain(trained.model, query)
    rows = int(trained.model.class_counts.sum())
    tables = [_lookup(trained, rows, query, range(len(trained.model.classes))), calculation(answer)]
    return Scene(text, verdict_sentence(answer), trained.state, query, tables, formulas=_MAP_RULE)


def looking_up(context: StepContext) -> Scene:
    """Build the scene on testing, which classifies a new case from the lookup tables by the MAP rule."""
    trained = context.train()
    usual = {"Outlook": "Sunny", "Temperature": "Hot", "Humidity": "High", "Windy": "False"}
    return _testing(
        "Testing is guessing the class of a new case, and needs no rows. Look up the prior and one line for each "
        "column, multiply down each class, and take the largest product. "
        "That is the MAP rule: maximum a posteriori, Latin for “the largest posterior”.",
        trained,
        context.ask(trained, usual, "lookup"),
    )


def more_classes(context: StepContext) -> Scene:
    """Build the scene that predicts another column, to show that the method takes more than two classes."""
    sizes = {name: len(context.table[name].categories()[1]) for name in context.table.names}
    target = context.pick(
        "Predict", (name for name in sizes if sizes[name] >= 2), min(sizes, key=lambda n: abs(sizes[n] - 3))
    )
    trained = context.train(replace(context.state, target=target), columns=dict.fromkeys(sizes, KINDS["categorical"]))
    usual = {"Temperature": "Mild", "Humidity": "High", "Windy": "False", "Play": "Yes"}
    return _testing(
        f"Nothing changes with more classes. Here the same rows predict {target}, which has {sizes[target]} values: "
        "each gets its own counts and its own product, and the largest still wins.",
        trained,
        context.ask(trained, usual, "classes"),
    )


LESSON = Lesson(
    "training",
    "Training and testing",
    "tennis",
    "levels",
    {"Training": counting, "Testing": looking_up, "Three classes": more_classes},
    [
        QuizQuestion(
            "A column has 4 values, and there are 3 classes. How many probabilities are in its lookup table?",
            {"4": "Each class needs its own four.", "7": "Every value is counted in every class.", "12": "4 × 3."},
            2,
        ),
        QuizQuestion(
            "Three classes have the products 0.002, 0.006 and 0.002. What is the winner's posterior?",
            {
                "0.6%": "A product becomes a posterior only after division by the sum of all three.",
                "60%": "0.006 ÷ 0.010.",
                "75%": "The sum must hold all three classes, not only two.",
            },
            1,
        ),
    ],
)

"""Lesson 8: why the scores are sums of logs."""

from dataclasses import replace

import numpy as np

from nbgui.data.cells import number_text
from nbgui.data.column import Column
from nbgui.data.naming import distinct_names
from nbgui.data.table import Table
from nbgui.engine.explain.explanation import Explanation, explain
from nbgui.engine.likelihoods import KINDS
from nbgui.figures import later
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.grid import Cell
from nbgui.teaching.tutorial.exhibits import by_class, calculation, named, verdict_sentence
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import counted, listed, percent, rounded

_MOST_COLUMNS = 240
_SEED = 92  # with it, 36 columns of the example give the −135 and −153 of the first question
_PRECISIONS = {"single": np.float32, "double": np.float64}


def _ask(context: StepContext) -> Query:
    """Show a slider for each of the first two columns, and return their values as the query."""
    return {name: number_text(context.number(name)) for name in context.names[:2]}


def _widened(context: StepContext) -> tuple[Trained, Query]:
    """Return a model of the table with many made-up test scores added, and such scores for one new case."""
    labels, classes = context.table.columns[-1].categories()
    means = 55 + 10 * np.append(labels, len(classes) - 1) / (len(classes) - 1)
    own = context.table.columns[:-1][:2]
    scores = np.random.RandomState(_SEED).normal(means, 10, (_MOST_COLUMNS - len(own), len(means))).round()
    names = distinct_names([*context.table.names, *(f"Test {n + 1}" for n in range(len(scores)))])[
        len(context.table.names) :
    ]
    table = Table((*own, *map(Column, names, scores[:, :-1]), context.table.columns[-1]))
    trained = context.train(
        replace(context.state, table=table), columns=dict.fromkeys(table.names[:-1], KINDS["gaussian"])
    )
    return trained, dict(zip(names, map(number_text, scores[:, -1].tolist()), strict=True))


def _running(answer: Explanation) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Return, after each column, the sums of logs, and the plain products in single and double precision."""
    logs = np.array([answer.model.log_priors, *(term.log_likelihood for term in answer.terms)])
    with np.errstate(under="ignore", over="ignore", invalid="ignore"):
        products = {name: np.multiply.accumulate(np.exp(logs).astype(kind)) for name, kind in _PRECISIONS.items()}
    return logs.cumsum(axis=0), products


def two_columns(context: StepContext) -> Scene:
    """Build the scene that works one prediction twice: as a product, and as a sum of logs."""
    query = _ask(context)
    trained = context.train(kinds=dict.fromkeys(query, "gaussian"))
    answer = explain(trained.model, query)
    return Scene(
        "Likelihoods are mostly below 1, so each column makes the product smaller. The log, written ln, keeps such "
        "numbers handy: ln 1 is 0, and each division by 10 takes away only 2.3. The log of a product is the sum of the "
        "logs, and a larger number has a larger log. So both tables must name the same winner.",
        verdict_sentence(answer),
        trained.state,
        query,
        [calculation(answer, "decimals", "Multiplied"), calculation(answer, "logs", "As logs, added")],
        formulas=[("", r"\ln(a\cdot b\cdot c)=\ln a+\ln b+\ln c")],
    )


def _many(context: StepContext, label: str, usual: int) -> tuple[Scene, Explanation]:
    """Build a scene of products and logs over as many columns as a slider says; return it, textless, and its answer."""
    trained, scores = context.keep("widened", lambda: _widened(context))
    whole = {**_ask(context), **scores}
    count = int(context.slider(label, range(2, _MOST_COLUMNS + 1), usual, form="player"))
    query = dict(list(whole.items())[:count])
    model = trained.model
    sums, products = context.keep(tuple(whole.values()), lambda: _running(explain(model, whole)))
    lines = {
        f"Product, {name} precision": [Cell(rounded(p), p, "" if p else "warning") for p in found[count].tolist()]
        for name, found in products.items()
    }
    answer = explain(model, query)
    lines["Sum of logs"] = [Cell(rounded(log), log, "strong") for log in answer.log_joint.tolist()]
    lines["Posterior, from the logs"] = [Cell(percent(p), p) for p in answer.probabilities.tolist()]
    table = Exhibit(f"With {counted(count, 'column')}", by_class(model, "", lines))
    drawing = later("lessons.underflow_figure", sums, products, model.classes, count)
    lost = [name for name, found in products.items() if not found[count].any()]
    finding = "The products still hold. Add more columns."
    if lost:
        finding = (
            f"In {listed(lost)} precision every product is now 0, and names no winner. The logs still say "
            f"{named(model, answer.ranking[0])}."
        )
    elif not products["single"][count].all():
        finding = "In single precision, not every product has survived. Add more columns."
    return Scene("", finding, trained.state, query, [table], drawing, label), answer


def many_columns(context: StepContext) -> Scene:
    """Build the scene in which the reader adds columns until the products underflow to 0."""
    scene, _ = _many(context, "Columns", 2)
    return replace(
        scene,
        text="Add made-up test scores as more columns. A computer keeps a number in 32 bits (single precision) or "
        "64 (double), and cannot hold one below about 1e−45 or 5e−324; 1e−45 has its 1 in the 45th decimal place. A "
        "smaller product becomes exactly 0: it underflows.",
    )


def comparing_logs(context: StepContext) -> Scene:
    """Build the scene that picks the winner from sums of logs, and turns those into posteriors."""
    scene, answer = _many(context, "Columns in use", 36)
    first, second = (float(answer.log_joint[label]) for label in answer.ranking[:2])
    digits = 0 if first - second > 2 else 2
    best, runner_up = (f"{log:.{digits}f}".replace("-", "−") for log in (first, second))
    return replace(
        scene,
        text="So the model adds logs instead of multiplying, and the largest sum s wins. Of two negative sums, that is "
        "the one closer to 0. To get probabilities, it first takes the best sum away from all of them, so that the "
        "best product is 1 and cannot underflow. Then exp undoes the logs, and each is divided by their sum.",
        finding=f"{best} beats {runner_up}, so the verdict is {named(answer.model, answer.ranking[0])}.",
        formulas=[
            ("", r"\mathrm{posterior}(c)=\dfrac{\exp(s_c-s_\mathrm{best})}{\Sigma_k\,\exp(s_k-s_\mathrm{best})}")
        ],
    )


LESSON = Lesson(
    "underflow",
    "Underflow",
    "gpa",
    "numbers",
    {"Two columns": two_columns, "Many columns": many_columns, "Comparing logs": comparing_logs},
    [
        QuizQuestion(
            "Class A has a log score of −135, and class B of −153. Which wins?",
            {
                "A": "−135 is the larger number. A is e¹⁸ times as likely: about 66 million to one.",
                "B": "153 is larger than 135, but these are negative: −153 is the smaller.",
                "Neither, as both are practically 0": "The products are tiny, but only their ratio matters.",
            },
            0,
        ),
        QuizQuestion(
            "Does smoothing prevent underflow?",
            {
                "Yes: no factor is 0 any more": "Underflow needs no zero. Enough small factors will do.",
                "No: many small factors still reach 0": "Smoothing mends zero counts, and logs mend underflow.",
            },
            1,
        ),
    ],
    "Here each row is a made-up student, with a grade average (GPA) and an IQ, who was placed in a job or not.",
)

"""Lesson 4: zero counts and smoothing."""

import numpy as np

from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods.common.descriptions import tex
from nbgui.errors import NbguiError
from nbgui.figures import later
from nbgui.project.state import Query
from nbgui.reports.model_tables import count_grid
from nbgui.teaching.tutorial.exhibits import LIKELIHOOD, calculation, counts_of, named, verdict_sentence
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import percent, rounded

_SMOOTHED = r"\dfrac{\mathrm{count}+\alpha}{\mathrm{rows}+\alpha\cdot\mathrm{values}}"
_ALPHA = "Smoothing α"  # the slider that a drag moves
_ALPHAS = [step / 10 for step in range(31)]


def _rarest(context: StepContext) -> tuple[Query, str, int, int]:
    """Let the reader choose a query; return it with the column, level and class of the smallest count that it meets."""
    trained = context.train()
    tables = {name: counts_of(trained, name) for name in context.names if counts_of(trained, name).counts.size}
    if not tables:
        raise NbguiError("No row has both a value and a class, so there is nothing to count.")
    name = min(tables, key=lambda each: tables[each].counts[:].min())
    usual = {"Temperature": "Hot", "Humidity": "High", "Windy": "True"}
    query = context.ask(
        trained, usual | {name: tables[name].levels[tables[name].counts[:].min(axis=1).argmin()]}, "zero"
    )
    met = {name: table.counts[list(table.levels).index(query[name])] for name, table in tables.items()}
    name = min(met, key=lambda each: met[each].min())
    return query, name, list(tables[name].levels).index(query[name]), int(met[name].argmin())


def the_veto(context: StepContext) -> Scene:
    """Build the scene in which one count of 0 rules a class out, whatever the other columns say."""
    trained = context.train()
    (query, name, level, label) = _rarest(context)
    model = trained.model
    answer = explain(trained.model, query)
    counts = counts_of(trained, name)
    finding = f"No count in this query is 0. {verdict_sentence(answer)}"
    if not counts.counts[level, label]:
        finding = (
            f"No row of {named(model, label)} has {name} = {query[name]}, so the model calls it impossible. "
            "Change the other columns: nothing can bring it back."
        )
    return Scene(
        "A value that a class never showed gets a probability of 0, and 0 times anything is 0. One gap in a small "
        "table overrules all the other columns. But not seen is not the same as impossible.",
        finding,
        trained.state,
        query,
        [Exhibit(f"{name} (* never seen)", count_grid(model, counts, "fractions")), calculation(answer)],
    )


def smoothing(context: StepContext) -> Scene:
    """Build the scene in which the reader adds α to every count and sees the posteriors change."""
    query, name, level, label = _rarest(context)
    alpha = context.slider(_ALPHA, _ALPHAS, 0)
    answers = {each: explain(context.train(alpha=each).model, query) for each in _ALPHAS}
    trained = context.train(alpha=alpha)
    counts = counts_of(trained, name)
    classes = trained.model.classes
    filled = (
        rf"\dfrac{{{counts.counts[level, label]}+{tex(alpha)}}}"
        rf"{{{counts.totals[label]}+{tex(alpha)}\cdot{counts.outcomes}}}"
        f"={tex(np.exp(counts.log_probabilities[level, label]))}"
    )
    lines = dict(enumerate(np.array([answer.probabilities for answer in answers.values()]).T))
    return Scene(
        "Smoothing adds a small number, α (alpha), to every count, as if each value had been seen a little in each "
        "class. The class's rows grow by α for each value that the column has, so the probabilities still add up to "
        "1. With α = 1 it is called Laplace smoothing.",
        f"With α = {rounded(alpha)}, {named(trained.model, label)} has {percent(answers[alpha].probabilities[label])}. "
        + ("A very large α would leave only the priors." if alpha else "Drag the slider."),
        trained.state,
        query,
        [calculation(answers[alpha])],
        later("lessons.posterior_figure", _ALPHAS, lines, classes, alpha, _ALPHA),
        drag=_ALPHA,
        formulas=[(f"{name} = {query[name]}, in {classes[label]}", f"{LIKELIHOOD}={_SMOOTHED}={filled}")],
    )


LESSON = Lesson(
    "zeros",
    "Zero counts",
    "tennis",
    "levels",
    {"The veto": the_veto, "Smoothing": smoothing},
    [
        QuizQuestion(
            "A column has 3 values. One never occurs in a class of 7 rows. With α = 1, what is its probability?",
            {
                "1/7": "The total must grow too, or the three would add up to more than 1.",
                "1/8": "Each of the three values gets 1, so the total grows by 3.",
                "1/10": "(0 + 1) ÷ (7 + 3).",
            },
            2,
        ),
        QuizQuestion(
            "Where does smoothing matter most?",
            {
                "With few rows and many values": "Then many counts are 0 or 1, as with the words of a text.",
                "With many rows and few values": "Adding 1 to large counts changes next to nothing.",
            },
            0,
        ),
    ],
)

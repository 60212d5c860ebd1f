"""Lesson 1: Bayes' theorem."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from nbgui.data.cells import typed_number
from nbgui.engine.explain.explanation import Explanation, explain
from nbgui.engine.explain.tracing import exact_matches, rows_behind
from nbgui.engine.given.numbers import GivenNumbers
from nbgui.engine.likelihoods.common.descriptions import tex
from nbgui.engine.problem import Problem
from nbgui.examples import examples
from nbgui.figures import later
from nbgui.project.opening import open_example
from nbgui.project.state import GivenState, Query, TableState
from nbgui.project.trained import Trained, train_state
from nbgui.reports.grid import Bar, Cell, Grid
from nbgui.teaching.tutorial.exhibits import (
    LIKELIHOOD,
    POSTERIOR,
    PRIOR,
    by_class,
    counts_of,
    named,
    tex_fraction,
    the_rows,
)
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import counted, listed, percent, rounded, rounded_exp, shortened

if TYPE_CHECKING:
    from nbgui.figures.sheet import Drawing

_THEOREM = rf"{POSTERIOR}=\dfrac{{{PRIOR}\cdot {LIKELIHOOD}}}{{P(\mathrm{{value}})}}"
_OF_THE_CLASS = r"\mathrm{rows\ of\ the\ class}"
_BOTH_OF_KEPT = r"{\mathrm{rows\ with\ both}}{\mathrm{rows\ kept}}"
_BOTH_OF_CLASS = rf"{{\mathrm{{rows\ with\ both}}}}{{{_OF_THE_CLASS}}}"
_ILL = r"P(\mathrm{ill}\,|\,\mathrm{positive})"
_RARITIES = (0.001, 0.002, 0.005, *(step / 100 for step in range(1, 51)))
_CROWD = 100_000


def _ask(context: StepContext, class_label: str = "") -> tuple[Trained, Query, int]:
    """Let the reader choose a column, its value and a class; return that column's model, the query and the class."""
    name = context.pick("What we know", context.names)
    trained = context.train(kinds={name: "categorical"})
    query = context.ask(trained)
    classes = trained.model.classes
    class_label = class_label or f"How likely is {trained.model.target} ="
    return trained, query, classes.index(context.pick(class_label, classes, classes[-1]))


def _rows_of_class(trained: Trained, label: int) -> np.ndarray:
    """Return the rows of a class that have a value in the model's one column."""
    problem = trained.require_problem()
    with_value = rows_behind(problem, trained.model.likelihoods[0], None, None)
    return np.intersect1d(rows_behind(problem, None, label, None), with_value)


def _area_lines(answer: Explanation) -> dict[str, Sequence[str | Cell]]:
    """Return the lines of a table with each class's prior, likelihood and product."""
    model, fractions = answer.model, answer.terms[0].working.fractions
    assert fractions is not None
    return {
        "Prior (width)": model.prior_fractions() or [*map(rounded, model.priors)],
        "Likelihood (height)": [*map(fractions, range(len(model.classes)))],
        "Product (area)": [*map(rounded_exp, answer.log_joint)],
    }


def _areas(answer: Explanation, title: str, scores: np.ndarray, written: Callable[[float], str]) -> Grid:
    """Return a table of each class's prior, likelihood and product, with ``scores`` as a last line."""
    last = [Cell(written(score), score, "strong", bar=Bar(0, score, c)) for c, score in enumerate(scores)]
    return by_class(answer.model, "", {**_area_lines(answer), title: last})


def _dots(problem: Problem, kept: np.ndarray, marked: np.ndarray, title: str) -> "Drawing":
    """Return a drawing of the rows as dots by class, in which the ``kept`` and the ``marked`` rows stand out."""
    return later("lessons.tally_figure", problem.training.labels, problem.classes, kept, marked, title)


def a_share_of_rows(context: StepContext) -> Scene:
    """Build the scene that shows a class's prior as its share of all rows."""
    trained = context.train()
    model, problem = trained.model, trained.problem
    assert problem is not None
    label = model.classes.index(context.pick(f"How likely is {model.target} =", model.classes, model.classes[-1]))
    every = np.arange(len(problem))
    rows = rows_behind(problem, None, label, None)
    name = named(model, label)
    return Scene(
        f"We want to guess {model.target} for a new row. Its values, {listed(model.classes)}, are the classes. The "
        "probability of a class, written P(class), is the share of the rows that have it. It is our best guess before "
        "we know anything else, so it is called the prior.",
        f"{name} has {len(rows):,} of the {counted(len(every), 'row')}, so P({name}) = {percent(model.priors[label])}.",
        trained.state,
        {},
        [the_rows(trained, rows, "The rows", among=every)],
        _dots(problem, every, rows, f"{len(rows):,} of all {len(every):,} rows"),
        formulas=[("", rf"{PRIOR}=\dfrac{{{_OF_THE_CLASS}}}{{\mathrm{{all\ rows}}}}={_share(len(rows), len(every))}")],
    )


def _share(part: int, whole: int) -> str:
    """Return ``part`` over ``whole`` as a TeX fraction, followed by its decimal value."""
    return rf"\dfrac{{{part}}}{{{whole}}}" + (f"={tex(part / whole, 3)}" if whole else "")


def the_bar(context: StepContext) -> Scene:
    """Build the scene that explains the conditional probability P(A | B), either way round, by keeping rows."""
    trained, query, label = _ask(context)
    model, problem = trained.model, trained.problem
    assert problem is not None
    ((column, value),) = query.items()
    name = named(model, label)
    value = value if np.isnan(typed_number(value)) and value not in model.classes else f"{column} = {value}"
    with_value = exact_matches(problem, explain(model, query))
    in_class = _rows_of_class(trained, label)
    both = np.intersect1d(with_value, in_class)
    ways = {"class": (name, value, with_value, POSTERIOR), "value": (value, name, in_class, LIKELIHOOD)}
    options = {key: f"P({shortened(a, 16)} | {shortened(b, 16)})" for key, (a, b, _, _) in ways.items()}
    asked, given, kept, formula = ways[context.choice("Which way round", options)]
    counted_out = f"Of the {counted(len(kept), 'row')} with {given}, {counted(len(both), 'has', 'have')} {asked}"
    return Scene(
        "Now we learn something about the new row. The upright bar in P(A | B) is read “given”. It tells you which "
        "rows to look at: keep only those with B. Then count how many of them have A, and divide by the number of "
        "rows that you kept. The order matters. Turn it round, and see that other rows are kept.",
        f"{counted_out}, so P({asked} | {given}) = {percent(len(both) / len(kept))}."
        if len(kept)
        else f"No row of {name} has a value for {column}, so there is nothing to take a share of.",
        trained.state,
        query,
        [the_rows(trained, both, "The rows", among=kept)],
        _dots(problem, kept, both, f"{len(both):,} of the {len(kept):,} with {shortened(given, 20)}"),
        formulas=[
            (
                "",
                rf"{formula}=\dfrac{_BOTH_OF_KEPT}={_share(len(both), len(kept))}",
            )
        ],
    )


def the_likelihood(context: StepContext) -> Scene:
    """Build the scene that names P(value | class) the likelihood, and counts it within one class."""
    trained, query, label = _ask(context, "In the class")
    model, problem = trained.model, trained.problem
    assert problem is not None
    answer = explain(model, query)
    term, name = answer.terms[0], named(model, label)
    in_class = _rows_of_class(trained, label)
    both = np.intersect1d(exact_matches(problem, answer), in_class)
    return Scene(
        "One of the two ways round has a name of its own. Keep the rows of one class, and take the share that have the "
        "value. This is the likelihood, P(value | class). It says how usual the value is in that class. Pick another "
        "class: the value speaks for the class in which it is more usual.",
        f"Of the {counted(len(in_class), 'row')} with {name}, {counted(len(both), 'has', 'have')} {term.name} = "
        f"{term.value}. So its likelihood in that class is {percent(len(both) / len(in_class))}."
        if len(in_class)
        else f"No row of {name} has a value for {term.name}, so there is nothing to take a share of.",
        trained.state,
        query,
        [the_rows(trained, both, "The rows", among=in_class)],
        _dots(problem, in_class, both, f"{len(both):,} of the {len(in_class):,} with {shortened(name, 20)}"),
        formulas=[("", rf"{LIKELIHOOD}=\dfrac{_BOTH_OF_CLASS}={_share(len(both), len(in_class))}")],
    )


def the_evidence(context: StepContext) -> Scene:
    """Build the scene that draws each prior times its likelihood as an area, and names their sum the evidence."""
    name = context.pick("What we know", context.names)
    trained = context.train(kinds={name: "categorical"})
    query = context.ask(trained)
    answer = explain(trained.model, query)
    term = answer.terms[0]
    evidence = float(np.exp(answer.posterior.log_evidence[0]))
    areas = [*map(rounded_exp, answer.log_joint)]
    return Scene(
        "Draw all the rows as one square. Each class gets a strip as wide as its prior, and dark up to its likelihood. "
        "So a dark area, width times height, stands for the rows of that class that have the value. Add the dark areas "
        "up, and you have the share of all rows with the value. This is called the evidence, P(value).",
        f"The dark areas add up to {' + '.join(areas)} = {rounded(evidence)}, so P({term.name} = {term.value}) = "
        f"{percent(evidence)}.",
        trained.state,
        query,
        [Exhibit("Width × height", by_class(answer.model, "", _area_lines(answer)))],
        later("lessons.area_figure", answer),
        formulas=[("", r"\mathrm{evidence}=P(\mathrm{value})=\mathrm{sum\ of\ the\ dark\ areas}")],
    )


def four_numbers(context: StepContext) -> Scene:
    """Build the scene that shows Bayes' theorem as areas: prior, likelihood, evidence and posterior."""
    trained, query, label = _ask(context)
    model = trained.model
    answer = explain(trained.model, query)
    assert trained.problem is not None
    term = answer.terms[0]
    counts = counts_of(trained, *query)
    rows = exact_matches(trained.problem, answer)
    found = int(counts.counts[term.working.level, label])
    name = named(model, label)
    check = f"Check it by counting: {name} has {found} of the {counted(len(rows), 'marked row')}."
    if (counts.totals != model.class_counts).any():
        check = f"Rows with no {term.name} count for the prior, but not for the likelihood."
    prior = tex_fraction(model.class_counts[label], model.class_counts.sum())
    evidence = float(np.exp(answer.posterior.log_evidence[0]))
    filled = rf"=\dfrac{{{prior}\cdot{tex_fraction(found, counts.totals[label])}}}{{{tex(evidence)}}}"
    return Scene(
        "Once we know the value, only the dark areas are still possible. A class's share of them is the answer, "
        "P(class | value). It is called the posterior, since it comes after seeing the value. So divide the class's "
        "dark area, prior times likelihood, by all the dark area, the evidence. That is Bayes' theorem. In a formula, "
        "a dot means “times”.",
        f"Knowing {term.name} = {term.value} moves {name} from {percent(model.priors[label])} to "
        f"{percent(answer.probabilities[label])}. {check}",
        trained.state,
        query,
        [the_rows(trained, rows, "The rows")],
        later("lessons.area_figure", answer),
        formulas=[("", f"{_THEOREM}{filled}={tex(answer.probabilities[label], 3)}")],
    )


def another_prior(context: StepContext) -> Scene:
    """Build the scene in which the reader changes a class's prior and sees the posterior follow."""
    trained, query, label = _ask(context)
    name = trained.model.classes[label]
    usual = float(trained.model.priors[label])
    prior = context.percentage("Its prior", (step / 100 for step in range(1, 100)), usual)
    if prior != usual:
        assert isinstance(trained.state, TableState)
        trained = context.train(trained.state, priors={name: prior})
    answer = explain(trained.model, query)
    return Scene(
        "The same clue proves less for a rare class. Drag the prior: the widths change, the heights stay, and the "
        "posterior follows the areas.",
        f"With a prior of {percent(prior)}, the posterior of {named(trained.model, label)} is "
        f"{percent(answer.probabilities[label])}.",
        trained.state,
        query,
        [Exhibit("Width × height", _areas(answer, "Posterior", answer.probabilities, percent))],
        later("lessons.area_figure", answer),
        formulas=[("", r"\mathrm{posterior}=\dfrac{\mathrm{prior}\cdot\mathrm{likelihood}}{\mathrm{evidence}}")],
    )


def without_the_evidence(context: StepContext) -> Scene:
    """Build the scene that shows that dividing by the evidence does not change the order of the classes."""
    name = context.pick("What we know", context.names)
    trained = context.train(kinds={name: "categorical"})
    query = context.ask(trained)
    answer = explain(trained.model, query)
    evidence = float(np.exp(answer.posterior.log_evidence[0]))
    options = {"evidence": f"The evidence, {rounded(evidence)}", "one": "Nothing", "ten": "10"}
    divisor = {"evidence": evidence, "one": 1.0, "ten": 10.0}[context.choice("Divide by", options)]
    scores = np.exp(answer.log_joint) / divisor
    return Scene(
        "Every class is divided by the same evidence. Change the divisor, and see that the order stays. To pick a "
        "class, compare prior × likelihood; the sign ∝ says “is in proportion to”. Divide only when you want "
        "probabilities that add up to 1.",
        f"The scores add up to {rounded(scores.sum())}. Whatever the divisor, "
        + ("they tie." if answer.posterior.tied[0] else f"{named(trained.model, answer.ranking[0])} is ahead."),
        trained.state,
        query,
        [Exhibit("The scores", _areas(answer, f"÷ {rounded(divisor)}", scores, rounded))],
        later("lessons.area_figure", answer),
        formulas=[("", rf"{POSTERIOR}\;\propto\;{PRIOR}\cdot {LIKELIHOOD}")],
    )


def a_medical_test(context: StepContext) -> Scene:
    """Build the scene on the chance of a rare illness after a positive test, with sliders for its three rates."""
    ill = context.percentage("People who are ill", _RARITIES, 0.01)
    found = context.percentage("Ill people who test positive", (step / 100 for step in range(50, 101)), 0.9)
    alarms = context.percentage("Well people who test positive", _RARITIES, 0.05)
    example = open_example(next(each for each in examples() if each.key == "medical-test"))
    assert isinstance(example.state, GivenState)

    def typed(*shares: float) -> list[str]:
        """Return the shares written as percentages."""
        return [f"{100 * share:.6g}%" for share in shares]

    lines = [["Test", "positive", *typed(found, alarms)], ["Test", "negative", *typed(1 - found, 1 - alarms)]]
    state = replace(example.state, numbers=GivenNumbers.of(("ill", "well"), typed(ill, 1 - ill), lines))
    answer = explain(train_state(state).model, example.query)
    people = _CROWD * answer.model.priors
    positive = _CROWD * np.exp(answer.log_joint)
    counts: dict[str, Sequence[str | Cell]] = {
        "People": [f"{count:,.0f}" for count in people],
        "Share who test positive": typed(found, alarms),
        "People who test positive": [f"{count:,.0f}" for count in positive],
        "Posterior": [Cell(percent(p), p, "strong", bar=Bar(0, p, c)) for c, p in enumerate(answer.probabilities)],
    }
    true, false = (rf"{tex(prior)}\cdot {tex(share)}" for prior, share in ((ill, found), (1 - ill, alarms)))
    return Scene(
        "The theorem needs no rows, only a prior and the likelihoods. In this made-up case an illness is rare, and a "
        "good test for it says that you have it. How likely is it that you do? Guess, then count the people. The well "
        "are so many that their few false alarms can outnumber the ill. Drag the sliders to change that.",
        f"Of the {positive.sum():,.0f} who test positive, {positive[0]:,.0f} are ill. So P(ill | positive) is "
        f"{percent(answer.probabilities[0])}, while P(positive | ill) is {percent(found)}.",
        state,
        example.query,
        [Exhibit(f"Among {_CROWD:,} people", by_class(answer.model, "", counts))],
        later("lessons.area_figure", answer),
        formulas=[("", rf"{_ILL}=\dfrac{{{true}}}{{{true}+{false}}}={tex(answer.probabilities[0], 3)}")],
    )


LESSON = Lesson(
    "bayes",
    "Bayes' theorem",
    "tennis",
    "levels",
    {
        "Counting": a_share_of_rows,
        "The bar": the_bar,
        "Likelihood": the_likelihood,
        "Evidence": the_evidence,
        "Four numbers": four_numbers,
        "Another prior": another_prior,
        "Without the evidence": without_the_evidence,
        "A medical test": a_medical_test,
    },
    [
        QuizQuestion(
            "Of 10 days with play, 4 were windy. Of 5 days without, 4 were windy. What is P(play | windy)?",
            {
                "4/10": "That is the likelihood, P(windy | play). The question runs the other way.",
                "4/8": "Eight days were windy, and four of those had play.",
                "10/15": "That is the prior, before you know about the wind.",
            },
            1,
        ),
        QuizQuestion(
            "Why may the evidence be left out when classes are compared?",
            {
                "It is always close to 1": "It can be tiny. What matters is that it does not depend on the class.",
                "It cancels the prior": "The prior differs between classes, so it must stay.",
                "It is the same for every class": "Dividing all scores by one number keeps their order.",
            },
            2,
        ),
    ],
    "A tennis player noted the weather on each of these days, and whether she played. Each row is one day.",
)

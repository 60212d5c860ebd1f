"""Lesson 1: Bayes' theorem."""

from collections.abc import Callable, Sequence

import numpy as np

from nbgui.engine.explain.explanation import Explanation, explain
from nbgui.engine.explain.tracing import exact_matches
from nbgui.engine.likelihoods.common.descriptions import tex
from nbgui.figures import later
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.grid import Bar, Cell, Grid
from nbgui.teaching.course.exhibits import (
    LIKELIHOOD,
    POSTERIOR,
    PRIOR,
    by_class,
    counts_of,
    named,
    tex_fraction,
    the_rows,
)
from nbgui.teaching.course.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.course.step_context import StepContext
from nbgui.wording import counted, percent, rounded, rounded_exp

_THEOREM = rf"{POSTERIOR}=\dfrac{{{PRIOR}\cdot {LIKELIHOOD}}}{{P(\mathrm{{value}})}}"


def _ask(context: StepContext) -> tuple[Trained, Query, int]:
    name = context.pick("What we know", context.names)
    trained = context.train(kinds={name: "categorical"})
    query, classes = context.ask(trained), trained.model.classes
    return trained, query, classes.index(context.pick(f"How likely is {trained.model.target} =", classes, classes[-1]))


def _areas(answer: Explanation, title: str, scores: np.ndarray, written: Callable[[float], str]) -> Grid:
    """Each class's area, and its ``scores`` in a last line."""
    model, fractions = answer.model, answer.terms[0].working.fractions
    assert fractions is not None
    lines: dict[str, Sequence[str | Cell]] = {
        "Prior (width)": model.prior_fractions() or [*map(rounded, model.priors)],
        "Likelihood (height)": [*map(fractions, range(len(scores)))],
        "Product (area)": [*map(rounded_exp, answer.log_joint)],
        title: [Cell(written(score), score, "strong", bar=Bar(0, score, c)) for c, score in enumerate(scores)],
    }
    return by_class(model, "", lines)


def four_numbers(context: StepContext) -> Scene:
    trained, query, label = _ask(context)
    model, answer = trained.model, explain(trained.model, query)
    assert trained.problem is not None
    term, counts, rows = answer.terms[0], counts_of(trained, *query), exact_matches(trained.problem, answer)
    found, name = int(counts.counts[term.working.level, label]), named(model, label)
    check = f"Check it by counting: {name} has {found} of the {counted(len(rows), 'marked row')}."
    if (counts.totals != model.class_counts).any():
        check = f"Rows with no {term.name} count for the prior, but not for the likelihood."
    prior = tex_fraction(model.class_counts[label], model.class_counts.sum())
    evidence = float(np.exp(answer.posterior.log_evidence[0]))
    filled = rf"=\dfrac{{{prior}\cdot{tex_fraction(found, counts.totals[label])}}}{{{tex(evidence)}}}"
    return Scene(
        f"We want to guess {model.target}; its values are the classes. How common a class is (prior) is its width in "
        "the picture. How often it has the value that we know (likelihood) is its dark height. All the dark area is "
        "the evidence, and the class's share of that is the answer (posterior).",
        f"Knowing {term.name} = {term.value} moves {name} from {percent(model.priors[label])} to "
        f"{percent(answer.probabilities[label])}. {check}",
        trained.state,
        query,
        [the_rows(trained, rows, "The rows")],
        later("lessons.area_figure", answer),
        formulas=[("", f"{_THEOREM}{filled}={tex(answer.probabilities[label], 3)}")],
    )


def another_prior(context: StepContext) -> Scene:
    trained, query, label = _ask(context)
    name = trained.model.classes[label]
    prior = context.slider("Its prior, %", range(1, 100), 100 * trained.model.priors[label]) / 100
    trained = context.train(trained.state, priors={name: prior})
    answer = explain(trained.model, query)
    return Scene(
        "The same clue proves less for a rare class. Drag the prior: the widths change, the heights stay, and the "
        "posterior follows the areas. This is why a good test for a rare illness can still give mostly false alarms.",
        f"With a prior of {percent(prior)}, the posterior of {named(trained.model, label)} is "
        f"{percent(answer.probabilities[label])}.",
        trained.state,
        query,
        [Exhibit("Width × height", _areas(answer, "Posterior", answer.probabilities, percent))],
        later("lessons.area_figure", answer),
        formulas=[("", r"\mathrm{posterior}=\dfrac{\mathrm{prior}\cdot\mathrm{likelihood}}{\mathrm{evidence}}")],
    )


def without_the_evidence(context: StepContext) -> Scene:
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
        "class, compare prior × likelihood. Divide only when you want probabilities that add up to 1.",
        f"The scores add up to {rounded(scores.sum())}. Whatever the divisor, "
        + ("they tie." if answer.posterior.tied[0] else f"{named(trained.model, answer.ranking[0])} is ahead."),
        trained.state,
        query,
        [Exhibit("The scores", _areas(answer, f"÷ {rounded(divisor)}", scores, rounded))],
        later("lessons.area_figure", answer),
        formulas=[("", rf"{POSTERIOR}\;\propto\;{PRIOR}\cdot {LIKELIHOOD}")],
    )


LESSON = Lesson(
    "bayes",
    "Bayes' theorem",
    "tennis",
    "levels",
    {"Four numbers": four_numbers, "Another prior": another_prior, "Without the evidence": without_the_evidence},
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
)

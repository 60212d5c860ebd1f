"""Lesson 5: bell curves for numbers."""

from dataclasses import replace

import numpy as np

from nbgui.data.cells import number_text
from nbgui.data.column import Column
from nbgui.data.editing import replacing_columns
from nbgui.engine.explain.density_curves import class_values, curve_view, log_densities
from nbgui.engine.explain.explanation import explain
from nbgui.engine.explain.tracing import exact_matches
from nbgui.engine.likelihoods.common.descriptions import tex
from nbgui.engine.likelihoods.gaussian import FittedGaussian
from nbgui.errors import NbguiError
from nbgui.figures import later
from nbgui.project.state import TableState
from nbgui.project.trained import Trained
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.model_tables import parameter_grid
from nbgui.teaching.tutorial.exhibits import by_class, calculation, named, the_rows, verdict_sentence
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext, tidy_steps
from nbgui.wording import counted, percent, rounded

_MEAN = "Your μ"  # the slider that a drag moves


def _column(context: StepContext) -> tuple[str, Trained, FittedGaussian]:
    """Let the reader choose a column of numbers; return its name, a model of it alone, and its fitted Gaussian."""
    name = context.pick("Column", context.names)
    trained = context.train(kinds={name: "gaussian"})
    gaussian = trained.model.likelihoods[0]
    if not isinstance(gaussian, FittedGaussian):
        raise NbguiError(f"A bell curve needs numbers that differ, and those in {name} do not.")
    return name, trained, gaussian


def counting_fails(context: StepContext) -> Scene:
    """Build the scene that shows that few rows match a number exactly, so that counting gives 0."""
    name, trained, _ = _column(context)
    value = context.number(name)
    problem = trained.problem
    assert problem is not None
    query = {name: number_text(value)}
    rows = exact_matches(problem, explain(trained.model, query))
    return Scene(
        "Numbers seldom repeat. If each is counted like a category, most get a count of 0 in every class, although "
        "their neighbours say a lot. Drag along the line and see how often you hit a row.",
        f"{counted(len(rows), 'row has', 'rows have')} {name} = {query[name]}. Counting ignores the rows close by."
        if len(rows)
        else f"No row has exactly {name} = {query[name]}, so counting gives 0 for every class.",
        trained.state,
        query,
        [the_rows(trained, rows, "The rows", int(rows[0]) if len(rows) else None)],
        later("lessons.dots_figure", name, *class_values(problem, name), problem.classes, value),
        drag=f"query {name}",
    )


def fitting(context: StepContext) -> Scene:
    """Build the scene in which the reader fits a Gaussian's μ and σ by hand, and compares it with the model's."""
    name, trained, gaussian = _column(context)
    model, (low, high) = trained.model, gaussian.span
    assert trained.problem is not None
    label = model.classes.index(context.pick("Class", model.classes, model.classes[-1]))
    mean = context.slider(_MEAN, tidy_steps(low, high), low + (high - low) / 4)
    spreads = [each for each in tidy_steps(0, (high - low) / 2) if each > 0]
    deviation = context.slider("Your σ", spreads, (high - low) / 6)
    own = replace(
        gaussian, means=np.full_like(gaussian.means, mean), deviations=np.full_like(gaussian.means, deviation)
    )
    values, labels = class_values(trained.problem, name)
    # The geometric mean of the heights orders the curves as the log likelihood does, and needs no logs to be read.
    logs = [log_densities(each, values[labels == label])[:, label] for each in (own, gaussian)]
    fits = [float(np.exp(each.sum() / max(len(each), 1))) for each in logs]
    lines = [
        [Cell(title), *(Cell(rounded(number), number) for number in (each.means[label], each.deviations[label], fit))]
        for title, each, fit in zip(("Yours", "The model's"), (own, gaussian), fits, strict=True)
    ]
    views = [curve_view(model, each, trained.problem) for each in (own, gaussian)]
    return Scene(
        "Describe each class by a bell curve, a Gaussian, instead. Its middle is μ (mu) and its width is σ (sigma). "
        "The bars show where the rows lie. Move your curve until it is high there. The model needs no trying: it "
        "takes for μ the mean of the class's n numbers x. Σ means “add up”. The next step finds σ.",
        "Your curve suits the rows as well as the model's."
        if logs[0].sum() > logs[1].sum() - 0.5
        else f"The model's curve suits the rows better: {rounded(fits[1])} against your {rounded(fits[0])}.",
        trained.state,
        context.query,
        [Exhibit("The higher at the rows, the better", Grid.of(["Curve", "μ", "σ", "Typical height at a row"], lines))],
        later("lessons.fitting_figure", *views, label),
        drag=_MEAN,
        formulas=[("", r"\mu=\dfrac{\Sigma\,x}{n}")],
    )


def the_variance(context: StepContext) -> Scene:
    """Build the scene that works out one class's variance and standard deviation from its rows."""
    name, trained, gaussian = _column(context)
    model, problem = trained.model, trained.require_problem()
    label = model.classes.index(context.pick("Class", model.classes, model.classes[-1]))
    values, labels = class_values(problem, name)
    own = values[labels == label]
    mean, deviation = float(gaussian.means[label]), float(gaussian.deviations[label])
    squares = float(np.sum((own - mean) ** 2))
    lines = [[Cell(rounded(number), number) for number in (x, x - mean, (x - mean) ** 2)] for x in own.tolist()]
    finding = f"This class has too few different numbers for a variance of its own, so σ is {rounded(deviation)}."
    if len(np.unique(own)) > 1:
        variance = squares / (len(own) - 1)
        finding = (
            f"With μ = {rounded(mean)}, the {len(own):,} squares add up to {rounded(squares, 6)}. Divided by "
            f"{len(own) - 1:,}, that is a variance of {rounded(variance)}. Its root is σ = {rounded(variance**0.5)}."
        )
    return Scene(
        "How wide should the curve be? Take each number's distance from the mean, and square it, so that both sides "
        "count alike. Add the squares up, and divide by n − 1 (some books divide by n). This is the variance, σ². Its "
        "square root, σ, is the standard deviation: a typical distance from the mean. The upright line marks the mean.",
        finding,
        trained.state,
        context.query,
        [Exhibit("The rows of this class", Grid.of(["Number, x", "Distance, x − μ", "Its square"], lines))],
        later("lessons.dots_figure", name, values, labels, problem.classes, mean),
        formulas=[
            ("Variance", r"\sigma^2=\dfrac{\Sigma\,(x-\mu)^2}{n-1}"),
            ("Standard deviation", r"\sigma=\sqrt{\sigma^2}"),
        ],
    )


def the_formula(context: StepContext) -> Scene:
    """Build the scene that shows the Gaussian density in symbols, and works it out one part at a time."""
    name, trained, gaussian = _column(context)
    value = context.number(name)
    model = trained.model
    query = {name: number_text(value)}
    means, deviations = gaussian.means, gaussian.deviations
    peaks = 1 / (deviations * np.sqrt(2 * np.pi))
    shares = np.exp(-(((value - means) / deviations) ** 2) / 2)
    answer = explain(model, query)
    heights = np.exp(answer.terms[0].log_likelihood)
    parts = {
        "Mean, μ": means,
        "Variance, σ²": deviations**2,
        "Peak, 1 / (σ√(2π))": peaks,
        "Share left, exp(…)": shares,
        "Height, f(x)": heights,
    }
    lines = {title: [Cell(rounded(each), each) for each in numbers.tolist()] for title, numbers in parts.items()}
    top = int(np.argmax(heights))
    return Scene(
        "One formula gives the height f(x) of every bell curve at a number x. Its first part is the height of the "
        "peak, which is lower for a wider curve. Its second part says how much of that is left at x: all at the mean, "
        "and less further away. exp(a) is 2.718… to the power a, and π is 3.141…",
        f"At {name} = {query[name]}, the curve of {named(model, top)} has the height {rounded(peaks[top])} × "
        f"{rounded(shares[top])} = {rounded(heights[top])}.",
        trained.state,
        query,
        [Exhibit("Part by part", by_class(model, "", lines))],
        later("lessons.heights_figure", curve_view(model, gaussian, trained.problem), model.classes, value, heights),
        drag=f"query {name}",
        formulas=[("", f"f(x)={gaussian.formula(value).general}")],
    )


def reading_off(context: StepContext) -> Scene:
    """Build the scene that takes a number's likelihood from the height of each class's Gaussian."""
    name, trained, gaussian = _column(context)
    value = context.number(name)
    model = trained.model
    query = {name: number_text(value)}
    answer = explain(model, query)
    formula = gaussian.formula(value)
    heights = np.exp(answer.terms[0].log_likelihood)
    return Scene(
        "Now any number has a likelihood: the height of each class's curve there. It takes the place of the "
        "fraction, and the rest is as before. Here is the same formula with each class's μ and σ filled in. Drag "
        "along the curves to find where the verdict turns.",
        verdict_sentence(answer),
        trained.state,
        query,
        [Exhibit("The model", parameter_grid(model, gaussian.describe().parameters)), calculation(answer)],
        later("lessons.heights_figure", curve_view(model, gaussian, trained.problem), model.classes, value, heights),
        drag=f"query {name}",
        formulas=[(model.classes[c], f"{formula.filled(c)}={tex(heights[c])}") for c in sorted(answer.ranking[:2])],
    )


def densities(context: StepContext) -> Scene:
    """Build the scene that shows that densities change with the unit and may pass 1, while posteriors stay."""
    name, usual, _ = _column(context)
    value = context.number(name)
    unit = context.choice("Measure in", {1: "The table's units", 10: "Tens", 100: "Hundreds", 1000: "Thousands"})
    table = context.keep(
        (name, unit), lambda: replacing_columns(context.table, {name: Column(name, context.table[name].numbers / unit)})
    )
    assert isinstance(usual.state, TableState)
    trained = context.train(replace(usual.state, table=table))
    query = {name: f"{value / unit:.12g}"}
    model = trained.model
    answer = explain(trained.model, query)
    heights = np.exp(answer.terms[0].log_likelihood)
    view = curve_view(model, model.likelihoods[0], trained.problem)
    return Scene(
        "The height of a curve is a density, not a probability. A probability is an area under the curve, and the "
        "whole area is 1. Measure in larger units: the curves get narrower and taller, and may rise above 1.",
        f"The highest density here is {rounded(heights.max())}{', above 1' if heights.max() > 1 else ''}. The "
        f"posterior is {percent(answer.probabilities.max())} in any unit, as every class's density grows alike.",
        trained.state,
        query,
        [calculation(answer)],
        later("lessons.heights_figure", view, model.classes, value / unit, heights),
        formulas=[("", r"P(x\ \mathrm{lies\ in\ a\ narrow\ range})\approx\mathrm{density}\cdot\mathrm{width}")],
    )


LESSON = Lesson(
    "numbers",
    "Numbers",
    "age",
    "numbers",
    {
        "Counting fails": counting_fails,
        "Fit a curve": fitting,
        "Variance": the_variance,
        "The formula": the_formula,
        "Read it off": reading_off,
        "Density": densities,
    },
    [
        QuizQuestion(
            "A class's curve has a height of 2.4 at your number. What follows?",
            {
                "The fit has gone wrong": "Only an area cannot exceed 1. A narrow curve is tall.",
                "The class is 2.4 times as likely as the other": "That would need the other's height and the priors.",
                "The class's values lie close together": "σ is small in these units, so the curve is tall.",
            },
            2,
        ),
        QuizQuestion(
            "What does the model keep of a Gaussian column?",
            {
                "μ and σ for each class": "Two numbers a class, however many rows there are.",
                "μ and σ of the whole column": "One curve for all classes could not tell them apart.",
                "Every value": "A kernel density does that; see the next lesson.",
            },
            0,
        ),
    ],
    "Here each row is a made-up person, and we want to guess from their age whether they are married.",
)

"""Lesson 6: numbers that are not bell-shaped."""

from nbgui.engine.diagnostics.fit_checks import Fit, misfits
from nbgui.engine.explain.density_curves import curve_view
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.likelihoods.common.base import Unsupported
from nbgui.engine.likelihoods.common.held_out import Trial
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.model_comparison import compare
from nbgui.evaluation.plan import ValidationPlan
from nbgui.figures import later
from nbgui.reports.grid import Bar, Cell, Grid
from nbgui.reports.model_comparison import comparison_grid, comparison_verdict
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext

_TRANSFORMS = {"log": "Log", "sqrt": "Square root", "reciprocal": "Reciprocal", "yeo-johnson": "Yeo-Johnson"}
_FAMILIES = {kind: parse_spec(kind).title for kind in ("gamma", "exponential", "poisson", "negative-binomial")}


def a_bad_fit(context: StepContext) -> Scene:
    """Build the scene that shows how badly a Gaussian may fit a column, as curves or as a Q-Q plot."""
    name = context.pick("Column", context.names)
    trained = context.train(kinds={name: "gaussian"}, alpha=1)
    model, problem = trained.model, trained.problem
    assert problem is not None
    figures = {
        "curves": later("overview.overview_figure", model, model.likelihoods[0], problem),
        "quantiles": later("fits.quantile_figure", model.likelihoods[0], problem),
    }
    return Scene(
        "Amounts have long tails, counts pile up at 0, and times of day can have two humps. A bell curve is fitted "
        "all the same, and puts its weight where there are no rows. Compare the curves with the bars of the rows. "
        "The Q-Q plot sets each sorted value against where a bell curve would put it.",
        str(misfits(model.likelihoods[0], problem) or "A bell curve suits this column well enough."),
        trained.state,
        context.query,
        drawing=figures[
            context.choice("Show", {"curves": "Curves over the rows", "quantiles": "Q-Q: a line if it fits"})
        ],
    )


def _tried(context: StepContext, name: str, kind: str) -> Fit | str:
    """Fit a column as ``kind``, and return the fit with its held-out log loss, or what the kind needs if it fails."""

    def work() -> Fit | str:
        """Train on the one column and score the fit, or return what values the kind needs."""
        try:
            trained = context.train(kinds={name: kind}, alpha=1)
        except Unsupported as error:
            return error.needs
        model = trained.model
        problem = trained.problem
        spec = parse_spec(kind)
        assert problem is not None
        view = curve_view(model, model.likelihoods[0], problem) if model.likelihoods[0].describe().curves else None
        return Fit(spec, Trial(problem.table[name], problem.training).log_loss(spec), view)

    return context.keep((name, kind), work)


def four_remedies(context: StepContext) -> Scene:
    """Build the scene that compares a Gaussian with a transform, a distribution, bins and a kernel density."""
    name = context.pick("Column", context.names)
    widths = context.train(kinds={name: "kde"}, alpha=1).model.likelihoods[0].describe().sliders
    kinds = [
        "gaussian",
        f"gaussian:transform={context.choice('Transform', _TRANSFORMS)}",
        context.choice("Distribution", _FAMILIES),
        f"binned:method=frequency,bins={context.slider('Bins', range(2, 31), 6)}",
    ]
    factor = context.slider("Width of the bells, ×", (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10), 1)
    kinds.append(f"kde:bandwidth={widths[0].value * factor:.3g}" if widths and factor != 1 else "kde")
    tried = {parse_spec(kind).label: _tried(context, name, kind) for kind in kinds}
    fits = [each for each in tried.values() if isinstance(each, Fit)]
    best = min(fits, key=lambda fit: fit.log_loss)
    worst = max(fit.log_loss for fit in fits) or 1
    lines = [
        [
            Cell(f"{rank}. {fit.spec.label}", tone="strong" if fit is best else ""),
            Cell(f"{fit.log_loss:.4f}", fit.log_loss, bar=Bar(0, fit.log_loss / worst)),
        ]
        for rank, fit in enumerate(fits, 1)
    ]
    refusals = "".join(f" {label} needs {reason}." for label, reason in tried.items() if isinstance(reason, str))
    trained = context.train(kinds={name: str(best.spec)}, alpha=1)
    return Scene(
        "Change the scale until the bell fits (a log makes 1, 10, 100 into equal steps); take a curve of another shape "
        "(a distribution); cut the numbers into ranges (bins) and count; or put a small bell on every row (a kernel "
        "density). Fine bins and narrow bells learn mere chance. So each is tested on rows that were held out from its "
        "training: log loss says how surprised it was by their classes.",
        f"“{best.spec.label}” predicts held-out rows best here.{refusals}",
        trained.state,
        context.query,
        [Exhibit("Lower is better", Grid.of(["Kind", "Log loss"], lines))],
        later("fits.fits_figure", fits, trained.model.classes),
    )


def other_models(context: StepContext) -> Scene:
    """Build the scene that compares Naive Bayes with other classifiers on one column's held-out rows."""
    name = context.pick("Column", context.names)
    kind = context.choice("Naive Bayes with", {"gaussian": "A bell curve", "auto": "The best fit"})
    trained = context.train(kinds={name: kind}, alpha=1)
    plan = ValidationPlan(folds=5)
    problem = trained.problem
    assert problem is not None
    comparison = context.keep(("contest", name, kind), lambda: compare(evaluate(problem, plan), context.progress))
    return Scene(
        "Some models describe no curve at all, and only look for the border between the classes. Here four "
        "of them learn from this one column, and are tested on the same held-out rows. Accuracy is the share that a "
        "model gets right, and the interval says how far chance could move it. If one wins clearly, use it.",
        comparison_verdict(comparison),
        trained.state,
        context.query,
        [Exhibit("On held-out rows", comparison_grid(comparison))],
    )


LESSON = Lesson(
    "shapes",
    "Not Gaussian",
    "tickets",
    "numbers",
    {"A bad fit": a_bad_fit, "Four remedies": four_remedies, "Other models": other_models},
    [
        QuizQuestion(
            "Incomes are all above 0, with a long tail to the right. What is worth trying first?",
            {
                "A Poisson distribution": "That is for small whole counts.",
                "A log before the Gaussian": "The log pulls the tail in.",
                "Dropping the high incomes": "They are real, and may be the most telling rows.",
            },
            1,
        ),
        QuizQuestion(
            "How should you choose between two kinds for a column?",
            {
                "By which hugs the histogram more closely": "Enough bins can hug anything, and learn only noise.",
                "By which predicts held-out rows better": "Compare fits on the Model page does that.",
            },
            1,
        ),
    ],
    "Here each row is a made-up request to a help desk, and we want to guess whether it is escalated to a manager.",
)

"""A numeric likelihood sampled for drawing: its curves, the data's histograms and the decision boundaries."""

from dataclasses import dataclass

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.likelihoods.common.base import Likelihood, Status, TermScores, Training
from nbgui.engine.likelihoods.common.descriptions import CountTable, Curves
from nbgui.engine.model import Model
from nbgui.engine.problem import Problem

_POINTS = 500
_MOST_ROWS = 200_000
_MOST_BOUNDARIES = 40
_MOST_WHOLE_BARS = 30


@dataclass(frozen=True, eq=False)
class Histogram:
    """A column's training values in bars that all classes share, scaled as densities."""

    edges: np.ndarray
    densities: np.ndarray  # (classes, bars); each class's bars and its values out of view sum to an area of 1
    hidden: int  # values outside the edges
    totals: np.ndarray  # (classes,): how many values each has


@dataclass(frozen=True, eq=False)
class CurveView:
    """All that a plot of one numeric likelihood shows: its curves, histograms and decision boundaries."""

    column: str
    x: np.ndarray
    densities: np.ndarray  # (classes, points)
    discrete: bool
    histogram: Histogram | None
    boundaries: tuple[float, ...]  # where this column alone, with the priors, changes the verdict
    leaders: tuple[int, ...]  # the class that wins before, between and after them
    edges: tuple[float, ...] | None = None  # of bins, whose probabilities are spread over their widths
    is_time: bool = False


def log_densities(likelihood: Likelihood, x: np.ndarray) -> np.ndarray:
    """Return a likelihood's (points, classes) log densities at ``x``, with −∞ outside its support."""
    scores = likelihood.score([Column(likelihood.column, x)])
    return np.where((scores.status == Status.USED)[:, None], scores.log, -np.inf)


def weighted_values(problem: Problem, name: str) -> tuple[np.ndarray, Training]:
    """Return a column's finite numbers, one for each case, with their training. Very many are sampled."""
    rows, weights = problem.training.sample_weights.sample(len(problem), _MOST_ROWS)
    values = problem.table[name].take(rows).numbers
    return values[np.isfinite(values)], problem.training.recounted(rows, weights).take(np.isfinite(values))


def class_values(problem: Problem, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return a column's finite numbers and their labels, resampled by weight for callers that cannot weigh."""
    values, training = weighted_values(problem, name)
    drawn = training.sample_weights.resample(values, training.labels)
    return values[drawn], training.labels[drawn]


def visible_span(values: np.ndarray) -> tuple[float, float]:
    """Return the range of the values without far outliers, which would squeeze the rest into one bar."""
    low, inner_low, inner_high, high = np.quantile(values, [0, 0.01, 0.99, 1])
    reach = (inner_high - inner_low) / 2 or np.inf
    return float(max(low, inner_low - reach)), float(min(high, inner_high + reach))


def histogram(values: np.ndarray, training: Training, span: tuple[float, float]) -> Histogram:
    """Count each class's values in bars across the span. Whole numbers get bars of whole widths."""
    low, high = span
    classes = training.classes
    bars = int(np.clip(2 * np.sqrt(len(values) / classes), 6, 50))
    if np.array_equal(values, np.round(values)) and max(abs(low), abs(high)) < 1e12:
        # Bars of whole widths, or some would hold more whole numbers than others.
        width = 1 if high - low <= min(_MOST_WHOLE_BARS, len(values)) else np.ceil((high - low) / bars)
        edges = np.arange(np.ceil(low) - 0.5, high + width, width)
    else:
        edges = np.unique(np.linspace(low, high, bars + 1))
    counts, _, _ = np.histogram2d(
        training.labels, values, [np.arange(classes + 1), edges], weights=training.sample_weights.as_argument()
    )
    totals = training.class_counts
    densities = counts / np.where(totals, totals, 1)[:, None] / np.diff(edges)
    return Histogram(edges, densities, int(np.count_nonzero((values < edges[0]) | (values > edges[-1]))), totals)


def curve_view(
    model: Model, likelihood: Likelihood, problem: Problem | None, mark: float | None = None, rescaled: bool = False
) -> CurveView:
    """Sample a numeric likelihood for drawing. Without the training rows, the view has no histograms.

    The view reaches out to ``mark``. ``rescaled`` shows a transformed column on the scale where it was fitted.
    """
    description = likelihood.describe()
    name = likelihood.column
    values, training = weighted_values(problem, name) if problem else (np.zeros(0), None)
    scale = description.curves.scale if description.curves else None
    if rescaled and scale:
        values = scale.forward(values)
        likelihood = likelihood.rescaled()
        name = scale.title
        description = likelihood.describe()
    curves = description.curves
    assert curves is not None
    span = curves.span
    bars = None
    if training and len(values) and values.min() < values.max():
        span = visible_span(values)
        bars = histogram(values, training, span)
    if mark is not None and abs(mark) < 1e150:
        span = min(span[0], mark), max(span[1], mark)
    x = grid_over(span, curves)
    log = log_densities(likelihood, x)
    boundaries, leaders = _boundaries(model, likelihood, x, curves.discrete)
    densities = np.exp(np.minimum(log.T, 700))
    if curves.edges is not None and description.counts is not None:
        densities = _spread_over_bins(description.counts, curves, x, bars)
    title = model.labels.column(name)
    return CurveView(
        title, x, densities, curves.discrete, bars, boundaries, leaders, curves.edges, model.format_of(name).is_time
    )


def _spread_over_bins(table: CountTable, curves: Curves, x: np.ndarray, bars: Histogram | None) -> np.ndarray:
    """Return (classes, points) heights whose areas are the bins' probabilities. The outer bins end with the data."""
    edges = np.array(curves.edges)
    low, high = curves.span
    least = bars.edges[1] - bars.edges[0] if bars else (high - low) / 50
    bounds = np.array([min(low, edges.min(initial=high) - least), *edges, max(high, edges.max(initial=low) + least)])
    heights = np.exp(table.log_probabilities).T / np.diff(bounds)
    return np.where((x >= bounds[0]) & (x <= bounds[-1]), heights[:, np.searchsorted(edges, x, "right")], 0)


def grid_over(span: tuple[float, float], curves: Curves) -> np.ndarray:
    """Return the points at which to draw the curves: an even grid around the span, and their peaks and edges."""
    margin = 0.12 * (span[1] - span[0])
    x = np.linspace(span[0] - margin, span[1] + margin, _POINTS)
    if curves.discrete:
        return np.unique(np.round(x[x > -0.5]))
    edges = np.array(curves.edges or ())
    landmarks = np.array([*curves.landmarks, *edges, *np.nextafter(edges, -np.inf)])
    return np.union1d(x, landmarks[(landmarks > x[0]) & (landmarks < x[-1])])


def _boundaries(
    model: Model, likelihood: Likelihood, x: np.ndarray, discrete: bool
) -> tuple[tuple[float, ...], tuple[int, ...]]:
    """Find by bisection where one term with the priors changes the verdict, and who wins in each stretch."""
    alone = model.with_only(likelihood)

    def winners(x: np.ndarray) -> np.ndarray:
        """Return the verdict at each point, or -1 outside the support."""
        seen: list[TermScores] = []
        posterior = alone.posterior(Table((Column(likelihood.column, x),)), lambda _, scores: seen.append(scores))
        return np.where(seen[0].status == Status.USED, posterior.winners, -1)

    leaders = winners(x)
    x, leaders = x[leaders >= 0], leaders[leaders >= 0]
    changes = np.flatnonzero(np.diff(leaders))
    if not len(leaders) or len(changes) > _MOST_BOUNDARIES:
        return (), ()
    low = x[changes]
    high = x[changes + 1]
    for _ in range(0 if discrete or not len(changes) else 24):
        middle = (low + high) / 2
        before = winners(middle) == leaders[changes]
        low = np.where(before, middle, low)
        high = np.where(before, high, middle)
    return tuple(((low + high) / 2).tolist()), (*leaders[changes].tolist(), int(leaders[-1]))

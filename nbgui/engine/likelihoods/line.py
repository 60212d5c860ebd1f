"""A linked term that is a Gaussian for one number, whose mean is a straight line in some others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nbgui.data.column import Column
from nbgui.data.labels import NO_LABELS, Labels
from nbgui.engine.coarsening import first_digit, outward
from nbgui.engine.fixed_names import fixed_list
from nbgui.engine.likelihoods.common.base import Columns, Likelihood, Spec, Status, TermScores, Training
from nbgui.engine.likelihoods.common.descriptions import (
    Description,
    Field,
    Formula,
    Parameter,
    Regression,
    Working,
    tex,
)
from nbgui.engine.likelihoods.common.numeric import LARGEST, number_status
from nbgui.engine.likelihoods.gaussian import log_gaussian
from nbgui.engine.sample_weights import SampleWeights
from nbgui.expressions import (
    CellValue,
    Expression,
    Named,
    Op,
    ScoreRecipe,
    call,
    cases,
    folded,
    known,
    parameters,
    total,
    where_known,
)
from nbgui.messages import tr, tr_context
from nbgui.wording import listed, rounded, set_apart, shortened

BORROWED_ROWS = 10  # of the pooled covariance, in each class's own
FLOOR = 0.01  # of a column's variance, added to it
_SKEWED = 2


class LineScale(NamedTuple):
    """How a column's numbers enter a line: as they are or, where they are very skewed, by their logarithm."""

    span: tuple[float, float]
    shift: float | None  # added before the logarithm; None for none
    mean: float
    deviation: float

    @classmethod
    def of(cls, column: Column, sample_weights: SampleWeights) -> "LineScale":
        """Find a column's mean and deviation, after a logarithm if that lessens a strong skew."""
        known = np.abs(column.numbers) <= LARGEST
        if not known.any():
            return cls((0.0, 0.0), None, 0.0, 1.0)
        values = column.numbers[known]
        weights = sample_weights.take(known)
        span = (float(values.min()), float(values.max()))
        shift = None
        moments = _moments(values, weights)
        if span[0] >= 0 and moments[2] > _SKEWED:
            # The floor and the shift enter the score, so they cannot be rounded later, when the model is shared.
            least = 0.0 if span[0] else first_digit(values[values > 0].min())
            logged = _moments(np.log(values + least), weights)
            if logged[2] < moments[2]:
                span = (first_digit(span[0]), span[1])
                shift = least
                moments = logged
        return cls(span, shift, *moments[:2])

    def standardised(self, column: Column) -> np.ndarray:
        """Return the column's z-scores on this scale, with NaN for a gap."""
        return (quantity(column, self.span[0], self.shift) - self.mean) / self.deviation


def _moments(values: np.ndarray, weights: SampleWeights) -> tuple[float, float, float]:
    """Return the values' weighted mean, standard deviation and absolute skewness."""
    mean = weights.mean(values)
    deviation = math.sqrt(weights.mean((values - mean) ** 2)) or 1.0
    scores = (values - mean) / deviation
    return mean, deviation, abs(weights.mean(scores * scores * scores))


def quantity(column: Column, least: float, shift: float | None) -> np.ndarray:
    """Return a column's numbers or, with a ``shift``, ln(max(x, least) + shift). A gap is NaN."""
    numbers = np.where(np.abs(column.numbers) <= LARGEST, column.numbers, np.nan)
    return numbers if shift is None else np.log(np.maximum(numbers, least) + shift)


class Covariances(NamedTuple):
    """The classes' means and covariance matrices of some standardised columns."""

    means: np.ndarray  # (classes, columns)
    matrices: np.ndarray  # (2, classes, columns, columns): the pooled one for every class, then each one's own

    @classmethod
    def of(cls, scores: np.ndarray, training: Training) -> "Covariances":
        """Estimate them from (columns, rows) z-scores, shrinking each class's matrix towards the pooled one.

        A gap counts as its class's mean.
        """
        size = len(scores)
        classes = training.classes
        means = np.zeros((classes, size))
        scatter = np.zeros((classes, size, size))
        degrees_of_freedom = np.zeros(classes)
        for label in np.flatnonzero(training.class_counts).tolist():
            rows = np.flatnonzero(training.labels == label)
            own = scores[:, rows]
            sample_weights = training.sample_weights.take(rows)
            weights = sample_weights.per_row(len(rows)).astype(float)
            known = ~np.isnan(own)
            means[label] = (np.where(known, own, 0) @ weights) / np.maximum(known @ weights, 1e-300)
            centred = np.where(known, own - means[label, :, None], 0)
            scatter[label] = (centred * weights) @ centred.T
            degrees_of_freedom[label] = sample_weights.degrees_of_freedom(len(rows))
        pooled = scatter.sum(axis=0) / (degrees_of_freedom.sum() if degrees_of_freedom.sum() > 1e-9 else 1)
        own = (scatter + BORROWED_ROWS * pooled) / (degrees_of_freedom + BORROWED_ROWS)[:, None, None]
        return cls(means, np.stack([np.broadcast_to(pooled, own.shape), own]) + FLOOR * np.eye(size))

    def lines(self, columns: np.ndarray, by_class: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Regress the first of each line's (lines, width) ``columns`` on the others, and return factors and offsets.

        The standardised residual is factors · x − offset. The factors are (lines, classes, width), and the first of
        them is 1 over the deviation. ``by_class`` is 1 for the classes' own covariances, and 0 for the pooled one.
        """
        labels = np.arange(len(self.means))[None, :, None, None]
        parts = self.matrices[
            by_class[:, None, None, None], labels, columns[:, None, :, None], columns[:, None, None, :]
        ]
        precisions = np.linalg.inv(parts)[:, :, 0]
        factors = precisions / np.sqrt(precisions[:, :, :1])
        return factors, np.einsum("lcw,clw->lc", factors, self.means[:, columns])


@dataclass(frozen=True)
class Line(Spec):
    """The spec of a linked term that models one number, in each class, by a linear regression on others."""

    kind = "line"
    title = tr_context("straight line", "Line")
    summary = tr("A Gaussian curve for the first column, whose mean is a straight line in the other columns.")
    reads = "numbers"
    shared = True

    by_class: bool = True  # else all classes share the slopes and the deviation

    def fit(self, columns: Columns, training: Training) -> "FittedLine":
        scales = [LineScale.of(column, training.sample_weights) for column in columns]
        scores = np.array([scale.standardised(column) for scale, column in zip(scales, columns, strict=True)])
        (factors,), (offsets,) = Covariances.of(scores, training).lines(
            np.arange(len(columns))[None], np.array([int(self.by_class)])
        )
        factors = factors / [scale.deviation for scale in scales]
        offsets = offsets + factors @ [scale.mean for scale in scales]
        deviations = 1 / factors[:, 0]
        return FittedLine(
            tuple(column.name for column in columns),
            np.array([scale.span for scale in scales]),
            np.array([np.nan if scale.shift is None else scale.shift for scale in scales]),
            offsets * deviations,
            -factors[:, 1:] * deviations[:, None],
            deviations,
        )


@dataclass(frozen=True, eq=False)
class FittedLine(Likelihood):
    """A Gaussian for the first column in each class, whose mean is linear in the other columns."""

    linked = True

    spans: np.ndarray  # (columns, 2)
    shifts: np.ndarray  # (columns,): added before the logarithm; NaN where none is taken
    intercepts: np.ndarray  # (classes,)
    slopes: np.ndarray  # (classes, columns − 1)
    deviations: np.ndarray  # (classes,)

    def is_sound(self) -> bool:
        width = len(self.columns)
        shaped = (self.spans.shape, self.shifts.shape, self.slopes.shape) == (
            (width, 2),
            (width,),
            (len(self.intercepts), width - 1),
        )
        return bool(shaped and (self.deviations > 0).all() and not (self.spans[:, 0] + self.shifts <= 0).any())

    @property
    def plain_name(self) -> str:
        own, *others = self.columns
        return f"{own} given {fixed_list(others)}" if others else f"{own} as a bell curve"

    @property
    def shown_plain_name(self) -> str:
        return _conditional(*self.columns)

    @property
    def shown_variant(self) -> str:
        return tr("one spread") if self._has_one_spread else tr("spread by class")

    @property
    def _has_one_spread(self) -> bool:
        """This tells whether all classes have the same standard deviation."""
        return np.allclose(self.deviations, self.deviations[0], atol=0)

    @property
    def variant(self) -> str:
        return "one spread" if self._has_one_spread else "spread by class"

    @property
    def scales(self) -> list[tuple[float, float | None]]:
        """These are the arguments ``least`` and ``shift`` of ``quantity`` for each column."""
        return [
            (least, None if math.isnan(shift) else shift)
            for least, shift in zip(self.spans[:, 0].tolist(), self.shifts.tolist(), strict=True)
        ]

    def singleton_count(self, columns: Columns, training: Training) -> int:
        """Count the exact floors and shifts, which a line from an earlier release has."""
        exact = (least + shift for least, shift in self.scales if shift is not None)
        return sum(number != first_digit(number) for number in exact)

    def for_sharing(self) -> "FittedLine":
        spans = np.array([outward(span) for span in self.spans])
        logged = ~np.isnan(self.shifts)
        spans[logged, 0] = self.spans[logged, 0]
        return replace(self, spans=spans)

    def quantities(self, columns: Columns) -> np.ndarray:
        """Return the (columns, rows) numbers that enter the regression, after any logarithm, with NaN for a gap."""
        return np.array([quantity(column, *scale) for column, scale in zip(columns, self.scales, strict=True)])

    def score(self, columns: Columns) -> TermScores:
        found = self.quantities(columns)
        status = np.max([*self.statuses(columns).values()], axis=0)
        status[(status == Status.USED) & np.isnan(found).any(axis=0)] = Status.INVALID
        with np.errstate(over="ignore", invalid="ignore"):
            residuals = (found[0] - self.intercepts[:, None] - self.slopes @ found[1:]) / self.deviations[:, None]
            log = np.fmax(-0.5 * residuals**2, -np.inf) - np.log(self.deviations * math.sqrt(2 * math.pi))[:, None]
        log[:, status != Status.USED] = 0
        return TermScores(log.T, status)

    def statuses(self, columns: Columns, scores: TermScores | None = None) -> dict[str, np.ndarray]:
        return {column.name: number_status(column, None) for column in columns}

    def recipe(self, cells: Sequence[CellValue]) -> ScoreRecipe:
        own, *others = (
            c.number
            if shift is None
            else Named(f"ln of {c.name}", where_known([c.number], call(Op.LN, call(Op.MAX, c.number, least) + shift)))
            for c, (least, shift) in zip(cells, self.scales, strict=True)
        )
        slopes = {f"slope_{at + 1}": self.slopes[:, at] for at in range(len(others))}
        of = parameters(self.name, intercept=self.intercepts, **slopes, standard_deviation=self.deviations)

        def score_of_class(label: int) -> Expression:
            mean = total(
                [of("intercept", label), *(of(name, label) * x for name, x in zip(slopes, others, strict=True))]
            )
            return log_gaussian(own, mean, of("standard_deviation", label))

        why = cases(
            folded(Op.AND, (call(Op.OR, known(cell.number), cell.blank) for cell in cells)), "missing", "invalid"
        )
        return ScoreRecipe(known(own, *others), score_of_class, why, [known(cell.number) for cell in cells])

    def phrase(self, columns: Columns, labels: Labels = NO_LABELS) -> str:
        shown = ((set_apart(labels.column(c.name)), labels.value(c.name, c.text(0))) for c in columns)
        own, *others = (f"{name} = {shortened(value, 16)}" if value else name for name, value in shown)
        return _conditional(own, *others)

    def describe(self) -> Description:
        titles = [
            name if shift is None else f"ln({name}{f' + {rounded(shift)}' * bool(shift)})"
            for name, (_, shift) in zip(self.columns, self.scales, strict=True)
        ]
        slopes = (
            Parameter(f"b{'₁₂₃'[at]}", tr("Slope on {column}", column=title), self.slopes[:, at])
            for at, title in enumerate(titles[1:])
        )
        return Description(
            Line.title,
            parameters=(
                Parameter(
                    "a",
                    tr("Mean of {column}, where the others are 0", column=titles[0])
                    if len(titles) > 1
                    else tr("Mean of {column}", column=titles[0]),
                    self.intercepts,
                ),
                *slopes,
                Parameter("σ", tr("Standard deviation around that mean"), self.deviations),
            ),
            regression=Regression(titles, self.quantities, self.intercepts, self.slopes, self.deviations),
        )

    def form(self) -> tuple[Field, ...]:
        spans = zip(self.columns, self.spans.tolist(), strict=True)
        return tuple(
            Field(name, "number", hint=tr("{low:rounded} to {high:rounded}", low=a, high=b), span=(a, b))
            for name, (a, b) in spans
        )

    def working(self, columns: Columns) -> Working:
        own, *others = self.quantities(columns)[:, 0].tolist()

        def density_tex(mean: str, x: str, deviation: str) -> str:
            exponent = rf"-\dfrac{{({x}-\mu)^2}}{{2\cdot {deviation}^2}}"
            return rf"\mu={mean};\ \ \dfrac{{1}}{{{deviation}\sqrt{{2\pi}}}}\exp\left({exponent}\right)"

        def tex_for_class(label: int) -> str:
            products = (rf"+{tex(b, 6)}\cdot {tex(x, 6)}" for b, x in zip(self.slopes[label], others, strict=True))
            return density_tex(
                tex(self.intercepts[label], 6) + "".join(products), tex(own, 6), tex(self.deviations[label])
            )

        general = density_tex("a" + "".join(f"+b_{at}x_{at}" for at in range(1, len(others) + 1)), "x", r"\sigma")
        logged = [name for name, (_, shift) in zip(self.columns, self.scales, strict=True) if shift is not None]
        return Working(
            formula=Formula(general, tex_for_class, by_hand=False),
            reading=tr("log of {column}", column=listed(logged)) if logged else "",
        )


def _conditional(own: str, *others: str) -> str:
    """Name a line in the user's language, from its own column and those that it depends on."""
    if others:
        return tr("{column} given {others}", column=own, others=others)
    return tr("{column} as a Gaussian curve", column=own)

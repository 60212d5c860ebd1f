"""What all kinds for numbers share: gaps, stray cells, the support, and constant columns."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from nbgui.data.column import Column
from nbgui.engine.coarsening import outward, two_digits
from nbgui.engine.likelihoods.common.base import Columns, Likelihood, Spec, Status, TermScores, Training, Unsupported
from nbgui.engine.likelihoods.common.descriptions import (
    Caveat,
    Description,
    Field,
    Formula,
    GivenForm,
    Parameter,
    Working,
)
from nbgui.engine.likelihoods.common.folded import FoldedNumbers
from nbgui.engine.sample_weights import are_sums_of_weights
from nbgui.expressions import (
    CellValue,
    Constant,
    Expression,
    Named,
    Op,
    ScoreRecipe,
    call,
    cases,
    known,
    where_known,
)
from nbgui.messages import tr
from nbgui.notes import Note, info_kind

LARGEST = 1e150  # beyond this, squares overflow
GAP_SAMPLE = 2_000
_MOST_SCORED_AT_ONCE = 30_000  # folds × classes × distinct values

_CONSTANT = info_kind("constant-column", "Every value is {value:rounded}, so the column adds nothing to any class.")
_NO_VALUE = info_kind("empty-column", "There is no value, so the column adds nothing to any class.")
_NUMBERS = info_kind("needs-numbers", "That needs numbers.")
_ABOVE_ZERO = info_kind("needs-positive", "That needs numbers above 0.")
_BELOW = info_kind("needs-below", "That needs numbers below {limit:g}.")
AT_LEAST = info_kind("needs-at-least", "That needs numbers of {limit:rounded} or more.")


@dataclass(frozen=True)
class Support:
    """The finite numbers that a distribution can take."""

    needs: Note
    holds: Callable[[np.ndarray], np.ndarray]
    test: Callable[[Expression], Expression]  # the same, for exports
    instead: str = "gaussian"


POSITIVE = Support(_ABOVE_ZERO(), lambda x: x > 0, lambda x: call(Op.GREATER, x, 0), "gaussian:transform=yeo-johnson")
NOT_NEGATIVE = Support(AT_LEAST(limit=0), lambda x: x >= 0, lambda x: call(Op.AT_LEAST, x, 0))


@dataclass(frozen=True, eq=False)
class Sample:
    """A column's usable training numbers. Those that reach ``fit_sample`` are not all the same."""

    name: str
    values: np.ndarray
    training: Training
    span: tuple[float, float]

    @property
    def counts(self) -> np.ndarray:
        """These are the (classes,) weighted numbers of values."""
        return self.training.class_counts

    @classmethod
    def of(cls, name: str, values: np.ndarray, training: Training) -> "Sample":
        """Make the sample of some finite numbers."""
        return cls(name, values, training, (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0))

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Return the (classes,) weighted sums of one number for each value."""
        return self.training.sums(values)

    def means(self, least_sum: float) -> tuple[np.ndarray, np.ndarray]:
        """Return each class's mean, and whether its sum was raised to ``least_sum``.

        An empty class takes the column's.
        """
        sums = self.sums(self.values)
        empty = self.counts == 0
        sums = np.where(empty, sums.sum(), sums)
        rows = np.where(empty, self.counts.sum(), self.counts)
        return np.maximum(sums, least_sum) / rows, sums < least_sum

    def as_constant(self) -> "FittedConstant":
        """Return the likelihood of a column that never varies, and so favours no class."""
        return FittedConstant((self.name,), self.span, self.counts)

    def gap(self, matters_above: float = 0.0) -> float:
        """Return the smallest gap between distinct values, or 0 where it is surely no more than ``matters_above``."""
        among_first = smallest_gap(self.values[:GAP_SAMPLE])
        if among_first <= matters_above:
            return 0.0
        return among_first if len(self.values) <= GAP_SAMPLE else smallest_gap(self.values)


def smallest_gap(values: np.ndarray) -> float:
    """Return the smallest distance between two distinct values, or ∞ if there are no two."""
    ascending = np.sort(values)
    gaps = ascending[1:] - ascending[:-1]
    return float(gaps[gaps > 0].min(initial=np.inf))


def usable_numbers(column: Column, training: Training, spec: Spec, support: Support | None) -> np.ndarray:
    """Tell for each training row whether it holds a number.

    Raise ``Unsupported`` for mostly words, or for a number outside the support.
    """
    numbers = column.numbers
    usable = np.isfinite(numbers)
    if not usable.all() and column.strays.sum() > usable.sum():
        raise Unsupported(column, column.strays, training, _NUMBERS(), "categorical", spec)
    if support is not None:
        outside = usable & ~support.holds(numbers)
        if outside.any():
            raise Unsupported(column, outside, training, support.needs, support.instead, spec)
    return usable


def too_large(column: Column, training: Training, spec: Spec) -> Unsupported:
    """Return the error for a column with numbers whose squares would overflow."""
    huge = np.isfinite(column.numbers) & (np.abs(column.numbers) > LARGEST)
    return Unsupported(column, huge, training, _BELOW(limit=LARGEST), "categorical", spec)


def number_status(column: Column, support: Support | None) -> np.ndarray:
    """Return each row's ``Status``: used, missing, or invalid if it is no number or lies outside the support."""
    numbers = column.numbers
    usable = np.isfinite(numbers)
    status = np.zeros(len(numbers), dtype=np.int8)
    if not usable.all():
        status[~usable] = Status.MISSING
        status[column.strays] = Status.INVALID
    if support is not None:
        status[usable & ~support.holds(numbers)] = Status.INVALID
    return status


@dataclass(frozen=True)
class NumericSpec(Spec):
    """The base of the kinds for one column of numbers, which only need to write ``fit_sample``."""

    reads = "numbers"
    complexity: ClassVar[int] = 50  # of kinds that predict about equally well, ``auto`` takes the lowest
    is_parametric: ClassVar[bool] = False  # its fit is a few parameters for each class, from that class's numbers

    def auto_candidates(self) -> Iterable["NumericSpec"]:
        """Return the settings of this kind that ``auto`` tries, the simplest first."""
        return (self,)

    def support(self) -> Support | None:
        """Return the numbers that the kind can take, or None if it takes all."""
        return None

    @abstractmethod
    def fit_sample(self, sample: Sample) -> Likelihood:
        """Fit the kind to a column's usable numbers, which are not all the same."""

    def fit(self, columns: Columns, training: Training) -> Likelihood:
        sample = self.sample_of(columns[0], training)
        return self.fit_sample(sample) if sample.span[0] < sample.span[1] else sample.as_constant()

    def sample_of(self, column: Column, training: Training) -> Sample:
        """Collect a column's usable numbers with their training rows, or raise ``Unsupported``."""
        usable = usable_numbers(column, training, self, self.support())
        rows = None if usable.all() else np.flatnonzero(usable)  # a mask would be searched again for each array
        values, present = (column.numbers, training) if rows is None else (column.numbers[rows], training.take(rows))
        sample = Sample.of(column.name, values, present)
        if max(map(abs, sample.span)) > LARGEST:
            raise too_large(column, training, self)
        return sample

    def held_out_logs(self, columns: Columns, training: Training, folds: np.ndarray, rows: np.ndarray) -> np.ndarray:
        sample = self.sample_of(columns[0], training)
        usable = np.isfinite(columns[0].numbers)
        scored = usable[rows]
        logs = np.zeros((training.classes, len(rows)))
        if scored.any():
            folded = FoldedNumbers(sample.values, sample.training, folds[usable], usable.cumsum()[rows[scored]] - 1)
            logs[:, scored] = self.held_out_densities(folded).take(folded.point_of_row, axis=1)
        return logs

    def held_out_densities(self, folded: FoldedNumbers) -> np.ndarray:
        """Return the (classes, points) log densities of each fold's points, from a fit to the other folds."""
        with np.errstate(over="ignore"):
            if len(folded.distinct) < 2 or not len(folded.values):
                return np.zeros(folded.point_classes.shape)
            return folded.without_constant_folds(self._densities_by_fold(folded))

    def _densities_by_fold(self, folded: FoldedNumbers) -> np.ndarray:
        """Do the work of ``held_out_densities``, for numbers that vary.

        A parametric kind is fitted once, to the classes of all folds. So the folds share what comes from the whole
        column: a floor, a transform's power, and what a class with too few numbers borrows.
        """
        logs = np.zeros(folded.point_classes.shape)
        if not self.is_parametric:
            for values, training, points in folded.each_fold():
                fitted = self.fit_sample(Sample.of("", values, training))
                logs[:, points] = fitted.score([Column("", folded.point_values[points])]).log.T
            return logs
        fitted = self.fit_sample(Sample.of("", folded.values, folded.training))
        assert isinstance(fitted, NumericLikelihood)
        if folded.training.classes * len(folded.distinct) <= _MOST_SCORED_AT_ONCE:
            return fitted.log_density(folded.distinct)[folded.point_classes, folded.point_codes]
        for fold, points in enumerate(folded.points_by_fold):
            own = fitted.of_classes(slice(fold * folded.classes, (fold + 1) * folded.classes))
            logs[:, points] = own.log_density(folded.point_values[points])
        return logs


@dataclass(frozen=True, eq=False)
class NumericLikelihood(Likelihood):
    """The base of the likelihoods of one column of numbers. It handles gaps and the support around ``log_density``."""

    span: tuple[float, float]  # the least and the greatest training value; once shared, round numbers beyond them
    counts: np.ndarray  # (classes,): how many values each class had

    def support(self) -> Support | None:
        """Return the numbers that it can score, or None if it scores all."""
        return None

    @abstractmethod
    def log_density(self, values: np.ndarray) -> np.ndarray:
        """Return the (classes, values) log densities, or log masses, of finite values inside the support."""

    def of_classes(self, classes: slice) -> Self:
        """Return a parametric kind's fit for some of its classes."""
        parts: dict[str, Any] = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays = {name: part[classes] for name, part in parts.items() if isinstance(part, np.ndarray)}
        fits = {name: part.of_classes(classes) for name, part in parts.items() if isinstance(part, NumericLikelihood)}
        parts.update(arrays | fits)
        return type(self)(**parts)

    @abstractmethod
    def formula(self, value: float) -> Formula | None:
        """Return the density's formula with this value filled in, or None if it has none."""

    def score(self, columns: Columns) -> TermScores:
        (column,) = columns
        status = number_status(column, self.support())
        with np.errstate(over="ignore"):
            if not status.any():
                return TermScores(self.log_density(column.numbers).T, status)
            used = status == Status.USED
            log = np.zeros((len(self.counts), len(column)))
            log[:, used] = self.log_density(column.numbers[used])
        return TermScores(log.T, status)

    @abstractmethod
    def expression(self, x: Expression) -> Callable[[int], Expression]:
        """Return a function that writes ``log_density`` for one class, for exports.

        ``x`` may be a gap, which only what is ``Named`` here has to mind.
        """

    def recipe(self, cells: Sequence[CellValue]) -> ScoreRecipe:
        x = cells[0].number
        support = self.support()
        if support is not None:
            x = Named(f"{self.column}, if possible", where_known([x], x, support.test(x)))
        return ScoreRecipe(known(x), self.expression(x), cases(cells[0].blank, "missing", "invalid"))

    def form(self) -> tuple[Field, ...]:
        low, high = self.span
        return (
            Field(
                self.column, "number", hint=tr("{low:rounded} to {high:rounded}", low=low, high=high), span=self.span
            ),
        )

    def working(self, columns: Columns) -> Working:
        value = float(columns[0].numbers[0])
        return Working(formula=self.formula(value), position=value)

    def rows_behind(self, columns: Columns, level: int | None = None) -> np.ndarray:
        return number_status(columns[0], self.support()) == Status.USED

    def for_sharing(self) -> "NumericLikelihood":
        return replace(self, span=outward(self.span))

    @property
    def is_singleton(self) -> np.ndarray:
        """Tell for each class whether it had exactly one value. Under real weights that is unknown, and so false."""
        return (self.counts == 1) & (not are_sums_of_weights(self.counts))

    def count_parameter(self) -> Parameter:
        """Return each class's number of values, as the first line of a table of parameters."""
        meaning = tr("Weight of the values") if are_sums_of_weights(self.counts) else tr("Number of values")
        return Parameter("n", meaning, self.counts)


@dataclass(frozen=True, eq=False)
class FittedConstant(NumericLikelihood):
    """The likelihood of a column that never varied in training. It adds 0 to every class."""

    def log_density(self, values: np.ndarray) -> np.ndarray:
        return np.zeros((len(self.counts), len(values)))

    def for_sharing(self) -> "FittedConstant":
        value = two_digits(self.span[0])
        return self if self.counts.sum() > 1 else replace(self, span=(value, value))

    def formula(self, value: float) -> None:
        return None

    def expression(self, x: Expression) -> Callable[[int], Expression]:
        return lambda label: Constant(0)

    def as_given(self) -> GivenForm:
        return GivenForm()

    def describe(self) -> Description:
        caveat = Caveat(_CONSTANT, arguments={"value": self.span[0]}) if self.counts.any() else Caveat(_NO_VALUE)
        return Description(tr("Constant"), parameters=(self.count_parameter(),), caveats=(caveat,))

"""Ready-made counts, such as of words: all such columns share one multinomial."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from nbgui.engine.likelihoods.common.base import (
    Columns,
    Likelihood,
    Spec,
    Status,
    SufficientStatistics,
    TermScores,
    Training,
    among_classes,
)
from nbgui.engine.likelihoods.common.descriptions import (
    Caveat,
    CountTable,
    Description,
    Field,
    Part,
    Working,
    borrowed_caveats,
)
from nbgui.engine.likelihoods.common.numeric import LARGEST, NOT_NEGATIVE, number_status, too_large, usable_numbers
from nbgui.engine.likelihoods.common.options import choice
from nbgui.errors import NbguiError
from nbgui.expressions import (
    CellValue,
    Expression,
    Lookup,
    Named,
    Op,
    ScoreRecipe,
    TableEntry,
    call,
    cases,
    folded,
    known,
    total,
    where_known,
)
from nbgui.messages import tr, tr_context
from nbgui.notes import info_kind

_ALONE = info_kind("one-count-column", "Shared counts need at least two columns, so this single column adds nothing.")


@dataclass(frozen=True)
class Counts(Spec):
    """The kind whose columns share one multinomial, as in scikit-learn's ``MultinomialNB``."""

    kind = "counts"
    title = tr("Shared counts (multinomial)")
    summary = tr("For columns that count parts of one whole, such as words. They share one multinomial.")
    reads = "numbers"
    shared = True

    amounts: str = choice(
        tr_context("verb", "Count"),
        tr("With binarised counts, any count above 0 is taken as 1, in training and in a query."),
        counts=tr("Every time"),
        binary=tr("Once per row (binarised)"),
    )

    def statistics(self) -> type["CountStatistics"]:
        return CountStatistics

    def fit(self, columns: Columns, training: Training) -> "FittedCounts":
        fitted = FittedBinaryCounts if self.amounts == "binary" else FittedCounts
        sums = []
        empty = np.ones(training.classes, dtype=bool)
        for column in columns:
            usable = usable_numbers(column, training, self, NOT_NEGATIVE)
            amounts = fitted.counted(np.where(usable, column.numbers, 0))
            if amounts.max(initial=0) > LARGEST:
                raise too_large(column, training, self)
            sums.append(training.sums(amounts))
            empty[training.labels[usable]] = False
        alpha = training.smoothing.alpha_for(len(columns))
        return fitted(tuple(column.name for column in columns), np.array(sums), alpha, empty)


@dataclass(frozen=True, eq=False)
class CountMatrix:
    """A sparse matrix of counts with its columns' names, for far more columns than a table could hold."""

    values: Any  # one of scipy's CSR arrays, without stored zeros
    names: tuple[str, ...]

    @classmethod
    def of(cls, matrix: Any, names: tuple[str, ...]) -> "CountMatrix":
        """Copy a matrix into CSR form as floats, with gaps and infinities as 0."""
        from scipy import sparse

        values = sparse.csr_array(matrix, dtype=float, copy=True)
        values.data[~np.isfinite(values.data)] = 0
        values.eliminate_zeros()
        return cls(values, names)


@dataclass(frozen=True)
class MatrixCounts(Spec):
    """The kind ``Counts`` for a sparse matrix, whose rows are those of the table."""

    kind = Counts.kind
    title = Counts.title
    summary = Counts.summary
    reads = Counts.reads

    matrix: CountMatrix

    def statistics(self) -> type["CountStatistics"]:
        return CountStatistics

    def fit(self, columns: Columns, training: Training) -> "FittedCounts":
        from scipy import sparse

        values = self.matrix.values
        rows = len(training.labels)
        if values.data.min(initial=0) < 0 or values.data.max(initial=0) > LARGEST:
            raise NbguiError(
                tr(
                    "Negative values in data, or values above {largest:g}, are not counts. Choose another type.",
                    largest=LARGEST,
                )
            )
        cases = training.sample_weights.per_row(rows).astype(float)
        places = training.labels, np.arange(rows) if training.rows is None else training.rows
        sums = (sparse.csr_array((cases, places), (training.classes, values.shape[0])) @ values).T.toarray()
        return FittedCounts(
            self.matrix.names, sums, training.smoothing.alpha_for(len(sums)), training.class_counts == 0
        )


@dataclass(frozen=True, eq=False)
class FittedCounts(Likelihood):
    """A multinomial over several columns, from each column's sum in each class."""

    sums: np.ndarray  # (columns, classes)
    alpha: float
    empty: np.ndarray  # (classes,): the class had no value in any of the columns

    @staticmethod
    def counted(amounts: np.ndarray) -> np.ndarray:
        """Return how many times each amount counts."""
        return amounts

    def _counted_expression(self, amount: Expression) -> Expression:
        """Return ``counted`` as an expression for the exports: an amount counts that many times."""
        return amount

    @cached_property
    def table(self) -> CountTable:
        """This has a line for each column, whose count is the column's sum in the class."""
        # Zeros are values, and smoothed as such. Only without smoothing would they give 0/0.
        borrowed = self.empty if self.alpha else self.sums.sum(axis=0) == 0
        sums = np.where(borrowed, self.sums.sum(axis=1, keepdims=True), self.sums)
        return CountTable(self.columns, sums, sums.sum(axis=0), self.alpha, len(sums), borrowed, "Column", "count some")

    def _column_scores(self, level: int, amounts: np.ndarray) -> np.ndarray:
        """Return one column's (classes, rows) scores x · ln θ, with 0 · ln 0 = 0."""
        log = np.zeros((self.sums.shape[1], len(amounts)))
        if self.table.totals.any():
            with np.errstate(over="ignore"):
                np.multiply(
                    self.table.log_probabilities[level, :, None], self.counted(amounts), out=log, where=amounts > 0
                )
        return log

    def score(self, columns: Columns) -> TermScores:
        statuses = [number_status(column, NOT_NEGATIVE) for column in columns]
        log = np.zeros((self.sums.shape[1], len(columns[0])))
        for level, (column, status) in enumerate(zip(columns, statuses, strict=True)):
            with np.errstate(over="ignore"):
                log += self._column_scores(level, np.where(status == Status.USED, column.numbers, 0))
        # The row counts if any of its cells does.
        whole = np.where(np.min(statuses, axis=0) == Status.USED, Status.USED, np.max(statuses, axis=0))
        return TermScores(log.T, whole.astype(np.int8))

    def score_matrix(self, matrix: CountMatrix) -> np.ndarray:
        """Return the (rows, classes) log likelihoods of a sparse matrix, as ``score`` gives them for columns."""
        counts = matrix.values.maximum(0)
        counts.eliminate_zeros()
        counts.data = self.counted(counts.data)
        return counts @ (self.table.log_probabilities if self.table.totals.any() else np.zeros(self.sums.shape))

    def statuses(self, columns: Columns, scores: TermScores) -> dict[str, np.ndarray]:
        return {column.name: number_status(column, NOT_NEGATIVE) for column in columns}

    def recipe(self, cells: Sequence[CellValue]) -> ScoreRecipe:
        shares = np.exp(self.table.log_probabilities) if self.table.totals.any() else np.ones(self.sums.shape)
        table = Lookup(
            self.name, "Column", self.columns, shares, counts=self.table if self.table.totals.any() else None
        )
        amounts = [
            Named(f"{c.name}, if possible", where_known([c.number], c.number, NOT_NEGATIVE.test(c.number)))
            for c in cells
        ]

        def score_of_class(label: int) -> Expression:
            return total(
                cases(known(x), self._counted_expression(x) * TableEntry(table, line, label, True), 0)
                for line, x in enumerate(amounts, 1)
            )

        why = cases(folded(Op.AND, (cell.blank for cell in cells)), "missing", "invalid")
        return ScoreRecipe(folded(Op.OR, map(known, amounts)), score_of_class, why, [*map(known, amounts)])

    def describe(self) -> Description:
        alone = (Caveat(_ALONE),) if len(self.columns) == 1 else ()
        return Description(Counts.title, self.table, caveats=(*borrowed_caveats(self.table.borrowed), *alone))

    def form(self) -> tuple[Field, ...]:
        return tuple(Field(name, "number", hint=tr("a count"), is_count=True) for name in self.columns)

    def working(self, columns: Columns) -> Working:
        parts = []
        for level, column in enumerate(columns):
            amount = float(self.counted(column.numbers)[0])
            if amount and number_status(column, NOT_NEGATIVE)[0] == Status.USED:
                log = self._column_scores(level, column.numbers)[:, 0]
                parts.append(
                    Part(
                        f"{column.name} = {column.text(0)}",
                        log,
                        self.table.fractions(level, power=amount),
                        level,
                        amount,
                    )
                )
        return Working(parts=tuple(parts))

    def rows_behind(self, columns: Columns, level: int | None = None) -> np.ndarray:
        return super().rows_behind(columns) if level is None else columns[level].numbers > 0


@dataclass(frozen=True, eq=False)
class FittedBinaryCounts(FittedCounts):
    """Shared counts in which any amount above 0 counts once: the binary multinomial."""

    @staticmethod
    def counted(amounts: np.ndarray) -> np.ndarray:
        return np.sign(amounts)

    def _counted_expression(self, amount: Expression) -> Expression:
        """Return ``counted`` as an expression for the exports: 1 for an amount above 0, or else 0."""
        return cases(call(Op.GREATER, amount, 0), 1, 0)

    def describe(self) -> Description:
        return replace(super().describe(), title=tr("Shared counts, once per row (binary multinomial)"))


@dataclass(frozen=True, eq=False)
class CountStatistics(SufficientStatistics):
    """A fit to shared counts holds only sums, so it is its own sufficient statistic."""

    fit: FittedCounts

    @classmethod
    def of(cls, spec: Spec, columns: Columns, training: Training) -> Self:
        assert isinstance(spec, Counts | MatrixCounts)
        return cls(spec.fit(columns, training))

    def plus(self, earlier: Self, places: np.ndarray) -> Self:
        classes = len(self.fit.empty)
        sums = self.fit.sums + among_classes(earlier.fit.sums, places, classes)
        empty = self.fit.empty & ~among_classes(~earlier.fit.empty, places, classes)
        return replace(self, fit=replace(self.fit, sums=sums, empty=empty))

    def fitted(self, spec: Spec, training: Training) -> Likelihood:
        return self.fit

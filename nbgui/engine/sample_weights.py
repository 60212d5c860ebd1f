"""How much each row counts: once, as a whole number of cases, or by a weight."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike

from nbgui.data.column import Rows
from nbgui.engine.sampling import sample_rows


class SampleWeights(ABC):
    """How much each row of a table counts.

    There are three sorts. ``UNWEIGHTED`` counts every row once, and holds no array. Whole frequencies give exactly
    the results of the table with its rows repeated. Real weights scale a row, which stays one case that cannot be
    split or repeated. A method whose answer depends on the number of rows takes it as ``row_count``.
    """

    unit: ClassVar[str]  # what sentences call the things that are counted
    dtype: ClassVar[type]  # of tallies
    is_uniform: ClassVar[bool] = False  # every row counts once
    is_whole: ClassVar[bool] = True  # tallies are numbers of cases
    repeats_rows: ClassVar[bool] = False  # a row may stand for several cases

    @staticmethod
    def of(values: np.ndarray) -> "SampleWeights":
        """Read an array of integers as frequencies, and one of floats as real weights."""
        return _RealWeights(values) if are_sums_of_weights(values) else _Frequencies(values)

    @abstractmethod
    def as_argument(self) -> np.ndarray | None:
        """Return them as numpy and scikit-learn take weights, where None counts every row once."""

    @abstractmethod
    def per_row(self, row_count: int) -> np.ndarray:
        """Return a (rows,) array of the weights, for callers that need one even if it holds only ones."""

    @abstractmethod
    def take(self, rows: Rows) -> Self:
        """Return the weights of some rows."""

    @abstractmethod
    def repeat(self, times: np.ndarray) -> Self:
        """Repeat each row's weight so many times, such as once for each entry of a sparse row."""

    def tile(self, times: int) -> Self:
        """Return the weights of so many copies of all rows, one copy after another."""
        return self

    @abstractmethod
    def weigh(self, values: np.ndarray, dtype: DTypeLike | None = None) -> np.ndarray:
        """Multiply (..., rows) values by the weights. The result may be ``values`` itself, so do not change it."""

    @abstractmethod
    def count(self, row_count: int) -> float:
        """Return the sum of the weights, as an int where they are whole."""

    @abstractmethod
    def distinct_counts(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the distinct values in ascending order, and the tally of each."""

    @abstractmethod
    def quantiles(self, values: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Return the quantiles of one value for each row, at shares from 0 to 1."""

    def quantiles_of_runs(self, values: np.ndarray, bounds: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Return the (shares, runs) quantiles of the ascending runs between ``bounds``. An empty run's mean nothing.

        They are numpy's quantiles of the repeated values, found without repeating them.
        """
        totals = np.append(0, self.per_row(len(values)).cumsum())
        before = totals[bounds[:-1]]
        positions = shares[:, None] * (totals[bounds[1:]] - before - 1)
        low, high = (
            values.take(totals.searchsorted(before + whole, "right") - 1, mode="clip")
            for whole in (np.floor(positions), np.ceil(positions))
        )
        return low + (high - low) * (positions % 1)

    @abstractmethod
    def sorted_with_tails(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the values in ascending order, and the (rows + 1,) tallies of the 0, 1, 2, ... highest of them."""

    @abstractmethod
    def column_sums(self, matrix: Any) -> np.ndarray:
        """Return the weighted sum of each column of a (rows, columns) matrix, which may be sparse."""

    def tally(self, codes: np.ndarray, size: int) -> np.ndarray:
        """Return the (size,) sums of the weights of the rows with each code."""
        return np.bincount(codes, self.as_argument(), size).astype(self.dtype, copy=False)

    def tally_entries(self, matrix: Any) -> np.ndarray:
        """Return, for each column of a CSR matrix, the sum of the weights of the rows with an entry in it."""
        return self.repeat(np.diff(matrix.indptr)).tally(matrix.indices, matrix.shape[1])

    def sums(self, codes: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
        """Return the (size,) weighted sums of the values of the rows with each code."""
        return np.bincount(codes, self.weigh(values), size)

    def sum(self, values: np.ndarray) -> float:
        """Return the weighted sum of the values. Truth values give a count, as an int where it is whole."""
        return self.weigh(values).sum().item()

    def mean(self, values: np.ndarray) -> float:
        """Return the weighted mean of the values."""
        return float(np.average(values, weights=self.as_argument()))

    def as_cases(self) -> "SampleWeights":
        """Return how many cases each row stands for. A row with a real weight is one case, however heavy."""
        return self

    def case_weights(self) -> np.ndarray | int:
        """Return what one case of each row weighs, which is what leaving it out takes from a tally."""
        return 1

    def tally_of_squares(self, codes: np.ndarray, tally: np.ndarray) -> np.ndarray:
        """Return Σw² over the cases with each code, given their ``tally``, which is Σw."""
        return tally

    def degrees_of_freedom(self, row_count: int) -> float:
        """Return the divisor of the unbiased variance: n − 1, or Σw − Σw²/Σw for real weights."""
        return self.count(row_count) - 1

    def for_inference(self) -> "SampleWeights":
        """Return the weights for tests and intervals. Real ones are scaled to sum to Kish's effective size."""
        return self

    def effective_size(self) -> float | None:
        """Return Kish's effective sample size of real weights, and None where the cases can simply be counted."""
        return None

    def sample(self, row_count: int, most: int) -> tuple[np.ndarray, "SampleWeights"]:
        """Draw a repeatable sample of at most so many cases. Return the row and the weight of each."""
        rows = sample_rows(row_count, most)
        return rows, self.take(rows)

    def thin(self, row_count: int, most: int) -> tuple[np.ndarray, "SampleWeights"]:
        """Take every n-th case, so that at most so many are left. Return the row and the weight of each."""
        rows = np.arange(0, row_count, row_count // most + 1)
        return rows, self.take(rows)

    @abstractmethod
    def resample(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Return as many rows as there are, each repeated or skipped by its weight, to be counted once each.

        This is systematic resampling, in the order of the labels and then of the values.
        """


class _Unweighted(SampleWeights):
    """Every row counts once."""

    unit = "row"
    dtype = np.int64
    is_uniform = True

    def as_argument(self) -> None:
        return None

    def per_row(self, row_count: int) -> np.ndarray:
        return np.ones(row_count, dtype=self.dtype)

    def take(self, rows: Rows) -> Self:
        return self

    def repeat(self, times: np.ndarray) -> Self:
        return self

    def weigh(self, values: np.ndarray, dtype: DTypeLike | None = None) -> np.ndarray:
        return np.asarray(values, dtype)

    def count(self, row_count: int) -> float:
        return row_count

    def distinct_counts(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(values, return_counts=True)

    def quantiles(self, values: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return np.quantile(values, shares)

    def sorted_with_tails(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.sort(values), np.arange(len(values) + 1)  # sorting values is several times faster than sorting rows

    def column_sums(self, matrix: Any) -> np.ndarray:
        return matrix.sum(axis=0)

    def resample(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return np.arange(len(values))


UNWEIGHTED: SampleWeights = _Unweighted()


@dataclass(frozen=True, eq=False)
class _Weighted(SampleWeights):
    """Each row counts by its number in ``values``."""

    unit = "case"

    values: np.ndarray  # (rows,)

    def as_argument(self) -> np.ndarray:
        return self.values

    def per_row(self, row_count: int) -> np.ndarray:
        return self.values

    def take(self, rows: Rows) -> Self:
        return type(self)(self.values[rows])

    def repeat(self, times: np.ndarray) -> Self:
        return type(self)(np.repeat(self.values, times))

    def tile(self, times: int) -> Self:
        return type(self)(np.tile(self.values, times))

    def weigh(self, values: np.ndarray, dtype: DTypeLike | None = None) -> np.ndarray:
        return np.multiply(values, self.values, dtype=dtype)

    def count(self, row_count: int) -> float:
        return self.values.sum().item()

    def distinct_counts(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distinct, codes = np.unique(values, return_inverse=True)
        return distinct, self.tally(codes, len(distinct))

    def sorted_with_tails(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(values)
        return values[order], np.append(0, self.values[order[::-1]].cumsum())

    def column_sums(self, matrix: Any) -> np.ndarray:
        return self.values @ matrix

    def resample(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        order = np.lexsort((values, labels))
        positions = (np.arange(len(order)) + 0.5) / len(order) * self.values.sum()
        return order[self.take(order).rows_at(positions)]

    def rows_at(self, positions: np.ndarray) -> np.ndarray:
        """Find the row at each position, where the rows' weights are laid end to end."""
        return np.searchsorted(self.values.cumsum(), positions, "right").clip(max=len(self.values) - 1)


class _Frequencies(_Weighted):
    """Each row stands for a whole number of cases, as if it were repeated."""

    dtype = np.int64
    repeats_rows = True

    def quantiles(self, values: np.ndarray, shares: np.ndarray) -> np.ndarray:
        order = np.argsort(values)
        return self.take(order).quantiles_of_runs(values[order], np.array([0, len(values)]), shares)[:, 0]

    def sample(self, row_count: int, most: int) -> tuple[np.ndarray, SampleWeights]:
        cases, _ = UNWEIGHTED.sample(int(self.values.sum()), most)
        return self.rows_at(cases), UNWEIGHTED

    def thin(self, row_count: int, most: int) -> tuple[np.ndarray, SampleWeights]:
        cases, _ = UNWEIGHTED.thin(int(self.values.sum()), most)
        return self.rows_at(cases), UNWEIGHTED


class _RealWeights(_Weighted):
    """Each row is one case, scaled by a real weight."""

    dtype = np.float64
    is_whole = False

    def quantiles(self, values: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Return, for each share, the least value that has that share of the weight at or below it."""
        return np.quantile(values, shares, weights=self.values, method="inverted_cdf")

    def quantiles_of_runs(self, values: np.ndarray, bounds: np.ndarray, shares: np.ndarray) -> np.ndarray:
        runs = (slice(*ends) for ends in pairwise(bounds.tolist()))
        return np.transpose(
            [self.take(run).quantiles(values[run], shares) if run.start < run.stop else 0 * shares for run in runs]
        )

    def as_cases(self) -> SampleWeights:
        return UNWEIGHTED

    def case_weights(self) -> np.ndarray:
        return self.values

    def tally_of_squares(self, codes: np.ndarray, tally: np.ndarray) -> np.ndarray:
        return self.sums(codes, self.values, len(tally))

    def degrees_of_freedom(self, row_count: int) -> float:
        return self.values.sum() - self.values @ self.values / self.values.sum()

    def for_inference(self) -> "_RealWeights":
        if not len(self.values):
            return self
        shares = self.values / self.values.sum()
        return _RealWeights(shares / (shares @ shares))

    def effective_size(self) -> float:
        return self.for_inference().values.sum().item()


def are_sums_of_weights(tallies: np.ndarray) -> bool:
    """Tell whether a model's stored tallies come from real weights, and so do not say how many cases there were."""
    return tallies.dtype.kind == "f"

"""The values that one column can be turned to while the rest of a query is held, and what each adds to the scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.data.cells import number_text
from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.diagnostics.ranking import sample_rows
from nbgui.engine.explain.density_curves import visible_span
from nbgui.engine.explain.explanation import Explanation
from nbgui.engine.likelihoods.common.base import Status, TermScores
from nbgui.engine.likelihoods.common.descriptions import Curves
from nbgui.engine.model import Model, add_term
from nbgui.engine.problem import Problem
from nbgui.progress import SILENT, Progress

_MOST_ROWS = 5_000
_FEWEST_STEPS = 60  # a power of ten then cuts a range into 60 to 600


@dataclass(frozen=True, eq=False)
class FeatureSweep:
    """A likelihood of one column of categories or numbers."""

    term_index: int  # among the model's likelihoods
    column: str
    choices: Sequence[str] = ()
    curves: Curves | None = None  # None for categories
    span: tuple[float, float] = (0.0, 0.0)  # of the training values, less far outliers
    step: float = 1.0
    whole: bool = False
    middle: float = 0.0

    def numbers(self) -> np.ndarray:
        """Tidy numbers across the span."""
        return multiples(*self.span, self.step)

    def tidy(self, value: float) -> str:
        """The nearest tidy number. A column that never reaches 0 or less is not taken there."""
        assert self.curves is not None
        least = self.curves.span[0]
        found = float(snapped(np.array(value), self.step))
        return number_text(least if found <= 0 <= least else found)


def power_below(size: float) -> float:
    return 10.0 ** math.floor(math.log10(max(size, 1e-290)))


def snapped(values: np.ndarray, step: float) -> np.ndarray:
    """To multiples of a power of ten. Dividing gives 0.3 where multiplying would give 0.30000000000000004."""
    return (np.round(values / step) / np.round(1 / step) if step < 1 else np.round(values / step) * step) + 0.0


def multiples(low: float, high: float, step: float) -> np.ndarray:
    """Those from ``low`` to ``high``; just the ends, if there are none."""
    found = np.unique(snapped(np.linspace(low, high, int((high - low) / step * 2) + 2), step))
    inside = found[(found >= low) & (found <= high)]
    return inside if len(inside) else np.array([low, high])


def sweeps_of(model: Model, problem: Problem | None, progress: Progress = SILENT) -> list[FeatureSweep]:
    """Texts, shared counts and constant columns have none."""
    rows, sweeps = sample_rows(len(problem) if problem else 0, _MOST_ROWS), []
    for (index, likelihood), _ in progress.each(list(enumerate(model.likelihoods))):
        field = likelihood.form()[0]
        if field.takes == "choice" and field.choices:
            sweeps.append(FeatureSweep(index, field.column, field.choices))
        elif field.takes == "number" and (curves := likelihood.describe().curves) is not None:
            values = problem.table[field.column].take(rows).numbers if problem else np.zeros(0)
            sweeps.append(_number_sweep(index, field.column, curves, values[np.isfinite(values)]))
    return sweeps


def _number_sweep(index: int, name: str, curves: Curves, values: np.ndarray) -> FeatureSweep:
    low, high = visible_span(values) if len(values) else curves.span
    near = values[(values >= low) & (values <= high)]
    span = (float(near.min()), float(near.max())) if len(near) and np.ptp(near) else curves.span
    whole = curves.discrete or (len(values) > 0 and np.array_equal(values, np.round(values)))
    step = max(power_below((span[1] - span[0]) / _FEWEST_STEPS), float(whole))
    middle = float(np.median(values)) if len(values) else (span[0] + span[1]) / 2
    return FeatureSweep(index, name, (), curves, span, step, whole, float(snapped(np.array(middle), step)))


def typed_cells(name: str, texts: Sequence[str]) -> Column:
    """Clean texts, each read as a query's field is."""
    spellings, index = Column.typed(name, "").spellings, dict[str, int]()
    assert spellings is not None
    codes = np.array([index.setdefault(text, len(index)) for text in texts], dtype=np.int32)
    return Column(name, codes, replace(spellings, labels=tuple(index)))


def added_by(model: Model, index: int, *columns: Column) -> TermScores:
    """What one likelihood adds to each class for each row: capped and weighted."""
    (scores,) = replace(model, likelihoods=model.likelihoods[index : index + 1]).terms(Table(columns))
    added = np.zeros_like(scores.log)
    add_term(added, scores.log, float(model.weights[index]))
    return TermScores(added, scores.status)


def swept(model: Model, sweep: FeatureSweep, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers that lie inside the support, and (numbers, classes) of what they add."""
    added, status = added_by(model, sweep.term_index, Column(sweep.column, numbers))
    return numbers[status == Status.USED], added[status == Status.USED]


def held_without_each(explanation: Explanation) -> np.ndarray:
    """(terms, classes): the scores with one term left out. Subtracting it would fail where it is −∞."""
    nothing = np.zeros(len(explanation.log_joint))
    added = np.array([nothing, *(term.weighted() for term in explanation.terms), nothing])
    with np.errstate(over="ignore"):
        return explanation.model.log_priors + added.cumsum(axis=0)[:-2] + added[::-1].cumsum(axis=0)[::-1][2:]


def number_in(explanation: Explanation, sweep: FeatureSweep) -> float | None:
    """The query's number for a dial, unless it is skipped."""
    term = explanation.terms[sweep.term_index]
    return float(term.cells[0].numbers[0]) if term.used else None

"""A fitted model, and the one place where its terms are summed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import NameIndex, Table
from nbgui.engine.likelihoods.common.base import Likelihood, TermScores
from nbgui.engine.likelihoods.common.descriptions import Caveat, Field
from nbgui.engine.tuning.weights import capped
from nbgui.wording import names


@dataclass(frozen=True, eq=False)
class Model:
    target: str
    classes: tuple[str, ...]
    class_counts: np.ndarray
    priors: np.ndarray
    prior_rule: str  # "rows", "equal" or "own"
    likelihoods: tuple[Likelihood, ...]
    kinds: tuple[str, ...]  # each likelihood's spec, as the command line takes it
    weights: np.ndarray  # one for each likelihood
    ignored: tuple[str, ...]
    notes: tuple[str, ...]
    cap: float | None = None  # in a tuned model, how far a term may fall below the best class's

    @cached_property
    def log_priors(self) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.priors)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that the model reads."""
        return tuple(name for likelihood in self.likelihoods for name in likelihood.columns)

    @cached_property
    def known_names(self) -> NameIndex:
        return NameIndex((*self.columns, *self.ignored, self.target))

    @cached_property
    def form(self) -> tuple[Field, ...]:
        return tuple(field for likelihood in self.likelihoods for field in likelihood.form())

    def prior_fractions(self) -> tuple[str, ...] | None:
        if self.prior_rule == "rows":
            total = self.class_counts.sum()
            return tuple(f"{count}/{total}" for count in self.class_counts)
        if self.prior_rule == "equal":
            return tuple(f"{int(prior > 0)}/{np.count_nonzero(self.priors)}" for prior in self.priors)
        return None

    def disclosures(self) -> list[str]:
        """For someone who shares the model without its rows."""
        kept: dict[str, list[str]] = {}
        for likelihood in self.likelihoods:
            kept.setdefault(likelihood.discloses, []).extend(likelihood.columns)
        return [f"The model itself holds {what} of {names(columns, 4)}." for what, columns in kept.items() if what]

    def caveat_text(self, caveat: Caveat) -> str:
        if not caveat.labels:
            return f"{caveat.text[0].upper()}{caveat.text[1:]}."
        noun = "Class" if len(caveat.labels) == 1 else "Classes"
        return f"{noun} {names([self.classes[label] for label in caveat.labels], 4)}: {caveat.text}."

    def align(self, table: Table) -> tuple[Table, list[str]]:
        """The model's columns, found in ``table`` by name; and the names of the absent ones, which are left blank."""
        found = {self.known_names.get(column.name): column for column in table.columns}
        found |= {column.name: column for column in table.columns}  # an exact name wins
        absent = [name for name in self.columns if name not in found]
        columns = (found[n].renamed(n) if n in found else Column.blank(n, len(table)) for n in self.columns)
        return Table(tuple(columns)), absent

    def terms(self, aligned: Table) -> Iterator[TermScores]:
        """Each likelihood's scores: capped, but not yet weighted."""
        for likelihood in self.likelihoods:
            log, status = likelihood.score(columns_of(likelihood, aligned))
            yield TermScores(capped(log, self.cap), status)

    @property
    def tuned(self) -> bool:
        return self.cap is not None

    def weight_of(self, likelihood: Likelihood) -> float:
        """1 for one that is only being tried."""
        return float(self.weights[self.likelihoods.index(likelihood)]) if likelihood in self.likelihoods else 1.0

    def start_sum(self, rows: int) -> np.ndarray:
        """(rows, classes) log priors, laid out class by class like the scores."""
        return np.repeat(self.log_priors[:, None], rows, axis=1).T


def columns_of(likelihood: Likelihood, table: Table) -> list[Column]:
    return [table[name] for name in likelihood.columns]


def add_term(log_joint: np.ndarray, log: np.ndarray, weight: float) -> None:
    """Add weight · log in place; 0 · ln 0 is 0."""
    if weight:
        with np.errstate(over="ignore"):
            log_joint += log if weight == 1 else weight * log

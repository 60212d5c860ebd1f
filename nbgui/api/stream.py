"""What ``partial_fit`` keeps between calls."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.api.batches import Batch
from nbgui.data.coding import extended
from nbgui.data.column import Column
from nbgui.data.repairs.respelling import appended
from nbgui.data.table import Table
from nbgui.data.value_format import with_conventions
from nbgui.engine.inputs import InputFormat
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.model import Model
from nbgui.engine.problem import Problem
from nbgui.engine.running_sums import RunningSums, require_merging
from nbgui.engine.settings import Settings
from nbgui.engine.training import fit
from nbgui.errors import NbguiError
from nbgui.wording import names

ROWS_KEPT = 20_000


@dataclass(frozen=True, eq=False)
class Stream:
    """The rows or sums of all parts so far. The first rows are kept, since kinds cannot be guessed from a few."""

    target: str
    features: tuple[str, ...]
    kept: Batch | None = None
    sums: RunningSums | None = None
    settings: Settings | None = None  # with every kind settled
    formats: tuple[InputFormat, ...] = ()
    is_matrix: bool = False  # the features are one sparse matrix of counts

    def plus(self, batch: Batch) -> tuple["Stream", Problem]:
        """Add a batch. Return the new stream, and the problem to pass to its ``model``."""
        if odd := {*self.features} ^ {*batch.features}:
            raise NbguiError(f"Every part needs the same columns, but only some have {names(sorted(odd))}.")
        batch = self._like_the_first(batch)
        if self.kept is not None:
            batch = _joined(self.kept, batch)
        if self.sums is None and batch.matrix is None and len(batch.table) <= ROWS_KEPT:
            problem = batch.problem(is_part=True)
            require_merging(problem)
            return replace(self, kept=batch), problem
        return self._summed(batch)

    def without_rows(self) -> "Stream":
        """Return the stream with sums in the place of any kept rows, and with no row's number in it."""
        try:
            summed = self if self.kept is None else self._summed(self.kept)[0]
        except NbguiError:  # after a fit with kinds that do not merge
            return replace(self, kept=None)
        formats = tuple(each.for_sharing() for each in summed.formats)
        return replace(summed, sums=summed.sums and summed.sums.for_sharing(), formats=formats)

    def model(self, last: Problem) -> Model | None:
        """Build the model of all parts so far, or return None until there are two classes."""
        if len((self.sums or last).classes) < 2:
            return None
        return fit(last) if self.sums is None else replace(self.sums.model(last), formats=self.formats)

    def _like_the_first(self, batch: Batch) -> Batch:
        """Give a batch the first one's order of columns and name for the target."""
        own = {column.name: column for column in batch.table.columns}
        if batch.target in own and batch.target != self.target:
            own[self.target] = own.pop(batch.target).renamed(self.target)
        columns = (own[name] for name in dict.fromkeys([*self.features, *own]) if name in own)
        return replace(batch, table=Table(tuple(columns)), target=self.target)

    def _summed(self, batch: Batch) -> tuple["Stream", Problem]:
        """Add a batch to the running sums, fixing every column's kind. Return the stream and the batch's problem."""
        if self.settings is not None:
            kinds = {
                n: spec for n, spec in self.settings.columns.items() if spec != KINDS["frequency"] or n in self.features
            }
            batch = replace(
                batch,
                table=with_conventions(batch.table, self.formats) if batch.is_repaired else batch.table,
                settings=replace(
                    self.settings, columns=kinds | dict.fromkeys(filter(None, [batch.weights]), KINDS["frequency"])
                ),
            )
        problem = batch.problem(is_part=True)
        kinds = {column.name: term.spec for term in problem.terms for column in term.columns}
        sums = (self.sums or RunningSums()).plus(problem)
        formats = self.formats or problem.formats
        settings = batch.settings.with_columns(kinds)
        return Stream(self.target, self.features, None, sums, settings, formats, batch.matrix is not None), problem


def _joined(first: Batch, second: Batch) -> Batch:
    """Concatenate two batches. If only one has sample weights, the other's rows count once."""
    weighted = second if second.weights or not first.weights else first

    def column_of(batch: Batch, name: str) -> Column:
        return (
            Column(name, np.ones(len(batch.table))) if name == weighted.weights != batch.weights else batch.table[name]
        )

    join = appended if first.is_repaired else extended
    columns = (join(column_of(first, name), column_of(second, name)) for name in weighted.table.names)
    return replace(weighted, table=Table(tuple(columns)), view=None)

"""A term that looks two columns up together. It uses only the likelihood interface."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.common.base import Likelihood, Spec, Status, count_by_class, look_up
from nbgui.engine.likelihoods.common.descriptions import CountTable, Description, Field, Working
from nbgui.project.format.schema import SCHEMA, stored


@dataclass(frozen=True)
class Pair(Spec):
    kind = "pair"
    title = "Pair"
    summary = "Count two columns together."
    reads = "levels"
    shared = True

    def fit(self, columns, training):
        (first, across), (second, down) = (column.categories() for column in columns)
        cells = np.where((first >= 0) & (second >= 0), first * len(down) + second, -1)
        counts = count_by_class(cells, len(across) * len(down), training)
        return FittedPair(tuple(column.name for column in columns), across, down, counts, training.smoothing.alpha)


@dataclass(frozen=True, eq=False)
class FittedPair(Likelihood):
    across: tuple[str, ...]
    down: tuple[str, ...]
    counts: np.ndarray
    alpha: float

    @cached_property
    def table(self):
        return CountTable.of([f"{a} and {b}" for a in self.across for b in self.down], self.counts, self.alpha)

    def _levels(self, columns):
        for column, levels in zip(columns, (self.across, self.down), strict=True):
            codes, spellings = column.coded
            yield np.array([*(levels.index(text) if text in levels else -1 for text in spellings.labels), -1])[codes]

    def _cells(self, columns):
        first, second = self._levels(columns)
        return np.where((first >= 0) & (second >= 0), first * len(self.down) + second, -1)

    def statuses(self, columns, scores=None):
        return {
            column.name: np.where(found >= 0, Status.USED, np.where(column.missing, Status.MISSING, Status.UNSEEN))
            for column, found in zip(columns, self._levels(columns), strict=True)
        }

    def score(self, columns):
        return look_up(self.table.log_probabilities, self._cells(columns), np.maximum(*self.statuses(columns).values()))

    def describe(self):
        return Description(Pair.title, self.table)

    def form(self):
        return Field(self.columns[0], "choice", self.across), Field(self.columns[1], "choice", self.down)

    def working(self, columns):
        cell = int(self._cells(columns)[0])
        return Working(self.table.fractions(cell), cell)

    def rows_behind(self, columns, level=None):
        return self._cells(columns) >= 0 if level is None else self._cells(columns) == level


def register_pair(monkeypatch):
    monkeypatch.setitem(KINDS, "pair", Pair())
    monkeypatch.setitem(SCHEMA, "pair", stored(FittedPair, "columns chosen remark across down counts alpha"))

"""A table, a target and settings, checked against each other and ready to learn from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.counting import Frequencies, are_weights, sample_cases
from nbgui.engine.decision.rule import DecisionRule
from nbgui.engine.folds import split_cases, stratified_folds
from nbgui.engine.inputs import InputFormat
from nbgui.engine.likelihoods.common.base import Spec, Training
from nbgui.engine.likelihoods.frequency import Frequency, read_frequencies
from nbgui.engine.settings import Settings
from nbgui.engine.text.vectors import WordVectors
from nbgui.errors import NbguiError
from nbgui.wording import counted, names, quoted, rounded

MOST_CLASSES = 1_000


@dataclass(frozen=True, eq=False)
class TermSpec:
    """A term that is yet to be fitted. Two terms may read the same column."""

    spec: Spec
    columns: tuple[Column, ...]


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a class, with every column's kind settled."""

    target: str
    classes: tuple[str, ...]
    terms: tuple[TermSpec, ...]
    training: Training
    settings: Settings
    notes: tuple[str, ...] = ()
    frequency: str = ""  # the column that the training's frequencies come from

    def __len__(self) -> int:
        return len(self.training.labels)

    @cached_property
    def table(self) -> Table:
        return Table(tuple({column.name: column for term in self.terms for column in term.columns}.values()))

    @cached_property
    def fitted_terms(self) -> list[TermSpec]:
        """One for each of the model's likelihoods."""
        return [term for term in self.terms if term.spec.reads != "nothing"]

    @cached_property
    def used(self) -> dict[str, Spec]:
        """The columns that are not ignored, each with the kind of the first term that reads it."""
        used: dict[str, Spec] = {}
        for term in self.fitted_terms:
            for column in term.columns:
                used.setdefault(column.name, term.spec)
        return used

    @cached_property
    def formats(self) -> tuple[InputFormat, ...]:
        return tuple(InputFormat.of(self.table[name], spec.reads == "numbers") for name, spec in self.used.items())

    def columns_read_as(self, reads: str) -> list[Column]:
        return [self.table[name] for name, spec in self.used.items() if spec.reads == reads]

    def table_rows(self, rows: np.ndarray) -> np.ndarray:
        """Where these rows stand in the user's table."""
        return rows if self.training.rows is None else self.training.rows[rows]

    def ruled(self, rule: DecisionRule) -> "Problem":
        return replace(self, settings=replace(self.settings, rule=rule))

    def take(self, rows: np.ndarray) -> "Problem":
        table = self.table.take(rows)
        terms = tuple(TermSpec(term.spec, tuple(table[c.name] for c in term.columns)) for term in self.terms)
        return replace(self, terms=terms, training=self.training.take(rows))

    def recounted(self, rows: np.ndarray, frequencies: Frequencies) -> "Problem":
        """Some rows, which may repeat, with other frequencies."""
        return replace(self.take(rows), training=self.training.recounted(rows, frequencies))

    def sample(self, most: int) -> "Problem":
        """A row for each case of a repeatable sample. Weights stay with their rows."""
        return self.recounted(*sample_cases(len(self), self.training.frequencies, most))

    def dealt(
        self, deal: Callable[[np.ndarray], np.ndarray], shares: Mapping[int, float], seed: int = 0
    ) -> "DealtProblem":
        """``deal`` gives folds for labels, of about these ``shares``. Rows are split, so that each lies in one fold."""
        labels, frequencies = self.training.labels, self.training.frequencies
        if frequencies is None or are_weights(frequencies):
            return DealtProblem(self, deal(labels))
        split = split_cases(labels, frequencies, deal, shares, seed)
        return DealtProblem(self.recounted(split.rows, split.frequencies), split.folds)

    def in_folds(self, folds: int, seed: int = 0) -> "DealtProblem":
        shares = dict.fromkeys(range(folds), 1 / folds)
        return self.dealt(lambda labels: stratified_folds(labels, folds, seed), shares, seed)


class DealtProblem(NamedTuple):
    problem: Problem
    folds: np.ndarray  # for each of its rows


def make_problem(table: Table, target: str, settings: Settings, kept_vectors: Sequence[WordVectors] = ()) -> Problem:
    """Check the target and the settings against the table."""
    target_column = table[target]
    settings = replace(settings, columns={table.index.require(name): spec for name, spec in settings.columns.items()})
    labels, classes = class_labels(target_column, settings)
    notes, frequencies, learned = [], None, labels >= 0
    if unlabelled := int(np.count_nonzero(~learned)):
        rows = counted(unlabelled, "row has", "rows have")
        notes.append(f"{rows} no {quoted(target_column.name)} and cannot be learned from.")
    if (counter := _frequency_column(table, target_column, settings)) is not None:
        frequencies = read_frequencies(counter, learned)
        notes.insert(0, frequency_note(counter.name, frequencies[learned], counter.name not in settings.columns))
        learned &= frequencies > 0
        labels = labels.copy()
        left, labels[learned] = np.unique(labels[learned], return_inverse=True)
        classes = tuple(classes[label] for label in left)
    _check_classes(target_column, classes)
    terms: dict[object, TermSpec] = {}
    for column in table.columns:
        if column is not target_column:
            spec = settings.spec_for(column)
            key = spec if spec.shared else column.name
            terms[key] = TermSpec(spec, (*terms[key].columns, column) if key in terms else (column,))
    training = Training(
        labels.astype(np.intp), len(classes), settings.smoothing, settings.variance, kept_vectors=kept_vectors
    )
    training = replace(training, frequencies=frequencies)
    frequency = "" if counter is None else counter.name
    problem = Problem(target_column.name, classes, tuple(terms.values()), training, settings, tuple(notes), frequency)
    settings.rule.decider(classes, np.ones(len(classes)))  # refuses an unknown class before any work is done
    return problem if learned.all() else problem.take(np.flatnonzero(learned))


def _frequency_column(table: Table, target_column: Column, settings: Settings) -> Column | None:
    found = [c for c in table.columns if c is not target_column and isinstance(settings.spec_for(c), Frequency)]
    if len(found) > 1:
        both = names([column.name for column in found])
        raise NbguiError(f"Only one column can hold the frequencies, not {both}. Give the others another kind.")
    return found[0] if found else None


def frequency_note(name: str, frequencies: np.ndarray, guessed: bool) -> str:
    rows, cases = counted(len(frequencies), "row"), frequencies.sum().item()
    what = (
        f"weights, which add up to {rounded(cases)}"
        if are_weights(frequencies)
        else f"frequencies: the {rows} stand for {counted(cases, 'case')}"
    )
    return f"{quoted(name)} is read as {what}.{' If it describes the rows instead, give it a kind.' * guessed}"


def class_labels(target_column: Column, settings: Settings) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each row's class (-1 for none) and the classes. The option ``case=keep`` applies to the target too."""
    spec = settings.columns.get(target_column.name)
    return target_column.categories(spec is not None and spec.keeps_case)


def _check_classes(target_column: Column, classes: tuple[str, ...]) -> None:
    if len(classes) < 2:
        found = f"only one class, {quoted(classes[0])}" if classes else "no class at all"
        raise NbguiError(
            f"The target {quoted(target_column.name)} has {found}, so there is nothing to tell apart. "
            "Choose a target with at least two classes, or add rows of another class."
        )
    if len(classes) > MOST_CLASSES:
        raise NbguiError(
            f"The target {quoted(target_column.name)} has {len(classes):,} classes, and the limit is {MOST_CLASSES:,}. "
            "Choose a column of categories as the target."
        )

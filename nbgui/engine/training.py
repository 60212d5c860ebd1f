"""From a table and settings to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.likelihoods.base import Likelihood, Spec, Training
from nbgui.engine.model import Model
from nbgui.engine.priors import class_priors
from nbgui.engine.settings import Settings
from nbgui.errors import NbguiError
from nbgui.progress import SILENT, Progress
from nbgui.wording import counted, listed, quoted

MOST_CLASSES = 1_000


@dataclass(frozen=True, eq=False)
class Group:
    """The columns that one likelihood reads."""

    spec: Spec
    columns: tuple[Column, ...]


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a class, with every column's kind settled."""

    target: str
    classes: tuple[str, ...]
    groups: tuple[Group, ...]
    training: Training
    settings: Settings
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.training.labels)

    @cached_property
    def table(self) -> Table:
        return Table(tuple(column for group in self.groups for column in group.columns))

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where these rows stand in the user's table."""
        return rows if self.training.rows is None else self.training.rows[rows]

    def take(self, rows: np.ndarray) -> "Problem":
        groups = tuple(Group(g.spec, tuple(column.take(rows) for column in g.columns)) for g in self.groups)
        return replace(self, groups=groups, training=self.training.take(rows))


def pose(table: Table, target: str, settings: Settings) -> Problem:
    """Check the target and the settings against the table."""
    outcome = table[target]
    settings = replace(settings, columns={table.index.require(name): spec for name, spec in settings.columns.items()})
    labels, classes = class_labels(outcome, settings)
    _check_classes(outcome, classes)
    groups: dict[object, Group] = {}
    for column in table.columns:
        if column is not outcome:
            spec = settings.spec_for(column)
            key = spec if spec.shared else column.name
            groups[key] = Group(spec, (*groups[key].columns, column) if key in groups else (column,))
    training = Training(labels.astype(np.intp), len(classes), float(settings.alpha), settings.variance)
    problem = Problem(outcome.name, classes, tuple(groups.values()), training, settings)
    if unlabelled := int(np.count_nonzero(labels < 0)):
        note = f"{counted(unlabelled, 'row has', 'rows have')} no {quoted(outcome.name)} and cannot be learned from."
        problem = replace(problem.take(np.flatnonzero(labels >= 0)), notes=(note,))
    return problem


def class_labels(outcome: Column, settings: Settings) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each row's class (-1 for none) and the classes. The option ``case=keep`` applies to the target too."""
    return outcome.categories(keep_case=getattr(settings.columns.get(outcome.name), "case", "") == "keep")


def _check_classes(outcome: Column, classes: tuple[str, ...]) -> None:
    if len(classes) < 2:
        found = f"only one class, {quoted(classes[0])}" if classes else "no class at all"
        raise NbguiError(
            f"The target {quoted(outcome.name)} has {found}, so there is nothing to tell apart. "
            "Choose a target with at least two classes, or add rows of another class."
        )
    if len(classes) > MOST_CLASSES:
        raise NbguiError(
            f"The target {quoted(outcome.name)} has {len(classes):,} classes, and the limit is {MOST_CLASSES:,}. "
            "Choose a column of categories as the target."
        )


def fit(problem: Problem, progress: Progress = SILENT) -> Model:
    fitted = []
    for group, share in progress.each(problem.groups):
        share.report(0, f"Learning {group.columns[0].name}")
        fitted.append(group.spec.fit(group.columns, replace(problem.training, progress=share)))
    counts = np.bincount(problem.training.labels, minlength=len(problem.classes))
    model = assemble(problem, fitted, counts)
    return replace(model, notes=(*model.notes, *stray_notes(problem)))


def assemble(problem: Problem, fitted: Sequence[Likelihood | None], class_counts: np.ndarray) -> Model:
    """The model made of one fit for each of the problem's groups."""
    wanted = problem.settings.priors
    priors, notes = class_priors(problem.classes, class_counts, wanted)
    pairs = list(zip(problem.groups, fitted, strict=True))
    likelihoods = tuple(likelihood for likelihood in fitted if likelihood is not None)
    if not likelihoods:
        notes.append("No column is in use, so every prediction is just the priors. Give a column a kind.")
    return Model(
        target=problem.target,
        classes=problem.classes,
        class_counts=class_counts,
        priors=priors,
        prior_rule="rows" if wanted is None else "equal" if wanted == "equal" else "own",
        likelihoods=likelihoods,
        kinds=tuple(str(group.spec) for group, likelihood in pairs if likelihood is not None),
        weights=np.ones(len(likelihoods)),
        ignored=tuple(column.name for group, likelihood in pairs if likelihood is None for column in group.columns),
        notes=(*problem.notes, *notes),
    )


def stray_rows(column: Column) -> np.ndarray:
    """The cells that a kind for numbers passes over; none where it took the column as words after all."""
    rows = np.flatnonzero(column.strays)
    return rows if len(rows) and len(rows) <= np.isfinite(column.numbers).sum() else rows[:0]


def stray_notes(problem: Problem) -> list[str]:
    notes = []
    for column in (column for group in problem.groups if group.spec.reads == "numbers" for column in group.columns):
        if len(rows := stray_rows(column)):
            notes.append(
                f"{quoted(column.name)} was learned without {counted(len(rows), 'cell')} with no finite number, "
                f"in {'row' if len(rows) == 1 else 'rows'} {listed((problem.places(rows) + 1).tolist())}."
            )
    return notes


def train(table: Table, target: str, settings: Settings, progress: Progress = SILENT) -> Model:
    return fit(pose(table, target, settings), progress)

"""Which rows are held out."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbgui.data.table import Table
from nbgui.engine.folds import stratified_folds
from nbgui.engine.problem import Problem
from nbgui.errors import NbguiError
from nbgui.wording import counted, names

Method = Literal["folds", "holdout", "leave-one-out", "test"]
NEVER_TESTED = -1
_MOST_FOLDS = 10_000


@dataclass(frozen=True)
class ValidationPlan:
    method: Method = "folds"
    folds: int = 10
    holdout: float = 0.25
    seed: int = 0
    test: Table | None = None
    test_name: str = ""
    test_notes: tuple[str, ...] = ()  # on how that file was read

    def __post_init__(self) -> None:
        if not 2 <= self.folds <= _MOST_FOLDS:
            raise NbguiError(f"The number of folds must be from 2 to {_MOST_FOLDS:,}, not {self.folds}.")
        if not 0 < self.holdout < 1:
            raise NbguiError(f"The share held out must lie between 0 and 1, such as 0.25, not {self.holdout:g}.")
        if not 0 <= self.seed < 2**32:
            raise NbguiError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {self.seed}.")

    def __str__(self) -> str:
        return {
            "folds": f"{self.folds}-fold cross-validation, seed {self.seed}",
            "holdout": f"{self.holdout * 100:.4g}% held out, seed {self.seed}",
            "leave-one-out": "leave-one-out",
            "test": f"test file {self.test_name}",
        }[self.method]

    def tests_like(self, other: "ValidationPlan") -> bool:
        """Fields that the method does not read may differ."""
        return str(self) == str(other) and self.test is other.test

    def split(self, problem: Problem) -> tuple[np.ndarray, list[str]]:
        """The fold that tests each row, and notes. A fold's model learns from all the other rows."""
        labels = problem.training.labels
        if self.method == "test":
            return np.full(len(labels), NEVER_TESTED), list(self.test_notes)
        if self.method == "holdout":
            return self._hold_out(labels)
        if self.method == "folds":
            folds = stratified_folds(labels, self.folds, self.seed)
            return folds, self._fold_notes(problem, int(folds.max()) + 1)
        if len(labels) > _MOST_FOLDS:
            raise NbguiError(
                f"Leave-one-out would train {len(labels):,} models, and the limit is {_MOST_FOLDS:,}. "
                "With so many rows, 10 folds tell as much."
            )
        return np.arange(len(labels)), []

    def _fold_notes(self, problem: Problem, dealt: int) -> list[str]:
        counts = np.bincount(problem.training.labels)
        if counts.max() < self.folds:
            instead = "each row is left out in turn" if counts.max() < 2 else f"{dealt} folds are used"
            return [f"No class has {self.folds} rows, so {instead}."]
        if small := [problem.classes[label] for label in np.flatnonzero(counts < self.folds)]:
            return [f"With fewer rows than folds, {names(small, 4)} cannot be tested in every fold."]
        return []

    def _hold_out(self, labels: np.ndarray) -> tuple[np.ndarray, list[str]]:
        from sklearn.model_selection import train_test_split

        if np.ceil(self.holdout * len(labels)) >= len(labels):
            raise NbguiError(f"That leaves none of the {counted(len(labels), 'row')} to learn from. Hold out less.")
        folds, notes = np.full(len(labels), NEVER_TESTED), []
        rows, options = np.arange(len(labels)), {"test_size": self.holdout, "random_state": self.seed}
        try:
            with warnings.catch_warnings(action="ignore"):
                _, tested = train_test_split(rows, stratify=labels, **options)
        except ValueError:
            _, tested = train_test_split(rows, **options)
            notes.append("There are too few rows to share every class evenly, so the held-out rows are drawn freely.")
        folds[tested] = 0
        return folds, notes

"""The three types of model, each fitted to some of a problem's rows and scored on the others."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from nbgui.engine.column_limit import within_limit
from nbgui.engine.fitting import fit_terms, found_kinds
from nbgui.engine.folds import NEVER_TESTED, first_tested_time, row_losses
from nbgui.engine.model import Model
from nbgui.engine.model_types import HeldOutScore, ModelType
from nbgui.engine.problem import Problem, SplitProblem
from nbgui.engine.sample_weights import SampleWeights
from nbgui.engine.tuning.findings import TuningFindings
from nbgui.engine.tuning.linking import with_links
from nbgui.engine.tuning.tune import Weighing, weighed
from nbgui.messages import tr
from nbgui.progress import Progress

_FOLDS = 4
_MOST_IN_FOLDS = 2_000  # cases; with more, one fold tells enough
_SAMPLE = (40_000, 200_000)  # rows; the more, the rarer the smaller classes are
_WANTED_IN_SMALLER_CLASSES = 2_000

_TRYING = {
    ModelType.TEXTBOOK: tr("Trying the textbook model"),
    ModelType.TUNED: tr("Trying the tuned model"),
    ModelType.LINKED: tr("Trying the linked model"),
}


class Contest:
    """This scores types of model on held-out folds of a problem. Each fit is made once, when it is first needed."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.cases = problem.training.sample_weights.as_cases().count(len(problem))
        trial, folds = trial_folds(problem)
        rounds = [_Round(trial, learned, tested) for learned, tested in folds]
        self._rounds = rounds[: _FOLDS if self.cases <= _MOST_IN_FOLDS else 1]

    @property
    def folds(self) -> Sequence[int]:
        """These number the folds that can be tested. There are none if no rows can be held out."""
        return range(len(self._rounds))

    def score(self, model_type: ModelType, folds: Sequence[int], progress: Progress) -> HeldOutScore:
        """Return a type's mean log loss and accuracy over some folds."""
        for fold, share in progress.named(_TRYING[model_type]).each(folds):
            self._rounds[fold].test(model_type, share)
        weights = self._weights(folds)
        correct = np.concatenate([self._rounds[fold].correct[model_type] for fold in folds])
        return HeldOutScore(weights.mean(self._losses(model_type, folds)), weights.mean(correct))

    def standard_error(self, one: ModelType, other: ModelType, folds: Sequence[int]) -> float:
        """Return the standard error of the gap between the log losses of two types that have been scored."""
        gaps = self._losses(one, folds) - self._losses(other, folds)
        weights = self._weights(folds)
        return math.sqrt(weights.mean((gaps - weights.mean(gaps)) ** 2) / self.tested_cases(folds))

    def tested_cases(self, folds: Sequence[int]) -> int:
        """Count the cases that some folds test."""
        tested = (self._rounds[fold].tested for fold in folds)
        return sum(int(each.training.class_cases.sum()) for each in tested)

    def findings(self, model_type: ModelType) -> TuningFindings | None:
        """Return what a type that has been scored found without the first fold."""
        return self._rounds[0].findings.get(model_type)

    def _losses(self, model_type: ModelType, folds: Sequence[int]) -> np.ndarray:
        """Return a model type's loss on each held-out row of these folds."""
        return np.concatenate([self._rounds[fold].losses[model_type] for fold in folds])

    def _weights(self, folds: Sequence[int]) -> SampleWeights:
        """Return the sample weights of the held-out rows of these folds."""
        tested = (self._rounds[fold].tested for fold in folds)
        return SampleWeights.of(np.concatenate([each.training.sample_weights.per_row(len(each)) for each in tested]))


class _Round:
    """One fold, with what each type of model scored on it after learning from the other rows."""

    def __init__(self, problem: Problem, learned_rows: np.ndarray, tested_rows: np.ndarray) -> None:
        self._problem, self._learned_rows, self._tested_rows = problem, learned_rows, tested_rows
        self._weighing: Weighing | None = None
        self._columns: tuple[str, ...] = ()  # those that tuning selected, under a limit
        self.losses: dict[ModelType, np.ndarray] = {}
        self.correct: dict[ModelType, np.ndarray] = {}
        self.findings: dict[ModelType, TuningFindings] = {}

    @cached_property
    def _learned(self) -> Problem:
        """These are the rows that this round's models are trained on."""
        return self._problem.take(self._learned_rows).in_periods()

    @cached_property
    def tested(self) -> Problem:
        """These are the rows that this round holds out."""
        return self._problem.take(self._tested_rows)

    def test(self, model_type: ModelType, progress: Progress) -> None:
        """Fit a type of model and score it, unless that has been done."""
        if model_type not in self.losses:
            posterior = self._fit(model_type, progress).posterior(self.tested.table)
            labels = self.tested.training.labels
            self.losses[model_type] = row_losses(posterior, labels)
            self.correct[model_type] = posterior.winners == labels

    def _fit(self, model_type: ModelType, progress: Progress) -> Model:
        """Fit a type of model. The tuned and the linked one share their columns, kinds and their first weights."""
        problem = self._learned.as_type(model_type)
        if model_type is ModelType.TEXTBOOK:
            return fit_terms(within_limit(problem, progress.part(0, 0))[0], progress)
        if self._weighing is None:
            problem, self._columns = within_limit(problem, progress.part(0, 0))
            self._weighing = weighed(fit_terms(problem, progress.part(0, 0.6)), problem, progress.part(0.6, 0.9))
            progress = progress.part(0.9, 1)
        elif self._columns:
            problem = problem.with_only(self._columns)
        model, _, links = with_links(self._weighing, problem, progress)
        self.findings[model_type] = TuningFindings(found_kinds(self._weighing.model, problem), tuple(links))
        return model


def trial_folds(problem: Problem) -> tuple[Problem, list[tuple[np.ndarray, np.ndarray]]]:
    """Return the problem as trials use it, with the learned and the tested rows of each fold that can be tested."""
    # Weights are learned under the classes' shares, and other priors would blur every type's loss alike.
    by_shares = replace(problem, settings=replace(problem.settings, priors=None), is_trial=True)
    split = _split(_sample(by_shares))
    numbers = np.unique(split.folds[split.folds != NEVER_TESTED]).tolist()
    folds = ((np.flatnonzero(split.folds != number), _testable_rows(split, number)) for number in numbers)
    return split.problem, [(learned, tested) for learned, tested in folds if len(tested)]


def _sample(problem: Problem) -> Problem:
    """Return the problem or, if it is long, a sample that still holds enough rows of the smaller classes."""
    counts = problem.training.class_cases
    smaller_share = max(counts.sum() - counts.max(), 1) / counts.sum()
    most = int(np.clip(_WANTED_IN_SMALLER_CLASSES / smaller_share, *_SAMPLE))
    return problem.sample(most) if len(problem) > most else problem


def _split(problem: Problem) -> SplitProblem:
    """Split the rows into folds that keep groups together or, where they are tested by time, hold out the latest."""
    if problem.times is not None:
        times = problem.times[problem.table_rows(np.arange(len(problem)))]
        dated = np.isfinite(times)
        if dated.any() and np.ptp(times[dated]):
            first = first_tested_time(times[dated], problem.training.sample_weights.take(dated), 1 / _FOLDS)
            return SplitProblem(problem, np.where(times >= first, 0, NEVER_TESTED))
    return problem.in_folds(_FOLDS)


def _testable_rows(split: SplitProblem, fold: int) -> np.ndarray:
    """Return a fold's rows whose class the other rows have. The rest would cost every type the same."""
    training = split.problem.training
    learned = training.take(split.folds != fold).class_counts > 0
    return np.flatnonzero((split.folds == fold) & learned[training.labels] & (learned.sum() > 1))

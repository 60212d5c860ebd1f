"""Choosing the simplest type of model that does as well as the best, on rows that none of them saw."""

from collections.abc import Callable

import numpy as np

from nbgui.engine.folds import row_losses
from nbgui.engine.model import Model
from nbgui.engine.model_types import HeldOutScore, ModelChoice, ModelType
from nbgui.engine.prediction import predict
from nbgui.engine.problem import Problem
from nbgui.notes import info_kind
from nbgui.progress import Progress

_FEWEST_ROWS = 100
_MARGIN = 1.01
_LEAST_NATS = 30.0

_FEW_ROWS = info_kind("too-few-rows-to-choose", "With under {least} rows, the textbook model is the safest.")
_SIMPLEST = info_kind("simplest-good-model", "It is the simplest model that did as well as the best on unseen rows.")


def choose_model(problem: Problem, fit: Callable[[Problem, Progress], Model], progress: Progress) -> ModelChoice:
    """Fit each type of model on three quarters of the rows, and compare their log losses on the rest."""
    if len(problem) < _FEWEST_ROWS:
        return ModelChoice(ModelType.TEXTBOOK, _FEW_ROWS(least=_FEWEST_ROWS))
    split, folds = problem.in_folds(4)
    learned, tested = split.take(np.flatnonzero(folds > 0)), split.take(np.flatnonzero(folds == 0))
    labels = tested.training.labels
    scores = {}
    for model_type, share in progress.each(list(ModelType)):
        model = fit(learned.as_type(model_type), share)
        posterior = predict(model.without_steps, tested.table).posterior
        correct = posterior.log_probabilities.argmax(axis=1) == labels
        scores[model_type] = HeldOutScore(float(row_losses(posterior, labels).mean()), float(correct.mean()))
    best = min(score.log_loss for score in scores.values())
    enough = max(best * _MARGIN, best + _LEAST_NATS / len(problem))
    chosen = next(model_type for model_type, score in scores.items() if score.log_loss <= enough)
    return ModelChoice(chosen, _SIMPLEST(), scores, len(tested))

"""Folds and log loss, shared by the automatic choice of kinds, tuning and evaluation."""

import math
import warnings

import numpy as np

from nbgui.engine.posterior import Posterior

LARGEST_LOSS = -math.log(1e-15)
INNER_FOLDS = 5


def stratified_folds(labels: np.ndarray, folds: int, seed: int = 0) -> np.ndarray:
    """Each row's fold, as scikit-learn's shuffled ``StratifiedKFold`` deals them.

    Where it refuses, because no class has so many rows, there are fewer folds, or one for each row.
    """
    from sklearn.model_selection import StratifiedKFold

    folds = min(folds, int(np.bincount(labels).max()))
    if folds < 2:
        return np.arange(len(labels))
    numbers = np.empty(len(labels), dtype=np.intp)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        for number, (_, held_out) in enumerate(
            StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels)
        ):
            numbers[held_out] = number
    return numbers


def log_shares(labels: np.ndarray, classes: int) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log(np.bincount(labels, minlength=classes) / len(labels))


def row_losses(posterior: Posterior, labels: np.ndarray) -> np.ndarray:
    """−ln of the posterior of each row's class. An undecided row, or the label -1, costs the most that any can."""
    losses = np.minimum(-posterior.log_probabilities[np.arange(len(labels)), labels], LARGEST_LOSS)
    return np.where(labels < 0, LARGEST_LOSS, losses)

"""How well each column separates the classes on its own."""

import numpy as np

from nbgui.engine.model import Model
from nbgui.engine.training import Problem
from nbgui.engine.verdicts import Verdicts
from nbgui.progress import SILENT, Progress

_MOST_ROWS = 20_000
_MOST_CELLS = 50_000_000  # rows × columns × classes scored, over all columns
_FEWEST_ROWS = 500


def sample_rows(rows: int, most: int) -> np.ndarray:
    """All the rows, or a fixed random choice of ``most``."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def separation(model: Model, problem: Problem, progress: Progress = SILENT) -> np.ndarray:
    """For each likelihood, how far it alone lifts the mean probability of a row's own class from chance (0) to 1.

    On unsmoothed categories this is Goodman and Kruskal's tau.
    """
    affordable = _MOST_CELLS // max(len(model.likelihoods) * len(model.classes), 1)
    rows = sample_rows(len(problem), min(max(affordable, _FEWEST_ROWS), _MOST_ROWS))
    labels = problem.training.labels[rows]
    shares = model.class_counts / model.class_counts.sum()
    chance = shares[labels].mean()
    lifts: list[float] = []
    for scores in model.terms(problem.table.take(rows)):
        progress.report(len(lifts) / len(model.likelihoods), "Ranking the columns")
        posterior = Verdicts(scores.log + np.log(shares), shares).posterior
        lifts.append((posterior[np.arange(len(rows)), labels].mean() - chance) / (1 - chance))
    return np.clip(lifts, 0, 1)

"""Weka's treatment of numbers, which is no setting here, so that its figures are at least recognised."""

import numpy as np

from nbgui.engine.problem import Problem


def step_probabilities(problem: Problem, column: str, value: float) -> np.ndarray:
    """(classes,): the area under each class's bell curve over the step that holds ``value``.

    A step is the mean gap between the column's distinct numbers, and all numbers are rounded to steps first.
    """
    from scipy.special import ndtr

    known = np.flatnonzero(np.isfinite(problem.table[column].numbers))
    numbers, training = problem.table[column].numbers[known], problem.training.take(known)
    step = np.ptp(numbers) / (len(np.unique(numbers)) - 1)
    steps = np.rint(numbers / step)
    means = training.sums(steps) / training.class_counts
    variances = training.sums((steps - means[training.labels]) ** 2) / training.class_counts
    deviations = np.maximum(np.sqrt(variances), 1 / 6)
    distances = np.abs(np.rint(value / step) - means)
    return ndtr((0.5 - distances) / deviations) - ndtr((-0.5 - distances) / deviations)

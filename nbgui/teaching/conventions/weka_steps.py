"""Weka's treatment of numbers, which is no setting here, so that its figures are at least recognised."""

import numpy as np

from nbgui.engine.problem import Problem


def step_probabilities(problem: Problem, column: str, value: float) -> np.ndarray:
    """(classes,): the area under each class's bell curve over the step that holds ``value``.

    A step is the mean gap between the column's distinct numbers, and all numbers are rounded to steps first.
    """
    from scipy.special import ndtr

    numbers, classes = problem.table[column].numbers, len(problem.classes)
    known = np.isfinite(numbers)
    numbers, labels = numbers[known], problem.training.labels[known]
    step = np.ptp(numbers) / (len(np.unique(numbers)) - 1)
    steps, counts = np.rint(numbers / step), np.bincount(labels, minlength=classes)
    means = np.bincount(labels, steps, classes) / counts
    deviations = np.maximum(np.sqrt(np.bincount(labels, (steps - means[labels]) ** 2, classes) / counts), 1 / 6)
    distances = np.abs(np.rint(value / step) - means)
    return ndtr((0.5 - distances) / deviations) - ndtr((-0.5 - distances) / deviations)

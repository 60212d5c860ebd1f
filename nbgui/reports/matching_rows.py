"""The sentence on the training rows that hold a whole query."""

import numpy as np

from nbgui.engine.explain.explanation import Explanation
from nbgui.engine.likelihoods.common.base import Status
from nbgui.engine.problem import Problem
from nbgui.messages import tr, tr_plural
from nbgui.wording import listed


def matches_line(explanation: Explanation, problem: Problem, rows: np.ndarray) -> str:
    """Say how many training rows of each class hold the whole query."""
    if all(term.status == Status.MISSING for term in explanation.terms):
        return tr("No value is given yet, so the answer is just the priors.")
    if not len(rows):
        return tr(
            "No training row matches the whole query. That is why the model multiplies one factor for each column."
        )
    counts = problem.training.take(rows).class_counts
    shown = range(len(counts)) if len(counts) <= 4 else np.flatnonzero(counts)
    by_class = listed(
        [
            tr("{number} of class {class_name:quoted}", number=counts[label], class_name=problem.classes[label])
            for label in shown
        ]
    )
    total = counts.sum().item()
    if explanation.model.frequency:
        return tr_plural(
            "{count} training case matches the whole query: {classes}.",
            "{count} training cases match the whole query: {classes}.",
            total,
            classes=by_class,
        )
    return tr_plural(
        "{count} training row matches the whole query: {classes}.",
        "{count} training rows match the whole query: {classes}.",
        total,
        classes=by_class,
    )

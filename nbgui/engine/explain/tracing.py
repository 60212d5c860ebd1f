"""From a model's numbers back to the training rows."""

import numpy as np

from nbgui.data import cells
from nbgui.data.column import Column
from nbgui.engine.explain.explanation import Explanation
from nbgui.engine.likelihoods.choices import OptionIndex
from nbgui.engine.likelihoods.common.base import Likelihood
from nbgui.engine.model import columns_of
from nbgui.engine.problem import Problem


def rows_behind(
    problem: Problem, likelihood: Likelihood | None, label: int | None, level: int | None, absent: bool = False
) -> np.ndarray:
    """The problem's rows behind a count or a parameter of one class or all; without a likelihood, behind a prior.

    ``absent`` asks for those that the level's no counts.
    """
    labels = problem.training.labels
    in_class = np.ones(len(labels), dtype=bool) if label is None else labels == label
    if likelihood is None:
        return np.flatnonzero(in_class)
    columns = columns_of(likelihood, problem.table)
    counted, at_level = likelihood.rows_behind(columns), likelihood.rows_behind(columns, level)
    borrowed = not (in_class & counted).any()
    return np.flatnonzero((counted & ~at_level if absent else at_level) & (in_class | borrowed))


def exact_matches(problem: Problem, explanation: Explanation) -> np.ndarray:
    """The problem's rows that hold every value given in the query."""
    rows = np.arange(len(problem))
    for cell in explanation.query.columns:
        if len(rows) and (explanation.uses(cell.name) or not cell.missing[0]):
            column = problem.table[cell.name]
            rows = rows[_same(column if len(rows) == len(column) else column.take(rows), cell, explanation)]
    return rows


def _same(column: Column, cell: Column, explanation: Explanation) -> np.ndarray:
    model = explanation.model
    if model.fields[cell.name].takes == "number":
        return column.numbers == cell.numbers[0]
    if (field := model.fields[cell.name]).takes == "ticks":
        index, (codes, spellings) = OptionIndex(tuple(field.choices)), column.coded
        asked = index.match(cell.coded[1])[cell.coded[0][0]]
        return (index.match(spellings) == asked).all(axis=1)[codes] & ~column.missing
    for term in (explanation.terms[index] for index in model.readers[cell.name]):
        if len(term.cells) == 1 and term.working.level is not None:
            return term.likelihood.rows_behind([column], term.working.level)
    codes, spellings = column.coded
    wanted = cells.equivalent(cell.text(0))
    return np.array([*(key == wanted for key in spellings.equivalents), False])[codes] & explanation.uses(cell.name)

"""The training rows behind a number."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from nbgui.data.table import Table
from nbgui.engine.explain.tracing import rows_behind
from nbgui.engine.likelihoods.common.base import Likelihood
from nbgui.engine.model import Model
from nbgui.engine.problem import Problem
from nbgui.messages import tr, tr_plural
from nbgui.progress import Progress
from nbgui.project.state import GivenState, TableState
from nbgui.project.trained import Trained
from nbgui.reports.data_tables import class_of_spelling, rows_grid, with_excerpts
from nbgui.reports.grid import Grid
from nbgui.reports.model_tables import description_grid, priors_grid
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import ElidedLabel, column, label, row
from nbgui.ui.widgets.fitted_view import measured_rows
from nbgui.ui.widgets.grid_model import EMPTY
from nbgui.ui.widgets.grid_view import GridView
from nbgui.wording import joined


def shown_rows(
    trained: Trained, rows: np.ndarray, first: Sequence[str] = (), excerpt: Callable[[str], str] | None = None
) -> Grid:
    """These rows of the problem. The columns ``first`` lead, with the target."""
    problem = trained.require_problem()
    table = problem.source
    leading = dict.fromkeys(filter(None, (problem.target, *first, problem.frequency, *table.names)))
    ordered = Table(tuple(table[name] for name in leading))
    labels = class_of_spelling(table[problem.target], problem.classes)
    grid = rows_grid(ordered, problem.table_rows(rows), problem.target, labels)
    return with_excerpts(grid, 1, excerpt) if excerpt else grid


def count_of_rows(problem: Problem, rows: np.ndarray) -> str:
    count = tr_plural("{count} row", "{count} rows", len(rows))
    if not problem.frequency:
        return count
    cases = tr_plural("{count} case", "{count} cases", problem.training.take(rows).cases)
    return f"{cases} ({count})"


def _condition(column: str, relation: str, level: str, absent: bool) -> str:
    """Say what is true of the rows that one line of a count table counts or, with ``absent``, does not count."""
    if relation == "holding":
        if absent:
            return tr("{column} does not contain {word}", column=column, word=level)
        return tr("{column} contains {word}", column=column, word=level)
    if relation == "answering":
        if absent:
            return tr("{column} does not have the answer {answer}", column=column, answer=level)
        return tr("{column} has the answer {answer}", column=column, answer=level)
    if relation == "count some":
        return f"{level} {'=' if absent else '>'} 0"
    if relation == "is" and not absent:
        return tr("{column} is {value}", column=column, value=level)
    return f"{column} {'≠' if absent else '='} {level}"


def trace_words(
    model: Model, likelihood: Likelihood | None, label: int | None, level: int | None, absent: bool = False
) -> tuple[str, Callable[[str], str] | None]:
    """What the rows behind a number have in common; and for a word, how to cut a text down to its place."""
    conditions = [] if label is None else [f"{model.target} = {model.classes[label]}"]
    excerpt = None
    if likelihood is not None:
        description = likelihood.describe()
        counts, words = description.counts, description.words
        if level is None or counts is None:
            conditions.append(tr("{column} has a value", column=likelihood.name))
        elif phrase := likelihood.level_phrase(level):
            conditions.append(phrase)
        else:
            conditions.append(_condition(likelihood.name, counts.relation, counts.levels[level], absent))
            excerpt = partial(words.cleaning.excerpt, run=counts.levels[level]) if words and not absent else None
    return joined(conditions, 0) if conditions else tr("All training rows"), excerpt


class RowsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.count, self.caption = label(role="strong"), ElidedLabel(role="muted")
        self.view = GridView(session, tr("Training rows"))
        self.setLayout(column(row(8, self.count, (self.caption, 1), spacing=5), (self.view, 1), spacing=2))

    def show_rows(
        self,
        trained: Trained,
        find: Callable[[], np.ndarray],
        caption: str,
        first: Sequence[str] = (),
        excerpt: Callable[[str], str] | None = None,
    ) -> None:
        """``find`` gives rows of the problem, and runs in a job. The columns ``first`` lead, with the target."""
        if not isinstance(trained.state, TableState):
            self._session.jobs.drop(self, "rows")
            self._show((EMPTY, tr("No rows"), trained.state.why_no_rows))
            return

        def work(progress: Progress) -> tuple[Grid, str, str]:
            found = find()
            grid = shown_rows(trained, found, first, excerpt)
            for line, _ in progress.each(measured_rows(grid) if excerpt else []):
                grid.row(line)  # excerpts are slow to cut, and are remembered
            return grid, count_of_rows(trained.require_problem(), found), caption

        self._session.jobs.start(self, "rows", work, self._show)

    def _show(self, found: tuple[Grid, str, str]) -> None:
        self.view.show_grid(found[0])
        self.count.setText(found[1])
        self.caption.setText(found[2])

    def trace(
        self,
        trained: Trained,
        likelihood: Likelihood | None,
        label: int | None,
        level: int | None,
        absent: bool = False,
    ) -> None:
        """Show the rows behind a prior (no likelihood), a parameter or total (no level), or a count."""
        if isinstance(trained.state, GivenState):
            model = trained.model
            grid = description_grid(model, likelihood.describe(), "fractions") if likelihood else priors_grid(model)
            self._show(
                (grid, tr("No rows"), tr("This number was given, in the table below. Change it on the Model page."))
            )
            return
        problem, (caption, excerpt) = trained.problem, trace_words(trained.model, likelihood, label, level, absent)

        def find() -> np.ndarray:
            assert problem is not None
            return rows_behind(problem, likelihood, label, level, absent)

        if label is None and level is None:
            caption = " · ".join([caption, tr("Click any number above to see only the rows that it came from.")])
        self.show_rows(trained, find, caption, likelihood.columns if likelihood else (), excerpt)

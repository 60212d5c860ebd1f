"""Tested rows, beside the calculation of the model that had not seen them."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QAbstractItemView, QWidget

from nbgui.engine.explain.explanation import Explanation, explain_row
from nbgui.evaluation.metrics import Metrics
from nbgui.evaluation.runs import Run
from nbgui.progress import Progress
from nbgui.project.trained import Trained
from nbgui.reports.grid import Grid
from nbgui.reports.scores import cell_title, tested_grid
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import ElidedLabel, button, card, column, row, split
from nbgui.ui.widgets.explanation_panel import ExplanationPanel
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notices import messages_for
from nbgui.wording import counted


class Mistakes(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Run, Metrics] | None = None
        self._rows = np.arange(0)
        self.cell: tuple[int, int] | None = None  # of the confusion matrix; None for all mistakes
        self.title, self.source = ElidedLabel(role="strong"), ElidedLabel(role="small")
        self._all = button("All mistakes", self._show_all, role="link")
        self.table, self.panel = GridView(session, "Tested rows", whole_rows=True), ExplanationPanel(session)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.moved.connect(self._explain)
        listing = card(row((self.title, 1), self._all), (self.table, 1), self.source, spacing=2, margin=9)
        self.setLayout(column(split((listing, 3), (self.panel, 5), across=True)))

    def show_scores(self, run: Run, scores: Metrics) -> None:
        if self._shown is not None and self._shown[1].held_out.classes != scores.held_out.classes:
            self.cell = None
        self._shown, cell, table = (run, scores), self.cell, run.plan.test or run.state.table
        assert table is not None

        def work(progress: Progress) -> tuple[np.ndarray, Grid]:
            rows = scores.rows_in(cell)
            return rows, tested_grid(scores, table, rows)

        self._rows = np.arange(0)
        self._session.jobs.drop(self, "explain")
        self._session.jobs.start(self, "list", work, partial(self._list, scores))

    def _show_all(self) -> None:
        assert self._shown is not None
        self.cell = None
        self.show_scores(*self._shown)

    def _list(self, scores: Metrics, found: tuple[np.ndarray, Grid]) -> None:
        self._rows, grid = found
        title = f"{counted(scores.accuracy.whole - scores.accuracy.part, 'mistake')}, the surest first"
        if self.cell is not None:
            title = cell_title(scores, *self.cell)
        self.title.setText(title)
        self._all.setVisible(self.cell is not None)
        self.table.show_grid(grid)
        self.panel.setVisible(grid.length > 0)
        self.source.setText("")
        if grid.length:
            self.table.go_to(0)
            self._explain(0, 0)

    def _explain(self, line: int, _: int) -> None:
        if self._shown is None or line >= len(self._rows):
            return
        run, scores = self._shown
        held_out, table = scores.held_out, run.plan.test or run.state.table
        fold, index = int(held_out.tested_in[self._rows[line]]), int(held_out.table_rows[self._rows[line]])
        assert table is not None

        def work(progress: Progress) -> tuple[Trained, Explanation]:
            model, problem = held_out.fold_model(fold, progress)
            return Trained(run.state, model, problem), explain_row(model, table, index).worked_out()

        def show(found: tuple[Trained, Explanation]) -> None:
            self.panel.show_explanation(*found, messages_for(found[1].verdict_notes()), index + 1)
            learned = counted(found[0].model.class_counts.sum().item(), f"other {found[0].model.unit}")
            self.source.setText(f"Row {index + 1:,} was scored by model {fold + 1}, learned from {learned}.")

        self._session.jobs.start(self, "explain", work, show, title="Training the fold's model")

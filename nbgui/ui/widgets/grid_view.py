"""Shows a grid: sorts numbers as numbers, copies to a spreadsheet and exports."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QHeaderView, QMenu, QWidget

from nbgui.messages import tr
from nbgui.reports.grid import Grid
from nbgui.ui.shell import exports
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.fitted_view import FittedView
from nbgui.ui.widgets.grid_model import Index
from nbgui.wording import MARKUPS


class GridView(FittedView):
    """Rows in its signals and methods are the grid's own, however the view is sorted."""

    picked = Signal(int, int)  # a click, or Enter or Space, on a cell
    picked_by_key = Signal(int, int)
    moved = Signal(int, int)  # the current cell changed
    menu_opening = Signal(QMenu)
    typing_ended = Signal()

    def __init__(
        self,
        session: Session,
        name: str,
        *,
        sortable: bool = True,
        whole_rows: bool = False,
        stretch: int | None = None,
    ) -> None:
        super().__init__(stretch)
        self._session, self._whole_rows = session, whole_rows
        self._sorted: tuple[int, bool] | None = None
        self._spare = 0
        self.paste: Callable[[], object] | None = None
        self.exporter: Callable[[], object] | None = None  # for a table that knows its cells' types
        self.letter_keys: dict[str, Callable[[], object]] = {}
        self.holds_selection_in: int | None = None  # a click in this column acts on all the selected rows
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        if whole_rows:
            self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        rows.hide()
        for header in (rows, columns):
            header.setHighlightSections(False)
        # Selecting a whole column asks Python about each of a million rows.
        columns.sectionPressed.disconnect()
        columns.sectionEntered.disconnect()
        if sortable:
            columns.sectionClicked.connect(self._cycle_sort)
        self.clicked.connect(lambda index: self.picked.emit(self.cells.source(index.row()), index.column()))

    @property
    def typing(self) -> bool:
        """Rows must not move meanwhile, or the text would be lost or reach another row."""
        return self.state() == QAbstractItemView.State.EditingState

    def show_grid(self, grid: Grid, spare: int = 0) -> None:
        """The last ``spare`` lines are for typing into, and are not exported."""
        self._spare, scrolled = spare, self.verticalScrollBar().value()
        keeps_place = list(grid.headers) == list(self.grid.headers) and abs(grid.length - self.grid.length) < 100
        if list(grid.headers) != list(self.grid.headers):
            self._sorted = None
        kept = self.cells.order if self._sorted and grid.length == self.grid.length else None
        self.cells.show(grid, kept)
        self.verticalHeader().setVisible(grid.row_numbers is not None)
        self._lay_out()
        self.sort_by(self._sorted)
        self.verticalScrollBar().setValue(scrolled if keeps_place else 0)

    def sort_by(self, wanted: tuple[int, bool] | None) -> None:
        """A column and whether it descends; None for the grid's own order."""
        self._sorted, grid, header = wanted, self.grid, self.horizontalHeader()
        header.setSortIndicatorShown(wanted is not None)
        if wanted is None:
            self._session.jobs.drop(self, "sort")
            self._reorder(None)
            return
        header.setSortIndicator(wanted[0], Qt.SortOrder.DescendingOrder if wanted[1] else Qt.SortOrder.AscendingOrder)
        self._session.jobs.start(self, "sort", lambda _: grid.order(*wanted), self._take_order)

    def _take_order(self, order: np.ndarray) -> None:
        if not self.typing:
            self._reorder(order)

    def _reorder(self, order: np.ndarray | None) -> None:
        # Where a line stands for a thing that other widgets show, the selection stays with that thing.
        follows = self._whole_rows and order is not self.cells.order and self.currentIndex().isValid()
        kept = (self._selected_sources(), self.cells.source(self.currentIndex().row())) if follows else None
        self.cells.order = order
        if kept is not None:
            self._select(*kept)
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def _select(self, rows: np.ndarray, current: int) -> None:
        """Without a signal, since the same rows stay selected."""
        selection, cells, flags = QItemSelection(), self.cells, QItemSelectionModel.SelectionFlag
        lines = np.sort(rows) if cells.order is None else np.flatnonzero(np.isin(cells.order, rows))
        # Neighbours make one range, so that a whole table stays quick to select and to paint.
        for block in np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1) if len(lines) else ():
            selection.select(cells.index(int(block[0]), 0), cells.index(int(block[-1]), cells.columnCount() - 1))
        with QSignalBlocker(model := self.selectionModel()):
            model.setCurrentIndex(cells.index(self._line_of(current), self.currentIndex().column()), flags.NoUpdate)
            model.select(selection, flags.ClearAndSelect)

    def _line_of(self, row: int) -> int:
        return row if self.cells.order is None else int(np.flatnonzero(self.cells.order == row)[0])

    def _cycle_sort(self, column: int) -> None:
        if not self._whole_rows:
            self.clearSelection()
        following = {(column, False): (column, True), (column, True): None}
        self.sort_by(following.get(self._sorted, (column, False)))  # type: ignore[arg-type]

    def _selected(self, rows: bool) -> np.ndarray:
        spans = [(r.top(), r.bottom()) if rows else (r.left(), r.right()) for r in self.selectionModel().selection()]  # type: ignore[attr-defined]
        chosen = np.zeros(self.grid.length if rows else len(self.grid.headers), dtype=bool)
        for first, last in spans:
            chosen[first : last + 1] = True
        return np.flatnonzero(chosen)

    def _selected_sources(self) -> np.ndarray:
        lines = self._selected(rows=True)
        return lines if self.cells.order is None else self.cells.order[lines]

    def selected_rows(self) -> list[int]:
        return self._selected_sources().tolist()

    def selected_columns(self) -> list[int]:
        return self._selected(rows=False).tolist()

    def selected_cells(self) -> dict[int, np.ndarray]:
        """The selected rows of each column that has any."""
        spans: dict[int, list[np.ndarray]] = {}
        for block in self.selectionModel().selection():  # type: ignore[attr-defined]
            lines = np.arange(block.top(), block.bottom() + 1)
            for column in range(block.left(), block.right() + 1):
                spans.setdefault(column, []).append(lines if self.cells.order is None else self.cells.order[lines])
        return {column: np.concatenate(parts) for column, parts in spans.items()}

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """As in a spreadsheet, Enter goes down."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)
        self.sort_by(self._sorted)
        self.typing_ended.emit()

    def go_to(self, row: int, column: int = 0) -> None:
        self.setCurrentIndex(self.cells.index(self._line_of(row), column))
        if self._whole_rows:  # or a Ctrl key that is still held, as for Undo, would add the line to the others
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().select(self.currentIndex(), flags.ClearAndSelect | flags.Rows)

    def edit_cell(self, row: int, column: int) -> None:
        if self.cells.editable(row, column) and not self.typing:
            self.go_to(row, column)
            self.edit(self.currentIndex())

    def below_current(self) -> QPoint:
        return self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())

    def shown_rows(self) -> np.ndarray:
        order = np.arange(self.grid.length) if self.cells.order is None else self.cells.order
        return order[: len(order) - self._spare]

    def as_shown(self) -> Grid:
        return self.grid.part(self.shown_rows())

    def copy(self) -> None:
        """The selected cells; with their headers if there are several. With no selection, the whole table."""
        rows, columns = self._selected_sources(), self.selected_columns()
        exports.copy_grid(self._session, self.grid.part(rows, columns) if len(rows) else self.as_shown())

    def copy_as(self, markup: str, whole: bool = False) -> None:
        """The selected block, or else the whole table: one cell or line is selected by merely clicking."""
        rows, columns = self._selected_sources(), self.selected_columns()
        grid = self.as_shown() if whole or len(rows) < 2 else self.grid.part(rows, columns)
        exports.copy_grid_as(self._session, grid, markup, self.accessibleName())

    def offer_markups(self, menu: QMenu, whole: bool = False) -> QMenu:
        for markup, title in MARKUPS.items():
            menu.addAction(title, partial(self.copy_as, markup, whole))
        return menu

    def export(self) -> None:
        exports.export_grid(self, self._session, self.as_shown(), self.accessibleName())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.moved.emit(self.cells.source(current.row()), current.column())

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        clicked = isinstance(event, QMouseEvent) and not event.modifiers()
        if clicked and index.column() == self.holds_selection_in and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif (run := self.letter_keys.get(event.text().lower())) is not None:
            run()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and current.isValid():
            if not self.typing:
                for signal in (self.picked, self.picked_by_key):
                    signal.emit(self.cells.source(current.row()), current.column())
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        link = index.isValid() and self.cells.cell(index.row(), index.column()).link
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if link else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.menu_opening.emit(menu)
        menu.addSeparator()
        menu.addAction(tr("&Copy"), self.copy)
        menu.addAction(tr("Copy &whole table"), lambda: exports.copy_grid(self._session, self.as_shown()))
        self.offer_markups(menu.addMenu(tr("Copy &as")))
        menu.addAction(tr("&Export table…"), self.exporter or self.export)
        menu.popup(event.globalPos())

"""The table itself, to search, sort and edit. A blank last line takes a new row."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from nbgui.data import editing
from nbgui.data.io.read import read_cells
from nbgui.data.search import rows_holding
from nbgui.data.table import Table
from nbgui.errors import NbguiError
from nbgui.project.edits import rekeyed, with_renamed_column, with_table
from nbgui.reports.data_tables import rows_grid
from nbgui.reports.grid import Cell, Grid
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import ElidedLabel, button, column, label, row, search_box
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.restyle import sized
from nbgui.wording import counted, shortened


class RowsEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._table = Table(())
        self._target: str | None = None
        self._labels: Mapping[str, int] = {}
        self._found: np.ndarray | None = None  # the rows that the search leaves
        self.search, self._hint = search_box("Find in the rows", self._find), ElidedLabel(role="small")
        sized(self.search.setMaximumWidth, 160)
        self.view = GridView(session, "Rows")
        self.view.cells.editable = lambda line, index: True
        self.view.cells.edited.connect(lambda line, index, text: self._write(line, index, [[text]]))
        self.view.picked_by_key.connect(self.view.edit_cell)
        self.view.typing_ended.connect(self._find)
        self.view.menu_opening.connect(self._add_actions)
        self.view.horizontalHeader().sectionDoubleClicked.connect(self._ask_name)
        self.view.paste = self.paste
        clearing = QShortcut(QKeySequence.StandardKey.Delete, self.view, context=Qt.ShortcutContext.WidgetShortcut)
        clearing.activated.connect(self.clear_cells)
        add_row = button("Row", self._start_row, "plus", "quiet", "Add a row")
        add_column = button(
            "Column", lambda: self.add_column(len(self._table.columns)), "plus", "quiet", "Add a column"
        )
        heading = row(8, label("Rows", "heading"), (self._hint, 1), add_row, add_column, self.search)
        self.setLayout(column(heading, (self.view, 1), spacing=4))

    def show_table(self, table: Table, target: str | None, labels: Mapping[str, int] | None = None) -> None:
        """Without ``labels``, the classes' colours stay as they were."""
        if len(table) != len(self._table):
            self._found = None
        self._table, self._target, self._labels = table, target, self._labels if labels is None else labels
        self._fill(self._found)
        self._find()

    def _find(self) -> None:
        if wanted := self.search.text().strip():
            self._session.jobs.start(self, "find", partial(rows_holding, self._table, wanted), self._take_found)
        else:
            self._session.jobs.drop(self, "find")
            if self._found is not None:
                self._fill(None)

    def _take_found(self, found: np.ndarray) -> None:
        if not self.view.typing:
            self._fill(found)

    def _fill(self, found: np.ndarray | None) -> None:
        self._found = found
        grid = rows_grid(self._table, found, self._target, self._labels)
        advice = "Type in a cell to change it. Double-click a header to rename it. Right-click for more."
        self._hint.setText(advice if found is None else f"{counted(len(found), 'row')} found")
        self.view.show_grid(grid if found is not None else _with_blank_line(grid), spare=int(found is None))

    def _table_row(self, line: int) -> int:
        return line if self._found is None else int(self._found[line])

    def _selected_rows(self) -> list[int]:
        return [index for index in map(self._table_row, self.view.selected_rows()) if index < len(self._table)]

    def _edit(self, title: str, change: Callable[[Table], Table]) -> None:
        state = self._session.state
        if state is None or state.table is not self._table:  # an editor or a menu has outlived its table
            return
        try:
            self._session.change(title, with_table(state, change(self._table)))
        except NbguiError as error:
            self._session.complained.emit(str(error))

    def _write(self, line: int, index: int, block: list[list[str]]) -> None:
        first = self._table_row(line)
        self._edit("edit", lambda table: editing.with_cells(table, first, index, block))

    def paste(self) -> None:
        text, current = QGuiApplication.clipboard().text(), self.view.currentIndex()
        try:
            block = read_cells(text)
        except NbguiError as error:
            self._session.complained.emit(str(error))
            return
        if not block or not len(self._table) and len(block) > 1:  # noqa: RUF021
            self._session.command_wanted.emit("paste table")
        elif len(block) > 1 and (self._found is not None or self.view.cells.order is not None):
            self._session.complained.emit(
                "Several rows cannot be pasted into a sorted or searched table. Clear both first."
            )
        elif current.isValid():
            self._write(self.view.cells.source(current.row()), current.column(), block)

    def clear_cells(self) -> None:
        table, changed = self._table, {}
        for index, lines in self.view.selected_cells().items():
            rows = lines if self._found is None else self._found[lines]
            changed[table.names[index]] = editing.blanked(table.columns[index], rows[rows < len(table)])
        if changed:
            self._edit("clearing of cells", lambda table: editing.replacing_columns(table, changed))

    def _start_row(self) -> None:
        self.search.clear()
        self.view.setFocus()
        self.view.edit_cell(len(self._table), 0)

    def add_column(self, before: int) -> None:
        self._edit("new column", lambda table: editing.with_column(table, before))
        self.view.go_to(0, before)

    def remove_rows(self) -> None:
        if rows := self._selected_rows():
            self._edit("removal of rows", lambda table: editing.without_rows(table, rows))

    def remove_columns(self) -> None:
        names = [self._table.names[index] for index in self.view.selected_columns()]
        self._edit("removal of columns", lambda table: editing.without_columns(table, names))

    def _ask_name(self, index: int) -> None:
        self.view.sort_by(None)  # the first of the two clicks sorted
        old = self._table.names[index]
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename the column")
        dialog.setLabelText("Name")
        dialog.setTextValue(old)
        dialog.textValueSelected.connect(partial(self.rename, old))
        dialog.open()

    def rename(self, old: str, new: str) -> None:
        session = self._session
        assert session.state is not None
        try:
            session.change("renaming", with_renamed_column(session.state, old, new))
            session.ask(rekeyed(session.query, old, new.strip()))
        except NbguiError as error:
            session.complained.emit(str(error))

    def _add_actions(self, menu: QMenu) -> None:
        rows, indices = self._selected_rows(), self.view.selected_columns()
        if rows:
            menu.addAction("E&xplain this row", partial(self._explain, rows[0]))
            menu.addSeparator()
            insert = partial(self._edit, "new row", lambda table: editing.with_blank_rows(table, rows[0], 1))
            menu.addAction("&Insert a row above", insert)
            menu.addAction(f"&Remove {counted(len(rows), 'row')}", self.remove_rows)
        if indices:
            name = shortened(self._table.names[indices[0]], 24).replace("&", "&&")
            menu.addSeparator()
            menu.addAction("Insert a column to the &left", partial(self.add_column, indices[0]))
            menu.addAction(f"Re&name {name}…", partial(self._ask_name, indices[0]))
            menu.addAction(
                f"Re&move {name if len(indices) == 1 else counted(len(indices), 'column')}", self.remove_columns
            )
            menu.addSeparator()
            menu.addAction("&Paste", self.paste)

    def _explain(self, index: int) -> None:
        self._session.ask(self._table.row(index), index)
        self._session.page_wanted.emit("predict")


def _with_blank_line(grid: Grid) -> Grid:
    keys, last = grid.sort_keys, grid.length
    assert keys is not None

    def cell(line: int, index: int) -> Cell:
        return grid.cell(line, index) if line < last else Cell(tip="Type here to add a row")

    return Grid(grid.headers, last + 1, cell, {}, lambda index: np.append(keys(index), np.nan), lambda line: line + 1)

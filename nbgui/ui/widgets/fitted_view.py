"""A view of a grid that fits its columns and rows to their texts, and to the room that it has."""

import math

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

from nbgui.reports.grid import Grid
from nbgui.ui.widgets.cell_painter import CellPainter, one_line, wrapped
from nbgui.ui.widgets.grid_header import GridHeader
from nbgui.ui.widgets.grid_model import GridModel
from nbgui.ui.widgets.restyle import on_restyle, sized
from nbgui.ui.widgets.theme import px

_MEASURED_COLUMNS = 40
_MEASURED_CELLS = 600
_MOST_WRAPPED_ROWS = 400
_MOST_LINES = 3
_WIDEST_GAP = 300  # pixels; across more, the eye loses the line between a name and its numbers


def measured_rows(grid: Grid) -> list[int]:
    """Those that the columns' widths come from."""
    depth = _MEASURED_CELLS // max(min(len(grid.headers), _MEASURED_COLUMNS), 1)
    return sorted({*range(min(grid.length, depth)), *range(max(grid.length - 3, 0), grid.length)})


def _squeezed(widths: list[int], floors: list[int], room: int) -> list[int]:
    """Narrow the columns towards their floors, each in proportion, until they fit the room."""
    slack = [max(width - least, 0) for width, least in zip(widths, floors, strict=True)]
    share = min(max(sum(widths) - room, 0) / max(sum(slack), 1), 1)
    return [width - math.ceil(share * spare) for width, spare in zip(widths, slack, strict=True)]


class FittedView(QTableView):
    """``stretch`` is the column that takes up spare width, or gives way where there is too little."""

    def __init__(self, stretch: int | None) -> None:
        super().__init__()
        self._stretch = stretch
        self._widths: list[int] = []
        self._floors: list[int] = []  # what each column may be cut to, where the view is crowded
        self._tight: dict[int, int] = {}  # the columns of numbers, with their headers on two lines and brief cells
        self._most_height: int | None = None
        self._tall_rows: set[int] = set()
        self.widest_gap = _WIDEST_GAP if stretch == 0 else None  # the most spare width that ``stretch`` takes
        self.cells = GridModel(self)
        self.header = GridHeader(self.cells)
        self.setHorizontalHeader(self.header)
        self.setModel(self.cells)
        self.setItemDelegate(CellPainter(self.cells))
        rows = self.verticalHeader()
        rows.setMinimumSectionSize(1)  # a larger one would fix the rows at that height when the zoom passes it
        sized(rows.setDefaultSectionSize, 26)
        sized(self.header.setMinimumSectionSize, 16)
        on_restyle(self, "columns", lambda view: view._lay_out())  # last, since it needs those sizes
        self.horizontalScrollBar().rangeChanged.connect(self._follow_height)

    @property
    def grid(self) -> Grid:
        return self.cells.grid

    def _lay_out(self) -> None:
        self._widths, self._floors = self._measure()
        self._tight = {} if self._stretch is None else self._measure_numbers()
        self._fit_columns()
        self._follow_height()

    def widen(self, column: int, text: str) -> None:
        """Make room for a text that the column does not hold yet."""
        wanted = min(self.fontMetrics().horizontalAdvance(text) + px(38), px(220))
        self._widths[column] = max(self._widths[column], wanted)
        self._fit_columns()

    def fit_height(self, most: int = 100_000) -> None:
        """Keep the view as tall as its lines and any scroll bar below them."""
        self._most_height = most
        self._follow_height()

    def _follow_height(self, *_: int) -> None:
        if self._most_height is not None:
            bar = self.horizontalScrollBar()
            below = bar.sizeHint().height() if bar.maximum() else 0
            self.setFixedHeight(min(self.natural_height() + below, px(self._most_height)))

    def _measure(self) -> tuple[list[int], list[int]]:
        grid, metrics = self.grid, self.fontMetrics()
        columns = min(len(grid.headers), _MEASURED_COLUMNS)
        rows = measured_rows(grid)
        widths, narrowest, smallest = [], [], self.horizontalHeader().minimumSectionSize()
        for column in range(columns):
            is_class = column in grid.header_labels
            widest = metrics.horizontalAdvance(grid.headers[column][:60]) + px(
                20 if is_class or self.header.has_menus else 8
            )
            needed = px(170 if not is_class else 64 if widest < px(140) else 88)  # a long name takes two lines
            if is_class:
                needed = max(needed, min(self.header.longest_word(grid.headers[column]) + px(15), px(110)))
            widest = min(widest, px(170)) if is_class else widest
            for cell in (grid.cell(row, column) for row in rows):
                extra = (
                    100
                    if cell.stacks is not None
                    else 30
                    if cell.bar or cell.menu
                    else 20
                    if cell.label is not None
                    else 4
                )
                width = metrics.horizontalAdvance(one_line(cell.text)[:140]) + px(extra)
                widest = max(widest, width if cell.label is None else min(width, px(220)))
                needed = max(needed, width) if is_class or (cell.value is not None and cell.label is None) else needed
            widths.append(
                max(min(widest + px(18), px(780 if columns <= 3 or column in grid.sentences else 340)), smallest)
            )
            narrowest.append(min(needed + px(18), widths[-1]))
        return widths, narrowest

    def _measure_numbers(self) -> dict[int, int]:
        """Return the least width of each column of numbers that stands for no class."""
        grid, metrics = self.grid, self.fontMetrics()
        rows, widths = measured_rows(grid), {}
        for column in range(len(self._widths)):
            cells = [cell for row in rows if (cell := grid.cell(row, column)).text]
            is_numeric = all(cell.value is not None and cell.label is None and not cell.menu for cell in cells)
            if cells and is_numeric and column not in grid.header_labels:
                numbers = max(metrics.horizontalAdvance(cell.brief or cell.text) for cell in cells) + px(4)
                widths[column] = max(numbers, self.header.least_width(grid.headers[column])) + px(18)
        return widths

    def natural_width(self) -> int:
        return sum(self._widths) + px(110) * (len(self.grid.headers) - len(self._widths)) + px(14)

    def natural_height(self) -> int:
        return self.grid.length * self.verticalHeader().defaultSectionSize() + px(32)

    def set_hidden(self, columns: tuple[int, ...], is_hidden: bool) -> None:
        """Hide or show columns. The others share their room."""
        for column in columns:
            self.setColumnHidden(column, is_hidden)
        self._fit_columns()

    def _fit_columns(self) -> None:
        widths = [0 if self.isColumnHidden(column) else width for column, width in enumerate(self._widths)]
        if self._stretch is not None and widths and len(widths) == len(self.grid.headers):
            # Long names give way, each in proportion, before numbers are pushed out of sight.
            widths = _squeezed(widths, self._floors, self.viewport().width())
            tight = [self._tight.get(column, width) for column, width in enumerate(widths)]
            widths = _squeezed(widths, tight, self.viewport().width())
            least = min(widths[self._stretch], px(130), self.viewport().width() * 2 // 5)
            widths[self._stretch] = max(widths[self._stretch] + self.viewport().width() - sum(widths), least)
            if self._stretch and (excess := sum(widths) - self.viewport().width()) > 0:
                widths[0] = max(widths[0] - excess, min(widths[0], px(130)))
            if self.widest_gap is not None:
                widths[self._stretch] = min(widths[self._stretch], self._widths[self._stretch] + px(self.widest_gap))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        if self._stretch is not None:
            self._wrap_sentences()

    def _wrap_sentences(self) -> None:
        """Make each row as tall as its sentences need."""
        grid = self.grid
        metrics = self.fontMetrics()
        usual = self.verticalHeader().defaultSectionSize()
        heights = {row: usual for row in self._tall_rows if row < grid.length}
        for column in grid.sentences:
            room = QRect(0, 0, self.columnWidth(column) - px(17), 0)
            for row in range(min(grid.length, _MOST_WRAPPED_ROWS)):
                text = one_line(self.cells.cell(row, column).text)
                if metrics.horizontalAdvance(text) > room.width():
                    needed = wrapped(text, metrics, room).box.height()
                    heights[row] = max(min(needed, _MOST_LINES * metrics.lineSpacing()) + px(6), usual)
        self._tall_rows = {row for row, height in heights.items() if height > usual}
        for row, height in heights.items():
            self.setRowHeight(row, height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._stretch is not None:
            self._fit_columns()

"""A table that is counted by hand. Its rows close up to fit, and its class column never leaves the view."""

from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent

from nbgui.reports.grid import Grid
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.cell_painter import one_line
from nbgui.ui.widgets.fitted_view import measured_rows
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.theme import px

_LOWEST_ROW = 17
_SHORT_HEADER = 40
_LONG_TEXT = 150  # a wider column gives way before the others do


class CountingView(GridView):
    """A grid without a class column is shown as any other view would show it."""

    def __init__(self, session: Session, name: str, *, sortable: bool = True, row_height: int = 26) -> None:
        self._class_column: int | None = None
        self._snug: list[int] = []
        self._least: list[int] = []  # with the headers cut
        self._row_height = row_height
        super().__init__(session, name, sortable=sortable, stretch=0)
        self.horizontalScrollBar().valueChanged.connect(self._pin_class)

    def show_rows(self, grid: Grid, class_column: int | None) -> None:
        self._place_class(None)
        self._class_column = class_column
        modes = self.ScrollMode
        self.setHorizontalScrollMode(modes.ScrollPerPixel if class_column is None else modes.ScrollPerItem)
        self.show_grid(grid)

    def bring_into_view(self, name: str) -> None:
        """Scroll sideways until the column of this name can be read beside the class."""
        headers, bar = list(self.grid.headers), self.horizontalScrollBar()
        if self._class_column is None or name not in headers:
            return
        column = headers.index(name)
        self.updateGeometries()
        for position in range(bar.maximum() + 1):
            bar.setValue(position)
            if self.columnViewportPosition(column) + self.columnWidth(column) <= self.viewport().width():
                return

    def snug_width(self) -> int:
        """Return the least width in which the rows are whole, with their numbers and a scroll bar."""
        return sum(self._snug) + self.verticalHeader().sizeHint().width() + px(14)

    def natural_height(self) -> int:
        return self.grid.length * px(self._row_height) + px(32 if self._class_column is None else 42)

    def _lay_out(self) -> None:
        self._snug = self._measure_snugly(px(_LONG_TEXT))
        self._least = self._measure_snugly(px(_SHORT_HEADER))
        super()._lay_out()

    def _measure_snugly(self, longest_header: int) -> list[int]:
        if self._class_column is None:
            return []
        grid, font = self.grid, QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)  # as the rows that are counted
        of_cells = QFontMetrics(font)
        font.setPixelSize(px(12))
        of_headers, rows, widths = QFontMetrics(font), measured_rows(grid), []
        for column, header in enumerate(grid.headers):
            texts = (one_line(grid.cell(row, column).text)[:140] for row in rows)
            widest = max(map(of_cells.horizontalAdvance, texts), default=0)
            if column == self._class_column:
                widest = min(widest + px(16), px(_LONG_TEXT))
            widths.append(max(widest, min(of_headers.horizontalAdvance(header), longest_header)) + px(18))
        return widths

    def _fit_columns(self) -> None:
        self._fit_rows()
        if not self._snug:
            super()._fit_columns()
            return
        spare = self.viewport().width() - sum(self._snug)
        slack = [max(width - px(_LONG_TEXT), 0) for width in self._snug]
        if sum(self._least) <= self.viewport().width() < sum(self._snug):  # cut headers bring every column into view
            slack = [width - least for width, least in zip(self._snug, self._least, strict=True)]
        share = min(max(-spare, 0) / max(sum(slack), 1), 1)
        for column, width in enumerate(self._snug):
            self.setColumnWidth(column, int(width - share * slack[column]) + max(spare, 0) // len(self._snug))
        self._wrap_sentences()
        self._pin_class()

    def _fit_rows(self) -> None:
        """Rows close up only where that brings all of them, or nearly all, into view."""
        usual, lowest = px(self._row_height), px(_LOWEST_ROW)
        # The sideways bar's room is always left free, so that its coming and going changes no row.
        room = self.maximumViewportSize().height() - self.horizontalScrollBar().sizeHint().height()
        fitting = room // max(self.grid.length, 1)
        closes_up = self._class_column is not None and fitting >= lowest // 2
        self.verticalHeader().setDefaultSectionSize(min(max(fitting, lowest), usual) if closes_up else usual)

    def _pin_class(self) -> None:
        """Where the columns do not all fit, the class stands first among those in view."""
        is_crowded = self.header.length() > self.viewport().width()
        self._place_class(self.horizontalScrollBar().value() if is_crowded else None)

    def _place_class(self, place: int | None) -> None:
        if (column := self._class_column) is not None:
            self.header.moveSection(self.header.visualIndex(column), column if place is None else place)
            self.header.setOffsetToSectionPosition(place or 0)  # Qt scrolled by the columns' earlier order
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometries()  # the scroll bars follow the new widths at once

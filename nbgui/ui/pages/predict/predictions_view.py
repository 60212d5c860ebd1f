"""The list of a predicted file, whose texts and reasons wrap in the room that is in sight."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent

from nbgui.messages import tr
from nbgui.reports.predictions import PredictionList
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.cell_painter import one_line, wrapped
from nbgui.ui.widgets.fitted_view import measured_rows
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.theme import px

_NARROWEST, _WIDEST = 150, 560  # of a column that wraps, in pixels
_MOST_LINES, _MOST_LINES_CORRECTING = 4, 2
_NAMING_CLASSES = ("true class", "prediction")


class PredictionsView(GridView):
    _most_lines = _MOST_LINES

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Predictions"), whole_rows=True)

    def show_list(self, listing: PredictionList, longest_class: str, correcting: bool) -> None:
        """Show a list with room for any class, though its first rows may hold only short names or none."""
        self._most_lines = _MOST_LINES_CORRECTING if correcting else _MOST_LINES  # the bar below has the whole text
        self.show_grid(listing.grid())
        for column, header in enumerate(listing.headers[: len(self._widths)]):
            if header in _NAMING_CLASSES:
                self.widen(column, longest_class)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_sentences()

    def _fit_columns(self) -> None:
        super()._fit_columns()
        self._fit_sentences()

    def _fit_sentences(self) -> None:
        """Share the room between a text and the reasons. If it is too little for both, the text takes it."""
        columns = [column for column in self.grid.sentences if column < len(self._widths)]
        if not self.grid.length or not columns:
            return
        others = (column for column in range(columns[-1]) if column not in columns)
        room = self.viewport().width() - sum(map(self.columnWidth, others))
        in_sight = columns if room >= len(columns) * px(_NARROWEST) else columns[:1]
        if self.viewport().width() - sum(map(self.columnWidth, range(columns[0]))) < px(_NARROWEST) // 2:
            in_sight = []  # a column that cannot be read must not make every row tall
        for column in columns:
            self.setColumnWidth(column, min(self._widths[column], px(_WIDEST)))
        for place, column in enumerate(sorted(in_sight, key=self._widths.__getitem__)):
            share = max(room // (len(in_sight) - place), px(_NARROWEST))
            self.setColumnWidth(column, min(self.columnWidth(column), share))
            room -= self.columnWidth(column)
        usual = max(map(self._usual_height, in_sight), default=0)
        needed = min(usual, self._most_lines * (self.fontMetrics().lineSpacing() + 1))
        self.verticalHeader().setDefaultSectionSize(max(needed + px(6), px(26)))

    def _usual_height(self, column: int) -> int:
        """Return the height that suits nine cells in ten, since a million rows cannot each be measured."""
        room = QRect(0, 0, self.columnWidth(column) - px(17), 0)
        texts = (one_line(self.grid.cell(row, column).text) for row in measured_rows(self.grid))
        heights = sorted(wrapped(text, self.fontMetrics(), room).box.height() for text in texts)
        return heights[len(heights) * 9 // 10]

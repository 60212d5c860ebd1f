"""The confusion matrix, with columns of one width that share out the room."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from nbgui.evaluation.metrics import Metrics
from nbgui.reports.scores import confusion_grid
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.restyle import sized
from nbgui.ui.widgets.theme import px
from nbgui.wording import count_text


class Matrix(GridView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Confusion matrix", sortable=False)
        self._names = self._narrowest = self._digits = 0
        sized(self.horizontalHeader().setMinimumSectionSize, 20)

    def show_scores(self, scores: Metrics) -> None:
        self._digits = max(
            max(len(count_text(each)) for each in np.unique(scores.confusion)[-50:].tolist()),
            len(str(len(scores.confusion))),
        )
        self.show_grid(confusion_grid(scores))

    def _lay_out(self) -> None:
        super()._lay_out()
        self._names = min(self.columnWidth(0), px(220))
        self._narrowest = self.fontMetrics().horizontalAdvance("0" * self._digits) + px(19)
        self._share_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()

    def _share_room(self) -> None:
        if not (rows := self.grid.length):
            return
        # Measured without the scroll bars, whose coming and going would change the answer.
        room, columns = self.maximumViewportSize(), len(self.grid.headers) - 1
        width = min(max((room.width() - self._names - px(12)) // columns, self._narrowest), px(170))
        for column in range(columns + 1):
            self.setColumnWidth(column, width if column else self._names)
        self.verticalHeader().setDefaultSectionSize(min(max(room.height() // rows, px(20)), px(56)))

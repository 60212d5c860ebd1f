"""One column's probability table or parameters, or the priors."""

import numpy as np
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QWidget

from nbgui.engine.likelihoods.common.descriptions import Description
from nbgui.engine.model import Model
from nbgui.reports.model_tables import by_class, description_grid, priors_grid
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import column, label, search_box
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notation import NotationSwitch
from nbgui.ui.widgets.restyle import styled
from nbgui.ui.widgets.theme import side
from nbgui.wording import counted

_SEARCHED_FROM = 15  # levels


class PartTable(QWidget):
    traced = Signal(object, object)  # a class and a level, either of which may be None

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._model: Model | None = None
        self._description: Description | None = None
        self._lines: np.ndarray | None = None  # the levels that the search leaves
        self._turned = False
        self.notation = NotationSwitch(session, counts=True)
        self.notation.chosen.connect(self._fill)
        self.search = search_box("Find a value", self._fill)
        self.view = GridView(session, "Probability table", stretch=0)
        self.view.picked.connect(self._trace)
        self._legend = label(role="small", wrap=True)
        self.setLayout(column(self.notation, self.search, (self.view, 1), self._legend, spacing=4))

    def show_part(self, model: Model, description: Description | None, same_column: bool) -> None:
        self._model, self._description = model, description
        counts = description.counts if description else None
        self.notation.setVisible(counts is not None)
        self.search.setVisible(counts is not None and len(counts.levels) > _SEARCHED_FROM)
        if counts is not None:
            self.search.setPlaceholderText(f"Find among {counted(len(counts.levels), counts.heading.lower())}")
        if not same_column:
            self.search.clear()
            self.view.sort_by(None)
            self.view.clearSelection()
        parameters = description.parameters if description and counts is None else ()
        self._legend.setText("\n".join(f"{each.symbol}   {each.meaning}" for each in parameters[:5]))
        self._legend.setVisible(bool(parameters))
        self._fill()

    def _fill(self) -> None:
        description, wanted = self._description, self.search.text().strip()
        self._session.jobs.drop(self, "search")
        if description is None or (counts := description.counts) is None:
            self._list(None)
        elif (words := description.words) is not None:  # there may be millions
            self._session.jobs.start(self, "search", lambda _: words.search(wanted), self._list)
        else:
            found = (index for index, level in enumerate(counts.levels) if wanted.casefold() in level.casefold())
            self._list(np.fromiter(found, np.intp) if wanted else None)

    def _list(self, levels: np.ndarray | None) -> None:
        model, description = self._model, self._description
        if model is None:
            return
        grid = description_grid(model, description, self.notation.notation) if description else priors_grid(model)
        self._lines = None if levels is None else np.append(levels, grid.length - 1)  # with the totals
        if self._lines is not None:
            grid = grid.part(self._lines)
        self._turned = bool(description and description.counts) and len(model.classes) > max(grid.length, 4)
        self.view.show_grid(by_class(model, grid) if self._turned else grid)
        styled(self, "width", PartTable.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(max(self.view.natural_width(), side(290)), 0)

    def _trace(self, line: int, index: int) -> None:
        counts = self._description.counts if self._description else None
        if counts is None:
            self.traced.emit(line, None)
        else:
            line, label = (index - 1, line) if self._turned else (line, index - 1)
            level = line if self._lines is None or line < 0 else int(self._lines[line])
            self.traced.emit(label if label >= 0 else None, level if 0 <= level < len(counts.levels) else None)

"""One column's table and plot, or the priors'."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QWidget

from nbgui.engine.curves import log_densities
from nbgui.engine.likelihoods.base import Likelihood
from nbgui.engine.likelihoods.descriptions import Description
from nbgui.figures import later
from nbgui.project.trained import Trained
from nbgui.reports.model_tables import by_class, description_grid, description_notes, priors_grid
from nbgui.ui.session import Session
from nbgui.ui.theme import px, side
from nbgui.ui.widgets.basics import ElidedLabel, button, column, holding, label, row, search_box
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notation import NotationSwitch
from nbgui.ui.widgets.notices import Mend, Message, Notices
from nbgui.ui.widgets.plot_view import PlotView
from nbgui.wording import rounded, rounded_exp, shortened

_SEARCHED_FROM = 15  # levels
_READ_OUT = 4  # classes


class Detail(QWidget):
    traced = Signal(object, object)  # a class and a level, either of which may be None

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._trained: Trained | None = None
        self.likelihood: Likelihood | None = None
        self._description: Description | None = None
        self._lines: np.ndarray | None = None  # the levels that the search leaves
        self._turned = False
        self.title, self._subtitle = ElidedLabel(role="title"), ElidedLabel(role="small")
        self.notation = NotationSwitch(session, "model notation", counts=True)
        self.notation.chosen.connect(self._show_table)
        self.search = search_box("Find a value", self._show_table)
        self.table = GridView(session, "Probability table", stretch=0)
        self.table.picked.connect(self._trace)
        self._legend = label(role="small", wrap=True)
        self.plot = PlotView(session, "Plot")
        self.plot.hovered.connect(self._read_out)
        self.readout = ElidedLabel(role="small")
        self.notices = Notices(at_first=1)
        self._side = holding(column(self.search, (self.table, 1), self._legend, spacing=4))
        save = button("", self.plot.save, "download-simple", "quiet", "Save the plot as PNG, SVG or PDF")
        self.setLayout(
            column(
                row((column(self.title, self._subtitle, spacing=0), 1), self.notation, save),
                (row(self._side, (column((self.plot, 1), self.readout, spacing=0), 1), spacing=12), 1),
                self.notices,
            )
        )

    def show_part(self, trained: Trained, likelihood: Likelihood | None) -> None:
        """Without a likelihood, the priors."""
        same_column = bool(likelihood and self.likelihood and likelihood.columns == self.likelihood.columns)
        self._trained, self.likelihood = trained, likelihood
        self._description = description = likelihood.describe() if likelihood else None
        counts = description.counts if description else None
        self.title.setText(likelihood.name if likelihood else "How common each class is (prior)")
        self._subtitle.setText(self._meaning(trained.model.target))
        self.notation.setVisible(counts is not None)
        self.search.setVisible(counts is not None and len(counts.levels) > _SEARCHED_FROM)
        if not same_column:
            self.search.clear()
            self.table.sort_by(None)
            self.table.clearSelection()
        parameters = description.parameters if description and counts is None else ()
        self._legend.setText("\n".join(f"{each.symbol}   {each.meaning}" for each in parameters))
        self._legend.setVisible(bool(parameters))
        self._show_table()
        self.plot.crosshair = bool(description and description.curves)
        self.plot.setAccessibleName(f"Plot of {self.title.text()}")
        self.plot.show_figure(later("overview.overview_figure", trained.model, likelihood, trained.problem))
        self._read_out(None)
        self.notices.say(self._messages(trained))

    def _meaning(self, target: str) -> str:
        if self._description is None:
            return f"P({target}): what the model believes before it reads any column"
        what = "how often each value occurs" if self._description.counts else "how the values are spread"
        return f"{self._description.title} · {what} within each class (likelihood)"

    def _messages(self, trained: Trained) -> list[Message]:
        if self._description is None:
            return []
        messages = [*map(Message, description_notes(trained.model, self._description))]
        counts = self._description.counts
        if counts is not None and not counts.alpha and not counts.counts.all():
            smooth = Mend(
                "Add 1 to every count", partial(self._session.change_settings, "change of smoothing", alpha=1.0)
            )
            messages.insert(0, Message(messages.pop().text, True, (smooth,) if trained.problem else ()))
        return messages

    def _show_table(self) -> None:
        if self._trained is None:
            return
        model, description, self._lines = self._trained.model, self._description, None
        grid = description_grid(model, description, self.notation.notation) if description else priors_grid(model)
        if description and description.counts and (wanted := self.search.text().strip().casefold()):
            levels = description.counts.levels
            self._lines = np.array([*(i for i, level in enumerate(levels) if wanted in level.casefold()), len(levels)])
            grid = grid.part(self._lines)
        self._turned = bool(description and description.counts) and len(model.classes) > max(grid.length, 4)
        self.table.show_grid(by_class(model, grid) if self._turned else grid)
        self._fit_table()

    def _fit_table(self) -> None:
        self._side.setFixedWidth(max(min(self.table.natural_width(), self.width() * 11 // 20), side(290)))

    def resizeEvent(self, event: object) -> None:
        self._fit_table()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(360), super().minimumSizeHint().height())

    def _trace(self, line: int, place: int) -> None:
        counts = self._description.counts if self._description else None
        if counts is None:
            self.traced.emit(line, None)
        else:
            line, label = (place - 1, line) if self._turned else (line, place - 1)
            level = line if self._lines is None else int(self._lines[line])
            self.traced.emit(label if label >= 0 else None, level if 0 <= level < len(counts.levels) else None)

    def _read_out(self, point: tuple[float, float] | None) -> None:
        curves = self._description.curves if self._description else None
        self.readout.setVisible(curves is not None)
        if curves is None or self.likelihood is None or self._trained is None:
            return
        word = "probability" if curves.discrete else "density"
        if point is None:
            self.readout.setText(f"Point at the plot to read each class's {word}. Shaded bars are the training rows.")
            return
        x = float(round(point[0]) if curves.discrete else f"{point[0]:.4g}")
        log, classes = log_densities(self.likelihood, np.array([x]))[0], self._trained.model.classes
        highest = sorted(np.argsort(-log, kind="stable")[:_READ_OUT])
        heights = "   ".join(f"{shortened(classes[c], 16)}: {rounded_exp(float(log[c]))}" for c in highest)
        self.readout.setText(f"{word.title()} at {rounded(x)}   {heights}")

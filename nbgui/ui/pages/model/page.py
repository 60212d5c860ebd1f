"""What the model has learned, column by column, and the rows that each number came from."""

from nbgui.project.trained import Trained
from nbgui.ui.pages.model.column_list import PRIORS, ColumnList
from nbgui.ui.pages.model.detail import Detail
from nbgui.ui.pages.model.state import ModelPageState
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import card, row, split
from nbgui.ui.widgets.page import TrainedPage
from nbgui.ui.widgets.restyle import sized
from nbgui.ui.widgets.rows_panel import RowsPanel


class ModelPage(TrainedPage):
    purpose = "to see its probability tables and curves"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.columns, self.detail, self.rows = ColumnList(session), Detail(session), RowsPanel(session)
        self.columns.chosen.connect(self._show_part)
        self.detail.part.traced.connect(self._trace)
        rows = card(self.rows, margin=6)
        self.detail.view_changed.connect(rows.setVisible)
        side = card(self.columns, margin=8)
        self._side = side
        self.set_body(row(side, (split((card(self.detail, margin=10), 3), (rows, 1)), 1), spacing=10))

    def show_trained(self, trained: Trained) -> None:
        sized(self._side.setFixedWidth, 286 if trained.model.tuned else 250, scale=theme.side)
        self._show_part(self.columns.show_trained(trained))

    def _show_part(self, index: int) -> None:
        assert self.trained is not None
        likelihood = None if index == PRIORS else self.trained.model.likelihoods[index]
        self.session.page_state(ModelPageState).columns = likelihood.columns if likelihood else ()
        self.detail.show_part(self.trained, likelihood)
        self._trace(None, None)

    def _trace(self, label: int | None, level: int | None) -> None:
        assert self.trained is not None
        self.rows.trace(self.trained, self.detail.likelihood, label, level)

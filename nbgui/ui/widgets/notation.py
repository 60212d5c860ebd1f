"""The switch between counts, fractions, decimals, logs, and rates or odds."""

from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import Signal

from nbgui.engine.model import Model
from nbgui.reports.model_tables import Notation, reads_as_analysis
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import Segments, button


@dataclass
class Notations:
    """A breakdown that is first shown on another page starts in the notation that was last chosen."""

    breakdown: str | None = None  # None until the user chooses
    tables: str | None = None
    unfolded: bool = False  # whether a tuned model offers its logs


class NotationSwitch(Segments):
    folded = Signal(bool)  # whether the textbook model's tools are a click away

    def __init__(self, session: Session, counts: bool = False) -> None:
        """With ``counts`` it is for a probability table, else for a breakdown."""
        self._chosen, self._counts, self._analysis = (
            session.page_state(Notations),
            counts,
            "rates" if counts else "odds",
        )
        keys = (*("counts", "fractions", "decimals", "logs")[0 if counts else 1 :], self._analysis)
        super().__init__("Notation", {key: key.title() for key in keys}, self._wanted or "fractions")
        self.chosen.connect(self._remember)
        self.more = button("…", self._unfold, tip="Show Logs" if counts else "Show Logs and Present")
        self.more.setAccessibleName("More notations")
        self.more.hide()
        layout = self.layout()
        assert layout is not None
        layout.addWidget(self.more)

    @property
    def _wanted(self) -> str | None:
        return self._chosen.tables if self._counts else self._chosen.breakdown

    def follow(self, model: Model) -> None:
        """Until the user chooses, the size of the table does."""
        if self._wanted is None:
            self.select(self._analysis if reads_as_analysis(model) else "fractions")
        self._fold(model.tuned and not self._chosen.unfolded and self.key != "logs")

    def _fold(self, folded: bool) -> None:
        self.buttons["logs"].setHidden(folded)
        self.more.setVisible(folded)
        self.folded.emit(folded)

    def _unfold(self) -> None:
        self._chosen.unfolded = True
        self._fold(False)

    def _remember(self, key: str) -> None:
        if self._counts:
            self._chosen.tables = key
        else:
            self._chosen.breakdown = key

    @property
    def notation(self) -> Notation:
        return cast(Notation, self.key)

"""The switch between counts, fractions, decimals and logs."""

from dataclasses import dataclass
from typing import cast

from nbgui.reports.model_tables import Notation
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import Segments


@dataclass
class Notations:
    """A breakdown that is first shown on another page starts in the notation that was last chosen."""

    breakdown: str = "fractions"
    tables: str = "fractions"


class NotationSwitch(Segments):
    def __init__(self, session: Session, counts: bool = False) -> None:
        """With ``counts`` it is for a probability table, else for a breakdown."""
        self._chosen, self._counts = session.page_state(Notations), counts
        keys = ("counts", "fractions", "decimals", "logs")[0 if counts else 1 :]
        current = self._chosen.tables if counts else self._chosen.breakdown
        super().__init__("Notation", {key: key.title() for key in keys}, current)
        self.chosen.connect(self._remember)

    def _remember(self, key: str) -> None:
        if self._counts:
            self._chosen.tables = key
        else:
            self._chosen.breakdown = key

    @property
    def notation(self) -> Notation:
        return cast(Notation, self.key)

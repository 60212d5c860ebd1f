"""The switch between counts, fractions, decimals and logs."""

from typing import cast

from nbgui.reports.model_tables import Notation
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import Segments


class NotationSwitch(Segments):
    """Its choice is kept under ``name`` while the table is open."""

    def __init__(self, session: Session, name: str, counts: bool = False) -> None:
        keys = ("counts", "fractions", "decimals", "logs")[0 if counts else 1 :]
        super().__init__("Notation", {key: key.title() for key in keys}, session.view.get(name, "fractions"))
        self.chosen.connect(lambda key: session.view.update({name: key}))

    @property
    def notation(self) -> Notation:
        return cast(Notation, self.key)

"""The drop-down of the kinds that fit some columns, with the rare ones folded away."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from nbgui.data.column import Column
from nbgui.engine.offered_kinds import KindOffer, offered_kinds
from nbgui.messages import tr, tr_context
from nbgui.ui.widgets.fields import Choice
from nbgui.ui.widgets.timers import call_later

_MORE = "more"


class KindChoice(Choice):
    kind_chosen = Signal(str)

    def __init__(self, width: int = 12) -> None:
        super().__init__(tr_context("of a column", "Type"), width=width)
        self._offer = KindOffer([], [])
        self._current: str | None = None
        self.chosen.connect(self._choose)

    def show_kinds(self, columns: Sequence[Column], current: str | None) -> None:
        offer = offered_kinds(columns, current)
        if (offer, current) != (self._offer, self._current):  # or an open list would fold under the pointer
            self._offer, self._current = offer, current
            more = {_MORE: tr("More types…")} if offer.rare else {}
            self.offer({spec.kind: spec.title for spec in offer.usual} | more)
        self.select(current)

    def _choose(self, key: str) -> None:
        if key != _MORE:
            self.kind_chosen.emit(key)
            return
        self.offer({spec.kind: spec.title for spec in (*self._offer.usual, *self._offer.rare)})
        self.select(self._current)
        call_later(self, self.showPopup)

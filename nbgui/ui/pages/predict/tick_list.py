"""A box to tick for each option of a column."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from nbgui.engine.likelihoods.choices import OptionIndex
from nbgui.ui.widgets.basics import column, tooltip, without_mnemonic


class TickList(QWidget):
    changed = Signal(str)  # the ticked options, as a cell lists them

    def __init__(self, name: str, options: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._index = OptionIndex(tuple(options))
        self.boxes = {option: QCheckBox(without_mnemonic(option)) for option in options}
        for option, box in self.boxes.items():
            box.setToolTip(tooltip(option))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # a long option widens no form
            box.clicked.connect(self._tell)
        self.setLayout(column(*self.boxes.values(), 4, spacing=3))

    def show_text(self, text: str) -> None:
        ticked = set(self._index.read(text).values())
        for at, box in enumerate(self.boxes.values()):
            box.setChecked(at in ticked)

    def _tell(self) -> None:
        self.changed.emit("; ".join(option for option, box in self.boxes.items() if box.isChecked()))

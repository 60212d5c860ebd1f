"""With two classes: how sure the model must be before it names one of them."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from nbgui.evaluation.metrics import Threshold
from nbgui.ui.widgets.basics import Choice, label, row
from nbgui.ui.widgets.restyle import sized
from nbgui.wording import shortened


class ThresholdBar(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._classes: tuple[str, ...] = ()
        self.label, self._share = Choice("Class to call", width=11), label(role="strong")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 99)
        self.slider.setAccessibleName("Threshold")
        sized(self.slider.setFixedWidth, 170)
        sized(self._share.setFixedWidth, 34)
        self.slider.valueChanged.connect(self._move)
        self.label.chosen.connect(self._move)
        self.setLayout(
            row(label("Predict"), self.label, label("from a probability of"), self.slider, self._share, spacing=6)
        )

    def show_classes(self, classes: tuple[str, ...]) -> None:
        """For another run, which starts at the usual 50%."""
        if classes != self._classes:
            self._classes = classes
            self.label.offer({index: shortened(name, 20) for index, name in enumerate(classes[:2])}, 1)
        with QSignalBlocker(self.slider):
            self.slider.setValue(50)
        self._share.setText("50%")

    @property
    def threshold(self) -> Threshold | None:
        return Threshold(self.label.key, self.slider.value() / 100) if len(self._classes) == 2 else None

    def _move(self) -> None:
        self._share.setText(f"{self.slider.value()}%")
        self.moved.emit()

"""The control for what is added to the counts."""

from PySide6.QtWidgets import QWidget

from nbgui.data.cells import number_text, typed_number
from nbgui.engine.smoothing import Smoothing
from nbgui.errors import NbguiError
from nbgui.teaching.conventions.presets import USUAL_M
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, Segments, column, label, line_edit, row, tooltip
from nbgui.ui.widgets.restyle import on_restyle, sized
from nbgui.ui.widgets.theme import px
from nbgui.wording import quoted

_ROOMY = 250
_TIPS = {
    "0": "Plain fractions (maximum likelihood)",
    "0.5": "Add ½ to every count (Lidstone, or Jeffreys)",
    "1": "Add 1 to every count (Laplace)",
    "m": "The m-estimate: m imagined rows, shared evenly between a column's values",
}


class SmoothingControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._shown = session, Smoothing(1.0)
        self.usual = Segments("Usual smoothing", {"0": "None", "0.5": "½", "1": "Add one", "m": "m"})
        self.usual.chosen.connect(self._choose)
        self.amount = line_edit("Smoothing")
        sized(self.amount.setMinimumWidth, 40)
        sized(self.amount.setMaximumWidth, 52)
        self.amount.editingFinished.connect(self._type)
        self._formula = label("m-estimate: (count + m/values) / (rows + m)", "small", wrap=True)
        self._error = label(role="warning", wrap=True)
        self.setLayout(column(row(self.usual, STRETCH, self.amount, spacing=2), self._formula, self._error, spacing=4))
        on_restyle(self, "words", lambda control: control.resizeEvent(None))

    def resizeEvent(self, event: object) -> None:
        """A side panel grows more slowly than the zoom, so there the words give way to numbers."""
        self.usual.abbreviate({"0": "0", "1": "1"} if self.width() < px(_ROOMY) else {})
        for key, tip in _TIPS.items():
            self.usual.buttons[key].setToolTip(tooltip(tip))

    def show_smoothing(self, smoothing: Smoothing) -> None:
        self._shown, text = smoothing, number_text(smoothing.amount)
        if not self.amount.isModified() or not self.amount.hasFocus():
            self.amount.setText(text)
        self.amount.setToolTip("α" if smoothing.m is None else "m")
        self.usual.select(text if smoothing.m is None else "m")
        self._formula.setVisible(smoothing.m is not None)
        self._error.hide()

    def _change(self, **changes: float | None) -> None:
        self._session.change_convention("change of smoothing", **changes)

    def _choose(self, key: str) -> None:
        if key != "m":
            self._change(alpha=float(key), m=None)
        elif self._shown.m is None:
            self._change(m=USUAL_M)

    def _type(self) -> None:
        if not self.amount.isModified():
            return
        self.amount.setModified(False)
        self._error.hide()
        above, slash, below = (text := self.amount.text()).partition("/")
        amount = typed_number(above) / ((typed_number(below) or float("nan")) if slash else 1)
        try:
            self._change(**{"alpha" if self._shown.m is None else "m": amount})
        except NbguiError:
            self._error.setText(f"{quoted(text)} was not used. Type a number of 0 or more, such as 0.5.")
            self._error.show()

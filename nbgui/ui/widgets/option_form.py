"""Controls for a kind's options, made from the spec's own declarations."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from nbgui.engine.likelihoods.base import Spec
from nbgui.engine.likelihoods.options import Option, option_text
from nbgui.errors import NbguiError
from nbgui.ui.theme import px
from nbgui.ui.widgets.basics import Choice, clear, column, label, line_edit, tooltip


class OptionForm(QWidget):
    changed = Signal(object, str)  # the new spec, and the option's label

    def __init__(self, across: int = 1, most: int | None = None) -> None:
        """Only the first ``most`` options are shown."""
        super().__init__()
        self._across, self._most = across, most
        self.spec: Spec | None = None
        self.controls: dict[str, QWidget] = {}
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(px(10))
        self._grid.setVerticalSpacing(px(6))
        self.error = label(role="warning", wrap=True)
        self.setLayout(column(self._grid, self.error, spacing=4))

    def show_spec(self, spec: Spec | None) -> None:
        options = dict(list(spec.options().items())[: self._most]) if spec else {}
        if type(spec) is not type(self.spec):
            clear(self._grid)
            self.controls = {name: self._control(name, option) for name, option in options.items()}
            for place, (name, control) in enumerate(self.controls.items()):
                control.setToolTip(tooltip(options[name].help))
                cell = column(label(options[name].label, "small"), control, spacing=2)
                self._grid.addLayout(cell, *divmod(place, self._across))
        self.spec = spec
        for name, control in self.controls.items():
            value = getattr(spec, name)
            if isinstance(control, Choice):
                control.select(value)
            elif isinstance(control, QLineEdit):
                control.setText("" if value is None else option_text(value))
        self.error.hide()
        self.setVisible(bool(options))

    def _control(self, name: str, option: Option) -> QWidget:
        if option.takes == "choice":
            choice = Choice(option.label, dict(option.choices))
            choice.chosen.connect(partial(self.set_option, name))
            return choice
        edit = line_edit(option.label, option.blank if option.default is None else "")
        if self._across > 1:
            edit.setMaximumWidth(px(90))
        edit.editingFinished.connect(lambda: self.set_option(name, edit.text()) if edit.isModified() else None)
        return edit

    def set_option(self, name: str, value: object) -> None:
        assert self.spec is not None
        try:
            spec = self.spec.with_options(**{name: value})
        except NbguiError as error:
            self.error.setText(str(error))
            self.error.show()
        else:
            self.error.hide()
            self.changed.emit(spec, spec.options()[name].label.lower())

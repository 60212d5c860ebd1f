"""The one switch that names the model and says why. It stands beside the menus, so every page has it."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.engine.model_types import ModelType
from nbgui.reports.model_types import AUTOMATIC_TITLES, DESCRIPTIONS, TITLES
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import ElidedLabel, Segments, button, label, row, tooltip

_AUTOMATIC = "automatic"
_TIPS = {
    _AUTOMATIC: "The simplest of the three models that does as well as the best, on rows that it did not see.",
    **{model_type.value: describe().text for model_type, describe in DESCRIPTIONS.items()},
}


class ModelSwitch(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        titles = {_AUTOMATIC: "Automatic", **{model_type.value: title for model_type, title in TITLES.items()}}
        self.types = Segments("Model", titles)
        self.types.chosen.connect(self._choose)
        self.reason = ElidedLabel(role="small")
        self.reason.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        compare = partial(session.command_wanted.emit, "model types")
        self.compare = button("Compare…", compare, role="link", tip="See the three models side by side")
        self.compare.setAccessibleName("Compare the three models")
        self.setLayout(row(16, label("Model", "small"), self.types, (self.reason, 1), self.compare, 8))
        session.state_changed.connect(self._refresh)
        session.training_changed.connect(self._refresh)
        self.hide()

    def _choose(self, key: str) -> None:
        self._session.change_model_type(None if key == _AUTOMATIC else ModelType(key))

    def _refresh(self) -> None:
        session, state = self._session, self._session.state
        self.setVisible(state is not None and session.given is None)
        if state is None:
            return
        chosen = session.model_type if state.settings.automatic else None
        self.types.abbreviate({_AUTOMATIC: AUTOMATIC_TITLES[chosen]} if chosen else {})
        self.types.select(_AUTOMATIC if state.settings.automatic else state.settings.model_type.value)
        has_rows = session.table_state is not None
        self.types.setEnabled(has_rows)
        self.compare.setVisible(has_rows)
        for key, tip in _TIPS.items():
            self.types.buttons[key].setToolTip(tooltip(tip if has_rows else "Another model needs the table's rows."))
        self.reason.setText(self._reason())

    def _reason(self) -> str:
        session, state = self._session, self._session.state
        assert state is not None
        if not state.settings.automatic:
            return DESCRIPTIONS[ModelType.LINKED if state.settings.joins else state.settings.model_type]().text
        if session.is_choosing:
            return "The three models are being tested on held-out rows…"
        if session.choice is None:
            return _TIPS[_AUTOMATIC]
        if session.table_state is not None and session.table_state.is_edited_since_choice:
            return f"This was chosen before your edits. {session.choice.reason.text}"
        return session.choice.reason.text

"""Offering to leave out what points to single rows, before a model is shared."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from nbgui.messages import tr, tr_plural
from nbgui.progress import Progress
from nbgui.project.sharing import SingletonCounts, is_small, singleton_counts
from nbgui.project.trained import train_state
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, column, label
from nbgui.ui.widgets.form_dialog import FormDialog

SWITCH = tr("“Leave out values seen in one row”, in the settings on the Data page")
Share = Callable[[Callable[[], None]], object]  # is given what to call once the file is sure to be written


def count_singletons(owner: QWidget, session: Session, done: Callable[[SingletonCounts], object]) -> None:
    """Count the lone values of the present model, in a job unless there can be none to offer."""
    state, last, stored, vectors = session.state, session.trained, session.model, session.kept_vectors
    assert state is not None
    if is_small(state) or (stored.drop_lone if stored else state.settings.drops_singletons):
        done(SingletonCounts())
        return

    def work(progress: Progress) -> SingletonCounts:
        # While it trains, the session still holds the last model.
        is_present = last is not None and last.state.training_inputs == state.training_inputs
        trained = last if last and is_present else train_state(state, stored, progress.part(0, 0.8), vectors)
        return singleton_counts(trained, progress.part(0.8, 1))

    session.jobs.start(owner, "count lone", work, session.if_still_open(done), title=tr("Checking the model"))


class SingletonsOffer(QWidget):
    """A tick that is shown only where there is something to leave out."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tick = QCheckBox()
        why = tr(
            "These can be names, phone numbers and unusual amounts. Your project is changed too, so that it gives the "
            "same answers as the shared file. Undo brings the values back."
        )
        self.setLayout(column(self.tick, label(why, "small", wrap=True), spacing=2))
        self.hide()

    def show_singletons(self, singletons: SingletonCounts) -> None:
        parts = [tr_plural("{count} word or name", "{count} words and names", singletons.names)] * bool(
            singletons.names
        )
        parts += [tr_plural("{count} number", "{count} numbers", singletons.numbers)] * bool(singletons.numbers)
        self.tick.setText(tr("Leave out what could identify one row: {counts}", counts=" · ".join(parts)))
        self.tick.setChecked(any(singletons))
        self.setVisible(any(singletons))

    def apply(self) -> None:
        """Change the project as the tick says, in one step that can be undone."""
        if self.tick.isChecked():
            self._session.change_settings(tr("removal of values seen in one row"), drop_lone=True)


class SingletonsDialog(FormDialog):
    def __init__(
        self, parent: QWidget, session: Session, title: str, singletons: SingletonCounts, share: Share
    ) -> None:
        super().__init__(parent, title, tr("Save…"), 520)
        self._share = share
        self.offer = SingletonsOffer(session)
        self.fill(self.offer, STRETCH)
        self.offer.show_singletons(singletons)
        session.opened.connect(self.close)

    def submit(self) -> None:
        self.hide()
        self._share(self.offer.apply)
        self.accept()


def offer_and_share(parent: QWidget, session: Session, title: str, share: Share) -> None:
    """Share the model, after a dialog if it has lone values."""

    def go_on(singletons: SingletonCounts) -> None:
        if any(singletons):
            SingletonsDialog(parent, session, title, singletons, share).open()
        else:
            share(lambda: None)

    count_singletons(parent, session, go_on)

"""How a predicted file did, and whether the project keeps its list."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from nbgui.data.table import Table
from nbgui.engine.prediction import Predictions
from nbgui.evaluation.outcomes.figures import score_notes
from nbgui.evaluation.outcomes.keeping import held_out_promise, list_of, list_to_keep
from nbgui.messages import tr, tr_context, tr_plural
from nbgui.notes import Note
from nbgui.progress import Progress
from nbgui.project.kept_lists import ExportedRows, HeldOutPromise, KeptList, with_list
from nbgui.project.trained import Trained
from nbgui.ui.pages.predict.file_scoring import Scored
from nbgui.ui.pages.predict.kept_lists import KeptListsDialog
from nbgui.ui.pages.predict.list_subgroups import ListSubgroupsDialog
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import button
from nbgui.ui.widgets.notices import Fix, Message, Notices, messages_for

_KEEPING = tr("keeping of a list")
_IS_KEPT = tr("The project keeps this list as it is now.")


class PredictedFile(NamedTuple):
    name: str
    trained: Trained
    table: Table
    predictions: Predictions

    @classmethod
    def of(cls, scored: Scored) -> "PredictedFile":
        return cls(Path(scored.layout.path).name, scored.trained, scored.reading.table, scored.predictions)

    def is_among(self, lists: tuple[KeptList, ...]) -> bool:
        posterior = self.predictions.posterior
        return any(each.has_predictions(self.table, posterior.log_joint, posterior.winners) for each in lists)


def lists_reminder(parent: QWidget, session: Session) -> list[Message]:
    """Return the message that leads to the kept lists, if there are any."""
    lists = session.state.kept_lists if session.state else ()
    if not lists:
        return []
    text = tr_plural(
        "The project keeps {count} predicted list.", "The project keeps {count} predicted lists.", len(lists)
    )
    return [Message(text, False, (Fix(tr("How good was it?"), partial(_open_lists, parent, session)),))]


def _open_lists(parent: QWidget, session: Session) -> None:
    KeptListsDialog(parent, session).open()


class OutcomesNotice(Notices):
    """It is hidden while it has nothing to say. The owner places its two buttons, of which one is shown at a time."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._file: PredictedFile | None = None
        self._notes: list[Note] = []
        self._scored: KeptList | None = None  # the file as a list, if it has true classes
        tip = tr("Keep this list in the project, to score it when the outcomes are known")
        self.keep_button = button(tr_context("verb", "Keep"), self.keep, tip=tip)
        self.lists_button = button(tr("How good was it?"), partial(_open_lists, self, session), tip=_IS_KEPT)
        session.state_changed.connect(self._tell)

    def follow(self, file: PredictedFile | None, warns_of_training: bool = True) -> None:
        """Score a file by the true classes that it has."""
        self._session.jobs.drop(self, "scores")
        self._file, self._notes, self._scored = file, [], None
        self._tell()
        if file is None:
            return

        def work(_: Progress) -> tuple[KeptList, list[Note]]:
            made, notes = list_of(file.name, file.trained.state, file.table, file.predictions)
            scored = made if warns_of_training else replace(made, trained_rows=0)
            return made, [*score_notes(scored, file.predictions.posterior.for_review), *notes]

        self._session.jobs.start(self, "scores", work, self._show_notes)

    def _show_notes(self, found: tuple[KeptList, list[Note]]) -> None:
        made, self._notes = found
        self._scored = made if (made.truth >= 0).any() else None
        self._tell()

    def _tell(self) -> None:
        file, state = self._file, self._session.state
        is_kept = file is not None and state is not None and file.is_among(state.kept_lists)
        self.keep_button.setVisible(file is not None and not is_kept)
        self.lists_button.setVisible(is_kept)
        messages = messages_for(self._notes)
        if self._scored is not None:  # the first note has the scores
            messages[0] = messages[0]._replace(fixes=(Fix(tr("Subgroups…"), partial(self._split, self._scored)),))
        self._at_first = 1 + sum(message.warning for message in messages)  # the scores are never folded away
        self.say(messages)

    def _split(self, scored: KeptList) -> None:
        ListSubgroupsDialog(self, self._session, scored).open()

    def keep(self) -> None:
        if self._file is not None:
            keep_list(self._session, self._file, said=_IS_KEPT)


def keep_list(session: Session, file: PredictedFile, exported: ExportedRows | None = None, said: str = "") -> None:
    """Keep a predicted file in the project, unless that has it, and remember which of its rows were exported."""
    history = session.history
    if history is None or not len(file.table):
        return
    if file.is_among(history.state.kept_lists):
        if exported is not None:
            lists = history.state.kept_lists
            marked = (replace(each, exported=exported) if file.is_among((each,)) else each for each in lists)
            session.change(_KEEPING, replace(history.state, kept_lists=tuple(marked)))
        return

    name = f"keep {id(file.predictions)}"

    @session.if_still_open
    def store(kept: KeptList) -> None:
        state = history.state
        if file.is_among(state.kept_lists):
            return
        kept = replace(kept, exported=exported)
        session.change(_KEEPING, replace(state, kept_lists=with_list(state.kept_lists, kept)), name)
        if said:
            session.announced.emit(said)
        test = partial(held_out_promise, file.trained, session.runs)
        tested = session.if_still_open(partial(add_promise, kept))
        session.jobs.start(session, name, test, tested, title=tr("Testing the list’s model"))

    def add_promise(kept: KeptList, promise: HeldOutPromise | None) -> None:
        state = history.state
        if promise is None:
            return
        # By now the list may have another name, and outcomes.
        lists = (
            replace(each, held_out=promise) if each.log_joint is kept.log_joint else each for each in state.kept_lists
        )
        session.change(_KEEPING, replace(state, kept_lists=tuple(lists)), name, merge=True)

    # These are the session's jobs, so that they go on when the file is closed. The list does not wait for the test.
    session.jobs.start(session, name, lambda _: list_to_keep(*file), store, title=tr("Keeping the list"))

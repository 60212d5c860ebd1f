"""Adding the columns of a second table, after saying how many rows find a partner in it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file
from nbgui.data.prepare.lookup import with_earlier_rows
from nbgui.data.prepare.lookup_offers import KeyPair, LookupOffer, offer_of, proposed_keys
from nbgui.data.prepare.prepared import prepare
from nbgui.data.prepare.steps import KeyMatch, LookedUp, TableLookup, derived_names
from nbgui.data.table import Table
from nbgui.errors import NbguiError
from nbgui.messages import tr, tr_context
from nbgui.notes import Note
from nbgui.progress import Activity, Progress
from nbgui.project.edits import with_step
from nbgui.project.state import TableState
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.asking import asking, file_refusal
from nbgui.ui.widgets.basics import STRETCH, button, clear, column, label, row
from nbgui.ui.widgets.fields import Choice
from nbgui.ui.widgets.form_dialog import FormDialog
from nbgui.ui.widgets.notices import Notices, messages_for
from nbgui.ui.widgets.restyle import sized
from nbgui.ui.widgets.value_ticks import ValueTicks
from nbgui.wording import shortened

_MOST_KEYS = 6


class LookupDraft(NamedTuple):
    """What the dialog starts from."""

    state: TableState
    place: int | None  # of the step that is changed
    table: Table  # after the steps before it
    path: str
    options: ImportOptions
    second: Table
    pairs: list[KeyPair]
    notes: tuple[Note, ...]  # on how the file was read
    with_earlier: Table  # the second table and then the rows that only the step's earlier one has


def ask_file(parent: QWidget, session: Session, place: int | None = None) -> None:
    """Ask for a second table. With a ``place``, it is a newer one for that step."""
    if path := file_dialogs.ask_open(
        parent, session.preferences, tr("Add columns from a file"), file_dialogs.TABLE_FILTER
    ):
        offer_columns(parent, session, place, path, ImportOptions())


def offer_columns(
    parent: QWidget, session: Session, place: int | None, path: Path | None, options: ImportOptions
) -> None:
    """Open the dialog on a file or, without one, on the table that the step at ``place`` holds."""
    session.jobs.start(
        parent,
        "add columns",
        partial(_draft, session.require_table(), place, path, options),
        session.if_still_open(lambda draft: AddColumnsDialog(parent, session, draft).open()),
        title=tr("Reading {file}", file=path.name) if path else tr("Matching the rows"),
        activity=Activity.READING,
        refused=asking(session, options, partial(offer_columns, parent, session, place, path)),
    )


def _old_step(state: TableState, place: int | None) -> TableLookup | None:
    step = None if place is None else state.settings.steps[place]
    return step if isinstance(step, TableLookup) else None


def _draft(
    state: TableState, place: int | None, path: Path | None, options: ImportOptions, progress: Progress
) -> LookupDraft:
    old = _old_step(state, place)
    table = prepare(state.table, state.settings.steps[:place]).table
    notes: tuple[Note, ...] = ()
    if path is None:
        assert old is not None
        name, second = old.match.path, old.match.table
    else:
        reading = read_file(path, options, progress)
        name, second, notes = str(path.absolute()), reading.table, tuple(reading.notes)
    before = zip(old.match.keys, old.match.file_keys, strict=True) if old else ()
    pairs = [(table.index.get(own) or "", second.index.get(other) or "") for own, other in before]
    with_earlier = second
    if not pairs or not all(map(all, pairs)):
        pairs = proposed_keys(table, second, state.target)
    elif old is not None and path is not None:
        with_earlier = with_earlier_rows(second, old.match)
    return LookupDraft(state, place, table, name, options, second, pairs, notes, with_earlier)


class AddColumnsDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, draft: LookupDraft) -> None:
        self._old = _old_step(draft.state, draft.place)
        title = tr("Add columns from {file}", file=shortened(Path(draft.path).name))
        super().__init__(parent, title, tr_context("verb", "Change") if self._old else tr("Add"), 620)
        self._parent, self._session, self._draft = parent, session, draft
        self.pairs = list(draft.pairs) or [("", "")]
        self._offered: dict[str, LookedUp] = {}
        self._picked: dict[tuple[str, str], bool] = {}  # the user's ticks, which outlive a change of keys
        self._lost: list[str] = []
        self._has_partners = False
        self.ticks: ValueTicks | None = None
        self.notices = Notices(at_first=3)
        self._keys, self._list = column(spacing=4), column()
        self._more = button(tr("Add a key"), self._add_key, role="link")
        newer = button(tr("Use a newer file…"), self._ask_newer) if self._old else STRETCH
        earlier_rows = len(draft.with_earlier) - len(draft.second)
        self.keep_earlier = QCheckBox(
            tr("Keep the earlier rows whose keys this file does not have: {count}", count=earlier_rows)
        )
        # A count or a mean may be meant to drop the keys that have gone.
        self.keep_earlier.setChecked(self._old is not None and all(c.summary == "value" for c in self._old.columns))
        self.keep_earlier.toggled.connect(lambda _: self._match())
        self.fill(
            row(label(tr("Rows match when they have the same keys"), "strong"), STRETCH, self._more),
            self._keys,
            self.keep_earlier,
            self.notices,
            (self._list, 1),
            beside=newer,
        )
        self.keep_earlier.setVisible(earlier_rows > 0)
        self._show_keys()

    def _show_keys(self) -> None:
        clear(self._keys)
        for place, pair in enumerate(self.pairs):
            menus = []
            for side, (table, name) in enumerate(
                ((self._draft.table, tr("Key in the table")), (self._draft.second, tr("Key in the file")))
            ):
                menu = Choice(name)
                menu.setPlaceholderText(name)
                menu.offer({each: shortened(each) for each in table.names}, pair[side])
                menu.chosen.connect(partial(self.choose_key, place, side))
                menus.append((menu, 1))
            remove = button("", partial(self._remove_key, place), "x", "quiet", tr("Remove this key"))
            remove.setEnabled(len(self.pairs) > 1)
            self._keys.addLayout(row(menus[0], label("="), menus[1], remove))
        self._more.setEnabled(len(self.pairs) < _MOST_KEYS)
        self._match()

    def _add_key(self) -> None:
        self.pairs.append(("", ""))
        self._show_keys()

    def _remove_key(self, place: int) -> None:
        del self.pairs[place]
        self._show_keys()

    def choose_key(self, place: int, side: int, name: str) -> None:
        own, other = self.pairs[place]
        self.pairs[place] = (own, name) if side else (name, other)
        self._match()

    def _match(self) -> None:
        draft = self._draft
        self.confirm.setEnabled(False)
        if self.ticks:
            self.ticks.setEnabled(False)
        if not all(map(all, self.pairs)):
            self._session.jobs.drop(self, "partners")
            self.notices.say([])
            self.object_to(tr("Choose each key in both tables."))
            return
        keys, file_keys = zip(*self.pairs, strict=True)
        second = draft.with_earlier if self.keep_earlier.isChecked() else draft.second
        match = KeyMatch(draft.path, second, keys, file_keys)
        own = derived_names([self._old]) if self._old else []
        taken = [name for name in draft.state.column_names if name not in own]
        if self._old:  # a column that the user renamed keeps that name
            taken += [each.name for each in self._old.columns if each.name != each.column]
        self._session.jobs.start(
            self, "partners", lambda _: offer_of(draft.table, match, taken), self._show_offer, refused=self._refuse
        )

    def _refuse(self, error: NbguiError) -> None:
        self.notices.say([file_refusal(error, self._draft.options, self._read_again)])

    def _read_again(self, options: ImportOptions) -> None:
        offer_columns(self._parent, self._session, self._draft.place, Path(self._draft.path), options)
        self.reject()

    def _ask_newer(self) -> None:
        parent, session, place = self._parent, self._session, self._draft.place
        self.reject()
        ask_file(parent, session, place)

    def _show_offer(self, offer: LookupOffer) -> None:
        old_names = {each.origin: each.name for each in self._old.columns} if self._old else {}
        wanted = old_names or {each.origin for each in offer.usual()}
        columns = [replace(each, name=old_names.get(each.origin, each.name)) for each in offer.columns]
        self._offered = {each.name: each for each in columns}
        self._lost = [name for name in old_names.values() if name not in self._offered]
        self._has_partners = bool(offer.found)
        self.notices.say(messages_for([*offer.notes, *self._draft.notes]))
        clear(self._list)
        ticked = [each.name for each in columns if self._picked.get(each.origin, each.origin in wanted)]
        self.ticks = ValueTicks(dict.fromkeys(self._offered, ""), ticked, tr("Find a column"))
        sized(self.ticks.values.setMinimumHeight, 150)
        self.ticks.changed.connect(self._keep_ticks)
        self._list.addWidget(self.ticks)
        self._check()

    def _keep_ticks(self) -> None:
        assert self.ticks is not None
        ticked = self.ticks.ticked
        self._picked |= {each.origin: name in ticked for name, each in self._offered.items()}
        self._check()

    def _check(self) -> None:
        if not self._has_partners:
            self.object_to(tr("No row has a match. Choose other keys."))
        elif not (self.ticks and self.ticks.ticked):
            self.object_to(tr("Select the columns to add."))
        else:
            lost = tr(
                "These columns cannot be made any more, and will be removed: {columns:quoted}.", columns=self._lost
            )
            self.object_to(lost if self._lost else "", blocks=False)

    def apply(self) -> None:
        state, draft = self._session.table_state, self._draft
        if state is None or state.table is not draft.state.table or state.settings.steps != draft.state.settings.steps:
            raise NbguiError(tr("The table has changed meanwhile. Cancel, and add the columns again."))
        assert self.ticks is not None
        step = TableLookup(tuple(self._offered[name] for name in self.ticks.ticked))
        self._session.change(tr("adding of columns"), with_step(state, step, draft.place))

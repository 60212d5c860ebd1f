"""Choosing which rows are held out."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.evaluation.dependent_rows import SplitColumns, split_columns
from nbgui.evaluation.plan import ValidationPlan
from nbgui.messages import tr, tr_context
from nbgui.progress import Activity, Progress
from nbgui.project.query_files import read_queries
from nbgui.project.state import TableState
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.asking import asking
from nbgui.ui.widgets.basics import button, row
from nbgui.ui.widgets.fields import Choice, line_edit
from nbgui.ui.widgets.restyle import sized
from nbgui.ui.widgets.wheel import SpinBox
from nbgui.wording import shortened

_METHODS = {
    "unnamed": tr("Automatic test"),
    "folds": tr("Cross-validation"),
    "holdout": tr("Hold out a share"),
    "leave-one-out": tr("Leave one out"),
    "group": tr("By group"),
    "time": tr("By time"),
    "test": tr("A test file"),
}


def _box(name: str, least: int, most: int, text: str) -> QSpinBox:
    """Make a number box that shows ``text`` around its number, which stands where the text has ``{number}``."""
    prefix, _, suffix = text.partition("{number}")
    made = SpinBox(minimum=least, maximum=most, prefix=prefix, suffix=suffix)
    made.setAccessibleName(name)
    return made


class PlanBar(QWidget):
    changed = Signal(object)  # the new plan

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._plan = session, ValidationPlan()
        self.method = Choice(tr("How to test"), _METHODS, width=13)
        self.method.chosen.connect(self._choose)
        self.folds = _box(tr("Folds"), 2, 100, tr_context("number box", "{number} folds"))
        self.share = _box(tr("Share held out"), 1, 99, "{number}%")
        self.seed = _box(tr("Seed"), 0, 9999, tr_context("number box", "Seed {number}"))
        self.folds.valueChanged.connect(lambda folds: self.changed.emit(replace(self._plan, folds=folds)))
        self.share.valueChanged.connect(lambda share: self.changed.emit(replace(self._plan, holdout=share / 100)))
        self.seed.valueChanged.connect(lambda seed: self.changed.emit(replace(self._plan, seed=seed)))
        self.file = button("", self._pick_file, "folder-open", tip=tr("Pick another test file"))
        self.column, self.since = (
            Choice(tr("Column to test by")),
            line_edit(tr("First time tested"), tr("or from a date")),
        )
        self.column.chosen.connect(lambda name: self.test_by(self.method.key, name))
        self.since.editingFinished.connect(self._set_since)
        sized(self.since.setFixedWidth, 112)
        self.options = button("", self._unfold, "sliders-horizontal", tip=tr("Set the folds and the seed"))
        self._unfolded = False
        self._columns = SplitColumns([], [])
        self._columns_of: TableState | None = None
        self.setLayout(
            row(
                self.method,
                self.column,
                self.folds,
                self.share,
                self.since,
                self.seed,
                self.options,
                self.file,
                spacing=6,
            )
        )

    def _unfold(self) -> None:
        self._unfolded = True
        self.show_plan(self._plan)
        (self.seed if self.folds.isHidden() else self.folds).setFocus()

    def _set_since(self) -> None:
        if (since := self.since.text().strip()) != self._plan.since:
            self.changed.emit(replace(self._plan, since=since))

    def _find_columns(self, state: TableState) -> None:
        def work(progress: Progress) -> SplitColumns:
            return split_columns(state.prepared(progress).table, state.target, state.settings)

        def done(found: SplitColumns) -> None:
            self._columns = found
            self.show_plan(self._plan)

        if state is not self._columns_of:
            self._columns_of = state
            self._session.jobs.start(self, "columns", work, done)

    def test_by(self, by: str, name: str) -> None:
        """Groups and times belong to the model's settings, since the model is chosen by the same test."""
        columns = {"group": None, "time": None} | {by: name}
        self._session.change_settings(tr("change of test"), **columns)
        plan = replace(self._plan, test=None, test_name="", or_stricter=False)
        since = plan.since if name == plan.time else ""
        self.changed.emit(
            replace(plan, method="folds") if by == "group" else replace(plan, method="time", time=name, since=since)
        )

    def show_plan(self, plan: ValidationPlan) -> None:
        self._plan = plan
        state, columns = self._session.require_table(), self._columns
        self._find_columns(state)
        group = state.settings.group if plan.method not in ("test", "time") else None
        key, name = ("group", group) if group else (plan.method, plan.time)
        idle = {"group": not columns.groups, "time": not columns.times}
        if key == "folds" and plan.or_stricter and columns.has_stricter_test:
            key = "unnamed"
        hidden = idle | {"unnamed": not columns.has_stricter_test}
        self.method.offer({k: words for k, words in _METHODS.items() if k == key or not hidden.get(k)}, key)
        self.column.offer({n: shortened(n, 30) for n in (*(columns.groups if group else columns.times), name)}, name)
        self.column.setVisible(key in idle)
        self.since.setVisible(key == "time")
        if not self.since.hasFocus():
            self.since.setText(plan.since)
        self.share.setEnabled(not (key == "time" and plan.since))
        usual = ValidationPlan()
        self._unfolded |= (plan.folds, plan.seed) != (usual.folds, usual.seed)
        self.options.setVisible(not self._unfolded and plan.method in ("folds", "holdout"))
        for box, value, methods in (
            (self.folds, plan.folds, ["folds"]),
            (self.share, round(plan.holdout * 100), ["holdout", "time"]),
            (self.seed, plan.seed, ["folds", "holdout"]),
        ):
            with QSignalBlocker(box):
                if box.value() != value:
                    box.setValue(value)
            box.setVisible(plan.method in methods and (self._unfolded or box is self.share))
        self.file.setText(f" {shortened(plan.test_name, 22)}".replace("&", "&&"))
        self.file.setVisible(plan.method == "test")

    def _choose(self, method: Any) -> None:
        if method in ("group", "time"):
            self.test_by(method, (self._columns.groups if method == "group" else self._columns.times)[0])
        elif method == "test":
            self.show_plan(self._plan)  # until the file has been read
            self._pick_file()
        else:
            self.test_at_random(method)

    def test_at_random(self, method: Any) -> None:
        """Where the table has no stricter test, cross-validation and the automatic test are one."""
        unnamed = method == "unnamed" or (method == "folds" and not self._columns.has_stricter_test)
        self._session.change_settings(tr("change of test"), group=None, time=None)
        plan = replace(self._plan, test=None, test_name="", or_stricter=unnamed)
        self.changed.emit(replace(plan, method="folds" if unnamed else method))

    def _pick_file(self) -> None:
        session, state, plan = self._session, self._session.state, self._plan
        path = file_dialogs.ask_open(
            self, session.preferences, tr("Test on a file"), f"{tr('Tables')} ({file_dialogs.TABLES})"
        )
        if path is None or state is None:
            return
        session.inputs["the file to test on"] = path

        model = session.trained.model if session.trained else None

        def work(options: ImportOptions, progress: Progress) -> ValidationPlan:
            reading = read_queries(path, options, state.source, model, progress)
            named = replace(plan, method="test", or_stricter=False)
            return replace(named, test=reading.table, test_name=path.name, test_notes=reading.notes)

        def read(options: ImportOptions) -> None:
            session.jobs.start(
                self,
                "read",
                partial(work, options),
                self.changed.emit,
                title=tr("Reading {file}", file=path.name),
                activity=Activity.READING,
                refused=asking(session, options, read),
            )

        read(ImportOptions())

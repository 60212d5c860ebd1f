"""Choosing which rows are held out."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.evaluation.plan import Method, ValidationPlan
from nbgui.progress import Progress
from nbgui.project.query_files import read_queries
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import Choice, button, row
from nbgui.wording import shortened

_METHODS = {
    "folds": "Cross-validation",
    "holdout": "Hold out a share",
    "leave-one-out": "Leave one out",
    "test": "A test file",
}


def _box(name: str, least: int, most: int, prefix: str = "", suffix: str = "") -> QSpinBox:
    made = QSpinBox(minimum=least, maximum=most, prefix=prefix, suffix=suffix)
    made.setAccessibleName(name)
    return made


class PlanBar(QWidget):
    changed = Signal(object)  # the new plan

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._plan = session, ValidationPlan()
        self.method = Choice("How to test", _METHODS, width=13)
        self.method.chosen.connect(self._choose)
        self.folds, self.share = _box("Folds", 2, 100, suffix=" folds"), _box("Share held out", 1, 99, suffix="%")
        self.seed = _box("Seed", 0, 9999, prefix="Seed ")
        self.folds.valueChanged.connect(lambda folds: self.changed.emit(replace(self._plan, folds=folds)))
        self.share.valueChanged.connect(lambda share: self.changed.emit(replace(self._plan, holdout=share / 100)))
        self.seed.valueChanged.connect(lambda seed: self.changed.emit(replace(self._plan, seed=seed)))
        self.file = button("", self._pick_file, "folder-open", tip="Pick another test file")
        self.setLayout(row(self.method, self.folds, self.share, self.seed, self.file, spacing=6))

    def show_plan(self, plan: ValidationPlan) -> None:
        self._plan = plan
        self.method.select(plan.method)
        for box, value, methods in (
            (self.folds, plan.folds, ["folds"]),
            (self.share, round(plan.holdout * 100), ["holdout"]),
            (self.seed, plan.seed, ["folds", "holdout"]),
        ):
            with QSignalBlocker(box):
                if box.value() != value:
                    box.setValue(value)
            box.setVisible(plan.method in methods)
        self.file.setText(f" {shortened(plan.test_name, 22)}".replace("&", "&&"))
        self.file.setVisible(plan.method == "test")

    def _choose(self, method: Method) -> None:
        if method == "test":
            self.method.select(self._plan.method)  # until the file has been read
            self._pick_file()
        else:
            self.changed.emit(replace(self._plan, method=method, test=None, test_name=""))

    def _pick_file(self) -> None:
        session, state, plan = self._session, self._session.state, self._plan
        path = file_dialogs.ask_open(self, session.preferences, "Test on a file", f"Tables ({file_dialogs.TABLES})")
        if path is None or state is None:
            return
        session.inputs["the file to test on"] = path

        model = session.trained.model if session.trained else None

        def work(progress: Progress) -> ValidationPlan:
            reading = read_queries(path, ImportOptions(), state.source, model, progress)
            return replace(plan, method="test", test=reading.table, test_name=path.name, test_notes=reading.notes)

        session.jobs.start(self, "read", work, self.changed.emit, title=f"Reading {path.name}")

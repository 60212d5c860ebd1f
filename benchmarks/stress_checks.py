"""What the random driver holds the window to once all work is done."""

import ctypes
import gc
import json
import mmap
import platform
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import CellType, FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QWidget

from nbgui.engine.explain.explanation import explain
from nbgui.engine.model import Model
from nbgui.errors import NbguiError
from nbgui.project.format.model import to_plain
from nbgui.project.state import ModelState, TableState
from nbgui.project.trained import train_state
from nbgui.ui.shell.memory import SECONDS_BETWEEN_TRIMS
from nbgui.ui.shell.window import Window
from nbgui.ui.widgets.page import TrainedPage


class Footprint(NamedTuple):
    resident: float  # MB; 0 where the system has no /proc
    heap: float  # MB; without what the allocator keeps for reuse
    widgets: int
    qt_objects: int
    python_objects: int


class _HeapReport(ctypes.Structure):
    _fields_ = [("figures", ctypes.c_size_t * 10)]


def _heap() -> int:
    """0 without glibc 2.33 or later."""
    if platform.libc_ver()[0] != "glibc" or not (report := getattr(ctypes.CDLL(None), "mallinfo2", None)):
        return 0
    report.restype = _HeapReport
    figures = report().figures
    return figures[4] + figures[7]  # hblkhd and uordblks


def footprint() -> Footprint:
    gc.collect()
    time.sleep(SECONDS_BETWEEN_TRIMS + 0.2)  # until the window's own trimming, freed memory adds up to 150 MB at random
    status = Path("/proc/self/statm")
    resident = int(status.read_text().split()[1]) * mmap.PAGESIZE if status.exists() else 0
    roots = [QApplication.instance(), *(each for each in QApplication.topLevelWidgets() if each.parent() is None)]
    objects = sum(1 + len(root.findChildren(QObject)) for root in roots if root)
    # Looking for children makes PySide wrap Qt's own objects, and it keeps some 900 of those wrappers each time.
    own = sum(not str(type(each).__module__).startswith("PySide6") for each in gc.get_objects())
    return Footprint(resident / 1e6, _heap() / 1e6, len(QApplication.allWidgets()), objects, own)


def stale_results(window: Window, cancelled: bool) -> Iterator[str]:
    """How the window differs from a fresh training. After Cancel it may have no model, but never a wrong one."""
    session, state = window.session, window.session.state
    page: Any = window.page
    if state is None:
        return
    if session.training:
        yield "the session says that it is training, but no job runs"
    # A saved automatic model came from a search that its file does not hold.
    is_as_saved = session.trained is not None and session.trained.seconds is None and state.settings.automatic
    if isinstance(state, ModelState) or is_as_saved:  # the saved model is all that there is
        fresh = session.trained.model if session.trained else None
    else:
        try:
            fresh = train_state(state).model
        except NbguiError:
            fresh = None
    if session.trained is None:
        if fresh is not None and (session.refusal is not None or not cancelled):
            yield "there is no model, though the state trains"
        if isinstance(page, TrainedPage) and page.body.isVisible():
            yield f"the {window.page_name} page shows a model that is gone"
    elif fresh is None or _contents(session.trained.model) != _contents(fresh):
        yield "the session's model is not that of its state"
    elif isinstance(page, TrainedPage) and not (page.trained is session.trained and page.body.isVisible()):
        yield f"the {window.page_name} page does not show the session's model"
    elif window.page_name in ("predict", "explore"):
        yield from _stale_verdict(window, fresh)
    if window.page_name == "predict" and "results" in vars(page) and page.results.isVisible():
        yield from _stale_row(page.results)
    if (
        window.page_name == "data"
        and isinstance(state, TableState)
        and not (page._survey and page._survey.covers(state))
    ):
        yield "the data page shows another table"
    if window.page_name == "evaluate" and isinstance(state, TableState):
        run, warned = page.notebook.shown, any("no longer matches" in each.text for each in page.notices.messages)
        if page.notebook.running:
            yield "the evaluate page waits for a job that is gone"
        if run and page.scores.held_out.rule != run.scores_under(state).held_out.rule:
            yield "the evaluate page shows the scores of another rule"
        if run and page.views.key == "decide" and page.decide.decision.scores is not page.scores:
            yield "Decide shows other scores than its page"
        if run and page.scores.ranking is not run.scores.ranking:
            yield "the evaluate page shows the scores of another run"
        if run and run.state.training_inputs != state.training_inputs and not (warned or session.misfit):
            yield "the evaluate page shows an old run without a warning"


def widgets_held_by(work: object) -> list[str]:
    """A job's work must hold none: its thread might be the last to let one go."""
    found, seen, waiting = [], set(), [work]
    while waiting:
        if id(item := waiting.pop()) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, QWidget):
            found.append(type(item).__name__)
        elif isinstance(item, FunctionType):
            waiting += [*(item.__closure__ or ()), *(item.__defaults__ or ())]
        elif isinstance(item, partial):
            waiting += [item.func, *item.args, *item.keywords.values()]
        elif isinstance(item, CellType | MethodType):
            waiting += gc.get_referents(item)
    return found


def choices_on(page: QWidget) -> list[object]:
    """What the user has typed and chosen there."""
    return [
        *(each.text() for each in page.findChildren(QLineEdit)),
        *(each.currentIndex() for each in page.findChildren(QComboBox)),
        *(each.value() for each in page.findChildren(QSlider)),
        *(each.isChecked() for each in page.findChildren(QAbstractButton) if each.isCheckable()),
    ]


def _stale_row(results: Any) -> Iterator[str]:
    if results.scored is not None and (selected := results.table.selected_rows()):
        table = results.table
        explained = selected[0] if len(selected) == 1 else table.cells.source(table.currentIndex().row())
        number = table.grid.row_numbers(explained)
        if not results.panel.verdict.title.text().startswith(f"Row {number}:"):
            yield "the breakdown is not that of the selected row"


def _contents(model: Model) -> str:
    return json.dumps([to_plain(model, lambda array: repr(array.tolist())), repr(model.rule)])


def _stale_verdict(window: Window, fresh: Model) -> Iterator[str]:
    page: Any = window.page
    answer, verdict = (page.answer, page.panel.verdict) if window.page_name == "predict" else (page.scene, page.verdict)
    read = {*fresh.inputs, *fresh.steps.derived}  # a formula may read a column that the model itself ignores
    query = {name: text for name, text in window.session.query.items() if name in read}
    wanted = explain(fresh, query)
    title = f"{fresh.target} is undecided" if wanted.winner is None else f"{fresh.target} = {wanted.prediction}"
    if answer is None or not np.array_equal(answer.explanation.probabilities, wanted.probabilities, equal_nan=True):
        shown = answer and answer.explanation.probabilities
        yield f"the {window.page_name} page's posterior {shown} is not that of {query} after {fresh.steps.steps}"
    elif verdict.title.text().split() != title.split():
        yield f"the {window.page_name} page's verdict is not that of the query"

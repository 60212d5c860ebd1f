"""The four curves of an evaluation."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.evaluation.curves import Learning, learning_curve
from nbgui.evaluation.metrics import Scores
from nbgui.evaluation.runs import Run
from nbgui.figures import later
from nbgui.ui.pages.evaluate.notebook import notebook_of
from nbgui.ui.session import Session
from nbgui.ui.widgets.basics import card, column, row
from nbgui.ui.widgets.plot_view import PlotView

_NAMES = {
    "roc": "ROC curve",
    "precision": "Precision-recall curve",
    "calibration": "Calibration",
    "learning": "Learning curve",
}


class Plots(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        self.views = {key: PlotView(session, name) for key, name in _NAMES.items()}
        cards = [(card(view, margin=6), 1) for view in self.views.values()]
        self.setLayout(column((row(*cards[:2], spacing=10), 1), (row(*cards[2:], spacing=10), 1), spacing=10))

    def show_scores(self, run: Run, scores: Scores) -> None:
        for key in ("roc", "precision", "calibration"):
            self.views[key].show_figure(later(f"scores.{key}_figure", scores))
        if run is self._run:
            return
        self._run, known = run, notebook_of(self._session).learning.get(run)
        self.views["learning"].show_figure(lambda sheet: sheet.remark("Training on growing shares of the rows…"))
        self._session.jobs.start(
            self,
            "learning",
            lambda progress: known or learning_curve(scores.outcome, progress),
            partial(self._show_learning, run),
            title="Learning curve",
            stopped=self._stop,
        )

    def _show_learning(self, run: Run, curve: Learning) -> None:
        notebook_of(self._session).learning[run] = curve
        self.views["learning"].show_figure(later("scores.learning_figure", curve))

    def _stop(self) -> None:
        self._run = None
        self.views["learning"].show_figure(lambda sheet: sheet.remark("The learning curve was stopped."))

"""The headline scores, the confusion matrix, each class's scores and the list of runs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from nbgui.evaluation.metrics import Scores
from nbgui.reports.scores import MEANINGS, Headline, class_grid, confusion_grid, headlines, runs_grid
from nbgui.ui.pages.evaluate.notebook import Notebook
from nbgui.ui.session import Session
from nbgui.ui.widgets.basics import ElidedLabel, card, column, holding, label, named, row, split
from nbgui.ui.widgets.grid_view import GridView


class Tile(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.labels = [ElidedLabel(role=role) for role in ("strong", "title", "", "small")]
        title, value, working, meaning = self.labels
        named(self, "card").setLayout(column(row((title, 1), value), working, meaning, spacing=1, margin=9))

    def show_headline(self, headline: Headline) -> None:
        for each, text in zip(self.labels, headline, strict=True):
            each.setText(text)


class Summary(QWidget):
    cell_picked = Signal(object)  # the true and the predicted class
    run_picked = Signal(object, bool)  # and whether to go back to its settings

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._notebook = Notebook()
        self.tiles = [Tile() for _ in range(4)]
        self.confusion = GridView(session, "Confusion matrix", sortable=False)
        self.confusion.picked.connect(lambda line, place: self.cell_picked.emit((line, place - 1)) if place else None)
        self.classes = GridView(session, "Scores by class", stretch=0)
        self.runs = GridView(session, "Runs", sortable=False, whole_rows=True, stretch=0)
        self.runs.picked.connect(lambda line, place: self.run_picked.emit(self._notebook.runs[-1 - line], place == 4))
        matrix = card(
            label("What was taken for what (confusion matrix)", "strong"),
            (self.confusion, 1),
            label("Click a count to see its rows.", "small"),
            spacing=2,
            margin=9,
        )
        meanings = label(
            "  ".join(f"{name}: {text[0].lower()}{text[1:]}" for name, text in MEANINGS.items()), "small", True
        )
        tables = split((matrix, 5), (card((self.classes, 1), meanings, spacing=2, margin=9), 7), across=True)
        tiles = row(*zip(self.tiles, (9, 8, 8, 8), strict=True), spacing=10)
        self.setLayout(
            column(tiles, (split((holding(column(tables)), 2), (card(self.runs, margin=6), 1)), 1), spacing=10)
        )

    def show_scores(self, scores: Scores) -> None:
        for tile, headline in zip(self.tiles, headlines(scores), strict=True):
            tile.show_headline(headline)
        self.confusion.show_grid(confusion_grid(scores))
        self.classes.show_grid(class_grid(scores))

    def show_runs(self, notebook: Notebook) -> None:
        self._notebook, state = notebook, self._session.state
        current = [state is not None and run.state.trains_like(state) for run in notebook.runs]
        self.runs.show_grid(runs_grid(notebook.runs, notebook.changes, notebook.shown, current))
        self.runs.clearSelection()

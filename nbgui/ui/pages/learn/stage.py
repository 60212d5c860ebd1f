"""A scene's formulas, tables, drawing and texts."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbgui.figures import later
from nbgui.lessons.scene import Exhibit, Scene
from nbgui.ui.session import Session
from nbgui.ui.theme import px
from nbgui.ui.widgets.basics import ElidedLabel, column, holding, row
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.plot_view import PlotView
from nbgui.ui.widgets.shaded_text import ShadedText
from nbgui.ui.widgets.stages_view import StagesView


class ExhibitView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._title, self.view = ElidedLabel(role="small"), GridView(session, "Table", sortable=False, stretch=0)
        self.view.verticalHeader().setDefaultSectionSize(px(22))
        self.setLayout(column(self._title, (self.view, 1), spacing=0))

    def show_exhibit(self, exhibit: Exhibit) -> None:
        self._title.setText(exhibit.title)
        self.view.setAccessibleName(exhibit.title.partition(" · ")[0])
        self.view.cells.editable = lambda row, column: exhibit.editable
        self.view.show_grid(exhibit.grid)
        if exhibit.focus is not None:
            self.view.scrollTo(self.view.cells.index(exhibit.focus, 0))


class Stage(QWidget):
    edited = Signal(int, int, str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.formula, self.plot = PlotView(session, "Formula"), PlotView(session, "Drawing")
        self.formula.setFixedHeight(px(62))
        self.exhibits = [ExhibitView(session), ExhibitView(session)]
        for exhibit in self.exhibits:
            exhibit.view.cells.edited.connect(self.edited)
        self.stages, self.shaded = StagesView(), ShadedText()
        self._tables = row(*((each, 1) for each in self.exhibits))
        self._left = holding(self._tables)
        parts = ((part, 1) for part in (self._left, self.plot, self.stages, self.shaded))
        self.setLayout(column(self.formula, (row(*parts, spacing=16), 1), spacing=4))

    def show_scene(self, scene: Scene) -> None:
        self.formula.setVisible(bool(scene.formulas))
        self.formula.show_figure(later("lessons.formula_figure", scene.formulas) if scene.formulas else None)
        self.plot.setVisible(scene.drawing is not None)
        self.plot.crosshair = bool(scene.drag)
        self.plot.show_figure(scene.drawing)
        for place, view in enumerate(self.exhibits):
            view.setVisible(place < len(scene.tables))
        for place, exhibit in enumerate(scene.tables):
            self.exhibits[place].show_exhibit(exhibit)
            self._tables.setStretch(place, exhibit.grid.length + 2 if scene.drawing else 1)
        beside = scene.drawing is not None or scene.shaded is not None
        self._tables.setDirection(self._tables.Direction.TopToBottom if beside else self._tables.Direction.LeftToRight)
        self._tables.setSpacing(px(4 if beside else 24))
        widest = max((view.view.natural_width() for view in self.exhibits[: len(scene.tables)]), default=0)
        self._left.setMaximumWidth(max(widest + px(40), px(300)) if beside else 1 << 20)
        self._left.setVisible(bool(scene.tables))
        self.stages.setVisible(bool(scene.stages))
        self.stages.show_stages(scene.stages)
        self.shaded.setVisible(scene.shaded is not None)
        if scene.shaded is not None:
            self.shaded.show_marks(scene.shaded.terms[0].working.marks, scene.shaded.model.classes)

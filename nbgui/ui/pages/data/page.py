"""The table, its target and kinds, and the model's settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt

from nbgui.data.infer.kinds import guess_kind, profile
from nbgui.data.prepare.prepared import Prepared
from nbgui.data.value_format import typed_row
from nbgui.engine.model_types import ModelType
from nbgui.engine.problem_making import MOST_CLASSES, class_labels
from nbgui.messages import tr, tr_context, tr_plural
from nbgui.progress import Progress
from nbgui.project.state import GivenState, ModelState, TableState
from nbgui.reports.data_tables import ColumnSummary, class_of_spelling, summarise
from nbgui.ui.pages.data.advice import advise
from nbgui.ui.pages.data.columns_panel import ColumnsPanel
from nbgui.ui.pages.data.kind_panel import KindPanel
from nbgui.ui.pages.data.prompts import choose_target
from nbgui.ui.pages.data.repairs_panel import RepairsPanel
from nbgui.ui.pages.data.rows_editor import RowsEditor
from nbgui.ui.pages.data.settings_panel import SettingsPanel, has_usual_conventions
from nbgui.ui.pages.data.steps_panel import StepsPanel
from nbgui.ui.pages.data.value_dialogs import CutDialog
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, button, card, column, holding, label, row, scrolling, split
from nbgui.ui.widgets.fields import Choice
from nbgui.ui.widgets.notices import Fix, Notices
from nbgui.ui.widgets.page import Page
from nbgui.ui.widgets.restyle import on_restyle
from nbgui.ui.widgets.side_panel import fit_side_panel
from nbgui.ui.widgets.theme import px
from nbgui.ui.widgets.timers import call_later
from nbgui.wording import shortened

_FEW_COLUMNS = 7  # so many fit above the rows
# Widths in pixels:
_SIDE_WIDTH = 296
_LIST_WIDTH = 900
_ACROSS_FROM = 1150
_ROOMY_HEADER = 1000  # below it, reading the file again is left to the File menu


@dataclass(frozen=True, eq=False)
class Survey:
    """What the page shows of a table and its target."""

    state: TableState
    prepared: Prepared
    summaries: list[ColumnSummary]
    labels: dict[str, int]
    known: dict[str, Sequence[str]]  # the values of the columns of categories

    def covers(self, state: TableState) -> bool:
        same = self.state.table is state.table and self.state.target == state.target
        return (
            same and self.state.settings.steps == state.settings.steps and _frequency(self.state) == _frequency(state)
        )


def _frequency(state: TableState) -> str:
    """Without a guess at every column's kind, which may be slow."""
    marked = (c for c in state.table.columns if c.info.role == "frequency" or c.name in state.settings.columns)
    return next(
        (c.name for c in marked if c.name != state.target and state.settings.spec_for(c).kind == "frequency"), ""
    )


def survey(state: TableState, progress: Progress) -> Survey:
    prepared = state.prepared(progress.part(0, 0.3))
    table, progress = prepared.table, progress.part(0.3, 1)
    labels, classes = class_labels(table[state.target], state.settings) if state.target else (None, ())
    if state.target is None or len(classes) > MOST_CLASSES:
        summaries, colours = summarise(table, None, progress), {}
    else:
        summaries = summarise(table, labels, progress, _frequency(state))
        colours = class_of_spelling(table[state.target], classes)
    worded = (
        c
        for c, s in zip(table.columns, summaries, strict=True)
        if not s.profile.numeric and s.profile.distinct <= MOST_CLASSES
    )
    known: dict[str, Sequence[str]] = {
        c.name: c.categories()[1] for c in worded if c.name == state.target or guess_kind(c) == "categorical"
    }
    return Survey(state, prepared, summaries, colours, known)


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._survey: Survey | None = None
        self._advised_target: str | None = None
        self.title, self.reading = ElidedLabel(role="title"), ElidedLabel(role="small", lines=3)
        self.target = Choice(tr("Target"), width=16)
        self.target.setPlaceholderText(tr("Choose a column"))
        self.target.chosen.connect(partial(choose_target, session))
        self.notices, self.repairs = Notices(), RepairsPanel(session)
        self.columns, self.rows = ColumnsPanel(session), RowsEditor(session)
        self.settings, self.kinds = SettingsPanel(session), KindPanel(session)
        self.columns.selection_changed.connect(self._follow_selection)
        self.steps = StepsPanel(session)
        self.columns.options_wanted.connect(partial(self._want_side, True))
        self._side = side = scrolling(column(self.steps, card(self.kinds), card(self.settings), STRETCH, spacing=10))
        fit_side_panel(side, _SIDE_WIDTH, theme.side)
        side.hide()
        self._side_wish: bool | None = None  # until the user opens or closes it, the table and the model decide
        self._was_selected = False
        tip = tr("Priors, smoothing, and the options of the selected columns")
        self._side_switch = button(
            tr("Settings"), lambda: self._want_side(side.isHidden()), "sliders-horizontal", tip=tip
        )
        self._side_switch.setCheckable(True)
        tip = tr("See what the model predicts for a row, and why")
        onward = button(tr("Explain a prediction"), self._explain_row, "arrow-right", "primary", tip)
        reload = button(
            "", partial(session.command_wanted.emit, "reload"), "arrow-clockwise", tip=tr("Reload the file")
        )
        reread = button(tr("Import settings…"), partial(session.command_wanted.emit, "import settings"))
        self._from_file = holding(row(reload, reread, 8))
        header = row(
            (column(self.title, self.reading, spacing=0), 1),
            self._from_file,
            label(tr_context("before the name of the target column", "Predict"), "strong"),
            self.target,
            self._side_switch,
            onward,
        )
        self._tables = tables = split((card(self.columns, margin=6), 11), (card(self.rows, margin=6), 9))
        self._divided = False
        for resized in (self, tables):
            resized.installEventFilter(self)
        tables.splitterMoved.connect(self._keep_division)
        self.set_body(column(header, self.notices, self.repairs, (row((tables, 1), side, spacing=10), 1)))
        on_restyle(self, "room", DataPage._arrange)
        session.state_changed.connect(self.invalidate)
        session.training_changed.connect(self.invalidate)

    def refresh(self) -> None:
        state = self.session.state
        if state is None:
            self.show_no_table(tr("Open a table or pick an example, to choose its target and the type of each column."))
            return
        if isinstance(state, GivenState):
            text = tr(
                "This project starts from counts or probabilities. You type them into the tables on the Model page."
            )
            numbers = Fix(tr("Go to the numbers"), partial(self.session.page_wanted.emit, "model"))
            self.show_empty("table", state.no_rows_title, text, numbers)
            return
        if isinstance(state, ModelState):
            text = tr(
                "This project contains only the model. You can inspect it and make predictions, but you cannot train "
                "it again."
            )
            self.show_empty(
                "table",
                state.no_rows_title,
                text,
                Fix(tr("See the model"), partial(self.session.page_wanted.emit, "model")),
            )
            return
        self.show_body()
        rows = tr_plural("{count} row", "{count} rows", len(state.table))
        columns = tr_plural("{count} column", "{count} columns", len(state.table.columns))
        self.title.setText(state.source.name)
        self.reading.setText(f"{rows} × {columns} · {state.source.credit or state.source.read_as}")
        self.settings.refresh()
        self._open_side_if_needed()
        self.repairs.show_state(state)
        if self._survey is not None and self._survey.covers(state):
            self.session.jobs.drop(self, "survey")
            self._show_columns(state, self._survey)
        else:
            self._survey = None
            self.rows.show_table(state)
            self.steps.show_steps(state.settings.steps, {})
            if not len(state.table):
                self.rows.view.go_to(0, 0)
                # There is nothing to do but type. Later, since showing the page gives it the focus.
                call_later(self, self.rows.view.setFocus)
            self.target.offer({name: shortened(name) for name in state.column_names}, state.target)
            self.session.jobs.start(self, "survey", partial(survey, state), self._take_survey)
        if not self.session.training:
            session = self.session
            session.jobs.start(
                self, "advice", partial(advise, session, state, session.trained, session.refusal), self.notices.say
            )
        elif state.target != self._advised_target:  # choosing a model takes long, and the old advice would be untrue
            self.session.jobs.drop(self, "advice")
            self.notices.say([])
        self._advised_target = state.target

    def _take_survey(self, found: Survey) -> None:
        state = self.session.table_state
        if state is not None and found.covers(state):
            self._survey = found
            self.rows.show_prepared(found.prepared, found.labels, found.known)
            self.steps.show_steps(state.settings.steps, {each.place: str(each) for each in found.prepared.faults})
            self._show_columns(state, found)

    def _show_columns(self, state: TableState, found: Survey) -> None:
        self.target.select(state.target)
        self.columns.show_columns(state, found.prepared.table, found.summaries)
        self._open_side_if_needed()
        self._show_kinds()

    def _keep_division(self, *_: int) -> None:
        self._divided = True

    def _explain_row(self) -> None:
        """Predict the selected row. Without one, keep the query that there is, or take the first row."""
        session, table = self.session, self.session.require_table().table
        selected = self.rows.selected_rows()
        if len(table) and (selected or not session.query):
            place = selected[0] if selected else 0
            session.ask(typed_row(table, place), place)
        session.page_wanted.emit("predict")

    def _want_side(self, is_wanted: bool) -> None:
        self._side_wish = is_wanted
        self._arrange()

    def _stands_across(self, state: TableState, with_side: bool) -> bool:
        """Tell whether the columns stand beside the rows. A long list does, where there is room."""
        room = self._room() - theme.side(_SIDE_WIDTH) * with_side
        return len(state.column_names) > _FEW_COLUMNS and room >= px(_ACROSS_FROM)

    def _room(self) -> int:
        """The page itself cannot get narrower than what it holds, so this is the width of its viewport."""
        return (self.parentWidget() or self).width()

    def _needs_side(self, state: TableState) -> bool:
        settings = state.settings
        if settings.steps or settings.priors is not None or not has_usual_conventions(settings):
            return True
        is_textbook = self.session.model_type is ModelType.TEXTBOOK
        # Neither the automatic choice nor a click on a column may move the tables.
        if is_textbook and (not settings.automatic or len(state.column_names) <= _FEW_COLUMNS):
            return True
        return self._was_selected and self._stands_across(state, True) == self._stands_across(state, False)

    def _open_side_if_needed(self) -> None:
        """Follow a change of the table or the selection. A new size or zoom alone never opens the side panel."""
        state = self.session.table_state
        if state is not None and self._side_wish is None and self._needs_side(state):
            self._side_wish = True  # it then stays, or it would vanish under the pointer
        self._arrange()

    def _arrange(self) -> None:
        state = self.session.table_state
        if state is None:
            return
        has_side = bool(self._side_wish)
        self._side.setVisible(has_side)
        self._side_switch.setChecked(has_side)
        self._from_file.setVisible(state.source.path is not None and self._room() >= px(_ROOMY_HEADER))
        is_across = self._stands_across(state, has_side)
        orientation = Qt.Orientation.Horizontal if is_across else Qt.Orientation.Vertical
        if orientation != self._tables.orientation():
            self._tables.setOrientation(orientation)
            self._divided = False
        if not self._divided:
            self._divide(is_across)

    def _divide(self, is_across: bool) -> None:
        """The rows get the room that the list of columns leaves, until the user drags the divider."""
        if is_across:
            whole = self._room() - theme.side(_SIDE_WIDTH) * bool(self._side_wish)
            first = min(px(_LIST_WIDTH), whole * 3 // 5)
        else:
            whole = self._tables.height() - self._tables.handleWidth()
            first = min(self.columns.view.natural_height() + px(52), whole * 9 // 20)
        self._tables.setSizes([first, whole - first])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Follow the tables' room, which changes with the page and with the height of the lines above them."""
        if event.type() == QEvent.Type.Resize:
            call_later(self, self._arrange)
        return False

    def _show_kinds(self) -> None:
        self.kinds.show_columns(self.columns.table, self.columns.selected())

    def _follow_selection(self) -> None:
        self._show_kinds()
        self._was_selected |= bool(self.columns.selected())
        self._open_side_if_needed()
        if self.columns.selected() and self.steps.isVisible():  # once it has its new height
            call_later(self, lambda: self._side.ensureWidgetVisible(self.kinds, 0, 0))

    def show_view(self, key: str) -> None:
        """Its views are dialogs: Find and replace, and cutting the target into ranges."""
        state, survey = self.session.table_state, self._survey
        if key == "replace":
            self.rows.ask_replace()
        elif state and state.target and survey and survey.covers(state):
            target = survey.prepared.table[state.target]
            if profile(target).numeric:
                CutDialog(self, self.session, target).open()

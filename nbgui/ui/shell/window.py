"""The main window: the sidebar, the page on show, and what reaches the window as a whole."""

from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFontMetrics
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from nbgui.messages import tr
from nbgui.ui.pages import PAGES, make_page
from nbgui.ui.shell.menu_bar import MenuBar
from nbgui.ui.shell.open_course import OpenCourse
from nbgui.ui.shell.preferences import Preferences
from nbgui.ui.shell.session import Session
from nbgui.ui.shell.status_bar import StatusBar
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import STRETCH, column, holding, named, row, size_icon
from nbgui.ui.widgets.icons import set_icon
from nbgui.ui.widgets.notices import Fix, Message, Notices
from nbgui.ui.widgets.page import Page
from nbgui.ui.widgets.restyle import restyle_all, sized, styled

if TYPE_CHECKING:
    from nbgui.teaching.courses.course import Course
    from nbgui.ui.course_editor.window import CourseEditor
    from nbgui.ui.dialogs.fault import FaultDialog
    from nbgui.ui.lecturer.window import LecturerWindow
    from nbgui.ui.shell.closing import Closing
    from nbgui.ui.shell.documents import Documents
    from nbgui.ui.shell.menus import Menus
    from nbgui.ui.shell.model_switch import ModelSwitch

TITLE = "Naive Bayes Workbench"


def _fit_navigation(sidebar: QFrame) -> None:
    """Make all buttons as wide as the longest title, which is bold while its page is shown."""
    font = sidebar.font()
    font.setPixelSize(theme.px(12))
    font.setBold(True)
    longest = max(QFontMetrics(font).horizontalAdvance(entry.title) for entry in PAGES.values())
    sidebar.setFixedWidth(max(theme.px(69), longest + theme.px(8)) + 2 * theme.px(6))


def _bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


class Window(QMainWindow):
    """At first it has only what the start page shows. ``finish`` adds the rest, at the latest when that is needed."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.session = session = Session(preferences, self)
        self.course = OpenCourse(session)
        self._is_finished = False
        self.fault_dialog: FaultDialog | None = None
        self.lecturer: LecturerWindow | None = None
        self.course_editor: CourseEditor | None = None
        self.page_name = "start"
        self._pages: dict[str, Page] = {}
        self.setAcceptDrops(True)
        self._build()
        if not self.restoreGeometry(preferences.geometry):
            usual, room = QSize(1280, 800), self.screen().availableSize() - QSize(20, 50)  # less the window's frame
            self.resize((room * 0.9).boundedTo(QSize(1760, 1040)).expandedTo(usual).boundedTo(room))
            if usual.boundedTo(room) != usual:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        session.page_wanted.connect(self.show_page)
        session.view_wanted.connect(self._show_view)
        session.command_wanted.connect(lambda name: self.menus.actions[name].trigger())
        session.reload_wanted.connect(lambda options: self.documents.reload(options))
        session.path_wanted.connect(lambda path: self.documents.open_path(path))
        session.project_wanted.connect(lambda project: self.documents.open_project(project))
        session.example_wanted.connect(lambda example: self.documents.open_course_example(example))
        session.sheet_wanted.connect(self._open_sheet)
        session.complained.connect(lambda text: self._complain(Message(text, True)))
        session.refused.connect(self._complain)
        session.opened.connect(self._start_afresh)
        session.saved_changed.connect(self._show_title)
        session.jobs.faulted.connect(self.show_fault)
        for menu in self.menu_bar.findChildren(QMenu):
            menu.aboutToShow.connect(self.finish)
        self._show_title()

    def finish(self) -> None:
        """Add the documents, the menus' commands and the model switch, and offer back unsaved work."""
        if self._is_finished:
            return
        from nbgui.ui.shell.documents import Documents
        from nbgui.ui.shell.handing_over import take_over
        from nbgui.ui.shell.menus import Menus
        from nbgui.ui.shell.model_switch import ModelSwitch

        self._is_finished = True
        self._documents = documents = Documents(self, self.session)
        self._menus = Menus(self, self.menu_bar, self, self.session, documents)
        self._model_switch = ModelSwitch(self.session)
        self._top.addWidget(self._model_switch, 1)
        # It is made after the start page, and would otherwise come between that and the sidebar.
        for before, after in pairwise([*self.navigation.values(), *self._model_switch.tab_stops]):
            self.setTabOrder(before, after)
        documents.failed.connect(self._complain)
        documents.task_closed.connect(self._follow_kept_tasks)
        for work in documents.works:
            work.recovery.offers_changed.connect(self._offer_recovery)
        self._offer_recovery()
        take_over(self.session, documents)

    @property
    def documents(self) -> "Documents":
        self.finish()
        return self._documents

    @property
    def menus(self) -> "Menus":
        self.finish()
        return self._menus

    @property
    def model_switch(self) -> "ModelSwitch":
        self.finish()
        return self._model_switch

    @property
    def page(self) -> Page:
        return self._pages[self.page_name]

    def show_page(self, name: str) -> None:
        if name not in self._pages:
            self._pages[name] = make_page(name, self.session)
            # A page scrolls only where the zoom makes it larger than the window.
            area = named(QScrollArea(widgetResizable=True), "page")
            area.setFrameShape(QFrame.Shape.NoFrame)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._areas[name] = area
            self._stack.addWidget(area)
            area.setWidget(self._pages[name])  # last, since each move restyles every widget inside
        self.page_name = name
        self._stack.setCurrentWidget(self._areas[name])
        self.navigation[name].setChecked(True)
        if not self.navigation[name].hasFocus():
            self._pages[name].setFocus()  # Tab then goes on inside the page

    def _show_view(self, page: str, view: str) -> None:
        if page == "lecturer":
            self._show_lecturer().show_view(view)
        elif page == "course editor":
            self._show_course_editor().show_view(view)
        else:
            self.show_page(page)
            self.page.show_view(view)

    def _show_lecturer(self) -> "LecturerWindow":
        from nbgui.ui.lecturer.window import LecturerWindow

        if self.lecturer is None:
            self.lecturer = LecturerWindow(self, self.session)
            self.lecturer.freed.connect(partial(setattr, self, "lecturer", None))
        _bring_forward(self.lecturer)
        return self.lecturer

    def _open_sheet(self, course: "Course", place: int) -> None:
        from nbgui.ui.course.panel import open_sheet

        open_sheet(self, course, place)

    def _show_course_editor(self) -> "CourseEditor":
        from nbgui.ui.course_editor.window import CourseEditor

        if self.course_editor is None:
            self.course_editor = CourseEditor(self, self.session)
            self.course_editor.freed.connect(partial(setattr, self, "course_editor", None))
        _bring_forward(self.course_editor)
        return self.course_editor

    def restyle(self, key: str, value: str) -> None:
        preferences = self.session.preferences
        preferences.put(key, value)
        theme.apply(preferences.theme, preferences.zoom)
        self.setStyleSheet(theme.style_sheet)
        restyle_all()

    def zoom(self, steps: int) -> None:
        index = min(max(theme.ZOOMS.index(theme.zoom) + steps, 0), len(theme.ZOOMS) - 1)
        self.restyle("zoom", str(theme.ZOOMS[index]))

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def present(self) -> None:
        """The calculation in sight, or else that of the query."""
        for panel in self.page.findChildren(QWidget, "explanation"):
            if panel.isVisible():
                panel.present()  # type: ignore[attr-defined]
                return
        self._show_view("predict", "present")

    def limit_columns(self) -> None:
        from nbgui.ui.dialogs.column_limit import ColumnLimitDialog

        ColumnLimitDialog(self, self.session).open()

    def compare_model_types(self) -> None:
        from nbgui.ui.dialogs.model_types import ModelTypesDialog

        shown = (each for each in self.findChildren(ModelTypesDialog) if each.isVisible())
        dialog = next(shown, None) or ModelTypesDialog(self, self.session)
        dialog.show()
        dialog.raise_()

    def show_reader(self, name: str) -> None:
        from nbgui.ui.dialogs import help

        kind = getattr(help, name)
        reader = next((each for each in self.findChildren(kind) if type(each) is kind), None) or kind(self)
        reader.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        reader.show()
        reader.raise_()

    def show_fault(self, error: BaseException) -> None:
        from nbgui.ui.dialogs.fault import FaultDialog

        self.fault_dialog = self.fault_dialog or FaultDialog(self)
        self.fault_dialog.show_fault(error)

    def _build(self) -> None:
        self.setStyleSheet(theme.style_sheet)
        self._stack, self.complaints = QStackedWidget(), Notices()
        sized(self.complaints.setContentsMargins, 14, 10, 14, 0)
        self._areas: dict[str, QScrollArea] = {}
        pages = column(self.complaints, (self._stack, 1), spacing=0)
        self.setCentralWidget(holding(row(self._sidebar(), (pages, 1), spacing=0)))
        top = named(QFrame(), "top")
        self.menu_bar = MenuBar()
        self._top = row(self.menu_bar, spacing=0)
        top.setLayout(self._top)
        self.setMenuWidget(top)
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        self.show_page(self.page_name)

    def _sidebar(self) -> QFrame:
        sidebar = named(QFrame(), "sidebar")
        group = QButtonGroup(sidebar)
        self.navigation: dict[str, QToolButton] = {}
        for number, (name, entry) in enumerate(PAGES.items(), 1):
            made = named(QToolButton(), "nav")
            made.setText(entry.title)
            set_icon(made, entry.icon, checkable=True)
            made.setCheckable(True)
            made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            size_icon(made, 23)
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            made.setToolTip(f"Ctrl+{number}")
            made.clicked.connect(partial(lambda name, *_: self.show_page(name), name))
            group.addButton(made)
            self.navigation[name] = made
        styled(sidebar, "width", _fit_navigation)
        sidebar.setLayout(column(*self.navigation.values(), STRETCH, spacing=4, margin=6))
        return sidebar

    def _discard_pages(self) -> None:
        for name in self._pages.keys() - {"start"}:
            self._pages.pop(name).hide()
            area = self._areas.pop(name)
            self.session.jobs.drop_within(area)  # or a result that is on its way would meet the new table
            self._stack.removeWidget(area)
            area.deleteLater()

    def _start_afresh(self) -> None:
        """Another table: no page keeps a selection, a search or a result from the last."""
        self.complaints.say(
            [each for each in self.complaints.messages if not each.warning and not self.session.modified]
        )
        self.show_page("start")  # first, or the stack would show an old page in place of each that goes
        self._discard_pages()
        self._close_forms()
        theme.forget_rules(self)

    def _close_forms(self) -> None:
        """Close the dialogs that were opened while the new table was on its way, since they are about the last."""
        from nbgui.ui.widgets.form_dialog import FormDialog

        for form in self.findChildren(FormDialog, options=Qt.FindChildOption.FindDirectChildrenOnly):
            form.close()

    def _complain(self, message: Message) -> None:
        if self.course_editor and self.course_editor.isActiveWindow() and not (self.isActiveWindow() or message.asks):
            self.course_editor.complain(message)
            return
        if self.lecturer and self.lecturer.isVisible() and not (self.isActiveWindow() or message.asks):
            self.lecturer.complain(message)
            return
        dismiss = Fix(tr("Dismiss"), lambda: self.complaints.say([]))
        fixes = message.fixes
        if message.asks:
            fixes = tuple(Fix(fix.title, partial(self._reply, fix)) for fix in fixes)
        self.complaints.say([message._replace(fixes=(*fixes, dismiss))])

    def _reply(self, fix: Fix) -> None:
        self.complaints.say([])
        fix.apply()

    def _offer_recovery(self) -> None:
        from nbgui.ui.shell.recovery_offers import recovery_offers

        warnings = [each for each in self.complaints.messages if each.warning]
        self.complaints.say([*warnings, *recovery_offers(self.session, self.documents, self._offer_recovery)])

    def _follow_kept_tasks(self) -> None:
        self._pages["start"].invalidate()
        self._offer_recovery()

    def predict_file(self) -> None:
        self.show_page("predict")
        self.page.predict_file()  # type: ignore[attr-defined]

    def _show_title(self) -> None:
        session = self.session
        name = session.path.name if session.path else session.state.source.name if session.state else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – {TITLE}" if name else f"{TITLE}[*]")
        self.setWindowModified(session.modified)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in [url for url in event.mimeData().urls() if url.isLocalFile()][:1]:
            self.documents.open_path(Path(url.toLocalFile()))

    @cached_property
    def _closing(self) -> "Closing":
        from nbgui.ui.shell.closing import Closing

        return Closing(self, self.session, self.documents)

    def restart(self) -> None:
        self._closing.restart()

    def leave(self) -> None:
        """Close without asking."""
        self._closing.leave()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing.may_go_on():
            event.ignore()
            return
        for side_window in filter(None, (self.lecturer, self.course_editor)):
            side_window.close()
        self._closing.finish()

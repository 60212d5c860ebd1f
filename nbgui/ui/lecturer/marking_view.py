"""Marking a class: the tables, and beside them one student's feedback."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from nbgui.notes import texts_of
from nbgui.progress import Activity, Progress
from nbgui.reports.document import Heading, Paragraph
from nbgui.reports.grid import Cell, Grid
from nbgui.teaching.assignments.collecting import ClassResults, Result, mark_class
from nbgui.teaching.assignments.gradebook import earned_totals
from nbgui.teaching.assignments.mark_book import FIRST_QUESTION, headline, tables_of
from nbgui.teaching.assignments.mark_sheets import MarkSheet
from nbgui.teaching.assignments.pages import feedback
from nbgui.teaching.assignments.saving_marks import SavedMarks, save_marks, typed_marks_in
from nbgui.teaching.assignments.sheet_titles import SHEET_TITLES
from nbgui.teaching.assignments.tasks import Key
from nbgui.teaching.assignments.typed_marks import TypedMarks
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.lecturer.course_site import CourseSiteButton, Totals
from nbgui.ui.lecturer.paper import PagePreview, printed, scrolled
from nbgui.ui.lecturer.state import AssignmentsState
from nbgui.ui.shell import exports
from nbgui.ui.shell.preferences import Preferences
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, Segments, button, card, column, holding, label, row
from nbgui.ui.widgets.grid_view import GridView
from nbgui.ui.widgets.notices import EmptyState, Fix, Message, Notices
from nbgui.ui.widgets.stack import Stack
from nbgui.wording import counted, quoted

_TABLES = {sheet.value: title for sheet, title in SHEET_TITLES.items() if sheet is not MarkSheet.SET_ASIDE}
_WORKBOOK = ".xlsx"


def _workbook_of(key: Key, preferences: Preferences) -> Path | None:
    """Return the workbook last saved for this key, if it is still there. Any task tells, as a class list can grow."""
    remembered = (preferences.text(f"marks/{task.code}") for task in key.tasks)
    return next((Path(text) for text in remembered if text and Path(text).is_file()), None)


def _marked(key: Key, place: Path, workbook: Path | None, progress: Progress) -> tuple[ClassResults, TypedMarks | None]:
    """Mark the hand-ins, and read the marks that were typed into the key's workbook."""
    marked = mark_class(key, place, progress)
    return marked, typed_marks_in(marked, workbook) if workbook else None


def _page(result: Result, progress: Progress) -> QImage:
    page = feedback(result)
    said = Paragraph(page.subtitle if result.file else "Nothing was handed in.", "muted")
    return printed([Heading(page.title), said, *page.blocks])


def _for_the_screen(marked: ClassResults) -> dict[MarkSheet, Grid]:
    """Without what only the workbook needs, so that the marks fit beside the feedback."""
    tables, questions = tables_of(marked), range(len(marked.key.assignment.questions))
    marks = tables[MarkSheet.MARKS].part(range(len(marked.results)), [0, 1, *(FIRST_QUESTION + at for at in questions)])

    def cell(line: int, index: int) -> Cell:
        missing = index == 1 and not marked.results[line].file
        return Cell("missing", 0, "warning") if missing else marks.cell(line, index)

    tables[MarkSheet.MARKS] = Grid(["Student", "Score", *(f"Q{at + 1}" for at in questions)], marks.length, cell)
    if free := tables.get(MarkSheet.FREE_ANSWERS):
        tables[MarkSheet.FREE_ANSWERS] = free.part(range(free.length), range(3))
    return tables


class MarkingView(QWidget):
    def __init__(self, session: Session, ask_key: Callable[[], object]) -> None:
        super().__init__()
        self.session, self._ask_key = session, ask_key
        self._kept = session.lasting_state(AssignmentsState)
        self.empty, self._shown, self.told = EmptyState(), Stack(), label(wrap=True)
        self.which, self.table = (
            Segments("Table", _TABLES),
            GridView(session, "Marks", stretch=-1),
        )
        self.paper, self.notices = PagePreview(), Notices()
        self._feedback = card((scrolled(self.paper), 1))
        self.save_button = button("Save marks and feedback…", self.save, "export", "primary")
        self.course_site = CourseSiteButton(session, self._totals)
        self.course_site.reported.connect(self.notices.say)
        again = button("Other hand-ins…", self._offer, role="link")
        tables = card(row(self.which, STRETCH), (self.table, 1))
        panes = row((tables, 1), (self._feedback, 1), spacing=10)
        self._body = holding(
            column(row((self.told, 1), again, self.course_site, self.save_button), self.notices, (panes, 1))
        )
        self._shown.addWidget(self.empty)
        self._shown.addWidget(self._body)
        self.setLayout(column(self._shown))
        self.which.chosen.connect(self._show_table)
        self.table.moved.connect(self._show_feedback)
        if self._kept.marked is None:
            self._offer()
        else:
            self._show((self._kept.marked, self._kept.typed))

    def use_key(self, key: Key) -> None:
        self._kept.key, self._kept.marked = key, None
        self.session.jobs.drop(self, "mark")
        self._offer()

    def _offer(self) -> None:
        if (key := self._kept.key) is None:
            text = "It is the file key.nbkey, in the folder where the assignment was saved."
            self.empty.say("key", "Open the assignment's key", text, Fix("Open the key…", self._ask_key))
        else:
            text = f"{key.assignment.title}, set for {counted(len(key.tasks), 'student')}."
            fixes = Fix("A folder…", self._ask_folder), Fix("A course site's zip…", self._ask_zip)
            self.empty.say("tray", "Where are the hand-ins?", text, *fixes)
        self._shown.setCurrentWidget(self.empty)

    def _ask_folder(self) -> None:
        self._mark(file_dialogs.ask_folder(self, self.session.preferences, "Choose the folder of hand-ins"))

    def _ask_zip(self) -> None:
        self._mark(file_dialogs.ask_open(self, self.session.preferences, "Open the zip of hand-ins", "Zips (*.zip)"))

    def _mark(self, place: Path | None) -> None:
        if place is not None and self._kept.key is not None:
            work = partial(_marked, self._kept.key, place, _workbook_of(self._kept.key, self.session.preferences))
            self.session.jobs.start(self, "mark", work, self._show, title="Marking", activity=Activity.MARKING)

    def _show(self, found: tuple[ClassResults, TypedMarks | None]) -> None:
        marked, self._kept.typed = found
        self._kept.marked = marked
        self._tables = _for_the_screen(marked)
        self._show_headline(marked)
        self.notices.say([])
        for name, each in self.which.buttons.items():
            each.setVisible(name in self._tables)
        self.which.select(MarkSheet.MARKS.value)
        self._shown.setCurrentWidget(self._body)
        self._show_table()

    def _show_headline(self, marked: ClassResults) -> None:
        odd = f" {counted(len(marked.remarks), 'remark')} under Files." * bool(marked.remarks)
        self.told.setText(headline(marked, self._kept.typed) + odd)

    def _show_table(self) -> None:
        grid, is_marks = self._tables[MarkSheet(self.which.key)], self.which.key == MarkSheet.MARKS
        self.table.sort_by(None)
        self.table.show_grid(grid)
        self._feedback.setVisible(is_marks)
        if is_marks and self._kept.marked is not None:
            first = next((at for at, result in enumerate(self._kept.marked.results) if result.file), 0)
            self.table.go_to(first)
            self._show_feedback(first)

    def _show_feedback(self, line: int, _: int = 0) -> None:
        if self.which.key == MarkSheet.MARKS and self._kept.marked is not None and line >= 0:
            work = partial(_page, self._kept.marked.results[line])
            self.session.jobs.start(self, "feedback", work, self.paper.show_image)

    def _totals(self) -> tuple[ClassResults, Totals]:
        assert self._kept.marked is not None
        return self._kept.marked, earned_totals(self._kept.marked, self._kept.typed)

    def save(self) -> None:
        session, marked = self.session, self._kept.marked
        assert marked is not None
        proposed = _workbook_of(marked.key, session.preferences) or f"{marked.key.assignment.title} marks"
        if path := file_dialogs.ask_save(self, session.preferences, proposed, exports.TABLE_KINDS, [_WORKBOOK]):
            folder = path.with_name(f"{path.stem} feedback")
            work = partial(save_marks, marked, path, folder)
            exports.write_file(session, path, work, partial(self._tell, marked, path, folder))

    def _tell(self, marked: ClassResults, path: Path, folder: Path, saved: SavedMarks) -> None:
        self.session.announced.emit(f"Saved {path.name}, and a page for each student in {quoted(folder.name)}")
        if path.suffix.lower() == _WORKBOOK:
            self.session.preferences.put(f"marks/{marked.key.tasks[0].code}", str(path.absolute()))
            if self._kept.marked is marked:
                self._kept.typed = saved.typed
        if isValid(self) and self._kept.marked is marked:
            self._show_headline(marked)
            self.notices.say([Message(each.text, True) for each in saved.warnings])
        elif saved.warnings:
            self.session.complained.emit(f"{path.name}: {' '.join(texts_of(saved.warnings[:3]))}")

"""Saving a class's marks and feedback over earlier ones, and over nothing else."""

from pathlib import Path
from typing import NamedTuple

from markupsafe import escape

from nbgui.errors import NbguiError
from nbgui.files import holds_something, make_folder, replacing, unused_name
from nbgui.notes import Note, warning_kind
from nbgui.progress import SILENT, Progress
from nbgui.reports.html import write_html
from nbgui.reports.spreadsheet import grid_to_csv
from nbgui.reports.xlsx import wants_xlsx
from nbgui.teaching.assignments.collecting import ClassResults
from nbgui.teaching.assignments.earlier_marks import EarlierMarks, check_earlier_csv, earlier_workbook
from nbgui.teaching.assignments.mark_book import marks_grid
from nbgui.teaching.assignments.mark_workbook import packed_workbook
from nbgui.teaching.assignments.pages import feedback
from nbgui.teaching.assignments.storage import MOST_BYTES, file_stem
from nbgui.teaching.assignments.tasks import Task
from nbgui.teaching.assignments.typed_marks import TypedMarks, carried_over, uncounted_mark_warnings
from nbgui.wording import quoted

_ADDITIONS_KEPT = warning_kind(
    "marks-additions-kept", "The sheets, columns, rows or comments that you added are kept in {file:quoted}."
)


class SavedMarks(NamedTuple):
    """The typed marks that a save carried over, and the warnings for the lecturer."""

    typed: TypedMarks
    warnings: list[Note]


def save_marks(
    marked: ClassResults, path: Path | None, folder: Path | None = None, progress: Progress = SILENT
) -> SavedMarks:
    """Write a workbook, or as CSV its first sheet, and into ``folder`` a page of feedback for each student."""
    stems = {file_stem(result.task, marked.key.assignment): result for result in marked.handed_in}
    pages = {folder / f"{stem}.html": result for stem, result in stems.items()} if folder else {}
    for page, result in pages.items():
        _check_earlier_page(page, result.task)
    saved = SavedMarks(TypedMarks(), [])
    if path is not None:
        saved = _save_workbook(marked, path) if wants_xlsx(path) else _save_csv(marked, path)
    if folder is not None:
        make_folder(folder)
    for (page, result), share in progress.each([*pages.items()]):
        share.report(0, "Writing the feedback")
        _check_earlier_page(page, result.task)  # the marks may have been given this very name
        write_html(feedback(result), page)
    return saved


def typed_marks_in(marked: ClassResults, path: Path) -> TypedMarks:
    """Return the typed marks that a save to this workbook would carry over, or none if it cannot be read."""
    try:
        earlier = earlier_workbook(marked, path)
    except NbguiError:
        return TypedMarks()
    return carried_over(marked, earlier.typed, earlier.set_aside)


def _save_csv(marked: ClassResults, path: Path) -> SavedMarks:
    """Write the table of marks as CSV, unless that would replace another file or typed marks."""
    if holds_something(path):
        check_earlier_csv(marked, path)
    grid_to_csv(marks_grid(marked), path)
    return SavedMarks(TypedMarks(), [])


def _save_workbook(marked: ClassResults, path: Path) -> SavedMarks:
    """Write the workbook, carrying over the marks typed into the old one, which is copied if it has additions."""
    earlier = earlier_workbook(marked, path) if holds_something(path) else EarlierMarks()
    typed = carried_over(marked, earlier.typed, earlier.set_aside)
    warnings = uncounted_mark_warnings(typed, marked)
    content = packed_workbook(marked, typed)
    with replacing(path) as file:
        file.write(content)
        if earlier.has_additions:
            copy = unused_name(path.with_stem(f"{path.stem} before"))
            with replacing(copy) as kept:
                kept.write(path.read_bytes())
            warnings.insert(0, _ADDITIONS_KEPT(file=copy.name))
    return SavedMarks(typed, warnings)


def _check_earlier_page(path: Path, task: Task) -> None:
    """Raise ``NbguiError`` if the path holds anything but this student's feedback on this assignment."""
    if not holds_something(path):
        return
    try:
        with path.open("rb") as file:
            text = file.read(MOST_BYTES).decode(errors="replace")
    except OSError:
        text = ""
    if f"<h1>{escape(task.student)}</h1>" not in text or f"<p>{escape(task.title)} · " not in text:
        raise NbguiError(
            f"{quoted(path.name)} in {quoted(path.parent.name)} is no feedback on this assignment, "
            "so it is left as it is. Choose another name for the feedback."
        )

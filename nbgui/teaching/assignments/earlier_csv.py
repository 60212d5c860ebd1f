"""Telling whose marks a CSV holds. Its columns cannot, so a hidden stamp beside it names the assignment."""

import hashlib
from contextlib import suppress
from pathlib import Path

from nbgui.data.io.raw_cells import cells_of_file
from nbgui.errors import NbguiError
from nbgui.files import replacing
from nbgui.messages import tr
from nbgui.teaching.assignments.collecting import ClassResults
from nbgui.teaching.assignments.earlier_marks import is_class_table, refusal


def stamp_csv(marked: ClassResults, path: Path) -> None:
    """Note which assignment a CSV was just written for, and what it holds. A pipe or a device gets no stamp."""
    if path.is_file() and not path.is_symlink():
        with suppress(NbguiError), replacing(_stamp_of(path)) as file:
            file.write(f"{marked.key.tasks[0].code} {_digest(path)}".encode())


def check_earlier_csv(marked: ClassResults, path: Path) -> bool:
    """Refuse a file that is not this assignment's marks, or was typed into. Return False if no stamp can tell."""
    try:
        rows = cells_of_file(path).rows
    except NbguiError:
        raise refusal(path) from None
    if not is_class_table(marked, rows):
        raise refusal(path)
    try:
        code, digest = _stamp_of(path).read_text(encoding="utf-8").split()
    except (OSError, ValueError):
        return False
    if code != marked.key.tasks[0].code:
        raise refusal(path)
    if digest != _digest(path):
        raise NbguiError(
            tr(
                "{file:quoted} has been edited, and only a workbook keeps your edits. Choose another name.",
                file=path.name,
            )
        )
    return True


def _stamp_of(path: Path) -> Path:
    """Return the path of the hidden file that is kept beside an exported file."""
    return path.with_name(f".{path.name}.nbgui")


def _digest(path: Path) -> str:
    """Identify a CSV by its cells, which stay the same when a spreadsheet merely saves it again."""
    rows = [[*row] for row in cells_of_file(path).rows]
    return hashlib.sha256(repr(rows).encode()).hexdigest()

"""What the lecturer's window remembers, whichever table is open."""

from dataclasses import dataclass

from nbgui.teaching.assignments.collecting import ClassResults
from nbgui.teaching.assignments.tasks import Key
from nbgui.teaching.assignments.typed_marks import TypedMarks


@dataclass
class AssignmentsState:
    way: str = "files"
    key: Key | None = None
    marked: ClassResults | None = None
    typed: TypedMarks | None = None  # in the key's workbook

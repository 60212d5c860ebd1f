"""What the lecturer's window remembers, whichever table is open."""

from dataclasses import dataclass

from nbgui.teaching.assignments.collecting import ClassResults


@dataclass
class AssignmentsState:
    way: str = "files"
    marked: ClassResults | None = None

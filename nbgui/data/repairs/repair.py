"""The record of one thing that the reader did to a file."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from nbgui.notes import Note


class RepairKind(Enum):
    """A kind of repair. Its value names it in the import option ``as_written``, and is stored in projects."""

    MERGED_CELLS = "merged"
    TOTAL_ROWS = "totals"
    UNCALCULATED = "uncalculated"
    QUOTED_MARKS = "quoted"
    GAP_CODES = "codes"
    LOOK_ALIKES = "spellings"
    LIMITS = "limits"
    DASHES = "dashes"
    PERCENT_SCALE = "percent"
    TRUTHS = "truths"
    SWALLOWED_ROWS = "swallowed"
    WEIGHTING = "weights"


class RepairedCell(NamedTuple):
    """A cell as its file has it and as it was read."""

    row: int
    column: str
    written: str
    read: str


@dataclass(frozen=True)
class Repair:
    """One line in the list of what was done to a file."""

    kind: RepairKind
    column: str  # blank where it concerns whole rows
    note: Note
    applied: bool = True  # False once the user has undone it, so that it can be done again

    @property
    def needs_the_file(self) -> bool:
        """Tell whether the file must be read again to undo it, since it decides where rows and cells end."""
        return self.kind is RepairKind.SWALLOWED_ROWS

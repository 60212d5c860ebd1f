"""A table, with the account of how it was read."""

from dataclasses import dataclass

from nbgui.data.io.options import ImportOptions
from nbgui.data.table import Table


@dataclass(frozen=True)
class Reading:
    table: Table
    summary: str  # one line: "UTF-8 · comma-separated · header on line 1 · decimal point"
    notes: tuple[str, ...]
    used: ImportOptions  # the options with the guesses filled in
    sheets: tuple[str, ...] = ()

"""A table, with the account of how it was read."""

from dataclasses import dataclass

from nbgui.data.io.options import ImportOptions
from nbgui.data.repairs.recorded import Records
from nbgui.data.table import Table
from nbgui.notes import Note, info_kind

BINARY_COLUMNS = info_kind("binary-columns", "Binary data in {columns:quoted} is read as missing.")
NO_TEXT_SETTINGS = info_kind(
    "no-text-settings", "{format} files have no separator, header row or sheets, so those settings are not used."
)


@dataclass(frozen=True)
class Reading:
    table: Table
    summary: str  # one line: "UTF-8 · comma-separated · header on line 1 · decimal point"
    notes: tuple[Note, ...]
    used: ImportOptions  # the options with the guesses filled in
    sheets: tuple[str, ...] = ()
    records: Records = ()  # of the repairs that the table's cells do not show

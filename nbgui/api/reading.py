"""A file as a DataFrame."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from nbgui.data.io.frames import frame_from_table
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    missing: Sequence[str] | None = None,
    as_written: Sequence[str] | None = None,
    total_rows: Sequence[str] | None = None,
    dates: str | None = None,
    units: Mapping[str, str] | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read a table from a file as the window does, guessing each option that is None.

    Notes on how it was read are warnings on the logger ``nbgui``.

    Parameters
    ----------
    path : str or path-like
        The file, of any type that the window opens.
    encoding : str, optional
        The encoding of a text file, such as "utf-8" or "windows-1252".
    separator : str, optional
        The character between the cells of a text file.
    decimal : {".", ","}, optional
        The decimal mark.
    header_row : int, optional
        The line with the columns' names, counted from 1, or 0 for no header.
    sheet : str or int, optional
        A workbook's sheet, by its name or by its number from 1.
    missing : sequence of str, optional
        The marks for a missing value, in place of the usual ones. A blank cell is always missing.
    as_written : sequence of str, optional
        The repairs to leave undone, each as "KIND" or "KIND:COLUMN", such as "totals" or "merged:crop".
    total_rows : sequence of str, optional
        The labels of rows to leave out as totals, whatever their numbers.
    dates : {"dmy", "mdy"}, optional
        Whether the day or the month comes first, in dates that do not show it.
    units : mapping of str to str, optional
        The unit or currency to keep in each column that has several. Cells in another are missing.

    Returns
    -------
    DataFrame of shape (n_rows, n_columns)
        Its ``attrs`` keep what the file says of its columns, such as units and declared values.

    Raises
    ------
    NbguiError
        If the file cannot be read, or an option is not valid.
    """
    given = encoding, separator, decimal, header_row, sheet, missing, as_written, total_rows, dates, units
    reading = read_file(Path(path), ImportOptions(*given))  # type: ignore[arg-type]
    for note in reading.notes:
        logging.getLogger("nbgui").warning(note.text)
    return frame_from_table(reading.table)

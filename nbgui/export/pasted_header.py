"""The workbook's hidden sheet that finds each of the model's columns in whatever header was pasted into Cases."""

from collections.abc import Collection, Sequence
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from nbgui.engine.model import Model
from nbgui.export.formulas import exact_match, with_plain_spaces
from nbgui.export.remarks import SEPARATOR

_SPARE_COLUMNS = 8
_ABSENT = f"{SEPARATOR}absent column: "


class PastedHeader:
    """Cases takes pasted rows in ``width`` columns from ``left`` on. That is room for the training table, and more."""

    def __init__(self, model: Model, inputs: Sequence[str], needed: Collection[str], left: int) -> None:
        self._lines = {name: line for line, name in enumerate(inputs, 1)}
        self._needed = needed
        self._known = {*model.inputs, *model.columns, *model.ignored, model.target}
        self.width = len(self._known) + _SPARE_COLUMNS
        self.left = left
        self.first = xl_col_to_name(left)
        self._last = xl_col_to_name(left + self.width - 1)
        self.remarks_cell = f"Header!$C${len(inputs) + 1}"

    def row(self, number: str) -> str:
        """Return the range of a row's pasted cells."""
        return f"${self.first}{number}:${self._last}{number}"

    def cell(self, name: str, number: str) -> str:
        """Return the reference to a row's cell under a name, which is #N/A if the header lacks it."""
        return f"INDEX({self.row(number)},1,Header!$B${self._lines[name]})"

    def lacked(self, name: str) -> str:
        """Return the reference to a cell that is 1 if nothing was pasted under a name, and else 0."""
        return f"Header!$D${self._lines[name]}"

    def remarks(self, empty: Collection[str]) -> str:
        """Return what the sheet says when these columns hold nothing."""
        return "".join(_ABSENT + name for name in self._lines if name in empty and name in self._needed)

    def write(self, sheet: Any, empty: Collection[str]) -> None:
        """Write each name, its place in the header, and the remarks on the names above it."""
        header, columns = f"Cases!{self.row('$1')}", f"Cases!${self.first}:${self._last}"
        lowered = [name.lower() for name in self._known]
        said = ""
        for name, line in self._lines.items():
            place = exact_match(f"A{line}", header)
            if lowered.count(name.lower()) == 1:
                place = f"IFERROR({place},{exact_match(_loosely(f'A{line}'), _loosely(header))})"
            sheet.write_string(line - 1, 0, name)
            sheet.write_formula(line - 1, 1, f"={place}", None, line + 1)  # the ID stands first
            # A narrower paste leaves the old names standing, over nothing.
            has_values = f"IF(ISNUMBER(B{line}),COUNTA(INDEX({columns},0,B{line}))>1,FALSE)"
            sheet.write_formula(line - 1, 3, f"=IF({has_values},0,1)", None, int(name in empty))
            remark = f'IF({has_values},"","{_ABSENT}"&A{line})' if name in self._needed else '""'
            said += self.remarks([name] * (name in empty))
            sheet.write_formula(line, 2, f"=C{line}&{remark}", None, said)
        sheet.hide()


def _loosely(text: str) -> str:
    return f"LOWER(TRIM({with_plain_spaces(text)}))"

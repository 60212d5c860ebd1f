"""What the user last chose for the list to send. The project keeps it for the next file."""

from dataclasses import dataclass
from typing import Literal

Selection = Literal["shown", "top", "predicted"]


@dataclass(frozen=True)
class ListChoices:
    title: str = ""
    selection: Selection = "shown"
    top: int = 100
    ranked_by: str = ""  # a class's name; blank where the list is not ranked
    columns: tuple[str, ...] | None = None  # of the predicted file; None until the user picks some
    reasons: int = 3
    every_probability: bool = False
    file_rows: int = 0  # of the file that the last list was taken from

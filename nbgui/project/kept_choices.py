"""Automatic choices of a model that outlast small edits, so that typing in a cell does not start the choice again."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from nbgui.data.table import Table
from nbgui.engine.model_types import ModelChoice
from nbgui.project.patches import count_changed_rows

_FEW_ROWS = 10
_FEW_SHARE = 0.05


class KeptChoice(NamedTuple):
    """A choice, with what it rests on beside the rows."""

    basis: tuple[object, ...]
    choice: ModelChoice
    changed_rows: int  # of the ``KeptChoices`` when it was made


@dataclass(frozen=True, eq=False)
class KeptChoices:
    """The choices that were made on one table or on tables that differ from it in few rows.

    The states of those tables share one list. It only grows, and its first match counts, so a state that Undo brings
    back finds the choice that it had.
    """

    made: list[KeptChoice] = field(default_factory=list)
    changed_rows: int = 0  # summed over the edits since the list was begun

    def find(self, basis: tuple[object, ...]) -> KeptChoice | None:
        return next((kept for kept in self.made if kept.basis == basis), None)

    def keep(self, basis: tuple[object, ...], choice: ModelChoice) -> None:
        if self.find(basis) is None:
            self.made.append(KeptChoice(basis, choice, self.changed_rows))

    def after_edit(self, old: Table, new: Table) -> "KeptChoices":
        """Return the same choices for an edited table, or none once many rows have changed.

        A choice that needed no trial, as on a short table, costs nothing to make again, and one more row may alter it.
        """
        changed_rows = self.changed_rows + count_changed_rows(old, new)
        is_untried = any(not kept.choice.scores for kept in self.made)
        if is_untried or changed_rows > max(_FEW_ROWS, _FEW_SHARE * len(old)):
            return KeptChoices()
        return replace(self, changed_rows=changed_rows)

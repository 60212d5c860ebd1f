"""Undo and redo over frozen states."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbgui.project.state import ProjectState

_DEPTH = 200


@dataclass(frozen=True)
class HistoryEntry:
    title: str
    state: ProjectState


class History:
    def __init__(self, state: ProjectState) -> None:
        self._done = [HistoryEntry("", state)]
        self._undone: list[HistoryEntry] = []

    @property
    def state(self) -> ProjectState:
        return self._done[-1].state

    @property
    def undo_title(self) -> str | None:
        return self._done[-1].title if len(self._done) > 1 else None

    @property
    def redo_title(self) -> str | None:
        return self._undone[-1].title if self._undone else None

    def push(self, title: str, state: ProjectState, merge: bool = False) -> None:
        """With ``merge``, a run of changes under one title, such as a slider's, is one step."""
        if merge and not self._undone and self.undo_title == title:
            self._done.pop()
        self._done = [*self._done[-_DEPTH:], HistoryEntry(title, state)]
        self._undone.clear()

    def undo(self) -> None:
        if self.undo_title is not None:
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())

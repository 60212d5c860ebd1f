"""Actions that lie too deep for chance clicks. Each may wait on its way there, but not for the work that it starts."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from benchmarks.stress_actions import Hands
from nbgui.progress import SILENT
from nbgui.teaching.assignments.handing_out import hand_out
from nbgui.teaching.assignments.storage import read_stored, write_stored
from nbgui.teaching.assignments.tasks import Assignment, SetQuestion, Task
from nbgui.ui.shell.window import Window

_FORMULAS = ("[{0}] * 2", 'IF([{0}] = [{1}], "same", "other")', "[{0}] / [{1}]", "[{0}] > 1", "[{0}] & [{1}]", "IF(")
_TYPED = ("", "1/2", "0.25", "0", "2/", "=A1", "1e300")


class FeatureHands(Hands):
    def __init__(
        self,
        window: Window,
        chance: random.Random,
        note: Callable[[str], object],
        settle: Callable[[], bool],
        folder: Path,
    ) -> None:
        super().__init__(window, chance, note)
        self._settle, self._folder = settle, folder

    def decide(self) -> bool:
        return self._reach("evaluate", "Decide") and self._poke_within(self._page.decide.form)

    def relabel(self) -> bool:
        if not self._reach("evaluate", "Mistakes"):
            return False
        return (
            self._press("As predicted (P)") if self._chance.random() < 0.7 else self._poke_within(self._page.mistakes)
        )

    def link(self) -> bool:
        if self._chance.random() < 0.5:
            return self._reach("explore", "Dependence") and self._press("Join")
        if self._chance.random() < 0.2:
            return self._command("model types")
        return self._switch_model("automatic", "textbook", "tuned", "linked")

    def _switch_model(self, *keys: str) -> bool:
        if self.session.table_state is None or self._dialog():
            return False
        self._note(key := self._chance.choice(keys))
        self.window.model_switch.types.buttons[key].click()
        return True

    def prepare(self) -> bool:
        if not self._reach("data"):
            return False
        rows = self._page.rows
        if not (names := list(rows.view.grid.headers)):
            return False
        if self._chance.random() < 0.5:
            rows.open_column_menu(self._chance.randrange(len(names)), rows.mapToGlobal(rows.rect().center()))
            return True
        if not (self._press("Column") and (dialog := self._dialog())):
            return False
        self._note(formula := self._chance.choice(_FORMULAS).format(*self._chance.choices(names, k=2)))
        dialog.name.setText(f"made {self._chance.randrange(9)}")
        dialog.formula.selectAll()
        dialog.formula.insertPlainText(formula)
        if self._settle():
            dialog.submit()
        return True

    def share(self) -> bool:
        return self._command("export model", "export model", "export summary", "report answer", "add rows")

    def set_work(self) -> bool:
        if not self._command("set work") or self.window.lecturer is None:
            return False
        view = self.window.lecturer.setting
        view.students.setPlainText(self._chance.choice(("2", "Ada\n<b>&$\nAda")))
        for _ in range(3):
            self._poke_within(view.questions)
        return self._press("Save to a folder…")

    def mark_work(self) -> bool:
        self.window.documents.open_path(self._homework / "key.nbkey")
        if not (self._settle() and self._press("A folder…")):
            return False
        return self._chance.random() < 0.3 or (self._settle() and self._press("Save marks and feedback…"))

    @cached_property
    def _homework(self) -> Path:
        """Tasks with work in them count as hand-ins."""
        questions = (SetQuestion("gaussian"), SetQuestion("confusion"), SetQuestion("free", words="Why?"))
        (folder := self._folder / "homework").mkdir(exist_ok=True)
        hand_out(Assignment(students=("Ada", "Bo", "Cy"), questions=questions), "files", folder, None, SILENT)
        for path in sorted((folder / "students").glob("*.nbtask"))[:2]:
            answers = tuple(tuple(self._chance.choices(_TYPED, k=boxes)) for boxes in (12, 5, 1))
            write_stored(replace(read_stored(Task, path), answers=answers), path)
        return folder

    @property
    def _page(self) -> Any:
        return self.window.page

    @staticmethod
    def _dialog() -> Any:
        dialogs = (each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog))
        return next((each for each in dialogs if each.isVisible()), None)

    def _reach(self, page: str, *views: str) -> bool:
        state = self.session.table_state
        if state is None or not (self._command(f"page {page}") and self._settle()):
            return False
        if self.window.page_name != page or self._dialog():  # a table that was being opened has arrived
            return False
        return all(self._press(view) and self._settle() for view in views)

    def _press(self, *titles: str) -> bool:
        places = filter(None, [self._page, self.window.lecturer])
        buttons = [each for place in places for each in place.findChildren(QAbstractButton)]
        found = [each for each in buttons if each.text().strip() in titles and each.isVisible() and each.isEnabled()]
        if found:
            self._note((button := self._chance.choice(found)).text())
            button.click()
        return bool(found)

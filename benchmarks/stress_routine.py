"""The random driver's chain of features on one real-shaped table, where each meets what the last one left behind."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

from benchmarks.real_shapes import TARGET
from benchmarks.stress_actions import NEW_ORDERS, OPEN_ORDERS, ORDERS
from benchmarks.stress_features import FeatureHands
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.widgets.form_dialog import FormDialog


class RoutineHands(FeatureHands):
    def routine(self) -> bool:
        """Tune, add rows, evaluate, predict a file, correct it and export: mostly in that order, else shuffled."""
        steps = self.routine_steps()
        if self._chance.random() < 0.3:
            self._chance.shuffle(steps)
        self.open_orders()
        return any([self._settle() and not self._dialog() and step() for step in steps])  # noqa: C419, all must run

    def routine_steps(self) -> list[Callable[[], bool]]:
        return [self._tune, self._add_rows, self._evaluate, self._predict_file, self._correct, self._export]

    def open_orders(self) -> None:
        """Keep the open orders, with whatever chance has done to them, unless they have another target."""
        state = self.session.state
        # With a price as the target there are 650 classes, and tuning each fold outlasts the driver's patience.
        if state is None or (state.source.name, state.target) != (ORDERS, TARGET):
            with self._picking("ask_open", self._folder / ORDERS):
                self._command("open")

    def _tune(self) -> bool:
        if not self._reach("evaluate"):
            return False
        self._page.plan.folds.setValue(self._chance.choice((2, 3)))  # each fold is tuned anew
        return self._switch_model("tuned", "linked")

    def _add_rows(self) -> bool:
        with self._picking("ask_open", self._folder / NEW_ORDERS):
            return self._command("add rows") and self._confirm()

    def _evaluate(self) -> bool:
        return self._reach("evaluate", "Scores") and self._press("Evaluate")

    def _predict_file(self) -> bool:
        with self._picking("ask_open", self._folder / OPEN_ORDERS):
            return self._command("predict file")

    def _correct(self) -> bool:
        if not (self._reach("predict") and self._page.results.isVisible()):
            return False
        results = self._page.results
        if not results.relabel.isVisible():
            results.correct.click()
        corrected = self._settle() and all(self._press("As predicted (P)") for _ in range(3))
        return corrected and self._settle() and self._press(results.add.text().strip()) and self._confirm()

    def _export(self) -> bool:
        if not (self._command("export model") and (dialog := self._dialog())):
            return False
        forms = list(dialog.form.buttons)
        for form in self._chance.sample(forms, len(forms)):  # only a page can hold a model with a text
            self._note(form)
            dialog.form.buttons[form].click()
            if not self._settle() or dialog.confirm.isEnabled():
                break
        with self._picking("ask_save", self._folder / f"exported{form}"):
            return self._confirm()

    def _confirm(self) -> bool:
        """Press the main button of the dialog that comes up, or close the dialog if it objects."""
        if not (self._settle() and isinstance(dialog := self._dialog(), FormDialog)):
            return False
        if allowed := dialog.confirm.isEnabled():
            dialog.confirm.click()
        else:
            dialog.close()
        return allowed

    @staticmethod
    def _picking(question: str, path: Path) -> AbstractContextManager[object]:
        return patch.object(file_dialogs, question, lambda *_: path)

"""Choosing what goes into the list to send, and saving it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidgetItem, QWidget

from nbgui.evaluation.metrics import Metrics
from nbgui.messages import tr, tr_context, tr_plural
from nbgui.notes import warning_kind
from nbgui.progress import Progress
from nbgui.project.kept_lists import ExportedRows
from nbgui.project.list_choices import ListChoices, Selection
from nbgui.reports.decision import class_name
from nbgui.reports.list_cover import cover_facts
from nbgui.reports.list_to_send import list_to_send, picked_columns
from nbgui.reports.list_workbook import write_list_workbook
from nbgui.reports.prediction_columns import ListColumn
from nbgui.reports.xlsx import wants_xlsx
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.pages.predict.file_scoring import OWN_ROWS, Scored
from nbgui.ui.pages.predict.outcomes_notice import PredictedFile, keep_list
from nbgui.ui.shell import exports
from nbgui.ui.shell.session import Session
from nbgui.ui.shell.sharing import present_evaluation
from nbgui.ui.widgets.basics import STRETCH, button, label, named, row
from nbgui.ui.widgets.fields import Choice, line_edit, search_box
from nbgui.ui.widgets.form_dialog import FormDialog
from nbgui.ui.widgets.item_lists import CopyingList
from nbgui.ui.widgets.wheel import SpinBox
from nbgui.wording import shortened

_LACKS = warning_kind(
    "list-lacks", "The file does not have some columns that the model reads, so the list may be worse than expected."
)
_OWN_LIST = warning_kind("list-own-rows", "The model learned from these same rows, so their outcomes are known.")
_SELECTIONS = {
    "shown": tr("The rows that are shown"),
    "top": tr("The most likely rows"),
    "predicted": tr("The rows predicted as"),
}
_WHOLE_FILE = "all"  # what would be shown without the filters
_REASONS = {0: tr("No reasons"), 1: tr("One reason"), 2: tr("Two reasons"), 3: tr("Three reasons")}
_LONGEST_TITLE = 120
_SEARCHED_FROM = 12  # columns


class ListDialog(FormDialog):
    def __init__(
        self, parent: QWidget, session: Session, scored: Scored, shown: np.ndarray, extra: Sequence[ListColumn]
    ) -> None:
        super().__init__(parent, tr("Export a list"), tr("Save…"), 520)
        assert session.state is not None
        self._session, self._scored, self._shown, self._extra = session, scored, shown, extra
        self._file = Path(scored.layout.path)
        self._last = last = session.state.list_choices
        model, table = scored.trained.model, scored.reading.table
        self.title = line_edit(tr("Title"), tr("Predictions for {file}", file=self._file.name))
        self.title.setMaxLength(_LONGEST_TITLE)
        self.title.setText(last.title)
        whole = {_WHOLE_FILE: tr("All rows")} if len(shown) < len(table) else {}
        self.selection = Choice(tr("Rows"), whole | _SELECTIONS, 20)
        self.selection.select(last.selection)
        self.top = SpinBox(minimum=1, maximum=10**9, value=last.top)
        self.top.setAccessibleName(tr("Number of rows"))
        self.ranked_by = Choice(
            tr("Class"), {n: shortened(class_name(model, at)) for at, n in enumerate(model.classes)}
        )
        usual = last.ranked_by if last.ranked_by in model.classes else model.classes[model.decider.focus]
        self.ranked_by.select(usual if scored.rank is None else model.classes[scored.rank])
        self._size = label(role="small", wrap=True)
        self.columns = named(CopyingList(), "ticks")
        self.columns.setAccessibleName(tr("Columns of the file"))
        self._offered = set(picked_columns(table, scored.predictions, last))
        for name in table.names:
            QListWidgetItem(name, self.columns).setCheckState(_tick(name in self._offered))
        self._search = search_box(tr("Find a column"), self._find)
        self.reasons = Choice(tr("Reasons"), _REASONS)
        self.reasons.select(last.reasons)
        self.every_probability = QCheckBox(tr("The probability of every class"))
        self.every_probability.setChecked(last.every_probability)
        every = button(tr_context("values to select", "All"), lambda: self._tick_all(True), role="link")
        none = button(tr_context("values to select", "None"), lambda: self._tick_all(False), role="link")
        self.fill(
            label(tr("Title")),
            self.title,
            label(tr("Rows")),
            row((self.selection, 1), self.top, (self.ranked_by, 1)),
            self._size,
            row(label(tr("Columns of the file")), STRETCH, self._search, every, none),
            (self.columns, 1),
            row(self.reasons, self.every_probability, STRETCH),
        )
        self._search.setVisible(len(table.columns) >= _SEARCHED_FROM)
        for changed in (self.selection.chosen, self.ranked_by.chosen, self.top.valueChanged):
            changed.connect(self._show_size)
        self._show_size()

    def _items(self) -> list[QListWidgetItem]:
        return [self.columns.item(at) for at in range(self.columns.count())]

    def _find(self) -> None:
        for item in self._items():
            item.setHidden(self._search.text().casefold() not in item.text().casefold())

    def _tick_all(self, ticked: bool) -> None:
        for item in self._items():
            if not item.isHidden():
                item.setCheckState(_tick(ticked))

    @property
    def _selection(self) -> Selection:
        return "shown" if self.selection.key == _WHOLE_FILE else self.selection.key

    @property
    def _shown_rows(self) -> np.ndarray:
        return self._scored.listing.rows if self.selection.key == _WHOLE_FILE else self._shown

    def _show_size(self) -> None:
        selection, predictions = self._selection, self._scored.predictions
        self.top.setVisible(selection == "top")
        self.ranked_by.setVisible(selection != "shown")
        length = len(self._shown_rows) if selection == "shown" else min(self.top.value(), len(predictions))
        if selection == "predicted":
            length = int(np.count_nonzero(predictions.posterior.winners == self.ranked_by.currentIndex()))
        self._size.setText(
            tr_plural(
                "The list will contain {listed} of the file's {count} row.",
                "The list will contain {listed} of the file's {count} rows.",
                len(predictions),
                listed=length,
            )
        )
        self.object_to("" if length else tr("There are no such rows. Choose other rows, such as the most likely ones."))

    def _choices(self) -> ListChoices:
        scored = self._scored
        ticked = tuple(item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked)
        shown_rank = "" if scored.rank is None else scored.trained.model.classes[scored.rank]
        return ListChoices(
            self.title.text().strip(),
            self._selection,
            self.top.value(),
            shown_rank if self._selection == "shown" else self.ranked_by.key,
            self._last.columns if set(ticked) == self._offered else ticked,
            self.reasons.key or 0,
            self.every_probability.isChecked(),
            0 if self._selection == "shown" else len(scored.predictions),
        )

    def submit(self) -> None:
        session, choices = self._session, self._choices()
        name = tr_context("file name", "{file} predictions", file=self._file.stem)
        path = file_dialogs.ask_save(self, session.preferences, name, exports.TABLE_KINDS)
        if path is None or session.state is None or not exports.may_write(session, path):
            return
        self._save(choices, path)
        session.change(tr("choices for the list"), replace(session.state, list_choices=choices))
        self.accept_after_file_dialog()

    def _save(self, choices: ListChoices, path: Path) -> None:
        scored, shown, extra, file_name = self._scored, self._shown_rows, self._extra, self._file.name
        title = choices.title or self.title.placeholderText()
        run, _ = present_evaluation(self._session, scored.trained.state)
        warnings = [note for note in scored.notes if note.is_warning and note.kind is not OWN_ROWS]
        warnings += [_OWN_LIST()] if any(note.kind is OWN_ROWS for note in scored.notes) else []
        warnings += [_LACKS()] if scored.lacking else []

        def work(progress: Progress) -> ExportedRows | None:
            from nbgui.reports.project_report import report_scores

            sent = list_to_send(scored.reading.table, scored.predictions, choices, shown, extra, progress.part(0, 0.2))
            if not wants_xlsx(path):
                sent.listing.export(path, progress.part(0.2, 1))
                return sent.exported_rows
            scores = report_scores(scored.trained, run, progress.part(0.2, 0.7)) if sent.can_be_tested else None
            facts = cover_facts(sent, file_name, scores.held_out if isinstance(scores, Metrics) else None, warnings)
            write_list_workbook(sent.listing, title, facts, path, progress.part(0.7, 1))
            return sent.exported_rows

        session = self._session
        keep = session.if_still_open(partial(keep_list, session, PredictedFile.of(scored)))

        def saved(exported: ExportedRows | None) -> None:
            session.announced.emit(tr("Saved {file}", file=path.name))
            keep(exported)

        exports.write_file(session, path, work, saved)


def _tick(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked

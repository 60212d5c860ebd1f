"""Exporting the model as a workbook, SQL or a page."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.engine.likelihoods.common.disclosures import HOLDS_SINGLETON_CATEGORIES
from nbgui.errors import NbguiError
from nbgui.export import checked_program, export_model
from nbgui.export.program import Program
from nbgui.messages import tr, tr_context
from nbgui.notes import Note, texts_of
from nbgui.progress import Progress
from nbgui.project.queries import shareable
from nbgui.project.query_files import read_queries
from nbgui.project.sharing import SingletonCounts, pooling_notes
from nbgui.project.trained import train_state
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.dialogs.singletons import SWITCH, SingletonsOffer, count_singletons
from nbgui.ui.shell import exports
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, button, holding, label, row
from nbgui.ui.widgets.fields import Choice, Segments, line_edit
from nbgui.ui.widgets.form_dialog import FormDialog
from nbgui.wording import joined_sentences

_FORMS = {".xlsx": tr("Workbook"), ".sql": "SQL", ".html": tr("Web page")}
_USES = {
    ".xlsx": tr(
        "A workbook with formulas for Excel or LibreOffice, without macros. It has one query calculated line by line, "
        "a sheet to paste rows into, and the model's tables."
    ),
    ".sql": tr("One SELECT statement that predicts every row of a table inside your database."),
    ".html": tr(
        "One file with the form, the prediction and the calculation. It needs no network, and works on a phone."
    ),
}
_DIALECTS = {
    "sqlite": "SQLite",
    "postgresql": "PostgreSQL",
    "duckdb": "DuckDB",
    "mysql": "MySQL",
    "sqlserver": "SQL Server",
}


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Export the model"), tr("Export…"), 560)
        assert session.trained is not None
        self._session, self._trained = session, session.trained
        self._rows: Path | None = None
        self._is_form_chosen = False
        self.form, self.use, self.notes = (
            Segments(tr("Format"), _FORMS),
            label(wrap=True),
            label(role="small", wrap=True),
        )
        self.dialect, self.table = Choice(tr("Database"), _DIALECTS), line_edit(tr("Table"))
        self.table.setText("cases")
        self._rows_name = ElidedLabel(tr("No rows. You can paste them in later."), "muted")
        self._options = {
            ".xlsx": holding(row(button(tr("Fill it from a file…"), self._pick_rows), (self._rows_name, 1))),
            ".sql": holding(row(self.dialect, label(tr("Table")), (self.table, 1))),
        }
        self.offer, self._is_counted = SingletonsOffer(session), False
        self.fill(row(self.form, STRETCH), self.use, *self._options.values(), self.offer, self.notes, STRETCH)
        self.form.chosen.connect(self._check)
        self.offer.tick.toggled.connect(self._check)
        self._check()
        self.form.chosen.connect(self._keep_form)
        count_singletons(self, session, self._show_singletons)

    def object_to(self, text: str, blocks: bool = True) -> None:
        """Nothing is exported before the offer is known."""
        super().object_to(text, blocks)
        self.confirm.setEnabled(self.confirm.isEnabled() and self._is_counted)

    def _show_singletons(self, singletons: SingletonCounts) -> None:
        self._is_counted = True
        self.offer.show_singletons(singletons)
        self.object_to(self.objection.text())
        self.adjustSize()

    def _opening(self) -> str:
        """Say what the workbook or the page will open on."""
        model, query = self._trained.model, self._session.query
        if shareable(query, model):
            return tr("It opens on the query that you typed.")
        if model.asked(query):
            return tr("It opens on an empty form, because the current query came from a row.")
        return tr("It opens on an empty form.")

    def _check(self) -> None:
        form = self.form.key
        self.use.setText(_USES[form] if form == ".sql" else joined_sentences([_USES[form], self._opening()]))
        for key, options in self._options.items():
            options.setVisible(key == form)
        self.object_to("")
        self.notes.clear()
        work = partial(checked_program, self._trained.model, form)
        self._session.jobs.start(self, "check", work, self._show_notes, refused=self._refuse)

    def _keep_form(self) -> None:
        self._is_form_chosen = True

    def _refuse(self, error: NbguiError) -> None:
        """Until the user picks a form, a refused one gives way to the web page, which holds the most models."""
        if self._is_form_chosen or self.form.key == ".html":
            self.object_to(str(error))
        else:
            self.form.select(".html")
            self.form.buttons[".html"].setFocus()  # the ring around another form would look like the choice
            self._check()

    def _show_notes(self, program: Program) -> None:
        is_fixed = self.offer.tick.isChecked()
        notes = (note for note in program.disclosures if not (is_fixed and note.kind == HOLDS_SINGLETON_CATEGORIES))
        self.notes.setText(joined_sentences(texts_of(notes)))
        self.adjustSize()

    def _pick_rows(self) -> None:
        if path := file_dialogs.ask_open(
            self, self._session.preferences, tr("Rows to predict"), file_dialogs.TABLE_FILTER
        ):
            self._rows = self._session.inputs["the file of rows"] = path
            self._rows_name.setText(path.name)

    def submit(self) -> None:
        session, trained, form = self._session, self._trained, self.form.key
        name = tr_context("file name", "{project} model", project=Path(trained.state.source.name).stem)
        if (path := file_dialogs.ask_save(self, session.preferences, name, {form: _FORMS[form]})) is None:
            return
        if not exports.may_write(session, path):
            return
        self.offer.apply()
        state, present, vectors = session.state, session.model, session.kept_vectors
        assert state is not None
        rows, query = self._rows if form == ".xlsx" else None, session.query
        table, dialect = self.table.text().strip(), self.dialect.key

        def work(progress: Progress) -> list[Note]:
            model = present or train_state(state, None, progress.part(0, 0.1), vectors).model
            cases = (
                None
                if rows is None
                else read_queries(rows, ImportOptions(), state.source, model, progress.part(0.1, 0.2)).table
            )
            export_model(
                model,
                path,
                rows=cases,
                table=table,
                dialect=dialect,
                query=query,
                progress=progress.part(0.2, 1),
            )
            return pooling_notes(model, SWITCH)

        def done(notes: list[Note]) -> None:
            session.announced.emit(tr("Saved {file}", file=path.name))
            if notes:
                session.complained.emit(joined_sentences([tr("{file} is saved.", file=path.name), *texts_of(notes)]))

        exports.write_file(session, path, work, done)
        self.accept_after_file_dialog()

"""Exporting the model as a workbook, SQL or a page."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nbgui.data.io.options import ImportOptions
from nbgui.export import checked_program, export_model
from nbgui.export.program import Program
from nbgui.progress import Progress
from nbgui.project.query_files import read_queries
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.shell import exports
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, Choice, ElidedLabel, Segments, button, holding, label, line_edit, row
from nbgui.ui.widgets.form_dialog import FormDialog

_FORMS = {".xlsx": "Workbook", ".sql": "SQL", ".html": "Web page"}
_USES = {
    ".xlsx": "Live formulas for Excel or LibreOffice, with no macros: one query worked line by line, "
    "a sheet to paste rows into, and the model's tables. It opens on the present query.",
    ".sql": "One SELECT that scores every row of a table where it lies.",
    ".html": "One file with the form, the verdict and the calculation. It needs no network, and works on a phone. "
    "It opens on the present query.",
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
        super().__init__(parent, "Export the model", "Export…", 560)
        assert session.trained is not None
        self._session, self._trained = session, session.trained
        self._rows: Path | None = None
        self.form, self.use, self.notes = Segments("Form", _FORMS), label(wrap=True), label(role="small", wrap=True)
        self.dialect, self.table = Choice("Database", _DIALECTS), line_edit("Table")
        self.table.setText("cases")
        self._rows_name = ElidedLabel("No rows: they can be pasted in later", "muted")
        self._options = {
            ".xlsx": holding(row(button("Fill it from a file…", self._pick_rows), (self._rows_name, 1))),
            ".sql": holding(row(self.dialect, label("Table"), (self.table, 1))),
        }
        self.fill(row(self.form, STRETCH), self.use, *self._options.values(), self.notes, STRETCH)
        self.form.chosen.connect(self._check)
        session.opened.connect(self.close)
        self._check()

    def _check(self) -> None:
        form = self.form.key
        self.use.setText(_USES[form])
        for key, options in self._options.items():
            options.setVisible(key == form)
        self.object_to("")
        self.notes.clear()
        work = partial(checked_program, self._trained.model, form)
        self._session.jobs.start(
            self, "check", work, self._show_notes, refused=lambda error: self.object_to(str(error))
        )

    def _show_notes(self, program: Program) -> None:
        self.notes.setText(" ".join(program.disclosures))
        self.adjustSize()

    def _pick_rows(self) -> None:
        if path := file_dialogs.ask_open(
            self, self._session.preferences, "Rows to score", f"Tables ({file_dialogs.TABLES})"
        ):
            self._rows = self._session.inputs["the file of rows"] = path
            self._rows_name.setText(path.name)

    def submit(self) -> None:
        session, trained, form = self._session, self._trained, self.form.key
        name = f"{Path(trained.state.source.name).stem} model"
        if (path := file_dialogs.ask_save(self, session.preferences, name, {form: _FORMS[form]})) is None:
            return
        rows, query = self._rows if form == ".xlsx" else None, session.query
        table, dialect = self.table.text().strip(), self.dialect.key

        def work(progress: Progress) -> None:
            cases = (
                None
                if rows is None
                else read_queries(
                    rows, ImportOptions(), trained.state.source, trained.model, progress.part(0, 0.2)
                ).table
            )
            export_model(
                trained.model,
                path,
                rows=cases,
                table=table,
                dialect=dialect,
                query=query,
                progress=progress.part(0.2, 1),
            )

        exports.write_file(session, path, work)
        self.accept()

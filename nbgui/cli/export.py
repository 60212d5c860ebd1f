"""nbgui export"""

from pathlib import Path

import click

from nbgui.cli.file_kinds import kind_by_name
from nbgui.cli.inputs import PATH, import_options, read_data, read_model
from nbgui.cli.output import note, progress_line, spare_inputs, spare_other_kinds
from nbgui.data.io.options import ImportOptions
from nbgui.export import export_model
from nbgui.project.sharing import singleton_notes
from nbgui.project.trained import with_ranking


@click.command()
@click.argument("project", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="Ends in .xlsx, .sql or .html.")
@click.option("--rows", type=PATH, metavar="DATA", help="Fill the workbook's sheet Cases from this table.")
@click.option("--table", default="cases", show_default=True, metavar="NAME", help="The table that the SQL scores.")
@click.option(
    "--dialect", default="sqlite", show_default=True, metavar="NAME", help="Or postgresql, duckdb, mysql or sqlserver."
)
@import_options
def export(project: Path, output: Path, rows: Path | None, table: str, dialect: str, overrides: ImportOptions) -> None:
    """Write the model as a workbook with live formulas, as SQL, or as one web page."""
    model, state = read_model(project)
    spare_inputs(output, project, rows, state.source.path)
    spare_other_kinds(output, kind_by_name(output))
    cases = None if rows is None else read_data(rows, overrides, (state.source, model)).table
    with progress_line() as progress:
        model = with_ranking(model, state, progress.part(0, 0))
        notes = export_model(model, output, rows=cases, table=table, dialect=dialect, progress=progress)
    note([*notes, *singleton_notes(model, "train --drop-lone")])

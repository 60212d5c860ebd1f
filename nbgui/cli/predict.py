"""nbgui predict"""

from pathlib import Path

import click

from nbgui.cli.exits import write
from nbgui.cli.inputs import PATH, import_options, read_data, read_model
from nbgui.cli.output import note, progress_line, spare_inputs
from nbgui.data.io.options import ImportOptions
from nbgui.engine import prediction
from nbgui.reports.predictions import csv_blocks, export_predictions
from nbgui.reports.xlsx import wants_xlsx


@click.command()
@click.argument("project", type=PATH)
@click.argument("data", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write a .csv or .xlsx file, safe in a spreadsheet.")
@import_options
def predict(project: Path, data: Path, output: Path | None, overrides: ImportOptions) -> None:
    """Predict every row of a table, as CSV or xlsx."""
    if output is not None:
        spare_inputs(output, project, data)
        wants_xlsx(output)  # refuses other workbook formats before the work is done
    model, state = read_model(project)
    if output is not None:
        spare_inputs(output, state.source.path, *(vectors.file for vectors in model.word_vectors().values()))
    table = read_data(data, overrides, (state.source, model)).table
    with progress_line() as progress:
        predictions = prediction.predict(model, table, progress.part(0, 0.2))
        if output is not None:
            export_predictions(table, predictions, output, progress.part(0.2, 1))
    note(predictions.notes())
    if output is None:
        for block in csv_blocks(table, predictions):
            write(block)

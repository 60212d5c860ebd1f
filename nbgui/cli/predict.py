"""nbgui predict"""

from dataclasses import replace
from pathlib import Path

import click

from nbgui.cli.inputs import PATH, import_options, read_data, read_model
from nbgui.cli.output import note, progress_line, spare_inputs, write
from nbgui.data.options import ImportOptions
from nbgui.engine import prediction
from nbgui.reports.predictions import csv_blocks, predictions_to_csv


@click.command()
@click.argument("project", type=PATH)
@click.argument("data", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write a CSV file that is safe in a spreadsheet.")
@import_options
def predict(project: Path, data: Path, output: Path | None, overrides: ImportOptions) -> None:
    """Predict every row of a table, as CSV."""
    if output is not None:
        spare_inputs(output, project, data)
    model, state = read_model(project)
    if overrides.missing is None:  # if -999 was a gap in training, it is no measurement now
        overrides = replace(overrides, missing=state.source.options.missing)
    table = read_data(data, overrides).table
    with progress_line() as progress:
        predictions = prediction.predict(model, table, progress.part(0, 0.2))
        if output is not None:
            predictions_to_csv(table, predictions, output, progress.part(0.2, 1))
    note(predictions.notes())
    if output is None:
        for block in csv_blocks(table, predictions):
            write(block)

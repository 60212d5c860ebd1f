"""A file's predictions arranged for reading: the verdict and its confidence come first."""

from dataclasses import replace

import numpy as np

from nbgui.data.table import Table
from nbgui.engine.prediction import Predictions
from nbgui.reports.grid import Bar, Cell, Grid
from nbgui.reports.predictions import predictions_grid
from nbgui.wording import percent


def review_grid(table: Table, predictions: Predictions) -> Grid:
    whole, posterior, inputs = predictions_grid(table, predictions), predictions.posterior, len(table.columns)
    last = len(whole.headers) - 1
    # The prediction stands twice; its second place shows the confidence.
    noted = predictions.flagged.any()
    order = [inputs, inputs, 0, *([last] if noted else []), *range(1, inputs), *range(inputs + 1, last)]
    grid = whole.part(np.arange(whole.length), order)
    keys, confidence = grid.sort_keys, posterior.probabilities.max(axis=1)
    assert keys is not None

    def cell(row: int, column: int) -> Cell:
        if column != 1 or posterior.undecided[row]:
            return grid.cell(row, column)
        share = float(confidence[row])
        return Cell(percent(share), share, bar=Bar(0, share, int(posterior.winners[row])))

    def sort_keys(column: int) -> np.ndarray:
        return posterior.log_odds(posterior.winners) if column == 1 else keys(column)

    headers = [grid.headers[0], "confidence", *grid.headers[2:]]
    return replace(grid, headers=headers, cell=cell, sort_keys=sort_keys, row_numbers=lambda row: row + 1)

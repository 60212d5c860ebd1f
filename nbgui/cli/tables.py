"""nbgui tables"""

from pathlib import Path
from typing import get_args

import click

from nbgui.cli.inputs import PATH, json_option, read_model
from nbgui.cli.output import note, say, say_json
from nbgui.reports.grid import as_text
from nbgui.reports.json_output import model_json
from nbgui.reports.model_tables import Notation, description_grid, description_notes, priors_grid
from nbgui.wording import counted, names

_MOST_WORDS = 40


@click.command()
@click.argument("project", type=PATH)
@click.option("--show", type=click.Choice(get_args(Notation)), default="fractions", show_default=True)
@json_option
def tables(project: Path, show: Notation, as_json: bool) -> None:
    """Print the priors, probability tables and parameters."""
    model, _ = read_model(project)
    note(model.notes)
    if as_json:
        say_json(model_json(model))
        return
    blocks = [f"Priors\n{as_text(priors_grid(model))}"]
    for likelihood, kind in zip(model.likelihoods, model.kinds, strict=True):
        description = likelihood.describe()
        grid, notes = description_grid(model, description, show), description_notes(model, likelihood)
        if description.counts is not None and (words := description.words) is not None:
            grid = grid.part([*words.ranking[:_MOST_WORDS], len(words.vocabulary)])
            notes.append(f"The most telling of {counted(len(words.vocabulary), 'word')}. --json gives all.")
        blocks.append("\n".join([f"{likelihood.name} ({kind})", as_text(grid), *notes]))
    say(*blocks, f"Ignored: {names(model.ignored, 50)}" if model.ignored else "")

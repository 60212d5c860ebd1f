"""nbgui explain"""

from pathlib import Path

import click

from nbgui.cli.inputs import PATH, json_option, named_values, read_model
from nbgui.cli.output import say, say_json
from nbgui.engine.explain import explanation
from nbgui.reports.breakdown import breakdown_text
from nbgui.reports.json_output import explanation_json
from nbgui.reports.model_tables import Notation


@click.command()
@click.argument("project", type=PATH)
@click.argument("values", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--show", type=click.Choice(["fractions", "decimals", "logs", "odds"]), default="fractions", show_default=True
)
@json_option
def explain(project: Path, values: tuple[str, ...], show: Notation, as_json: bool) -> None:
    """Predict one query, and show every step.

    A column that is not given counts as missing.
    """
    model, _ = read_model(project)
    explained = explanation.explain(model, named_values(values, model.known_names, "NAME=VALUE"))
    if as_json:
        say_json(explanation_json(explained))
    else:
        say(breakdown_text(explained, show))

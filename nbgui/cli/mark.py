"""nbgui mark"""

from pathlib import Path

import click

from nbgui.cli.inputs import PATH
from nbgui.cli.output import note, progress_line, say, spare_inputs
from nbgui.teaching.assignments.collecting import mark_class
from nbgui.teaching.assignments.mark_book import headline, write_marks
from nbgui.teaching.assignments.pages import write_feedback
from nbgui.teaching.assignments.storage import read_stored
from nbgui.teaching.assignments.tasks import Key


@click.command()
@click.argument("folder", type=PATH)
@click.option("--key", type=PATH, required=True, metavar="KEY", help="The key.nbkey that assign wrote.")
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="Ends in .xlsx or .csv.")
@click.option("--feedback", type=PATH, metavar="FOLDER", help="Write a page for each student there.")
def mark(folder: Path, key: Path, output: Path, feedback: Path | None) -> None:
    """Mark the hand-ins in a FOLDER, or in a course site's zip."""
    spare_inputs(output, key, None if folder.is_dir() else folder)
    with progress_line() as progress:
        marked = mark_class(read_stored(Key, key), folder, progress.part(0, 0.7))
        write_marks(marked, output)
        if feedback is not None:
            write_feedback(marked, feedback, progress.part(0.7, 1))
    note(f"{each.file}: {each.text}" for each in marked.remarks)
    say(headline(marked))

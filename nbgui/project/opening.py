"""A new piece of work, from a file or an example."""

from dataclasses import replace
from pathlib import Path

from nbgui.assets import resource
from nbgui.data.guess import guess_target
from nbgui.data.options import ImportOptions
from nbgui.data.read import read_file
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.settings import Settings
from nbgui.examples import Example
from nbgui.progress import SILENT, Progress
from nbgui.project.file import Project, is_project_file, load_project
from nbgui.project.state import ProjectState, Source

_GUESS = ImportOptions()


def open_file(path: Path, options: ImportOptions = _GUESS, progress: Progress = SILENT) -> Project:
    """A saved project, or a table with its target guessed and no model yet."""
    if is_project_file(path):
        return load_project(path, progress)
    reading = read_file(path, options, progress)
    source = Source.of(path.name, str(path.absolute()), options, reading)
    return Project(ProjectState(source, reading.table, guess_target(reading.table)), None)


def open_example(example: Example) -> Project:
    reading = read_file(resource("examples", example.file))
    source = replace(Source.of(example.title, None, _GUESS, reading), credit=example.credit)
    settings = Settings({name: parse_spec(kind) for name, kind in example.columns.items()}, example.alpha)
    return Project(ProjectState(source, reading.table, example.target, settings), None, dict(example.query))

"""The report's sections on the priors and on each column."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbgui.engine.likelihoods.base import Likelihood
from nbgui.engine.likelihoods.descriptions import CountTable, Description
from nbgui.engine.model import Model
from nbgui.figures import later
from nbgui.project.trained import Trained
from nbgui.reports.document import HALF, Beside, Block, Figure, Heading, Table
from nbgui.reports.fitting import Panel
from nbgui.reports.grid import Bar, Cell, Grid, class_headers
from nbgui.reports.model_tables import by_class, count_grid, description_notes, parameter_grid, priors_grid
from nbgui.reports.project_report.cutting import MOST_CLASSES, class_cut, cut_line, largest, note_lines, top_columns
from nbgui.wording import rounded, rounded_ratio, shortened

_CLASSES_ACROSS = 5  # more go down the page
_LEVELS_DOWN, _LEVELS_ACROSS, _MOST_WORDS = 15, 10, 20
_LINE = 21  # pixels


def model_blocks(trained: Trained) -> Iterator[Block]:
    model = trained.model
    labels = largest(model.class_counts, MOST_CLASSES)
    plot = Figure(
        later("overview.overview_figure", model, None, None), "The priors", max(len(labels) * _LINE + 50, 110)
    )
    yield Heading("How common each class is (priors)")
    yield from _with_plot(priors_grid(model).part(labels, range(4)), plot, min(plot.height, 340))
    yield from class_cut(labels, model.classes)
    places, cut = top_columns(trained)
    yield from [Heading("What each column says"), *cut] if places else ()
    for place in places:
        yield from _column(trained, model.likelihoods[place], labels)


def _column(trained: Trained, likelihood: Likelihood, labels: list[int]) -> Iterator[Block]:
    model, description = trained.model, likelihood.describe()
    drawing = later("overview.overview_figure", model, likelihood, trained.problem)
    plot, counts = Figure(drawing, f"The plot of {shortened(likelihood.name)}", 200), description.counts
    notes = description_notes(model, likelihood)
    yield Heading(f"{shortened(likelihood.name, 80)} · {description.title}", 2)
    if description.words is not None:
        grid = _words(model, description)
        yield from _with_plot(grid, replace(plot, height=(grid.length + 1) * _LINE + 40), 340)
        yield from cut_line(grid.length, len(description.words.vocabulary), "most telling of {} words")
        notes = notes if any(cell.text.endswith("*") for cell in _cells(grid)) else _without_star(notes)
    elif counts is None:
        yield from _with_plot(parameter_grid(model, description.parameters).part(labels), plot, 240)
        yield from class_cut(labels, model.classes)
        notes.insert(0, " · ".join(f"{each.symbol}: {each.meaning}" for each in description.parameters))
    else:
        turned = len(model.classes) > _CLASSES_ACROSS
        levels = largest(counts.counts.sum(axis=1), _LEVELS_ACROSS if turned else _LEVELS_DOWN)
        grid = count_grid(model, counts, "fractions").part([*levels, len(counts.levels)])
        if turned:
            yield Table(_with_bars(by_class(model, grid), counts, levels).part(labels))
            yield from [plot] if description.curves else ()
        else:
            height = 200 if description.curves else min(80 + len(levels) * max(13 * len(labels), 19), 380)
            yield from _with_plot(grid, replace(plot, height=height), max(height, 160))
        yield from cut_line(len(levels), len(counts.levels), "commonest of {} values")
        yield from class_cut(labels, model.classes)
    yield from note_lines(filter(None, notes))


def _with_plot(grid: Grid, plot: Figure, height_below: int) -> list[Block]:
    """Side by side where the table is narrow enough."""
    if sum(Panel.of(grid).needs) <= HALF:
        return [Beside([Table(grid)], [replace(plot, width=HALF)])]
    return [Table(grid), replace(plot, height=height_below)]


def _with_bars(grid: Grid, counts: CountTable, levels: list[int]) -> Grid:
    """A table by class is its own bar chart."""

    def cell(label: int, column: int) -> Cell:
        made = grid.cell(label, column)
        if not 0 < column <= len(levels):
            return made
        return made._replace(bar=Bar(0, float(np.exp(counts.log_probabilities[levels[column - 1], label])), label))

    return replace(grid, cell=cell)


def _words(model: Model, description: Description) -> Grid:
    """Each class's most telling words, with their fractions where there are any and they fit."""
    words, counts, classes = description.words, description.counts, model.classes
    assert words is not None
    each = max(_MOST_WORDS // len(classes), 1)
    found = [at for label in largest(model.class_counts, _MOST_WORDS) for at in words.telling(label, each).tolist()]
    across = range(len(classes) if len(classes) <= _CLASSES_ACROSS else 0)
    fractions = counts and count_grid(model, counts, "fractions")

    def line(at: int) -> list[Cell]:
        label, seen = int(words.favoured[at]), words.counts[at].tolist()
        shares = (fractions.cell(at, c + 1) if fractions else Cell(rounded(seen[c], 6), seen[c]) for c in across)
        favours = Cell(f"×{rounded_ratio(float(words.log_ratios[at]))} for {classes[label]}", label=label)
        return [Cell(words.vocabulary[at]), *shares, favours]

    headers = ["Word", *(classes[label] for label in across), "Favours"]
    return Grid.of(headers, [*map(line, found)], class_headers(1, across))


def _cells(grid: Grid) -> Iterator[Cell]:
    return (cell for row in range(grid.length) for cell in grid.row(row))


def _without_star(notes: list[str]) -> list[str]:
    return [note for note in notes if not note.startswith("*")]

"""Linked terms: a pair of columns as a heat map, and a line over its rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from nbgui.data.column import Column
from nbgui.engine.likelihoods.common.base import Likelihood
from nbgui.engine.likelihoods.common.descriptions import CountTable, Crossing, Regression
from nbgui.engine.model import Model, columns_of
from nbgui.engine.problem import Problem
from nbgui.engine.sampling import sample_rows
from nbgui.figures.curves import MOST_CURVES
from nbgui.figures.sheet import Sheet, described
from nbgui.figures.speech import itemised
from nbgui.wording import count_text, rounded, shortened

_MOST_DOTS = 1_200
_FULL_SHADE = 3.0  # a log ratio


def heat_figure(
    sheet: Sheet, names: Sequence[str], table: CountTable, crossing: Crossing, classes: Sequence[str]
) -> Figure:
    """Draw a join's cells, each in the colour of the class that it favours, with its counts where they fit."""
    figure, axes = sheet.axes()
    sizes = table.counts.sum(axis=1)
    rooms = (int((sheet.height - 90) / 13), int((sheet.width - 130) / 22))
    down, across = (
        np.sort(np.argsort(-np.bincount(places, sizes), kind="stable")[: max(room, 2)])
        for places, room in zip(crossing.places.T, rooms, strict=True)
    )
    levels = np.flatnonzero(np.isin(crossing.places[:, 0], down) & np.isin(crossing.places[:, 1], across))
    y = down.searchsorted(crossing.places[levels, 0])
    x = across.searchsorted(crossing.places[levels, 1])
    logs = table.logs_of(levels)
    paper = np.array(to_rgb(sheet.palette.surface))
    favoured = logs.argmax(axis=1)
    lead = np.diff(np.sort(logs, axis=1)[:, -2:])[:, 0]
    inks = np.array([to_rgb(sheet.palette.of_class(label)) for label in range(len(classes))])
    picture = np.tile(paper, (len(down), len(across), 1))
    picture[y, x] += (inks[favoured] - paper) * (0.08 + 0.6 * np.minimum(lead / _FULL_SHADE, 1) ** 0.7)[:, None]
    axes.pcolormesh(
        np.arange(len(across) + 1) - 0.5,
        np.arange(len(down) + 1) - 0.5,
        picture,
        edgecolors=sheet.palette.surface,
        linewidth=1,
    )
    letters = int((sheet.width - 130) / len(across) / 6)
    for level, label, row, column in zip(levels, favoured, y, x, strict=True):
        counts = table.counts[level]
        text = " : ".join(map(count_text, counts)) if len(classes) <= 3 else shortened(classes[label], max(letters, 2))
        axes.text(column, row, text if len(text) <= letters else classes[label][:2], ha="center", va="center", size=8)
    slanted = max(len(crossing.across[at]) for at in across) > letters
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(range(len(across)), [shortened(crossing.across[at], 22) for at in across], size=8, **slant)  # type: ignore[arg-type]
    axes.set_yticks(range(len(down)), [sheet.brief(crossing.down[at], 22) for at in down], size=8)
    captions = (
        shortened(name, 30) + f" ({len(shown)} commonest of {len(every):,})" * (len(shown) < len(every))
        for name, shown, every in zip(names, (down, across), crossing[:2], strict=True)
    )
    axes.set(ylabel=next(captions), xlabel=next(captions), ylim=(len(down) - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    shown = range(len(classes)) if len(classes) <= 3 else np.unique(favoured).tolist()
    sheet.legend(
        figure, [Patch(color=sheet.palette.of_class(c), alpha=0.7) for c in shown], [classes[c] for c in shown]
    )
    cells = itemised(
        f"{table.levels[level]} favours {classes[label]}"
        for level, label in zip(levels.tolist(), favoured.tolist(), strict=True)
    )
    return described(figure, f"A heat map of {names[0]} against {names[1]}: {cells}.")


def line_figure(
    sheet: Sheet, model: Model, likelihood: Likelihood, line: Regression, problem: Problem | None
) -> Figure:
    figure, axes = sheet.axes()
    _, labels, _, cut = sheet.some_classes(figure, model.classes, model.class_counts, MOST_CURVES)
    handles = (_draw_lines if line.slopes.size else _draw_gaussians)(sheet, axes, likelihood, line, labels, problem)
    axes.set_title(cut and f"The {cut}", loc="left", color=sheet.palette.muted)
    axes.grid()
    sheet.legend(figure, handles, [model.classes[label] for label in labels])
    told = itemised(
        f"{model.classes[c]} starts at {rounded(line.intercepts[c])} and spreads by {rounded(line.deviations[c])}"
        for c in labels
    )
    return described(figure, f"Each class's mean of {likelihood.name}: {told}.")


def _ends(likelihood: Likelihood, line: Regression) -> np.ndarray:
    """Return a line's (quantities, 2) values at the least and the greatest training values."""
    return line.quantities([Column(field.column, np.array(field.span)) for field in likelihood.form()])


def _draw_lines(
    sheet: Sheet, axes: Axes, likelihood: Likelihood, line: Regression, labels: list[int], problem: Problem | None
) -> list[Artist]:
    """Draw a regression against its first predictor, with each row moved to where the other predictors are typical."""
    ends = _ends(likelihood, line)
    found = np.zeros((len(line.titles), 0))
    classes = np.zeros(0, dtype=int)
    if problem is not None:
        rows = sample_rows(len(problem), _MOST_DOTS)
        found = line.quantities([column.take(rows) for column in columns_of(likelihood, problem.table)])
        known = ~np.isnan(found).any(axis=0)
        found = found[:, known]
        classes = problem.training.labels[rows][known]
    typical = np.median(found[2:], axis=1) if found.size else ends[2:].mean(axis=1)
    handles: list[Artist] = []
    for label in labels:
        own = found[:, classes == label]
        slopes = line.slopes[label]
        dots: dict[str, Any] = sheet.marker_style(label) | {
            "linestyle": "",
            "markersize": 3,
            "alpha": 0.45,
            "markeredgewidth": 0,
        }
        axes.plot(own[1], own[0] - slopes[1:] @ (own[2:] - typical[:, None]), **dots)
        x = np.array([own[1].min(), own[1].max()]) if own.size else ends[1]
        y = line.intercepts[label] + slopes[0] * x + slopes[1:] @ typical
        style = sheet.line_style(label)
        axes.fill_between(
            x, y - line.deviations[label], y + line.deviations[label], color=style["color"], alpha=0.12, linewidth=0
        )
        handles += axes.plot(x, y, zorder=3, **style)
    held = ", ".join(
        f"{shortened(title, 16)} = {rounded(x, 3)}" for title, x in zip(line.titles[2:], typical, strict=True)
    )
    axes.set(
        xlabel=shortened(line.titles[1], 30) + f"\nwith rows moved to {held}" * bool(held),
        ylabel=shortened(line.titles[0], 30),
    )
    return handles


def _draw_gaussians(
    sheet: Sheet, axes: Axes, likelihood: Likelihood, line: Regression, labels: list[int], problem: Problem | None
) -> list[Artist]:
    low, high = _ends(likelihood, line)[0]
    x = np.linspace(low, high, 300)
    axes.set(xlabel=shortened(line.titles[0], 40), ylabel="Density")
    return [
        axes.plot(x, bell_heights(x, line.intercepts[c], line.deviations[c]), **sheet.line_style(c))[0] for c in labels
    ]


def bell_heights(x: np.ndarray, mean: float, deviation: float) -> np.ndarray:
    """Return a Gaussian's density at each ``x``."""
    return np.exp(-0.5 * ((x - mean) / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))

"""The log-odds between two classes, step by step from the prior to the verdict."""

import math

import numpy as np
from matplotlib.figure import Figure

from nbgui.engine.explain.explanation import Explanation, waterfall
from nbgui.figures.sheet import Sheet, described
from nbgui.figures.speech import itemised
from nbgui.messages import tr
from nbgui.phrases import favour_text
from nbgui.wording import rounded


def waterfall_figure(sheet: Sheet, explanation: Explanation, label: int, rival: int, by_size: bool = False) -> Figure:
    """Draw how each term moves the log odds of ``label`` against ``rival``, from the prior to the verdict."""
    classes = explanation.model.classes
    steps = waterfall(explanation, label, rival, max(int((sheet.height - 48) / 15) - 2, 3), by_size)
    if explanation.winner is None:
        return sheet.remark(tr("Every class is impossible, so there are no odds to show."))
    figure, axes = sheet.axes(60 + 64 * (len(steps) + 1))
    moves = [step.log_odds for step in steps]
    # An impossible class moves the odds without end; its bar is drawn longer than all the others together.
    endless = 1.3 * sum(abs(move) for move in moves if math.isfinite(move)) or 1
    lengths = np.nan_to_num(moves, posinf=endless, neginf=-endless)
    ends = np.cumsum(lengths)
    starts = np.append(ends - lengths, 0)
    lengths = np.append(lengths, ends[-1])
    moves = [*moves, sum(moves)]
    places = np.arange(len(moves))
    colours = [sheet.palette.of_class(label if length >= 0 else rival) for length in lengths]
    bars = axes.barh(places, lengths, 0.68, starts, color=colours)
    axes.vlines(ends, places[:-1] - 0.34, places[1:] + 0.34, color=sheet.palette.muted, linewidth=0.7)
    backing = {"facecolor": sheet.palette.surface, "linewidth": 0, "pad": 0.5}  # or the line at 0 may cross a number
    for place, start, length, move in zip(places, starts, lengths, moves, strict=True):
        text = tr("both impossible") if math.isnan(move) else ("+" if move > 0 else "") + rounded(move, 3)
        end = max(start, start + length), place
        axes.annotate(text, end, (4, 0), textcoords="offset points", va="center", bbox=backing)
    axes.axvline(0, color=sheet.palette.muted, linewidth=1)
    turn = explanation.break_even(label, rival) if math.isfinite(moves[-1]) else None
    room = min(max(int(sheet.width / 16), 20), 34)
    linked_room = max(int(sheet.width / 11), room)
    if explanation.model.labels.covers(explanation.model.columns):
        room = linked_room
    names = [step.label_within(linked_room if len(step.columns) > 1 else room) for step in steps]
    axes.set_yticks(places, [*names, tr("Prediction") if turn is None else tr("Total")], color=sheet.palette.text)
    axes.get_yticklabels()[-1].set_fontweight("semibold")
    if turn is not None:
        axes.axvline(turn, color=sheet.palette.accent, linewidth=1.2, linestyle="--")
        axes.text(
            turn, -0.6, tr("the rule's threshold"), ha="center", va="bottom", color=sheet.palette.accent, fontsize=8
        )
    low = min(0, ends.min(), turn or 0)
    high = max(0, ends.max(), turn or 0)
    margin = (high - low) or 1
    axes.set(xlim=(low - 0.04 * margin, high + 0.12 * margin), ylim=(len(moves) - 0.45, -0.55))
    less = sheet.brief(classes[rival], 20)
    more = sheet.brief(classes[label], 20)
    meaning = tr("log odds: each step is the natural log of its factor")
    roomy = sheet.width > 380 + 6 * (len(less + more) + max(len(name) for name in names))
    axes.set_xlabel(f"← {less}      {meaning if roomy else tr('log odds')}      {more} →")
    if not math.isfinite(moves[-1]):
        axes.set_xticks([0])  # an endless step has no scale
        for bar, move in zip(bars, moves, strict=True):
            if math.isinf(move):
                bar.set(hatch="//", edgecolor=sheet.palette.surface)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")

    def in_words(move: float) -> str:
        if math.isnan(move) or abs(move) < 1e-9:
            return tr("for neither")
        return favour_text(rounded(abs(move), 3), classes[label if move > 0 else rival])

    spoken_steps = itemised(f"{step.label}, {in_words(step.log_odds)}" for step in steps)
    return described(
        figure,
        tr(
            "Steps of log odds from the prior to the prediction: {steps}. In total, {total}.",
            steps=spoken_steps,
            total=in_words(moves[-1]),
        ),
    )

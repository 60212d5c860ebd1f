"""Naive Bayes beside other models, and beside its tuned self."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbgui.data.naming import distinct_names
from nbgui.data.table import Table
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.model import Model
from nbgui.evaluation.learners import FoldPredictions
from nbgui.evaluation.metrics import Metrics, mcnemar_p
from nbgui.evaluation.model_comparison import OWN, Comparison
from nbgui.reports.data_tables import data_cell
from nbgui.reports.grid import Bar, Cell, Grid
from nbgui.reports.scores import interval
from nbgui.wording import duration, percent

_BEYOND_LUCK = 0.05


def comparison_grid(comparison: Comparison) -> Grid:
    rows = [
        [
            Cell(entry.title, tone="strong" if entry.key == OWN else ""),
            Cell(percent(entry.accuracy.value), entry.accuracy.value, bar=Bar(0, entry.accuracy.value)),
            Cell(interval(entry.accuracy)),
            Cell("–", np.nan, "muted", "It gives no probabilities")
            if entry.log_loss is None
            else Cell(f"{entry.log_loss:.4f}", entry.log_loss),
            Cell() if entry.seconds is None else Cell(duration(entry.seconds), entry.seconds),
        ]
        for entry in sorted(comparison.entries.values(), key=lambda entry: -entry.accuracy.part)
    ]
    return Grid.of(["Model", "Accuracy", "95% interval", "Log loss", "Time"], rows)


def _luck(chance: float) -> str:
    test = "McNemar's test, " + ("p < 0.001" if chance < 0.001 else f"p = {chance:.2g}")
    return f"which {'is more than noise' if chance < _BEYOND_LUCK else 'could be noise'} ({test})"


def _points(gap: float) -> str:
    return f"{abs(gap) * 100:.{1 if abs(gap) >= 0.001 else 3}f} points"


def comparison_verdict(comparison: Comparison) -> str:
    if (rival := comparison.rival) is None:
        return "No other model could be run."
    gap, name = rival.accuracy.value - comparison.entries[OWN].accuracy.value, f"the {rival.title.lower()}"
    if not gap:
        return f"Naive Bayes is exactly as accurate as the best of the others, {name}."
    if gap > 0:
        return f"T{name[1:]} is ahead of Naive Bayes by {_points(gap)}, {_luck(comparison.chance)}."
    return f"Naive Bayes is ahead of the best of the others, {name}, by {_points(gap)}, {_luck(comparison.chance)}."


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    return {
        entry.key: {
            "accuracy": entry.accuracy.value,
            "interval": list(entry.accuracy.interval),
            "log_loss": entry.log_loss,
            "seconds": entry.seconds,
        }
        for entry in comparison.entries.values()
        if entry.key != OWN
    }


def answers_grid(table: Table, classes: Sequence[str], answers: FoldPredictions) -> Grid:
    """Another model's predictions, before the input's columns."""
    shares = np.zeros((len(table), 0)) if answers.shares is None else answers.shares
    added = ["prediction", *(f"P({name})" for name in classes[: shares.shape[1]])]

    def cell(row: int, column: int) -> Cell:
        if column >= len(added):
            return data_cell(table.columns[column - len(added)], row)
        if column:
            return Cell(percent(share := float(shares[row, column - 1])), share)
        return Cell(classes[answers.winners[row]], tone="strong", label=int(answers.winners[row]))

    return Grid(distinct_names([*added, *table.names]), len(table), cell, row_numbers=lambda row: row + 1)


def tuning_grid(model: Model) -> Grid:
    """What tuning did to each column, the weightiest first."""
    heaviest, rows = max(model.weights.max(initial=0), 1), []
    for index in np.argsort(-model.weights, kind="stable").tolist():
        likelihood, weight = model.likelihoods[index], float(model.weights[index])
        kind = parse_spec(likelihood.chosen or model.kinds[index]).label
        picked = likelihood.chosen not in ("", "gaussian")
        effect = "left out" if not weight else "counts less" if weight < 0.8 else "counts more" if weight > 1.25 else ""
        rows.append(
            [
                Cell(likelihood.name),
                Cell(f"Gaussian → {kind}" if picked else kind, None, "" if picked else "muted", likelihood.remark),
                Cell(f"1 → {weight:g}", weight, bar=Bar(0, weight / heaviest)),
                Cell(effect, tone="muted"),
            ]
        )
    return Grid.of(["Column", "Kind", "Weight", ""], rows)


def before_and_after(plain: Metrics, tuned: Metrics) -> tuple[Grid, str]:
    rows = [
        [
            Cell(title, tone="strong"),
            Cell(percent(each.accuracy.value), each.accuracy.value, tip=interval(each.accuracy)),
            Cell(f"{each.ranking.loss.value:.4f}", each.ranking.loss.value),
            Cell() if each.ranking.auc is None else Cell(f"{each.ranking.auc:.4f}", each.ranking.auc),
        ]
        for title, each in (("Before", plain), ("After", tuned))
    ]
    gap = tuned.accuracy.value - plain.accuracy.value
    before, after = (each.winners == each.held_out.truth for each in (plain, tuned))
    chance = mcnemar_p(before, after, plain.held_out.frequencies)
    moved = f"{'rose' if gap > 0 else 'fell'} by {_points(gap)}, {_luck(chance)}" if gap else "stayed the same"
    return Grid.of(["Held out", "Accuracy", "Log loss", "AUC"], rows), f"Accuracy {moved}."

"""Naive Bayes beside other models, and beside its tuned self."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbgui.data.naming import distinct_names
from nbgui.data.table import Table
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.model import Model
from nbgui.evaluation.learners import FoldPredictions
from nbgui.evaluation.marking import Criterion, paired_p
from nbgui.evaluation.metrics import Metrics, score_card
from nbgui.evaluation.model_comparison import OWN, Comparison
from nbgui.reports.data_tables import data_cell
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.model_tables import pull_cell
from nbgui.reports.score_cards import card_cells, card_headers
from nbgui.reports.scores import interval
from nbgui.wording import duration, percent, quoted, rounded

_BEYOND_LUCK = 0.05
_SAME = 1e-12


def comparison_grid(comparison: Comparison) -> Grid:
    """The best first."""
    markings, own = comparison.markings, comparison.markings[OWN]
    rows = []
    for entry in sorted(comparison.entries.values(), key=lambda entry: markings[entry.key].loss):
        accuracy, *others = card_cells(score_card(markings[entry.key], entry.ranking), own.criterion)
        blind = entry.ranking is None and own.decider.moves_verdicts
        tip = "It gives no probabilities, so it cannot follow the rule" * blind
        rows.append(
            [
                Cell(entry.title + " (no rule)" * blind, None, "strong" if entry.key == OWN else "", tip),
                accuracy,
                Cell(interval(markings[entry.key].accuracy)),
                *others,
                Cell() if entry.seconds is None else Cell(duration(entry.seconds), entry.seconds),
            ]
        )
    accuracy_header, *headers = card_headers(comparison.held_out.classes[own.decider.focus], own.criterion)
    return Grid.of(["Model", accuracy_header, "95% interval", *headers, "Time"], rows)


def _luck(chance: float, criterion: Criterion) -> str:
    test = "McNemar's test" if criterion == "accuracy" else "paired test"
    found = "p < 0.001" if chance < 0.001 else f"p = {chance:.2g}"
    return f"which {'is more than noise' if chance < _BEYOND_LUCK else 'could be noise'} ({test}, {found})"


def _size(gap: float, criterion: Criterion) -> str:
    if criterion == "cost":
        return f"{rounded(abs(gap), 3)} a row"
    return f"{abs(gap) * 100:.{1 if abs(gap) >= 0.001 else 3}f} points"


def comparison_verdict(comparison: Comparison) -> str:
    if (rival := comparison.rival) is None:
        return "No other model could be run."
    own, name = comparison.markings[OWN], f"the {rival.title.lower()}"
    gap, criterion = own.loss - comparison.markings[rival.key].loss, own.criterion
    if abs(gap) < _SAME:
        alike = "accurate" if criterion == "accuracy" else f"good by {criterion}"
        return f"Naive Bayes is exactly as {alike} as the best of the others, {name}."
    lead = f"by {_size(gap, criterion)}{f' in {criterion}' * (criterion != 'accuracy')}"
    if gap > 0:
        return f"T{name[1:]} is ahead of Naive Bayes {lead}, {_luck(comparison.chance, criterion)}."
    return f"Naive Bayes is ahead of the best of the others, {name}, {lead}, {_luck(comparison.chance, criterion)}."


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    found = {}
    for key, entry in comparison.entries.items():
        if key != OWN:
            card = score_card(comparison.markings[key], entry.ranking)
            found[key] = {
                "accuracy": card.accuracy,
                "interval": list(comparison.markings[key].accuracy.interval),
                "log_loss": card.log_loss,
                "seconds": entry.seconds,
                "balanced_accuracy": card.balanced_accuracy,
                "auc": card.auc,
                **({} if card.cost is None else {"cost": card.cost}),
            }
    return found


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


def tuning_grid(model: Model, pulls: np.ndarray) -> Grid:
    """What tuning did to each column, the one that pulls most first. A column that says nothing keeps its weight."""
    rows = []
    for index in np.argsort(-pulls, kind="stable").tolist():
        pull = float(pulls[index])
        likelihood, weight = model.likelihoods[index], float(model.weights[index])
        kind = parse_spec(likelihood.chosen or model.kinds[index]).label
        picked = likelihood.chosen not in ("", "gaussian")
        effect = "left out" if not weight else "counts less" if weight < 0.8 else "counts more" if weight > 1.25 else ""
        rows.append(
            [
                Cell(likelihood.name),
                Cell(f"Gaussian → {kind}" if picked else kind, None, "" if picked else "muted", likelihood.remark),
                Cell(f"1 → {weight:g}", weight),
                Cell(effect if pull or not weight else "adds nothing", tone="muted"),
                pull_cell(pull, pulls.max()),
            ]
        )
    return Grid.of(["Column", "Kind", "Weight", "", "Pull"], rows)


def before_and_after(plain: Metrics, tuned: Metrics) -> tuple[Grid, str]:
    """Judged by the criterion, and with a word on the class that matters where far less of it is found."""
    before, after, name = plain.marking, tuned.marking, plain.held_out.titles[plain.focus]
    criterion, gain = before.criterion, before.loss - after.loss
    lines = zip(card_headers(name, criterion), *(card_cells(s.card, criterion) for s in (plain, tuned)), strict=True)
    rows = [[Cell(title, tone=cells[0].tone), *cells] for title, *cells in lines]
    moved = "stayed the same"
    if abs(gain) >= _SAME:
        direction = "rose" if (gain > 0) != (criterion == "cost") else "fell"
        moved = f"{direction} by {_size(gain, criterion)}, {_luck(paired_p(before, after), criterion)}"
    text = f"{criterion.capitalize()} {moved}."
    if before.recall.part and not after.recall.part:
        text = f"No {quoted(name)} row is found any more. {text}"
    elif stops_finding(plain, tuned):
        text = f"Only {percent(after.recall.value)} of {quoted(name)} is found now. {text}"
    elif only_ranks_better(plain, tuned):
        text = f"The rows are ranked better, but less of {quoted(name)} is found. {text}"
    return Grid.of(["Held out", "Before", "After"], rows), text


def stops_finding(plain: Metrics, tuned: Metrics) -> bool:
    """Honest probabilities seldom make a rare class the likeliest."""
    return tuned.marking.recall.part < plain.marking.recall.part / 2


def only_ranks_better(plain: Metrics, tuned: Metrics) -> bool:
    """A gain that takes a decision rule to show."""
    before, after = plain.marking, tuned.marking
    is_worse = after.loss > before.loss and after.recall.part < before.recall.part
    return is_worse and (tuned.ranking.auc or 0) > (plain.ranking.auc or 0)

"""Several models' scores side by side, with the one that they are judged by in bold."""

import math
from collections.abc import Sequence

from nbgui.evaluation.scoring import Criterion
from nbgui.project.run_summary import RunSummary, ScoreCard
from nbgui.reports.decision import amount_text
from nbgui.reports.grid import Cell, Grid
from nbgui.wording import percent, shortened

_MODELS = {"automatic": "Automatic", "textbook": "Textbook", "tuned": "Tuned", "linked": "Linked"}
_OTHER_TEST = "This run was tested another way, so its scores do not compare with those on show."


def card_headers(focus: str, criterion: Criterion) -> list[str]:
    headers = ["Accuracy", "Balanced", f"Recall of {shortened(focus, 14)}", "AUC", "Log loss"]
    return [*headers, "Cost a row"] if criterion == "cost" else headers


def card_cells(card: ScoreCard, criterion: Criterion) -> list[Cell]:
    """Return a score card's cells, in the order of ``card_headers``."""
    judged = {"accuracy": 0, "balanced accuracy": 1, "cost": 5}[criterion]
    writers = [percent, percent, percent, "{:.4f}".format, "{:.4f}".format, amount_text][: max(judged + 1, 5)]
    cells = [
        Cell("–", math.nan, "muted") if score is None else Cell(write(score), score, "strong" if at == judged else "")
        for at, (write, score) in enumerate(zip(writers, card, strict=False))
    ]
    cells[1] = cells[1]._replace(tip="Balanced accuracy: the mean of the classes' recalls")
    return cells


def runs_grid(runs: Sequence[RunSummary], shown: int, present: int | None, criterion: Criterion) -> Grid:
    """List the runs, the newest first. A score that does not compare with the shown run's is left out or greyed."""
    rows = []
    basis = runs[shown]
    tests_differ = any(run.test != basis.test for run in runs)
    for index, run in enumerate(runs):
        same_class = (run.target, run.focus) == (basis.target, basis.focus)
        card = run.card._replace(
            recall=run.card.recall if same_class else None,
            cost=run.card.cost if same_class and run.rule.costs == basis.rule.costs else None,
        )
        remarks = [run.day] * (run.day != runs[-1].day) + ["under another rule"] * (run.rule != basis.rule)
        title = f"{index + 1}.  {shortened(run.change.text, 150)}" + (f"  ({', '.join(remarks)})" if remarks else "")
        back = Cell("Go back to it", None, "accent", link=True) if run.state else Cell("Other rows", tone="muted")
        last = Cell("Present settings", tone="muted") if index == present else back
        scores = card_cells(card, criterion)
        test = Cell(_test_title(run, any(each.target != basis.target for each in runs)))
        if run.test != basis.test:
            test, *scores = (cell._replace(tone="muted", tip=_OTHER_TEST) for cell in (test, *scores))
        name = Cell(title, tone="strong" if index == shown else "")
        rows.append([name, Cell(_MODELS.get(run.model, "–")), *[test] * tests_differ, *scores, last])
    headers = ["Run, and what changed", "Model", *["Test"] * tests_differ, *card_headers(basis.focus, criterion), ""]
    return Grid.of(headers, rows[::-1])


def _test_title(run: RunSummary, with_target: bool) -> str:
    """Name a run's test in a few words."""
    plan = run.plan
    name = shortened(run.tested_by, 16)
    if plan.method == "test":
        title = name or "A test file"
    elif plan.method == "time":
        title = f"{name} from {plan.since}" if plan.since else f"Latest {plan.holdout:.0%} by {name}"
    else:
        title = f"By {name}" if name else "Random rows"
    return f"{shortened(run.target, 16)}: {title}" if with_target else title

"""Plain and tuned models on nine public tables, over 10 folds with seed 0."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.harness import Figure, seconds
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file
from nbgui.engine.problem import make_problem
from nbgui.engine.settings import Settings
from nbgui.engine.training import train
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import score
from nbgui.evaluation.plan import ValidationPlan

FOLDER = "NBGUI_BENCHMARK_TABLES"
TARGETS = {
    "iris": "species",
    "penguins": "species",
    "titanic": "Survived",
    "mushroom": "class",
    "vote": "Class",
    "diabetes": "class",
    "credit-g": "class",
    "soybean": "class",
    "adult": "income",
}


def run() -> Iterator[Figure]:
    folder = os.environ.get(FOLDER, "")
    paths = {name: Path(folder, f"{name}.csv") for name in TARGETS}
    if absent := [path.name for path in paths.values() if not (folder and path.is_file())]:
        print(f"  skipped: set {FOLDER} to a folder with {', '.join(absent)}")
        return
    tables = {name: read_file(path, ImportOptions()).table for name, path in paths.items()}
    for title, tune in (("plain", False), ("tuned", True)):
        accuracies, losses = [], []
        for name, table in tables.items():
            scores = score(
                evaluate(make_problem(table, TARGETS[name], Settings(tune=tune)), ValidationPlan(folds=10, seed=0))
            )
            accuracies.append(100 * scores.accuracy.value)
            losses.append(scores.ranking.loss.value)
            yield Figure(f"{name}, {title}: accuracy", accuracies[-1], "%")
            yield Figure(f"{name}, {title}: log loss", losses[-1])
        yield Figure(f"mean, {title}: accuracy", mean(accuracies), "%", **({"least": 89.0} if tune else {}))
        yield Figure(f"mean, {title}: log loss", mean(losses), "", **({"most": 0.245} if tune else {}))
    tuning = partial(train, tables["adult"], TARGETS["adult"], Settings(tune=True))
    yield Figure("adult: one tuning", seconds(tuning, repeats=3), "s", most=60)

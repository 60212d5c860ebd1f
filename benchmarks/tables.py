"""The made-up table that the benchmarks of speed share, and where to find public ones."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 1_000_000
TARGET = "class"
_FOLDER = "NBGUI_BENCHMARK_TABLES"
_LEVELS = ("red", "green", "blue", "amber", "violet", "black", "white", "grey")


def make_table(rows: int = ROWS, columns: int = 20, classes: int = 3) -> pd.DataFrame:
    """Half the columns have 8 levels, and half hold normal numbers. All depend a little on the class."""
    random = np.random.default_rng(0)
    labels, made = random.integers(classes, size=rows), {}
    for index in range(columns // 2):
        typical = random.integers(len(_LEVELS), size=classes)[labels]
        codes = np.where(random.random(rows) < 0.15, typical, random.integers(len(_LEVELS), size=rows))
        made[f"c{index}"] = pd.Categorical.from_codes(codes, _LEVELS)
    for index in range(columns // 2):
        made[f"n{index}"] = random.normal(random.normal(0, 0.3, classes)[labels]).round(4)
    return pd.DataFrame(
        made | {TARGET: pd.Categorical.from_codes(labels, [f"k{label:03}" for label in range(classes)])}
    )


def write_table(path: Path) -> None:
    make_table().to_csv(path, index=False)


def public_tables(*needed: str) -> dict[str, Path]:
    """By name. Empty, after saying so, if one is not there."""
    folder = os.environ.get(_FOLDER)
    found = [*Path(folder).rglob("*.csv.gz"), *Path(folder).rglob("*.csv")] if folder else []
    paths = {path.name.partition(".")[0]: path.resolve() for path in found}
    if absent := [f"{name}.csv" for name in needed if name not in paths]:
        print(f"  skipped: set {_FOLDER} to a folder with {', '.join(absent)}")
        return {}
    return paths

"""Formulas on a million rows, against the same work in pandas."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import Figure, seconds
from benchmarks.tables import ROWS, make_table
from nbgui.data.io.frames import table_from_frame
from nbgui.data.prepare.formula import calculated

_CASES: dict[str, Callable[[pd.DataFrame], object]] = {
    "ROUND([n0] / [n1], 2)": lambda frame: (frame.n0 / frame.n1).round(2),
    'IF([n0] < 0, "loss", [c0])': lambda frame: frame.c0.astype(str).where(frame.n0 >= 0, "loss"),
    '[c0] & " " & [c1]': lambda frame: frame.c0.astype(str) + " " + frame.c1.astype(str),
    "WEEKDAY([day])": lambda frame: pd.to_datetime(frame.day).dt.day_name(),
}


def run() -> Iterator[Figure]:
    days = np.datetime64("2020-01-01") + np.random.default_rng(0).integers(2_000, size=ROWS)
    frame = make_table(columns=4).assign(day=days.astype(str))
    for formula, peer in _CASES.items():
        tables = [table_from_frame(frame) for _ in range(3)]  # fresh ones, which remember no dates
        ours = min(seconds(partial(calculated, formula, table), 1) for table in tables)
        yield Figure(formula, ours, "s", most=0.5)
        yield Figure("  as a multiple of pandas' time", ours / seconds(partial(peer, frame), 3), "×")

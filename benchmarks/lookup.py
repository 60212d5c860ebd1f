"""A lookup of hourly weather for a year of flights, against pandas' merge."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import Figure, seconds
from nbgui.data.io.frames import table_from_frame
from nbgui.data.prepare.prepared import prepare
from nbgui.data.prepare.steps import KeyMatch, LookedUp, TableLookup

_FLIGHTS, _HOURS, _MEASURES = 336_776, 8_705, 9
_KEYS = ("origin", "time_hour")


def _frames() -> tuple[pd.DataFrame, pd.DataFrame]:
    random = np.random.default_rng(0)
    hours = pd.date_range("2013-01-01", periods=_HOURS, freq="h").strftime("%Y-%m-%dT%H:%M:%SZ")
    weather = pd.MultiIndex.from_product([["EWR", "JFK", "LGA"], hours], names=_KEYS).to_frame(index=False)
    flights = weather.iloc[np.sort(random.integers(len(weather), size=_FLIGHTS))].reset_index(drop=True)
    measures = {f"measure {n}": random.normal(size=len(weather)).round(2) for n in range(_MEASURES)}
    return flights, weather.assign(**measures).sample(frac=0.995, random_state=0)


def _lookup_seconds(flights: pd.DataFrame, weather: pd.DataFrame) -> float:
    """Time the step on fresh tables, which remember no dates or keys."""
    match = KeyMatch("weather.csv", table_from_frame(weather), _KEYS, _KEYS)
    step = TableLookup(tuple(LookedUp(name, name, "value", match) for name in weather.columns[len(_KEYS) :]))
    return seconds(partial(prepare, table_from_frame(flights), [step]), 1)


def run() -> Iterator[Figure]:
    flights, weather = _frames()
    ours = min(_lookup_seconds(flights, weather) for _ in range(3))
    peer = seconds(partial(flights.merge, weather, "left", list(_KEYS)), 3)
    yield Figure("A lookup by two keys", ours, "s")
    yield Figure("  as a multiple of pandas' merge", ours / peer, "×", most=2)

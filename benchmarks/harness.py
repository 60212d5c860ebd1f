"""What all benchmarks share: a timer, and figures with targets."""

import math
import os
import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from time import perf_counter


@dataclass(frozen=True)
class Figure:
    label: str
    value: float
    unit: str = ""
    least: float = -math.inf
    most: float = math.inf

    @property
    def holds(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        bounds = (("at least", self.least), ("at most", self.most))
        target = " and ".join(f"{words} {bound:g}" for words, bound in bounds if math.isfinite(bound))
        verdict = f"{'holds' if self.holds else 'MISSES'}: {target}" if target else ""
        return f"{self.label:<44}{self.value:>10.4g} {self.unit:<4}{verdict}".rstrip()


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The fastest of several runs, which other programs have disturbed least."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def machine() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scikit-learn"))
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{system}, Python {platform.python_version()}, {packages}"

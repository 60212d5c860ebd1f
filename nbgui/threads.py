"""Sharing work that numpy does between two threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")
_FEWEST = 8


def on_two_threads(work: Callable[[T], U], items: Sequence[T]) -> Iterator[U]:
    """Like ``map``. Leaving the loop drops the work that has not begun."""
    if len(items) < _FEWEST:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(2, "blocks") as pool:
        yield from pool.map(work, items)

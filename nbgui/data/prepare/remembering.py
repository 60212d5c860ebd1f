"""Keeping a step's result while the columns that it reads live."""

from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, ref

from nbgui.data.column import Column

T = TypeVar("T")

_MOST_REMEMBERED = 12  # results for one column
_results: WeakKeyDictionary[Column, dict[Hashable, Any]] = WeakKeyDictionary()
_remembering = Lock()


def remembered(read: Sequence[Column], key: Hashable, compute: Callable[[], T], most: int = _MOST_REMEMBERED) -> T:
    """Cache a result while its inputs live, so that a column stays the same object with all that is known of it."""
    if not read:
        return compute()
    key = key, *map(ref, read[1:])
    with _remembering:
        known = _results.setdefault(read[0], {})
        made = known.get(key)
    if made is None:
        made = compute()
        with _remembering:
            known[key] = made
            if len(known) > most:
                del known[next(iter(known))]
    return made

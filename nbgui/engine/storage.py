"""Fitted objects as JSON and plain arrays. Field names and tags are part of the project file format."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from types import UnionType
from typing import Any, ClassVar, get_args, get_origin

import numpy as np


@dataclass(frozen=True, eq=False)
class Stored:
    """A dataclass that can be saved. Only subclasses that declare a ``tag`` can be made from a file."""

    tag: ClassVar[str]
    _by_tag: ClassVar[dict[str, type["Stored"]]] = {}

    def __init_subclass__(cls) -> None:
        if "tag" in vars(cls):
            Stored._by_tag[cls.tag] = cls

    def is_sound(self) -> bool:
        """Whether fields read from a file fit together, where a trial query might not show that they do not."""
        return True

    def __getstate__(self) -> dict[str, Any]:
        """For pickle and deepcopy: the fields without the caches, which hold weak references."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


def to_plain(value: Any, put_array: Callable[[np.ndarray], str]) -> Any:
    """JSON-ready data. ``put_array`` keeps an array and returns its name."""
    if isinstance(value, Stored):
        return {"type": value.tag} | {f.name: to_plain(getattr(value, f.name), put_array) for f in fields(value)}
    if isinstance(value, np.ndarray):
        return {"array": put_array(value)}
    if isinstance(value, tuple | list):
        return [to_plain(item, put_array) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def from_plain(data: Any, get_array: Callable[[str], np.ndarray]) -> Any:
    """The inverse of ``to_plain``. Data of another shape raises KeyError or TypeError."""
    if isinstance(data, list):
        return tuple(from_plain(item, get_array) for item in data)
    if not isinstance(data, dict):
        return data
    if "type" not in data:
        return get_array(data["array"])
    values = {name: from_plain(item, get_array) for name, item in data.items() if name != "type"}
    made = Stored._by_tag[data["type"]](**values)
    if not (all(_is_a(getattr(made, each.name), each.type) for each in fields(made)) and made.is_sound()):
        raise TypeError(f"the fields of a {made.tag} do not fit")
    return made


def _is_a(value: Any, kind: Any) -> bool:
    parts = get_args(kind)
    if isinstance(kind, UnionType):
        return any(_is_a(value, part) for part in parts)
    if get_origin(kind) is tuple:
        if not isinstance(value, tuple):
            return False
        if parts[-1] is ...:
            return all(issubclass(each, parts[0]) for each in set(map(type, value)))
        return len(value) == len(parts) and all(map(_is_a, value, parts))
    if kind is float:
        return isinstance(value, int | float) and math.isfinite(value)
    if isinstance(value, np.ndarray) and value.dtype == np.float16:  # sums would be made in it
        return False
    return isinstance(value, kind)

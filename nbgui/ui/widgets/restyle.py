"""Lengths and colours that are set in code, set again when the zoom or the theme changes."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject
from shiboken6 import isValid

from nbgui.ui.widgets.theme import px

Target = TypeVar("Target", bound=QObject)
_rules: WeakKeyDictionary[QObject, dict[str, Callable[[Any], object]]] = WeakKeyDictionary()


def on_restyle(target: Target, key: str, rule: Callable[[Target], object]) -> None:
    """It replaces an earlier rule of that ``key``. It must not hold the target, which would then never be freed."""
    _rules.setdefault(target, {})[key] = rule


def styled(target: Target, key: str, rule: Callable[[Target], object]) -> None:
    """Like ``on_restyle``, and now too."""
    on_restyle(target, key, rule)
    rule(target)


def sized(setter: Any, *lengths: float, scale: Callable[[float], int] = px) -> None:
    """Call a method such as ``widget.setFixedWidth`` with lengths that follow the zoom."""
    name = setter.__name__
    styled(setter.__self__, name, lambda target: getattr(target, name)(*map(scale, lengths)))


def restyle_all() -> None:
    """In the order of their making, so that a rule can rely on those of the target's parts."""
    for target, rules in list(_rules.items()):
        for rule in list(rules.values()) if isValid(target) else ():
            rule(target)

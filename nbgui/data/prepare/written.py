"""Steps as plain tuples, as Python's ``steps`` takes them."""

from collections.abc import Callable, Sequence
from typing import Any

from nbgui.data.prepare.steps import Derive, Keep, Merge, Step
from nbgui.errors import NbguiError
from nbgui.wording import quoted


def step_of(written: object, text: Callable[[object], str]) -> Step:
    match written:
        case ("derive", name, str(formula)):
            return Derive(text(name), formula)
        case ("merge", name, new, old):
            return Merge(text(name), text(new), tuple(map(text, old if isinstance(old, list | tuple) else [old])))
        case ("keep", str(formula)):
            return Keep(formula)
    raise NbguiError(
        f"{quoted(repr(written))} is no step. steps takes a list of ('derive', name, formula), "
        "('merge', column, new, [old, ...]) and ('keep', formula)."
    )


def written_steps(steps: Sequence[Step]) -> list[tuple[Any, ...]]:
    return [
        ("derive", step.name, step.formula)
        if isinstance(step, Derive)
        else ("merge", step.name, step.new, list(step.old))
        if isinstance(step, Merge)
        else ("keep", step.formula)
        for step in steps
    ]

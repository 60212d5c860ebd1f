"""Steps as plain tuples, as Python's ``steps`` takes them."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, cast, get_args

from nbgui.data.prepare.lookup_requests import LookupRequest
from nbgui.data.prepare.steps import Derive, Keep, Merge, Step, Summary, TableLookup
from nbgui.data.table import Table
from nbgui.errors import NbguiError
from nbgui.wording import quoted


def step_of(written: object, text: Callable[[object], str], as_table: Callable[[Any], Table]) -> Step | LookupRequest:
    match written:
        case ("derive", name, str(formula)):
            return Derive(text(name), formula)
        case ("merge", name, new, old):
            return Merge(text(name), text(new), tuple(map(text, old if isinstance(old, list | tuple) else [old])))
        case ("keep", str(formula)):
            return Keep(formula)
        case ("lookup", source, keys, *rest) if keys and len(rest) <= 1 and all(map(_is_choice_of_columns, rest)):
            listed = keys if isinstance(keys, list | tuple | Mapping) else [keys]
            pairs = {text(key): text(keys[key] if isinstance(keys, Mapping) else key) for key in listed}
            second = Path(source) if isinstance(source, str | PathLike) else as_table(source)
            if rest and isinstance(rest[0], Mapping):
                columns = {text(new): (text(column), summary) for new, (column, summary) in rest[0].items()}
                return LookupRequest(second, pairs, columns=columns)
            return LookupRequest(second, pairs, cast(Summary, rest[0]) if rest else "mean")
    raise NbguiError(
        f"{quoted(repr(written))} is no step. steps takes a list of ('derive', name, formula), "
        "('merge', column, new, [old, ...]), ('keep', formula) and ('lookup', table, keys)."
    )


def _is_choice_of_columns(given: object) -> bool:
    """Tell whether this is a summary for repeated keys, or a column and a summary for each new name."""
    if isinstance(given, Mapping):
        pairs = given.values()
        return all(isinstance(each, list | tuple) and len(each) == 2 and each[1] in get_args(Summary) for each in pairs)
    return isinstance(given, str) and given in ("count", "sum", "mean")


def written_steps(steps: Sequence[Step]) -> list[tuple[Any, ...]]:
    return [*map(_written, steps)]


def _written(step: Step) -> tuple[Any, ...]:
    if isinstance(step, Derive):
        return "derive", step.name, step.formula
    if isinstance(step, Merge):
        return "merge", step.name, step.new, list(step.old)
    if isinstance(step, TableLookup):
        keys = dict(zip(step.match.keys, step.match.file_keys, strict=True))
        return "lookup", step.match.path, keys, {each.name: each.origin for each in step.columns}
    return "keep", step.formula

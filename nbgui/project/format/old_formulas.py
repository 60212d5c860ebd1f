"""Rewriting a formula of format 2, so that it keeps its answers.

There, a comparison with a blank was always missing, and a date could be compared with a division.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nbgui.data.prepare.bare_dates import bare_dates
from nbgui.data.prepare.syntax import LONGEST, FormulaError, Operation, parse

_MAY_GIVE_TEXT = ("IF", "&", "LEFT", "RIGHT", "LOWER")
_STRICT_SIGNS = {"=": "≡", "<>": "≢"}


class _Guard(NamedTuple):
    """A stretch of the formula that must be missing where one of some values is blank."""

    start: int
    end: int
    values: tuple[str, ...]


class _Part(NamedTuple):
    last: Operation
    whole: _Guard  # not written yet, since whatever reads the part may be missing then too
    inner: list[_Guard]
    tests: str = ""  # the value, if the part is ISBLANK of one


def with_old_answers(formula: str) -> str:
    """Return the formula that gives today what this one gave in format 2. One that cannot be read stays as it is."""
    try:
        formula = _without_bare_dates(formula)
        strict = _with_strict_signs(formula)
    except FormulaError:
        return formula
    try:
        made = _guarded(formula)
        parse(made)
    except FormulaError:  # the tests for blanks make it too long or too deep
        return strict
    return made


def _with_strict_signs(formula: str) -> str:
    """Write = and <> as the signs that are missing beside a blank. They are less familiar, but take no more room."""
    for each in sorted(parse(formula), key=lambda each: -each.start):
        if each.kind == "operator" and each.value in _STRICT_SIGNS:
            formula = formula[: each.start] + _STRICT_SIGNS[each.value] + formula[each.end :]
    return formula


def _without_bare_dates(formula: str) -> str:
    """Write 1/1/1970 as 1.0/1/1970, which is plainly arithmetic."""
    for end in sorted({each.numbers[0].end for each in bare_dates(parse(formula))}, reverse=True):
        formula = f"{formula[:end]}.0{formula[end:]}"
    return formula


def _guarded(formula: str) -> str:
    """Test for blanks as far out as a missing comparison reached: up to a branch of an IF, an ISBLANK or the whole."""
    operations = parse(formula)
    source = _Source(formula, operations)
    stack: list[_Part] = []
    for each in operations:
        given = stack[len(stack) - each.operands :]
        del stack[len(stack) - each.operands :]
        name = each.value if given else ""
        passing = given[:1] if name == "IF" else [] if name == "ISBLANK" else given
        values = [value for part in passing for value in part.whole.values]
        inner = [guard for part in passing for guard in part.inner]
        for at, part in enumerate(given[len(passing) :], len(passing)):
            known = {*values, given[0].tests} if at == 2 else {*values}
            guards = (_Guard(*g[:2], tuple(v for v in g.values if v not in known)) for g in (*part.inner, part.whole))
            inner += [guard for guard in guards if guard.values]
        if name in ("=", "<>"):
            values += map(source.text, _now_compared(*given))
        start = min([each.start, *(part.whole.start for part in given)])
        end = max([each.end, *(part.whole.end for part in given)])
        tests = source.text(given[0]) if name == "ISBLANK" else ""
        stack.append(_Part(each, _Guard(start, end, tuple(dict.fromkeys(values))), inner, tests))
    (root,) = stack
    return source.written(0, len(formula), [*root.inner, root.whole])


def _now_compared(first: _Part, second: _Part) -> list[_Part]:
    """Return the sides of = or <> whose blanks would give an answer today. The empty text was a blank itself."""
    empty = [side for side in (first, second) if side.last[:2] == ("text", "")]
    pairs = ((first, second), (second, first))
    return empty or [side for side, other in pairs if _may_be_blank(side.last) and _may_be_text(other.last)]


def _may_be_blank(last: Operation) -> bool:
    return last.kind not in ("number", "truth", "text")


def _may_be_text(last: Operation) -> bool:
    return last.kind in ("text", "column") or last.value in _MAY_GIVE_TEXT


class _Source:
    """A formula's text, from which stretches are copied as they were typed."""

    def __init__(self, formula: str, operations: Sequence[Operation]) -> None:
        self._formula = formula
        quoted = {at for each in operations if not each.operands for at in range(each.start, each.end)}
        self._brackets = [
            (found.start(), found[0]) for found in re.finditer("[()]", formula) if found.start() not in quoted
        ]

    def _balanced(self, guard: _Guard) -> tuple[int, int]:
        """Widen a stretch by the brackets that it opens or closes, which are no operations."""
        depth = lowest = 0
        for at, bracket in self._brackets:
            if guard.start <= at < guard.end:
                depth += 1 if bracket == "(" else -1
                lowest = min(lowest, depth)
        before = [guard.start, *(at for at, _ in reversed(self._brackets) if at < guard.start)]
        after = [guard.end, *(at + 1 for at, _ in self._brackets if at >= guard.end)]
        return before[-lowest], after[depth - lowest]

    def text(self, part: _Part) -> str:
        return self.written(*self._balanced(part.whole), part.inner)

    def written(self, start: int, end: int, guards: Sequence[_Guard]) -> str:
        """Copy a stretch, with an IF around each guard's. Inner guards come first."""
        letters = [*self._formula[start:end]]
        for guard in (guard for guard in guards if guard.values):
            first, last = self._balanced(guard)
            tests = ", ".join(f"ISBLANK({value})" for value in guard.values)
            test = tests if len(guard.values) == 1 else f"OR({tests})"
            letters[first - start] = f'IF({test}, "", {letters[first - start]}'
            letters[last - start - 1] += ")"
        text = "".join(letters)
        if len(text) > LONGEST:  # nested comparisons double it at each level
            raise FormulaError("the formula grows too long", start, end)
        return text

"""Working expressions out in Python. A workbook stores each formula's result, for readers that do not calculate."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from nbgui.data.cells import plain_number
from nbgui.data.dates import date_text
from nbgui.expressions import Call, Constant, Expression, Input, LineOf, Named, Op, Reading, TableEntry

CellReadings = Mapping[tuple[str, Reading], float | str | None]
_OPERATIONS: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda *given: sum(given),
    Op.MULTIPLY: lambda *given: reduce(operator.mul, given),
    Op.CONCAT: lambda *given: "".join(given),
    Op.SUBTRACT: operator.sub,
    Op.DIVIDE: operator.truediv,
    Op.EQUAL: operator.eq,
    Op.SAME: operator.eq,
    Op.UNEQUAL: operator.ne,
    Op.LESS: operator.lt,
    Op.AT_MOST: operator.le,
    Op.GREATER: operator.gt,
    Op.AT_LEAST: operator.ge,
    Op.NEGATE: operator.neg,
    Op.NOT: operator.not_,
    Op.CONTAINS: operator.contains,
    Op.AND: lambda *given: all(given),
    Op.OR: lambda *given: any(given),
    Op.KNOWN: lambda value: value is not None,
    Op.FIRST: lambda *given: next((each for each in given if each is not None), None),
    Op.AMONG: lambda text, *choices: text in choices,
    Op.MAX: max,
    Op.MIN: min,
    Op.ABS: abs,
    Op.LENGTH: len,
    Op.LN: math.log,
    Op.POWER: math.pow,
    Op.EXP: math.exp,
    Op.SQRT: math.sqrt,
    Op.FLOOR: math.floor,
    Op.LGAMMA: math.lgamma,
    Op.TIDY: lambda value, size: round(value, 14 - math.floor(math.log10(size))),
    Op.LOWER: str.lower,
    Op.UPPER: str.upper,
    Op.TRIM: str.strip,
    Op.REPLACE: str.replace,
    Op.FIND: lambda text, part: text.find(part) + 1,
    Op.LEFT: lambda text, count: text[: int(count)],
    Op.RIGHT: lambda text, count: text[-int(count) :],
    Op.MID: lambda text, start, count: text[int(start) - 1 :][: int(count)],
    Op.DIGITS: lambda number: str(int(number)),
    Op.NUMBER: lambda text: number if math.isfinite(number := plain_number(text)) else None,
    Op.YEAR: lambda days: int(date_text(days)[:4]),
    Op.MONTH: lambda days: int(date_text(days)[5:7]),
    Op.DAY: lambda days: int(date_text(days)[8:10]),
}


class RowValues:
    def __init__(self, cells: CellReadings) -> None:
        self._cells, self._named = cells, dict[Named, Any]()

    def work_out(self, named: Iterable[Named]) -> None:
        """Take each after those that it reads, so that ``of`` need not recurse along a long formula."""
        for each in named:
            self.of(each)

    def of(self, node: Expression) -> Any:
        match node:
            case Named():
                if node not in self._named:
                    try:
                        self._named[node] = self.of(node.value)
                    except (ArithmeticError, ValueError, TypeError):  # out of range, where a spreadsheet shows an error
                        self._named[node] = None
                return self._named[node]
            case Constant():
                return node.value
            case Call(op=Op.CASES, given=given):
                return self.of(
                    next((given[at + 1] for at in range(0, len(given) - 1, 2) if self.of(given[at])), given[-1])
                )
            case Call():
                return _OPERATIONS[node.op](*map(self.of, node.given))
            case TableEntry():
                return float(node.choices[(node.line if isinstance(node.line, int) else int(self.of(node.line))) - 1])
            case Input():
                return self._cells.get((node.column, node.reading))
        assert isinstance(node, LineOf)
        table, key = node.table, self.of(node.key)
        if node.by == "text":
            return table.labels.index(key) + 1 if key in table.labels else None
        assert table.numbers is not None
        if node.by == "range":
            return int(table.numbers.searchsorted(key, "right"))
        return next((at + 1 for at in np.flatnonzero(table.numbers == key).tolist()), None)

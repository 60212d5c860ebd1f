"""What an expression holds, as far as a database minds."""

from collections.abc import Iterable
from enum import IntEnum

from nbgui.expressions import Call, Constant, Expression, Input, LineOf, Named, Op

_TEXTS = {Op.CONCAT, Op.LOWER, Op.UPPER, Op.TRIM, Op.REPLACE, Op.LEFT, Op.RIGHT, Op.MID, Op.DIGITS}
_INTEGERS = {Op.LENGTH, Op.FIND, Op.YEAR, Op.MONTH, Op.DAY}
_LIKE_THEIR_OPERANDS = {Op.ABS, Op.FLOOR, Op.MAX, Op.MIN, Op.FIRST}


class SqlType(IntEnum):
    """Of several possible results, the greatest type counts."""

    NULL = 0  # it is always a gap
    FLOAT = 1
    INTEGER = 2  # it may be one, so arithmetic could drop a remainder or overflow
    TEXT = 3


class SqlTypes:
    """The types of expressions. ``named`` has each name after those that it reads."""

    def __init__(self, named: Iterable[Named]) -> None:
        self._named: dict[Named, SqlType] = {}
        for each in named:
            self._named[each] = self.of(each.value)

    def of(self, node: Expression) -> SqlType:
        match node:
            case Named():
                return self._named[node]
            case Constant(value=None):
                return SqlType.NULL
            case Constant(value=str()) | Input(reading="text"):
                return SqlType.TEXT
            case Constant(value=int()) | LineOf():
                return SqlType.INTEGER
            case Call(op=Op.CASES):
                return max(map(self.of, [*(value for _, value in self.branches(node)), node.given[-1]]))
            case Call(op=op) if op in _LIKE_THEIR_OPERANDS:
                return max(map(self.of, node.given))
            case Call(op=op) if op in _TEXTS | _INTEGERS:
                return SqlType.TEXT if op in _TEXTS else SqlType.INTEGER
        return SqlType.FLOAT

    def branches(self, node: Call) -> list[tuple[Expression, Expression]]:
        """Return the tests and values of some cases, without those that wait for a gap to be known."""
        pairs = zip(node.given[:-1:2], node.given[1::2], strict=True)
        return [(test, value) for test, value in pairs if not self._never_holds(test)]

    def _never_holds(self, test: Expression) -> bool:
        match test:
            case Call(op=Op.KNOWN):
                return self.of(test.given[0]) is SqlType.NULL
            case Call(op=Op.AND):
                return any(map(self._never_holds, test.given))
        return False

"""What the printers of SQL and of spreadsheet formulas share."""

from collections.abc import Callable, Mapping

from nbgui.engine.expressions import Call, Expression

_LEVELS = {"or": 0, "and": 1, "+": 3, "-": 3, "*": 4, "/": 4} | dict.fromkeys(
    ("=", "<>", "<", "<=", ">", ">=", "same"), 2
)


def infix(node: Call, text: Callable[[Expression], str], signs: Mapping[str, str], gap: str = " ") -> str | None:
    """With just the brackets that it needs. None unless it is arithmetic, a comparison or one of ``signs``."""
    if node.name == "negative":
        return f"(-({text(node.given[0])}))"
    if node.name not in _LEVELS or (node.name.isalpha() and node.name not in signs):
        return None

    def operand(place: int, each: Expression) -> str:
        level = _LEVELS.get(each.name, 9) if isinstance(each, Call) else 9
        is_negative = (written := text(each)).startswith("-")
        return f"({written})" if is_negative or level < _LEVELS[node.name] + bool(place) else written

    return f"{gap}{signs.get(node.name, node.name)}{gap}".join(operand(*each) for each in enumerate(node.given))

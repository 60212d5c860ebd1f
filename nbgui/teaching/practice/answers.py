"""Reads what a student types: a number, or a small calculation such as ``(2+1)/(9+3) × 0.64``."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

from nbgui.errors import NbguiError
from nbgui.wording import quoted

LEAST_DIGITS = 2
_LONGEST, _DEEPEST = 300, 30
_SPELLINGS = str.maketrans(
    dict(zip("×·⋅∙÷:⁄−–[]{}", "****///--()()", strict=True)) | {"²": "^2", "³": "^3", "π": "pi", "√": "sqrt"}
)
_NUMBER = re.compile(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:\s*(?:e|[*x]\s*10\s*\^\s*)([+-]?[0-9]+))?\s*(%)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|sqrt|exp|pi|\*\*|\S")
_CONSTANTS = {"pi": math.pi, "e": math.e}
_EXAMPLES = "Type a number such as 2/9, 0.222, 22.2% or 1.2e-3."


class Answer(NamedTuple):
    value: float
    slack: float = 0.0  # how far rounding may have moved it
    digits: int | None = None  # the significant ones, if it is a lone number


def read_answer(text: str) -> Answer:
    """Raises ``NbguiError`` with what to mend."""
    if len(text) > _LONGEST:
        raise NbguiError(f"That is too long. {_EXAMPLES}")
    text = text.lower().translate(_SPELLINGS).strip().lstrip("=≈~").strip()
    if not text:
        raise NbguiError(_EXAMPLES)
    try:
        if lone := _NUMBER.fullmatch(text.removeprefix("-")):
            answer = _literal(lone)
            return answer._replace(value=-answer.value) if text[0] == "-" else answer
        return _Parser(text).whole()
    except NbguiError:  # a ValueError too
        raise
    except ZeroDivisionError:
        raise NbguiError("That divides by 0.") from None
    except OverflowError:
        raise NbguiError("That number is too large.") from None
    except ValueError:
        raise NbguiError("That has no value: it takes the root of a negative number, or divides by 0.") from None


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise OverflowError
    return value


def _literal(found: re.Match[str]) -> Answer:
    whole, _, decimals = found[1].replace(",", ".").partition(".")
    exponent = int(found[2] or 0) - len(decimals) - (2 if found[3] else 0)
    figures = whole + decimals
    return Answer(_finite(float(f"{figures}e{exponent}")), float(f"0.5e{exponent}"), len(figures.lstrip("0")))


def _applied(sign: str, left: Answer, right: Answer) -> Answer:
    def operate(a: float, b: float) -> float:
        return a + b if sign == "+" else a - b if sign == "-" else a * b if sign == "*" else a / b

    apply = math.pow if sign == "^" else operate
    value = _finite(apply(left.value, right.value))
    slack = 0.0
    for moved in ((left.value + left.slack, right.value), (left.value, right.value + right.slack)):
        # (−2)^2.0 has a value, though (−2)^2.05 has none.
        with suppress(ArithmeticError, ValueError):
            slack += _finite(abs(apply(*moved) - value))
    return Answer(value, slack)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = [found[0] for found in _TOKEN.finditer(text)][::-1]
        self._depth = 0

    def whole(self) -> Answer:
        answer = self._sum()
        if self._tokens:
            raise self._unexpected()
        return answer

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in wanted else ""

    def _unexpected(self) -> NbguiError:
        if not self._tokens:
            return NbguiError("The calculation is not finished: a number or a bracket is missing at its end.")
        token = self._tokens[-1]
        if _NUMBER.fullmatch(token):
            return NbguiError(f"A sign such as * or / is missing before {quoted(token)}.")
        return NbguiError(f"{quoted(token)} cannot be read here. {_EXAMPLES}")

    def _sum(self) -> Answer:
        answer = self._product()
        while sign := self._take("+", "-"):
            answer = _applied(sign, answer, self._product())
        return answer

    def _product(self) -> Answer:
        answer = self._power()
        # In (2/9)(3/9) and 2π the sign is understood.
        while (sign := self._take("*", "x", "/")) or self._tokens[-1:] in (["("], ["pi"], ["sqrt"], ["exp"]):
            answer = _applied("/" if sign == "/" else "*", answer, self._power())
        return answer

    def _power(self) -> Answer:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise NbguiError("That has too many brackets or signs within each other.")
        if sign := self._take("-", "+"):
            answer = _applied(sign, Answer(0), self._power())
        else:
            answer = self._atom()
            if self._take("^", "**"):
                answer = _applied("^", answer, self._power())
        self._depth -= 1
        return answer

    def _atom(self) -> Answer:
        if self._take("("):
            answer = self._sum()
            if not self._take(")"):
                raise self._unexpected()
            return answer
        if self._take("sqrt"):
            return _applied("^", self._atom(), Answer(0.5))
        if self._take("exp"):
            return _applied("^", Answer(math.e), self._atom())
        if name := self._take(*_CONSTANTS):
            return Answer(_CONSTANTS[name])
        if not (self._tokens and (found := _NUMBER.fullmatch(self._tokens[-1]))):
            raise self._unexpected()
        token, number = self._tokens.pop(), _literal(found)
        # Within a calculation, counts and short decimals such as 0.6 are meant exactly.
        is_rounded = not token.isdigit() and (number.digits or 0) >= LEAST_DIGITS
        return Answer(number.value, number.slack if is_rounded else 0.0)

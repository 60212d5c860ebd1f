"""What the labels in a printed table mean, such as ``P(x | y)``, "base rate" or "mean (height)"."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from nbgui.engine.given import keywords
from nbgui.engine.given.keywords import folded
from nbgui.engine.given.solving import parameter_named

OPENS_PROBABILITY = r"\b(?:p|pr|prob|p̂)\s*[(\[]"
_PROBABILITY = re.compile(rf"(?:[\w ]+[ :]\s*)?{OPENS_PROBABILITY}(.+)[)\]]\s*[=:]?", re.IGNORECASE)
_GIVEN = re.compile(r"\\?[|∣│]|\s(?:given|dado(?:\sque)?)\s", re.IGNORECASE)
_NEGATED = re.compile(
    r"(?:(?:not|no|non|without|sin|n[aã]o|sem)[\s-]+|[¬~!]\s*|没有|不是|[不非无未])(.+)|(.+?)(?:['′ᶜ]|\^c)",
    re.IGNORECASE,
)
_TEST = keywords.TEST.pattern
_RESULT = re.compile(
    rf"(?:(?:{_TEST})\s*|t(?=[+−-]))?(?:({keywords.POSITIVE.pattern})|{keywords.NEGATIVE.pattern})(?:\s+test)?"
)
_PERIOD = re.compile(rf"({keywords.PERIOD.pattern})([ /-]+q?\d+)?")
_UNSPACED = "|".join(name for name in keywords.PARAMETERS if name[0] >= "一")
_PARAMETER_AT_END = re.compile(rf"的?({_UNSPACED})$")  # Chinese has no spaces between its words


class Probability(NamedTuple):
    """The two sides of ``P(event | condition)``. The condition may be blank."""

    event: str
    condition: str


def probability_in(label: str) -> Probability | None:
    """Split a label such as ``P(x | y)`` or ``Pr(x)``, or return None for any other."""
    found = _PROBABILITY.fullmatch(label)
    if not found:
        return None
    event, *condition = _GIVEN.split(found[1], maxsplit=1)
    return Probability(event.strip(), "".join(condition).strip())


def is_prior(label: str) -> bool:
    """Tell whether a label is a keyword for the priors, in any of the languages."""
    return bool(keywords.PRIOR.fullmatch(folded(label)))


def is_total(label: str) -> bool:
    """Tell whether a label is a keyword for a total, in any of the languages."""
    return bool(keywords.TOTAL.fullmatch(folded(label)))


def says_total(label: str) -> bool:
    """Tell whether a label has the very word "total", which no list of words would count."""
    return bool(keywords.SUM.search(folded(label)))


def is_period(label: str) -> bool:
    """Tell whether a label names a stretch of time, such as Q1, March or 2024."""
    return bool(_PERIOD.fullmatch(folded(label)))


def stands_for_class(label: str) -> bool:
    """Tell whether a label is a general name for the class, such as y or "class"."""
    return bool(keywords.CLASS.fullmatch(folded(label)))


def stands_for_word(label: str) -> bool:
    """Tell whether a label is a heading that means “word”, in any of the languages."""
    return bool(keywords.WORD.fullmatch(folded(label)))


def stands_for_feature(label: str) -> bool:
    """Tell whether a label is a heading that means “feature”, in any of the languages."""
    return bool(keywords.FEATURE.fullmatch(folded(label)))


def negated(label: str) -> str:
    """Return what a label such as "no alarm" or "¬alarm" denies, or a blank."""
    found = _NEGATED.fullmatch(label)
    return found[1] or found[2] if found else ""


def meaning(label: str) -> str:
    """Return a key that is the same for all spellings of a label, such as "No fire" and "¬fire"."""
    denied = negated(label)
    return f"¬{denied.casefold()}" if denied else label.casefold()


def are_opposites(first: str, second: str) -> bool:
    """Tell whether two labels deny each other, as "yes" and "no" or "fire" and "no fire" do."""
    pair = {meaning(first), meaning(second)}
    are_results = {is_positive(first), is_positive(second)} == {True, False}
    return are_results or {*map(folded, pair)} in keywords.OPPOSITES or any(f"¬{each}" in pair for each in pair)


def is_positive(label: str) -> bool | None:
    """Tell whether a test's result, such as "+" or "test negative", is positive. It is None for other labels."""
    found = _RESULT.fullmatch(folded(label))
    return bool(found[1]) if found else None


def name_and_value(label: str) -> tuple[str, str]:
    """Split a label such as "Outlook = Sunny". Without a sign of equality, the name is blank."""
    name, _, value = label.rpartition("=")
    return name.strip(), value.strip().strip('"“”')


def parameter_in(label: str) -> tuple[str, str] | None:
    """Split a label such as "mean (height)" or "height sd" into its column, which may be blank, and its parameter."""
    words = [word for word in re.split(r"[\s_(),:]+", _PARAMETER_AT_END.sub(r" \1", label)) if word]
    for size in range(min(len(words), 3), 0, -1):
        for own, rest in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            name = folded(" ".join(own).replace(".", ""))
            parameter = parameter_named(name) or keywords.PRINTED_PARAMETERS.get(name)
            if parameter and not (parameter == "rate" and rest):  # a heart rate is no Poisson's
                return _column_among(rest, parameter), parameter
    return None


def _column_among(words: Sequence[str], parameter: str) -> str:
    """Join the words beside a parameter's name, without a leading "of" or a second name for it."""
    kept = [word for word in words if parameter_named(word) != parameter]
    return " ".join(dropwhile(keywords.OF.__contains__, kept))


def may_be_medium(label: str) -> bool:
    """Tell whether a label has the word that is both "mean" and "medium" in Spanish and Portuguese."""
    return keywords.MEAN_OR_MEDIUM in re.split(r"[\W_]+", folded(label))


def parameters_in(texts: Sequence[str]) -> list[tuple[str, str] | None]:
    """Apply ``parameter_in`` to the labels of one table. "Media" is a mean only where its column has a spread."""
    found = [*map(parameter_in, texts)]
    spread = {each[0].casefold() for each in found if each and each[1] in ("variance", "sd")}
    return [
        None if each and may_be_medium(text) and each[0].casefold() not in spread else each
        for text, each in zip(texts, found, strict=True)
    ]

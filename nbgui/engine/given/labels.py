"""What the labels in a printed table mean, such as ``P(x | y)``, "base rate" or "mean (height)"."""

import re
from typing import NamedTuple

from nbgui.engine.given.solving import parameter_named

OPENS_PROBABILITY = r"\b(?:p|pr|prob|p̂)\s*[(\[]"
_PROBABILITY = re.compile(rf"(?:[\w ]+[ :]\s*)?{OPENS_PROBABILITY}(.+)[)\]]\s*[=:]?", re.IGNORECASE)
_GIVEN = re.compile(r"\\?[|∣│]|\sgiven\s", re.IGNORECASE)
_PRIOR = re.compile(
    r"(class |a )?prior[si]?( prob(\.|ability|abilities)?)?(\W+pr?\s*\(.*\)\)?)?|base[ -]?rates?|prevalence|π"
    r"|class (probability|probabilities|share|proportion|frequency)|(share|proportion) of \w+",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"\[?(grand |row |column )?totals?\]?|total \w+|sum|all|count|n|rows|class size"
    r"|number of (cases|examples|rows|documents)",
    re.IGNORECASE,
)
_CLASS = re.compile(r"class(es)?|label|category|hypothesis|[ychvωθ](_?[ijk])?", re.IGNORECASE)
_WORD = re.compile(r"words?|terms?|tokens?|w(_?[ik])?", re.IGNORECASE)
_FEATURE = re.compile(r"(feature|attribute|variable|column|predictor|evidence|value|symptom)s?|x_?i", re.IGNORECASE)
_NEGATED = re.compile(r"(?:(?:not|no|non|without)[\s-]+|[¬~!]\s*)(.+)|(.+?)(?:['′ᶜ]|\^c)", re.IGNORECASE)
_RESULT = re.compile(r"(?:tests?\s*|t(?=[+−-]))?(?:(positive|pos|\+|⊕)|negative|neg|[-−–⊖])(?:\s+test)?", re.IGNORECASE)
_PERIOD = re.compile(
    r"((q|fy|quarter|week|month|year) ?\d+|(19|20)\d\d|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?"
    r"|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)([ /-]+q?\d+)?",
    re.IGNORECASE,
)
_OPPOSITES = ({"yes", "no"}, {"true", "false"}, {"spam", "ham"}, {"ill", "well"}, {"sick", "healthy"})
_PRINTED_PARAMETERS = {
    "mu": "mean",
    **dict.fromkeys(("σ2", "σ^2", "s²", "sigma^2"), "variance"),
    **dict.fromkeys(("std", "stdev", "st dev", "std deviation", "sigma"), "sd"),
}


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
    return bool(_PRIOR.fullmatch(label))


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label))


def is_period(label: str) -> bool:
    """Tell whether a label names a stretch of time, such as Q1, March or 2024."""
    return bool(_PERIOD.fullmatch(label))


def stands_for_class(label: str) -> bool:
    """Tell whether a label is a general name for the class, such as y or "class"."""
    return bool(_CLASS.fullmatch(label))


def stands_for_word(label: str) -> bool:
    return bool(_WORD.fullmatch(label))


def stands_for_feature(label: str) -> bool:
    return bool(_FEATURE.fullmatch(label))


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
    return are_results or pair in _OPPOSITES or any(f"¬{each}" in pair for each in pair)


def is_positive(label: str) -> bool | None:
    """Tell whether a test's result, such as "+" or "test negative", is positive. It is None for other labels."""
    found = _RESULT.fullmatch(label)
    return bool(found[1]) if found else None


def name_and_value(label: str) -> tuple[str, str]:
    """Split a label such as "Outlook = Sunny". Without a sign of equality, the name is blank."""
    name, _, value = label.rpartition("=")
    return name.strip(), value.strip().strip('"“”')


def parameter_in(label: str) -> tuple[str, str] | None:
    """Split a label such as "mean (height)" or "height sd" into its column, which may be blank, and its parameter."""
    words = [word for word in re.split(r"[\s_(),:]+", label) if word]
    for size in range(min(len(words), 3), 0, -1):
        for own, rest in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            name = " ".join(own).replace(".", "").casefold()
            parameter = parameter_named(name) or _PRINTED_PARAMETERS.get(name)
            if parameter and not (parameter == "rate" and rest):  # a heart rate is no Poisson's
                return " ".join(w for w in rest if w != "of" and parameter_named(w) != parameter), parameter
    return None

"""The findings of a search, in words."""

from typing import NamedTuple

from nbgui.engine.settings import Settings
from nbgui.notes import texts_of
from nbgui.teaching.conventions.by_hand import LOGARITHM
from nbgui.teaching.conventions.joint_matching import JointFindings, JointMatch
from nbgui.teaching.conventions.matching import Findings, Match
from nbgui.wording import counted, listed, quoted, rounded, shortened

_FEW_DIGITS, _MANY_RIVALS = 2, 3
_ALL_BUT = 0.002  # a miss that rounding on the way can cause


class MatchDescription(NamedTuple):
    """One way to arrive at the user's figure, in words, with the settings that reproduce it."""

    how: str
    detail: str
    settings: Settings | None  # to adopt


def headline(findings: Findings) -> str:
    """Return the sentence that says whether any convention gives the user's figure."""
    figure = shortened(findings.figure.text, 30)
    matches = findings.matches
    if findings.nearest is not None and findings.nearest.miss < _ALL_BUT and not matches:
        return f"No convention gives {figure} exactly, but one comes very close."
    if not matches:
        return f"No convention gives {figure}."
    if findings.by_luck:
        return f"No usual convention gives {figure}."
    if not matches[0].steps:
        return f"{figure} agrees with the calculation above."
    return f"{figure} comes out if you do this" + (":" if len(matches) == 1 else ", the simplest first:")


def cautions(findings: Findings) -> list[str]:
    """Return the warnings on a search: that a match may be luck, or that not everything could be tried."""
    found, digits = [], findings.figure.digits
    if digits is not None and digits <= _FEW_DIGITS and findings.rivals >= _MANY_RIVALS:
        found.append(
            f"With so few digits, {findings.rivals} different results round to this figure, so it may fit by luck. "
            "Type more digits if you have them."
        )
    elif findings.by_luck:
        found.append("What follows fits, but may be luck: many figures near yours can be reached in such a way.")
    return found + _limits(findings)


def _limits(findings: Findings | JointFindings) -> list[str]:
    """Return the warnings that a search could not try everything."""
    found = []
    if findings.untried:
        every = findings.tried + findings.untried
        found.append(f"There was time for only the simplest {findings.tried:,} of {every:,} sets of conventions.")
    if not findings.can_retrain:
        found.append("This project was saved without its rows, so only early rounding could be tried.")
    return found


def advice(findings: Findings) -> str:
    """Return what was tried, the nearest result and what to check next, or a blank if a sound match was found."""
    if findings.matches and not findings.by_luck:
        return ""
    text = f"Tried: {counted(findings.tried, 'set')} of conventions, also with early rounding. "
    nearest = findings.nearest
    if nearest is not None:
        how = f"if you {_steps_text(nearest)}" if nearest.steps else "as calculated above"
        text += f"The nearest is {_value_text(nearest)}, {_name_text(nearest)}, {how}. "
        if nearest.miss < _ALL_BUT:
            return text + "So small a gap usually comes from numbers that were rounded along the way."
    return (
        text + "Compare your table and your query with the book's, or type one of your factors to see where you part."
    )


def describe_matches(findings: Findings) -> list[MatchDescription]:
    """Describe each match of a search in words, or a very near miss if there is no match."""
    nearest = findings.nearest
    close = [nearest] if nearest is not None and nearest.steps and nearest.miss < _ALL_BUT else []
    return [*map(describe_match, findings.matches or close)]


def describe_match(match: Match) -> MatchDescription:
    """Describe a match: what to do differently, which figure then comes out, and the settings to adopt."""
    how = _steps_text(match)
    result = _result_text(match)
    working = match.calculation.written(match.label) if match.quantity.of_class else ""
    if working:
        result += f", from {working}"
    if not match.steps:
        return MatchDescription(result, "", None)
    return MatchDescription(_capitalised(how), result, match.variant.settings if match.variant.changes else None)


def joint_headline(findings: JointFindings) -> str:
    """Return the sentence that says whether one convention gives all the user's figures, or which it leaves out."""
    if not findings.matches:
        return "No convention gives any of these figures."
    best = findings.matches[0]
    if left_out := _left_out(findings, best):
        return f"No one convention gives them all. The best leaves out {left_out}."
    if findings.by_luck:
        return "No usual convention gives all these figures."
    if not best.way.steps:
        return "All these figures agree with the calculation above."
    return "One convention gives all these figures:"


def joint_cautions(findings: JointFindings) -> list[str]:
    """Return the warnings on a search for several figures: that a match may be luck, or that it was cut short."""
    lucky = "The first way below may fit by luck: many figures near yours can be reached in such a way."
    return [lucky] * findings.by_luck + _limits(findings)


def joint_advice(findings: JointFindings) -> str:
    """Return what was tried and what to check next, or a blank if one convention gives all the figures."""
    if findings.matches and not _left_out(findings, findings.matches[0]):
        return ""
    return (
        f"Tried: {counted(findings.tried, 'set')} of conventions, also with early rounding. A figure that is left out "
        "may be a misprint, or belong to another query. Type it alone to see what else gives it."
    )


def describe_joint_matches(findings: JointFindings) -> list[MatchDescription]:
    """Describe each convention that was found, with a line on what it gives for each of the user's figures."""
    described = []
    for joint in findings.matches:
        lines = []
        for figure, match in zip(findings.figures, joint.closest, strict=True):
            text = shortened(figure.text, 30)
            if match is None:
                lines.append(f"{text} is left out. This way gives nothing near it.")
            elif match.fits:
                lines.append(f"{text} fits. {_result_text(match)}.")
            else:
                lines.append(f"{text} is left out. The nearest is {_value_text(match)}, {_name_text(match)}.")
        way = joint.way
        how = _capitalised(_steps_text(way)) or "As calculated above"
        described.append(MatchDescription(how, "\n".join(lines), way.variant.settings if way.variant.changes else None))
    return described


def _left_out(findings: JointFindings, joint: JointMatch) -> str:
    """Return the user's figures that a convention does not give, as a list in words, or a blank."""
    explained = joint.explained
    texts = [shortened(each.text, 30) for place, each in enumerate(findings.figures) if place not in explained]
    return listed(texts) if texts else ""


def _result_text(match: Match) -> str:
    """Return the figure that a match found with its value, such as: The posterior of “Yes” is 75.52%."""
    result = f"{_name_text(match)} is {_value_text(match)}"
    return result if match.quantity.name.kind is LOGARITHM else _capitalised(result)  # ln keeps its small letter


def _capitalised(phrase: str) -> str:
    """Return a phrase with a capital first letter, to start a sentence with."""
    return phrase[:1].upper() + phrase[1:]


def _steps_text(match: Match) -> str:
    """Return a match's changed conventions and short cuts as one phrase."""
    named = match.variant.as_tool and match.variant.changes
    changes = "; ".join(texts_of(match.variant.changes)) + (f" (as {match.variant.tool} does)" if named else "")
    return "; then ".join(filter(None, [changes, *texts_of(match.steps[len(match.variant.changes) :])]))


def _name_text(match: Match) -> str:
    """Return the name of the figure that a match found, such as: the posterior of “Yes”."""
    classes = match.calculation.explanation.model.classes
    name = match.quantity.name.text
    return f"{name} {quoted(classes[match.label])}" if match.quantity.of_class else name


def _value_text(match: Match) -> str:
    """Return a match's value as text, with a digit more than the user typed, and as a percentage if theirs is."""
    digits = min(max((match.reading.digits or 0) + 1, 4), 12)
    return f"{rounded(100 * match.value, digits)}%" if match.reading.is_percentage else rounded(match.value, digits)

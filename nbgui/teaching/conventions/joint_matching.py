"""The search for one convention that gives several figures of the same calculation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nbgui.notes import Note
from nbgui.progress import SILENT, Progress
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.teaching.conventions.by_hand import HandCalculation
from nbgui.teaching.conventions.matching import (
    FAR_BEHIND,
    PATIENCE,
    Match,
    Trials,
    allowed_luck,
    luck,
    near_matches,
)
from nbgui.teaching.conventions.printed import PrintedFigure
from nbgui.teaching.conventions.variants import Variant

_MOST_SHOWN = 3


class JointMatch(NamedTuple):
    """One way through the whole calculation, with what it gives for each of the user's figures."""

    way: Match  # only its variant, calculation and cutting off count, and so its steps
    closest: tuple[Match | None, ...]  # for each figure; None where this way gives nothing near it

    @property
    def explained(self) -> dict[int, Match]:
        """Return the matches that fit, by the place of their figure."""
        return {place: match for place, match in enumerate(self.closest) if match is not None and match.fits}

    @property
    def cost(self) -> float:
        """Return how far-fetched this way is, whichever figures it gives."""
        return self.way.cost - self.way.quantity.cost

    @property
    def is_usual(self) -> bool:
        """Tell whether this way is worked exactly, with at most one common change or a tool's defaults."""
        return self.way._replace(quantity=self.way.quantity._replace(cost=0.0)).is_usual

    def covers(self, other: "JointMatch") -> bool:
        """Tell whether ``other`` is redundant: it gives no more figures, and has these values or all these steps."""
        own, others = self.explained, other.explained
        if not others.keys() <= own.keys():
            return False
        same_values = all(math.isclose(match.value, own[place].value) for place, match in others.items())
        return same_values or set(self.way.steps) <= set(other.way.steps)


@dataclass(frozen=True, eq=False)
class JointFindings:
    """The outcome of a search for one convention that gives all of several figures."""

    figures: Sequence[PrintedFigure]
    matches: list[JointMatch]  # those that give the most figures, the simplest first
    by_luck: bool  # what the first gives beyond a usual convention may be chance; that one then follows it
    tried: int
    untried: int  # for lack of time
    can_retrain: bool


def find_joint_matches(
    trained: Trained,
    query: Query,
    figures: Sequence[PrintedFigure],
    progress: Progress = SILENT,
    patience: float = PATIENCE,
) -> JointFindings:
    """Search for the conventions and short cuts under which the query gives all the figures, or else most of them."""
    trials = Trials(trained, query, progress, patience)
    near: list[list[Match]] = [[] for _ in figures]
    found: list[JointMatch] = []
    for variant, calculations in trials:
        found += _joint_matches(variant, calculations, trials.labels, figures, near)
    found.sort(key=lambda each: (-len(each.explained), each.cost))
    shown: list[JointMatch] = []
    for each in found:
        if len(shown) == _MOST_SHOWN or len(each.explained) < len(found[0].explained):
            break
        if each.cost < found[0].cost + FAR_BEHIND and not any(simpler.covers(each) for simpler in shown):
            shown.append(each)
    usual = next((each for each in found if each.is_usual), None)
    by_luck = bool(shown) and _may_be_luck(shown[0], usual, near)
    if by_luck and usual is not None:
        shown = [shown[0], usual]
    return JointFindings(figures, shown, by_luck, trials.tried, trials.untried, trials.can_retrain)


def _joint_matches(
    variant: Variant,
    calculations: Sequence[HandCalculation],
    labels: Sequence[int],
    figures: Sequence[PrintedFigure],
    near: list[list[Match]],
) -> Iterator[JointMatch]:
    """Yield each calculation that gives any of the figures, and add all that lies near a figure to ``near``.

    A short cut leaves the figures before it as they were: rounded products still come from the same factors.
    """
    stages: dict[tuple[Note, ...], list[list[Match]]] = {}
    for calculation in calculations:
        quantities = calculation.printed
        own = [[*near_matches(variant, calculation, labels, figure)] for figure in figures]
        redone = {quantity.name for quantity in quantities}
        earlier = stages.get(calculation.short_cuts[:-1], [[] for _ in figures])
        stage = stages[calculation.short_cuts] = [
            [*new, *(match for match in old if match.quantity.name not in redone)]
            for new, old in zip(own, earlier, strict=True)
        ]
        for every, new in zip(near, own, strict=True):
            every += new
        for cut_off in (False, True):
            closest = tuple(_closest(matches, cut_off) for matches in stage)
            fitting = next((match for match in closest if match is not None and match.fits), None)
            if fitting is not None:
                yield JointMatch(fitting._replace(calculation=calculation, cut_off=cut_off), closest)


def _closest(matches: Sequence[Match], cut_off: bool) -> Match | None:
    """Return the simplest match that fits, or else the nearest, with last digits all cut off or all rounded."""
    alike = (match for match in matches if match.cut_off == (cut_off and match.reading.can_be_cut))
    return min(alike, key=lambda match: (0, match.quantity.cost) if match.fits else (1, match.miss), default=None)


def _may_be_luck(best: JointMatch, usual: JointMatch | None, near: Sequence[list[Match]]) -> bool:
    """Tell whether chance could account for the figures that ``best`` gives and the best usual convention does not."""
    if best.is_usual:
        return False
    plain = usual.explained if usual is not None else {}
    beyond = {place: match for place, match in best.explained.items() if place not in plain}
    return bool(beyond) and math.prod(luck(match, near[place]) for place, match in beyond.items()) >= allowed_luck(
        best.cost
    )

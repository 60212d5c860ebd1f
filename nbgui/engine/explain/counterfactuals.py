"""The smallest changes to one column of a query that change its verdict."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

import numpy as np

from nbgui.data.cells import clean, number_text
from nbgui.data.table import Table
from nbgui.engine.explain import feature_sweeps
from nbgui.engine.explain.explanation import Explanation, Term
from nbgui.engine.explain.feature_sweeps import Dial, added_by, multiples, power_below, snapped, swept, typed_cells
from nbgui.engine.posterior import Verdicts
from nbgui.engine.prediction import predict
from nbgui.progress import SILENT, Progress
from nbgui.wording import quoted, rounded

MOST_FLIPS = 30
_MOST_A_COLUMN = 5  # categories or words
_MOST_TRIED = 40  # words of a text, or columns of shared counts
_COUNTS_AROUND = 20
# Numbers come first, by the share of their range that they move; then these.
_WORD, _CATEGORY, _FILLED_IN = 2.0, 3.0, 4.0


class Change(NamedTuple):
    column: str
    old: str
    new: str  # the whole new field
    shown: str  # the new field in brief
    how: str
    size: float


@dataclass(frozen=True)
class Flip:
    change: Change
    winner: int
    probability: float
    tied: bool


@dataclass(frozen=True, eq=False)
class _Trial:
    """One term of a query, with all the others held."""

    explanation: Explanation
    place: int
    held: np.ndarray  # (classes,)

    @property
    def term(self) -> Term:
        return self.explanation.terms[self.place]

    def outcome(self, added: np.ndarray) -> np.ndarray:
        """Each row's probability of its new verdict; 0 where that is the old one, or none."""
        with np.errstate(over="ignore"):
            verdicts = Verdicts(self.held + added, self.explanation.model.priors)
        return verdicts.posterior.max(axis=1) * (verdicts.winners != self.explanation.verdicts.winners[0])

    def surest(self, texts: Sequence[str]) -> list[int]:
        """Which of these fields flip the verdict."""
        outcome = self.outcome(added_by(self.explanation.model, self.place, typed_cells(self.term.column, texts)).log)
        return [at for at in np.argsort(-outcome, kind="stable")[:_MOST_A_COLUMN].tolist() if outcome[at]]


def flips(explanation: Explanation, known: Sequence[Dial], progress: Progress = SILENT) -> list[Flip]:
    """The smallest first. Each has been put through the whole model."""
    by_place, changes = {dial.place: dial for dial in known}, list[Change]()
    for (place, held), _ in progress.each(list(enumerate(feature_sweeps.held_without_each(explanation)))):
        trial, dial = _Trial(explanation, place, held), by_place.get(place)
        if dial is not None:
            changes += _categories(trial, dial) if dial.curves is None else _numbers(trial, dial)
        elif trial.term.working.marks:
            changes += _words(trial)
        elif len(trial.term.cells) > 1:
            changes += _counts(trial)
    return _verified(explanation, sorted(changes, key=lambda change: change.size)[:MOST_FLIPS])


def _changed(terms: Sequence[Term], changes: Sequence[Change]) -> Table:
    """The query once for each change."""
    given = {cell.name: cell.text(0) for term in terms for cell in term.cells}
    return Table(tuple(typed_cells(n, [c.new if c.column == n else old for c in changes]) for n, old in given.items()))


def _verified(explanation: Explanation, changes: Sequence[Change]) -> list[Flip]:
    if not changes:
        return []
    verdicts = predict(explanation.model, _changed(explanation.terms, changes)).verdicts
    found = zip(
        changes, verdicts.winners.tolist(), verdicts.posterior.max(axis=1).tolist(), verdicts.tied.tolist(), strict=True
    )
    return [flip for flip in starmap(Flip, found) if flip.winner not in (-1, explanation.winner)]


def _categories(trial: _Trial, dial: Dial) -> Iterator[Change]:
    how, size = ("another category", _CATEGORY) if trial.term.used else ("filled in", _FILLED_IN)
    for at in trial.surest(dial.choices):
        yield Change(dial.column, trial.term.value, dial.choices[at], dial.choices[at], how, size)


def _moved(name: str, old: str, start: float, end: float, span: float) -> Change:
    how = f"{rounded(abs(end - start))} {'more' if end > start else 'less'}"
    return Change(name, old, number_text(end), number_text(end), how, min(abs(end - start) / span, 1))


def _numbers(trial: _Trial, dial: Dial) -> Iterator[Change]:
    """The nearest on either side, within the training values' range. An empty field is searched from the median."""
    assert dial.curves is not None
    low, high = dial.curves.span
    edges = snapped(np.array([*(dial.curves.edges or ()), *dial.curves.landmarks]), dial.step)
    tails = multiples(low, high, max(power_below((high - low) / 60), dial.step))
    tried = np.unique([*dial.numbers(), *tails, *edges, *snapped(edges + dial.step, dial.step), low, high])
    tried, added = swept(trial.explanation.model, dial, tried[(tried >= low) & (tried <= high)])
    flipping, now = trial.outcome(added) > 0, feature_sweeps.number_in(trial.explanation, dial)
    start = dial.middle if now is None else now
    for side in (np.flatnonzero(tried < start)[::-1], np.flatnonzero(tried >= start)):
        if not flipping[side].any():
            continue
        first = int(flipping[side].argmax())
        if now is None:
            text = number_text(float(tried[side[first]]))
            if first or tried[side[0]] >= start or not flipping[tried >= start][:1].any():
                yield Change(dial.column, trial.term.value, text, text, "filled in", _FILLED_IN)
            continue
        near = float(tried[side[first - 1]]) if first else float(np.clip(now, low, high))
        end = _narrowed(trial, dial, near, float(tried[side[first]]))
        yield _moved(dial.column, trial.term.value, now, end, high - low)


def _narrowed(trial: _Trial, dial: Dial, near: float, far: float) -> float:
    """The first tidy number after ``near`` that flips the verdict, given that ``far`` does."""
    step = max(min(dial.step, power_below(abs(far)) / 100), dial.step / 100, float(dial.whole))
    while True:
        between = np.unique(snapped(np.linspace(near, far, 64), step))
        between = between[(between > min(near, far)) & (between < max(near, far))][:: 1 if far > near else -1]
        if len(between):
            between, added = swept(trial.explanation.model, dial, between)
        if not len(between):
            return far
        first = int(np.append(trial.outcome(added) > 0, True).argmax())
        near, far = [near, *between.tolist(), far][first : first + 2]


def _words(trial: _Trial) -> Iterator[Change]:
    """A word goes wherever it stands. In a long text, those that do most for the verdict are tried."""
    marks, pulls, ranking = trial.term.working.marks, dict[str, float](), trial.explanation.ranking
    for mark in marks:
        if mark.log_likelihood is not None:
            pull = float(mark.log_likelihood[ranking[0]]) - float(mark.log_likelihood[ranking[1]])
            pulls[mark.text.lower()] = pulls.get(mark.text.lower(), 0) + pull
    words = sorted(pulls, key=lambda word: -np.nan_to_num(pulls[word], nan=np.inf))[:_MOST_TRIED]
    kept = ("".join(m.text for m in marks if m.state != "counted" or m.text.lower() != word) for word in words)
    texts = [clean(re.sub(r" +(?=[ .,;:!?])", "", text)) for text in kept]
    for at in trial.surest(texts) if texts else ():
        shown = f"without {quoted(words[at])}"
        yield Change(trial.term.column, trial.term.value, texts[at], shown, "one word removed", _WORD)


def _counts(trial: _Trial) -> Iterator[Change]:
    """Columns that are read together: the nearest whole numbers, for those with the largest counts."""
    given = [cell for cell in trial.term.cells if 0 <= cell.numbers[0] < 1e15]
    sides = []
    for cell in sorted(given, key=lambda cell: -cell.numbers[0])[:_MOST_TRIED]:
        now, steps = float(cell.numbers[0]), np.arange(1, _COUNTS_AROUND + 1)
        for ends in (np.ceil(now) - steps, np.floor(now) + steps):
            sides.append([_moved(cell.name, cell.text(0), now, e, _COUNTS_AROUND) for e in ends[ends >= 0].tolist()])
    if changes := [change for side in sides for change in side]:
        added = added_by(trial.explanation.model, trial.place, *_changed([trial.term], changes).columns).log
        flipping = {change for change, sure in zip(changes, trial.outcome(added), strict=True) if sure}
        for side in sides:
            yield from [change for change in side if change in flipping][:1]

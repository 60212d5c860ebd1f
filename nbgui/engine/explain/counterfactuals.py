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
from nbgui.engine.explain.feature_sweeps import (
    FeatureSweep,
    added_by,
    multiples,
    power_below,
    snapped,
    swept,
    typed_cells,
)
from nbgui.engine.posterior import Posterior
from nbgui.engine.prediction import predict
from nbgui.progress import SILENT, Progress
from nbgui.wording import quoted, rounded

MOST_COUNTERFACTUALS = 30
_MOST_A_COLUMN = 5  # categories or words
_MOST_TRIED = 40  # words of a text, or columns of shared counts
_COUNTS_AROUND = 20
# Numbers come first, by the share of their range that they move; then these.
_WORD, _CATEGORY, _FILLED_IN = 2.0, 3.0, 4.0


class FeatureChange(NamedTuple):
    column: str
    old: str
    new: str  # the whole new field
    shown: str  # the new field in brief
    how: str
    size: float


@dataclass(frozen=True)
class Counterfactual:
    change: FeatureChange
    winner: int
    probability: float
    tied: bool


@dataclass(frozen=True, eq=False)
class _Trial:
    """One term of a query, with all the others held."""

    explanation: Explanation
    term_index: int
    held: np.ndarray  # (classes,)

    @property
    def term(self) -> Term:
        return self.explanation.terms[self.term_index]

    def flip_probabilities(self, added: np.ndarray) -> np.ndarray:
        """Each row's probability of its new verdict; 0 where that is the old one, or none."""
        with np.errstate(over="ignore"):
            posterior = Posterior(self.held + added, self.explanation.model.priors)
        return posterior.probabilities.max(axis=1) * (posterior.winners != self.explanation.posterior.winners[0])

    def surest(self, texts: Sequence[str]) -> list[int]:
        """Which of these fields flip the verdict."""
        flip_probabilities = self.flip_probabilities(
            added_by(self.explanation.model, self.term_index, typed_cells(self.term.column, texts)).log
        )
        return [
            at
            for at in np.argsort(-flip_probabilities, kind="stable")[:_MOST_A_COLUMN].tolist()
            if flip_probabilities[at]
        ]


def counterfactuals(
    explanation: Explanation, known: Sequence[FeatureSweep], progress: Progress = SILENT
) -> list[Counterfactual]:
    """The smallest first. Each has been put through the whole model."""
    by_index, changes = {sweep.term_index: sweep for sweep in known}, list[FeatureChange]()
    for (index, held), _ in progress.each(list(enumerate(feature_sweeps.held_without_each(explanation)))):
        trial, sweep = _Trial(explanation, index, held), by_index.get(index)
        if sweep is not None:
            changes += _categories(trial, sweep) if sweep.curves is None else _numbers(trial, sweep)
        elif trial.term.working.marks:
            changes += _words(trial)
        elif len(trial.term.cells) > 1:
            changes += _counts(trial)
    return _verified(explanation, sorted(changes, key=lambda change: change.size)[:MOST_COUNTERFACTUALS])


def _changed(terms: Sequence[Term], changes: Sequence[FeatureChange]) -> Table:
    """The query once for each change."""
    given = {cell.name: cell.text(0) for term in terms for cell in term.cells}
    return Table(tuple(typed_cells(n, [c.new if c.column == n else old for c in changes]) for n, old in given.items()))


def _verified(explanation: Explanation, changes: Sequence[FeatureChange]) -> list[Counterfactual]:
    if not changes:
        return []
    posterior = predict(explanation.model, _changed(explanation.terms, changes)).posterior
    found = zip(
        changes,
        posterior.winners.tolist(),
        posterior.probabilities.max(axis=1).tolist(),
        posterior.tied.tolist(),
        strict=True,
    )
    return [
        candidate for candidate in starmap(Counterfactual, found) if candidate.winner not in (-1, explanation.winner)
    ]


def _categories(trial: _Trial, sweep: FeatureSweep) -> Iterator[FeatureChange]:
    how, size = ("another category", _CATEGORY) if trial.term.used else ("filled in", _FILLED_IN)
    for at in trial.surest(sweep.choices):
        yield FeatureChange(sweep.column, trial.term.value, sweep.choices[at], sweep.choices[at], how, size)


def _moved(name: str, old: str, start: float, end: float, span: float) -> FeatureChange:
    how = f"{rounded(abs(end - start))} {'more' if end > start else 'less'}"
    return FeatureChange(name, old, number_text(end), number_text(end), how, min(abs(end - start) / span, 1))


def _numbers(trial: _Trial, sweep: FeatureSweep) -> Iterator[FeatureChange]:
    """The nearest on either side, within the training values' range. An empty field is searched from the median."""
    assert sweep.curves is not None
    low, high = sweep.curves.span
    edges = snapped(np.array([*(sweep.curves.edges or ()), *sweep.curves.landmarks]), sweep.step)
    tails = multiples(low, high, max(power_below((high - low) / 60), sweep.step))
    tried = np.unique([*sweep.numbers(), *tails, *edges, *snapped(edges + sweep.step, sweep.step), low, high])
    tried, added = swept(trial.explanation.model, sweep, tried[(tried >= low) & (tried <= high)])
    flipping, now = trial.flip_probabilities(added) > 0, feature_sweeps.number_in(trial.explanation, sweep)
    start = sweep.middle if now is None else now
    for side in (np.flatnonzero(tried < start)[::-1], np.flatnonzero(tried >= start)):
        if not flipping[side].any():
            continue
        first = int(flipping[side].argmax())
        if now is None:
            text = number_text(float(tried[side[first]]))
            if first or tried[side[0]] >= start or not flipping[tried >= start][:1].any():
                yield FeatureChange(sweep.column, trial.term.value, text, text, "filled in", _FILLED_IN)
            continue
        near = float(tried[side[first - 1]]) if first else float(np.clip(now, low, high))
        end = _narrowed(trial, sweep, near, float(tried[side[first]]))
        yield _moved(sweep.column, trial.term.value, now, end, high - low)


def _narrowed(trial: _Trial, sweep: FeatureSweep, near: float, far: float) -> float:
    """The first tidy number after ``near`` that flips the verdict, given that ``far`` does."""
    step = max(min(sweep.step, power_below(abs(far)) / 100), sweep.step / 100, float(sweep.whole))
    while True:
        between = np.unique(snapped(np.linspace(near, far, 64), step))
        between = between[(between > min(near, far)) & (between < max(near, far))][:: 1 if far > near else -1]
        if len(between):
            between, added = swept(trial.explanation.model, sweep, between)
        if not len(between):
            return far
        first = int(np.append(trial.flip_probabilities(added) > 0, True).argmax())
        near, far = [near, *between.tolist(), far][first : first + 2]


def _words(trial: _Trial) -> Iterator[FeatureChange]:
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
        yield FeatureChange(trial.term.column, trial.term.value, texts[at], shown, "one word removed", _WORD)


def _counts(trial: _Trial) -> Iterator[FeatureChange]:
    """Columns that are read together: the nearest whole numbers, for those with the largest counts."""
    given = [cell for cell in trial.term.cells if 0 <= cell.numbers[0] < 1e15]
    sides = []
    for cell in sorted(given, key=lambda cell: -cell.numbers[0])[:_MOST_TRIED]:
        now, steps = float(cell.numbers[0]), np.arange(1, _COUNTS_AROUND + 1)
        for ends in (np.ceil(now) - steps, np.floor(now) + steps):
            sides.append([_moved(cell.name, cell.text(0), now, e, _COUNTS_AROUND) for e in ends[ends >= 0].tolist()])
    if changes := [change for side in sides for change in side]:
        added = added_by(trial.explanation.model, trial.term_index, *_changed([trial.term], changes).columns).log
        flipping = {change for change, sure in zip(changes, trial.flip_probabilities(added), strict=True) if sure}
        for side in sides:
            yield from [change for change in side if change in flipping][:1]

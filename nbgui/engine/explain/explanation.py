"""One query's score, term by term."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.data.column import Column
from nbgui.data.labels import NO_LABELS, Labels
from nbgui.data.prepare.values import amounts
from nbgui.data.table import Table
from nbgui.engine.decision.criteria import TIE
from nbgui.engine.inputs import far_outside
from nbgui.engine.likelihoods.common.base import Likelihood, Status, TermScores
from nbgui.engine.likelihoods.common.descriptions import Part, Working
from nbgui.engine.model import Model, add_term, columns_of
from nbgui.engine.posterior import Posterior
from nbgui.engine.preparation import Origin
from nbgui.engine.term_groups import TermGroup
from nbgui.messages import tr, tr_plural
from nbgui.notes import Note, first_of, info_kind, warning_kind
from nbgui.wording import listed, set_apart, shortened, statement

SHARED_COLUMNS = info_kind(
    "shared-columns",
    "Linked terms use some columns again, so this is a weighted score and not a product of independent probabilities.",
)

_UNDECIDED = info_kind("undecided", "Undecided: every class gets a probability of 0 from {terms:quoted}.")
_RULED_OUT = info_kind(
    "ruled-out", "A probability of 0 from {terms:quoted} rules out {classes:quoted}, whatever the other columns say."
)
_SMOOTHING_HELPS = info_kind("smoothing-mends", "{fault} Smoothing above 0 fixes that.")
_FOR_REVIEW = info_kind("for-review", "For review: no class reaches a probability of {percentage:.6g}%.")
_TIE = info_kind("tie", "A tie between {classes:quoted}: the higher prior decides.")
_TIE_OF_PRIORS = info_kind(
    "tie-of-priors", "A tie between {classes:quoted}: the priors are equal too, so the first class is taken."
)
_SKIPPED = info_kind("skipped-value", "{column} = {text:quoted} is skipped for every class: {reason}.")
_OUTSIDE = warning_kind(
    "outside-value",
    "{column} = {text:quoted} lies far outside the training values ({span}), where the model only guesses. Check its "
    "unit.",
)
_OUTSIDE_GIVEN = warning_kind(
    "outside-given-value",
    "{column} = {text:quoted} lies far outside the given curves ({span}), where the model only guesses. Check its "
    "unit.",
)
_CAPPED = info_kind(
    "capped",
    "Capped: in a tuned model, the log likelihood of a class is never more than {cap:g} below the best one. This "
    "applies here to {terms:quoted}.",
)
_UNUSED = info_kind("unread-columns", "The model does not read {columns:quoted}.")
_CAVEAT = info_kind("caveat-of-terms", "{terms}: {caveat}")
_ORIGIN = info_kind("derived-value", "{origin}.")
_NO_VALUE = info_kind("skipped-as-missing", "no value")
_INVALID = info_kind("skipped-as-invalid", "not a value that this column can take")
_NOT_GIVEN = info_kind("skipped-as-not-given", "not among the given values")
_UNSEEN = info_kind("skipped-as-unseen", "never seen in training")
_SELDOM_SEEN = info_kind("skipped-as-seldom-seen", "never seen in training, or in one row only")


def why_skipped(model: Model, status: Status) -> str:
    """Say in words why a value with this status adds nothing to the score."""
    return _skip_reason(model, status).text


def _skip_reason(model: Model, status: Status) -> Note:
    """Say why a query's value was left out of the calculation."""
    unseen = _NOT_GIVEN if model.from_given_numbers else _SELDOM_SEEN if model.drop_lone else _UNSEEN
    return {Status.MISSING: _NO_VALUE, Status.INVALID: _INVALID}.get(status, unseen)()


@dataclass(frozen=True, eq=False)
class Term:
    """What one of the model's terms makes of one query."""

    likelihood: Likelihood
    cells: list[Column]
    status: Status
    weight: float
    log_likelihood: np.ndarray  # (classes,), unweighted
    statuses: dict[str, Status]  # by column
    cap: float | None = None
    labels: Labels = NO_LABELS

    @property
    def name(self) -> str:
        return self.likelihood.name

    @property
    def value(self) -> str:
        """This is the text of the query's cells that the term reads, joined by commas."""
        return ", ".join(cell.text(0) for cell in self.cells)

    @property
    def shown_name(self) -> str:
        return self.likelihood.shown_name(self.labels)

    @property
    def phrase(self) -> str:
        """This names the term with the query's values, such as "Outlook = Sunny"."""
        return self.likelihood.phrase(self.cells, self.labels)

    @property
    def used(self) -> bool:
        """Tell whether the term scores the query, and does not skip it as missing, unseen or invalid."""
        return self.status == Status.USED

    @cached_property
    def uncapped(self) -> np.ndarray:
        """These are the (classes,) log likelihoods before a tuned model's cap."""
        return self.log_likelihood if self.cap is None else self.likelihood.score(self.cells).log[0]

    @property
    def raised(self) -> np.ndarray:
        """Tell for each class whether the cap raised its log likelihood."""
        return self.log_likelihood > self.uncapped

    @cached_property
    def working(self) -> Working:
        """These are the steps to the term's score, with one more part for the cap where that applies."""
        working = self.likelihood.working(self.cells) if self.used else Working()
        if not (working.parts and self.raised.any()):
            return working
        lift = self.log_likelihood - self.uncapped
        # No finite part can make up for a probability of 0.
        return replace(working, parts=(*working.parts, Part(tr("the cap"), lift)) if np.isfinite(lift).all() else ())

    def weighted(self, log: np.ndarray | None = None) -> np.ndarray:
        """Return what the term, or the part of it that scores ``log``, adds to each class at the term's weight."""
        total = np.zeros(len(self.log_likelihood))
        add_term(total, self.log_likelihood if log is None else log, self.weight)
        return total


@dataclass(frozen=True, eq=False)
class Explanation:
    """One query's posterior, with the score of each term behind it."""

    model: Model
    terms: tuple[Term, ...]
    posterior: Posterior  # of one row
    query: Table  # one row of the model's columns
    unused: tuple[str, ...] = ()  # given, but not read by the model
    readings: tuple[Note, ...] = ()  # notes on values that could be read in two ways
    inputs: Table | None = None  # the query before the model's steps, if it has any

    @property
    def log_joint(self) -> np.ndarray:
        """These are the query's (classes,) scores: the log prior plus the weighted terms."""
        return self.posterior.log_joint[0]

    @property
    def probabilities(self) -> np.ndarray:
        """These are the query's (classes,) posteriors."""
        return self.posterior.probabilities[0]

    @property
    def winner(self) -> int | None:
        """This is the index of the predicted class, or None where the query is undecided."""
        winner = int(self.posterior.winners[0])
        return winner if winner >= 0 else None

    @property
    def prediction(self) -> str | None:
        """This is the name of the predicted class, or None where the query is undecided."""
        return None if self.winner is None else self.model.classes[self.winner]

    @cached_property
    def ranking(self) -> list[int]:
        """These are the classes' indices: the winner first, then the others from the likeliest down."""
        return sorted(range(len(self.log_joint)), key=lambda label: (label != self.winner, -self.log_joint[label]))

    @property
    def overruled(self) -> bool:
        """Tell whether the decision rule passes over the likeliest class."""
        return self.winner is not None and bool(self.log_joint[self.winner] < self.log_joint.max() - TIE)

    def break_even(self, label: int, rival: int) -> float | None:
        """Return the log odds between two classes at which the decision rule turns, or None where that is 0."""
        return self.model.decider.break_even(self.probabilities, label, rival) or None

    @cached_property
    def origins(self) -> dict[str, Origin]:
        """This says, by column, how each value that a step derived or merged came about."""
        return {} if self.inputs is None else self.model.steps.origins(self.inputs)

    @cached_property
    def vetoes(self) -> list[Term]:
        """These are the terms that give some class a probability of 0."""
        return [term for term in self.terms if term.weight and np.isneginf(term.log_likelihood).any()]

    @property
    def smoothing_would_help(self) -> bool:
        """Tell whether some class is ruled out by a count of zero, which smoothing would lift."""
        tables = (term.likelihood.describe().counts for term in self.vetoes)
        return any(table is not None and table.counted for table in tables)

    def uses(self, column: str) -> bool:
        """Tell whether some term takes the query's value for this column into account."""
        terms = (self.terms[index] for index in self.model.readers[column])
        return any(term.used and term.statuses[column] == Status.USED for term in terms)

    @cached_property
    def rejected(self) -> dict[str, Status]:
        """This maps each column whose value was given, but is skipped, to the reason."""
        statuses = (item for term in self.terms for item in term.statuses.items())
        return {name: status for name, status in statuses if status > Status.MISSING and not self.uses(name)}

    @cached_property
    def _weighted_terms(self) -> np.ndarray:
        """These are the (terms, classes) log likelihoods, each times its weight."""
        return np.array([term.weighted() for term in self.terms])

    @cached_property
    def log_likelihood(self) -> np.ndarray:
        """This is ln P(query | class) for each class: the sum of the weighted terms, without the prior."""
        with np.errstate(over="ignore"):
            return sum(self._weighted_terms, np.zeros(len(self.model.classes)))

    def sum_of(self, group: TermGroup) -> np.ndarray:
        """Return the (classes,) sum of a group's weighted terms."""
        with np.errstate(over="ignore"):
            return self._weighted_terms[list(group.terms)].sum(axis=0)

    def shown_value(self, term: Term) -> str:
        """Return a term's ``value`` for a plot, with labels in the place of codes and with amounts rounded."""
        return ", ".join(self.model.rounding_labels.value(cell.name, cell.text(0)) for cell in term.cells)

    def phrase_of(self, group: TermGroup, exact: bool = False) -> str:
        """Name a group with the query's values, such as "Age = 30" or "Sex is female and Age is 30"."""
        labels = self.model.exact_labels if exact else self.model.rounding_labels
        values = [(labels.column(name), labels.value(name, self.query[name].text(0))) for name in group.columns]
        if len(values) > 1:
            return statement(values)
        name, value = values[0]
        return f"{set_apart(name)} = {shortened(value)}" if value else set_apart(name)

    def rescore(self, terms: Sequence[int], changed: Sequence[Column]) -> np.ndarray:
        """Return the (rows, classes) sum of some terms, with some columns changed and the others held at the query."""
        held = np.zeros(len(changed[0]), dtype=np.intp)
        read = dict.fromkeys(name for index in terms for name in self.model.likelihoods[index].columns)
        given = {column.name: column for column in changed}
        table = Table(tuple(given[name] if name in given else self.query[name].take(held) for name in read))
        added = np.zeros((len(self.model.classes), len(held))).T
        self.model.add_terms(added, table, terms)
        return added

    def what_if(self, *changed: Column) -> Posterior:
        """Return the posterior for each row of the changed columns. Only the terms that read those are scored again."""
        changed = self._with_derived(changed)
        moved = sorted({index for column in changed for index in self.model.readers[column.name]})
        # The rest is summed afresh: taking terms from the total would fail where one is −∞.
        with np.errstate(over="ignore"):
            held = self.model.log_priors + np.delete(self._weighted_terms, moved, axis=0).sum(axis=0)
            return self.model.normalised(held + self.rescore(moved, changed))

    def _with_derived(self, changed: tuple[Column, ...]) -> tuple[Column, ...]:
        """Return the model's columns that change when these inputs do, with the derived ones computed anew."""
        if self.inputs is None:
            return changed
        held = np.zeros(len(changed[0]), dtype=np.intp)
        given = {column.name: column for column in changed}
        table = Table((*(c.take(held) for c in self.inputs.columns if c.name not in given), *changed))
        reached = self.model.steps.reached_from(given, table.names)
        return tuple(c for c in self.model.prepared(table, len(held)).columns if c.name in reached)

    def worked_out(self) -> Self:
        """Compute every term's working now, since that is slow for a long text, and return the explanation."""
        for term in self.terms:
            term.working  # noqa: B018
        return self

    def verdict_notes(self) -> list[Note]:
        """Return the notes that bear on the verdict, such as on ties, impossible classes and skipped values."""
        notes = [self._veto_note()] if self.winner is None or self.vetoes else []
        if self.posterior.for_review[0]:
            notes.append(_FOR_REVIEW(percentage=100 * (self.model.rule.review_below or 0)))
        if self.posterior.tied[0]:
            leaders = self.posterior.leaders[0]
            shared = np.count_nonzero(self.model.priors[leaders] == self.model.priors[self.ranking[0]]) > 1
            kind = _TIE_OF_PRIORS if shared else _TIE
            notes.append(kind(classes=self._class_names(leaders)))
        notes += [
            _SKIPPED(column=name, text=self.query[name].text(0), reason=_skip_reason(self.model, status))
            for name, status in self.rejected.items()
        ]
        notes += [*self._unread_notes(), *self.readings, *self._outside_notes()]
        if raised := [term.name for term in self.terms if term.weight and term.raised.any()]:
            notes.append(_CAPPED(cap=self.model.cap, terms=raised))
        if self.unused:
            notes.append(_UNUSED(columns=self.unused))
        return notes

    def _unread_notes(self) -> Iterator[Note]:
        """Yield a note for each value that a formula cannot read, and for each unknown option in a list."""
        for source in self.model.steps.sources:
            name = source.column
            if self.inputs is None or name in self.rejected or source.takes not in ("number", "date"):
                continue
            cell = self.inputs[name]
            if cell.strays[0] and np.isnan(amounts(cell)[0]):
                yield _SKIPPED(column=name, text=cell.text(0), reason=_skip_reason(self.model, Status.INVALID))
        for term in self.terms:
            for part in term.likelihood.unknown_parts(term.cells) if term.used else ():
                yield _SKIPPED(column=term.name, text=part, reason=_skip_reason(self.model, Status.UNSEEN))

    def _veto_note(self) -> Note:
        """Say which terms rule out which classes, and whether smoothing would help."""
        blamed = [term.name for term in self.vetoes]
        if self.winner is None:
            note = _UNDECIDED(terms=blamed)
        else:
            note = _RULED_OUT(terms=blamed, classes=self._class_names(np.isneginf(self.log_joint)))
        return _SMOOTHING_HELPS(fault=note) if self.smoothing_would_help else note

    def _outside_notes(self) -> Iterator[Note]:
        """Yield a warning for each number of the query that lies far outside the training values."""
        for name, field in self.model.fields.items():
            if field.span and far_outside(self.query[name].numbers, field.span)[0] and self.uses(name):
                span = self.model.format_of(name).span_note(field.span)
                kind = _OUTSIDE_GIVEN if self.model.from_given_numbers else _OUTSIDE
                yield kind(column=name, text=self.query[name].text(0), span=span)

    def caveats(self, labels: Collection[int] | None = None) -> list[Note]:
        """Say where a number that was used departs from the textbook formula, for the classes ``labels`` or for all."""
        columns: dict[Note, list[str]] = {}
        for term in self.terms:
            for caveat in term.likelihood.describe().caveats if term.used and term.weight else ():
                if caveat.at is not None and term.cells[0].numbers[0] != caveat.at:
                    continue
                concerned = tuple(label for label in caveat.labels if labels is None or label in labels)
                if concerned or not caveat.labels:
                    note = self.model.caveat_note(replace(caveat, labels=concerned))
                    columns.setdefault(note, []).append(term.name)
        shared = [SHARED_COLUMNS()] if self.model.links else []
        named = (
            replace(_CAVEAT(terms=first_of(found, 3), caveat=note), severity=note.severity)
            for note, found in columns.items()
        )
        return [*shared, *named]

    def origin_notes(self) -> list[Note]:
        """Say how each derived or merged value of the query came about."""
        return [_ORIGIN(origin=shortened(origin.whole, 400)) for origin in self.origins.values() if origin.brief]

    def notes(self) -> list[Note]:
        """Return all notes on the query: on its verdict, its derived values and its caveats."""
        return [*self.verdict_notes(), *self.origin_notes(), *self.caveats()]

    def _class_names(self, which: np.ndarray) -> list[str]:
        """Return the names of the classes that a mask picks."""
        return [self.model.classes[label] for label in np.flatnonzero(which)]


def explain(model: Model, query: Mapping[str, str]) -> Explanation:
    """Score one typed query, and keep each term's part in the result.

    ``query`` has the text of each value by column name. A column that is left out counts as missing, and a name that
    is no column raises ``NbguiError``.
    """
    given = {model.known_names.require(name): text for name, text in query.items()}
    read = dict.fromkeys([*model.inputs, *(name for name in model.steps.derived if given.get(name, "").strip())])
    unused = tuple(name for name, text in given.items() if name not in read and text.strip())
    columns = (Column.typed(name, given[name]) if name in given else Column.lacking(name, 1) for name in read)
    return _explain(model, Table(tuple(columns)), unused)


def explain_row(model: Model, table: Table, row: int) -> Explanation:
    """Score one row of a table, whose columns match by name, and keep each term's part in the result."""
    return _explain(model, model.align(table.take(slice(row, row + 1)))[0])


def _explain(model: Model, aligned: Table, unused: tuple[str, ...] = ()) -> Explanation:
    """Explain the one row of a table that is already aligned with the model's inputs."""
    inputs, readings = model.conformed(aligned)
    terms = []
    aligned = model.prepared(inputs, 1)

    def record_term(index: int, scores: TermScores) -> None:
        likelihood = model.likelihoods[index]
        weight = float(model.weights[index])
        cells = columns_of(likelihood, aligned)
        statuses = {name: Status(status[0]) for name, status in likelihood.statuses(cells, scores).items()}
        status, cap = Status(scores.status[0]), model.cap_of(likelihood)
        terms.append(Term(likelihood, cells, status, weight, scores.log[0], statuses, cap, model.labels))

    inputs = (
        inputs if inputs.columns else Table((Column.blank("", 1),))
    )  # formulas that read no column still give a row
    posterior = model.posterior(aligned, record_term) if model.likelihoods else model.normalised(model.start_sum(1))
    return Explanation(
        model, tuple(terms), posterior, aligned, unused, tuple(readings), inputs if model.steps.steps else None
    )


@dataclass(frozen=True)
class WaterfallStep:
    """One move of the log-odds between two classes. NaN where both are impossible."""

    label: str
    log_odds: float
    columns: tuple[str, ...] = ()  # of a linked term, or of a group

    def label_within(self, length: int) -> str:
        """Return the label if it is short enough, or else as many of the columns' names as fit, none of them cut."""
        labels = (self.label, *(listed(self.columns, most) for most in range(len(self.columns), 0, -1)))
        return shortened(next((label for label in labels if len(label) <= length), self.label), length)


def log_odds(log: np.ndarray, label: int, rival: int) -> float:
    """Return the log odds of one class against a rival, from (classes,) log scores."""
    return float(log[label]) - float(log[rival])


def waterfall(
    explanation: Explanation, label: int, rival: int, most: int = 12, by_size: bool = False
) -> list[WaterfallStep]:
    """List the moves of the log odds between two classes: the prior, then at most ``most`` steps.

    The smallest are summed into one.
    """
    steps = []
    for group in explanation.model.counted_groups:
        term = explanation.terms[group.terms[0]]
        if len(group.terms) > 1 or term.likelihood.linked:
            if any(explanation.terms[index].used for index in group.terms):
                move = log_odds(explanation.sum_of(group), label, rival)
                titles = tuple(map(term.labels.column, group.columns))
                steps.append(WaterfallStep(explanation.phrase_of(group), move, titles))
        elif term.working.parts:
            steps += [
                WaterfallStep(p.label, log_odds(term.weighted(p.log_likelihood), label, rival))
                for p in term.working.parts
            ]
        elif term.used:
            title = f"{term.shown_name} = {explanation.shown_value(term)}"
            steps.append(WaterfallStep(title, log_odds(term.weighted(), label, rival)))
    ranked = sorted(steps, key=lambda step: -np.nan_to_num(abs(step.log_odds), nan=np.inf))
    steps = ranked if by_size else steps
    if len(steps) > most:
        rest = ranked[most - 1 :]
        steps = [
            *ranked[: most - 1],
            WaterfallStep(tr_plural("{count} other", "{count} others", len(rest)), sum(step.log_odds for step in rest)),
        ]
    return [WaterfallStep(tr("Prior"), log_odds(explanation.model.log_priors, label, rival)), *steps]

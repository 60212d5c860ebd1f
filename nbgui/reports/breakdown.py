"""A query's calculation as a grid: a line for each column, the likelihood, the prior and the posterior."""

import math
import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from nbgui.engine.explain.explanation import SHARED_COLUMNS, Explanation, Term, log_odds, why_skipped
from nbgui.engine.likelihoods.common.descriptions import Fractions, Part
from nbgui.engine.term_groups import TermGroup
from nbgui.messages import tr, tr_context, tr_plural
from nbgui.notes import texts_of
from nbgui.phrases import favour_text, plain_text
from nbgui.reports.decision import class_name, model_rule_text
from nbgui.reports.grid import Bar, Cell, Grid, Tone, as_text, class_headers, opening_title
from nbgui.reports.model_tables import Notation, probability_cell
from nbgui.wording import (
    factor_text,
    joined_sentences,
    listed,
    percent,
    rounded,
    rounded_exp,
    rounded_log,
    rounded_ratio,
    set_apart,
    share_text,
    shortened,
    without_shared_start,
)

T = TypeVar("T")
_DENSITY = "  " + tr("(density)")
_MAP = tr("The class with the largest posterior (maximum a posteriori, MAP)")
_SHORT_VALUE = 12  # characters
_INDENT = "    "
_LEAST_LOG_RATIO = 1e-9  # below it, a line favours neither class
_UNWEIGHTED: tuple[str, ...] = ()  # in the place of a group's columns, for the terms with a weight of 0


@dataclass(frozen=True, eq=False)
class BreakdownLine:
    """A factor of the product: a column, a part of a column, all columns together, or the prior."""

    title: str
    log: np.ndarray  # (classes,), unweighted
    added: np.ndarray  # (classes,), weighted
    fractions: Fractions | None
    term: Term | None = None
    level: int | None = None  # the line of the count table behind it
    is_part: bool = False
    is_subtotal: bool = False  # P(X | class)
    absent: bool = False  # it counts the rows without the level
    folds: bool = False  # it sums up lines that are shown on request
    members: tuple[Term, ...] = ()  # the terms that it sums up, if it is a group's
    group: tuple[str, ...] | None = None  # that group's columns, by which it is opened
    is_member: bool = False  # it stands under its group's line

    @property
    def terms(self) -> tuple[Term, ...]:
        """These are the terms that the line stands for. The prior and the subtotal have none."""
        return (self.term,) if self.term else self.members

    @property
    def is_skipped(self) -> bool:
        """Tell whether none of its terms scores the query."""
        return bool(self.terms) and not any(term.used for term in self.terms)

    @property
    def is_unweighted(self) -> bool:
        """Tell whether tuning gave all its terms a weight of 0."""
        return bool(self.terms) and not any(term.weight for term in self.terms)


class Breakdown:
    """``labels`` are the classes to show; the last column compares the winner with ``rival``.

    ``unfolded`` is for the window, where a line that sums up others offers to show or hide them.
    In the notation "odds" the strongest lines come first, and each gives the classes' probabilities by it alone.

    Terms of the same columns are one line, and so are those with a weight of 0. The window passes the ``opened`` ones.
    Without that, a group's terms follow it in every notation but "odds". ``flat`` lists just the terms that count.
    """

    def __init__(
        self,
        explanation: Explanation,
        notation: Notation = "fractions",
        labels: Sequence[int] | None = None,
        rival: int | None = None,
        unfolded: bool | None = None,
        opened: Container[tuple[str, ...]] | None = None,
        flat: bool = False,
    ) -> None:
        self._opened = opened
        self._flat = flat
        self.unfolded = unfolded
        self.explanation, self.notation = explanation, notation
        self.labels = list(range(len(explanation.model.classes)) if labels is None else labels)
        self._wording = explanation.model.rounding_labels if notation == "odds" else explanation.model.exact_labels
        self.leader = explanation.ranking[0]
        self.rival = explanation.ranking[1] if rival is None or rival == self.leader else rival

    @cached_property
    def lines(self) -> list[BreakdownLine]:
        """These are the factors; then P(X | class), unless it would repeat the only one; then the prior."""
        model = self.explanation.model
        lines = [*self._factors]
        if len(lines) > 1:
            log = self.explanation.log_likelihood
            title = tr("All columns, weighted") if model.tuned else tr("Likelihood P(X | class)")
            title = tr("All columns") if self.notation == "odds" else title
            lines.append(BreakdownLine(title, log, log, None, is_subtotal=True))
        priors = model.prior_fractions()
        prior = BreakdownLine(tr("Prior"), model.log_priors, model.log_priors, priors.__getitem__ if priors else None)
        return [*lines, prior]

    @property
    def factors(self) -> int:
        """This is how many of the lines are columns or their parts."""
        return len(self._factors)

    @cached_property
    def _factors(self) -> list[BreakdownLine]:
        """These are the lines of the groups and the terms, each followed by those that it is made of."""
        explanation = self.explanation
        if self._flat:
            return self._lines_of_terms([term for term in explanation.terms if term.weight])

        def log_of(group: TermGroup) -> np.ndarray | None:
            return explanation.sum_of(group) if any(explanation.terms[at].used for at in group.terms) else None

        lines = []
        for group in self._ordered(explanation.model.counted_groups, log_of):
            terms = [explanation.terms[index] for index in group.terms]
            if len(terms) == 1:
                lines += self._lines_of_terms(terms)
            else:
                title = explanation.phrase_of(group, exact=self.notation != "odds")
                lines += self._lines_of_group(title, explanation.sum_of(group), terms, group.columns)
        if unweighted := [term for term in explanation.terms if not term.weight]:
            title = tr("Weight 0: {terms}", terms=listed([shortened(term.shown_name, 30) for term in unweighted], 2))
            lines += self._lines_of_group(title, np.zeros(len(explanation.model.classes)), unweighted, _UNWEIGHTED)
        return lines

    def _is_open(self, group: tuple[str, ...]) -> bool:
        """Tell whether a group's terms are listed under it."""
        if self._opened is None:
            return self.notation != "odds" and group != _UNWEIGHTED
        return group in self._opened

    def _lines_of_group(
        self, title: str, log: np.ndarray, terms: Sequence[Term], group: tuple[str, ...]
    ) -> list[BreakdownLine]:
        """Return the line that sums up some terms and, if it is open, theirs."""
        lines = [BreakdownLine(title, log, log, None, members=tuple(terms), group=group)]
        if self._is_open(group):
            lines += [replace(line, title=_INDENT + line.title, is_member=True) for line in self._lines_of_terms(terms)]
        return lines

    def _lines_of_terms(self, terms: Sequence[Term]) -> list[BreakdownLine]:
        """Return a line for each term, followed by those of its parts."""
        lines = []
        for term in self._ordered(terms, lambda term: term.weighted() if term.used else None):
            origin = self.explanation.origins.get(term.name)
            readings = [origin and shortened(origin.brief, 44), term.working.reading, term.likelihood.shown_qualifier]
            reading = "; ".join(filter(None, readings))
            phrase = term.likelihood.phrase(term.cells, self._wording)
            title = f"{phrase}  ({reading})" if reading else phrase
            lines.append(
                BreakdownLine(
                    title, term.log_likelihood, term.weighted(), term.working.fractions, term, term.working.level
                )
            )
            for part in self._ordered(term.working.parts, lambda part: part.log_likelihood):
                lines.append(_part_line(term, part, 1))
                if part.unfolded and self.unfolded:
                    lines += [_part_line(term, each, 2) for each in part.unfolded()]
        return lines

    def _ordered(self, items: Sequence[T], log_of: Callable[[T], np.ndarray | None]) -> Sequence[T]:
        """Sort terms or parts with the strongest first in the notation of odds, and else leave their order."""

        def strength(item: T) -> float:
            log = log_of(item)
            return -1 if log is None else np.nan_to_num(abs(log_odds(log, self.leader, self.rival)))

        return sorted(items, key=strength, reverse=True) if self.notation == "odds" else items

    @property
    def classes_left_out(self) -> str:
        """This says how many classes are shown, or is blank if all are."""
        shown = len(self.labels)
        classes = len(self.explanation.model.classes)
        return (
            tr(
                "{shown} of {total} classes are shown. The sum of products includes all of them.",
                shown=shown,
                total=classes,
            )
            if shown < classes
            else ""
        )

    def grid(self) -> Grid:
        """Lay out the calculation, with a column for each class and one for the class that each line favours."""
        classes = self.explanation.model.classes
        totals = self._totals()

        def cell(row: int, column: int) -> Cell:
            if row >= len(self.lines):
                return totals[row - len(self.lines)][column]
            line = self.lines[row]
            if not column:
                return self._with_real_names(self._title(line), line)
            return self._factor(line, self.labels[column - 1]) if column <= len(self.labels) else self._favours(line)

        headers = [
            tr("Each value alone") if self.notation == "odds" else tr_context("line of a calculation", "Step"),
            *(classes[label] for label in self.labels),
            tr("Favours"),
        ]
        model = self.explanation.model
        sentences = (0,) if model.links or model.labels.covers(model.columns) else ()
        return Grid(headers, len(self.lines) + len(totals), cell, class_headers(1, self.labels), sentences=sentences)

    def _with_real_names(self, cell: Cell, line: BreakdownLine) -> Cell:
        """Add the names and codes behind a line's labels, and the digits of its rounded values, to its tip."""
        cells = {each.name: each.text(0) for term in line.terms for each in term.cells}
        if line.is_part or line.group == _UNWEIGHTED:
            return cell
        exact = self.explanation.model.exact_labels
        is_rounded = any(self._wording.value(*each) != exact.value(*each) for each in cells.items())
        if not (self._wording.covers(cells) or is_rounded):
            return cell
        real = listed([f"{name} = {shortened(text)}" if text else name for name, text in cells.items()])
        return cell._replace(tip=f"{cell.tip or line.title.strip()}\n{real}")

    def _title(self, line: BreakdownLine) -> Cell:
        """Return a line's first cell, with a tip on what it means."""
        term = line.term
        if line.is_subtotal:
            tip = tr("X is the whole query. Its factors are multiplied, which assumes conditional independence.")
            if self.notation == "logs":
                tip = tr("X is the whole query. Its factors are added up, which assumes conditional independence.")
            tip = SHARED_COLUMNS().text if self.explanation.model.links else tip
            return Cell(line.title, tone="strong", tip=tip)
        if line.group is not None:
            return self._group_title(line, line.group)
        if term is None:
            return Cell(line.title, tip=tr("How common each class is, before any column is read"))
        origin = self.explanation.origins.get(term.name)
        if origin and not line.is_part:
            return Cell(line.title, tone="" if term.used else "muted", tip=origin.whole)
        if not term.used:
            return Cell(line.title, tone="muted")
        if line.folds and self.unfolded is not None:
            offer = ": " + (tr("hide") if self.unfolded else tr("show"))
            tip = tr("In the Bernoulli model, each absent word is a factor too: 1 − P(word | class)")
            return Cell(line.title + offer, tone="accent", tip=tip, link=True, keeps=len(offer))
        curves = None if term.working.formula is None or line.is_part else term.likelihood.describe().curves
        # Of a long title, the column's name gives way first.
        value = 0 if line.is_part or term.likelihood.linked else len(line.title) - len(set_apart(term.shown_name))
        keeps = value if value <= _SHORT_VALUE else 0
        if curves is not None and not curves.discrete and self.notation != "odds":
            tip = tr("The height of the class's curve. A density can be greater than 1.")
            return Cell(line.title + _DENSITY, tip=tip, keeps=keeps + len(_DENSITY))
        return Cell(line.title, keeps=keeps)

    def _group_title(self, line: BreakdownLine, group: tuple[str, ...]) -> Cell:
        """Return the first cell of a line that sums up several terms."""
        terms = tr_plural("{count} term", "{count} terms", len(line.members))
        size = "" if line.is_unweighted else f"  ({terms})"
        tone: Tone = "muted" if line.is_skipped or line.is_unweighted else ""
        if self._opened is None:
            return Cell(line.title + size, tone=tone)
        tip = tr("{title}. Click to show or hide its terms.", title=line.title)
        title = opening_title(line.title + size, self._is_open(group))
        return Cell(title, tone=tone, tip=tip, link=True, keeps=len(size))

    def _factor(self, line: BreakdownLine, label: int) -> Cell:
        """Return a line's cell for one class, in the chosen notation."""
        if line.is_skipped:
            return Cell(
                "–", 0.0 if self.notation == "logs" else 1.0, "muted", tr("Skipped: it adds nothing to any class")
            )
        if self.notation == "odds":
            return self._alone(line, label)
        cell = probability_cell(line.log[label], self.notation, line.fractions(label) if line.fractions else None)
        if line.is_subtotal:
            return cell._replace(tone=cell.tone or "strong")
        if line.is_unweighted and line.members:
            return cell._replace(tone="muted")
        if line.members:
            tip = tr("The product of its terms, each with its weight")
            if self.notation == "logs":
                tip = tr("The sum of its terms, each with its weight")
            return cell._replace(link=True, tip=tip)
        if line.term is not None and self.explanation.model.tuned:
            cell = self._weighted(cell, line, line.term, label)
        return cell._replace(link=True)

    def _alone(self, line: BreakdownLine, label: int) -> Cell:
        """Return the cell with a class's posterior by the prior and this line alone."""
        if line.is_subtotal or (line.members and line.is_unweighted):
            return Cell()
        model = self.explanation.model
        # A whole text keeps its weight, as a group does, or it would contradict a posterior that rests on it alone.
        is_sum = line.term is not None and bool(line.term.weight and line.term.working.parts) and not line.is_part
        log = line.added if is_sum else line.log
        log = model.log_priors + log if line.terms else log
        share = float(model.normalised(log[None, :]).probabilities[0, label])
        tip = (
            "" if line.term is None else tr("The class's probability by the prior and this line alone, with no weight")
        )
        if is_sum and model.tuned:
            tip = tr("The class's probability by the prior and this line alone, with its weight")
        if line.members:
            tip = tr("The class's probability by the prior and this line alone, with the weights of its terms")
        return Cell(percent(share), share, "muted" if line.term and not line.term.weight else "", tip, link=True)

    def _weighted(self, cell: Cell, line: BreakdownLine, term: Term, label: int) -> Cell:
        """Show a term's weight in its cell. It multiplies the log, so it is the probability's power."""
        text = cell.text
        result = probability_cell(line.added[label], self.notation)
        if not term.weight:
            return result._replace(
                tone="muted", tip=tr("Its weight is 0. Without the weight, it is {value}.", value=text)
            )
        tip = tr("With its weight, it is {value}.", value=result.text)
        if capped := not line.is_part and term.raised[label]:
            text = probability_cell(line.log[label], self.notation).text
            uncapped = probability_cell(term.uncapped[label], self.notation).text
            tip = joined_sentences([tip, tr("The cap raised it from {value}.", value=uncapped)])
        if self.notation == "logs":
            text = f"{plain_text(term.weight)} × {text}"
        else:
            text = f"{text if re.fullmatch('[0-9.,]+', text) else f'({text})'}^{plain_text(term.weight)}"
        return result._replace(text=tr("capped: {value}", value=text) if capped else text, tip=tip)

    @cached_property
    def _largest_log_ratio(self) -> float:
        log_ratios = (abs(log_odds(line.added, self.leader, self.rival)) for line in self.lines)
        return max((log_ratio for log_ratio in log_ratios if math.isfinite(log_ratio)), default=0) or 1

    def _favours(self, line: BreakdownLine) -> Cell:
        """Return the cell that says which of the two leading classes a line favours, and by how much."""
        if line.is_unweighted:
            return Cell(tr("left out by tuning"), tone="muted")
        if line.is_skipped:
            return Cell(
                tr("skipped: {reason}", reason=why_skipped(self.explanation.model, line.terms[0].status)), tone="muted"
            )
        log_ratio = log_odds(line.added, self.leader, self.rival)
        if math.isnan(log_ratio) or abs(log_ratio) < _LEAST_LOG_RATIO:
            return Cell(tr_context("favours no class", "neither"), tone="muted")
        label, other = self._favoured_first(log_ratio)
        classes = self.explanation.model.classes
        amount = f"+{rounded(abs(log_ratio), 3)}" if self.notation == "logs" else factor_text(abs(log_ratio))
        about = {"ratio": rounded_ratio(abs(log_ratio)), "class_name": classes[label], "other_class": classes[other]}
        tip = tr("{ratio} times as likely in {class_name} as in {other_class}", **about)
        if line.term and line.term.weight != 1:
            tip = tr(
                "{ratio} times as likely in {class_name} as in {other_class}, with its weight of {weight:g}",
                weight=line.term.weight,
                **about,
            )
        name = class_name(self.explanation.model, label)
        return Cell(
            favour_text(amount, name),
            brief=favour_text(amount, without_shared_start(name, class_name(self.explanation.model, other))),
            tip="\n".join(filter(None, (tip, self.ratio_working(line)))),
            bar=Bar(0, min(abs(log_ratio) / self._largest_log_ratio, 1), label),
        )

    def _favoured_first(self, log_ratio: float) -> tuple[int, int]:
        return (self.leader, self.rival) if log_ratio > 0 else (self.rival, self.leader)

    def ratio_working(self, line: BreakdownLine) -> str:
        """Write how a line's factor follows from its likelihoods and weight. It is blank if they give no finite one."""
        log_ratio = log_odds(line.added, self.leader, self.rival)
        if line.term is None or not _LEAST_LOG_RATIO <= abs(log_ratio) < math.inf:
            return ""
        quotient = " ÷ ".join(rounded_exp(line.log[label]) for label in self._favoured_first(log_ratio))
        if line.term.weight != 1:
            quotient = f"({quotient})^{plain_text(line.term.weight)}"
        calculation = f"{quotient} = {rounded_ratio(abs(log_ratio))}"
        return tr("Ratio of the likelihoods: {calculation}", calculation=calculation)

    @property
    def posterior_row(self) -> int:
        return len(self.lines) + (1 if self.notation == "odds" or self.explanation.winner is None else 2)

    def _totals(self) -> list[list[Cell]]:
        """Return the rows under the factors: their product, the posteriors and any decision rule."""
        explanation = self.explanation
        posterior = self.explanation.posterior
        rows = [self._odds() if self.notation == "odds" else self._product()]
        if explanation.winner is None:
            return [
                *rows,
                [Cell(tr("Posterior"), tone="strong"), *(Cell("–") for _ in self.labels), Cell(tr("undecided"))],
            ]
        if self.notation != "odds":
            evidence = float(posterior.log_evidence[0])
            title = tr("÷ sum of all products ({evidence})", evidence=rounded_exp(evidence))
            if self.notation == "logs":
                title = tr("− log of all products' sum ({evidence})", evidence=rounded_log(evidence))
            tip = tr("The evidence is the same for every class. It makes the posteriors add up to 1.")
            normalised = (probability_cell(posterior.log_probabilities[0, c], self.notation) for c in self.labels)
            rows.append([Cell(title, tip=tip), *normalised, Cell()])
        shares = [Cell(percent(p), p, "strong") for p in explanation.probabilities[self.labels].tolist()]
        verdict = Cell(explanation.prediction or "", None, "strong", _MAP, self.leader)
        rows.append([Cell(tr("Posterior"), tone="strong"), *shares, verdict])
        if explanation.model.decider.moves_verdicts:
            rows[-1][-1] = Cell()
            rows.append([*self._rule(), verdict._replace(tip=model_rule_text(explanation.model))])
        if limit := explanation.model.rule.review_below:
            surest = int(explanation.probabilities.argmax())
            sent = bool(posterior.for_review[0])
            tested = (_tested(explanation, c, limit, not sent) if c == surest else Cell() for c in self.labels)
            outcome = (
                Cell(tr_context("a person checks the row", "review"), tone="warning")
                if sent
                else Cell(tr("certain enough"), tone="muted")
            )
            rows.append([Cell(tr("Review below {share}", share=share_text(limit)), tone="strong"), *tested, outcome])
        return rows

    def _product(self) -> list[Cell]:
        """Return the row of each class's joint probability."""
        logs = self.notation == "logs"
        joint = self.explanation.log_joint
        tip = tr("The likelihood times the prior: the joint probability, P(X | class) · P(class)")
        if logs:
            tip = tr("The likelihood plus the prior: the joint probability, P(X | class) · P(class)")
        cells = (probability_cell(joint[label], self.notation)._replace(tone="strong") for label in self.labels)
        return [Cell(tr("Sum of logs") if logs else tr("Product"), tone="strong", tip=tip), *cells, Cell()]

    def _odds(self) -> list[Cell]:
        """Return the row of the posterior odds between the two leading classes."""
        joint = self.explanation.log_joint
        favours = self._favours(BreakdownLine("", joint, joint, None))._replace(tone="strong", bar=None)
        tip = tr("Multiply the factors above that favour this class, and divide by those that favour the other class.")
        return [Cell(tr("Odds, with the prior"), tone="strong", tip=tip), *(Cell() for _ in self.labels), favours]

    def _rule(self) -> list[Cell]:
        """Return the line that shows the decision rule: expected costs for homework, and the threshold for analysis."""
        explanation = self.explanation
        model = self.explanation.model
        decider = model.decider
        tip = model_rule_text(model)
        cut = decider.cut
        name = shortened(class_name(model, decider.focus), 24)
        if cut is not None and (decider.threshold is not None or self.notation == "odds"):
            reached = explanation.winner == decider.focus
            tested = (_tested(explanation, c, cut, reached) if c == decider.focus else Cell() for c in self.labels)
            return [
                Cell(
                    tr("Rule: {class_name} from {share}", class_name=name, share=share_text(cut)),
                    tone="strong",
                    tip=tip,
                ),
                *tested,
            ]
        title = tr("Rule: least expected cost")
        if cut is not None:
            title = tr("Rule: least expected cost ({class_name} from {share})", class_name=name, share=share_text(cut))
        return [Cell(title, tone="strong", tip=tip), *(_expected_cost(explanation, label) for label in self.labels)]


def _tested(explanation: Explanation, label: int, limit: float, reached: bool) -> Cell:
    share = float(explanation.probabilities[label])
    return Cell(
        f"{'≥' if reached else '<'} {share_text(limit)}",
        share,
        tip=tr("Its posterior is {share}", share=share_text(share)),
    )


def _expected_cost(explanation: Explanation, label: int) -> Cell:
    costs = explanation.model.decider.costs
    shares = explanation.probabilities
    assert costs is not None
    products = [f"{rounded(shares[true])} × {rounded(costs[true, label])}" for true in np.flatnonzero(costs[:, label])]
    cost = float(explanation.posterior.expected_costs[0, label])
    working = " + ".join([*products[:6], *["…"] * (len(products) > 6)]) or "0"
    return Cell(
        rounded(cost),
        cost,
        tip=tr("Each true class's posterior × the cost of this prediction: {calculation}", calculation=working),
    )


def _part_line(term: Term, part: Part, depth: int) -> BreakdownLine:
    title = _INDENT * depth + part.label
    log = part.log_likelihood
    line = BreakdownLine(title, log, term.weighted(log), part.fractions, term, part.level, True)
    return replace(line, absent=part.absent, folds=part.unfolded is not None)


def verdict_line(explanation: Explanation) -> str:
    if explanation.winner is None:
        return tr("{target} is undecided", target=explanation.model.target)
    share = percent(explanation.probabilities[explanation.winner])
    if explanation.overruled:
        share = tr("{share}, by the decision rule", share=share)
    return f"{explanation.model.target} = {explanation.prediction} ({share})"


def breakdown_text(explanation: Explanation, notation: Notation = "fractions") -> str:
    """Write the verdict, the calculation and its notes as plain text."""
    table = as_text(Breakdown(explanation, notation).grid())
    return "\n\n".join([verdict_line(explanation), table, *texts_of(explanation.notes())])

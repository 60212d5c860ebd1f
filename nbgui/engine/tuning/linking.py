"""Adding linked terms to a tuned model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from nbgui.engine.likelihoods.common.block_sums import one_blas_thread
from nbgui.engine.likelihoods.join import CATEGORIES, CATEGORIES_BY_CASE, FittedJoin
from nbgui.engine.model import Model
from nbgui.engine.problem import Problem
from nbgui.engine.tuning.candidates import MOST_SEEDED, Candidates
from nbgui.engine.tuning.findings import FoundLink
from nbgui.engine.tuning.newton import Iterate
from nbgui.engine.tuning.search import search
from nbgui.engine.tuning.tune import HeldOutTerms, Weighing
from nbgui.engine.tuning.weights import PenalisedLoss
from nbgui.notes import warning_kind
from nbgui.progress import Progress

_MOST_CELLS = 400_000  # rows × classes that are searched on
_MOST_COLUMNS = 200
_MOST_SEARCHED_TWICE = 5_000  # cases; with more, a part of them shows the same links

_IDLE_JOIN = warning_kind(
    "idle-join", "{columns:quoted} are not joined: each must be in use, as categories or numbers."
)
_ONLY_SINGLETONS = warning_kind(
    "join-of-lone-values", "{columns:quoted} are not joined: every row has a value in them that no other row has."
)


class Linking(NamedTuple):
    """A model with its linked terms."""

    model: Model
    links: Sequence[FoundLink] = ()  # one for each of the model's last likelihoods
    found: Sequence[FoundLink] = ()  # those that the user did not ask for


def linkable(model: Model) -> list[str]:
    """Return the columns that a linked term may read: categories and numbers, but no shared counts."""
    return [name for name, field in model.fields.items() if field.takes in ("choice", "number") and not field.is_count]


def with_links(
    weighing: Weighing, problem: Problem, progress: Progress, known: Sequence[FoundLink] = (), explores: bool = True
) -> Linking:
    """Add the user's joins and, if the settings ask, the links that the search finds. Weigh all terms anew.

    The links are chosen on a sample of the held-out rows, and then fitted to the whole ``problem``. The search starts
    from the ``known`` ones, and ends there unless it ``explores``.
    """
    model, held_out = weighing
    usable = set(linkable(model))
    joins = [join for join in problem.settings.joins if set(join) <= usable]
    notes = (_IDLE_JOIN(columns=join) for join in problem.settings.joins if join not in joins and model.likelihoods)
    model = replace(model, notes=(*model.notes, *notes))
    if held_out is None or not (joins or (problem.settings.link and usable)):
        return Linking(model)
    known = [link for link in known if set(link.columns) <= usable]
    is_settled = bool(known) and problem.training.class_cases.sum() > _MOST_SEARCHED_TWICE
    explores = explores and problem.settings.link and not is_settled
    if not (explores or joins or known):
        return Linking(model)
    with one_blas_thread():
        return _linked(model, problem, held_out, joins, known, explores, progress)


def _linked(
    model: Model,
    problem: Problem,
    scored: HeldOutTerms,
    joins: Sequence[Sequence[str]],
    known: Sequence[FoundLink],
    explores: bool,
    progress: Progress,
) -> Linking:
    """Do the work of ``with_links``, for joins and known links whose columns are all linkable."""
    tested, folds, held_out = scored
    usable = linkable(model)
    useful = model.weights * np.abs(held_out.terms).mean(axis=(1, 2))
    ranked = sorted(usable, key=lambda name: -useful[model.readers[name][0]])
    searched = set(ranked[: _MOST_COLUMNS if explores else 0]).union(*joins, *(link.columns for link in known))
    # Those that seed the search keep the table's order, in which a join names them.
    order = sorted(ranked[:MOST_SEEDED], key=usable.index) + ranked[MOST_SEEDED:]
    order = [name for name in order if name in searched]
    rows = np.flatnonzero(np.random.default_rng(1).random(len(tested)) * held_out.log_priors.size < _MOST_CELLS)
    sample = tested.take(rows)

    def category_bins(name: str) -> int | None:
        """Return what a join takes as ``bins`` for a column of categories, or None for numbers."""
        if model.fields[name].takes == "number":
            return None
        return CATEGORIES_BY_CASE if problem.used[name].keeps_case else CATEGORIES

    candidates = Candidates(
        [(sample.table[n], category_bins(n)) for n in order], sample.training, folds[rows], progress.part(0, 0.1)
    )
    wanted = [*dict.fromkeys(filter(None, (candidates.usual_join([*map(order.index, join)]) for join in joins)))]
    terms, log_priors = (each.take(rows, axis=-1).astype(np.float32) for each in (held_out.terms, held_out.log_priors))
    objective = PenalisedLoss(terms, log_priors, sample.training.labels, sample.training.sample_weights)
    adopted = (candidates.adopted(link.spec, [*map(order.index, link.columns)]) for link in known)
    first = [*dict.fromkeys([*wanted, *filter(None, adopted)])]
    links, weights = search(candidates, Iterate.at(objective, model.weights), first, explores, progress.part(0.1, 0.95))
    unlinked_count = len(model.likelihoods)
    counts = [link in wanted or weight > 0 for link, weight in zip(links, weights[unlinked_count:], strict=True)]
    links = list(compress(links, counts))
    weights = weights[[*[True] * unlinked_count, *counts]]
    if not links:
        return Linking(model)
    named = {link: FoundLink(link.spec, tuple(order[at] for at in link.columns)) for link in links}
    fitted = [
        link.spec.fit([problem.table[name] for name in link.columns], problem.training)
        for link, _ in progress.part(0.95, 1).each(list(named.values()))
    ]
    has_rows = [not isinstance(term, FittedJoin) or len(term.cells) > 0 for term in fitted]
    notes = (_ONLY_SINGLETONS(columns=term.columns) for term, stays in zip(fitted, has_rows, strict=True) if not stays)
    model = replace(
        model,
        likelihoods=(*model.likelihoods, *compress(fitted, has_rows)),
        kinds=(*model.kinds, *(link.spec.kind for link in compress(links, has_rows))),
        weights=weights[[*[True] * unlinked_count, *has_rows]],
        notes=(*model.notes, *notes),
    )
    links = list(compress(links, has_rows))
    return Linking(model, [named[link] for link in links], [named[link] for link in links if link not in wanted])

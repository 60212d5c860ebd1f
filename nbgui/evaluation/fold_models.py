"""The model that has not seen a fold, for each fold of an evaluation."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from nbgui.engine.carry_over import as_chosen
from nbgui.engine.choosing import choose_model, untested_choice
from nbgui.engine.column_limit import within_limit
from nbgui.engine.fitting import assemble, fit_terms, found_kinds, settled_terms
from nbgui.engine.likelihoods.common.base import FoldFitter, Likelihood, Unsupported
from nbgui.engine.model import Model
from nbgui.engine.model_types import ModelType
from nbgui.engine.priors import class_priors, prior_alpha
from nbgui.engine.problem import Problem, TermSpec
from nbgui.engine.training import fit
from nbgui.engine.tuning.findings import TuningFindings
from nbgui.engine.tuning.linking import with_links
from nbgui.engine.tuning.tune import weighed
from nbgui.evaluation.plan import ValidationPlan
from nbgui.messages import tr
from nbgui.progress import Progress

_BLOCKS = 10  # of folds that share an automatic choice or a tuning
_MOST_TUNED_ALONE = 100  # folds


def is_textbook(problem: Problem) -> bool:
    """Tell whether every fold is sure to get the textbook model, so that the folds can share their sums."""
    if problem.exceeds_column_limit:  # each fold selects its own columns
        return False
    if problem.settings.tune or not problem.settings.automatic:
        return not problem.settings.tune
    choice = untested_choice(problem)
    return choice is not None and choice.chosen is ModelType.TEXTBOOK


def shares_choices(problem: Problem, plan: ValidationPlan, folds: np.ndarray) -> bool:
    """Tell whether choosing and tuning are done once for each block of folds, as once for each fold takes hours."""
    # There are more folds than were asked for if no class has two rows, since each is then held out in turn.
    leaves_one_out = plan.method == "leave-one-out" or folds.max() >= plan.folds
    if not leaves_one_out or folds.max() < _BLOCKS:
        return False
    if problem.exceeds_column_limit:
        return True
    if problem.settings.automatic and untested_choice(problem) is None:
        return True
    return not is_textbook(problem) and folds.max() >= _MOST_TUNED_ALONE


def without_fold(problem: Problem, folds: np.ndarray, fold: int) -> Problem:
    return problem.take(np.flatnonzero(folds != fold))


def one_fold_model(problem: Problem, plan: ValidationPlan, folds: np.ndarray, fold: int, progress: Progress) -> Model:
    """Return the model that ``fold_models`` gives for one fold."""
    if not shares_choices(problem, plan, folds):
        return fit(without_fold(problem, folds, fold), progress)
    block = next(block for block in _blocks(int(folds.max()) + 1) if fold in block)
    return _block_fitter(problem, folds, block, progress.part(0, 0.9))(fold, progress.part(0.9, 1))


def fold_models(
    problem: Problem,
    plan: ValidationPlan,
    folds: np.ndarray,
    count: int,
    quick: Mapping[str, FoldFitter],
    progress: Progress,
) -> Iterator[tuple[int, Model, Progress]]:
    """Yield each fold, in any order, with the model that has not seen it and the progress left for predicting."""
    if shares_choices(problem, plan, folds):
        for number, (block, part) in enumerate(progress.each(_blocks(count)), 1):
            part = part.named(tr("Part {number} of {total}", number=number, total=_BLOCKS))
            fit_without = _block_fitter(problem, folds, block, part.part(0, 0.3))
            for fold, share in part.part(0.3, 1).each(block):
                yield fold, fit_without(fold, share.part(0, 0.8)), share.part(0.8, 1)
    elif count == 1 or not is_textbook(problem):
        for fold, share in progress.each(range(count)):
            share = share.named(tr("Fold {number} of {total}", number=fold + 1, total=count)) if count > 1 else share
            yield fold, fit(without_fold(problem, folds, fold), share.part(0, 0.8)), share.part(0.8, 1)
    else:
        yield from _textbook_models(problem, folds, count, quick, progress)


def _textbook_models(
    problem: Problem, folds: np.ndarray, count: int, quick: Mapping[str, FoldFitter], progress: Progress
) -> Iterator[tuple[int, Model, Progress]]:
    training = problem.training
    terms = progress.part(0, 0.2).each(problem.terms)
    fitters = [quick.get(t.columns[0].name) or t.spec.fold_fitter(t.columns, training, folds) for t, _ in terms]
    counts = _class_counts_without(problem, folds, count)
    for fold, share in progress.part(0.2, 1).each(range(count)):
        share = share.named(tr("Fold {number} of {total}", number=fold + 1, total=count))
        fitted = [fit_without(fold, step) for fit_without, step in share.part(0, 0.8).each(fitters)]
        yield fold, assemble(problem, fitted, counts[fold]), share.part(0.8, 1)


def _class_counts_without(problem: Problem, folds: np.ndarray, count: int) -> np.ndarray:
    """Return the (folds, classes) counts of the rows outside each fold."""
    training = problem.training
    cells = (folds + 1) * training.classes + training.labels
    held = training.sample_weights.tally(cells, (count + 1) * training.classes).reshape(-1, training.classes)[1:]
    return training.class_counts - held


def _blocks(count: int) -> list[list[int]]:
    """Deal the folds into blocks at random, since the rows may be sorted or take turns by class."""
    return [sorted(block.tolist()) for block in np.array_split(np.random.default_rng(0).permutation(count), _BLOCKS)]


def _block_fitter(
    problem: Problem, folds: np.ndarray, block: list[int], progress: Progress
) -> Callable[[int, Progress], Model]:
    """Choose and tune a model without a block of folds. Return a function that counts it again without just one.

    The type, columns, kinds, links and weights stay, and none of them has seen a row of the block.
    """
    known = problem.take(np.flatnonzero(~np.isin(folds, block)))
    choice = choose_model(known, progress.part(0, 0.6)) if problem.settings.automatic else None
    model_type = choice.chosen if choice else problem.settings.model_type
    findings = choice.findings if choice else None
    known, columns = within_limit(
        as_chosen(known, choice) if choice else known.as_type(model_type), progress.part(0.6, 0.7)
    )
    shared = fit_terms(known, progress.part(0.7, 0.8), findings)
    whole = problem.as_type(model_type)
    whole = whole.with_only(columns) if columns else whole
    terms = settled_terms(whole.fitted_terms, TuningFindings(found_kinds(shared, known)))
    if known.settings.tune:
        weighing = weighed(shared, known, progress.part(0.8, 0.9))
        shared, links, _ = with_links(weighing, known, progress.part(0.9, 1), findings.links if findings else ())
        terms += [TermSpec(link.spec, tuple(whole.table[name] for name in link.columns)) for link in links]
    fitters = [
        _recounter(term, whole, folds) if weight else None for term, weight in zip(terms, shared.weights, strict=True)
    ]
    counts = _class_counts_without(problem, folds, int(folds.max()) + 1)

    def recounted(fitter: FoldFitter | None, likelihood: Likelihood, fold: int, step: Progress) -> Likelihood:
        with suppress(Unsupported):
            if fitter is not None and (fitted := fitter(fold, step)) is not None:
                return replace(fitted, chosen=likelihood.chosen, remark=likelihood.remark)
        return likelihood

    def fit_without(fold: int, share: Progress) -> Model:
        pairs = share.each(list(zip(fitters, shared.likelihoods, strict=True)))
        likelihoods = tuple(recounted(fitter, likelihood, fold, step) for (fitter, likelihood), step in pairs)
        return replace(
            shared,
            likelihoods=likelihoods,
            class_counts=counts[fold],
            priors=class_priors(problem.classes, counts[fold], problem.settings)[0],
            prior_alpha=prior_alpha(counts[fold], problem.settings),
            choice=choice,
        )

    return fit_without


def _recounter(term: TermSpec, problem: Problem, folds: np.ndarray) -> FoldFitter | None:
    """Return a term's fold fitter, or None if a kind that was picked on other rows cannot take some value."""
    with suppress(Unsupported):
        return term.spec.fold_fitter(term.columns, problem.training, folds)
    return None

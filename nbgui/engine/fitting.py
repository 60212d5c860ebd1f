"""Fitting the one type of model that a problem's settings name."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from nbgui.data.column import Column
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.likelihoods.common.base import FoldFitter, Likelihood, Spec, Unsupported
from nbgui.engine.likelihoods.common.block_sums import FEWEST_ROWS, MOST_CLASSES
from nbgui.engine.likelihoods.text.spec import Text
from nbgui.engine.model import Model
from nbgui.engine.priors import class_priors, prior_alpha
from nbgui.engine.problem import Problem, TermSpec
from nbgui.engine.tuning.findings import FoundKind, TuningFindings
from nbgui.engine.tuning.linking import with_links
from nbgui.engine.tuning.text_options import tuned_text
from nbgui.engine.tuning.tune import weighed
from nbgui.messages import tr
from nbgui.notes import Note, info_kind
from nbgui.progress import Progress
from nbgui.wording import listed

_NO_COLUMN = info_kind(
    "no-column-in-use", "No column is in use, so every prediction is just the priors. Give a column a type."
)
STRAY_CELLS = info_kind(
    "stray-cells",
    "{column:quoted} was learned without {count} cell with no finite number, in row {rows:d}.",
    "{column:quoted} was learned without {count} cells with no finite number, in rows {rows:d}.",
)


def fit_as_set(
    problem: Problem, progress: Progress, findings: TuningFindings | None = None, explores: bool = True
) -> Model:
    """Fit the terms and, if the settings ask, weigh and link them. Any ``findings`` are not searched for again.

    Unless it ``explores``, no links are sought beyond those.
    """
    settings = problem.settings
    if not settings.tune:
        return fit_terms(problem, progress)
    tuning = progress.part(0, 0.5 if settings.link or settings.joins else 1)
    model = fit_terms(problem, tuning.part(0, 0.6), findings)
    weighing = weighed(model, problem, tuning.part(0.6, 1))
    return with_links(weighing, problem, progress.part(0.5, 1), findings.links if findings else (), explores).model


def fit_terms(problem: Problem, progress: Progress, findings: TuningFindings | None = None) -> Model:
    """Learn the priors and a likelihood for each term, and return them as a model whose weights are all 1."""
    found = [_found_kind(term, findings) for term in problem.terms]
    settled = settled_terms(problem.terms, findings)
    together: dict[Column, Likelihood] = {}
    for spec, columns in alike_terms(replace(problem, terms=tuple(settled))).items():
        together |= spec.fit_many(columns, replace(problem.training, progress=progress.part(0, 0)))
    fitted: list[Likelihood | None] = []
    for (term, kind, known), share in progress.each(list(zip(problem.terms, found, settled, strict=True))):
        share.report(0, tr("Learning {columns}", columns=listed([column.name for column in term.columns], 3)))
        likelihood = together.get(term.columns[0]) if term.columns else None
        if kind is not None:
            with suppress(Unsupported):  # the rows that it was found on had no such value, so it is sought again
                likelihood = likelihood or known.spec.fit(term.columns, replace(problem.training, progress=share))
            likelihood = likelihood and replace(likelihood, chosen=kind.chosen, remark=kind.remark)
        fitted.append(likelihood or _fit_term(term, problem, share))
    model = assemble(problem, fitted, problem.training.class_counts)
    return replace(model, notes=(*model.notes, *_stray_notes(problem, together)))


def settled_terms(terms: Sequence[TermSpec], findings: TuningFindings | None) -> list[TermSpec]:
    """Return the terms with the kinds and text options that were found for them, where there are any."""
    found = ((term, _found_kind(term, findings)) for term in terms)
    return [TermSpec(parse_spec(kind.chosen), term.columns) if kind and kind.chosen else term for term, kind in found]


def _found_kind(term: TermSpec, findings: TuningFindings | None) -> FoundKind | None:
    """Return the type that an earlier tuning chose for this term's one column, if any."""
    if findings is None or len(term.columns) != 1:
        return None
    return findings.kinds.get((term.columns[0].name, str(term.spec)))


def _fit_term(term: TermSpec, problem: Problem, progress: Progress) -> Likelihood | None:
    """Fit one term's likelihood, and for a text in a tuned model choose its options first."""
    if problem.settings.tune and isinstance(term.spec, Text):
        return tuned_text(term.spec, term.columns[0], problem, progress)
    return term.spec.fit(term.columns, replace(problem.training, progress=progress))


def found_kinds(model: Model, problem: Problem) -> dict[tuple[str, str], FoundKind]:
    """Return the kinds and text options that were picked for the columns of a model without links."""
    return {
        (term.columns[0].name, str(term.spec)): FoundKind(likelihood.chosen, likelihood.remark)
        for term, likelihood in zip(problem.fitted_terms, model.likelihoods, strict=True)
        if likelihood.chosen or isinstance(term.spec, Text)
    }


def alike_terms(problem: Problem) -> dict[Spec, list[Column]]:
    """Group the columns by their spec for summing in blocks. A short or weighted table gives no groups."""
    found: dict[Spec, list[Column]] = {}
    training = problem.training
    if len(problem) >= FEWEST_ROWS and training.sample_weights.is_uniform and training.classes <= MOST_CLASSES:
        for term in problem.terms:
            if len(term.columns) == 1:
                found.setdefault(term.spec, []).extend(term.columns)
    return found


def quick_fold_fitters(problem: Problem, folds: np.ndarray, progress: Progress) -> dict[str, FoldFitter]:
    """Return a fold fitter, by name, for each column that can be summed in blocks. The rows must be sorted by fold."""
    training = problem.training
    together: dict[Column, FoldFitter] = {}
    alike = alike_terms(problem)
    apart = training.by_fold(folds) if alike else None
    if apart is not None:
        for spec, columns in alike.items():
            together |= spec.fold_fitters(columns, replace(apart, progress=progress), folds, training)
    return {column.name: fitter for column, fitter in together.items()}


def assemble(problem: Problem, fitted: Sequence[Likelihood | None], class_counts: np.ndarray) -> Model:
    """Build the untuned model from one fit for each of the problem's terms, where None leaves a term out."""
    wanted = problem.settings.priors
    priors, notes = class_priors(problem.classes, class_counts, problem.settings)
    pairs = list(zip(problem.terms, fitted, strict=True))
    likelihoods = tuple(likelihood for likelihood in fitted if likelihood is not None)
    if not likelihoods:
        notes.append(_NO_COLUMN())
    return Model(
        target=problem.target,
        classes=problem.classes,
        class_counts=class_counts,
        priors=priors,
        prior_rule="rows" if wanted is None else wanted if isinstance(wanted, str) else "own",
        prior_alpha=prior_alpha(class_counts, problem.settings),
        likelihoods=likelihoods,
        kinds=tuple(str(term.spec) for term, likelihood in pairs if likelihood is not None),
        weights=np.ones(len(likelihoods)),
        ignored=tuple(name for name in problem.table.names if name not in problem.used),
        notes=(*problem.notes, *notes),
        formats=problem.formats,
        frequency=problem.frequency,
        preparation=problem.preparation,
        drop_lone=problem.training.drop_lone,
    )


def stray_rows(column: Column) -> np.ndarray:
    """Return the rows with no number in a numeric column; none if most are such, as it is then read as words."""
    rows = np.flatnonzero(column.strays)
    return rows if len(rows) and len(rows) <= np.isfinite(column.numbers).sum() else rows[:0]


def _stray_notes(problem: Problem, whole: Container[Column]) -> list[Note]:
    """Say which cells were passed over in each numeric column, except in those that are known to be ``whole``."""
    notes = []
    for column in problem.columns_read_as("numbers"):
        if column in whole:
            continue
        rows = stray_rows(column)
        if len(rows):
            numbers = (problem.table_rows(rows) + 1).tolist()
            notes.append(STRAY_CELLS(column=column.name, count=len(rows), rows=numbers))
    return notes

"""From a problem to a model."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.choosing import choose_model
from nbgui.engine.likelihoods.common.base import FoldFitter, Likelihood, Spec
from nbgui.engine.likelihoods.common.block_sums import FEWEST_ROWS, MOST_CLASSES
from nbgui.engine.likelihoods.text.spec import Text
from nbgui.engine.model import Model
from nbgui.engine.model_types import ModelChoice
from nbgui.engine.priors import class_priors, prior_alpha
from nbgui.engine.problem import Problem, make_problem
from nbgui.engine.settings import Settings
from nbgui.engine.tuning.text_options import tuned_text
from nbgui.engine.tuning.tune import tuned
from nbgui.notes import Note, info_kind
from nbgui.progress import SILENT, Progress
from nbgui.wording import listed

_NO_COLUMN = info_kind(
    "no-column-in-use", "No column is in use, so every prediction is just the priors. Give a column a kind."
)
STRAY_CELLS = info_kind(
    "stray-cells",
    "{column:quoted} was learned without {count} cell with no finite number, in row {rows:d}.",
    "{column:quoted} was learned without {count} cells with no finite number, in rows {rows:d}.",
)


def fit(problem: Problem, progress: Progress = SILENT, choice: ModelChoice | None = None) -> Model:
    """Learn the model that the settings ask for. An automatic one is chosen first, unless ``choice`` is given."""
    if not problem.settings.automatic:
        return _fit_as_set(problem, progress)
    choice = choice or choose_model(problem, _fit_as_set, progress.part(0, 0.6))
    return replace(_fit_as_set(problem.as_type(choice.chosen), progress.part(0.6, 1)), choice=choice)


def _fit_as_set(problem: Problem, progress: Progress) -> Model:
    """Learn a model from a problem: its priors, a likelihood for each term and, if the settings ask, its tuning.

    The model scores a class c as ln P(c) + Σ wⱼ · ln P(xⱼ | c) over its terms j. Untuned, every weight is 1, which is
    Naive Bayes. It has no decision rule until ``Model.with_rule``. Values that a column's kind cannot take raise
    ``Unsupported``, and ``progress`` raises if the work is cancelled.
    """
    fitted: list[Likelihood | None] = []
    settings = problem.settings
    learned = 0.3 if settings.link else 0.6 if settings.tune else 1
    together: dict[Column, Likelihood] = {}
    for spec, columns in alike_terms(problem).items():
        together |= spec.fit_many(columns, replace(problem.training, progress=progress.part(0, 0)))
    for term, share in progress.part(0, learned).each(problem.terms):
        share.report(0, f"Learning {listed([column.name for column in term.columns], 3)}")
        if term.columns and term.columns[0] in together:
            fitted.append(together[term.columns[0]])
        elif settings.tune and isinstance(term.spec, Text):
            fitted.append(tuned_text(term.spec, term.columns[0], problem, share))
        else:
            fitted.append(term.spec.fit(term.columns, replace(problem.training, progress=share)))
    model = assemble(problem, fitted, problem.training.class_counts)
    if settings.tune:
        model = tuned(model, problem, progress.part(learned, 1))
    return replace(model, notes=(*model.notes, *_stray_notes(problem, together)))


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


def train(table: Table, target: str, settings: Settings, progress: Progress = SILENT) -> Model:
    """Learn to predict the column ``target`` from the other columns of a table.

    This is ``make_problem``, then ``fit``.
    """
    return fit(make_problem(table, target, settings), progress)

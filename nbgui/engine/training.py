"""From a problem to a model."""

from dataclasses import replace

from nbgui.data.table import Table
from nbgui.engine.carry_over import as_chosen
from nbgui.engine.choosing import choose_model
from nbgui.engine.column_limit import within_limit
from nbgui.engine.fitting import fit_as_set, fit_terms
from nbgui.engine.likelihoods.common.base import Unsupported
from nbgui.engine.model import Model
from nbgui.engine.model_types import ModelChoice
from nbgui.engine.problem import Problem
from nbgui.engine.problem_making import make_problem
from nbgui.engine.settings import Settings
from nbgui.engine.tuning.findings import TuningFindings
from nbgui.progress import SILENT, Progress


def fit(problem: Problem, progress: Progress = SILENT, choice: ModelChoice | None = None) -> Model:
    """Learn the model that the settings ask for. An automatic one is chosen first, unless ``choice`` is given.

    The model scores a class c as ln P(c) + Σ wⱼ · ln P(xⱼ | c) over its terms j. Untuned, every weight is 1, which is
    Naive Bayes. It has no decision rule until ``Model.with_rule``. Values that a column's kind cannot take raise
    ``Unsupported``, and ``progress`` raises if the work is cancelled.
    """
    if not problem.settings.automatic:
        return _fit_within_limit(problem, progress)
    if choice is None:
        try:
            choice = choose_model(problem, progress.part(0, 0.7))
        except Unsupported:
            fit_terms(problem, progress.part(0, 0))  # raises it again, with the count for all rows
            raise
        progress = progress.part(0.7, 1)
    return replace(_fit_within_limit(as_chosen(problem, choice), progress, choice.findings), choice=choice)


def _fit_within_limit(problem: Problem, progress: Progress, findings: TuningFindings | None = None) -> Model:
    """Fit the model, on the best-ranked columns alone if there are more than the limit allows."""
    if not problem.exceeds_column_limit:
        return fit_as_set(problem, progress, findings)
    problem, columns = within_limit(problem, progress.part(0, 0.7))
    return replace(fit_as_set(problem, progress.part(0.7, 1), findings), ranking=columns)


def train(table: Table, target: str, settings: Settings, progress: Progress = SILENT) -> Model:
    """Learn to predict the column ``target`` from the other columns of a table.

    This is ``make_problem``, then ``fit``.
    """
    return fit(make_problem(table, target, settings), progress)

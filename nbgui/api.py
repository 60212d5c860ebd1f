"""The Python API: a thin front on the engine and the project file."""

import inspect
import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from nbgui.data.column import Column
from nbgui.data.infer.frequencies import with_frequencies_marked
from nbgui.data.io import arrays
from nbgui.data.io.frames import cell_text, column_from_series, column_name, frame_from_table
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_file
from nbgui.data.naming import distinct_names
from nbgui.data.prepare.prepared import applied
from nbgui.data.prepare.steps import Merge, derived_names
from nbgui.data.prepare.written import step_of
from nbgui.data.table import NameIndex, Table
from nbgui.engine import prediction
from nbgui.engine.counting import total
from nbgui.engine.decision.rule import Cost, DecisionRule, Threshold
from nbgui.engine.explain import explanation
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.likelihoods.categorical import LevelIndex
from nbgui.engine.likelihoods.common.base import Variance
from nbgui.engine.likelihoods.frequency import read_frequencies
from nbgui.engine.model import Model
from nbgui.engine.posterior import Posterior
from nbgui.engine.problem import make_problem
from nbgui.engine.settings import Settings
from nbgui.engine.training import fit
from nbgui.errors import NbguiError
from nbgui.project.file import Project, Signature, load_project, save_project
from nbgui.project.state import ProjectState, Source
from nbgui.reports.breakdown import breakdown_text
from nbgui.reports.json_output import explanation_json
from nbgui.reports.script import optional_arguments
from nbgui.wording import listed, names, quoted

_log = logging.getLogger("nbgui")


class ExplanationResult:
    """One query's calculation. It prints as the breakdown table."""

    def __init__(self, explained: explanation.Explanation) -> None:
        self._explained = explained

    def to_dict(self) -> dict[str, Any]:
        """What ``nbgui explain --json`` prints."""
        return explanation_json(self._explained)

    def __repr__(self) -> str:
        return breakdown_text(self._explained)


class NaiveBayes:
    """A Naive Bayes classifier for mixed tables, in the manner of scikit-learn.

    ``columns`` gives kinds by column name, as ``--column`` takes them; the other columns are guessed. ``alpha`` is
    added to every count, unless ``m`` asks for the m-estimate. ``variance`` is "sample" (over n − 1) or "population"
    (over n). ``priors`` is None for the classes' shares of the rows, "smoothed", "equal", or a probability by class.
    ``tune`` picks kinds for numbers and options for texts, and learns a weight for each column. ``link`` tunes, and
    adds terms for columns that count together; ``joins`` names such columns by hand.

    The decision rule changes ``predict``, never the probabilities. ``costs`` has the cost of a mistake by (true,
    predicted) class, ``threshold`` is ``{class: probability}``, and ``review_below`` is the limit for ``needs_review``.

    ``steps`` prepare every table and query: ``("derive", name, formula)``, ``("merge", column, new, [old, ...])`` and
    ``("keep", formula)``. ``group`` names a column that is no feature, and whose rows stay together in tuning's folds.
    """

    def __init__(
        self,
        columns: Mapping[Any, str] | None = None,
        *,
        alpha: float = 1.0,
        m: float | None = None,
        variance: Variance = "sample",
        priors: Mapping[Any, float] | str | None = None,
        tune: bool = False,
        link: bool = False,
        joins: Sequence[Sequence[Any]] | None = None,
        costs: Mapping[tuple[Any, Any], float] | None = None,
        threshold: Mapping[Any, float] | None = None,
        review_below: float | None = None,
        steps: Sequence[tuple[Any, ...]] | None = None,
        group: Any = None,
    ) -> None:
        self.columns = columns
        self.alpha = alpha
        self.m = m
        self.variance = variance
        self.priors = priors
        self.tune = tune
        self.link = link
        self.joins = joins
        self.costs = costs
        self.threshold = threshold
        self.review_below = review_below
        self.steps = steps
        self.group = group

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """``X`` is a DataFrame or a (rows, columns) array; ``y`` holds each row's class, matched by position.
        It may also be the name of a column of ``X``, or of one that ``steps`` derive.

        ``sample_weight`` says how many cases each row stands for.
        """
        features = arrays.as_table(X)
        columns, target = (features.columns, y) if isinstance(y, str) else _with_classes(features, X, y)
        # Copied, since the caller may change X before the model is saved.
        table = Table(tuple(replace(column, values=column.values.copy()) for column in columns))
        settings = self._settings(table)
        if sample_weight is None:
            table = with_frequencies_marked(table)
        else:
            weights = arrays.as_weights(distinct_names([*table.names, "sample_weight"])[-1], sample_weight, len(table))
            table = Table((*table.columns, weights))
            settings = settings.with_columns({weights.name: parse_spec("frequency")})
        kept = self._model.word_vectors() if hasattr(self, "_project") else {}
        model = fit(make_problem(table, target, settings, tuple(kept.values())))
        # The caller needs no word on their own weights.
        for note in (*settings.idle_notes(), *model.notes[sample_weight is not None :]):
            _log.warning(note)
        if isinstance(y, str) or model.preparation.making([model.target]).steps:
            values = arrays.typed_classes(model.classes, None)
        else:
            given = y if isinstance(y, np.ndarray) else arrays.as_series(y)
            values = arrays.class_values(given, table[target], model.classes)
        state = ProjectState(Source("Table from Python"), table, model.target, settings)
        return self._adopt(Project(state, model, signature=Signature(features.names, arrays.type_of(values))), values)

    def predict(self, X: Any) -> np.ndarray:
        """(rows,) classes. An undecided row gets None, which makes the array's dtype object."""
        winners = self._posterior(X).winners
        return (np.append(self._values.astype(object), [None]) if (winners < 0).any() else self._values)[winners]

    def predict_proba(self, X: Any) -> np.ndarray:
        """(rows, classes) posteriors in the order of ``classes_``; all 0 in an undecided row."""
        return self._posterior(X).probabilities[:, self._order]

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The posteriors' natural logs, which stay finite where the posteriors underflow."""
        return self._posterior(X).log_probabilities[:, self._order]

    def needs_review(self, X: Any) -> np.ndarray:
        """(rows,): whether no class's posterior reaches ``review_below``."""
        return self._posterior(X).for_review

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows with a class that are predicted right. An undecided row is wrong."""
        winners, truth = self._posterior(X).winners, self._truth(X, y)
        arrays.check_lengths(len(winners), len(truth))
        codes, spellings = truth.coded
        labels = LevelIndex(self._model.classes).match(spellings)[codes]
        known, frequencies = (labels >= 0) | ~truth.missing, None
        if not known.any():
            raise NbguiError("No row of y has a class, so there is nothing to score. Pass rows with known classes.")
        if sample_weight is not None:
            frequencies = read_frequencies(arrays.as_weights("sample_weight", sample_weight, len(winners)), known)
        return total((winners == labels) & (winners >= 0), frequencies) / total(known, frequencies)

    def explain(self, query: Mapping[Any, Any] | pd.Series) -> ExplanationResult:
        """The calculation for one query, given as values by column name. Columns left out are missing."""
        if isinstance(query, pd.DataFrame) or not hasattr(query, "items"):
            raise NbguiError("A query is a dict of values by column name, or one row such as X.iloc[0].")
        values = {column_name(name): self._query_text(column_name(name), value) for name, value in query.items()}
        return ExplanationResult(explanation.explain(self._model, values))

    def save(self, path: str | os.PathLike[str], *, data: bool = True) -> None:
        """Write a project, which the window opens too. ``data=False`` leaves the training rows out."""
        self._require_fitted()
        save_project(self._project, Path(path), include_table=data)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = list(self.get_params())
        if unknown := [name for name in params if name not in known]:
            raise NbguiError(f"NaiveBayes has no parameter {quoted(unknown[0])}. It takes {listed(known, 20)}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default))
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        inputs = InputTags(allow_nan=True, categorical=True, string=True, sparse=True)
        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags(), input_tags=inputs)

    def __getstate__(self) -> dict[str, Any]:
        """Nobody expects a pickled model to carry its training rows."""
        state = dict(vars(self))
        if "_project" in state:
            state["_project"] = replace(self._project, state=replace(self._project.state, table=None))
        return state

    def _truth(self, X: Any, y: Any) -> Column:
        """After the steps that make or merge the target."""
        target, steps = self._model.target, self._model.preparation.making([self._model.target])
        if isinstance(y, str):
            table = steps.apply(arrays.as_table(X))
            return table[y]
        table = Table((column_from_series(target, arrays.as_series(y)),))
        for step in steps.steps:
            table = applied(table, step) if isinstance(step, Merge) and step.name == target else table
        return table[target]

    def _query_text(self, name: str, value: object) -> str:
        written = self._model.format_of(self._model.known_names.get(name) or name)
        return written.exact_text(cell_text(value)) if isinstance(value, Real) else cell_text(value)

    def _settings(self, table: Table) -> Settings:
        if not isinstance(self.columns, Mapping | None):
            raise NbguiError("columns takes a kind by column name, such as {'age': 'gaussian'}.")
        kinds = (self.columns or {}).items()
        steps = tuple(step_of(each, cell_text) for each in self.steps or ())
        index = NameIndex([*table.names, *derived_names(steps)])
        group = None if self.group is None else index.require(column_name(self.group))
        specs = {index.require(column_name(name)): parse_spec(str(kind)) for name, kind in kinds}
        priors: Any = self.priors
        if isinstance(priors, Mapping | pd.Series):
            priors = {cell_text(label): prior for label, prior in priors.items()}
        settings = Settings(specs, self.alpha, self.variance, priors, self.tune, m=self.m, rule=self._rule())
        joins = tuple(tuple(map(column_name, join)) for join in self.joins or ())
        tune = settings.tune or bool(self.link or joins)
        return replace(settings, steps=steps, group=group, tune=tune, link=self.link, joins=joins)

    def _rule(self) -> DecisionRule:
        costs, threshold = ({} if given is None else given for given in (self.costs, self.threshold))
        if not isinstance(costs, Mapping) or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in costs):
            raise NbguiError("costs takes a cost by (true, predicted) class, such as {('bad', 'good'): 10}.")
        if not isinstance(threshold, Mapping) or len(threshold) > 1:
            raise NbguiError("threshold takes one class with its probability, such as {'bad': 0.2}.")
        return DecisionRule(
            tuple(Cost(cell_text(true), cell_text(predicted), cost) for (true, predicted), cost in costs.items()),
            next((Threshold(cell_text(name), least) for name, least in threshold.items()), None),
            self.review_below,
        )

    def _adopt(self, project: Project, values: np.ndarray) -> Self:
        """``values`` are the model's classes as the caller knows them."""
        self._project, self._values = project, values
        order = arrays.sorting(values)
        self._order = order if (np.diff(order) < 0).any() else slice(None)  # a slice spares a copy of every result
        self.classes_ = values[order]
        return self

    def _require_fitted(self) -> None:
        if not hasattr(self, "_project"):
            raise NbguiError("This NaiveBayes has not learned anything yet. Call fit(X, y) first.")

    @property
    def _model(self) -> Model:
        self._require_fitted()
        assert self._project.model is not None
        return self._project.model

    def _posterior(self, X: Any) -> Posterior:
        model, signature = self._model, self._project.signature
        if signature is None and not isinstance(X, pd.DataFrame):
            raise NbguiError("This project does not record the order of its columns. Pass a DataFrame with names.")
        predictions = prediction.predict(model, arrays.as_table(X, signature.features if signature else None))
        if predictions.absent:
            _log.warning(f"X lacks {names(predictions.absent, 20)}, so every row is scored without.")
        for doubt in predictions.doubts():
            _log.warning(doubt)
        return predictions.posterior


def _with_classes(features: Table, X: Any, y: Any) -> tuple[tuple[Column, ...], str]:
    """The columns to learn from, which end in ``y``, and its name."""
    answers = arrays.as_series(y)
    arrays.check_lengths(len(features), len(answers))
    name = cell_text(answers.name).strip() or "class"
    # Where X holds the target too, it must not be learned from.
    repeated = name in features.names and isinstance(X, pd.DataFrame) and answers.equals(X.get(answers.name))
    inputs = [column for column in features.columns if not (repeated and column.name == name)]
    target = column_from_series(distinct_names([*(column.name for column in inputs), name])[-1], answers)
    return (*inputs, target), target.name


def load(path: str | os.PathLike[str]) -> NaiveBayes:
    """The fitted model in a project, whether Python, the command line or the window saved it."""
    project = load_project(Path(path)).trained()
    state, model = project.state, project.model
    assert model is not None
    if project.signature is None and state.table is not None:
        features = tuple(name for name in state.table.names if name != model.target)
        project = replace(project, signature=Signature(features, None))
    settings = state.settings
    kinds = {name: str(spec) for name, spec in settings.columns.items()}
    if project.signature and model.frequency not in project.signature.features:
        kinds.pop(model.frequency, None)  # it was sample_weight, and is no column of X
    columns = kinds or None
    estimator = NaiveBayes(
        columns,
        alpha=settings.alpha,
        m=settings.m,
        variance=settings.variance,
        priors=settings.priors,
        tune=settings.tune,
        **optional_arguments(settings),
    )
    class_type = project.signature.class_type if project.signature else None
    return estimator._adopt(project, arrays.typed_classes(model.classes, class_type))


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    missing: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read a table as the window does. Each None is guessed; notes go to the logger "nbgui"."""
    reading = read_file(Path(path), ImportOptions(encoding, separator, decimal, header_row, sheet, missing))  # type: ignore[arg-type]
    for note in reading.notes:
        _log.warning(note)
    return frame_from_table(reading.table)

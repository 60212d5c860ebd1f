"""Learning from rows that come in parts and are not kept, for the kinds whose sums merge."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.data.cells import natural_order
from nbgui.engine.fitting import assemble
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.categorical import LevelIndex
from nbgui.engine.likelihoods.common.base import SufficientStatistics, Training, among_classes
from nbgui.engine.model import Model
from nbgui.engine.problem import Problem, TermSpec
from nbgui.errors import NbguiError
from nbgui.wording import listed, quoted


def require_merging(problem: Problem) -> None:
    """Raise ``NbguiError`` unless the problem's settings and all its kinds can be learned in parts."""
    if problem.settings.tune or problem.settings.automatic:
        raise NbguiError("Tuning and linking need all rows at once. Use fit, or leave out tune, link and joins.")
    if problem.settings.most_columns is not None:
        raise NbguiError("most_columns needs all rows at once to choose the columns. Use fit.")
    if problem.settings.drop_lone:
        raise NbguiError("drop_lone needs all rows at once, since a later part may repeat a value. Use fit.")
    odd = [f"{spec} of {quoted(name)}" for name, spec in problem.used.items() if spec.statistics() is None]
    if odd:
        kinds = [kind for kind, spec in KINDS.items() if spec.statistics() is not None]
        raise NbguiError(
            f"partial_fit cannot learn in parts: {listed(odd, 10)}. Use fit, or one of the kinds {listed(kinds, 50)}."
        )


def _statistics_of(term: TermSpec, training: Training) -> SufficientStatistics:
    """Sum up one part's rows for one term."""
    statistics = term.spec.statistics()
    assert statistics is not None
    return statistics.of(term.spec, term.columns, training)


@dataclass(frozen=True, eq=False)
class RunningSums:
    """The sufficient statistics of all parts so far. Every part must have the same terms, in the same order."""

    classes: tuple[str, ...] = ()
    class_counts: np.ndarray | None = None
    terms: tuple[SufficientStatistics, ...] = ()

    def among_all_classes(self, part: Problem) -> Problem:
        """Return a part with its labels renumbered among its own classes and those seen so far."""
        index = LevelIndex(self.classes)
        spelled = [name if (known := index.find(name)) < 0 else self.classes[known] for name in part.classes]
        classes = tuple(sorted({*self.classes, *spelled}, key=natural_order))
        labels = np.array([*map(classes.index, spelled)], dtype=np.intp)[part.training.labels]
        training = replace(part.training, labels=labels, classes=len(classes), is_part=True)
        return replace(part, classes=classes, training=training)

    def plus(self, part: Problem) -> "RunningSums":
        """Return the sums with one more part of the rows added."""
        part = self.among_all_classes(part)
        require_merging(part)
        counts = part.training.class_counts
        terms = [_statistics_of(term, part.training) for term in part.fitted_terms]
        if self.class_counts is not None:
            places = np.array([*map(part.classes.index, self.classes)], dtype=int)
            counts = counts + among_classes(self.class_counts, places, len(counts))
            terms = [new.plus(old, places) for new, old in zip(terms, self.terms, strict=True)]
        return RunningSums(part.classes, counts, tuple(terms))

    def for_sharing(self) -> "RunningSums":
        """Return the sums with no training row's number in them."""
        return replace(self, terms=tuple(each.for_sharing() for each in self.terms))

    def model(self, last: Problem) -> Model:
        """Build the model of all parts so far, with the terms and settings of the ``last`` one."""
        last = self.among_all_classes(last)
        sums = iter(self.terms)
        training = replace(last.training, rows=None, groups=None)
        fitted = [None if t.spec.reads == "nothing" else next(sums).fitted(t.spec, training) for t in last.terms]
        assert self.class_counts is not None
        return assemble(last, fitted, self.class_counts)

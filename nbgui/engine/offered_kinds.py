"""The kinds that columns can take, to offer in the place of all kinds."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nbgui.data.column import Column
from nbgui.data.infer.kinds import profile
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.common.base import Spec
from nbgui.engine.likelihoods.common.numeric import NOT_NEGATIVE, NumericSpec, Support

_USUAL = ("categorical", "gaussian", "text", "auto", "binned", "ignore")
_fitting: WeakKeyDictionary[Column, frozenset[str]] = WeakKeyDictionary()


class KindOffer(NamedTuple):
    usual: list[Spec]
    rare: list[Spec]


def offered_kinds(columns: Sequence[Column], current: str | None = None) -> KindOffer:
    """Return the kinds that fit all of the columns. The current kind is always among the usual ones."""
    fitting = set(KINDS).intersection(*map(_fitting_kinds, columns))
    usual = {*fitting.intersection(_USUAL), current}
    if all(profile(column).numeric for column in columns):
        usual -= {"text"} - {current}
    return KindOffer(
        [spec for kind, spec in KINDS.items() if kind in usual],
        [spec for kind, spec in KINDS.items() if kind in fitting - usual],
    )


def _fitting_kinds(column: Column) -> frozenset[str]:
    """Return the names of the column types that can take this column's values."""
    if column not in _fitting:
        found = profile(column)
        numbers = column.numbers[np.isfinite(column.numbers)] if found.numeric else np.empty(0)
        is_blank = found.distinct == 0
        takes_numbers = found.numeric or is_blank
        kinds = {"categorical", "ignore"}
        if takes_numbers:
            of_numbers = (spec for spec in KINDS.values() if spec.reads == "numbers" or spec.kind == "frequency")
            kinds |= {spec.kind for spec in of_numbers if _takes(spec, numbers)}
        if not found.numeric:
            kinds |= {"text", "choices"}
        if found.distinct <= 2:
            kinds.add("bernoulli")
        _fitting[column] = frozenset(kinds)
    return _fitting[column]


def _takes(spec: Spec, numbers: np.ndarray) -> bool:
    """Tell whether all these numbers lie in the support of a column type."""
    support: Support | None = None
    if isinstance(spec, NumericSpec):
        support = spec.support()
    elif spec.kind in ("counts", "frequency"):
        support = NOT_NEGATIVE
    return support is None or bool(support.holds(numbers).all())

"""A column's guessed kind, with its options."""

from weakref import WeakKeyDictionary

from nbgui.data.column import Column
from nbgui.data.infer.kinds import guess_kind
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.common.base import Spec
from nbgui.engine.sampling import sample_rows
from nbgui.engine.text.languages import language_of

_TEXTS_READ = 300
_specs: WeakKeyDictionary[Column, Spec] = WeakKeyDictionary()


def guessed_spec(column: Column) -> Spec:
    """Guess a column's kind with its options. The guess is cached while the column lives."""
    if column not in _specs:
        spec = KINDS[guess_kind(column)]
        if spec.kind == "binned":
            spec = spec.with_options(method="mdl")
        elif spec.kind == "text":
            spec = text_spec(column)
        _specs[column] = spec
    return _specs[column]


def text_spec(column: Column) -> Spec:
    """Return the kind for texts, with the stop words of the language that the column seems to be in."""
    texts = map(column.text, sample_rows(len(column), _TEXTS_READ).tolist())
    return KINDS["text"].with_options(stopwords=language_of(texts)).as_guess()


def guess_as_feature(column: Column) -> Spec:
    """Guess the kind of a column that looks like frequencies or a copy of the target as an ordinary feature."""
    return guessed_spec(column.with_info(role=None))

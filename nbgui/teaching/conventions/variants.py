"""The settings under which someone else may have worked the same exercise."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.settings import Settings
from nbgui.engine.smoothing import Smoothing
from nbgui.teaching.conventions.presets import PRESETS, ToolPreset, preset_of
from nbgui.teaching.conventions.scope import Scope

# How far-fetched a change is. The usual ones cost 1.
_SMOOTHINGS = {
    Smoothing(0.0): 1.0,
    Smoothing(1.0): 1.0,
    **{Smoothing(1.0, m): 1.5 for m in (3.0, 1.0, 2.0)},
    Smoothing(0.5): 1.5,
    **{Smoothing(alpha): 2.0 for alpha in (2.0, 0.1)},
    **{Smoothing(1.0, m): 2.0 for m in (4.0, 5.0, 10.0)},
}
_PRESET_COST = 1.2  # a tool's defaults are one change, however many settings they touch
_PRIORS = {
    None: "take the priors from the table",
    "smoothed": "smooth the priors too",
    "equal": "leave the prior out, or take equal priors",
}
_VECTORS = {
    "counts": ("count every word (multinomial)", 1.0),
    "onehot": ("take words as present or absent (Bernoulli)", 1.0),
    "binary": ("count a word once a text (binary multinomial)", 1.5),
}


@dataclass(frozen=True)
class Departure:
    """One convention that differs from the present ones."""

    words: str
    cost: float = 1.0
    settings: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)  # of every text column
    kinds: Mapping[str, str] = field(default_factory=dict)  # by column


@dataclass(frozen=True)
class Variant:
    settings: Settings
    changes: tuple[str, ...]
    cost: float
    tool: str = ""  # whose defaults these are
    as_tool: bool = False  # that tool would also print the same figures


def variants(settings: Settings, scope: Scope) -> list[Variant]:
    """The present settings, then all others from the simplest on. No book tunes its model."""
    choices = (_smoothings, _priors, _variances, _vectors, _stop_words, _counted_columns)
    untuned = [Departure("do not tune", 0.5, {"tune": False})] if settings.tune and scope.retrains else []
    found = [_variant(settings, scope, [])]
    for picked in product(*([None, *each(settings, scope)] for each in choices)):
        if departures := [*untuned, *filter(None, picked)]:
            found.append(_variant(settings, scope, departures))
    return sorted(found, key=lambda variant: variant.cost)


def _variant(settings: Settings, scope: Scope, departures: list[Departure]) -> Variant:
    options = {name: value for each in departures for name, value in each.options.items()}
    kinds = {name: parse_spec(kind) for each in departures for name, kind in each.kinds.items()}
    settings = replace(settings, **{name: value for each in departures for name, value in each.settings.items()})
    texts = scope.texts_with(**options)
    settings = settings.with_columns(texts | kinds)
    changes, cost = tuple(each.words for each in departures), sum(each.cost for each in departures)
    after = replace(scope, texts=scope.texts | texts, kinds=scope.kinds | texts | kinds)
    preset = PRESETS.get(preset_of(settings, after) or "")
    if isinstance(preset, ToolPreset):
        beyond = sum(each.cost for each in departures if each.kinds or "vectors" in each.options)
        return Variant(settings, changes, min(cost, _PRESET_COST + beyond), preset.tool, preset.agrees(after))
    return Variant(settings, changes, cost)


def _smoothings(settings: Settings, scope: Scope) -> Iterator[Departure]:
    now = settings.smoothing
    for other, cost in _SMOOTHINGS.items() if scope.smoothing else ():
        if other.m is not None and other.m != now.m:
            yield Departure(f"use the m-estimate with {other}", cost, {"m": other.m})
        elif other.m is None and other != now:
            words = f"add {other} to every count" if other.alpha else "use plain fractions, without smoothing"
            yield Departure(words + " (Laplace)" * (other.alpha == 1), cost, other._asdict())


def _priors(settings: Settings, scope: Scope) -> Iterator[Departure]:
    for rule, words in _PRIORS.items() if scope.retrains else ():
        if rule != settings.priors and (rule != "smoothed" or scope.counted_priors):
            yield Departure(words, settings={"priors": rule})


def _variances(settings: Settings, scope: Scope) -> Iterator[Departure]:
    if scope.variance:
        other, over = ("population", "n") if settings.variance == "sample" else ("sample", "n − 1")
        yield Departure(f"divide the variance by {over}", settings={"variance": other})


def _vectors(settings: Settings, scope: Scope) -> Iterator[Departure]:
    for vectors, (words, cost) in _VECTORS.items():
        if scope.texts_with(vectors=vectors):
            yield Departure(words, cost, options={"vectors": vectors})


def _stop_words(settings: Settings, scope: Scope) -> Iterator[Departure]:
    if scope.texts_with(stopwords="none"):
        yield Departure("keep the stop words", options={"stopwords": "none"})
    elif scope.texts:
        yield Departure("remove English stop words", options={"stopwords": "english"})


def _counted_columns(settings: Settings, scope: Scope) -> Iterator[Departure]:
    """Words may come already counted, one in each column."""
    for kind, other, vectors in (("counts", "bernoulli:threshold=0", "onehot"), ("bernoulli", "counts", "counts")):
        if len(columns := [name for name, spec in scope.kinds.items() if spec.kind == kind]) > 1:
            yield Departure(_VECTORS[vectors][0], kinds=dict.fromkeys(columns, other))

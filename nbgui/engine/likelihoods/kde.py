"""Kernel density estimation: a small bell curve on every training value."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from nbgui.engine.counting import Frequencies, distinct_counts, frequencies_of, quantiles
from nbgui.engine.expressions import (
    Expression,
    call,
)
from nbgui.engine.likelihoods.common.base import Training
from nbgui.engine.likelihoods.common.descriptions import (
    Curves,
    Description,
    Formula,
    Parameter,
    Slider,
    borrowed_caveats,
    caveats_for,
    tex,
)
from nbgui.engine.likelihoods.common.grid import on_a_grid
from nbgui.engine.likelihoods.common.kernels import Kernels
from nbgui.engine.likelihoods.common.moments import Moments
from nbgui.engine.likelihoods.common.numeric import LARGEST, NumericLikelihood, NumericSpec, Sample, Support
from nbgui.engine.likelihoods.common.options import Option, declare
from nbgui.wording import rounded

_NARROWEST = 1 / LARGEST
_ROUGH_FROM = 60  # distinct values


def _from(lower: float | None) -> Support | None:
    return (
        None
        if lower is None
        else Support(f"numbers from {rounded(lower)}", lambda x: x >= lower, lambda x: call(">=", x, lower), "kde")
    )


def silverman(values: np.ndarray, frequencies: Frequencies = None) -> float:
    low, high = quantiles(values, frequencies, np.array([0.25, 0.75]))
    one_class = Training(np.zeros(len(values), dtype=np.intp), 1, frequencies=frequencies)
    deviation = math.sqrt(Moments.of(Sample("", values, one_class, (0, 0))).variances("sample")[0])
    return 0.9 * min(deviation, float(high - low) / 1.34 or deviation) * one_class.cases**-0.2


@dataclass(frozen=True)
class Kde(NumericSpec):
    kind = "kde"
    title = "Kernel density"
    summary = "A smooth curve that follows the values themselves, whatever their shape."
    complexity = 70

    bandwidth: float | None = declare(
        Option(
            "Bandwidth",
            "The width of each small bell: wider is smoother.",
            "number",
            None,
            least=_NARROWEST,
            most=LARGEST,
        )
    )
    lower: float | None = declare(
        Option("Lower bound", "No value can lie below this, such as 0 for a price.", "number", None, blank="none")
    )

    def support(self) -> Support | None:
        return _from(self.lower)

    def fit_sample(self, sample: Sample) -> "FittedKde":
        values, labels, frequencies = sample.values, sample.training.labels, sample.training.frequencies
        everyone = np.argsort(values, kind="stable")
        grouped = everyone[np.argsort(labels[everyone], kind="stable")]
        own = np.split(grouped, np.bincount(labels, minlength=sample.training.classes).cumsum()[:-1])
        own = [rows if len(rows) else everyone for rows in own]
        if self.bandwidth is None:
            several = (Moments.of(sample).freedom > 0).tolist()
            spread = (rows if enough else everyone for rows, enough in zip(own, several, strict=True))
            widths = np.array([silverman(values[rows], frequencies_of(rows, frequencies)) for rows in spread])
            floor = max(sample.gap(matters_above=widths.min() * math.sqrt(12)) / math.sqrt(12), _NARROWEST)
        else:
            widths, floor = np.full(len(own), self.bandwidth), 0.0
        centres, weights = zip(
            *(distinct_counts(values[rows], frequencies_of(rows, frequencies)) for rows in own), strict=True
        )
        return FittedKde(
            (sample.name,),
            sample.span,
            sample.counts,
            centres=np.concatenate(centres),
            weights=np.concatenate(weights),
            bounds=np.cumsum([0, *map(len, centres)]),
            bandwidths=np.maximum(widths, floor),
            floored=widths < floor,
            automatic=self.bandwidth is None,
            lower=self.lower,
        )


@dataclass(frozen=True, eq=False)
class FittedKde(NumericLikelihood):
    discloses = "every training value"

    centres: np.ndarray  # every class's distinct values, one class after another
    weights: np.ndarray
    bounds: np.ndarray  # where each class starts in those, and where the last ends
    bandwidths: np.ndarray
    floored: np.ndarray
    automatic: bool
    lower: float | None

    def is_sound(self) -> bool:
        in_step = len(self.centres) == len(self.weights) == self.bounds[-1] and self.bounds[0] == 0
        amounts = np.concatenate([self.weights, self.bandwidths, np.diff(self.bounds)])
        return bool(in_step and np.isfinite(self.centres).all() and ((amounts > 0) & (amounts < np.inf)).all())

    def rough(self) -> "FittedKde":
        gridded = replace(self)
        vars(gridded)["_kernels"] = [replace(kernels, exact_up_to=_ROUGH_FROM) for kernels in self._kernels]
        return gridded

    @cached_property
    def _kernels(self) -> list[Kernels]:
        spans = zip(pairwise(self.bounds), self.bandwidths.tolist(), strict=True)
        return [Kernels(self.centres[start:end], self.weights[start:end], width) for (start, end), width in spans]

    def support(self) -> Support | None:
        return _from(self.lower)

    def log_density(self, values: np.ndarray) -> np.ndarray:
        log = np.array([kernels.log_density(values) for kernels in self._kernels])
        if self.lower is None:
            return log
        mirrored = 2 * self.lower - values
        for own, kernels in zip(log, self._kernels, strict=True):
            # Even if all values lay at the lowest, most mirror images would be too small to change the sum.
            ceiling = -(((kernels.centres[0] - mirrored) / kernels.bandwidth) ** 2) / 2 - math.log(kernels.bandwidth)
            matters = ceiling > own - 40
            own[matters] = np.logaddexp(own[matters], kernels.log_density(mirrored[matters]))
        return log

    def expression(self, x: Expression) -> Callable[[int], Expression]:
        # A node near every centre, so that no narrow peak is stepped over; then ever further out.
        step, reach = 2 * self.bandwidths.min(), self.bandwidths.max() * 4.0 ** np.arange(7)
        nodes = np.unique([*(np.round(self.centres / step) * step), *(self.span[0] - reach), *(self.span[1] + reach)])
        nodes = nodes if self.lower is None else np.append(self.lower, nodes[nodes > self.lower])
        return on_a_grid(self.column, self.log_density, nodes, x)

    def formula(self, value: float) -> Formula:
        def density(x: str, rows: str, width: str, bound: str) -> str:
            bells = rf"\varphi\left(\dfrac{{{x}-x_i}}{{{width}}}\right)"
            if self.lower is not None:
                bells = rf"\left[{bells}+\varphi\left(\dfrac{{{x}+x_i-2\cdot {bound}}}{{{width}}}\right)\right]"
            return rf"\dfrac{{1}}{{{rows}\cdot {width}}}\,\Sigma_i\,{bells}"

        def filled(label: int) -> str:
            kernels = self._kernels[label]
            return density(tex(value, 10), tex(kernels.weights.sum()), tex(kernels.bandwidth), tex(self.lower or 0))

        return Formula(density("x", "n", "h", "L"), filled, by_hand=False)

    def describe(self) -> Description:
        width, typical = self.span[1] - self.span[0], float(np.median(self.bandwidths))
        bound = () if self.lower is None else (self.lower, float(np.nextafter(self.lower, -np.inf)))
        return Description(
            Kde.title,
            parameters=(
                self.count_parameter(),
                Parameter("h", "Bandwidth: the σ of the bell φ on each value", self.bandwidths),
            ),
            curves=Curves(self.span, landmarks=(*bound, *self.centres[:: len(self.centres) // 300 + 1].tolist())),
            caveats=(
                *borrowed_caveats(self.counts == 0),
                *caveats_for(self.lone & self.automatic, "only one value, so the whole column's bandwidth is used"),
                *caveats_for(self.floored, "the values hardly vary, so the bandwidth is raised to the column's floor"),
            ),
            sliders=(Slider("bandwidth", min(width / 1000, typical), max(width / 2, typical), typical),),
        )

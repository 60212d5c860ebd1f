"""Sums of Gaussian kernels, in logs."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

EXACT_UP_TO = 2_000  # distinct values
_TERMS_AT_ONCE = 200_000
_NEGLIGIBLE = 40.0  # a kernel this many nats below the nearest cannot change a float

# The grid, in bandwidths. These hold its error in the log density near 1e-4.
_NODES = 24
_KERNEL_REACH = 9
_TRUSTED_REACH = 4
_MOST_NODES = 3_000_000
_ROUGH_NODES, _ROUGH_REACH = 6, 6


@dataclass(frozen=True, eq=False)
class Kernels:
    """One class's kernel density: a weighted Gaussian of one bandwidth at each centre."""

    centres: np.ndarray  # distinct and ascending
    weights: np.ndarray
    bandwidth: float

    def log_density(self, x: np.ndarray) -> np.ndarray:
        """Return the log density at each point: from a grid near many centres, and else by exact sums."""
        x, back = np.unique(x, return_inverse=True)
        after = np.searchsorted(self.centres, x).clip(0, len(self.centres) - 1)
        before = np.maximum(after - 1, 0)
        nearest = np.where(x - self.centres[before] < self.centres[after] - x, before, after)
        offsets = (x - self.centres[nearest]) / self.bandwidth
        log = np.full(len(x), -np.inf)
        exact = np.isfinite(offsets**2)
        if self._grid is not None:
            near = np.abs(offsets) <= _TRUSTED_REACH
            places, sums = self._grid
            first, shares = _cubic_weights(places[nearest[near]] + offsets[near] * _NODES)
            log[near] = np.log(sum(share * sums[first + step] for step, share in enumerate(shares)))
            exact &= ~near
        log[exact] = self._exact_log_sums(x[exact], nearest[exact], offsets[exact])
        return log[back] - math.log(self.weights.sum() * self.bandwidth * math.sqrt(2 * math.pi))

    def _exact_log_sums(self, x: np.ndarray, nearest: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Return the log of the kernels' sum at each point, taken against the nearest so that it cannot underflow."""
        reach = self.bandwidth * np.sqrt(
            offsets**2 + 2 * (_NEGLIGIBLE + math.log(self.weights.sum() / min(self.weights.min(), 1)))
        )
        starts = np.minimum(np.searchsorted(self.centres, x - reach), nearest)
        sizes = np.maximum(np.searchsorted(self.centres, x + reach, "right"), nearest + 1) - starts
        sums = np.empty(len(x))
        batches = np.flatnonzero(np.diff(np.cumsum(sizes) // _TERMS_AT_ONCE)) + 1
        for rows in np.split(np.arange(len(x)), batches) if len(x) else ():
            counts = sizes[rows]
            firsts = np.cumsum(counts) - counts
            kernels = np.arange(counts.sum()) + np.repeat(starts[rows] - firsts, counts)
            apart = (np.repeat(self.centres[nearest[rows]], counts) - self.centres[kernels]) / self.bandwidth
            falls = np.minimum(-apart * (apart / 2 + np.repeat(offsets[rows], counts)), 0)
            sums[rows] = np.add.reduceat(self.weights[kernels] * np.exp(falls), firsts)
        return np.log(sums) - offsets**2 / 2

    @cached_property
    def _grid(self) -> tuple[np.ndarray, np.ndarray] | None:
        """This holds each centre's place on a fine grid and the kernels' sum at its nodes, or None if sums are exact.

        Empty stretches are cut short, so that outliers and heavy tails cost no precision.
        """
        if len(self.centres) <= EXACT_UP_TO:
            return None
        longest = _KERNEL_REACH + _TRUSTED_REACH + 1
        steps = np.minimum(np.diff(self.centres) / self.bandwidth, longest)
        places = (longest + np.append(0, np.cumsum(steps))) * _NODES
        size = int(places[-1]) + longest * _NODES
        if size > _MOST_NODES:
            return None  # the kernels hardly overlap, so exact sums are short
        return places, _sums_on_grid(places, self.weights, size, _NODES, _KERNEL_REACH)


def rough_log_sums(
    centres: np.ndarray,
    weights: np.ndarray,
    labels: np.ndarray,
    bandwidths: np.ndarray,
    nearest: np.ndarray,
    x: np.ndarray,
) -> np.ndarray:
    """Return the logs of the sums of many classes' kernels, to about 0.02, from one coarse grid that they all share.

    The centres are sorted by their ``labels``, then by value, and ``bandwidths`` has one for each centre. Each point
    ``x`` comes with the index of the ``nearest`` centre of the class that scores it. Beyond the grid's trusted reach,
    the sum falls as that centre's kernel does.
    """
    longest = _ROUGH_REACH + _TRUSTED_REACH + 1
    steps = np.where(labels[1:] == labels[:-1], np.minimum(np.diff(centres) / bandwidths[1:], longest), longest)
    places = (longest + np.append(0, steps.cumsum())) * _ROUGH_NODES
    sums = _sums_on_grid(places, weights, int(places[-1]) + longest * _ROUGH_NODES, _ROUGH_NODES, _ROUGH_REACH)
    logs = np.log(np.maximum(sums, 1e-300))
    offsets = (x - centres[nearest]) / bandwidths[nearest]
    trusted = offsets.clip(-_TRUSTED_REACH, _TRUSTED_REACH)
    between = places[nearest] + trusted * _ROUGH_NODES
    nodes = between.astype(np.intp)
    return logs[nodes] + (between - nodes) * np.diff(logs)[nodes] - (offsets**2 - trusted**2) / 2


def _sums_on_grid(places: np.ndarray, weights: np.ndarray, size: int, nodes: int, reach: int) -> np.ndarray:
    """Return the kernels' sum at each node of a grid with so many ``nodes`` to a bandwidth."""
    first, shares = _cubic_weights(places)
    masses = np.sum([np.bincount(first + step, share * weights, size) for step, share in enumerate(shares)], axis=0)
    kernel = np.exp(-0.5 * (np.arange(-reach * nodes, reach * nodes + 1) / nodes) ** 2)
    # Not by FFT, whose rounding would swamp the small sums.
    return np.convolve(masses, kernel, "same")


def _cubic_weights(places: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
    """Return the first of the four nodes around each place, and their weights for Lagrange interpolation."""
    node = places.astype(np.intp)
    t = places - node
    outer = t * (t - 1) / 6
    inner = (t + 1) * (t - 2) / 2
    return node - 1, (-outer * (t - 2), inner * (t - 1), -inner * t, outer * (t + 1))

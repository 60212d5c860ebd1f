"""How many rows of a class a list can be expected to hold."""

import math
from typing import NamedTuple

import numpy as np

from nbgui.evaluation.held_out import HeldOutPredictions
from nbgui.evaluation.scoring import Share

_Z = 1.959964


class ListYield(NamedTuple):
    """Numbers of rows: the expected one, its 95% range, and that of as many rows picked at random."""

    expected: float
    low: float
    high: float
    at_random: float


def yield_from_probabilities(probabilities: np.ndarray, listed: np.ndarray) -> ListYield:
    """Add up the listed rows' probabilities. The range holds only if those are calibrated."""
    own = probabilities[listed]
    expected = float(own.sum())
    reach = _Z * math.sqrt(float((own * (1 - own)).sum()))
    at_random = len(own) * float(probabilities.mean())
    return ListYield(expected, max(expected - reach, 0), min(expected + reach, len(own)), at_random)


def hits_in_top(held_out: HeldOutPredictions, label: int, share: float) -> Share:
    """Count the class in the top ``share`` of the held-out rows. Rows that tie at the cut count in proportion."""
    weights = held_out.sample_weights.per_row(len(held_out))
    _, places = np.unique(-held_out.posterior.log_odds(label), return_inverse=True)
    cases = np.append(0, np.bincount(places, weights).cumsum())
    hits = np.append(0, np.bincount(places, weights * (held_out.truth == label)).cumsum())
    taken = share * float(cases[-1])
    return Share(float(np.interp(taken, cases, hits)), taken)


def hits_in_predicted(held_out: HeldOutPredictions, label: int) -> Share:
    """Count the class among the held-out rows that were predicted to have it."""
    predicted = held_out.winners == label
    weights = held_out.sample_weights
    return Share(weights.sum(predicted & (held_out.truth == label)), weights.sum(predicted))


def yield_from_test(held_out: HeldOutPredictions, label: int, hits: Share, length: int) -> ListYield:
    """Scale held-out ``hits`` to a list's length. The range allows for chance both in the test and in the list."""
    tested = hits.whole * (held_out.sample_weights.effective_size() or held_out.cases) / held_out.cases
    low, high = Share(hits.part, hits.whole, 1 / (1 / tested + 1 / length)).interval
    base_rate = Share.of(held_out.truth == label, held_out.sample_weights).value
    return ListYield(length * hits.value, length * low, length * high, length * base_rate)

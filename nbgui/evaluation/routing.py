"""Sending each row to its likeliest class, and the unsure rows to a person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.engine.decision.rule import DecisionRule
from nbgui.evaluation.metrics import Metrics
from nbgui.evaluation.scoring import Share


def is_routing(classes: Sequence[str], rule: DecisionRule) -> bool:
    """Tell whether there are several classes, of which none matters more than the others."""
    return len(classes) > 2 and not rule.costs and rule.threshold is None and rule.focus is None


@dataclass(frozen=True)
class RoutingPoint:
    """What one limit for review comes to on the held-out rows."""

    limit: float  # the least confidence that is routed; 0 routes every row
    routed: Share
    accuracy: Share  # of the routed rows


def routing_point(scores: Metrics, limit: float) -> RoutingPoint:
    weights = scores.held_out.sample_weights
    least = replace(scores.scoring.decider, review_below=limit).review_limit or 0
    routed = scores.held_out.posterior.probabilities.max(axis=1) >= least
    accuracy = Share.of(scores.scoring.right[routed], weights.take(routed))
    return RoutingPoint(limit, Share.of(routed, weights), accuracy)


def limit_for_share(scores: Metrics, share: float) -> float:
    """Return a round limit for review that routes this share of the cases, to within half a point if ties allow."""
    if share >= 0.995:
        return 0.0
    sureness = scores.held_out.posterior.probabilities.max(axis=1)
    cases = scores.held_out.sample_weights.per_row(len(sureness))
    reviewed = np.clip(1 - share + np.array([-0.005, 0, 0.005]), 0, 1)
    low, middle, high = np.quantile(sureness, reviewed, weights=cases, method="inverted_cdf").tolist()
    limits = (round(middle, digits) for digits in range(2, 10))
    return next((limit for limit in limits if low <= limit <= high), middle)

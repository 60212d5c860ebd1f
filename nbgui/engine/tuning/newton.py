"""Newton's method for the terms' weights, which must not fall below 0.

For fixed terms, the penalised log loss is that of a logistic regression, and so is convex in the weights. Around
the present weights it is about f + gᵀd + ½ dᵀHd, where d is the step, g the gradient and H the Hessian.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.engine.tuning.weights import PenalisedLoss
from nbgui.progress import Progress

_MOST_STEPS, _MOST_HALVINGS = 12, 8
_TOLERANCE = 0.05  # nats, over all rows
_JITTER = 1e-5  # keeps the Hessian positive definite, though its products are rounded to 32 bits


@dataclass(frozen=True, eq=False)
class Iterate:
    """One point of Newton's method: some weights, with the objective's value and derivatives there."""

    objective: PenalisedLoss
    weights: np.ndarray  # (terms,)
    loss: float  # without the penalty
    posteriors: np.ndarray  # (classes, rows)

    @classmethod
    def at(cls, objective: PenalisedLoss, weights: np.ndarray) -> "Iterate":
        """Evaluate the objective at these weights."""
        return cls(objective, weights, *objective.loss_and_posteriors(weights))

    @property
    def penalised_loss(self) -> float:
        return self.loss + self.objective.penalty(self.weights)

    @cached_property
    def _design_scale(self) -> np.ndarray:
        """This is the root of each class's and row's weight in the Hessian: of p, or of p(1 − p) for two classes."""
        shares = self.posteriors if len(self.posteriors) > 2 else self.posteriors.prod(axis=0)
        return np.sqrt(self.objective.sample_weights.weigh(shares)).astype(np.float32)

    def design_of(self, terms: np.ndarray) -> np.ndarray:
        """Centre and scale (terms, classes, rows) scores into a matrix Z, such that ZZᵀ is the log loss's Hessian."""
        if len(self.posteriors) == 2:  # only their difference counts, which halves the work
            centred = terms[:, 0] - terms[:, 1]
        else:
            centred = terms - np.einsum("tcr,cr->tr", terms, self.posteriors)[:, None]
        centred *= self._design_scale
        return centred.reshape(len(terms), -1)

    @cached_property
    def design(self) -> np.ndarray:
        """This is the matrix Z of the objective's own terms, with a row for each."""
        return self.design_of(self.objective.terms)

    @cached_property
    def hessian(self) -> np.ndarray:
        """This is the (terms, terms) Hessian of the penalised loss."""
        loss_hessian = (self.design @ self.design.T).astype(float)
        return loss_hessian + np.diag(self.objective.ridge_strengths + _JITTER * loss_hessian.diagonal())

    @cached_property
    def whitened_design(self) -> np.ndarray:
        """This is L⁻¹Z for the terms with a weight above 0, where LLᵀ is their Hessian.

        Projecting a new term's design on it gives the part of that term which these could supply by other weights.
        """
        return self._whitening @ self.design[self.weights > 0]

    @cached_property
    def whitened_gradient(self) -> np.ndarray:
        """This is L⁻¹g for the same terms, which is 0 at the minimum."""
        return self._whitening @ self.objective.gradient(self.weights, self.posteriors)[self.weights > 0]

    @cached_property
    def _whitening(self) -> np.ndarray:
        """This is L⁻¹, where LLᵀ is the Hessian of the terms with a weight above 0."""
        active = self.weights > 0
        return np.linalg.inv(np.linalg.cholesky(self.hessian[np.ix_(active, active)])).astype(np.float32)

    def minimised(self, progress: Progress) -> "Iterate":
        """Take damped Newton steps from here until the penalised loss hardly falls, and return the last point."""
        current = self
        for _ in range(_MOST_STEPS):
            progress.report(0)
            previous = current
            current = previous._line_search(previous._newton_step())
            if previous.penalised_loss - current.penalised_loss < _TOLERANCE:
                break
        return current

    def _newton_step(self) -> np.ndarray:
        """Return the step d that minimises gᵀd + ½ dᵀHd while all weights stay at 0 or more."""
        from scipy.optimize import nnls

        gradient = self.objective.gradient(self.weights, self.posteriors)
        cholesky = np.linalg.cholesky(self.hessian)
        # With H = LLᵀ, the new weights v are the non-negative least squares solution of Lᵀv = Lᵀw − L⁻¹g.
        right_side = cholesky.T @ self.weights - np.linalg.solve(cholesky, gradient)
        new_weights, _ = nnls(cholesky.T, right_side, maxiter=100 * len(gradient))
        return new_weights - self.weights

    def _line_search(self, step: np.ndarray) -> "Iterate":
        """Halve the step until it does not raise the penalised loss, and take it. Stay here if it always does."""
        for halvings in range(_MOST_HALVINGS):
            moved = Iterate.at(self.objective, self.weights + step / 2**halvings)
            if moved.penalised_loss <= self.penalised_loss:
                return moved
        return self

    def on_rows(self, rows: np.ndarray) -> "Iterate":
        """Return the same weights under the loss of only some rows."""
        return Iterate.at(self.objective.on_rows(rows), self.weights)

    def with_added(self, terms: np.ndarray) -> "Iterate":
        """Append (terms, classes, rows) scores at a weight of 0, which leaves the loss as it is."""
        objective = self.objective.with_terms(np.concatenate([self.objective.terms, terms]))
        return Iterate(objective, np.pad(self.weights, (0, len(terms))), self.loss, self.posteriors)

    def with_only(self, kept: np.ndarray) -> "Iterate":
        """Drop the terms that the (terms,) mask does not keep. The others keep their weights."""
        if kept.all():
            return self
        return Iterate.at(self.objective.with_terms(self.objective.terms[kept]), self.weights[kept])

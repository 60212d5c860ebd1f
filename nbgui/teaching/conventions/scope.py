"""Which conventions make a difference to a model."""

from dataclasses import dataclass, field

from nbgui.engine.likelihoods import KINDS
from nbgui.engine.likelihoods.common.base import Spec
from nbgui.engine.model_types import ModelType
from nbgui.project.state import GivenState
from nbgui.project.trained import Trained


@dataclass(frozen=True)
class Scope:
    """Says which conventions can change a model's figures."""

    retrains: bool = False  # not so a project that was saved without its rows
    smoothing: bool = False
    counted_priors: bool = False  # so they can be smoothed
    tools: bool = False  # another program could have learned this model
    variance: bool = False
    texts: dict[str, Spec] = field(default_factory=dict)  # the columns whose words are counted
    kinds: dict[str, Spec] = field(default_factory=dict)  # all that are learned from rows

    @classmethod
    def of(cls, trained: Trained) -> "Scope":
        """Find which conventions can change this trained model's figures."""
        described = [(each, each.describe()) for each in trained.model.likelihoods]
        counted = [found.counts is not None and found.counts.counted for _, found in described]
        if isinstance(trained.state, GivenState):
            return cls(True, any(counted), trained.model.has_counts, tools=any(counted) and all(counted))
        if trained.problem is None:
            return cls()
        # Conventions are the textbook model's, which may have a Gaussian where tuning chose another kind.
        textbook = trained.problem.as_type(ModelType.TEXTBOOK) if trained.model.tuned else trained.problem
        kinds = textbook.used
        hides_gaussian = trained.model.tuned and KINDS["gaussian"] in kinds.values()
        return cls(
            retrains=True,
            smoothing=any(counted),
            counted_priors=True,
            tools=True,
            variance=hides_gaussian or any(found.curves and found.curves.is_gaussian for _, found in described),
            texts={each.column: kinds[each.column] for each, found in described if found.words and found.counts},
            kinds=kinds,
        )

    def texts_with(self, **options: str) -> dict[str, Spec]:
        """Return the specs of the text columns with these options set, for just the columns that they change."""
        changed = {name: spec.with_options(**options) for name, spec in self.texts.items()}
        return {name: spec for name, spec in changed.items() if spec != self.texts[name]}

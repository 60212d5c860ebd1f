"""Which conventions make a difference to a model."""

from dataclasses import dataclass

from nbgui.engine.likelihoods.common.base import Spec
from nbgui.project.trained import Trained


@dataclass(frozen=True)
class Scope:
    """A project that was saved without its rows cannot learn again, so none does."""

    smoothing: bool
    priors: bool
    variance: bool
    texts: dict[str, Spec]  # the columns whose words are counted
    kinds: dict[str, Spec]  # all that are in use

    @classmethod
    def of(cls, trained: Trained) -> "Scope":
        if trained.problem is None:
            return cls(False, False, False, {}, {})
        described, kinds = [(each, each.describe()) for each in trained.model.likelihoods], trained.problem.used
        return cls(
            any(found.counts is not None for _, found in described),
            True,
            any(found.curves and found.curves.is_gaussian for _, found in described),
            {each.column: kinds[each.column] for each, found in described if found.words and found.counts},
            kinds,
        )

    def texts_with(self, **options: str) -> dict[str, Spec]:
        """The text columns that these options would change."""
        changed = {name: spec.with_options(**options) for name, spec in self.texts.items()}
        return {name: spec for name, spec in changed.items() if spec != self.texts[name]}

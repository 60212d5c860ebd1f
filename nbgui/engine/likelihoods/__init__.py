"""One file or folder for each kind of column."""

from nbgui.engine.likelihoods.auto import Auto
from nbgui.engine.likelihoods.bernoulli import Bernoulli
from nbgui.engine.likelihoods.binned import Binned
from nbgui.engine.likelihoods.categorical import Categorical
from nbgui.engine.likelihoods.choices import Choices
from nbgui.engine.likelihoods.common.registry import KINDS, parse_spec, register
from nbgui.engine.likelihoods.counts import Counts
from nbgui.engine.likelihoods.exponential import Exponential
from nbgui.engine.likelihoods.frequency import Frequency
from nbgui.engine.likelihoods.gamma import Gamma
from nbgui.engine.likelihoods.gaussian import Gaussian
from nbgui.engine.likelihoods.ignore import Ignore
from nbgui.engine.likelihoods.kde import Kde
from nbgui.engine.likelihoods.negative_binomial import NegativeBinomial
from nbgui.engine.likelihoods.poisson import Poisson
from nbgui.engine.likelihoods.text.spec import Text

__all__ = ["KINDS", "parse_spec"]

register(
    Categorical(),
    Gaussian(),
    Text(),
    Choices(),
    Auto(),
    Kde(),
    Binned(),
    Exponential(),
    Gamma(),
    Poisson(),
    NegativeBinomial(),
    Bernoulli(),
    Counts(),
    Frequency(),
    Ignore(),
)

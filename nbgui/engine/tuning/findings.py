"""What tuning searched for and found, so that a fit to more rows need not search again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from nbgui.notes import Note

if TYPE_CHECKING:  # they load numpy, which the start page does without
    from nbgui.engine.likelihoods.join import Join
    from nbgui.engine.likelihoods.line import Line


class FoundKind(NamedTuple):
    """The kind or the text options that were picked for a column, as in its ``Likelihood``."""

    chosen: str  # blank if the column's own spec was kept
    remark: Note | None


class FoundLink(NamedTuple):
    """A linked term, with the names of its columns."""

    spec: "Join | Line"
    columns: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TuningFindings:
    """The kinds, text options and links of a tuned model, without anything that was counted or weighed."""

    kinds: Mapping[tuple[str, str], FoundKind] = field(default_factory=dict)  # by the column and its spec's text
    links: tuple[FoundLink, ...] = ()

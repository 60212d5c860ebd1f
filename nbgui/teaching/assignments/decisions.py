"""What a lecturer decides while marking. The key stores it, and the fields' names are the keys of that file.

No record is ever removed: one without a value takes an earlier one back. So two sets of decisions can be merged.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeVar

from nbgui.errors import NbguiError
from nbgui.messages import tr

TOTAL = 0  # in the place of a question's number
WHOLE = 0  # in the place of a box's number


class MarkPlace(NamedTuple):
    """What a mark is for: a student's total, one of their questions, or one box. All numbers count from 1."""

    number: int
    question: int = TOTAL
    box: int = WHOLE


@dataclass(frozen=True)
class GivenMark:
    """The lecturer's mark and comment on one piece of work. It counts only while that very work is handed in."""

    number: int
    question: int
    box: int
    fingerprint: str  # of the work
    value: float | None = None  # marks, or for a box the share of its marks
    comment: str = ""
    answer: str = ""  # the work as it read then, to show if it changes

    @property
    def place(self) -> MarkPlace:
        return MarkPlace(self.number, self.question, self.box)

    @property
    def subject(self) -> tuple[object, ...]:
        """This is what the decision is about: one answer in one place."""
        return self.place, self.fingerprint

    @property
    def is_blank(self) -> bool:
        return self.value is None and not self.comment


@dataclass(frozen=True)
class SlipRule:
    """The share of a box's marks that everybody gets for one slip in one kind of step, late hand-ins too."""

    question: int
    step: str  # the name of a StepKind
    slip: str  # the name of a Diagnosis
    typed: str  # where the slip has no name of its own, the text that stands for it
    value: float | None = None
    comment: str = ""

    @property
    def subject(self) -> tuple[object, ...]:
        """This is what the decision is about: one mistake in one step of a question."""
        return self.question, self.step, self.slip, self.typed


@dataclass(frozen=True)
class StepRule:
    """How each box of one kind of step in one question is weighted, and how far off it may be."""

    question: int
    step: str  # the name of a StepKind
    weight: float = 1.0
    tolerance: float = 0.0  # a share of the right value, beyond the rounding that is always allowed

    def __post_init__(self) -> None:
        """Refuse a negative weight or tolerance."""
        if self.weight < 0 or self.tolerance < 0:
            raise NbguiError(tr("A step's weight and tolerance cannot be negative."))

    @property
    def subject(self) -> tuple[object, ...]:
        """This is what the decision is about: one step of a question."""
        return self.question, self.step


T = TypeVar("T")
Record = TypeVar("Record", GivenMark, SlipRule, StepRule)


@dataclass(frozen=True)
class Decisions:
    """All of a lecturer's marks, comments and rules for one assignment, each kind with the latest last."""

    marks: tuple[GivenMark, ...] = ()
    slips: tuple[SlipRule, ...] = ()
    steps: tuple[StepRule, ...] = ()
    taken: tuple[str, ...] = ()  # fingerprints of edits to a workbook that have been taken in, each only once

    def __bool__(self) -> bool:
        return any((self.marks, self.slips, self.steps, self.taken))

    def updated(self, newer: "Decisions") -> "Decisions":
        """Return these decisions with the ``newer`` ones, which replace any on the same subject."""
        return Decisions(
            _updated(self.marks, newer.marks),
            _updated(self.slips, newer.slips),
            _updated(self.steps, newer.steps),
            tuple(dict.fromkeys((*self.taken, *newer.taken))),
        )

    def since(self, earlier: "Decisions") -> "Decisions":
        """Return the decisions that the ``earlier`` ones lack."""
        return Decisions(
            _without(self.marks, earlier.marks),
            _without(self.slips, earlier.slips),
            _without(self.steps, earlier.steps),
            _without(self.taken, earlier.taken),
        )


def _updated(records: Iterable[Record], newer: Iterable[Record]) -> tuple[Record, ...]:
    """Return the records followed by the newer ones, with only the last on each subject."""
    latest: dict[object, Record] = {}
    for record in chain(records, newer):
        latest.pop(record.subject, None)
        latest[record.subject] = record
    return tuple(latest.values())


def _without(records: Iterable[T], others: Iterable[T]) -> tuple[T, ...]:
    """Return the records that are not among ``others``, in their order."""
    known = set(others)
    return tuple(record for record in records if record not in known)

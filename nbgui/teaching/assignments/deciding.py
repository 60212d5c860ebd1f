"""Laying a lecturer's decisions over the computed marks of one student."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from nbgui.teaching.assignments.decisions import TOTAL, WHOLE, Decisions, GivenMark, MarkPlace, SlipRule, StepRule
from nbgui.teaching.assignments.grading import Box, GradedQuestion
from nbgui.teaching.practice.diagnoses import Diagnosis

NOT_HANDED_IN, UNKNOWN = "missing", "unknown"  # in the place of a fingerprint
# These tell nothing of what went wrong, so two such boxes have the same slip only if they hold the same text.
_NAMELESS = (Diagnosis.UNEXPLAINED, Diagnosis.NOT_A_NUMBER)
_LOST_TO_EARLIER_BOXES = (Diagnosis.UNFOUNDED, Diagnosis.GUESSED_VERDICT)


def fingerprint_of(questions: Iterable[tuple[float, Sequence[str]]]) -> str:
    """Identify answers, each with the marks that it is out of. Spacing is left out, as spreadsheets change it."""
    plain = [(float(marks), [" ".join(text.split()) for text in typed]) for marks, typed in questions]
    return "h" + hashlib.sha256(json.dumps(plain).encode()).hexdigest()[:16]


def fingerprint(questions: Sequence[GradedQuestion], place: MarkPlace) -> str:
    """Identify what a student handed in at one place. A student who is missing has no ``questions``."""
    if not questions:
        return NOT_HANDED_IN
    if place.box != WHOLE:  # its mark is a share, which holds whatever the question is out of
        return fingerprint_of([(1, [answer_at(questions, place)])])
    asked = questions if place.question == TOTAL else [questions[place.question - 1]]
    return fingerprint_of((each.solved.stored.marks, each.typed) for each in asked)


def answer_at(questions: Sequence[GradedQuestion], place: MarkPlace) -> str:
    """Return what a student typed into one box or question, and a blank for the total."""
    if not questions or place.question == TOTAL:
        return ""
    typed = questions[place.question - 1].typed
    return "; ".join(typed if place.box == WHOLE else typed[place.box - 1 : place.box])


def slip_in(question: int, box: Box) -> SlipRule | None:
    """Return a rule without a value that covers all who made this box's slip, or None if the box is right."""
    if box.slip is None:
        return None
    typed = "".join(box.typed.casefold().split()) if box.slip in _NAMELESS else ""
    return SlipRule(question, box.kind.name, box.slip.name, typed)


class DecisionIndex:
    """Decisions, arranged to be looked up for each box of a class."""

    def __init__(self, decisions: Decisions) -> None:
        self._marks = dict[MarkPlace, dict[str, GivenMark]]()
        for mark in decisions.marks:
            self._marks.setdefault(mark.place, {})[mark.fingerprint] = mark
        self._slips = {rule.subject: rule for rule in decisions.slips}
        self._steps = {rule.subject: rule for rule in decisions.steps}

    def mark_at(self, questions: Sequence[GradedQuestion], place: MarkPlace) -> GivenMark | None:
        """Return the mark that was given for the work that is now at this place, if any."""
        marks = self._marks.get(place)
        return marks.get(fingerprint(questions, place)) if marks else None

    def slip_rule(self, question: int, box: Box) -> SlipRule | None:
        """Return the rule for this box's slip, if any."""
        slip = slip_in(question, box) if self._slips else None
        return slip and self._slips.get(slip.subject)

    def step_rule(self, question: int, step: str) -> StepRule:
        """Return the rule for a kind of step, by its name, or the default rule."""
        return self._steps.get((question, step)) or StepRule(question, step)

    def applied(self, number: int, questions: Sequence[GradedQuestion]) -> list[GradedQuestion]:
        """Return one student's questions under these decisions, in place of any that were applied before."""
        found = []
        for at, question in enumerate(questions, 1):
            own = [self.mark_at(questions, MarkPlace(number, at, box + 1)) for box in range(len(question.boxes))]
            boxes = self._decided_boxes(question, at, own)
            mark = self.mark_at(questions, MarkPlace(number, at))
            given, comment = (mark.value, mark.comment) if mark else (None, "")
            found.append(replace(question, boxes=boxes, given=given, comment=comment))
        return found

    def _decided_boxes(self, question: GradedQuestion, number: int, own: Sequence[GivenMark | None]) -> list[Box]:
        """Return a question's boxes under these decisions. Later boxes may follow from one that was given marks."""
        accepted = frozenset[int]()
        while True:
            computed = zip(question.boxes_accepting(accepted), own, strict=True)
            boxes = [self._decided(box, number, mark) for box, mark in computed]
            credited = {at for at, box in enumerate(boxes) if box.credit and not box.earned}
            if credited <= accepted or not any(box.slip in _LOST_TO_EARLIER_BOXES for box in boxes):
                return boxes
            accepted |= credited

    def _decided(self, box: Box, question: int, own: GivenMark | None) -> Box:
        """Return a box under its own mark, else under the rule for its slip, else under its step's tolerance."""
        step = self.step_rule(question, box.kind.name)
        records = [each for each in (own, self.slip_rule(question, box)) if each]
        given = next((each.value for each in records if each.value is not None), None)
        comment = next((each.comment for each in records if each.comment), "")
        is_tolerated = not box.earned and step.tolerance > 0 and box.error <= step.tolerance * (1 + 1e-9)
        return box._replace(weight=step.weight, is_tolerated=is_tolerated, given=given, comment=comment)

"""One student's marks. A step that follows rightly from the student's own earlier numbers earns its mark."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from nbgui.errors import NbguiError
from nbgui.teaching.assignments.solving import SolvedQuestion, solve_task
from nbgui.teaching.assignments.tasks import Rows, Task
from nbgui.teaching.practice.answers import Answer, read_answer
from nbgui.teaching.practice.checking import Checker, agrees
from nbgui.teaching.practice.diagnoses import Diagnosis
from nbgui.teaching.practice.exercise import Step, StepKind
from nbgui.teaching.practice.slips import Rule

_FULL_DIGITS = 3  # from which a last digit that is one off is forgiven


class Box(NamedTuple):
    """One marked box: what was typed, the right working, whether it earned its mark, and any slip."""

    name: str
    kind: StepKind
    typed: str
    worked: str
    earned: bool
    slip: Diagnosis | None = None  # None if it is right
    advice: str = ""
    error: float = math.inf  # how far the number is from the right one, as a share of that
    # The rest is the lecturer's, from deciding.py.
    weight: float = 1.0
    is_tolerated: bool = False
    given: float | None = None  # the share of its marks
    comment: str = ""

    @property
    def credit(self) -> float:
        """Return the share of its marks that the box gets in the end."""
        return float(self.earned or self.is_tolerated) if self.given is None else self.given


@dataclass(frozen=True, eq=False)
class GradedQuestion:
    """One question with a student's typed answers and their marked boxes."""

    solved: SolvedQuestion
    typed: Sequence[str]
    boxes: Sequence[Box]  # none for a free answer
    given: float | None = None  # the lecturer's mark for the whole question
    comment: str = ""

    @property
    def score(self) -> float | None:
        """Return the lecturer's mark or else the boxes' sum, or None for a free answer that must still be read."""
        if self.given is not None:
            return self.given
        if not self.boxes:
            return None if self.typed[0].strip() else 0.0
        return round(self.marks_for(sum(box.weight * box.credit for box in self.boxes)), 2)

    def marks_for(self, weight: float) -> float:
        """Return the marks that boxes of this much weight are worth."""
        return self.solved.stored.marks * weight / (sum(box.weight for box in self.boxes) or 1)

    @property
    def is_free_answer(self) -> bool:
        """Tell whether the student wrote something that only the lecturer can mark."""
        return not self.boxes and bool(self.typed[0].strip())


def graded(task: Task, answers: Rows) -> list[GradedQuestion]:
    """Mark a student's typed answers to each question of a task. Missing answers count as blank."""
    found = []
    for at, question in enumerate(solve_task(task)):
        typed = question.padded(answers[at] if at < len(answers) else ())
        found.append(GradedQuestion(question, typed, marked_boxes(question, typed)))
    return found


def marked_boxes(question: SolvedQuestion, typed: Sequence[str]) -> list[Box]:
    """Mark each typed box of one question, then its verdict, carrying the student's own numbers forward."""
    checker = Checker()
    own = dict[Step, float]()
    boxes = []
    unrounded = dict[Step, float]()  # what the student's calculator held
    for step, text in zip(question.asked, typed, strict=False):
        inputs = [own.get(each, each.value) for each in step.inputs]
        held = [unrounded.get(each, each.value) for each in step.inputs]
        # What a blank box would have held, so that a slip carries across it.
        own[step] = step.value if step.rule is None else _apply_rule(step.rule, inputs)
        unrounded[step] = step.value if step.rule is None else _apply_rule(step.rule, held)
        box = Box(step.name, step.kind, text, step.worked, False, Diagnosis.BLANK)
        if text.strip():
            try:
                answer = read_answer(text)
            except NbguiError as error:
                box = box._replace(slip=Diagnosis.NOT_A_NUMBER, advice=str(error))
            else:
                box = _mark_number(box, question, step, answer, checker, inputs, held)
                slips = (_apply_rule(s.value, held) if callable(s.value) else s.value for s in question.slips(step))
                meant = (value for value in (unrounded[step], step.value, *slips) if _is_rounding_of(answer, value))
                box = box._replace(error=abs(answer.value / step.value - 1) if step.value else math.inf)
                own[step] = answer.value
                unrounded[step] = next(meant, answer.value)
        boxes.append(box)
    if question.exercise is not None:
        boxes.append(_mark_verdict(question, typed[-1], own, unrounded))
    return boxes


def _apply_rule(rule: Rule, inputs: Sequence[float]) -> float:
    """Return what a step's formula gives for these inputs, or NaN if it has no real value."""
    with suppress(ArithmeticError, ValueError):
        value = rule(inputs)
        if isinstance(value, float | int):  # a negative number's root is complex
            return float(value)
    return math.nan


def _is_rounding_of(answer: Answer, value: float) -> bool:
    """Tell whether the answer is ``value`` rounded, forgiving a last digit that is one off from three digits on."""
    lenient = answer._replace(slack=2 * answer.slack) if (answer.digits or 0) >= _FULL_DIGITS else answer
    return math.isfinite(value) and (agrees(lenient, [value]) or _only_lacks_zeros(answer, value))


def _only_lacks_zeros(answer: Answer, value: float) -> bool:
    """Tell whether the answer is ``value`` to three digits, even if trailing zeros are left off: 7 for 7.00."""
    return bool(answer.digits) and answer.value == float(f"{value:.{_FULL_DIGITS}g}")


def _mark_number(
    box: Box,
    question: SolvedQuestion,
    step: Step,
    answer: Answer,
    checker: Checker,
    inputs: list[float],
    held: list[float],
) -> Box:
    """Return the box marked for a typed number: right, carried forward from an earlier slip, or lost.

    ``inputs`` are the earlier numbers as the student typed them, and ``held`` as their calculator held them.
    """
    mark = checker.judge(step, answer, question.slips(step))
    nearly = mark.diagnosis is Diagnosis.LAST_DIGIT_OFF and (answer.digits or 0) >= _FULL_DIGITS
    if mark.settled or nearly or _only_lacks_zeros(answer, step.value):
        checker.own[step] = answer.value
        return box._replace(earned=True, slip=None, advice="")
    # A slip may round to a number that passes as right, and still move what is made from it.
    after_slip = any(
        each not in checker.own or not math.isclose(value, each.value)
        for each, value in zip(step.inputs, held, strict=True)
    )
    if step.rule is not None and after_slip:
        # A 0 would carry through with no work at all.
        carried = (_apply_rule(step.rule, inputs), _apply_rule(step.rule, held))
        if any(
            value > 0 and (_is_rounding_of(answer, value) or _is_within_one_percent(answer, value)) for value in carried
        ):
            return box._replace(earned=True, slip=Diagnosis.CARRIED_FORWARD, advice="")
        for slip in step.slips:
            if callable(slip.value) and _is_rounding_of(answer, _apply_rule(slip.value, inputs)):
                return box._replace(slip=slip.diagnosis, advice=slip.advice)
    return box._replace(slip=mark.diagnosis, advice=mark.text)


def _is_within_one_percent(answer: Answer, value: float) -> bool:
    """Tell whether an answer of three or more digits is within 1% of ``value``, as early rounding may leave it."""
    return (answer.digits or 0) >= _FULL_DIGITS and math.isclose(answer.value, value, rel_tol=0.01)


def _mark_verdict(question: SolvedQuestion, chosen: str, own: dict[Step, float], unrounded: dict[Step, float]) -> Box:
    """Mark the chosen class, which earns its mark if it is right or has the student's own highest posterior.

    Where the typed posteriors tie, the unrounded ones decide.
    """
    box = Box("The verdict", StepKind.VERDICT, chosen, question.verdict, chosen == question.verdict)
    if box.earned:
        return box
    shares = {
        name: (own[step], unrounded[step]) for name, step in zip(question.headings, question.lines[-1][1], strict=True)
    }
    if chosen in shares and all(shares[chosen] > share for name, share in shares.items() if name != chosen):
        return box._replace(earned=True, slip=Diagnosis.CARRIED_FORWARD)
    return box._replace(
        slip=Diagnosis.WRONG_VERDICT if chosen else Diagnosis.BLANK, advice="The highest posterior wins."
    )

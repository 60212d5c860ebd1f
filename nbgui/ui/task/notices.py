"""What a student is told about where their work is, and what they are asked to choose."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from nbgui.teaching.assignments.solving import SolvedQuestion
from nbgui.teaching.assignments.tasks import LONGEST_ANSWER, Rival
from nbgui.ui.shell.session import Session
from nbgui.ui.task.work import TaskWork
from nbgui.ui.widgets.notices import Fix, Message, Notices
from nbgui.wording import counted, quoted


class TaskNotices(Notices):
    def __init__(self, session: Session, work: TaskWork, questions: Sequence[SolvedQuestion]) -> None:
        super().__init__(3)
        self._work, self._questions = work, questions
        self._complaint, self._handed_in = "", ""
        self._no_copy = False
        self._about: object = None
        session.complained.connect(self._complain)
        work.recovery.failed.connect(self._miss_copy)
        work.handed_in.connect(self._confirm)
        work.changed.connect(self._follow)
        self._follow()

    def _complain(self, text: str) -> None:
        self._complaint = text
        self._follow()

    def _miss_copy(self) -> None:
        self._no_copy = True
        self._follow()

    def _confirm(self, path: Path) -> None:
        blanks = sum(not text.strip() for typed in self._work.last_handed_in or () for text in typed)
        empty = f" {counted(blanks, 'box is', 'boxes are')} still empty." * bool(blanks)
        self._handed_in = f"Saved {path.name} in {path.parent.name}. Now upload that file to your course.{empty}"
        self._complain("")

    def _follow(self) -> None:
        self._no_copy &= not self._work.recovery.is_current
        messages = [*self._warnings(), *self._news()]
        about = [each.text for each in messages], [len(each.fixes) for each in messages], self._work.task.rivals
        if about != self._about:  # or a button would be made anew under the pointer
            self._about = about
            self.say(messages)

    def _warnings(self) -> Iterator[Message]:
        work = self._work
        elsewhere = () if work.is_hand_in else (Fix("Keep it elsewhere…", work.move),)
        if self._complaint:
            yield Message(self._complaint, True, (Fix("Dismiss", partial(self._complain, "")),))
        if self._no_copy and (work.trouble or work.home is None):
            yield Message(f"Your work is not being kept. {work.trouble}", True, elsewhere)
        elif self._no_copy:
            yield Message("Your work is kept only in the task's file: your own folder cannot be written.", True)
        elif work.trouble:
            yield Message(f"Your work is kept only on this computer, under Start. {work.trouble}", True, elsewhere)
        if work.task.rivals:
            yield self._choice(work.task.rivals[0], len(work.task.rivals) - 1)

    def _choice(self, rival: Rival, more: int) -> Message:
        question, choose = self._questions[rival.question], partial(self._work.choose, rival)
        is_free, own = question.stored.kind == "free", self._work.task.answers[rival.question][rival.box]
        names = ["the answer"] if is_free else [*(step.name for step in question.asked), "the verdict"]
        text = (
            f"Question {rival.question + 1}, {names[rival.box]}, was filled in twice. "
            f"The box has {quoted(own)}, and another window or copy had {quoted(rival.text)}."
        )
        fixes = [Fix("Keep the box", lambda: choose(self._text_beside(rival)))]
        fixes.append(Fix("Take the other", partial(choose, rival.text)))
        if is_free and len(own) + len(rival.text) + 2 <= LONGEST_ANSWER:
            fixes.append(Fix("Keep both", lambda: choose(f"{self._text_beside(rival)}\n\n{rival.text}")))
        return Message(text + f" {counted(more, 'more follows', 'more follow')}." * bool(more), True, tuple(fixes))

    def _text_beside(self, rival: Rival) -> str:
        return self._work.task.answers[rival.question][rival.box]

    def _about_own_file(self) -> Message:
        work = self._work
        text = "Your work is kept on this computer. To go on with it on another, save a task file of your own."
        fixes = [Fix("Save my own file…", work.move)]
        if work.brought_back:
            text = f"Your work from {work.brought_back.copy.when} is back. It is kept only on this computer."
            fixes.append(Fix("Not mine: start blank", work.start_blank))
        return Message(text, False, tuple(fixes))

    def _about_return(self, when: str) -> str:
        return f"This task was blank, so the work typed on this computer on {when} is back."

    def _news(self) -> Iterator[Message]:
        work = self._work
        if self._handed_in and work.task.answers == work.last_handed_in:
            forget = (Fix("Remove the copy on this computer", work.forget),) if work.needs_copy else ()
            yield Message(self._handed_in, False, forget)
        elif self._handed_in:
            yield Message("You have changed your work since you handed it in. Hand it in again.")
        elif work.is_from_class_file and work.home is None:
            yield self._about_own_file()
        elif work.brought_back:
            text = self._about_return(work.brought_back.copy.when)
            yield Message(text, False, (Fix("Not mine: start blank", work.start_blank),))
        if work.offered:
            text = f"This computer has work on this task from {work.offered.copy.when} that is not in this file."
            yield Message(text, False, (Fix("Add it", work.take_offer), Fix("Leave it out", work.decline_offer)))

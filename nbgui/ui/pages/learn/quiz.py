"""The questions that end a lesson."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from nbgui.messages import tr
from nbgui.teaching.tutorial.lesson import QuizQuestion
from nbgui.ui.pages.learn.scrolling_body import bring_into_view
from nbgui.ui.widgets.basics import STRETCH, Item, button, column, label, row, set_style
from nbgui.ui.widgets.icons import set_icon
from nbgui.wording import joined_sentences


class Quiz(QWidget):
    passed = Signal()

    def __init__(self, questions: Sequence[QuizQuestion], answers: dict[int, int]) -> None:
        super().__init__()
        self._answers = answers
        self._open = set(range(len(questions)))
        parts: list[Item] = []
        for number, question in enumerate(questions):
            reply = label(" ", wrap=True)
            parts.append(label(question.text, "heading", wrap=True))
            for index, answer in enumerate(question.answers):
                choice = button(answer, lambda: None, "circle")
                choice.clicked.connect(partial(self._mark, number, question, index, choice, reply))
                choice.clicked.connect(partial(self._show_reply, reply))
                parts.append(row(choice, STRETCH))
                if answers.get(number) == index:
                    self._mark(number, question, index, choice, reply)
            parts += [reply, 14]
        self.setLayout(column(*parts, STRETCH, spacing=6, margin=6))

    def _show_reply(self, reply: QLabel, *_: bool) -> None:
        bring_into_view(reply, 6)

    def _mark(
        self, number: int, question: QuizQuestion, index: int, choice: QPushButton, reply: QLabel, *_: bool
    ) -> None:
        self._answers[number] = index
        right = index == question.right
        set_icon(choice, "check-circle-fill" if right else "x-circle", "good" if right else "warning")
        judgement = tr("Correct.") if right else tr("That is not correct.")
        reply.setText(joined_sentences([judgement, list(question.answers.values())[index]]))
        set_style(reply, "role", "good" if right else "warning")
        if right:
            self._open.discard(number)
            if not self._open:
                self.passed.emit()

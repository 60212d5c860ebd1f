"""What is asked where the right reading of a file cannot be known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nbgui.errors import NbguiError


@dataclass(frozen=True)
class Reply:
    """One answer to a question: the words on its button, and the import options that it sets."""

    title: str
    options: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)  # a tuple adds to its option's items


class OpenQuestion(NbguiError):
    """There is no result until the user answers.

    The window shows ``question`` and a button for each reply. The command line and Python refuse with the
    question and the ``advice``, which names the options.
    """

    def __init__(self, question: str, replies: Sequence[Reply], advice: str) -> None:
        super().__init__(question, tuple(replies), advice)
        self.question = question
        self.replies = tuple(replies)
        self.advice = advice

    def __str__(self) -> str:
        return f"{self.question} {self.advice}"

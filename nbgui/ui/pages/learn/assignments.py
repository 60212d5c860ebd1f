"""The way from the lessons to the lecturer's window."""

from functools import partial

from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.notices import EmptyState, Fix


class AssignmentsView(EmptyState):
    def __init__(self, session: Session) -> None:
        super().__init__()
        show = partial(session.view_wanted.emit, "lecturer")
        self.say(
            "student",
            "Assignments",
            "Lecturers set and mark work in a window of its own, which the Teach menu opens too.",
            Fix("Set", partial(show, "set")),
            Fix("Mark", partial(show, "mark")),
        )

"""A check of every step of the course. The known answers are worked by hand."""

from nbgui.teaching.tutorial.lessons import LESSONS
from nbgui.ui.self_test.lessons import open_step
from nbgui.ui.self_test.pilot import Pilot, expect

_FINDINGS = {
    ("bayes", "Counting"): "P(Yes) = 64.3%",
    ("bayes", "The bar"): "P(Yes | Sunny) = 40.0%",
    ("bayes", "Four numbers"): "from 64.3% to 40.0%",
    ("bayes", "Another prior"): "is 40.0%",
    ("bayes", "A medical test"): "P(ill | positive) is 15.4%",
    ("text", "Pairs"): "The pairs turn the verdict",
    ("naive", "Multiplying instead"): "0.01058 against 0.003429",
    ("training", "Testing"): "0.04114 against 0.007055",
    ("numbers", "Read it off"): "89.2%",
    ("underflow", "Comparing logs"): "−135 beats −153",
}


def every_step_of_every_lesson(pilot: Pilot) -> None:
    for key, lesson in LESSONS.items():
        for number, step in enumerate(lesson.steps, 1):
            view = open_step(pilot, key, step)
            expect(view.scene is None, False, f"whether {step} in {lesson.title} is blank")
            for plot in (view.stage.plot, view.stage.formula):
                expect(plot.isVisible() and plot.picture is None, False, f"whether a picture in {step} is blank")
                expect(plot.isVisible() and not plot.accessibleDescription(), False, f"whether one in {step} is mute")
            wanted = _FINDINGS.get((key, step), "")
            expect(wanted in view.scene.finding, True, f"whether {view.scene.finding!r} holds {wanted!r}")
            pilot.look(f"lesson-{key}-{number}")


CHECKS = (every_step_of_every_lesson,)

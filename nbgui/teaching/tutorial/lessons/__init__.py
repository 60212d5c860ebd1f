"""The ten lessons, in order. A new lesson is one file and one entry here."""

from nbgui.teaching.tutorial.lessons import (
    bayes,
    judging,
    linking,
    naive,
    numbers,
    shapes,
    text,
    training,
    underflow,
    zeros,
)

LESSONS = {
    each.LESSON.key: each.LESSON
    for each in (bayes, naive, training, zeros, numbers, shapes, text, underflow, judging, linking)
}

"""The two-hour lab that is shipped as a course. It is built from its source, so it cannot fall behind the format."""

import tomllib
from dataclasses import replace
from typing import Any

from nbgui.assets import resource
from nbgui.examples import examples
from nbgui.project.opening import open_example
from nbgui.teaching.courses.course import Course, CourseExample
from nbgui.teaching.courses.projects import packed_project
from nbgui.teaching.courses.sheet import LabSheet, SheetStep, StepQuestion, WorkbenchView


def lab_course() -> Course:
    """Build the lab's course from its source and the shipped examples."""
    source = tomllib.loads(resource("courses", "two-hour-lab.toml").read_text(encoding="utf-8"))
    shipped = {example.key: example for example in examples()}
    wanted = [shipped[key] for key in source["examples"]]
    views = {each.key: WorkbenchView(each.key, query=tuple(each.query.items())) for each in wanted}
    return Course(
        source["title"],
        tuple(CourseExample(each.title, each.key, each.summary) for each in wanted),
        {each.key: packed_project(open_example(each))[1] for each in wanted},
        sheets=tuple(
            LabSheet(sheet["title"], tuple(_step(step, views) for step in sheet["step"])) for sheet in source["sheet"]
        ),
    )


def _step(source: dict[str, Any], views: dict[str, WorkbenchView]) -> SheetStep:
    """Build a step that opens a lesson, or a page of an example."""
    if "lesson" in source:
        view = WorkbenchView(page="learn", tab=source["lesson"])
    else:
        view = replace(views[source["example"]], page=source["page"])
    question = None
    if "choices" in source:
        question = StepQuestion.choice(source["ask"], tuple(source["choices"]), source["right"])
    elif "ask" in source:
        question = StepQuestion.free(source["ask"])
    return SheetStep(source["text"].strip(), view, question)

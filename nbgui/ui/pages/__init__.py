"""The pages, one package each. They do not import each other, and each is loaded when it is first shown."""

from importlib import import_module
from typing import NamedTuple

from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.page import Page


class PageEntry(NamedTuple):
    title: str
    icon: str


PAGES = {
    "start": PageEntry("Start", "house"),
    "data": PageEntry("Data", "table"),
    "model": PageEntry("Model", "chart-bar"),
    "predict": PageEntry("Predict", "scales"),
    "explore": PageEntry("Explore", "compass"),
    "evaluate": PageEntry("Evaluate", "target"),
    "learn": PageEntry("Learn", "graduation-cap"),
}


def make_page(name: str, session: Session) -> Page:
    if name == "model" and session.given:
        return import_module(f"{__name__}.model.given.page").GivenPage(session)
    return getattr(import_module(f"{__name__}.{name}.page"), f"{PAGES[name].title}Page")(session)

"""Loads what the first table will need, while the user reads the first page.

PySide makes each of its classes on first use, and crashes if two threads do so at once. So a job loads only what knows
no Qt, and the window's own thread then imports the pages, which by then takes a moment each.
"""

from collections.abc import Sequence
from importlib import import_module

from PySide6.QtCore import QObject

from nbgui.progress import Progress
from nbgui.ui.shell.jobs import Jobs
from nbgui.ui.widgets.timers import call_later

_WITHOUT_QT = (
    "nbgui.project.opening",
    "pandas",
    "nbgui.reports.data_tables",
    "nbgui.reports.predictions",
    "nbgui.reports.slides",
    "nbgui.teaching.conventions.describing",
    "nbgui.figures.overview",
    "nbgui.reports.all_tables",
    "nbgui.reports.model_comparison",
    "nbgui.reports.tuning",
    "scipy.special",
)
PAGE_MODULES = tuple(f"nbgui.ui.pages.{name}.page" for name in ("data", "predict", "model", "evaluate"))
_PAUSE_MS = 20  # between two pages, so that the window can answer the user


def load_ahead(window: QObject, jobs: Jobs) -> None:
    jobs.start(window, "load ahead", _load_libraries, lambda _: _import_in_turn(window, PAGE_MODULES))


def _load_libraries(progress: Progress) -> None:
    """Import the heavy libraries and load the plots' fonts."""
    for name, _ in progress.each(_WITHOUT_QT):
        import_module(name)
    from nbgui.figures.sheet import Sheet, render

    render(lambda sheet: sheet.remark("0"), Sheet(40, 40))


def _import_in_turn(window: QObject, modules: Sequence[str]) -> None:
    first, *rest = modules
    import_module(first)
    if rest:
        call_later(window, lambda: _import_in_turn(window, rest), _PAUSE_MS)

"""The command line: argument parsing and printing."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

# These commands write documents for people. What the others print is read by programs, and stays English.
_IN_ANY_LANGUAGE = ("report", "export", "assign", "mark")


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    from nbgui.cli.exits import exit_status

    set_library_options()
    words = list(sys.argv[1:] if arguments is None else arguments)
    sys.exit(exit_status(lambda: _dispatch(words)))


def set_library_options() -> None:
    """Set the options that matplotlib, Arrow and OpenBLAS read from the environment when they are imported."""
    # matplotlib refuses to load with a backend that it lacks, such as a notebook's, or with settings it cannot read.
    os.environ.pop("MPLBACKEND", None)
    os.environ["MATPLOTLIBRC"] = os.devnull
    # Arrow's own allocator keeps what is freed to itself, where numpy cannot reuse it nor the window hand it back.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # An idle thread of OpenBLAS otherwise spins for a tenth of a second, on a core that other work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def _dispatch(words: list[str]) -> int:
    # The window must not wait for Click and numpy. No command's name has a dot.
    if not words or (len(words) == 1 and "." in words[0] and os.path.exists(words[0])):  # noqa: PTH110
        from nbgui.cli.window import open_window

        return open_window(*words)
    gc.set_threshold(50_000)  # at the usual 700, collecting is a tenth of the time of the imports
    atexit.register(gc.freeze)  # or Python's last collections add a tenth of a second
    if words[0] in _IN_ANY_LANGUAGE:
        from nbgui.catalogues import forced_language, speak

        speak(forced_language())
    from nbgui.cli.commands import run

    return run(words)

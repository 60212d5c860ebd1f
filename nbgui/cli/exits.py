"""How a run ends: every failure becomes a few words and an exit status."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from nbgui.errors import NbguiError

FAULT, MISTAKE, INTERRUPTED, BROKEN_PIPE = 1, 2, 130, 141


def exit_status(work: Callable[[], int]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a windowed build has neither
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return work()
    except NbguiError as error:
        return _fail(MISTAKE, f"Error: {error}")
    except MemoryError:
        return _fail(MISTAKE, "Error: There is not enough memory. Close other programs, or use fewer rows or columns.")
    except KeyboardInterrupt:
        return _fail(INTERRUPTED, "Stopped.")
    except BrokenPipeError:
        drop_output()
        return BROKEN_PIPE
    except Exception as error:
        return _fail(FAULT, _fault_text(error))


def drop_output() -> None:
    """Python flushes standard output once more as it ends, and would complain again."""
    with suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def _fault_text(error: Exception) -> str:
    from nbgui.faults import log_path, record_fault

    report = record_fault(error)
    text = f"nbgui met a fault of its own, which is not your mistake: {type(error).__name__}: {error}"
    with suppress(OSError, RuntimeError):
        if report in log_path().read_text(encoding="utf-8", errors="replace"):
            return f"{text}\nThe full report, to send with a bug report, is in {log_path()}"
    return f"{text}\n\n{report}"


def _fail(status: int, message: str) -> int:
    if sys.stderr is not None:
        with suppress(OSError):
            print(message, file=sys.stderr)
    return status

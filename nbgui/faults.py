"""Reports on unexpected faults, the log that keeps them, and a way to be heard without a console."""

import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

_LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib", "PySide6-Essentials")
_LARGEST_LOG = 1024**2
_STOP_SIGN, _IN_FRONT = 0x10, 0x10000


def log_path() -> Path:
    from platformdirs import user_log_path

    return user_log_path("nbgui", appauthor=False) / "faults.log"


def record_fault(error: BaseException) -> str:
    """A report to copy, with versions and the traceback. It is added to the log too, if that can be written."""
    report = "\n".join(
        [
            # Not imported: the package's front is above this layer.
            f"Naive Bayes Workbench {sys.modules['nbgui'].__version__}, {datetime.now():%Y-%m-%d %H:%M:%S}",
            f"Python {platform.python_version()} on {platform.platform()}",
            ", ".join(f"{name} {_version(name)}" for name in _LIBRARIES),
            "",
            "".join(traceback.format_exception(error)),
        ]
    )
    with suppress(OSError, RuntimeError):  # the latter where there is no home folder
        _append(report, log_path())
    return report


def windowed() -> bool:
    """Whether this is a Windows program without a console, whose printing nobody sees."""
    return sys.platform == "win32" and (sys.__stderr__ is None or Path(sys.executable).stem == "nbgui-window")


def alert(message: str) -> None:
    """Windows's own message box, which works where Qt does not."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Naive Bayes Workbench", _STOP_SIGN | _IN_FRONT)


def _version(name: str) -> str:
    from importlib import metadata  # late: every command imports this module

    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "unknown"


def _append(report: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size > _LARGEST_LOG:
        path.replace(path.with_suffix(".old.log"))
    with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
        log.write(f"{report}\n")

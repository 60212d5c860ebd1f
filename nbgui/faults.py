"""Reports on unexpected faults, and the log that keeps them."""

import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from importlib import metadata
from pathlib import Path

import platformdirs

_LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib", "PySide6-Essentials")
_LARGEST_LOG = 1024**2


def log_path() -> Path:
    return platformdirs.user_log_path("nbgui", appauthor=False) / "faults.log"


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


def _version(name: str) -> str:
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

"""Fits the bundle to the computer that it finds itself on."""

import ctypes
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import platformdirs

_LARGEST_LOG = 1024**2


def prepare() -> None:
    # A windowed program has neither, and libraries write to them unchecked.
    sys.stdout = sys.stdout or _nowhere()
    sys.stderr = sys.stderr or _log()
    if cache := _plot_cache():
        os.environ["MPLCONFIGDIR"] = str(cache)
    if sys.platform == "linux":
        bundle = Path(vars(sys)["_MEIPASS"])
        _restore_search_paths()
        _load_spare_libraries(bundle / "spare")
        if not Path("/etc/fonts/fonts.conf").exists():
            os.environ.setdefault("FONTCONFIG_FILE", str(bundle / "fonts.conf"))


def _nowhere() -> TextIO:
    return Path(os.devnull).open("w", encoding="utf-8")


def _log() -> TextIO:
    with suppress(OSError, RuntimeError):  # the latter where there is no home folder
        path = platformdirs.user_log_path("nbgui", appauthor=False, ensure_exists=True) / "messages.log"
        full = path.exists() and path.stat().st_size > _LARGEST_LOG
        return path.open("w" if full else "a", buffering=1, encoding="utf-8")
    return _nowhere()


def _plot_cache() -> Path | None:
    """A lasting folder for matplotlib's list of fonts, which takes seconds to make."""
    with suppress(OSError, RuntimeError):
        folder = platformdirs.user_cache_path("nbgui", appauthor=False) / "matplotlib"
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else 0
        folder = Path(tempfile.gettempdir(), f"nbgui-cache-{user}")
        folder.mkdir(mode=0o700, exist_ok=True)
        # Anyone can make that name first, and matplotlib reads settings from it.
        if folder.lstat().st_uid == user:
            return folder
    return None


def _load_spare_libraries(folder: Path) -> None:
    for path in folder.glob("*.so*"):
        for choice in (path.name, str(path)):  # the system's own comes first
            with suppress(OSError):
                ctypes.CDLL(choice)
                break


def _restore_search_paths() -> None:
    """A viewer that the window opens must load the system's libraries, not the bundle's.

    This process is not affected: the loader has read its search path already, and Qt has a built-in one.
    """
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    # So that the program's own worker processes set the search path up again.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

"""Where the build reads and writes."""

import platform
import sys
from pathlib import Path

from nbgui import __version__

ROOT = Path(__file__).parent.parent
SPEC = ROOT / "build_spec"
WORK = ROOT / "build"
LINUX, WINDOWS, MACOS = (sys.platform == name for name in ("linux", "win32", "darwin"))

_SYSTEM = "windows" if WINDOWS else "macos" if MACOS else sys.platform
_MACHINE = platform.machine().lower().replace("amd64", "x86_64")
NAME = f"nbgui-{__version__}-{_SYSTEM}-{_MACHINE}"
ARCHIVE = ROOT / "dist" / f"{NAME}.{'zip' if WINDOWS else 'tar.xz'}"
APP = "Naive Bayes Workbench.app"
# Inside the archive's one folder.
PROGRAM = "nbgui.exe" if WINDOWS else f"{APP}/Contents/MacOS/nbgui" if MACOS else "nbgui"


def installed(environment: Path, program: str) -> Path:
    """A program of a virtual environment."""
    return environment / "Scripts" / f"{program}.exe" if WINDOWS else environment / "bin" / program

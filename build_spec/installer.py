"""``python -m build_spec.installer``: packs the built Windows folder with NSIS, on Windows or Linux."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from build_spec.archive import check_size
from build_spec.places import INSTALLER, SPEC, TITLE, WINDOWS, WINDOWS_FOLDER
from nbgui import __version__


def main() -> None:
    if not WINDOWS_FOLDER.is_dir():
        sys.exit("There is no Windows build to pack. Run scripts/windows, or on Windows python -m build_spec.")
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual) or sys.exit("Install NSIS 3 first.")
    names = {
        "TITLE": TITLE,
        "VERSION": __version__,
        "FOLDER": WINDOWS_FOLDER,
        "ICON": WINDOWS_FOLDER.parent / "nbgui.ico",
        "PANEL": WINDOWS_FOLDER.parent / "nbgui.bmp",
        "NOTICE": SPEC / "licences" / "NSIS.txt",
        "OUTPUT": INSTALLER,
        "KILOBYTES": sum(path.stat().st_size for path in WINDOWS_FOLDER.rglob("*")) // 1024,
    }
    # Wine without its 32-bit half runs only a 64-bit installer, which Debian's NSIS can make and the official one not.
    target = "x86-unicode" if WINDOWS else "amd64-unicode"
    options = ["-V2", "-WX", f"-XTarget {target}", *(f"-D{name}={value}" for name, value in names.items())]
    print("Packing the installer", flush=True)
    subprocess.run([makensis, *options, SPEC / "installer.nsi"], check=True)
    check_size(INSTALLER, fast=False)


if __name__ == "__main__":
    main()

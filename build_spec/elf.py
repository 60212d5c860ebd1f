"""Reading and stripping Linux binaries, with binutils."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path


def needed(path: Path) -> list[str]:
    return re.findall(r"\(NEEDED\).*\[(.+)\]", _read("--dynamic", path))


def strip(folder: Path) -> None:
    for path in _binaries(folder):
        # strip can break a file whose search path was rewritten after linking, as wheels do to carry libraries.
        if path.parent.suffix != ".libs" and "$ORIGIN" not in _read("--dynamic", path):
            subprocess.run(["strip", "--strip-unneeded", str(path)], check=True)


def oldest_system(folder: Path) -> str:
    """The newest versions that any binary asks of the two libraries that always come from the system."""
    asked = "".join(_read("--version-info", path) for path in _binaries(folder) if path.parent.name != "spare")

    def newest(prefix: str) -> str:
        versions = re.findall(rf"Name: {prefix}_([\d.]+)", asked)
        return max(versions, key=lambda version: [int(part) for part in version.split(".")])

    return f"glibc {newest('GLIBC')} and libstdc++ with GLIBCXX_{newest('GLIBCXX')}"


def _binaries(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    yield path


def _read(option: str, path: Path) -> str:
    return subprocess.check_output(["readelf", "--wide", option, path], text=True, env=os.environ | {"LC_ALL": "C"})

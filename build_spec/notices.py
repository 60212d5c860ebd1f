"""Finds whose each bundled file is, and writes one licence file for each owner, as ``NAME VERSION.txt``."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from build_spec.contents import Entry
from build_spec.places import LINUX, ROOT, SPEC

_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]e|copying|notice)(?!.*\.pyc?$)")
_KEPT_HERE = SPEC / "licences"  # texts that their wheels lack
_QT = ("Qt", "LGPL-3", "GPL-3", "ICU")
_ADDED = {"PySide6_Essentials": _QT, "shiboken6": _QT, "QtAwesome": ("Phosphor",)}


def write_licences(entries: list[Entry], folder: Path) -> None:
    files = {Path(source).resolve() for _, source, _ in entries if Path(source).is_absolute()}
    # A module is copied from where PyInstaller compiled it, so only its name tells where it came from.
    packages = Path(sysconfig.get_path("purelib")).resolve()
    files |= {packages / name.removesuffix("c") for name, _, _ in entries if name.endswith(".pyc")}
    texts = {
        f"Python {platform.python_version()}": _python_licence(),
        "Inter font": _text(ROOT / "resources" / "fonts" / "Inter-LICENSE.txt"),
    }
    pins = _text(SPEC / "pins.txt")
    for package in metadata.distributions():
        if files & {Path(str(file.locate())).resolve() for file in package.files or ()}:
            # Other systems add a few small helpers of their own.
            if LINUX and f"{package.name}=={package.version}".lower() not in pins.lower():
                sys.exit(f"Add {package.name}=={package.version} to build_spec/pins.txt: it is in the bundle.")
            texts[f"{package.name} {package.version}"] = _package_licence(package)
    if LINUX:
        ours = (ROOT, Path(sys.prefix), Path(sysconfig.get_path("stdlib")))
        foreign = (file for file in files if not any(file.is_relative_to(place.resolve()) for place in ours))
        texts.update(_system_licences(file for file in foreign if not file.name.startswith("libpython")))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")


def _python_licence() -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return _text(next(path for place in places for path in place.glob("LICENSE.txt")))


def _package_licence(package: metadata.Distribution) -> str:
    paths = [_KEPT_HERE / f"{name}.txt" for name in _ADDED.get(package.name, ())]
    paths += [Path(str(file.locate())) for file in package.files or () if _LICENCE_FILE.search(file.as_posix())]
    if not paths:
        sys.exit(f"{package.name} has no licence file. Put one in build_spec/licences and name it in notices.py.")
    texts = [_text(path) for path in paths]
    if package.name == "simplemma":  # only its description credits the sources of the dictionaries
        texts.append(package.read_text("METADATA") or "")
    return _joined(texts)


def _system_licences(files: Iterable[Path]) -> Iterator[tuple[str, str]]:
    for file in files:
        # With /usr merged, the package may know the file by either path.
        found = _dpkg("--search", str(file), str(file).removeprefix("/usr"))
        owner = re.search(r"^(\S+): /", found, re.MULTILINE)
        if not owner:
            sys.exit(f"No Debian package holds {file}, so its licence is unknown.")
        fields = "${Package} ${source:Upstream-Version} ${source:Package}=${source:Version}"
        name, version, source = _dpkg("--show", f"--showformat={fields}", owner[1]).split()
        text = _text(Path("/usr/share/doc", name, "copyright"))
        cited = sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text)))
        origin = f"From {platform.freedesktop_os_release()['PRETTY_NAME']}, whose source package is {source}."
        yield f"{name} {version}", _joined([origin, text, *(_text(p) for p in map(Path, cited) if p.is_file())])


def _dpkg(*words: str) -> str:
    return subprocess.run(["dpkg-query", *words], capture_output=True, text=True, check=False).stdout


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def _joined(texts: Iterable[str]) -> str:
    return f"\n\n{'=' * 79}\n\n".join(dict.fromkeys(text.strip("\n") for text in texts)) + "\n"

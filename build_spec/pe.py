"""Reading and labelling Windows binaries."""

from pathlib import Path
from typing import Any

from packaging.version import Version
from PyInstaller.depend.bindepend import get_imports

from build_spec.contents import Entry
from build_spec.places import TITLE
from nbgui import __version__

_FIRST_LOADED = ("QtWidgets.pyd", "QtGui.pyd", "QtCore.pyd", "QtSvg.pyd", "Shiboken.pyd", "qwindows.dll")


def version_resource(program: str, description: str) -> Any:
    """What Explorer and the Task Manager show of a program."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*Version(__version__).release, 0)
    fields = {
        "ProductName": TITLE,
        "ProductVersion": __version__,
        "FileDescription": description,
        "FileVersion": __version__,
        "InternalName": program,
        "OriginalFilename": f"{program}.exe",
    }
    english_in_unicode = info.StringTable("040904B0", [info.StringStruct(*field) for field in fields.items()])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([english_in_unicode]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 0x4B0])])],
    )


def list_window_libraries(binaries: list[Entry], path: Path) -> None:
    """For ``nbgui.cli.dlls``: what the window needs to start, as ``./PATH`` in the bundle or a name in Windows."""
    bundled = {Path(name).name.lower(): (name, source) for name, source, _ in binaries}
    waiting = [name.lower() for name in _FIRST_LOADED]
    lines: dict[str, str] = {}
    while waiting:
        name = waiting.pop()
        if name in bundled and name not in lines:
            lines[name] = f"./{Path(bundled[name][0]).as_posix()}"
            waiting += [needed.lower() for needed, _ in get_imports(bundled[name][1])]
        lines.setdefault(name, name)
    path.write_text("\n".join(sorted(lines.values())), "utf-8")

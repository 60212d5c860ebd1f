"""The checks that only Windows has: the installer, and the windowed program's messages."""

import ctypes
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from build_spec.places import INSTALLER, TITLE
from nbgui import __version__

assert sys.platform == "win32"

import winreg  # noqa: E402

T = TypeVar("T")
_ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\nbgui"
_OPENER = r"Software\Classes\nbgui.Project\shell\open\command"
_SUFFIX = r"Software\Classes\.nbgui"
_OWN_MENU, _COMMON_MENU = 0x02, 0x17  # CSIDL_PROGRAMS and CSIDL_COMMON_PROGRAMS
_DIALOG, _MESSAGE_TEXT, _WM_GETTEXT, _WM_CLOSE = "#32770", 0xFFFF, 0x0D, 0x10
_IN_USE, _FOLDER_TAKEN = 32, 145
_PATIENCE = 300  # seconds


def check_messages(folder: Path) -> None:
    """Each failure must show a box that names its cause."""
    with _message_box(folder, folder / "first-steps.txt", folder / "nbgui.exe") as text:
        _expect("one file at a time" in text, f"given two files, it says so: {text}")
    for name in ("Qt6Gui.dll", "qwindows.dll"):
        library = next(folder.rglob(name))
        hidden = library.rename(library.with_suffix(".hidden"))
        with _message_box(folder) as text:
            _expect(name in text, f"lacking {name}, it says so: {text}")
        hidden.rename(library)
    print("The windowed program names what stops it.", flush=True)


def check_installer(scratch: Path, self_test: Callable[[Path], None]) -> None:
    if not INSTALLER.is_file():
        sys.exit(f"There is no {INSTALLER.name}. Run python -m build_spec.installer first.")
    if _value(winreg.HKEY_CURRENT_USER, _ENTRY, "DisplayName") or _value(
        winreg.HKEY_LOCAL_MACHINE, _ENTRY, "DisplayName"
    ):
        sys.exit(f"{TITLE} is installed here, and the check would replace it. Uninstall it first.")
    taken = scratch / "another program" / "_internal"
    taken.mkdir(parents=True)
    _expect(_install(taken.parent) == _FOLDER_TAKEN and taken.exists(), "another program's folder is left alone")

    folder = scratch / "Programmes de l'école"
    with _installed(folder, "", winreg.HKEY_CURRENT_USER, _OWN_MENU):
        self_test(folder / "nbgui.exe")
        with _message_box(folder, "absent.csv"):
            _expect(_install(folder) == _IN_USE, "a running program is not replaced")
        stale = folder / "_internal" / "from an older version"
        stale.touch()
        (folder / "mine.nbgui").touch()
        _expect(_install(folder) == 0 and not stale.exists(), "installing again clears the old libraries")
    _expect([path.name for path in folder.iterdir()] == ["mine.nbgui"], "uninstalling leaves just the user's file")

    if not ctypes.windll.shell32.IsUserAnAdmin():
        print("Warning: installing for all users needs an administrator, so it is not checked.", flush=True)
        return
    folder = scratch / "for all"
    with _installed(folder, "/ALLUSERS", winreg.HKEY_LOCAL_MACHINE, _COMMON_MENU):
        _expect(subprocess.call([folder / "nbgui.exe", "--version"]) == 0, "the program for all users runs")
    _wait_for(lambda: not folder.exists(), "uninstalling removes the folder")
    print("It installs and uninstalls, for one user and for all.", flush=True)


@contextmanager
def _installed(folder: Path, option: str, hive: int, menu: int) -> Iterator[None]:
    _expect(_install(folder, option) == 0, f"the installer ends well with /S {option}")
    try:
        shortcut = _known_folder(menu) / f"{TITLE}.lnk"
        _expect(shortcut.is_file(), "the Start menu has an entry")
        _expect(_value(hive, _ENTRY, "DisplayVersion") == __version__, "the list of programs has an entry")
        opener = f'"{folder / "nbgui-window.exe"}" "%1"'
        _expect((_value(hive, _SUFFIX), _value(hive, _OPENER)) == ("nbgui.Project", opener), "it opens .nbgui files")
        for_tasks = _value(hive, _SUFFIX.replace(".nbgui", ".nbtask")), _value(hive, _OPENER.replace("Project", "Task"))
        _expect(for_tasks == ("nbgui.Task", opener), "it opens .nbtask files")
        yield
    finally:
        # It hands over to a copy of itself and ends at once. The entry is the last to go.
        subprocess.call(_value(hive, _ENTRY, "QuietUninstallString"))
        _wait_for(lambda: not _value(hive, _ENTRY, "DisplayName"), "uninstalling removes it from the list of programs")
    _expect(not (shortcut.exists() or _value(hive, _SUFFIX) or _value(hive, _OPENER)), "uninstalling leaves no trace")


def _install(folder: Path, option: str = "") -> int:
    # One string, because /D takes no quotes.
    return subprocess.call(f'"{INSTALLER}" /S {option} /D={folder}', timeout=3 * _PATIENCE)


@contextmanager
def _message_box(folder: Path, *arguments: str | Path) -> Iterator[str]:
    """Starts the windowed program, and keeps the box that it shows open."""
    user = ctypes.windll.user32
    with subprocess.Popen([folder / "nbgui-window.exe", *arguments], stderr=subprocess.DEVNULL) as program:
        try:
            box = _wait_for(lambda: user.FindWindowW(_DIALOG, TITLE), "the windowed program shows a message")
            text = ctypes.create_unicode_buffer(2000)
            _wait_for(lambda: user.IsWindowVisible(box), "the message can be seen")
            user.SendDlgItemMessageW(box, _MESSAGE_TEXT, _WM_GETTEXT, len(text), text)
            yield text.value
            user.PostMessageW(box, _WM_CLOSE, 0, 0)
            _expect(program.wait(_PATIENCE) == 2, "it ends with status 2 once that is closed")
        finally:
            program.kill()


def _value(hive: int, key: str, name: str = "") -> str:
    try:
        with winreg.OpenKey(hive, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return ""


def _known_folder(number: int) -> Path:
    path = ctypes.create_unicode_buffer(260)
    ctypes.windll.shell32.SHGetFolderPathW(None, number, None, 0, path)
    return Path(path.value)


def _wait_for(condition: Callable[[], T], claim: str) -> T:
    end = time.monotonic() + _PATIENCE
    while not (found := condition()) and time.monotonic() < end:
        time.sleep(0.2)
    _expect(found, claim)
    return found


def _expect(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"This does not hold: {claim}")

"""The code pages in which this computer's own programs save text."""

import ctypes
import os
import sys

# Only Windows can be asked. Elsewhere, these are the pages of Windows and DOS in the computer's language.
_BY_LANGUAGE = {
    "bs cs hr hu pl ro sk sl sq": ("cp1250", "cp852"),
    "tr az": ("cp1254", "cp857"),
    "et lt lv": ("cp1257", "cp775"),
    "be bg ru uk": ("cp1251", "cp866"),
    "el": ("cp1253", "cp737"),
    "vi": ("cp1258",),
}


def own_code_pages() -> tuple[str, ...]:
    """Return the names of this computer's ANSI and OEM code pages, or none if its language needs no special ones."""
    if sys.platform == "win32":
        return f"cp{ctypes.windll.kernel32.GetACP()}", f"cp{ctypes.windll.kernel32.GetOEMCP()}"
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_CTYPE") or os.environ.get("LANG", "")
    language = locale.partition("_")[0]
    return next((pages for languages, pages in _BY_LANGUAGE.items() if language in languages.split()), ())

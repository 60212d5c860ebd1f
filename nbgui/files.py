"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nbgui.errors import NbguiError
from nbgui.wording import quoted

_NO_FOLDER = "its folder does not exist. Make the folder, or choose another"
_NO_LEAVE = "it is write-protected, or open in another program. Close it there, or choose another name or folder"
_CAUSES = {
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.EACCES: _NO_LEAVE,
    errno.EPERM: _NO_LEAVE,
    errno.EROFS: "the disk is read-only. Choose another folder",
    errno.ENOSPC: "the disk is full. Free some space, or choose another disk",
    errno.EISDIR: "it is a folder. Add a file name",
    errno.ENAMETOOLONG: "its name is too long. Choose a shorter one",
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of ``path`` if the block ends well. ``OSError`` becomes ``NbguiError``."""
    try:
        if path.is_dir():
            raise OSError(errno.EISDIR, "")
        # A pipe or a device must be written to, not replaced.
        special = path.exists() and not path.is_file()
        with path.open("wb") if special else _beside(Path(os.path.realpath(path))) as file:
            yield file
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or f"{error.strerror or error}. Choose another name or folder"
        raise NbguiError(f"{quoted(path.name or str(path))} cannot be written: {cause}.") from error


@contextmanager
def _beside(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "")
    draft = path.with_name(f".nbgui-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # there may be no old file, and some disks know no permissions
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()

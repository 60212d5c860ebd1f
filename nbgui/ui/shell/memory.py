"""Frees memory at safe moments, and hands it back to the system."""

import gc
import sys
import threading
import time

from PySide6.QtCore import QObject, QTimer

_SECONDS_BETWEEN_TRIMS = 2
_M_ARENA_MAX = -8


def look_after_memory(owner: QObject) -> None:
    gc.disable()
    gc.freeze()  # what has been imported stays, and need not be looked through again
    timer = QTimer(owner, interval=100)
    timer.timeout.connect(_collect)
    timer.start()
    if sys.platform == "linux":
        threading.Thread(target=_keep_trimming, daemon=True).start()


def _collect() -> None:
    """Left to itself the collector may run in a job's thread, and a Qt object must not be destroyed there."""
    young, middle, old = gc.get_count()
    if young > 2_000:
        gc.collect(2 if old > 20 else 1 if middle > 10 else 0)


def _keep_trimming() -> None:
    """glibc keeps what each job's thread has freed, which adds up to hundreds of megabytes over a long lab."""
    time.sleep(0.5)
    import ctypes  # late, for the sake of the launch

    library = ctypes.CDLL(None)
    if hasattr(library, "malloc_trim"):
        library.mallopt(_M_ARENA_MAX, 1)  # only the first arena can be trimmed whole
        while True:
            time.sleep(_SECONDS_BETWEEN_TRIMS)
            library.malloc_trim(0)

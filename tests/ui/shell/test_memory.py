"""The heap stays in the one arena that can be trimmed."""

import os
import platform
import subprocess
import sys

import pytest

_PROGRAM = """
import ctypes, threading
from nbgui.ui.app import make_application
make_application()
thread = threading.Thread(target=bytearray, args=(10_000,))
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="arenas are glibc's")
def test_a_job_right_after_the_start_makes_no_second_arena():
    surroundings = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run([sys.executable, "-c", _PROGRAM], env=surroundings, capture_output=True, text=True)
    assert done.stderr.count("Arena ") == 1, done.stderr

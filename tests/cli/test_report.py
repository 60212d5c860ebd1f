import os
import subprocess
import sys

import pytest

RUN = "import sys; from nbgui.cli import main\ntry: main()\nfinally: print('PySide6' in sys.modules)"


@pytest.mark.parametrize(("name", "start", "qt"), [("r.html", b"<!DOCTYPE", "False"), ("r.PDF", b"%PDF", "True")])
def test_no_display_is_needed_and_only_a_pdf_loads_qt(tennis, tmp_path, name, start, qt):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    words = [sys.executable, "-c", RUN, "report", "tennis.nbgui", "-o", name]
    done = subprocess.run(words, env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, qt), done.stderr
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_name_must_say_the_format(nbgui, tennis):
    assert "End it in .html or .pdf" in nbgui("report", "tennis.nbgui", "-o", "r.docx", status=2).err

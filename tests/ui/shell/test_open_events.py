"""A double click on macOS arrives as an event. These tests post it to the real program."""

import os
import plistlib
import re
import subprocess
import sys
from contextlib import nullcontext

import pytest

from build_spec.file_types import info_plist
from build_spec.places import SPEC
from nbgui.data.io.options import ImportOptions
from nbgui.progress import SILENT
from nbgui.project.file import save_project
from nbgui.project.opening import open_file
from nbgui.teaching.assignments.handing_out import hand_out
from nbgui.teaching.assignments.storage import read_stored
from nbgui.teaching.assignments.tasks import Assignment, Task
from nbgui.ui.task.task_file import write_hand_in

PROGRAM = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from nbgui.ui import app

first, early, *later = sys.argv[1:]
application = app.make_application()
application.sendEvent(application, QFileOpenEvent(early))

def step():
    windows = [each for each in application.topLevelWidgets() if hasattr(each, "session") and each.isVisible()]
    if not all(each.session.jobs.idle for each in windows):
        return
    if later:
        application.postEvent(application, QFileOpenEvent(later.pop(0)))
    else:
        print(*(each.windowTitle() for each in windows), sep="\\n", flush=True)
        os._exit(0)

timer = QTimer(interval=100, timeout=step)
timer.start()
app.run(Path(first) if first else None)
"""


@pytest.mark.parametrize("first", ["", "students/003 Cy.nbtask"])
def test_files_open_at_launch_and_while_running(tmp_path, first):
    hand_out(Assignment("Week 1", students=("Ada", "Bo", "Cy")), "files", tmp_path, None, SILENT)
    write_hand_in(read_stored(Task, tmp_path / "students/002 Bo.nbtask"), tmp_path / "b.nbwork", nullcontext, SILENT)
    (table := tmp_path / "t.csv").write_text("x,y\na,c\nb,d\n")
    save_project(open_file(table, ImportOptions(), SILENT), tmp_path / "ours.nbgui")
    files = [
        first and tmp_path / first,
        *(tmp_path / name for name in ("students/001 Ada.nbtask", "ours.nbgui", "b.nbwork")),
    ]
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config"), "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", PROGRAM, *files]
    titles = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert sorted(re.findall("Week 1 – (.*)", titles)) == ["Ada", "Bo", *["Cy"] * bool(first)]
    assert titles.count("ours") == 1


def test_each_system_knows_the_same_suffixes():
    suffixes = {"nbgui", "nbtask", "nbwork", "nbkey", "nbcourse"}
    plist = plistlib.loads(plistlib.dumps(info_plist()))
    declared = {
        each["UTTypeIdentifier"]: each["UTTypeTagSpecification"] for each in plist["UTExportedTypeDeclarations"]
    }
    owned = [declared[name] for each in plist["CFBundleDocumentTypes"] for name in each["LSItemContentTypes"]]
    assert {suffix for each in owned for suffix in each["public.filename-extension"]} == suffixes
    assert set(re.findall(r'\{ACTION\} "\.(\w+)"', (SPEC / "installer.nsi").read_text("utf-8"))) == suffixes
    words = re.search("project project.*", (SPEC / "extras/add-to-menu").read_text("utf-8"))[0].split()
    assert set(words[2::3]) == suffixes
    assert re.findall(r"x-nbgui-([\w-]+);", (SPEC / "extras/nbgui.desktop").read_text("utf-8")) == words[::3]

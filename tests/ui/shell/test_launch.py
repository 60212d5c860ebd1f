import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QApplication

from benchmarks.launch import window_settings
from nbgui.ui import app
from nbgui.ui.self_test.pilot import Pilot

# The timer is put off, so that a slow machine too ends at the first paint.
LIST_MODULES_ONCE_PAINTED = """
import os, sys
from PySide6.QtWidgets import QMainWindow
from nbgui.cli import main
from nbgui.ui import app
app._FIRST_PAINT_MS = 600_000
QMainWindow.paintEvent = lambda *_: (print(*sys.modules, flush=True), os._exit(0))
main([])
"""
# Each module here delays every start. Import a new one late, unless the start page shows something of it.
NEEDED = {
    "": "assets catalogues cli engine errors examples files language line_breaks messages palette progress ui wording",
    "cli": "exits window dlls",
    "engine": "model_types",
    "ui": "app pages shell widgets window_language",
    "ui.pages": "start start.page start.tiles",
    "ui.shell": "jobs kept_tasks loading_ahead memory menu_bar open_course open_events preferences recovery session"
    " status_bar window",
    "ui.widgets": "basics icons notices page restyle tab_order theme timers",
}


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_the_first_paint_waits_for_no_module_that_it_does_not_need(tmp_path, language):
    environment = {**os.environ, **window_settings(str(tmp_path))}
    environment |= {"NBGUI_LANGUAGE": language, "XDG_CACHE_HOME": str(tmp_path)}
    words = [sys.executable, "-c", LIST_MODULES_ONCE_PAINTED]
    subprocess.check_output(words, env=environment, timeout=120)  # the very first start compiles the catalogue
    loaded = set(subprocess.check_output(words, env=environment, text=True, timeout=120).split())
    needed = {f"nbgui.{package}.{name}".replace("..", ".") for package in NEEDED for name in NEEDED[package].split()}
    assert "nbgui.ui.pages.start.page" in loaded
    assert {name for name in loaded if name.startswith("nbgui.")} - needed == set()
    assert loaded & {"numpy", "pandas", "matplotlib", "click", "babel", "pyarrow"} == set()


@pytest.fixture
def early_user(application, qtbot, tmp_path):
    """Someone who acts before the window has been finished."""
    window = app._unfinished_window(tmp_path / "preferences")
    window.show()
    assert window.menu_bar.file.isEmpty()
    yield Pilot(window, tmp_path)
    assert window.close()
    window.deleteLater()
    qtbot.wait(1)


def test_an_example_can_be_opened_at_once(early_user):
    early_user.window.page.tiles["tennis"].click()
    early_user.wait()
    assert early_user.session.trained is not None
    assert early_user.window.model_switch.isVisible()
    assert early_user.window.menus.actions["save"].isEnabled()


def test_a_menu_that_is_opened_at_once_has_its_commands(early_user):
    menu = early_user.window.menu_bar.help
    menu.popup(early_user.window.pos())
    assert QApplication.activePopupWidget() is menu
    assert "&User guide" in [action.text() for action in menu.actions()]
    menu.close()


def test_the_window_can_be_closed_at_once(early_user):
    assert early_user.window.close()

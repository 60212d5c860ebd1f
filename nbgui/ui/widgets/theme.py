"""The application's colours, font and zoom."""

import re
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPixmapCache
from PySide6.QtWidgets import QApplication, QWidget

from nbgui.assets import resource
from nbgui.palette import DARK, LIGHT, Palette

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)
palette: Palette = LIGHT
zoom = 1.0
# For the window. On the application, it would restyle every widget at each step of building a page.
style_sheet = ""


def px(length: float) -> int:
    """A length at the current zoom."""
    return round(length * zoom)


def side(length: float) -> int:
    """The width of a side panel. It grows more slowly than the zoom, to leave room for the main one."""
    return round(length * zoom**0.45)


def load_fonts() -> None:
    for path in resource("fonts").glob("*.[ot]t[fc]"):
        QFontDatabase.addApplicationFont(str(path))


def apply(name: str, new_zoom: float) -> None:
    """``name`` is light, dark or system. What is on screen follows through ``restyle_all``."""
    global palette, zoom, style_sheet
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    palette = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    zoom = new_zoom
    font = QFont("Inter")
    font.setPixelSize(px(13))
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    application.setFont(font)
    application.setPalette(_qt_palette())
    QPixmapCache.clear()  # scaled icons are filed by palette, so the old ones are never asked for again
    template = resource("style.qss").read_text(encoding="utf-8")
    template = re.sub(r"(?<![\d.])([2-9]|\d\d+)px", lambda match: f"{px(int(match[1]))}px", template)
    style_sheet = Template(template).safe_substitute(palette._asdict(), icons=resource("icons").as_posix())


def forget_rules(window: QWidget) -> None:
    """Empty the style sheet's caches. Qt keeps a kilobyte there for each deleted viewport or inner field."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    window.style().unpolish(application)


def _qt_palette() -> QPalette:
    role = QPalette.ColorRole
    made = QPalette(QColor(palette.raised), QColor(palette.window))
    for colour, roles in (
        (palette.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (palette.surface, (role.Base, role.ToolTipBase)),
        (palette.raised, (role.AlternateBase,)),
        (palette.muted, (role.PlaceholderText,)),
        (palette.accent, (role.Highlight, role.Link, role.Accent)),
        (palette.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            made.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, QColor(palette.muted))
    return made

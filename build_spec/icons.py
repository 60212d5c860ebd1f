"""The program's icon as pixels: a PNG, and beside it the pictures for Windows. PyInstaller makes that of macOS."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nbgui.assets import resource

_SIZE = 512
_BACKGROUND = "#5348D6"  # the icon's own


def draw_icon(path: Path) -> None:
    image = QImage(_SIZE, _SIZE, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(resource("icons", "nbgui.svg"))).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not image.save(str(path)):
        raise OSError(f"{path} cannot be written")
    with Image.open(path) as pixels:
        pixels.save(path.with_suffix(".ico"))
        # The side of the installer's last page, at twice its size for sharp screens.
        panel, small = Image.new("RGB", (328, 628), _BACKGROUND), pixels.resize((256, 256))
        panel.paste(small, (36, 150), small)
        panel.save(path.with_suffix(".bmp"))

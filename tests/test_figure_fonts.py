"""Figures take a character that their own fonts lack from any font of the system."""

import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from nbgui.figures import fonts
from nbgui.figures.sheet import Sheet, render, save


@pytest.fixture
def system_font(tmp_path, monkeypatch):
    """Its one character, 語, is a filled square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 1000), (1000, 1000), (1000, 0)):
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "square"])
    font.setupCharacterMap({ord("語"): "square"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "square": (1000, 0)})
    font.setupHorizontalHeader(ascent=1000, descent=0)
    font.setupNameTable({"familyName": "Squares", "styleName": "Regular", "psName": "Squares"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "squares.ttf")
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    monkeypatch.setattr(fonts, "_font_files", lambda: [*map(str, tmp_path.glob("*.ttf"))])
    monkeypatch.setattr(fonts, "_fallbacks", {})
    monkeypatch.setattr(fonts, "_looked_for", set())


def large(text):
    def drawing(sheet):
        figure = sheet.figure()
        figure.text(0.1, 0.2, text, size=75, color="black")  # 100 pixels
        return figure

    return drawing


@pytest.mark.filterwarnings("ignore:Glyph")
def test_the_first_picture_has_the_character(system_font):
    assert render(large("語"), Sheet(200, 200)).rgba[::4].count(0) == pytest.approx(100 * 100, rel=0.05)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("image_format", ["svg", "pdf"])
def test_a_saved_figure_has_it(system_font, image_format):
    save(large("語"), Sheet(), file := io.BytesIO(), image_format)
    assert b"Squares" in file.getvalue()
    assert b"LastResort" not in file.getvalue()


def test_what_the_own_fonts_have_needs_no_search(monkeypatch):
    monkeypatch.setattr(fonts, "_font_files", lambda: pytest.fail("searched"))
    assert 0 in render(large("é−Ж"), Sheet()).rgba[::4]

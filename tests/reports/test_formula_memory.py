"""Drawing a formula leaves nothing behind in matplotlib's fonts."""

from matplotlib import font_manager

from nbgui.figures.equation import equation_figure
from nbgui.figures.sheet import Sheet, render


def test_fonts_keep_no_glyphs():
    picture = render(lambda sheet: equation_figure(sheet, r"P(x) = \frac{2}{9}"), Sheet())
    assert len(set(picture.rgba)) > 2
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in ("STIXGeneral", "STIXGeneral:italic")]
    assert [font.get_num_glyphs() for font in fonts] == [0, 0]

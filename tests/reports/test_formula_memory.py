"""Drawing leaves nothing behind in matplotlib's fonts and caches."""

import gc
from concurrent.futures import ThreadPoolExecutor

from matplotlib import font_manager
from matplotlib._mathtext import StixFonts

from nbgui.figures.equation import equation_figure
from nbgui.figures.sheet import Sheet, render


def fonts_after(tex):
    fonts = []

    def drawing(sheet):
        fonts.extend(font_manager.get_font(font_manager.findfont(n)) for n in ("STIXGeneral", "STIXGeneral:italic"))
        return equation_figure(sheet, tex)

    assert len(set(render(drawing, Sheet()).rgba)) > 2
    return fonts


def test_fonts_keep_no_glyphs():
    assert [font.get_num_glyphs() for font in fonts_after(r"P(x) = \frac{2}{9}")] == [0, 0]


def test_all_threads_share_one_set_of_fonts():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(fonts_after, "x").result()[0] is fonts_after("y")[0]


def test_formulas_with_roots_do_not_pile_up():
    def kept_after(numbers):
        for number in numbers:
            fonts_after(rf"\sqrt{{{number}}}")
        gc.collect()
        return sum(type(each) is StixFonts for each in gc.get_objects())

    assert kept_after(range(2)) == kept_after(range(2, 8))

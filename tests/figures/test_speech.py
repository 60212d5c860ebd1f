"""Formulas in words. The expected readings are written from the formulas, by hand."""

import pytest

from nbgui.figures.speech import itemised, spoken


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"P(\mathrm{all\ values}\,|\,\mathrm{class})", "the probability of all values given class"),
        (r"\dfrac{143}{169}=0.846", "143 over 169 equals 0.846"),
        (r"\dfrac{0+1}{5+1\cdot3}", "the fraction 0 plus 1, over 5 plus 1 times 3, end of fraction"),
        (r"(55-31.4)^2", "open bracket, 55 minus 31.4, close bracket squared"),
        (r"11\sqrt{2\pi}", "11 times the square root of 2 pi"),
        (r"\mathbf{2.5}\times 10^{-7}", "2.5 times 10 to the power minus 7"),
        (r"\Sigma_k\,\exp(s_k)", "the sum over k of e to the power s sub k"),
        (r"\left|\dfrac{t}{x}\right|,\quad t=\ln x", "the absolute value of t over x, t equals the log of x"),
    ],
)
def test_a_formula_is_read_aloud(tex, words):
    assert spoken(tex) == words


def test_a_long_list_says_that_it_is_cut():
    assert itemised(map(str, range(1, 16))).endswith("11; 12; and 3 more")

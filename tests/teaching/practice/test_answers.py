import math
from fractions import Fraction

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from nbgui.errors import NbguiError
from nbgui.teaching.practice.answers import read_answer


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2/9", 2 / 9),
        (" = (2+1)/(9+3)", 0.25),
        ("9/14 × 2/9 x 1/2 · 1 * 7", 0.5),
        ("(1/2)(1/4)", 0.125),
        ("0,25", 0.25),
        (".5", 0.5),
        ("75.5 %", 0.755),
        ("1.2E-3", 0.0012),
        ("1.2 × 10^−3", 0.0012),
        ("−3.5", -3.5),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("(-2)^2.0", 4),
        ("1/(10.0-10.1)", -10),
        ("(3/4)²", 0.5625),
        ("8/2/2 - 1 - 1", 0),
        ("√(36/4)", 3),
        ("exp(-1/2)/sqrt(2π)", 0.2419707245),
        ("(" * 29 + "1" + ")" * 29, 1),
        ("√" * 299 + "1", 1),
        ("2**3/2(2)^2", 16),
        ("e^-1", 0.3678794412),
        *((text, 0.5) for text in ("4/8 = 0.5", "P(a | b) = 4/8 = 50%.", "0.5 (4/8)", "4/8 (50%)", "½", "4/8 =")),
        *(
            (text, 0.5)
            for text in ("０．５", "٠٫٥", "۰٫۵", "०.५", "0。5", "\u200f٥٠٪", "（３＋１）／【８】", "50 per cent")
        ),
        *((text, 0.13) for text in ("1.3×10⁻¹", "1.3 x 10^(-1)", "1.3*10**-1", "1,3·10^{−1}", "1.3×10-1", "≈ .13")),
        *((text, 4207.5) for text in ("4,207.5", "4.207,5", "4 207,5", "4'207.5", "4207½")),
        ("0.000 536", 0.000536),
        ("(1/2)⁴", 0.0625),
        ("0.5 (0.5)", 0.25),
        ("2/3 = 0.66", 2 / 3),
        ("4/8 = 0.7", 0.7),
    ],
)
def test_reads(text, value):
    assert read_answer(text).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type a number"),
        ("2/0", "divides by 0"),
        ("(2+1", "not finished"),
        ("1 1/2", "sign such as"),
        ("0.5 or 0.6", "cannot be read"),
        ("two", "cannot be read"),
        ("sqrt(-1)", "no value"),
        ("9^9^9", "too large"),
        ("1e999", "too large"),
        ("(" * 99 + "1", "too many brackets"),
        ("-" * 30 + "1", "too many brackets"),
        ("1^" * 30 + "1", "too many brackets"),
        ("2e", "cannot be read"),
        ("2*", "not finished"),
        ("1" * 400, "too long"),
    ],
)
def test_says_what_is_wrong(text, message):
    with pytest.raises(NbguiError, match=message):
        read_answer(text)


@seed(8)
@settings(max_examples=400, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from([*"0129.,e%+-*/^()²√π ", "exp", "999"])).map("".join))
def test_any_text_gives_a_number_or_a_message(text):
    try:
        answer = read_answer(text)
    except NbguiError as error:
        assert str(error).endswith(".")
    else:
        assert math.isfinite(answer.value) and answer.slack >= 0


@seed(8)
@settings(deadline=None, database=None)
@given(st.lists(st.tuples(*[st.integers(1, 99)] * 4), min_size=1, max_size=6))
def test_products_of_smoothed_fractions(factors):
    text = " * ".join(f"({a}+{b})/({c}+{d})" for a, b, c, d in factors)
    assert read_answer(text).value == pytest.approx(math.prod(Fraction(a + b, c + d) for a, b, c, d in factors))


@pytest.mark.parametrize("typed", ["9/14*12/19", "9/14 * 12/19", " 9 / 14 × 12 / 19 "])
def test_counts_are_exact_however_they_are_spaced(typed):
    assert read_answer(typed).slack == 0

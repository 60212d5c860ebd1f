import math
import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from nbgui.data.io.delimited.octets import Octets

PLAIN = st.from_regex(r"-?[0-9]{0,22}(\.[0-9]{0,26})?", fullmatch=True)
CELLS = st.lists(PLAIN | st.text("0123456789.-+e é/:", max_size=30), min_size=1, max_size=30)
quick = settings(derandomize=True, deadline=None, max_examples=200)


def laid_out(cells):
    sizes = np.array([len(cell.encode()) for cell in cells])
    ends = (sizes + 1).cumsum() - 1
    return Octets(("\n".join(cells) + "\n").encode()), ends - sizes, ends


@quick
@given(CELLS)
def test_a_cell_is_read_as_python_reads_it_or_left_alone(cells):
    octets, starts, ends = laid_out(cells)
    for cell, value in zip(cells, octets.floats(starts, ends, "."), strict=True):
        if re.fullmatch(r"-?[1-9][0-9]{0,6}(\.[0-9]{0,8})?", cell):
            assert value == float(cell)
        elif not math.isnan(value):
            assert abs(value - float(cell)) <= math.ulp(value)


@quick
@given(CELLS)
def test_cells_share_a_code_only_if_they_are_equal(cells):
    octets, starts, ends = laid_out(cells * 2)
    codes, firsts = octets.codes(starts, ends)
    assert octets.texts(starts[firsts], ends[firsts]) == list(dict.fromkeys(cells))
    assert [cells[first] for first in firsts[codes]] == cells * 2


def test_more_values_than_slots():
    cells = [f"v{number % 9_000}" for number in range(20_000)]
    octets, starts, ends = laid_out(cells)
    assert octets.codes(starts, ends)[0].tolist() == [number % 9_000 for number in range(20_000)]

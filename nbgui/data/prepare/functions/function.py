"""The record of one function or operator of formulas."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nbgui.data.column import Column
from nbgui.data.prepare.functions.cell_builder import CellBuilder
from nbgui.data.prepare.values import following
from nbgui.expressions import CellValue

MANY = 255


class Function(NamedTuple):
    """A function in all its forms. An undefined result is missing, and so, as a rule, is that of a blank argument.

    ``apply`` takes a whole ``Column`` for each argument. ``express`` is the same calculation for the exports: it takes
    a ``CellBuilder``, and then a ``CellValue`` for each argument.
    """

    name: str
    apply: Callable[..., Column]
    express: Callable[..., CellValue]
    arguments: str = ""  # as the editor shows them
    meaning: str = ""
    example: str = ""
    counts: range = range(1, 2)  # how many arguments it may have

    @property
    def usage(self) -> str:
        return f"{self.name}({self.arguments})"

    def worked_out(self, *given: Column) -> Column:
        """Apply it to some columns. The result remembers whether it rests on one that a query lacks."""
        with np.errstate(all="ignore"):
            return following(self.apply(*given), given)

    def expressed(self, build: CellBuilder, *given: CellValue) -> CellValue:
        """Express it for some cells. The result remembers which columns of a query it rests on."""
        sources = frozenset[str]().union(*(cell.sources for cell in given))
        return self.express(build, *given)._replace(sources=sources)


def between(fewest: int, most: int) -> range:
    return range(fewest, most + 1)

"""Splitting delimited text into rows of cells.

The csv module either refuses a space beside a quote or lets an open quote swallow rows, and it limits a cell's size.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from nbgui.data.limits import MOST_SPLIT
from nbgui.errors import NbguiError


class Record(NamedTuple):
    line: int
    cells: list[str]  # trimmed
    end: int = 0  # where the next record starts in the text


class OpenQuote(NbguiError):
    def __init__(self, line: int, may_close_later: bool) -> None:
        super().__init__(
            f'A quote (") opens a cell on line {line} and does not close at the end of it. '
            "Add the closing quote, or remove the opening one."
        )
        self.may_close_later = may_close_later


_UNCLOSED = re.compile(r'\s*"(?:[^"]++|"")*+\Z')


def records(text: str, separator: str, line: int = 1) -> Iterator[Record]:
    """Each row of ``text``, empty ones too. Lines end in ``\\n``."""
    start = 0
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        row = text[start:end]
        if '"' in row:
            cells, end = _quoted_cells(text, start, separator, line)
            yield Record(line, cells, end + 1)
            line += text.count("\n", start, end)
        else:
            cells = [cell.strip() for cell in row.split(None if separator == " " else separator, MOST_SPLIT)]
            yield Record(line, cells, end + 1)
        start, line = end + 1, line + 1


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    space, ends = rf"[^\S\n{mark}]*+", rf"(?={mark}|\n|\Z)"
    doubled, escaped = r'"((?:[^"]++|"")*+)"', r'"((?:[^"\\\n]++|\\.)*+)"'
    lead = " *+" if separator == " " else space
    return re.compile(rf"{lead}(?:{doubled}{space}{ends}|{escaped}{space}{ends}|([^{mark}\n]*+))")


def _quoted_cells(text: str, start: int, separator: str, line: int) -> tuple[list[str], int]:
    cells: list[str] = []
    for_cell, position = _cell_pattern(separator).match, start
    while match := for_cell(text, position):
        doubled, escaped, bare = match.groups()
        if doubled is not None:
            cells.append(doubled.replace('""', '"').strip())
        elif escaped is not None:
            cells.append(escaped.replace('\\"', '"').strip())
        elif bare.startswith('"') and bare.count('"') % 2:
            raise OpenQuote(line + text.count("\n", start, position), _UNCLOSED.match(text, position) is not None)
        else:
            cells.append(bare.strip())
        position = match.end()
        if not text.startswith(separator, position):
            break
        position += 1
        if len(cells) == MOST_SPLIT:
            end = text.find("\n", position) % (len(text) + 1)
            return [*cells, text[position:end].strip()], end
    return cells, position

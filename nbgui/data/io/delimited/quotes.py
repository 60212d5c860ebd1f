"""Quotes as people write them, rewritten by the rules of CSV.

Left to itself, pandas drops the quotes of ``"Hi" she said``, and lets a quote that is never closed swallow rows.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from nbgui.errors import NbguiError

_UNCLOSED = re.compile(r'"(?:[^"]++|"")*+\Z')
_SPACES = re.compile(r"[^\S\n]+")


class OpenQuote(NbguiError):
    def __init__(self, line: int, above: str, may_close_later: bool) -> None:
        super().__init__(
            f'A quote (") opens a cell on line {line} and does not close at the end of it. '
            "Add the closing quote, or remove the opening one."
        )
        self.above = above  # the regular text before the quote
        self.may_close_later = may_close_later


def in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def regular(text: str, separator: str, line: int = 1, open_quotes_are_text: bool = False) -> str:
    """The same cells on the same lines, where every quote is CSV's own and one separator parts two cells."""
    if '"' in text:
        text = _requoted(text, separator, line, open_quotes_are_text)
    return _unaligned(text) if separator == " " else text


def regular_blocks(blocks: Sequence[str], separator: str) -> Iterator[tuple[int, str]]:
    """Each block's first line and regular text. A block takes in those that a quoted cell runs on into."""
    line, start = 1, 0
    for stop in range(1, len(blocks) + 1):
        if stop - start > 1 and '"' not in blocks[stop - 1] and stop < len(blocks):
            continue
        try:
            text = regular("".join(blocks[start:stop]), separator, line)
        except OpenQuote as error:
            if stop == len(blocks) or not error.may_close_later:
                raise
        else:
            yield line, text
            line, start = line + text.count("\n"), stop


@cache
def _patterns(separator: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a stretch with no quotes but CSV's own, and for one cell with a quote in it."""
    ends = r" \t\n" if separator == " " else re.escape(separator) + r"\n"
    space, at_end = rf"[^\S{ends}]*+", rf"(?![^{ends}])"
    doubled, escaped = r'(?:[^"]++|"")*+', r'(?:[^"\\\n]++|\\.)*+'
    stretch = rf'[^"]*+(?:(?<![^{ends}])"{doubled}"{at_end}[^"]*+)*+'
    cell = rf'{space}(?:"({doubled})"{space}{at_end}|"({escaped})"{space}{at_end}|([^{ends}]*+))'
    return re.compile(stretch), re.compile(cell)


def _requoted(text: str, separator: str, line: int, open_quotes_are_text: bool) -> str:
    stretch, cell = _patterns(separator)
    ends = " \t\n" if separator == " " else separator + "\n"
    parts: list[str] = []
    done = 0
    while (fine := stretch.match(text, done)) and fine.end() < len(text):
        start = max(done, *(text.rfind(end, done, fine.end()) + 1 for end in ends))
        parts.append(text[done:start])
        match = cell.match(text, start)
        assert match is not None
        doubled, escaped, bare = match.groups()
        if bare and bare.startswith('"') and bare.count('"') % 2 and not open_quotes_are_text:
            unclosed = _UNCLOSED.match(text, fine.end()) is not None
            raise OpenQuote(line + text.count("\n", 0, start), "".join(parts), unclosed)
        parts.append(f'"{doubled}"' if doubled is not None else in_quotes(bare or escaped.replace('\\"', '"')))
        done = match.end()
    return "".join([*parts, text[done:]])


def _unaligned(text: str) -> str:
    parts = text.split('"')
    parts[::2] = [_SPACES.sub(" ", part).replace(" \n", "\n").replace("\n ", "\n") for part in parts[::2]]
    return '"'.join(parts).strip(" ")

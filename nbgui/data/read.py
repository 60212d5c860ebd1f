"""Reading a table from a file or from text."""

import io
from dataclasses import replace
from pathlib import Path

from nbgui.data import limits, source
from nbgui.data.delimited import read_delimited
from nbgui.data.options import ImportOptions
from nbgui.data.reading import Reading
from nbgui.progress import SILENT, Progress

_GUESS = ImportOptions()


def read_file(path: Path, options: ImportOptions = _GUESS, progress: Progress = SILENT) -> Reading:
    """Raises ``NbguiError`` for a file that is unreadable, broken, ambiguous or no table."""
    progress.report(0, "Reading")
    data = source.load(Path(path), progress.part(0, 0.05))
    encoding = options.encoding or source.detect_encoding(data)
    blocks = source.decoded_blocks(data, encoding, progress.part(0.05, 0.1))
    del data  # the bytes of a large file would double the memory in use
    reading = read_delimited(blocks, replace(options, encoding=encoding), progress.part(0.1, 1))
    doubts = [] if options.encoding else source.code_page_notes(blocks, encoding)
    return replace(reading, notes=(*doubts, *reading.notes))


def read_text(text: str, options: ImportOptions = _GUESS) -> Reading:
    """Like ``read_file``, for text that was pasted or typed."""
    limits.check_bytes(len(text))
    blocks = source.blocks_of(io.StringIO(text, newline=None), SILENT, len(text))
    return read_delimited(blocks, replace(options, encoding=None), SILENT)

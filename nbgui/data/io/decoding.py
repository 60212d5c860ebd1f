"""A file's bytes, and the text that they spell."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from nbgui.data import limits
from nbgui.data.io.code_pages import own_code_pages
from nbgui.errors import NbguiError
from nbgui.files import check_name
from nbgui.messages import tr
from nbgui.notes import Note, info_kind
from nbgui.progress import Activity, Progress
from nbgui.wording import joined_sentences

BLOCK = 4 * 1024**2  # no single call works on much more, so the window stays responsive

_PIECE = 64 * 1024  # decoding makes several copies, which at this size stay in the processor's cache
_HELD_UNMEASURED = 16 * BLOCK
# With cp1250 and cp1254 among them, many short Western files would be misread. A computer adds its own.
# With iso8859-10, chardet knows more Western words and answers cp1252 for them; without it, some pass for Thai.
_CODE_PAGES = (
    *("cp1252", "iso8859-10", "cp1251", "cp1253", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
_SUPERSETS = {"ascii": "utf-8", "iso8859-1": "cp1252"}  # a page that declares Latin-1 means Windows' own
_NAMES = {"cp932": "Shift-JIS", "cp949": "EUC-KR", "big5hkscs": "Big5"}
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *_CODE_PAGES,
)
_DECLARES_CHARSET = re.compile(rb"\s*<.{0,4000}?(charset|encoding)\s*=", re.IGNORECASE | re.DOTALL)
_WORD = re.compile(r'[^\s,;|"]+')
_SAVE_AS_CSV = tr("Save the table as CSV and open that.")
_OTHER_FORMATS = {
    b"%PDF-": tr("The file is a PDF document, not a text table."),
    b"{\\rtf": tr("The file is a formatted document, not a text table."),
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")

GUESSED_ENCODING = info_kind(
    "guessed-encoding",
    "The encoding is guessed to be {encoding}, which gives {words:quoted}. If that looks wrong, choose another in "
    "the import settings.",
)


def load(path: Path, progress: Progress) -> bytes:
    """Read a file's contents, and unpack them if they are gzipped."""
    try:
        limits.check_bytes(size := path.stat().st_size)
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            stream = gzip.GzipFile(fileobj=file) if packed else file
            unmeasured = packed and size > 0
            contents = io.BytesIO()
            while chunk := stream.read(BLOCK):
                contents.write(chunk)
                limits.check_bytes(contents.tell())
                done = min(1, file.tell() / size) if size else 0
                progress.report(done, tr("Unpacking") if packed else Activity.READING)
                if unmeasured and contents.tell() > max(_HELD_UNMEASURED, done * limits.MOST_BYTES):
                    _check_unpacked_size(path, progress.part(done, done))
                    unmeasured = False
            return contents.getvalue()
    except FileNotFoundError:
        raise NbguiError(tr("There is no file “{path}”. Check its name and folder.", path=path)) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise NbguiError(
            tr("{file:quoted} is a damaged or incomplete gzip file. Get a new copy.", file=path.name)
        ) from None
    except OSError as error:
        check_name(path, "read")
        raise NbguiError(
            tr(
                "{file:quoted} cannot be read ({cause}). Check that you may open it, and that no other program has "
                "locked it.",
                file=path.name,
                cause=error.strerror or error,
            )
        ) from None


def _check_unpacked_size(path: Path, progress: Progress) -> None:
    """Unpack a gzip file without keeping it, so that refusing one that is too large takes no memory."""
    with gzip.open(path) as stream:
        while stream.read(BLOCK):
            limits.check_bytes(stream.tell())
            progress.report(0, tr("Unpacking"))


def detect_encoding(data: bytes) -> str:
    import chardet.registry

    for start, problem in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise NbguiError(joined_sentences([problem, _SAVE_AS_CSV]))
    own = filter(None, map(chardet.registry.lookup_encoding, own_code_pages()))
    allowed = None if _DECLARES_CHARSET.match(data) else (*_ENCODINGS, *own)
    # Under any smaller limit, chardet copies the file twice.
    found = chardet.detect(data, include_encodings=allowed, max_bytes=sys.maxsize, compat_names=False)["encoding"]
    if found is None:
        problem = tr("The file is not text, so it contains no table that can be read.")
        raise NbguiError(joined_sentences([problem, _SAVE_AS_CSV]))
    name = codecs.lookup(found).name
    return _SUPERSETS.get(name, name)


def code_page_notes(blocks: Iterable[str], encoding: str) -> list[Note]:
    """Code pages cannot be told apart for sure, so show the user some words to judge by."""
    if encoding not in (*_CODE_PAGES, *own_code_pages()):
        return []
    blocks = iter(blocks)
    first = next(blocks, "")
    if _DECLARES_CHARSET.match(first[:4096].encode(errors="replace")):
        return []
    text = next((block for block in chain([first], blocks) if not block.isascii()), "")
    words = dict.fromkeys(islice((word[0] for word in _WORD.finditer(text) if not word[0].isascii()), 50))
    if not words:
        return []
    return [GUESSED_ENCODING(encoding=encoding_name(encoding), words=list(words)[:3])]


def decoded_blocks(data: bytes, encoding: str) -> Iterator[str]:
    """Yield a file's text in runs of whole lines, each decoded when it is asked for."""
    raw = io.BytesIO(data)
    stream = io.TextIOWrapper(raw, encoding=encoding)
    try:
        yield from blocks_of(stream)
    except UnicodeError as error:
        unread = len(error.object) - error.start if isinstance(error, UnicodeDecodeError) else raw.tell()
        line = data[: max(0, raw.tell() - unread)].decode(encoding, errors="replace").count("\n") + 1
        raise NbguiError(
            tr(
                "The text on line {line:d} is not valid {encoding}. Choose the file's encoding in the import "
                "settings, or save it as UTF-8.",
                line=line,
                encoding=encoding_name(encoding),
            )
        ) from None


def blocks_of(stream: io.TextIOBase) -> Iterator[str]:
    """Yield a text in runs of whole lines. Only the last may lack its line break."""
    is_first = True
    sizes = [min(_PIECE, BLOCK - start) for start in range(0, BLOCK, _PIECE)]
    while block := "".join([*map(stream.read, sizes), stream.readline()]):
        block = block.rstrip("\x1a")  # the end-of-file mark of old programs
        if is_first:
            block = block.lstrip("\ufeff")
            _require_text(block[:4096])
            is_first = False
        yield block.replace("\0", "") if "\0" in block else block  # padding in fixed-width exports


def _require_text(head: str) -> None:
    if len(_CONTROL.findall(head)) * 20 > len(head):
        problem = tr("The file is not text, or not in this encoding. Check the encoding.")
        raise NbguiError(joined_sentences([problem, _SAVE_AS_CSV]))


def with_progress(blocks: Iterable[str], size: int, progress: Progress) -> Iterator[str]:
    """Yield the blocks of a text of about ``size`` characters, and report how much of it has been taken."""
    taken = 0
    for block in blocks:
        progress.report(min(1, taken / max(size, 1)), Activity.READING)
        taken += len(block)
        yield block


def encoding_name(encoding: str) -> str:
    return _NAMES.get(encoding) or re.sub(r"^CP(?=125|874)", "Windows-", encoding.upper().removesuffix("-SIG"))

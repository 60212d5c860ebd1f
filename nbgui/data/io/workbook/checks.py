"""What calamine does not tell: how large a workbook unpacks, and which of its cells hold errors."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from nbgui.data import limits
from nbgui.errors import NbguiError
from nbgui.progress import Progress
from nbgui.wording import counted, listed

_BLOCK = 2 * 1024**2
_XLSX, _XLSB, _ODS = "xl/workbook.xml", "xl/workbook.bin", "content.xml"
_ERROR = re.compile(rb"""<c r="(\w+)"[^>]*? t="e"[^>]*+>(?!(?:<f[^>]*+>(?:[^<]*+</f>)?)?<v>#N/A<)""")
_UNCALCULATED = re.compile(rb"""<c r="(\w+)"(?![^>]*? t="str")[^>]*+><f[^>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>""")


def is_encrypted(data: bytes) -> bool:
    return "EncryptedPackage".encode("utf-16-le") in data


def check_container(data: bytes) -> None:
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name.replace("\\", "/").lower() for name in archive.namelist()}
        if "project.json" in parts:
            raise NbguiError("The file is a project, not a table. Give it the ending .nbgui and open it again.")
        if not parts & {_XLSX, _XLSB, _ODS}:
            raise NbguiError(
                "The file is a zip archive or a document, not a workbook. Unpack it, or save the table as xlsx or CSV."
            )
        limits.check_bytes(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            _check_stated_size(archive, member)


def _check_stated_size(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """zipfile stops at the stated size, and then finds the checksum wrong; calamine would unpack on."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("packed in an unknown way")
    stated = member.file_size
    member.file_size += 1
    with archive.open(member) as file:
        if sum(map(len, iter(lambda: file.read(_BLOCK), b""))) != stated:
            raise zipfile.BadZipFile("not of its stated size")


def blank_notes(data: bytes, name: str, progress: Progress) -> list[str]:
    """Notes on the cells of an xlsx sheet that hold something, but are read as blank."""
    errors: list[bytes] = []
    formulas: list[bytes] = []
    for block in _sheet_blocks(data, name, progress):
        errors += _ERROR.findall(block) if b't="e"' in block else []
        formulas += _UNCALCULATED.findall(block) if b"<f" in block else []
    return [
        *_note(errors, "an error such as #DIV/0!", ""),
        *_note(formulas, "a formula but no saved result", " Save the file in a spreadsheet program to calculate them."),
    ]


def _note(indices: list[bytes], fault: str, mend: str) -> list[str]:
    where = listed([index.decode() for index in indices], 5)
    return [f"Read as missing: {counted(len(indices), 'cell')} with {fault} ({where}).{mend}"] if indices else []


def _sheet_blocks(data: bytes, name: str, progress: Progress) -> Iterator[bytes]:
    """The sheet's XML in runs of whole rows; nothing for other formats."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (member := _sheet_member(archive, name)) is None:
            return
        with archive.open(member) as file:
            rest = b""
            while block := file.read(_BLOCK):
                progress.report(file.tell() / member.file_size, "Checking the sheet")
                whole, _, rest = (rest + block).rpartition(b"row>")
                yield whole
            yield rest


def _sheet_member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo | None:
    members = {member.filename.replace("\\", "/").lower(): member for member in archive.infolist()}
    if _XLSX not in members:
        return None
    book, links = (
        ElementTree.fromstring(archive.read(members[part])) for part in (_XLSX, "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in book.iterfind(".//{*}sheet"):
        for key, value in sheet.attrib.items():
            if sheet.get("name") == name and key.endswith("}id"):
                return members.get("xl/" + targets[value].lower().removeprefix("/").removeprefix("xl/"))
    return None

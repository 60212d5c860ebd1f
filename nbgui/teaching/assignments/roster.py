"""Finding the students, with their IDs and addresses, in the rows of a list or of a course site's sheet.

A site writes its headers in its own language, so its sheet is known by its shape.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

LONGEST_NAME = 200
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
PARTICIPANT = "Participant "  # before a number on Moodle's worksheet, kept so in whatever language the site has
_NUMBERED = re.compile(r"([^\W\d_][^\d@]+?) ?(\d+)")  # as Moodle's "Participant 31" or "Teilnehmer/in31"
_BLACKBOARD_COLUMN = re.compile(r".*\]\s*\|\d+")
_NAME = re.compile(
    r"((full|first|given|last|family|student'?s?|display)[ _]?)?(sur|fore|vor|nach)?names?|students?|participants?"
    r"|(pré)?nom|nom(bre|e|) complet[o]?|nombre|nome|vollständiger name|姓名|氏名|фио",
    re.I,
)
_PART_OF_NAME = re.compile(
    r"(first|given|last|family)[ _]?name|(sur|fore|vor|nach)name|prénom|nom de famille|apellido(s|\(s\))?"
    r"|sobrenome|cognome|apelido|[姓名]|姓氏|名字",
    re.I,
)
_IDENTITY = re.compile(
    r".*(\bid\b|_id\b|user ?name|login|mail|matri[ck]).*|(user|student|net)id|student n(o|um).*", re.I
)
_NO_NAME = re.compile(r"(group|section|class|course|team|programme|program|department|role|status)s?", re.I)
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_CODE = re.compile(r"(?=.*\d)\w{4,}|\d{4,}-\w+|[a-z][a-z0-9._-]{2,}")  # a student's number, or a user name
_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")


class Site(Enum):
    """The kinds of sheet that have a layout of their own."""

    MOODLE_WORKSHEET = auto()
    CANVAS = auto()
    BLACKBOARD = auto()
    OTHER = auto()


class Student(NamedTuple):
    """A student's name, with the IDs, user names and addresses that a list gave."""

    name: str
    identities: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roster:
    """A sheet's rows, all of one width, and which of them are students."""

    site: Site
    header: list[str]  # empty if there is none
    rows: list[list[str]]  # with the header
    students: dict[int, Student]  # by their rows
    naming_columns: frozenset[int]  # those of names and identities

    def column(self, place: int) -> list[str]:
        """Return the students' cells in one column."""
        return [self.rows[row][place] for row in self.students]


def roster_of(cells: Sequence[Sequence[str]]) -> Roster:
    """Find the students in a sheet's rows. Blank rows keep their places."""
    width = max(map(len, cells), default=0)
    rows = [[" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in cells]
    filled = [at for at, row in enumerate(rows) if any(row)]
    if not filled:
        return Roster(Site.OTHER, [], rows, {}, frozenset())
    first, *others = (rows[at] for at in filled)
    site = _site_of(first, others)
    header = first if site is not Site.OTHER or _is_header(first, others) else []
    places = [at for at in filled[bool(header) :] if _is_student(site, rows[at])]
    columns = [[rows[at][place] for at in places] for place in range(width)]
    titles = header or [""] * width
    names = _name_columns(site, titles, columns)
    identities = _identity_columns(site, titles, columns, names)
    students = {}
    for at in places:
        name = " ".join(filter(None, (rows[at][place] for place in names)))[:LONGEST_NAME]
        known_by = [rows[at][place][:LONGEST_NAME] for place in identities]
        if site is Site.MOODLE_WORKSHEET:
            known_by[0] = _NUMBERED.sub(rf"{PARTICIPANT}\2", known_by[0])
        if name:
            students[at] = Student(name, tuple(each for each in dict.fromkeys(known_by) if each not in ("", "-")))
    return Roster(site, header, rows, students, frozenset([*names, *identities]))


def moodle_maximum(header: Sequence[str], columns: Sequence[Sequence[str]]) -> int | None:
    """Return the place of a grading worksheet's “Maximum grade”, which follows “Grade”, or None.

    It is the last column that holds one number throughout and stands before a column of words.
    """
    if "Maximum grade" in header:
        return header.index("Maximum grade")
    for place in range(len(columns) - 2, 2, -1):
        values = set(columns[place])
        is_before_words = all(cell[:1].isalpha() for cell in columns[place + 1])
        if len(values) == 1 and NUMBER.fullmatch(values.pop()) and is_before_words:
            return place
    return None


def _site_of(first: list[str], others: list[list[str]]) -> Site:
    """Tell from the first row and the others which site's sheet this is."""
    has_canvas_header = "SIS Login ID" in first or (first[:2] == ["Student", "ID"] and "Section" in first)
    if has_canvas_header or any(row[0] == "Points Possible" for row in others[:3]):
        return Site.CANVAS
    if first[:3] == ["Last Name", "First Name", "Username"] or any(map(_BLACKBOARD_COLUMN.fullmatch, first[3:])):
        return Site.BLACKBOARD
    words = {found[1] if (found := _NUMBERED.fullmatch(row[0])) else None for row in others}
    if len(words) == 1 and None not in words and len(first) > 3 and not _NUMBERED.fullmatch(first[0]):
        has_maximum = moodle_maximum(first, [*zip(*others, strict=True)]) is not None
        if first[0] == "Identifier" or has_maximum or any("-" in row[-3:] for row in others):
            return Site.MOODLE_WORKSHEET
    return Site.OTHER


def _is_header(first: list[str], others: list[list[str]]) -> bool:
    """Tell whether the first row names the columns: by a known word, or by words above addresses or numbers."""
    if any(_ADDRESS.fullmatch(cell) or NUMBER.fullmatch(cell) for cell in first[:3]):
        return False
    if any(_NAME.fullmatch(cell) or _PART_OF_NAME.fullmatch(cell) for cell in first):
        return True
    if re.fullmatch(r"user[ _]?names?|e-?mail( address)?|id", first[0], re.I):
        return True
    columns = ([row[place] for row in others if row[place]] for place in range(len(first)))
    return any(
        title and cells and not _is_address_or_code(title) and all(map(_is_address_or_code, cells))
        for title, cells in [*zip(first, columns, strict=True)][1:]
    )


def _is_address_or_code(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(cell) or re.fullmatch(r"\S*\d\S*", cell))


def _is_student(site: Site, row: list[str]) -> bool:
    """Tell whether a row is a real student's, and not a site's row of settings or its student for trying things."""
    if site is Site.CANVAS:
        names = {row[0], ", ".join(row[:2])}
        is_test = bool(names & {"Student, Test", "Test Student"}) or any(map(_CANVAS_TEST_LOGIN.fullmatch, row[2:6]))
        return row[0] != "Points Possible" and bool(row[0]) and not is_test
    return not (site is Site.BLACKBOARD and row[2].endswith("_previewuser"))


def _name_columns(site: Site, header: list[str], columns: list[list[str]]) -> list[int]:
    """Return the place of the column of names, or of the two that hold their parts."""
    if site is Site.BLACKBOARD:
        return [0, 1]
    if site is Site.MOODLE_WORKSHEET:
        is_anonymous = header[1] == "Status" or moodle_maximum(header, columns) == 3
        return [0] if is_anonymous and header[1] != "Full name" else [1]
    titled = [at for at, title in enumerate(header) if _NAME.fullmatch(title) or _PART_OF_NAME.fullmatch(title)]
    worded = [at for at, cells in enumerate(columns) if _holds_names(header[at], cells)]
    first = next(iter([at for at in titled if at in worded] or worded or titled), 0)
    if first - 1 in worded and _PART_OF_NAME.fullmatch(header[first]):
        return [first - 1, first]
    second = first + 1
    if second not in worded or not header[second]:
        return [first]
    if _PART_OF_NAME.fullmatch(header[first]) or _PART_OF_NAME.fullmatch(header[second]):
        return [first, second]
    # Moodle's participants in any other language: two columns of single names, and addresses further on.
    are_single = sum(" " not in cell for cell in columns[first]) * 2 > len(columns[first])
    are_varied = len(set(columns[second])) * 3 > len(columns[second])
    has_addresses = any(_ADDRESS.fullmatch(cell) for cells in columns[second:] for cell in cells)
    return [first, second] if first not in titled and are_single and are_varied and has_addresses else [first]


def _holds_names(title: str, cells: list[str]) -> bool:
    """Tell whether a column could hold people's names."""
    if _IDENTITY.fullmatch(title) or _NO_NAME.fullmatch(title):
        return False
    return sum(bool(cell) and not _is_address_or_code(cell) for cell in cells) * 2 > len(cells)


def _identity_columns(site: Site, header: list[str], columns: list[list[str]], names: list[int]) -> list[int]:
    """Return the places of the columns of IDs, user names and addresses."""
    certain, end = list[int](), len(header)
    if site is Site.BLACKBOARD:
        return [at for at in (2, 3) if at < end and not _BLACKBOARD_COLUMN.fullmatch(header[at])]
    if site is Site.MOODLE_WORKSHEET:
        certain, end = [0], (moodle_maximum(header, columns) or end + 1) - 1
    elif site is Site.CANVAS and "Section" in header:
        end = header.index("Section")
    others = (at for at in range(end) if at not in names and at not in certain)
    return certain + [at for at in others if _holds_identities(header[at], columns[at])]


def _holds_identities(title: str, column: list[str]) -> bool:
    """Tell whether a column tells students apart, by its header or by the look of its cells."""
    cells = [cell for cell in column if cell not in ("", "-")]
    if not cells or _NO_NAME.fullmatch(title) or len(set(cells)) * 2 <= len(cells):
        return False
    if _IDENTITY.fullmatch(title) or all(map(_ADDRESS.fullmatch, cells)):
        return True
    return len(set(cells)) == len(cells) and len(cells) * 2 > len(column) and all(map(_CODE.fullmatch, cells))

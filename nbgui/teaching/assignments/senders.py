"""Who sent a file, by the names that course sites give to files and folders."""

import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple

from nbgui.teaching.assignments.matching import name_words, plain_identity, students_of
from nbgui.teaching.assignments.roster import PARTICIPANT, Student
from nbgui.teaching.assignments.tasks import Assignment

_MOODLE = re.compile(r"([^/]*)_(\d+)_assignsubmission_")
_BLACKBOARD_TIME = r"_\d{4}(?:-\d\d){5}"
_BLACKBOARD = re.compile(rf"(.+)_[^\W\d_]+{_BLACKBOARD_TIME}")  # title_user_attempt_time, in the site's language
_RECEIPT = re.compile(rf".+_[^\W\d_]+{_BLACKBOARD_TIME}\.txt")
_CANVAS = re.compile(r"[^_ ]+_(?:LATE_|late_)?(\d+)_\d+_")  # name_user_file_


class MoodleFolder(NamedTuple):
    """The name and the participant's number that Moodle gives a submission."""

    name: str
    number: str


def moodle_folder(path: str) -> MoodleFolder | None:
    """Return the submission that a path lies in, in either layout of Moodle's zip, or None."""
    found = _MOODLE.search(path)
    return MoodleFolder(*found.groups()) if found else None


def participant_number(student: Student) -> str | None:
    """Return the student's number on Moodle's grading worksheet, or None if they came from another list."""
    numbers = (each.removeprefix(PARTICIPANT) for each in student.identities if each.startswith(PARTICIPANT))
    return next(filter(str.isdecimal, numbers), None)


def is_receipt(path: str) -> bool:
    """Tell whether a file is the receipt that Blackboard puts beside each hand-in."""
    return bool(_RECEIPT.fullmatch(PurePosixPath(path).name))


class Senders:
    """Finds the students of an assignment whose folder a file lies in."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._by_name = defaultdict[tuple[str, ...], set[int]](set)
        self._by_identity = defaultdict[str, set[int]](set)
        self._by_participant = defaultdict[str | None, set[int]](set)
        for number, student in students_of(assignment).items():
            self._by_name[name_words(student.name)].add(number)
            self._by_participant[participant_number(student)].add(number)
            for identity in student.identities:
                self._by_identity[plain_identity(identity)].add(number)

    def other_than(self, number: int, path: str) -> str:
        """Return the name of the student who sent a file, if that is surely not the one with this number."""
        senders = self.of(path)
        if not senders or number in senders:
            return ""
        first = min(senders)
        return self._assignment.label_of(first) if len(senders) == 1 else self._assignment.students[first - 1]

    def of(self, path: str) -> set[int]:
        """Return the numbers of those who may have sent a file: several of one name, or none if it does not say."""
        if folder := moodle_folder(path):
            return self._by_participant[folder.number] or self._by_name[name_words(folder.name)]
        parts = PurePosixPath(path).parts
        for part in parts:
            if found := _BLACKBOARD.match(part):
                words = found[1].split("_")  # a title and a user name may both hold this mark
                endings = (plain_identity("_".join(words[start:])) for start in range(1, len(words)))
                return next(filter(None, map(self._by_identity.get, endings)), set())
            if found := _CANVAS.match(part):
                return self._by_identity[plain_identity(found[1])]
        for part in parts[:-1]:
            name = part.removesuffix(".zip")
            is_short_number = name.isdigit() and len(name) < 4  # such as a week's
            senders = self._by_name[name_words(name)] or self._by_identity[plain_identity(name)]
            if senders and not is_short_number:
                return senders
        return set()

"""Telling which student of one list is which of another. Nothing is guessed between two of one name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping

from nbgui.teaching.assignments.roster import Student
from nbgui.teaching.assignments.tasks import Assignment

_SHORT_NUMBER = re.compile(r"\d{1,3}")  # may be no more than a place on a list


def students_of(assignment: Assignment) -> dict[int, Student]:
    """Return an assignment's students by their numbers, from 1."""
    names = enumerate(assignment.students, 1)
    return {number: Student(name, assignment.identities_of(number)) for number, name in names}


def name_words(name: str) -> tuple[str, ...]:
    """Return a name's words, sorted and without capitals or accents, so that “Brontë, Anne” is “Anne Bronte”."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    spaced = "".join(" " if unicodedata.category(letter)[0] in "PZ" else letter for letter in plain)
    return tuple(sorted(spaced.split()))


def plain_identity(identity: str) -> str:
    """Return an ID or address without capitals, and without the leading zeros that a spreadsheet drops."""
    return identity.casefold().lstrip("0") or identity


def matched(ours: Mapping[int, Student], theirs: Mapping[int, Student]) -> dict[int, int]:
    """Pair the keys of two lists' students: by their identities, or else by a name that each list has only once."""
    pairs = _by_identities(ours, theirs)
    lists_share_identities = bool(pairs)
    their_names = _lone_names(theirs)
    taken = set(pairs.values())
    for words, own in _lone_names(ours).items():
        other = their_names.get(words)
        if other is None or own in pairs or other in taken:
            continue
        is_namesake = lists_share_identities and ours[own].identities and theirs[other].identities
        if not is_namesake:
            pairs[own] = other
    return pairs


def _lone_names(students: Mapping[int, Student]) -> dict[tuple[str, ...], int]:
    """Return the key of each student whose name nobody else has, by the name's words."""
    words = {key: name_words(student.name) for key, student in students.items()}
    counts = Counter(words.values())
    return {name: key for key, name in words.items() if counts[name] == 1}


def _by_identities(ours: Mapping[int, Student], theirs: Mapping[int, Student]) -> dict[int, int]:
    """Pair two students where they share more identities with each other than either does with anybody else."""
    holders = defaultdict[str, list[int]](list)
    for other, student in theirs.items():
        for identity in set(map(plain_identity, student.identities)):
            holders[identity].append(other)
    of_ours = defaultdict[int, Counter[int]](Counter)
    of_theirs = defaultdict[int, Counter[int]](Counter)
    for own, student in ours.items():
        for identity in set(map(plain_identity, student.identities)):
            for other in holders[identity]:
                if not _SHORT_NUMBER.fullmatch(identity) or name_words(student.name) == name_words(theirs[other].name):
                    of_ours[own][other] += 1
                    of_theirs[other][own] += 1
    best = {own: _clear_leader(shared) for own, shared in of_ours.items()}
    return {own: other for own, other in best.items() if other is not None and _clear_leader(of_theirs[other]) == own}


def _clear_leader(counts: Counter[int]) -> int | None:
    """Return the key with the highest count, or None at a tie."""
    (leader, most), *rest = counts.most_common(2)
    return None if rest and rest[0][1] == most else leader

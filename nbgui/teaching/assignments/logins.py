"""What each student types to open their task in the file for the whole class."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from nbgui.teaching.assignments.tasks import Assignment

_IGNORED = re.compile(r"[\s,'’\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_COUNTER = re.compile(r"\d{1,3}|\D+ \d{1,3}")  # such as Moodle's “Participant 31”


@dataclass(frozen=True)
class Logins:
    """The normalised texts that open tasks, each with its students' places on the class list, from 0."""

    places: dict[str, list[int]]
    by_name: list[int]  # the places of the students who have no ID of their own
    takes_ids: bool

    @property
    def takes_names(self) -> bool:
        """Tell whether any student must type their name."""
        return bool(self.by_name)

    @property
    def namesakes(self) -> list[int]:
        """Return the places of the students whose login opens another's task too."""
        return sorted({place for places in self.places.values() if len(places) > 1 for place in places})


def normalised(typed: str) -> str:
    """Return a login without its case, spaces, width, accents and leading zeros, and with ASCII digits.

    Stored class files depend on this, so a change needs a new version of their format.
    """
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", typed).casefold())
    text = _IGNORED.sub("", text).replace("ı", "i")
    text = "".join(str(unicodedata.decimal(letter, letter)) for letter in text)
    return (text.lstrip("0") or "0") if text.isdecimal() else text  # spreadsheets drop an ID's leading zeros


def logins_of(assignment: Assignment) -> Logins:
    """Return each student's own IDs and addresses, or the name of one who has none.

    An ID that several students have, such as a placeholder, opens nothing: it would show all their names.
    """
    listed = [_id_logins(assignment.identities_of(place + 1)) for place in range(len(assignment.students))]
    holders = Counter(login for logins in listed for login in logins)
    places: dict[str, list[int]] = {}
    by_name = []
    for place, name in enumerate(assignment.students):
        own = {login for login in listed[place] if holders[login] == 1}
        if not own:
            by_name.append(place)
        for login in own or _spellings(name, place + 1):
            places.setdefault(login, []).append(place)
    return Logins(places, by_name, len(by_name) < len(assignment.students))


def _id_logins(identities: tuple[str, ...]) -> set[str]:
    """Return the logins for one student's IDs, without a site's short counter unless there is nothing else."""
    harder_to_guess = [each for each in identities if not _COUNTER.fullmatch(each)]
    return {*map(normalised, harder_to_guess or identities)} - {""}


def _spellings(name: str, number: int) -> set[str]:
    """Return the logins for a name: also “Ada Lee” for “Lee, Ada”, and “7” for “Student 7”."""
    family, _, given = name.partition(",")
    spellings = {name, given + family}
    if name.split()[-1:] == [str(number)]:
        spellings.add(str(number))
    return {*map(normalised, spellings)}

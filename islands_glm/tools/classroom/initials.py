"""Initials, by which a student sees that a slip in their id has opened a classmate's handout.

Whole names would give the roster to anyone who tries each id in turn.
"""

import re
from collections import defaultdict

from islands_glm.exercises.sealing import plain_id

from .folder import Student

MOST_LETTERS = 3  # of each word in a name


def initials(students: list[Student]) -> dict[str, str]:
    """By id, as few letters as tell each student from the classmates who are one slip away."""
    shown = {}
    for student, others in _one_slip_apart(students):
        enough = (n for n in range(1, MOST_LETTERS + 1) if _stands_out(student, others, n))
        shown[student.id] = _shorten(student.name, next(enough, 1))
    return shown


def mistakable(students: list[Student]) -> list[str]:
    """The ids that are one slip from a classmate's, where no initials would show the slip."""
    pairs = _one_slip_apart(students)
    return [student.id for student, others in pairs if not _stands_out(student, others)]


def _stands_out(student: Student, others: list[Student], letters: int = MOST_LETTERS) -> bool:
    own = _shorten(student.name, letters).casefold()
    return all(own and own != _shorten(other.name, letters).casefold() for other in others)


def _shorten(name: str, letters: int) -> str:
    surname, _, given = name.partition(",")
    return " ".join(f"{word[:letters]}." for word in re.findall(r"\w\S*", f"{given} {surname}"))


def _one_slip_apart(students: list[Student]) -> list[tuple[Student, list[Student]]]:
    """Each student, and those whose id differs by a character changed, added, lost or swapped."""
    by_id = {plain_id(student.id): student for student in students}
    near, alike = defaultdict(set), defaultdict(set)
    for one in by_id:
        for place in range(len(one)):
            before, after = one[:place], one[place + 1 :]
            alike[before, after].add(one)
            for slip in {
                before + after,
                before + after[:1] + one[place] + after[1:],
            } & by_id.keys():
                near[one].add(slip)
                near[slip].add(one)
    for group in alike.values():
        for one in group:
            near[one] |= group
    return [(s, [by_id[other] for other in near[one] - {one}]) for one, s in by_id.items()]

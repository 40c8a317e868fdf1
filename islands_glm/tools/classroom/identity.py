"""Tell from a file's name who handed it in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from .folder import Student, file_name

# What each system puts before the name that the student gave the file.
PREFIXES = {
    "moodle": r"(?P<name>.+?)_(?P<account>\d+)_assignsubmission_[a-z]+_?",
    "blackboard": r"(?P<name>).*_(?P<account>[^_]+)_attempt_\d{4}(-\d\d){5}_?",
    "canvas": r"(?P<name>[^\d_]+)_(late_)?(?P<account>\d+)_\d{2,}_",
}
EXTENSION = re.compile(r"(\.ipynb)?\.\w+$")
COPY_MARK = re.compile(r"( ?\(\d+\)|[ _-]+copy ?\d*)+$", re.IGNORECASE)


class Uploader(NamedTuple):
    """Whose account a file came from, by the word of a learning system."""

    system: str
    account: str
    name: str


class Register:
    """The roster, indexed by all that a file's name might call a student."""

    def __init__(self, students: list[Student]) -> None:
        self.by_id = {_fold(student.file): student for student in students}
        self.by_account = {pair: s for s in students for pair in s.accounts.items()}
        self.by_name: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            words = re.findall(r"[^\s,]+", student.name)
            # Systems differ over whether the surname comes first.
            for spelling in {_letters("".join(words[i:] + words[:i])) for i in range(len(words))}:
                self.by_name[spelling] += [student] * bool(spelling)

    def sender(self, path: PurePosixPath, stamps: set[str]) -> Student | None:
        """The student who handed in a file. Its stamps only settle a name that fits several."""
        for candidates in self._candidates(path, stamps):
            stamped = [student for student in candidates if student.stamp in stamps]
            for narrowed in (candidates, stamped):
                if len(narrowed) == 1:
                    return narrowed[0]
        return None

    def _candidates(self, path: PurePosixPath, stamps: set[str]) -> Iterator[list[Student]]:
        """Whom the path might mean, from the surest sign to the weakest."""
        uploader, stem = split_path(path)
        # The account outranks the name, which a student who copies a file may not have changed.
        if uploader:
            account = self.by_account.get((uploader.system, uploader.account))
            yield [account] if account else []
            yield self.by_name.get(_letters(uploader.name), [])
            # A short number is more likely part of the student's own name, as in hw_2_007_final.
            if uploader.system == "blackboard" or (
                uploader.system == "canvas" and len(uploader.account) > 3
            ):
                yield self._with_ids(uploader.account)
        yield self._with_ids(EXTENSION.sub("", path.name))
        stem = COPY_MARK.sub("", stem)
        # Canvas numbers a second upload -1, but an id may end that way too.
        yield self._with_ids(stem, re.sub(r"-\d\d?$", "", stem) if uploader else stem)
        yield self._with_ids(*reversed(path.parent.parts))
        yield self._ids_within(_fold(stem))
        words = re.findall(r"[^\W\d_]+", _fold(stem))
        runs = (words[start : start + size] for size in (4, 3, 2) for start in range(len(words)))
        yield from (self.by_name.get(_letters("".join(run)), []) for run in runs if len(run) > 1)
        # What looked like Canvas's prefix may have been the student's own.
        yield [student for student in self._ids_within(_fold(path.name)) if student.stamp in stamps]

    def _ids_within(self, text: str) -> list[Student]:
        return [
            student
            for key, student in self.by_id.items()
            if key in text and re.search(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", text)
        ]

    def _with_ids(self, *names: str) -> list[Student]:
        keys = dict.fromkeys(_fold(file_name(_fold(name).strip())) for name in names)
        return [self.by_id[key] for key in keys if key in self.by_id]


def split_path(path: PurePosixPath) -> tuple[Uploader | None, str]:
    """The uploader that a path names, if any, and the student's own name for the file."""
    for part in path.parts:
        for system, prefix in PREFIXES.items():
            is_file = part == path.name
            match = re.match(prefix, part, re.IGNORECASE)
            if match and (is_file or system != "canvas"):
                own = part[match.end() :] if is_file else path.name
                uploader = Uploader(system, _fold(match["account"]), match["name"])
                return uploader, EXTENSION.sub("", own)
    return None, EXTENSION.sub("", path.name)


def students_named(paths: list[PurePosixPath]) -> list[Student]:
    """Stand in for a missing roster with the people whom the files name."""
    students: dict[str, Student] = {}
    for path in paths:
        uploader, stem = split_path(path)
        stem = COPY_MARK.sub("", stem).strip() or stem
        if uploader:
            student = Student(uploader.account, uploader.name, {uploader.system: uploader.account})
        else:
            student = Student(path.parent.name if stem == "common" and path.parent.name else stem)
        student.file = file_name(_normal(student.id))
        students.setdefault(_fold(student.file), student)
    return list(students.values())


def _normal(text: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", text)


def _fold(text: str) -> str:
    return _normal(text).casefold()


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()

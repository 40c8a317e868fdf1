"""Tell from a file's name who handed it in, or else that it cannot be told."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from .folder import Student, file_name
from .systems import DOWNLOADS

CANVAS_NUMBERS = re.compile(r"_\d{3,}_\d{5,}_$")
EXTENSION = re.compile(r"(\.ipynb)?\.\w+$")
COPY_MARK = re.compile(r"( ?\(\d+\)|[ _-]+copy ?\d*)+$", re.IGNORECASE)


class Uploader(NamedTuple):
    """Whose account a file came from, by the word of a learning system.

    A student's own hw_2_10_final has the form of Canvas's prefix too, so that is not `is_sure`.
    `prefix` stands before the student's own name for the file. `title` is the assignment's,
    and may have swallowed the start of the account.
    """

    system: str
    account: str
    name: str
    is_sure: bool
    prefix: str
    title: str
    time: datetime | None
    is_late: bool

    @property
    def key(self) -> tuple[str, str, str]:
        """The same for all the files from one account."""
        return self.system, self.title, self.account


class Register:
    """The roster, indexed by all that a file's name might call a student."""

    def __init__(self, students: list[Student], paths: Iterable[PurePosixPath] = ()) -> None:
        self.by_id = {_fold(student.file): student for student in students}
        self.by_account = {pair: s for s in students for pair in s.accounts.items()}
        self.by_name: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            words = re.findall(r"[^\s,]+", student.name)
            # Systems differ over whether the surname comes first.
            for spelling in {_letters("".join(words[i:] + words[:i])) for i in range(len(words))}:
                self.by_name[spelling] += [student] * bool(spelling)
        uploaders = (split_path(path)[0] for path in paths)
        readings = [self._usernames(u) for u in uploaders if u and u.system == "blackboard"]
        # The names with one reading show where the title ends in those with two.
        self.titles = Counter(title for found in readings if len(found) == 1 for title in found)

    def is_uploader(self, student: Student, path: PurePosixPath) -> bool:
        """Whether a system says that a file came from this student's account."""
        uploader, _ = split_path(path)
        return bool(uploader and uploader.is_sure and self._owners(uploader) == [student])

    def sender(self, path: PurePosixPath, stamps: set[str]) -> Student | None:
        """The student who handed in a file.

        `stamps` are those of the personal handouts in it. They settle a name that fits several
        students, and confirm a number that need not have been an id.
        """
        named = self._named(path)
        if len(named) == 1:
            return named[0]
        confirmed = [student for student in self.possible(path) if student.stamp in stamps]
        return confirmed[0] if len(confirmed) == 1 else None

    def possible(self, path: PurePosixPath) -> list[Student]:
        """Everyone whom a path might mean."""
        return self._named(path) or _each_once(self._ids_within(str(path)))

    def _named(self, path: PurePosixPath) -> list[Student]:
        """Those whom a path names outright."""
        uploader, stem = split_path(path)
        # The account outranks the name, which a student who copies a file may not have changed.
        if uploader and (owners := self._owners(uploader)):
            return owners
        if uploader and not uploader.is_sure:
            uploader, stem = None, EXTENSION.sub("", path.name)
        stem = COPY_MARK.sub("", stem)
        # Canvas numbers a second upload -1, but an id may end that way too.
        is_canvas = uploader and uploader.system == "canvas"
        in_file = (
            self._with_ids(EXTENSION.sub("", path.name))
            or self._with_ids(stem, re.sub(r"-\d\d?$", "", stem) if is_canvas else stem)
            # A number among other words may count the homework, the course or the year.
            or [s for s in self._ids_within(stem) if any(map(str.isalpha, s.id))]
            + self._names_within(stem)
        )
        folders = path.parent.parts
        in_folders = [student for folder in folders for student in self._names_within(folder)]
        return _each_once([*in_file, *self._with_ids(*folders), *in_folders])

    def _owners(self, uploader: Uploader) -> list[Student]:
        if uploader.system == "blackboard":
            readings = self._usernames(uploader)
            most = max((self.titles[title] for title in readings), default=0)
            return [student for title, student in readings.items() if self.titles[title] == most]
        owner = self.by_account.get((uploader.system, uploader.account))
        namesakes = self.by_name.get(_letters(uploader.name), [])
        if owner and (uploader.is_sure or owner in namesakes):
            return [owner]
        # Some Brightspace sites put the username before the name.
        login, _, name = uploader.name.partition(" ")
        owner = self.by_account.get(("login", login))
        if owner and owner in self.by_name.get(_letters(name), []):
            return [owner]
        # Brightspace's account is a number of its own, which no export holds.
        with_id = self._with_ids(uploader.account) if DOWNLOADS[uploader.system].account else []
        return [student for student in namesakes if student in with_id] or namesakes

    def _usernames(self, uploader: Uploader) -> dict[str, Student]:
        """Each student whose username, or id, could follow the title, by that title."""
        parts = [*uploader.title.split("_"), uploader.account]
        found = {}
        for cut in range(1, len(parts)):
            username = "_".join(parts[cut:])
            owner = self.by_account.get((uploader.system, username))
            for student in [owner] if owner else self._with_ids(username):
                found["_".join(parts[:cut])] = student
        return found

    def _ids_within(self, text: str) -> list[Student]:
        runs = _spans(_fold(text), r"[^\W_]+")
        return [self.by_id[key] for key in _longest(run for run in runs if run in self.by_id)]

    def _names_within(self, text: str) -> list[Student]:
        words = " ".join(re.findall(r"[^\W\d_]+", _fold(text)))
        runs = (run for run in _spans(words, r"\S+") if " " in run)
        names = _longest(run for run in runs if _letters(run) in self.by_name)
        return [student for name in names for student in self.by_name[_letters(name)]]

    def _with_ids(self, *names: str) -> list[Student]:
        keys = dict.fromkeys(_fold(file_name(_fold(name).strip())) for name in names)
        return [self.by_id[key] for key in keys if key in self.by_id]


@cache
def split_path(path: PurePosixPath) -> tuple[Uploader | None, str]:
    """The uploader that a path names, if any, and the student's own name for the file."""
    for part in path.parts:
        for system, download in DOWNLOADS.items():
            is_file = part == path.name
            match = re.match(download.prefix, part, re.IGNORECASE)
            if match and (is_file or system != "canvas"):
                own = part[match.end() :] if is_file else path.name
                is_sure = system != "canvas" or bool(CANVAS_NUMBERS.search(match[0]))
                found = match.groupdict("")
                uploader = Uploader(
                    *(system, _fold(match["account"]), match["name"], is_sure),
                    prefix=match[0] if is_file else f"{part}/",
                    title=_fold(found.get("title", "")),
                    time=_time(found.get("time", ""), download.times),
                    is_late=bool(found.get("late")),
                )
                return uploader, EXTENSION.sub("", own)
    return None, EXTENSION.sub("", path.name)


def students_named(paths: Iterable[PurePosixPath]) -> dict[PurePosixPath, Student]:
    """Stand in for a missing roster with the person whom each file names."""
    uploaders = {path: split_path(path)[0] for path in paths}
    # What Blackboard's names all start with is the title, and the rest is the username.
    titles = [u.title.split("_") for u in uploaders.values() if u and u.title]
    length = len(list(takewhile(lambda words: len(set(words)) == 1, zip(*titles, strict=False))))
    return {path: _student_named(path, length) for path in uploaders}


def _student_named(path: PurePosixPath, title_length: int) -> Student:
    uploader, stem = split_path(path)
    if uploader and uploader.is_sure:
        start = uploader.title.split("_")[title_length:] if uploader.title and title_length else []
        student = Student("_".join([*start, uploader.account]), uploader.name)
    else:
        stem = EXTENSION.sub("", path.name)
        stem = COPY_MARK.sub("", stem).strip() or stem
        student = Student(path.parent.name if stem == "common" and path.parent.name else stem)
    student.file = file_name(_normal(student.id))
    return student


def name_words(name: str) -> list[str]:
    """The words and numbers of a name, less letter case and accents."""
    return re.findall(r"\d+|[^\W\d]+", " ".join(map(_letters, re.split(r"[\s,_-]+", name))))


def _time(text: str, spellings: tuple[str, ...]) -> datetime | None:
    # 105 PM is five past one, which strptime would read as five past ten.
    text = re.sub(r" (\d\d?)[_:]?(\d\d)\s?(?=[AP]M$|$)", lambda m: f" {m[1]:0>2}{m[2]} ", text)
    for spelling in spellings:
        with suppress(ValueError):
            return datetime.strptime(" ".join(re.findall(r"\w+", text)), spelling)
    return None


def _spans(text: str, word: str) -> list[str]:
    """Every stretch of up to ten whole words."""
    words = list(re.finditer(word, text))
    return [text[a.start() : b.end()] for i, a in enumerate(words) for b in words[i : i + 10]]


def _longest(found: Iterable[str]) -> list[str]:
    """Leave out 'ann lee' where it is part of 'mary ann lee'."""
    found = list(found)
    return [one for one in found if not any(_is_part(one, other) for other in found)]


def _is_part(one: str, other: str) -> bool:
    return one != other and one in _spans(other, r"[^\W_]+")


def _each_once(students: list[Student]) -> list[Student]:
    return list({student.id: student for student in students}.values())


def _normal(text: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", text)


def _fold(text: str) -> str:
    return _normal(text).casefold()


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()

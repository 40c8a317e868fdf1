"""An assignment's folder. Grading needs nothing but what is stored here."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from islands_glm.exercises.judging import Key

from .drafts import MANIFEST, finish_moving

FORMAT = 1


@dataclass
class Student:
    """A row of the roster.

    `file` is the id made safe as a file name, and `stamp` marks the student's handout.
    `accounts` holds the roster's other ids for them, under a name for each kind.
    """

    id: str
    name: str = ""
    accounts: dict[str, str] = field(default_factory=dict)
    file: str = ""
    stamp: str = ""


@dataclass
class Item:
    """One question of an assignment, and so one column of the gradebook."""

    exercise: str
    title: str
    name: str
    kind: str
    points: float
    rubric: list[tuple[float, str]]

    @property
    def column(self) -> str:
        """The question's heading in the gradebook."""
        return f"{self.exercise}.{self.name}"


@dataclass
class Keys:
    """One student's keys by column, and each exercise's lines as handed out, heading first."""

    questions: dict[str, Key]
    given: dict[str, list[str]]


@dataclass
class Assignment:
    """The folder's manifest. A common handout has one student, who stands for everyone.

    Only a shared notebook has a `salt`. `install` is the code that installs the package, if any.
    """

    folder: Path
    title: str
    is_common: bool
    items: list[Item]
    students: list[Student]
    salt: str = ""
    install: str = ""
    is_practice: bool = False

    @classmethod
    def open(cls, folder: Path) -> "Assignment":
        """Read an existing folder."""
        finish_moving(folder)
        if not (folder / MANIFEST).is_file():
            raise ValueError(
                f"{folder} is not an assignment: it has no {MANIFEST}. "
                "Name the folder that `islands-glm assign` wrote."
            )
        stored = _read(folder / MANIFEST)
        if stored.get("format") != FORMAT:
            raise ValueError(
                f"{folder} is in format {stored.get('format')}, and this release reads format "
                f"{FORMAT}. Install the release of islands-glm that wrote it."
            )
        items = [Item(**item) for item in stored["items"]]
        students = [Student(**student) for student in stored["students"]]
        options = {key: stored[key] for key in ("salt", "install", "is_practice") if key in stored}
        return cls(folder, stored["title"], stored["is_common"], items, students, **options)

    @property
    def stamp(self) -> str:
        """Tells this assignment from every other, wherever its folder is moved."""
        return self.students[0].stamp

    @property
    def columns(self) -> list[str]:
        """The gradebook's header."""
        first = ["student_id", "score", "max_score", "status", "name", "awaiting"]
        return [*first, *(item.column for item in self.items), "file", "note"]

    def manifest(self) -> str:
        """The text of assignment.json."""
        fields = {name: value for name, value in asdict(self).items() if name != "folder"}
        return to_json({"format": FORMAT} | fields)

    def keys(self, student: Student) -> Keys:
        """The keys to one student's handout."""
        owner = self.students[0] if self.is_common else student
        stored = _read(self.folder / "keys" / f"{owner.file}.json")
        questions = {column: Key(**key) for column, key in stored["questions"].items()}
        return Keys(questions, stored["given"])


def file_name(student_id: str) -> str:
    """An id as a file name that stays in its folder, on any system."""
    safe = re.sub(r"^[.-]|[^\w.@+-]|\.$", "_", student_id)
    is_reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", safe, re.IGNORECASE)
    return "_" * bool(is_reserved) + safe


def fingerprint(content: bytes) -> str:
    """Differs whenever the content does."""
    return hashlib.sha256(content).hexdigest()


def to_json(content: Any) -> str:
    """JSON as Jupyter writes it."""
    return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _read(path: Path) -> dict:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a backup.") from None

"""The marks that an instructor enters. The grader adds files of them, and never changes one."""

import hashlib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .folder import Assignment, Item, Student
from .submissions import Writing

COLUMNS = ["student_id", "name", "question", "out_of", "points", "comment", "answer", "ref"]
NEEDED = ["student_id", "question", "points", "ref"]


class Mark(NamedTuple):
    """`points` is None in a row that has not been filled in."""

    points: float | None
    comment: str = ""


def reference(student: Student, item: Item, writing: Writing) -> str:
    """Ties a mark to the very answer that it was given for, whatever a spreadsheet does to ids."""
    content = ascii((student.id, item.column, writing.text or writing.code))
    return "w" + hashlib.sha256(content.encode()).hexdigest()[:12]


def marks_files(folder: Path) -> list[Path]:
    """marks.csv, marks-2.csv and so on, in any form that a spreadsheet saved them."""
    return sorted(p for p in folder.glob("marks*") if p.suffix.lower() in (".csv", ".xlsx", ".ods"))


def read_marks(assignment: Assignment, students: list[Student]) -> dict[str, Mark]:
    """Marks by reference. One that the instructor added goes by 'id question' instead."""
    items = {item.column: item for item in assignment.items}
    marks: dict[str, Mark] = {}
    for path in marks_files(assignment.folder):
        for number, row in _rows(path):
            try:
                if row["question"] not in items:
                    raise ValueError(f"{row['question']!r} is not a column of the gradebook.")
                points = _points(row["points"], items[row["question"]])
                label = row["ref"] or f"{_find(row['student_id'], students).id} {row['question']}"
                earlier = marks.get(label, Mark(None)).points
                if None not in (earlier, points) and earlier != points:
                    raise ValueError(f"another row gives this answer {earlier:g}. Keep one mark.")
            except ValueError as error:
                raise ValueError(f"{path}, row {number}: {error}") from None
            if earlier is None:
                marks[label] = Mark(points, row.get("comment", ""))
    return marks


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    # Not read_table, which may take a row that speaks of a mean or a total for a summary.
    from islands_glm.tools.tables.files import open_grid

    header, *rows = open_grid(path, COLUMNS, sheet=None, text=True).rows or [[]]
    header = [name.strip() for name in header]
    if missing := [name for name in NEEDED if name not in header]:
        raise ValueError(f"The first row of {path} has lost the column {missing[0]}. Put it back.")
    for number, cells in enumerate(rows, start=2):
        row = dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells), strict=False))
        if row["question"] or row["student_id"]:
            yield number, row


def _points(text: str, item: Item) -> float | None:
    if not text:
        return None
    try:
        points = float(text.replace(",", "."))
    except ValueError:
        points = math.nan
    if not 0 <= points <= item.points:
        raise ValueError(f"the points must be a number from 0 to {item.points:g}, not {text!r}.")
    return points


def _find(typed: str, students: list[Student]) -> Student:
    """A spreadsheet drops leading zeros, so 7 may mean 007."""
    found = [student for student in students if student.id == typed] or [
        student for student in students if student.id.lstrip("0") == typed.lstrip("'0")
    ]
    if len(found) != 1:
        raise ValueError(f"{typed!r} is not one student's id. Spell it as the gradebook does.")
    return found[0]

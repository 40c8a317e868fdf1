"""The marks that an instructor enters. The grader adds files of them, and never changes one."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from islands_glm.messages import listing

from .folder import Assignment, Item, Student, fingerprint
from .safety import unused, write_whole
from .writing import Writing

COLUMNS = ["student_id", "name", "question", "out_of", "points", "comment", "answer", "ref"]
NEEDED = ["student_id", "question", "points", "ref"]
FORMS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


class Mark(NamedTuple):
    """`points` is None in a row that has not been filled in.

    `history` has all the points that the answer has been given, which a new mark may replace.
    """

    points: float | None
    comment: str = ""
    history: tuple[float, ...] = ()


def references(student: Student, item: Item, writing: Writing) -> tuple[str, str]:
    """Ties a mark to the very answer that it was given for, whatever a spreadsheet does to ids.

    A new plot makes a new answer. The
    second is what release 0.1 wrote into marks files, from less of the answer.
    """

    def digest(answer: str) -> str:
        return fingerprint(ascii((student.id, item.column, answer)).encode())[:12]

    text = "\n\n".join(text for text in dict.fromkeys(writing.texts) if re.search(r"\w", text))
    return "a" + digest(writing.words + "".join(writing.pictures)), "w" + digest(
        text or writing.code
    )


def marks_files(folder: Path) -> list[Path]:
    """marks.csv, marks-2.csv and so on, in any form that a spreadsheet saved them."""
    named = (path for path in folder.iterdir() if path.name.lower().startswith("marks"))
    return sorted(path for path in named if path.suffix.lower() in FORMS and path.stat().st_size)


def read_marks(
    assignment: Assignment, students: list[Student], more: Sequence[Path] = ()
) -> dict[str, Mark]:
    """Marks by reference. One that the instructor added goes by 'id question' instead.

    A row that written.html saved says when, and which points it `replaces`. Any other two marks
    for one answer must agree.
    """
    items = {item.column: item for item in assignment.items}
    marks: dict[str, Mark] = {}
    places: dict[str, str] = {}
    paths = [*marks_files(assignment.folder), *more]
    rows = [(f"{path}, row {number}", row) for path in paths for number, row in _rows(path)]
    for place, row in sorted(rows, key=lambda pair: pair[1].get("saved", "")):
        if not row["points"]:  # it only says that the answer has been listed
            marks.setdefault(row["ref"].lower(), Mark(None))
            continue
        try:
            if not row["question"]:
                raise ValueError("it has points but no question. Delete it if it is no mark.")
            if row["question"] not in items:
                raise ValueError(f"{row['question']!r} is not a column of the gradebook.")
            item = items[row["question"]]
            points = _points(row["points"], item)
            label = row["ref"].lower() or f"{_find(row['student_id'], students).id} {item.column}"
            earlier = marks.get(label, Mark(None))
            replaces = [_points(text, item) for text in row.get("replaces", "").split()]
            if earlier.points not in (None, points, *replaces):
                raise ValueError(
                    f"another row gives this answer {earlier.points:g} ({places[label]}). "
                    "Keep one mark."
                )
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        if earlier.points is None or row.get("saved"):
            # The apostrophe only kept a spreadsheet from running the comment.
            comment = re.sub(r"^'(?=[=+@-])", "", row.get("comment", ""))
            marks[label] = Mark(points, comment, tuple(dict.fromkeys((*earlier.history, points))))
            places[label] = place
    return marks


def keep_marks(folder: Path, paths: Sequence[Path]) -> None:
    """Copy files of marks into the assignment's folder, where every later run finds them."""
    for path in paths:
        content = path.read_bytes()
        if all(kept.read_bytes() != content for kept in marks_files(folder)):
            suffix = path.suffix.lower() if path.suffix.lower() in FORMS else ".csv"
            write_whole(unused(folder / f"marks-saved{suffix}"), content)


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    # Not read_table, which may take a row that speaks of a mean or a total for a summary.
    from islands_glm.tools.tables.files import open_grid

    grid = open_grid(path, COLUMNS, sheet=None, text=True).rows
    rows = enumerate(grid, start=1)
    for _, cells in rows:  # a title may stand above the header
        header = ["_".join(cell.lower().split()) for cell in cells]
        if all(header.count(name) == 1 for name in NEEDED):
            break
    else:
        if len(grid) > 1:  # a lone header that was cut short has lost no mark
            raise ValueError(f"{path} needs one column each headed {listing(NEEDED)}.")
    for number, cells in rows:
        yield (
            number,
            dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells), strict=False)),
        )


def _points(text: str, item: Item) -> float:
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

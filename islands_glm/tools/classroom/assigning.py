"""Write an assignment's folder, whole or not at all, and add late students to it."""

import hmac
import secrets
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from islands_glm.exercises.catalogue import read_sheet
from islands_glm.exercises.source import Exercise

from .drafts import MANIFEST, SECRET, SOURCES, check_empty, draft_in, finish_moving, put_in_place
from .folder import Assignment, Item, Student
from .handouts import student_files
from .progress import progress
from .safety import locked

# With fewer versions than this to make, starting other processes costs more than it saves.
WORTH_SHARING = 600


def assign(
    exercises: list[Exercise],
    students: list[Student] | None,
    folder: Path,
    *,
    title: str | None = None,
    jobs: int = 1,
) -> Assignment:
    """Write a new assignment. With no students, it has one common handout."""
    if not exercises:
        raise ValueError("Say what to assign, with --chapters, --exercises or --private.")
    secret = secrets.token_hex(32)
    items = [
        Item(exercise.id, exercise.title, q.name, q.kind, q.points, q.rubric)
        for exercise in exercises
        for q in exercise.questions
    ]
    stamped = _stamp(students or [Student("", file="common")], secret)
    target = folder.resolve()
    assignment = Assignment(folder, title or target.name, not students, items, stamped)
    if finish_moving(folder) and _outline(earlier := Assignment.open(folder)) == _outline(
        assignment
    ):
        return earlier
    check_empty(folder)
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft_in(target.parent, f".assigning-{target.name}") as draft:
        _write_students(draft, assignment, stamped, exercises, secret, jobs)
        (draft / SECRET).touch(mode=0o600)
        _write(draft / SECRET, secret + "\n")
        _write(draft / SOURCES, "\n".join(exercise.source for exercise in exercises))
        _write(draft / MANIFEST, assignment.manifest())
        put_in_place(draft, folder)
    return assignment


def add_students(
    folder: Path, roster: list[Student], asked_for: list[Exercise], *, jobs: int = 1
) -> list[Student]:
    """Give those who lack one a handout, from the exercises as the folder stored them."""
    Assignment.open(folder)  # refuse any other folder before putting a lock in it
    with locked(folder):
        return _add(Assignment.open(folder), roster, asked_for, jobs)


def _add(
    assignment: Assignment, roster: list[Student], asked_for: list[Exercise], jobs: int
) -> list[Student]:
    folder = assignment.folder
    if assignment.is_common:
        raise ValueError(f"{folder} has one common handout. Give a late student the same file.")
    if not roster:
        raise ValueError("--add needs a --roster: the new students, with or without the others.")
    exercises = read_sheet([folder / SOURCES]).exercises
    if asked_for and {e.id for e in asked_for} != {e.id for e in exercises}:
        raise ValueError(f"{folder} has other exercises. With --add, give only --roster and --out.")
    secret = (folder / SECRET).read_text("utf-8").strip()
    known = {student.id for student in assignment.students}
    late = _stamp([student for student in roster if student.id not in known], secret)
    _check_new(late, assignment.students)
    if not late:
        return []
    assignment.students += late
    with draft_in(folder, ".adding") as draft:
        # A run that was stopped may have left files, and the handouts may have been given out.
        lacking = [student for student in late if not _has_files(folder, student)]
        names = _write_students(draft, assignment, lacking, exercises, secret, jobs)
        for name in names:
            path = folder / name
            if path.exists() and path.read_bytes() != (draft / name).read_bytes():
                raise ValueError(f"{path} exists already. Move it away and try again.")
        _write(draft / MANIFEST, assignment.manifest())
        for name in [*names, MANIFEST]:
            (folder / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(folder / name)
    return late


def _outline(assignment: Assignment) -> tuple:
    return assignment.title, assignment.columns, [student.id for student in assignment.students]


def _has_files(folder: Path, student: Student) -> bool:
    handout = folder / "handouts" / f"{student.file}.ipynb"
    paths = (handout, folder / "solutions" / handout.name, folder / "keys" / f"{student.file}.json")
    return all(map(Path.exists, paths)) and student.stamp.encode() in handout.read_bytes()


def _stamp(students: list[Student], secret: str) -> list[Student]:
    """A stamp tells whose handout a notebook is, and says nothing of their data."""
    return [
        replace(
            student, stamp=hmac.digest(secret.encode(), student.id.encode(), "sha256")[:8].hex()
        )
        for student in students
    ]


def _check_new(late: list[Student], enrolled: list[Student]) -> None:
    """Catch a student who is there already, under an id that is spelt another way."""

    def traits(student: Student) -> list[tuple]:
        zeros_lost = (student.id.lstrip("0"), student.name)
        return [(student.file.casefold(),), zeros_lost, *student.accounts.items()]

    owners = {trait: student for student in enrolled for trait in traits(student)}
    for student in late:
        for trait in owners.keys() & traits(student):
            raise ValueError(
                f"The roster's {student.id!r} looks like {owners[trait].id!r}, who has a handout. "
                "Spell the ids as the first roster did, or list only the new students."
            )


def _write_students(
    draft: Path,
    assignment: Assignment,
    students: list[Student],
    exercises: list[Exercise],
    secret: str,
    jobs: int,
) -> list[str]:
    make = partial(student_files, exercises, assignment.title, secret)

    def made() -> Iterator[dict[str, str]]:
        if jobs > 1 and len(students) * len(exercises) >= WORTH_SHARING:
            with ProcessPoolExecutor(jobs, mp_context=get_context("spawn")) as pool:
                yield from pool.map(make, students)
        else:
            yield from map(make, students)

    names = []
    for files in progress(made(), len(students), "Assigning"):
        for name, text in files.items():
            _write(draft / name, text)
            names.append(name)
    return names


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")

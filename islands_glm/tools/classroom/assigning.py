"""Write an assignment's folder, whole or not at all, and add late students to it."""

import hmac
import json
import secrets
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from islands_glm.exercises.catalogue import read_sheet
from islands_glm.exercises.source import Exercise

from .datafiles import reading_from, with_copies
from .drafts import (
    DATA,
    MANIFEST,
    SECRET,
    SOURCES,
    check_empty,
    draft_in,
    finish_moving,
    put_in_place,
)
from .folder import Assignment, Item, Student
from .handouts import student_files
from .installing import install_cell, local_wheel
from .progress import progress
from .safety import locked
from .sharing import SHARED, check_ids, shared_notebook
from .workers import each_result


def assign(
    exercises: list[Exercise],
    students: list[Student] | None,
    folder: Path,
    *,
    title: str | None = None,
    shared: bool = False,
    practice: bool = False,
    install: str | None = None,
    jobs: int = 1,
) -> Assignment:
    """Write a new assignment. With no students, it has one common handout."""
    if shared and not students:
        raise ValueError("--shared needs a --roster, so that each id opens its own data.")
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
    assignment.salt = secrets.token_hex(8) if shared else ""
    assignment.install = install_cell(install) if install else ""
    assignment.is_practice = practice
    if finish_moving(folder) and _outline(earlier := Assignment.open(folder)) == _outline(
        assignment
    ):
        return earlier
    check_empty(folder)
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft_in(target.parent, f".assigning-{target.name}") as draft:
        exercises = [with_copies(exercise, draft / DATA) for exercise in exercises]
        _write_students(draft, assignment, stamped, exercises, secret, jobs)
        if install and (wheel := local_wheel(install)):
            shutil.copyfile(wheel, draft / "handouts" / wheel.name)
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
    exercises = [reading_from(e, folder / DATA) for e in read_sheet([folder / SOURCES]).exercises]
    if asked_for and {e.id for e in asked_for} != {e.id for e in exercises}:
        raise ValueError(f"{folder} has other exercises. With --add, give only --roster and --out.")
    secret = (folder / SECRET).read_text("utf-8").strip()
    known = {student.id for student in assignment.students}
    known |= {name.removeprefix("#") for name in known}  # release 0.1 kept Brightspace's mark
    late = _stamp([student for student in roster if student.id not in known], secret)
    _check_new(late, assignment.students)
    if not late:
        return []
    assignment.students += late
    with draft_in(folder, ".adding") as draft:
        # A run that was stopped may have left files, and the handouts may have been given out.
        lacking = [student for student in late if not _has_files(assignment, student)]
        names = _write_students(draft, assignment, lacking, exercises, secret, jobs)
        for name in names:
            path = folder / name
            if (
                name != SHARED
                and path.exists()
                and path.read_bytes() != (draft / name).read_bytes()
            ):
                raise ValueError(f"{path} exists already. Move it away and try again.")
        _write(draft / MANIFEST, assignment.manifest())
        for name in [*names, MANIFEST]:
            (folder / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(folder / name)
    return late


def _outline(assignment: Assignment) -> tuple:
    options = bool(assignment.salt), assignment.install, assignment.is_practice
    ids = [student.id for student in assignment.students]
    return assignment.title, assignment.columns, ids, options


def _has_files(assignment: Assignment, student: Student) -> bool:
    solution = assignment.folder / "solutions" / f"{student.file}.ipynb"
    keys = assignment.folder / "keys" / f"{student.file}.json"
    own = keys if assignment.salt else assignment.folder / "handouts" / solution.name
    return (
        all(map(Path.exists, (own, solution, keys))) and student.stamp.encode() in own.read_bytes()
    )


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
    if assignment.salt:
        check_ids(assignment.students)
    # The roster stays behind, or it would be sent to other processes with every task.
    make = partial(student_files, exercises, replace(assignment, students=[]), secret)
    names = []
    with each_result(make, students, jobs) as made:
        for files in progress(made, len(students), "Assigning"):
            for name, text in files.items():
                _write(draft / name, text)
                names.append(name)
    if assignment.salt:
        # Earlier students keep the values that they had, whatever has been upgraded since.
        paths = [f"keys/{student.file}.json" for student in assignment.students]
        stored = [
            (draft if (draft / path).exists() else assignment.folder) / path for path in paths
        ]
        parcels = [json.loads(path.read_bytes())["parcel"] for path in stored]
        _write(draft / SHARED, shared_notebook(assignment, exercises, secret, parcels))
        names.append(SHARED)
    return names


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")

"""The files that each student has: a handout, its solution and its keys."""

import json
from collections.abc import Callable
from dataclasses import replace

from islands_glm.exercises import markers
from islands_glm.exercises.cells import Cell, handout_cells, own_questions, solution_cells
from islands_glm.exercises.literals import literal
from islands_glm.exercises.sealing import seal
from islands_glm.exercises.source import Exercise
from islands_glm.exercises.versions import Version, make_version

from .folder import Assignment, Student

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def student_files(
    exercises: list[Exercise], assignment: Assignment, secret: str, student: Student
) -> dict[str, str]:
    """The text of each file, by its path within the assignment's folder.

    With a shared notebook the student has no handout, and their part of it stands with their keys.
    """
    versions = [make_version(exercise, secret, student.id) for exercise in exercises]
    own = parcel(student.stamp, versions, assignment.is_practice)
    owner = " · ".join(_as_code(text) for text in (student.name, student.id) if text)
    greeting, naming = (markers.OWNER.format(owner), "own") if student.id else ("", "common")
    setup = _setup(own)

    def cells(cells_of: Callable[[Version, int], list[Cell]]) -> dict[str, list[Cell]]:
        return {v.exercise.id: cells_of(v, number) for number, v in enumerate(versions, start=1)}

    handed = cells(handout_cells)
    stored = {
        "questions": {
            f"{version.exercise.id}.{name}": vars(key)
            for version in versions
            for name, key in version.keys.items()
        },
        "given": {
            exercise: "\n".join(c.source for c in part if c.role in ("text", "work")).splitlines()
            for exercise, part in handed.items()
        },
    }
    files = {}
    if assignment.salt:
        stored["parcel"] = own
    else:
        top = [*opening(assignment, greeting, naming), setup]
        files[f"handouts/{student.file}.ipynb"] = notebook(top, handed)
    top = [
        *opening(replace(assignment, title=f"{assignment.title}: solutions"), greeting, naming),
        setup,
    ]
    files[f"solutions/{student.file}.ipynb"] = notebook(top, cells(solution_cells))
    files[f"keys/{student.file}.json"] = _quick_json(stored)
    return files


def parcel(stamp: str, versions: list[Version], is_practice: bool) -> dict:
    """All that a handout holds for one student alone."""
    by_id = {version.exercise.id: version for version in versions}
    return {
        "stamp": stamp,
        "questions": {exercise: own_questions(v) for exercise, v in by_id.items()},
        "data": {exercise: dict(v.data) for exercise, v in by_id.items()},
        "forms": {
            exercise: {
                name: {setting: value for setting, value in vars(form).items() if value}
                for name, form in v.forms.items()
            }
            for exercise, v in by_id.items()
        },
        "keys": {
            exercise: {name: vars(v.keys[name]) for name in v.forms}
            for exercise, v in by_id.items()
            if is_practice
        },
    }


def opening(assignment: Assignment, greeting: str, naming: str, *first: Cell) -> list[Cell]:
    """The title, any cells that must run before all else, and the instructions."""
    title = "\n\n".join(filter(None, [markers.heading(assignment.title), greeting]))
    instructions = markers.INSTRUCTIONS.format(naming=markers.NAMING[naming])
    if assignment.is_practice:
        instructions = markers.PRACTICE
    if assignment.install:
        first = (Cell("data", assignment.install), *first)
    if first:
        return [Cell("text", title), *first, Cell("text", instructions)]
    return [Cell("text", f"{title}\n\n{instructions}")]


def notebook(top: list[Cell], exercises: dict[str, list[Cell]]) -> str:
    """The text of a notebook with these opening cells, and then each exercise's."""
    nodes = [_node(cell) for cell in top]
    nodes += [_node(cell, exercise) for exercise, cells in exercises.items() for cell in cells]
    return _quick_json(
        {
            "cells": [node | {"id": f"cell-{place}"} for place, node in enumerate(nodes)],
            "metadata": {"kernelspec": KERNEL, "language_info": {"name": "python"}},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
    )


def _quick_json(content: dict) -> str:
    """Indenting would take several times as long."""
    return json.dumps(content, ensure_ascii=False, allow_nan=False) + "\n"


def _setup(own: dict) -> Cell:
    keys = f', "{seal(own["keys"], own["stamp"].encode())}"' if own["keys"] else ""
    return Cell(
        "data",
        f"{markers.SETUP_NOTE}\n"
        "from islands_glm.exercises import Handout\n\n"
        f'homework = Handout("{own["stamp"]}", {literal(own["forms"])}{keys})',
    )


def _node(cell: Cell, exercise: str = "") -> dict:
    metadata: dict = {} if cell.role == "work" else {"deletable": False}
    if cell.role == "written":
        metadata[markers.WRITTEN_TAG] = exercise
    if cell.role == "data":
        metadata["editable"] = False
        # Jupyter folds the cell down to its first line.
        metadata["jupyter"] = {"source_hidden": cell.source.count("\n") > 12 or not exercise}
    if cell.source.startswith("# @title"):  # Colab's way to fold a cell
        metadata["cellView"] = "form"
    node = {"cell_type": cell.cell_type, "metadata": metadata, "source": cell.source}
    return node | ({"execution_count": None, "outputs": []} if cell.cell_type == "code" else {})


def _as_code(text: str) -> str:
    """A code span, in which Markdown, HTML and TeX all stay text."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"

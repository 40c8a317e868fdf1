"""The three files that each student has: a handout, its solution and its keys."""

from collections.abc import Callable
from dataclasses import asdict

from islands_glm.exercises import markers
from islands_glm.exercises.cells import Cell, handout_cells, solution_cells
from islands_glm.exercises.literals import literal
from islands_glm.exercises.source import Exercise
from islands_glm.exercises.versions import Version, make_version

from .folder import Student, to_json

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def student_files(
    exercises: list[Exercise], title: str, secret: str, student: Student
) -> dict[str, str]:
    """The text of each file, by its path within the assignment's folder."""
    versions = [make_version(exercise, secret, student.id) for exercise in exercises]
    keys = {
        f"{version.exercise.id}.{name}": asdict(key)
        for version in versions
        for name, key in version.keys.items()
    }
    given = {}
    for number, version in enumerate(versions, start=1):
        cells = [cell for cell in handout_cells(version, number) if cell.role in ("text", "work")]
        given[version.exercise.id] = "\n".join(cell.source for cell in cells).splitlines()
    solved = f"{title}: solutions"
    return {
        f"handouts/{student.file}.ipynb": _notebook(title, student, versions, handout_cells),
        f"solutions/{student.file}.ipynb": _notebook(solved, student, versions, solution_cells),
        f"keys/{student.file}.json": to_json({"questions": keys, "given": given}),
    }


def _notebook(
    title: str,
    student: Student,
    versions: list[Version],
    cells_of: Callable[[Version, int], list[Cell]],
) -> str:
    opening = [markers.heading(title)]
    if student.id:
        owner = " · ".join(_as_code(text) for text in (student.name, student.id) if text)
        opening.append(markers.OWNER.format(owner))
    naming = markers.NAMING["own" if student.id else "common"]
    opening.append(markers.INSTRUCTIONS.format(naming=naming))
    nodes = [_node(Cell("text", "\n\n".join(opening))), _node(_setup(student, versions))]
    for number, version in enumerate(versions, start=1):
        nodes += [_node(cell, version.exercise.id) for cell in cells_of(version, number)]
    return to_json(
        {
            "cells": [node | {"id": f"cell-{place}"} for place, node in enumerate(nodes)],
            "metadata": {"kernelspec": KERNEL, "language_info": {"name": "python"}},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
    )


def _setup(student: Student, versions: list[Version]) -> Cell:
    forms = {
        version.exercise.id: {
            name: {setting: value for setting, value in asdict(form).items() if value}
            for name, form in version.forms.items()
        }
        for version in versions
    }
    return Cell(
        "data",
        f"{markers.SETUP_NOTE}\n"
        "from islands_glm.exercises import Handout\n\n"
        f'homework = Handout("{student.stamp}", {literal(forms)})',
    )


def _node(cell: Cell, exercise: str = "") -> dict:
    metadata: dict = {} if cell.role == "work" else {"deletable": False}
    if cell.role == "written":
        metadata[markers.WRITTEN_TAG] = exercise
    if cell.role == "data":
        metadata["editable"] = False
        # Jupyter folds the cell down to its first line.
        metadata["jupyter"] = {"source_hidden": cell.source.count("\n") > 12 or not exercise}
    node = {"cell_type": cell.cell_type, "metadata": metadata, "source": cell.source}
    return node | ({"execution_count": None, "outputs": []} if cell.cell_type == "code" else {})


def _as_code(text: str) -> str:
    """A code span, in which Markdown, HTML and TeX all stay text."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"

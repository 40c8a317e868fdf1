"""Find exercises: the book's own, and an instructor's private ones."""

import difflib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..paths import CHAPTERS
from .citations import plain_citations
from .source import Exercise, Sheet, parse

FOLDER = CHAPTERS / "exercises"


def source_files(number: int) -> list[Path]:
    """The files that a chapter's exercises come from."""
    return sorted(FOLDER.glob(f"{number:02d}-*.md"))


def chapter_numbers() -> list[int]:
    """The chapters that have exercises."""
    return sorted({int(path.name[:2]) for path in FOLDER.glob("[0-9][0-9]-*.md")})


def read_source(path: Path) -> str:
    """A file's text with its citations in words, since a handout has no list of references."""
    return plain_citations(path.read_text(encoding="utf-8-sig"))


def read_sheet(paths: Sequence[Path]) -> Sheet:
    """The exercises and quick questions of some files, in order."""
    sheet = Sheet([], [])
    for path in paths:
        exercises, quick_questions = parse(read_source(path), path.name)
        sheet.exercises.extend(exercises)
        sheet.quick_questions.extend(quick_questions)
    for repeated, times in Counter(exercise.id for exercise in sheet.exercises).items():
        if times > 1:
            raise ValueError(f"{times} exercises have the id {repeated}. Give each its own.")
    return sheet


def chapter_sheet(number: int) -> Sheet:
    """A chapter's exercises and quick questions."""
    if not source_files(number):
        numbers = ", ".join(map(str, chapter_numbers()))
        raise ValueError(f"There are no exercises for chapter {number}. Choose from {numbers}.")
    return read_sheet(source_files(number))


def find(exercise_id: str, private: Sequence[Exercise] = ()) -> Exercise:
    """The exercise with this id. The book's ids start with their chapter's number."""
    chapter = exercise_id.partition("-")[0]
    numbers = [int(chapter)] if chapter.isdecimal() else chapter_numbers()
    built_in = read_sheet([path for number in numbers for path in source_files(number)])
    known = {exercise.id: exercise for exercise in [*built_in.exercises, *private]}
    if exercise_id not in known:
        nearest = difflib.get_close_matches(exercise_id, known, n=1)
        guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(
            f"There is no exercise {exercise_id!r}.{guess} `islands-glm exercises` lists them all."
        )
    return known[exercise_id]


def select(chapters: Sequence[int], ids: Sequence[str], files: Sequence[Path]) -> list[Exercise]:
    """Whole chapters, then single exercises, then the private files of which none was named."""
    private = read_sheet(files).exercises
    chosen = [exercise for number in chapters for exercise in chapter_sheet(number).exercises]
    if clash := {exercise.id for exercise in chosen} & {exercise.id for exercise in private}:
        raise ValueError(f"The book has an exercise {min(clash)} too. Give yours another id.")
    chosen += [find(exercise_id, private) for exercise_id in ids]
    for path in files:
        exercises = read_sheet([path]).exercises
        if not exercises:
            raise ValueError(f"{path.name} holds no exercise. Each starts with a '## Title' line.")
        if not any(exercise.id in ids for exercise in exercises):
            chosen += exercises
    return list({exercise.id: exercise for exercise in chosen}.values())

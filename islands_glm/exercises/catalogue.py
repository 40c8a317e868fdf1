"""Find exercises: the book's own, and an instructor's private ones."""

import difflib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..paths import CHAPTERS
from .citations import plain_citations
from .source import Exercise, Sheet, parse

FOLDER = CHAPTERS / "exercises"
# A chapter goes by its number, and a primer by its name: primer-logs.md is "logs".
Chapter = int | str


def chapter_of(path: Path) -> Chapter | None:
    """The chapter that a page or an exercise file belongs to, or None for any other page."""
    named = re.match(r"(\d+)-|primer-([a-z]+)$", path.stem)
    return (named[2] or int(named[1])) if named else None


def source_files(chapter: Chapter) -> list[Path]:
    """The files that a chapter's exercises come from."""
    return sorted(path for path in FOLDER.glob("*.md") if chapter_of(path) == chapter)


def all_chapters() -> list[Chapter]:
    """The chapters that have exercises, in order, and then the primers."""
    return list(dict.fromkeys(filter(None, map(chapter_of, sorted(FOLDER.glob("*.md"))))))


def read_source(path: Path) -> str:
    """A file's text with its citations in words, since a handout has no list of references."""
    return plain_citations(path.read_text(encoding="utf-8-sig"))


def read_sheet(paths: Sequence[Path]) -> Sheet:
    """The exercises and quick questions of some files, in order."""
    sheet = Sheet([], [])
    for path in paths:
        exercises, quick_questions = parse(read_source(path), path.name)
        sheet.exercises.extend(replace(e, folder=path.resolve().parent) for e in exercises)
        sheet.quick_questions.extend(quick_questions)
    for repeated, times in Counter(exercise.id for exercise in sheet.exercises).items():
        if times > 1:
            raise ValueError(f"{times} exercises have the id {repeated}. Give each its own.")
    return sheet


def chapter_sheet(chapter: Chapter) -> Sheet:
    """A chapter's exercises and quick questions."""
    if not source_files(chapter):
        known = ", ".join(map(str, all_chapters()))
        raise ValueError(f"There are no exercises for chapter {chapter}. Choose from {known}.")
    return read_sheet(source_files(chapter))


def find(exercise_id: str, private: Sequence[Exercise] = ()) -> Exercise:
    """The exercise with this id. The book's ids start with their chapter's number or name."""
    chapters = all_chapters()
    own = [chapter for chapter in chapters if exercise_id.startswith(f"{chapter}-")]
    built_in = read_sheet([path for chapter in own or chapters for path in source_files(chapter)])
    known = {exercise.id: exercise for exercise in [*built_in.exercises, *private]}
    if exercise_id not in known:
        nearest = difflib.get_close_matches(exercise_id, known, n=1)
        guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(
            f"There is no exercise {exercise_id!r}.{guess} `islands-glm exercises` lists them all."
        )
    return known[exercise_id]


def select(
    chapters: Sequence[Chapter], ids: Sequence[str], files: Sequence[Path]
) -> list[Exercise]:
    """Whole chapters, then single exercises, then the private files of which none was named."""
    private = read_sheet(files).exercises
    chosen = [exercise for chapter in chapters for exercise in chapter_sheet(chapter).exercises]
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

"""The data files that an instructor's exercises read, which travel with an assignment."""

import ast
import os
import shutil
from dataclasses import replace
from pathlib import Path

from islands_glm.exercises.source import Exercise
from islands_glm.exercises.versions import FILES
from islands_glm.messages import quote


def with_copies(exercise: Exercise, store: Path) -> Exercise:
    """Copy an exercise's files into `store`, and return it set to read the copies.

    Every student's data then come from the copies, so a file that was missed is noticed at once.
    """
    shown = [exercise.start, exercise.key, *(b.text for b in exercise.solution if b.is_code)]
    for name in (name for code in shown for name in _files_named(code, exercise.folder)):
        raise ValueError(
            f"Exercise {exercise.id} reads {quote(name)} outside '### Data', but students get "
            f"values and no file. {FILES}"
        )
    for name in _files_named(exercise.data, exercise.folder):
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise ValueError(f"Exercise {exercise.id}: {quote(name)} is elsewhere. {FILES}")
        copy = store / exercise.id / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(exercise.folder / name, copy)
    return reading_from(exercise, store)


def reading_from(exercise: Exercise, store: Path) -> Exercise:
    """An exercise set to read the copies in `store`, if it has any."""
    own = store.resolve() / exercise.id
    return replace(exercise, folder=own if own.is_dir() else store.resolve().parent)


def _files_named(code: str, folder: Path) -> list[str]:
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return []  # running the code says where the slip is
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    # Unlike pathlib, os.path takes a string that could be no file's name for just that.
    return [text for text in texts if "." in text and os.path.isfile(folder / text)]  # noqa: PTH113

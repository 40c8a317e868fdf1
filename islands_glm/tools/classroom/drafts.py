"""Build an assignment's folder out of sight, and put it in place whole."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from .safety import LOCK, locked

MANIFEST = "assignment.json"
SECRET = "secret.txt"
SOURCES = "exercises.md"
DATA = "data"  # only some assignments have it
# In the order of moving. Of two runs only one can move its keys in, since a folder is never
# renamed over a full one. The handouts come last, so that any that are given out can be graded.
PARTS = ["keys", "solutions", SECRET, SOURCES, MANIFEST, "handouts"]


@contextmanager
def draft_in(parent: Path, prefix: str) -> Iterator[Path]:
    """A hidden folder to write in. Those that killed runs left behind are cleared away."""
    for stale in parent.iterdir():
        if stale.name.rpartition("-")[0] == prefix and (stale / "draft").exists():
            with suppress(Timeout), FileLock(stale / LOCK, timeout=0):
                shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=parent, prefix=f"{prefix}-") as scratch:
        draft = Path(scratch) / "draft"
        with locked(draft.parent):
            draft.mkdir()
            yield draft


def check_empty(folder: Path) -> None:
    """Refuse a folder that holds anything."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ValueError(
            f"{folder} exists already, and is never overwritten. Choose a new folder, or use "
            "--add to give the roster's new students this assignment."
        )


def put_in_place(draft: Path, folder: Path) -> None:
    """Make a finished draft the folder, unless another run has filled it meanwhile."""
    check_empty(folder)
    if folder.exists():  # it is empty, but may be someone's working directory
        try:
            _move_parts(draft, folder)
        except KeyboardInterrupt:
            _move_parts(draft, folder)
            raise
    else:
        draft.rename(folder.resolve())
    (folder / LOCK).touch()


def finish_moving(folder: Path) -> bool:
    """Complete a folder whose parts were being moved in when `assign` was killed."""
    present = {name for name in PARTS if (folder / name).exists()}
    if 0 < len(present) < len(PARTS):
        for draft in folder.resolve().parent.glob(".assigning-*/draft"):
            if {path.name for path in draft.iterdir()} - {DATA} == set(PARTS) - present:
                _move_parts(draft, folder)
                shutil.rmtree(draft.parent)
                return True
    return False


def _move_parts(draft: Path, folder: Path) -> None:
    for name in [PARTS[0], DATA, *PARTS[1:]]:
        if (draft / name).exists():
            (draft / name).rename(folder / name)

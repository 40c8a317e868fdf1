"""Write files so that neither a kill nor a second run can damage them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

LOCK = ".lock"
PATIENCE = 10  # seconds


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The system holds the lock, so a kill releases it."""
    try:
        held = FileLock(folder / LOCK).acquire(timeout=PATIENCE)
    except Timeout:
        raise ValueError(f"Another run is using {folder}. Try again when it is done.") from None
    with held:
        yield


def write_whole(path: Path, content: bytes) -> None:
    """Write beside a file and then rename, so that it is either as it was or complete."""
    if path.is_symlink():
        path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def unused(path: Path) -> Path:
    """The first of marks.csv, marks-2.csv and so on that holds nothing."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not (name.exists() and name.stat().st_size))

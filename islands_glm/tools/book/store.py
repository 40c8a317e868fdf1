"""Results kept between builds, each under a hash of all that it depends on."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from platformdirs import user_cache_path

from islands_glm import paths

# No page's code reaches these parts of the package. `_bundled` is an installed copy's own book.
NOT_RUN_BY_PAGES = ["cli.py", "tools/book", "tools/classroom", "_bundled"]


def work_folder(book: Path) -> Path:
    """Return where a book is built: its own `_build`, or the user's cache when installed."""
    if book.is_relative_to(paths.PACKAGE):
        return user_cache_path("islands-glm") / digest(str(book))
    return book / "_build"


class Stored:
    """A list of cells that stays valid until `inputs`, the package, data or a library changes."""

    def __init__(self, folder: Path, *inputs: object) -> None:
        self.file = folder / f"{digest(inputs, _digest_surroundings())}.json"

    def exists(self) -> bool:
        return self.file.exists()

    def read(self) -> list[NotebookNode]:
        return nbformat.from_dict(json.loads(self.file.read_bytes()))

    def write(self, cells: list[NotebookNode]) -> None:
        """Replace the folder's older results. An interrupted write leaves nothing readable."""
        self.file.parent.mkdir(parents=True, exist_ok=True)
        for older in self.file.parent.glob("*.json"):
            older.unlink(missing_ok=True)
        unfinished = self.file.with_suffix(f".{os.getpid()}")
        unfinished.write_text(json.dumps(cells))
        unfinished.replace(self.file)


def digest(*parts: object) -> str:
    """Return a short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def digest_files(files: Iterable[Path]) -> str:
    """Return a hash of the files' names and contents, leaving out compiled Python."""
    kept = sorted(file for file in files if file.is_file() and "__pycache__" not in file.parts)
    return digest([(file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in kept])


@cache
def _digest_surroundings() -> str:
    unused = [paths.PACKAGE / part for part in NOT_RUN_BY_PAGES]
    package = [
        file for file in paths.PACKAGE.rglob("*") if not any(map(file.is_relative_to, unused))
    ]
    # The kernel's settings can change an output, unlike the rest of this folder.
    files = [*package, Path(__file__).with_name("kernel.py"), *paths.DATA.rglob("*")]
    # Each library has a folder such as numpy-2.4.0.dist-info. Reading those would take far longer.
    libraries = sorted({found.name for place in sys.path for found in Path(place).glob("*-info")})
    return digest(digest_files(files), libraries, sys.version)

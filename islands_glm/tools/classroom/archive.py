"""Copies of the notebooks behind one gradebook, so that a later run adds to the earlier ones."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .folder import Student, fingerprint
from .progress import progress
from .safety import write_whole
from .submissions import Fault, Notebook, Upload, read_notebook, read_upload


class File(NamedTuple):
    """A file that was handed in. `copy` names its copy, and `fault` says why it has none."""

    path: PurePosixPath
    copy: str = ""
    fault: Fault | None = None


class Batch(NamedTuple):
    """The files that one run found, and the folder, zip file or notebook that held them."""

    source: str
    files: list[File]


class Archive:
    """The batches, oldest first, and the roster that a common handout was graded with."""

    def __init__(self, folder: Path, stamp: str) -> None:
        self.folder = folder / stamp
        self.batches: list[Batch] = []
        self.roster: list[Student] = []
        self._notebooks: dict[str, Notebook] = {}
        try:
            stored = json.loads((self.folder / "index.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return  # the gradebook is then checked for results that would be lost
        self.roster = [Student(**student) for student in stored["roster"]]
        for source, rows in stored["batches"]:
            files = [File(PurePosixPath(p), c, f and Fault(*f)) for p, c, f in rows]
            self.batches.append(Batch(source, files))
        copies = {"", *(path.name for path in self.folder.iterdir())}
        if any(file.copy not in copies for batch in self.batches for file in batch.files):
            self.batches = []

    def add(self, source: Path, uploads: list[Upload]) -> None:
        """Copy a run's files. They count from now on, and in later runs once `save` is called."""
        new = Batch(str(source.resolve()), list(self._copy(uploads)))
        present, copies = set(new.files), {file.copy for file in new.files if file.copy}
        for batch in self.batches:
            if batch.source == new.source:  # a file that was renamed leaves its old name
                batch.files[:] = [f for f in batch.files if f in present or f.copy not in copies]
        if self.batches[-1:] != [new]:
            self.batches.append(new)

    def notebook(self, file: File) -> Notebook:
        """What a file holds."""
        if file.fault:
            return Notebook(file.fault)
        if file.copy not in self._notebooks:
            self._notebooks[file.copy] = read_notebook((self.folder / file.copy).read_bytes())
        return self._notebooks[file.copy]

    def enrol(self, roster: list[Student]) -> None:
        """Add a roster to the earlier one. A row replaces any with the same id or name."""
        ids, names = {s.id for s in roster}, {s.name for s in roster if s.name}
        earlier = [s for s in self.roster if s.id not in ids and s.name not in names]
        self.roster = [*earlier, *roster]

    def save(self) -> None:
        """Write the index."""
        batches = [
            (source, [(str(file.path), file.copy, file.fault) for file in files])
            for source, files in self.batches
        ]
        index = {"roster": list(map(asdict, self.roster)), "batches": batches}
        write_whole(self.folder / "index.json", json.dumps(index).encode())

    def _copy(self, uploads: list[Upload]) -> Iterator[File]:
        for upload in progress(uploads, len(uploads), "Grading"):
            content = read_upload(upload)
            if isinstance(content, Fault):
                yield File(upload.path, fault=content)
                continue
            copy = f"{fingerprint(content)[:32]}.ipynb"
            if not (self.folder / copy).exists():
                write_whole(self.folder / copy, content)
            self._notebooks[copy] = read_notebook(content)
            yield File(upload.path, copy)

"""Find the files that were handed in, and read the answers in them. Nothing is ever run."""

import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from islands_glm.exercises.markers import DATA_NOTE, PROMPT, RECORD_TYPE, WRITTEN_TAG

MOST_MEGABYTES = 25
MOST_FILES = 50_000
STAMP = re.compile(r'Handout\(\s*"([0-9a-f]{16})"')


class Upload(NamedTuple):
    """A file, under its path within the folder or the zip file."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    @property
    def is_notebook(self) -> bool:
        """Some browsers save a notebook as .ipynb.json or .ipynb.txt."""
        return bool(re.search(r"\.ipynb(\.json|\.txt)?$", self.path.name, re.IGNORECASE))


class Record(NamedTuple):
    """What one run of an answer cell left in its output."""

    time: float
    stamp: str
    exercise: str
    answers: dict


class TextCell(NamedTuple):
    """A cell without its outputs. `answers` is the exercise whose written answer it holds."""

    source: str
    is_code: bool
    answers: str


class Writing(NamedTuple):
    """A written answer, and the code that stands with it."""

    text: str = ""
    code: str = ""


@dataclass
class Notebook:
    """What grading needs of a file. `fault` is a status and a reason, if it cannot be read."""

    fault: tuple[str, str] | None = None
    records: list[Record] = field(default_factory=list)
    cells: list[TextCell] = field(default_factory=list)

    @property
    def stamps(self) -> set[str]:
        """The handouts that its answers, or else its cells, come from."""
        return {record.stamp for record in self.records} or {
            stamp for cell in self.cells for stamp in STAMP.findall(cell.source)
        }

    def answers(self, stamp: str) -> dict[str, dict]:
        """Each exercise's entries. The latest counts, but a blank never replaces an answer."""
        latest: dict[str, dict] = {}
        for record in sorted(self.records, key=lambda record: record.time):
            if record.stamp == stamp:
                entries = latest.setdefault(record.exercise, {})
                entries.update({name: entry for name, entry in record.answers.items() if entry})
        return latest

    def writing(self, given: dict[str, list[str]]) -> dict[str, Writing]:
        """All that the student added under each exercise's heading, or in its own answer cell."""
        headings = {lines[0]: exercise for exercise, lines in given.items()}
        found: dict[str, tuple[list, list]] = {exercise: ([], []) for exercise in given}
        section = ""
        for cell in self.cells:
            lines = cell.source.splitlines()
            opened = next((headings[line] for line in lines if line in headings), "")
            section = opened or section
            exercise = cell.answers if cell.answers in given else section
            if not exercise or cell.source.startswith((DATA_NOTE, "homework.answer(")):
                continue
            new = [line for line in lines if line.strip() and line not in given[exercise]]
            text, code = found[exercise]
            if cell.is_code and not cell.answers:
                code += [cell.source] * bool(new)
            else:
                own = "\n".join(new) if opened else cell.source
                own = own.replace(f"*{PROMPT}*", "").replace(PROMPT, "")
                text += [own.strip()] * bool(re.search(r"\w", own))
        return {
            exercise: Writing(*("\n\n".join(dict.fromkeys(pieces)) for pieces in both))
            for exercise, both in found.items()
        }


@contextmanager
def uploads(place: Path) -> Iterator[list[Upload]]:
    """The files in a folder (at any depth) or a zip file, or else a single file."""
    if place.is_dir():
        paths = (path for path in place.rglob("*") if path.is_file())
        yield _visible(
            Upload(PurePosixPath(*path.relative_to(place).parts), partial(_open, path))
            for path in paths
        )
    elif zipfile.is_zipfile(place):
        try:
            archive = zipfile.ZipFile(place)
        except zipfile.BadZipFile as error:
            raise ValueError(f"{place} is damaged ({error}). Download it again.") from None
        with archive:
            yield _visible(
                Upload(
                    PurePosixPath(entry.filename.replace("\\", "/")), partial(archive.open, entry)
                )
                for entry in archive.infolist()
                if not entry.is_dir()
            )
    elif place.is_file() and place.suffix.lower() == ".ipynb":
        yield [Upload(PurePosixPath(place.name), partial(_open, place))]
    else:
        raise ValueError(
            f"{place} is not a folder, a whole zip file or a notebook. Check the name."
        )


def read_notebook(upload: Upload) -> Notebook:
    """Read one file. Whatever is wrong with it becomes its fault, and never stops the batch."""
    if not upload.is_notebook:
        return Notebook(("not a notebook", "Only an .ipynb file holds the recorded answers."))
    try:
        with upload.open() as file:
            content = file.read(MOST_MEGABYTES * 10**6 + 1)
        if len(content) > MOST_MEGABYTES * 10**6:
            advice = "Clear the largest outputs, but not those of the answer cells."
            return Notebook(("too large", f"It is over {MOST_MEGABYTES} MB. {advice}"))
        notebook = Notebook()
        for cell in json.loads(content)["cells"]:
            tag = str(cell.get("metadata", {}).get(WRITTEN_TAG, ""))
            notebook.cells.append(
                TextCell("".join(cell["source"]), cell["cell_type"] == "code", tag)
            )
            for output in cell.get("outputs", []):
                if saved := output.get("data", {}).get(RECORD_TYPE):
                    names = str(saved["stamp"]), str(saved["exercise"])
                    notebook.records.append(
                        Record(float(saved["time"]), *names, dict(saved["answers"]))
                    )
    except Exception:
        # A file can be broken in its zip entry, its bytes, its JSON or its layout.
        return Notebook(("corrupt", "It cannot be read as a notebook. Save it again from Jupyter."))
    return notebook


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _visible(found: Iterator[Upload]) -> list[Upload]:
    """Leave out what Jupyter and operating systems scatter about."""
    kept = []
    for upload in found:
        if not any(re.match(r"\.\w|__MACOSX$|Thumbs\.db$", part) for part in upload.path.parts):
            kept.append(upload)
        if len(kept) > MOST_FILES:
            raise ValueError(
                f"There are over {MOST_FILES:,} files. Name the submissions' own folder."
            )
    return sorted(kept, key=lambda upload: upload.path)

"""Find the files that were handed in, and read the answers in them. Nothing is ever run."""

import ast
import html
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from islands_glm.exercises.markers import (
    FITTINGS,
    OPENED_STAMP,
    RECORD_TYPE,
    SETUP_NOTE,
    WRITTEN_TAG,
)

MOST_MEGABYTES = 25
MOST_FILES = 50_000
MOST_PRINTED = 20_000  # characters shown of one cell's output
STAMP = re.compile(r'Handout\(\s*"([0-9a-f]{16})"')
ANSWER_CALL = re.compile(r"""homework\.answer\(\s*["']([\w-]+)["']""")
# An answer cell's output holds its record twice, and a line about each answer for the student.
RECORD_COPY = re.compile(r'data-record="([^"]*)"')
RECEIPT = re.compile(r"^([●○✗✓]) (\w+):? (?:Recorded, but not yet marked: )?(.*)", re.MULTILINE)
# Of the forms that an output was saved in, the first of these is shown.
FORMS = [
    *("image/png", "image/jpeg", "image/gif", "image/svg+xml"),
    *("text/html", "text/markdown", "text/latex", "text/plain"),
]
# The entry of an answer whose receipt does not show its value.
LOST = {"lost": True}


class Upload(NamedTuple):
    """A file, under its path within the folder or the zip file."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]


class Fault(NamedTuple):
    """Why a file cannot be graded."""

    status: str
    reason: str


NOT_A_NOTEBOOK = Fault("not a notebook", "Only an .ipynb file holds the recorded answers.")
CORRUPT = Fault("corrupt", "It cannot be read as a notebook. Save it again from Jupyter.")


class Record(NamedTuple):
    """What one run of an answer cell left in its output. One read from a receipt has no stamp."""

    time: float
    stamp: str
    exercise: str
    answers: dict


class Output(NamedTuple):
    """Something that a cell showed, with its MIME type."""

    kind: str
    content: str


class Cell(NamedTuple):
    """`tag` is the exercise whose written answer the cell was handed out for.

    `attachments` pairs each pasted picture's name with its data address.
    """

    source: str
    is_code: bool = False
    tag: str = ""
    printed: str = ""
    outputs: tuple[Output, ...] = ()
    attachments: tuple[tuple[str, str], ...] = ()


@dataclass
class Notebook:
    """What grading needs of a file."""

    fault: Fault | None = None
    records: list[Record] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)

    @property
    def stamps(self) -> set[str]:
        """The handouts that its answers, or else its cells, come from."""
        return (
            {record.stamp for record in self.records if record.stamp}
            or {stamp for cell in self.cells for stamp in OPENED_STAMP.findall(cell.printed)}
            or {stamp for cell in self.cells for stamp in STAMP.findall(cell.source)}
        )

    def answers(self, stamp: str) -> dict[str, dict]:
        """Each exercise's entries. The latest counts, but a blank never replaces an answer."""
        latest: dict[str, dict] = {}
        for record in sorted(self.records, key=lambda record: record.time):
            if record.stamp in (stamp, ""):
                entries = latest.setdefault(record.exercise, {})
                entries.update({name: entry for name, entry in record.answers.items() if entry})
        return latest

    def probes(self, exercise: str, name: str) -> list:
        """The arguments that the handout tried a function on, from its first cell."""
        for cell in self.cells:
            if call := STAMP.search(cell.source):
                with suppress(Exception):  # the student may have changed the cell in any way
                    forms = ast.literal_eval(cell.source[call.start() + len("Handout") :])[1]
                    return [list(probe) for probe in forms[exercise][name]["probes"]]
        return []


@contextmanager
def uploads(place: Path, *own: Path) -> Iterator[list[Upload]]:
    """The files in a folder (at any depth) or a zip file, or else a single file.

    The grader's `own` files and folders are no submissions, if they lie within the folder.
    """
    if place.is_dir():
        place = place.resolve()
        within = [path for path in map(Path.resolve, own) if place in path.parents]
        paths = (
            path
            for path in place.rglob("*")
            if path.is_file() and not any(map(path.is_relative_to, within))
        )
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


def read_upload(upload: Upload) -> bytes | Fault:
    """A notebook's bytes. Whatever is wrong with one file never stops the batch."""
    # Some browsers save a notebook as .ipynb.json or .ipynb.txt.
    if not re.search(r"\.ipynb(\.json|\.txt)?$", upload.path.name, re.IGNORECASE):
        return NOT_A_NOTEBOOK
    try:
        with upload.open() as file:
            content = file.read(MOST_MEGABYTES * 10**6 + 1)
    except Exception:  # each kind of compression has errors of its own
        return CORRUPT
    if len(content) > MOST_MEGABYTES * 10**6:
        advice = "Clear the largest outputs, but not those of the answer cells."
        return Fault("too large", f"It is over {MOST_MEGABYTES} MB. {advice}")
    return content


def read_notebook(content: bytes) -> Notebook:
    """The cells and the recorded answers."""
    notebook = Notebook()
    try:
        for cell in json.loads(content)["cells"]:
            tag = str(cell.get("metadata", {}).get(WRITTEN_TAG, ""))
            source = _without_fittings(_text(cell["source"]))
            printed, outputs = "", []
            for output in cell.get("outputs", []):
                if record := _record(output, source, cell.get("execution_count") or 0):
                    notebook.records.append(record)
                elif len(printed) <= MOST_PRINTED:
                    printed += _printed(output)
                outputs.append(_shown(output))
            if len(printed) > MOST_PRINTED:
                printed = printed[:MOST_PRINTED] + "\n[The rest is in the notebook.]"
            attachments = tuple(
                (name, f"data:{kind};base64,{''.join(_text(content).split())}")
                for name, forms in (cell.get("attachments") or {}).items()
                for kind, content in forms.items()
            )
            is_code = cell["cell_type"] == "code"
            notebook.cells.append(
                Cell(source, is_code, tag, printed.strip(), tuple(outputs), attachments)
            )
    except Exception:  # a file can be broken in its bytes, its JSON or its layout
        return Notebook(CORRUPT)
    return notebook


def _text(lines: str | list[str]) -> str:
    """A notebook may store any text whole or as a list of its lines."""
    return lines if isinstance(lines, str) else "".join(lines)


def _without_fittings(source: str) -> str:
    for start, fitting in FITTINGS.items():
        if start in source:
            source = fitting.sub(_salt_alone, source)
    return source


def _salt_alone(fitting: re.Match[str]) -> str:
    """Of what a handout adds to its exercises, only a shared notebook's stamp is of use."""
    salt = fitting.groupdict().get("salt")
    return f'{SETUP_NOTE}\nhomework = Handout("{salt}")' if salt else ""


def _record(output: dict, source: str, count: int) -> Record | None:
    """Some editors keep only the usual types of output, and so drop the record's own."""
    data = output.get("data", {})
    saved = data.get(RECORD_TYPE)
    if not saved:
        page = _text(data.get("text/html", ""))
        if copy := RECORD_COPY.search(page):
            with suppress(ValueError):
                saved = json.loads(html.unescape(copy[1]))
    if isinstance(saved, dict) and "stamp" in saved:
        names = str(saved["stamp"]), str(saved["exercise"])
        return Record(float(saved["time"]), *names, dict(saved["answers"]))
    if not (data and (call := ANSWER_CALL.search(source))):
        return None
    text = _text(data.get("text/plain", "")) or html.unescape(
        re.sub(r"<[^<>]*>", "", _text(data.get("text/html", "")).replace("</div>", "\n"))
    )
    entries = {name: _entry(sign, said) for sign, name, said in RECEIPT.findall(text)}
    return Record(float(count), "", call[1], entries) if entries else None


def _entry(sign: str, said: str) -> dict:
    """What a line of a receipt says was recorded."""
    if sign == "✓":  # a lab for practice gives its verdict, and not the value
        return LOST
    if sign != "●":
        return {"problem": said} if sign == "✗" else {}
    if re.fullmatch(r"[a-z](, [a-z])*", said):
        return {"value": said.split(", ")}
    try:
        return {"value": [float(number) for number in said.split(", ")]}
    except ValueError:
        return LOST


def _shown(output: dict) -> Output:
    data = output.get("data", {})
    for kind in FORMS:
        if kind in data:
            return Output(kind, _text(data[kind]))
    if "ename" in output:
        return Output("text/plain", f"{output['ename']}: {output.get('evalue', '')}")
    return Output("text/plain", _text(output.get("text", "")))


def _printed(output: dict) -> str:
    data = output.get("data", {})
    shown = data.get("text/markdown") or data.get("text/plain", "")
    return _text(output.get("text") or _text(shown) + "\n")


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

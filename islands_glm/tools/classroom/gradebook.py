"""Write the gradebook and its reports, keeping whatever the instructor has changed."""

import csv
import hashlib
import io
import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from islands_glm.messages import counted

from .grading import Grades, Result
from .marks import COLUMNS, marks_files
from .pages import commonest_mistakes, render_pages, status_counts

# Fingerprints of what the last run wrote. A file that differs has been edited since.
LEDGER = ".written.json"


def write_results(grades: Grades, out: Path) -> list[str]:
    """Write the CSV, a folder of reports beside it and any rows to mark. Returns what to say."""
    folder = grades.assignment.folder
    is_marks = out.name.startswith("marks") and out.parent.resolve() == folder.resolve()
    if out.suffix.lower() != ".csv" or out.is_dir() or is_marks:
        raise ValueError(f"The gradebook cannot be {out}. Give --out a name such as grades.csv.")
    reports = out.with_name(f"{out.stem}-reports")
    files = {reports / name: _encode(page) for name, page in render_pages(grades).items()}
    kept = _replace_files({out: _gradebook(grades)} | files, reports / LEDGER)
    _add_rows_to_mark(grades)
    return [
        *_class_summary(grades),
        f"Wrote {out}. Feedback for each student and summary.html are in {reports}.",
        *_marking_advice(grades, reports),
        *(
            f"{path} had been changed by hand, so that version is kept as {copy.name}."
            + f" Marks last only if they are entered in {folder / 'marks.csv'}." * (path == out)
            for path, copy in kept.items()
        ),
    ]


def _gradebook(grades: Grades) -> bytes:
    items = grades.assignment.items

    def row(result: Result) -> list:
        points: list = ["to mark" if a.points is None else a.points for a in result.answers]
        return [
            *(result.student.id, result.score, grades.max_score(result), result.status),
            *(result.student.name, result.awaiting if result.answers else None),
            *(points or [None] * len(items)),
            *(result.file, result.note),
        ]

    header = ["student_id", "score", "max_score", "status", "name", "awaiting"]
    header += [*(item.column for item in items), "file", "note"]
    return _as_csv([header, *map(row, grades.results)])


def _add_rows_to_mark(grades: Grades) -> None:
    rows = [
        [
            *(result.student.id, result.student.name, item.column, item.points, None, None),
            " ".join((answer.writing.text or answer.writing.code).split())[:5000],
            answer.ref,
        ]
        for place, item in enumerate(grades.assignment.items)
        for result in grades.results
        for answer in result.answers[place : place + 1]
        if answer.ref and answer.ref not in grades.marks
    ]
    first = grades.assignment.folder / "marks.csv"
    # The first file is written even with no rows, as the place to overrule an automatic mark.
    if rows or not marks_files(grades.assignment.folder):
        _unused(first).write_bytes(_as_csv([COLUMNS, *rows]))


def _class_summary(grades: Grades) -> Iterator[str]:
    yield f"{counted(len(grades.results), 'student')}: {status_counts(grades)}."
    for result in grades.results:
        if result.note:
            yield _printable(f"  {result.student.id}: {result.status}. {result.note}")
    if grades.unmatched:
        yield f"{counted(len(grades.unmatched), 'file')} matched nobody:"
        yield from (_printable(f"  {path}: {why}") for path, why in grades.unmatched.items())
    if slips := commonest_mistakes(grades)[:3]:
        yield "Commonest mistakes:"
        yield from (f"  {s.students} on {s.item.column}: {s.message}" for s in slips)


def _marking_advice(grades: Grades, reports: Path) -> Iterator[str]:
    waiting = sum(bool(a.ref) and a.points is None for r in grades.results for a in r.answers)
    if waiting:
        files = ", ".join(map(str, marks_files(grades.assignment.folder)))
        yield (
            f"Scores leave out {counted(waiting, 'written answer')} still to mark. Read "
            f"{reports / 'written.html'}, enter the points in {files}, and grade again."
        )
    for result in grades.results:
        labels = (f"{result.student.id} {item.column}" for item in grades.assignment.items)
        if not result.answers and any(label in grades.marks for label in labels):
            yield f"Your marks for {result.student.id} count once they have a notebook to grade."


def _replace_files(files: dict[Path, bytes], ledger: Path) -> dict[Path, Path]:
    """Write files, first setting aside any that the last run did not leave as they are."""

    def fingerprint(content: bytes) -> str:
        return hashlib.sha256(content).hexdigest()

    known = set(json.loads(ledger.read_bytes())) if ledger.exists() else set()
    kept = {}
    for path, content in files.items():
        known.add(fingerprint(content))
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and fingerprint(path.read_bytes()) not in known:
            kept[path] = path.rename(_unused(path.with_stem(f"{path.stem}-edited")))
        path.write_bytes(content)
    ledger.write_text(json.dumps(sorted(known)), encoding="utf-8")
    return kept


def _unused(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


def _as_csv(rows: Sequence[Sequence[str | float | None]]) -> bytes:
    def cell(value: str | float | None) -> str:
        if not isinstance(value, str):
            return "" if value is None else f"{value:g}"
        # A spreadsheet would run text that starts like a formula.
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value

    stream = io.StringIO()
    # Quotes keep a cell whole in a spreadsheet that also splits at semicolons.
    needs_quotes = any(";" in str(value) or "\t" in str(value) for row in rows for value in row)
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL if needs_quotes else csv.QUOTE_MINIMAL)
    writer.writerows(map(cell, row) for row in rows)
    text = stream.getvalue()
    # Excel reads accents correctly only after a byte-order mark.
    return _encode(text if text.isascii() else "\ufeff" + text)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", errors="replace")


def _printable(text: str) -> str:
    """A file's name must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)

"""One run of the grader: the gradebook, its reports, the rows to mark and what to say."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from islands_glm.messages import counted, listing

from .archive import Archive
from .folder import Assignment, Student
from .grading import Grades, Result, grade
from .marks import COLUMNS, keep_marks, marks_files
from .outputs import Outputs
from .pages import commonest_mistakes, render_pages, status_counts
from .returning import feedback_zip, mail_merge
from .roster import read_roster
from .safety import locked, unused, write_whole
from .submissions import uploads
from .upload import Export, fill_in
from .weights import read_weights, save_weights

LONGEST_ANSWER = 5000  # characters in a cell of the marks file


class Options(NamedTuple):
    """What a run is given beyond the submissions. The command's options say what each is."""

    roster: list[Student] | None = None
    export: Path | None = None
    column: str | None = None
    marks: Sequence[Path] = ()
    drop: Sequence[str] = ()
    points: Sequence[str] = ()


def update_gradebook(folder: Path, submissions: Path, out: Path, options: Options) -> list[str]:
    """Add a folder, a zip file or a notebook to the results in `out`. Returns what to say."""
    assignment = Assignment.open(folder)
    if options.roster and not assignment.is_common:
        raise ValueError(f"{folder} has its roster. To add students, use `assign --add`.")
    export = options.export and Export.open(options.export, assignment.title, options.column)
    upload_path = out.with_stem(f"{out.stem}-upload")
    if export and export.path.resolve() == upload_path.resolve():
        raise ValueError(f"{upload_path} is the file to write. Give --gradebook a fresh export.")
    with locked(folder), locked(Outputs(out, assignment).reports):
        # Both are read again, since another run may have changed them during the wait.
        assignment = Assignment.open(folder)
        outputs = Outputs(out, assignment)
        archive = Archive(outputs.archive, assignment.stamp)
        is_first = not archive.batches
        worth = read_weights(assignment, options.drop, options.points)
        archive.enrol(options.roster or [])
        if export and assignment.is_common and not archive.roster:
            archive.enrol(read_roster(export.path)[0])
        with uploads(submissions, folder, out, upload_path, outputs.reports) as found:
            archive.add(submissions, found)
        grades = grade(assignment, archive, worth, options.marks)
        if is_first:
            outputs.check_nobody_is_lost(
                {r.student.id for r in grades.results if r.status != "missing"}
            )
        upload = fill_in(export, grades) if export else None
        exported = upload.accounts if upload else {}
        pages = {name: _encode(page) for name, page in render_pages(grades).items()}
        pages["mail-merge.csv"] = _as_csv(mail_merge(grades, outputs.reports, exported))
        zipped, zip_advice = feedback_zip(grades, pages, exported)
        files = {out: _gradebook(grades)} | ({upload_path: upload.content} if upload else {})
        files |= {outputs.reports / name: page for name, page in pages.items()}
        files |= {outputs.reports / "feedback.zip": zipped} if zipped else {}
        archive.save()
        save_weights(assignment, worth)
        keep_marks(folder, options.marks)
        kept = outputs.replace(files)
        _add_rows_to_mark(grades)
    sending = [
        f"{outputs.reports / 'feedback.zip'} holds the feedback. {zip_advice}"
        if zipped
        else f"To send the feedback, use {outputs.reports / 'mail-merge.csv'}."
    ]
    if export and upload:
        sending.append(f"Wrote {upload_path}, to import at {export.system.menu}:")
        sending += [_printable(f"  {line}") for line in upload.said]
    elif upload_path.exists():
        sending.append(f"{upload_path} is from an earlier run. To renew it, give --gradebook.")
    return [
        *_class_summary(grades),
        *_changed_points(grades),
        *_unenrolled(assignment),
        f"Wrote {out}. Feedback for each student and summary.html are in {outputs.reports}.",
        *sending,
        *_marking_advice(grades, outputs.reports),
        *(
            f"{path} may have been changed by hand, so that version is kept as {copy.name}."
            + f" Marks last only if they are entered in {folder / 'marks.csv'}." * (path == out)
            for path, copy in kept.items()
        ),
    ]


def _gradebook(grades: Grades) -> bytes:
    items = grades.assignment.items

    def row(result: Result) -> list:
        points: list = ["to mark" if a.earned is None else a.earned for a in result.answers]
        return [
            *(result.student.id, result.score, grades.max_score(result), result.status),
            *(result.student.name, result.awaiting if result.answers else None),
            *(points or [None] * len(items)),
            *(result.file, result.note),
        ]

    return _as_csv([grades.assignment.columns, *map(row, grades.results)])


def _add_rows_to_mark(grades: Grades) -> None:
    rows = [
        [
            *(result.student.id, result.student.name, item.column, item.points, None, None),
            _one_cell(answer.writing.words),
            answer.refs[0],
        ]
        for place, item in enumerate(grades.assignment.items)
        for result in grades.results
        for answer in result.answers[place : place + 1]
        if answer.refs and answer.worth and not any(ref in grades.marks for ref in answer.refs)
    ]
    first = grades.assignment.folder / "marks.csv"
    # The first file is written even with no rows, as the place to overrule an automatic mark.
    if rows or not marks_files(grades.assignment.folder):
        write_whole(unused(first), _as_csv([COLUMNS, *rows]))


def _one_cell(answer: str) -> str:
    line = " ".join(answer.split())
    return line[:LONGEST_ANSWER] + " [The rest is in written.html.]" * (len(line) > LONGEST_ANSWER)


def _unenrolled(assignment: Assignment) -> Iterator[str]:
    keyed = {path.stem for path in (assignment.folder / "keys").glob("[!.]*.json")}
    enrolled = {student.file for student in assignment.students}
    if len(keyed) > len(enrolled):
        yield (
            f"An `assign --add` did not finish, so {listing(sorted(keyed - enrolled))} have keys "
            "but are not on the roster. Run it again: their handouts stay as they are."
        )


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


def _changed_points(grades: Grades) -> Iterator[str]:
    for item in grades.assignment.items:
        if (worth := grades.worth[item.column]) != item.points:
            change = f"counts for {counted(worth, 'point')}" if worth else "is dropped"
            yield f"{item.column} {change}. To undo that: --points {item.column}={item.points:g}"


def _marking_advice(grades: Grades, reports: Path) -> Iterator[str]:
    waiting = sum(bool(a.refs) and a.earned is None for r in grades.results for a in r.answers)
    if waiting:
        yield (
            f"Scores leave out {counted(waiting, 'written answer')} still to mark. Mark them in "
            f"{reports / 'written.html'}, save, and grade again with --marks and the saved file."
        )
    for result in grades.results:
        labels = (f"{result.student.id} {item.column}" for item in grades.assignment.items)
        if not result.answers and any(label in grades.marks for label in labels):
            yield f"Your marks for {result.student.id} count once they have a notebook to grade."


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

"""Send the feedback back: as one zip file for a system that takes one, and as a mail-merge list."""

import io
import re
import zipfile
from pathlib import Path

from .grading import Grades, Result
from .identity import split_path
from .systems import DOWNLOADS

Accounts = dict[str, dict[str, str]]


def feedback_zip(grades: Grades, pages: dict[str, bytes], exported: Accounts) -> tuple[bytes, str]:
    """The zip file and what to say of it. Both are empty if no student has a place in one."""
    places = {r.student.id: p for r in grades.results if (p := _place(r, exported))}
    if not places:
        return b"", ""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for result in grades.results:
            if result.student.id in places:
                # With no date of its own, the same feedback makes the same file.
                entry = zipfile.ZipInfo(places[result.student.id][1])
                archive.writestr(entry, pages[result.page], zipfile.ZIP_DEFLATED)
    menu = DOWNLOADS[next(iter(places.values()))[0]].feedback_menu
    left_out = sum(bool(r.answers) and r.student.id not in places for r in grades.results)
    rest = f" It lacks the pages of {left_out} whose work came another way." * bool(left_out)
    return stream.getvalue(), f"Upload it at {menu}.{rest}"


def mail_merge(grades: Grades, reports: Path, exported: Accounts) -> list[list[str | float | None]]:
    """A row for each student, with the file to attach."""
    header = ["student_id", "name", "email", "login", "score", "max_score", "status", "attachment"]
    rows: list[list[str | float | None]] = [[*header]]
    for result in grades.results:
        student = result.student
        accounts = student.accounts | exported.get(student.id, {})
        email = accounts.get("email", student.id * ("@" in student.id))
        rows.append(
            [
                *(student.id, student.name, email, accounts.get("login", "")),
                *(result.final_score, grades.total, result.status),
                str(reports.absolute() / result.page),
            ]
        )
    return rows


def _place(result: Result, exported: Accounts) -> tuple[str, str] | None:
    """The system that the student's work came through, and their feedback's path in the zip."""
    uploaders = (split_path(path)[0] for path in result.paths)
    taken = [each for each in uploaders if each and DOWNLOADS[each.system].feedback_menu]
    # Between two accounts, a page could reach the wrong student.
    if len({uploader.account for uploader in taken}) == 1:
        return taken[-1].system, f"{taken[-1].prefix}feedback.html"
    if participant := exported.get(result.student.id, {}).get("moodle"):
        name = re.sub(r"[\W_]+", " ", result.student.name).strip() or "Participant"
        return "moodle", f"{name}_{participant}_assignsubmission_file_/feedback.html"
    return None

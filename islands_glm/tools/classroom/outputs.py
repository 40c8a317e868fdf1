"""Where a gradebook and its reports go, and what may be replaced there."""

import csv
import html
import json
import re
from pathlib import Path

from islands_glm.messages import listing

from .drafts import MANIFEST
from .folder import Assignment, fingerprint
from .safety import unused, write_whole


class Outputs:
    """A gradebook's place. Making one refuses a place that holds anyone else's files.

    A ledger names the assignment, and has the fingerprint of everything that was written for it.
    A file with another fingerprint has been edited since.
    """

    def __init__(self, gradebook: Path, assignment: Assignment) -> None:
        self.gradebook, self.assignment = gradebook, assignment
        self.reports = gradebook.with_name(f"{gradebook.stem}-reports")
        self.archive = self.reports / ".handed-in"
        self._ledger = self.reports / ".written.json"
        is_marks = gradebook.name.lower().startswith("marks")
        if (
            gradebook.suffix.lower() != ".csv"
            or gradebook.is_dir()
            or (is_marks and gradebook.with_name(MANIFEST).exists())
        ):
            raise ValueError(
                f"The gradebook cannot be {gradebook}. Give --out a name such as grades.csv."
            )
        self._owner, self._known = self._read_ledger()
        if not (self._owner == assignment.stamp if self._owner else self._look_like_ours()):
            raise ValueError(
                f"{gradebook if gradebook.exists() else self.reports} exists, and does not hold "
                f"the results of {assignment.folder}. Give this gradebook a name of its own, as "
                f"in --out {unused(Path(f'{assignment.folder.resolve().name}-grades.csv'))}."
            )

    def check_nobody_is_lost(self, with_files: set[str]) -> None:
        """For a gradebook that has no archive: every score in it must be graded again."""
        scored = [row[0] for row in csv.reader(self._lines()[1:]) if row[1:] and row[1]]
        ids = {student.lstrip("'0") for student in with_files}
        if lost := [student for student in scored if student.lstrip("'0") not in ids]:
            raise ValueError(
                f"{self.gradebook} has scores for {listing(lost)}, whose notebooks are neither "
                f"among these nor kept in {self.reports}. Grade all the earlier submissions once "
                "more, and then the late ones. To start afresh, choose another --out."
            )

    def replace(self, files: dict[Path, bytes]) -> dict[Path, Path]:
        """Write files. Returns the copies made of those that were not as a run had left them."""
        changed, kept = {}, {}
        for path, content in files.items():
            before = path.read_bytes() if path.exists() else b""
            if before == content:
                continue
            changed[path] = content
            # Without an owner, a gradebook may be that of a twin: same title, same questions.
            may_be_twin = path == self.gradebook and not self._owner
            if before and (may_be_twin or fingerprint(before) not in self._known):
                word = "edited" if self._owner else "earlier"
                kept[path] = unused(path.with_stem(f"{path.stem}-{word}"))
                write_whole(kept[path], before)
        # The ledger goes first, so that after a kill it knows both the old and the new files.
        written = sorted(self._known | set(map(fingerprint, files.values())))
        ledger = {"assignment": self.assignment.stamp, "written": written}
        write_whole(self._ledger, json.dumps(ledger).encode())
        for path, content in changed.items():
            write_whole(path, content)
        return kept

    def _read_ledger(self) -> tuple[str, set[str]]:
        try:
            ledger = json.loads(self._ledger.read_bytes())
        except (FileNotFoundError, ValueError):
            return "", set()
        if isinstance(ledger, list):  # release 0.1 stored only the fingerprints
            return "", set(ledger)
        return ledger["assignment"], set(ledger["written"])

    def _look_like_ours(self) -> bool:
        """With no owner on record, the columns and the summary's title must be this one's."""
        lines = self._lines()
        if lines and re.findall(r"[\w.-]+", lines[0]) != self.assignment.columns:
            return False
        summary = self.reports / "summary.html"
        if summary.exists() and (page := summary.read_text("utf-8", "replace")):
            return f"<title>{self.assignment.title}: class summary<" in html.unescape(page)
        return self.gradebook.exists() or not any(self.reports.glob("[!.]*"))

    def _lines(self) -> list[str]:
        exists = self.gradebook.exists()
        return self.gradebook.read_text("utf-8-sig", "replace").splitlines() if exists else []

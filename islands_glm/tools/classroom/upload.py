"""Fill the final scores into the instructor's own export, so that their system can import it."""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from islands_glm.messages import counted, listing, quote
from islands_glm.tools.tables.files import TOP_ROWS, open_grid
from islands_glm.tools.tables.names import find_name
from islands_glm.tools.tables.numerals import readings

from .folder import Student
from .grading import Grades
from .identity import name_words
from .roster import KNOWN_COLUMNS, accounts_in, clean_id, is_canvas_extra, name_in
from .systems import CANVAS, SYSTEMS, WORKSHEET, System, column_key, recognise

NO_SCORE = ("", "-", "needs grading", "needs marking", "in progress")
EXCUSED = ("ex", "exempt", "n/a")
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass
class Export:
    """A gradebook as a system exported it. `column` takes the scores; None asks for a new one."""

    path: Path
    system: System
    header: list[str]
    rows: list[list[str]]
    column: int | None = None

    @classmethod
    def open(cls, path: Path, title: str, column: str | None) -> "Export":
        """Read an export, and find the column named, or else the assignment's title."""
        signs = [name for system in SYSTEMS for sign in system.signs for name in sign]
        grid = open_grid(path, [*KNOWN_COLUMNS, *signs], sheet=None, text=True).rows
        rows = [list(row) for row in grid if any(map(str.strip, row))]
        for place, header in enumerate(rows[:TOP_ROWS]):
            if system := recognise(header):
                rows = rows[place + 1 :]
                break
        else:
            raise ValueError(
                f"{path.name} is not a gradebook as Canvas, Moodle, Blackboard or Brightspace "
                "exports one, with English headings. Export it again, and give it unchanged."
            )
        keys = [column_key(name) for name in header]
        for name in system.needs:
            if keys.count(column_key(name)) != 1:
                raise ValueError(
                    f"{path.name} needs one column {quote(name)} to be imported as "
                    f"{system.name}. Export it again, and give it unchanged."
                )
        header = header[: max(place for place, key in enumerate(keys) if key) + 1]
        width = len(header)
        if long := next((row for row in rows if any(map(str.strip, row[width:]))), None):
            raise ValueError(
                f"In {path.name}, the row that starts {quote(long[0])} has more cells than the "
                "header. Export it again, and give it unchanged."
            )
        export = cls(path, system, header, [(row + [""] * width)[:width] for row in rows])
        export.column = export._find_column(column or title, must_exist=bool(column))
        return export

    @property
    def titles(self) -> dict[int, str]:
        """The columns of scores, by what the system's own pages call them."""
        matches = map(self._heading, self.header)
        return {
            place: match["title"]
            for place, match in enumerate(matches)
            if match and "read only" not in self._points_possible()[place].casefold()
        }

    def people(self) -> list[tuple[Student, list[str]]]:
        """The students' rows, each with the name and accounts that it gives."""
        records = ((dict(zip(self.header, map(str.strip, r), strict=True)), r) for r in self.rows)
        return [
            (Student("", name_in(record), accounts_in(record, self.system)), row)
            for record, row in records
            if not (self.system is CANVAS and is_canvas_extra(record))
        ]

    def most(self, row: list[str]) -> float | None:
        """The full marks of the scores' column, if the export states them."""
        if self.column is None:
            return None
        heading = self._heading(self.header[self.column])
        text = heading and heading.groupdict().get("most")
        if self.system is CANVAS:
            text = self._points_possible()[self.column]
        if self.system is WORKSHEET:
            text = row[list(map(column_key, self.header)).index("maximumgrade")]
        if not (text and text.strip()):
            return None
        if len(values := _values(text)) != 1:
            raise ValueError(
                f"{self.path.name} gives the full marks as {quote(text)}, which is not plainly one "
                "number. Grade the assignment in points, and write them with no separator."
            )
        return values.pop() or None

    def add_column(self, title: str, most: float) -> None:
        """Make a new column for the scores. Brightspace's end-of-line column must stay last."""
        self.column = len(self.header) - (column_key(self.header[-1]) == "endoflineindicator")
        possible = self._points_possible()
        title = title.lstrip("=+-@ \t")  # a spreadsheet would run it
        self.header.insert(self.column, self.system.new_scores.format(title=title, most=most))
        for row in self.rows:
            row.insert(self.column, f"{most:g}" if row is possible else "")

    def as_csv(self) -> bytes:
        """Comma-separated UTF-8, which every system imports."""
        stream = io.StringIO()
        csv.writer(stream).writerows([self.header, *self.rows])
        text, exported = stream.getvalue(), self.path.read_bytes()
        if b"\n    Points Possible" in exported:  # Canvas indents it, and reading took that off
            text = text.replace("\nPoints Possible", "\n    Points Possible", 1)
        return text.encode("utf-8-sig" if exported.startswith(BYTE_ORDER_MARKS) else "utf-8")

    def _heading(self, name: str) -> re.Match[str] | None:
        plain = " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").split())
        return re.fullmatch(self.system.scores, plain, re.IGNORECASE)

    def _points_possible(self) -> list[str]:
        rows = (row for row in self.rows[:3] if "pointspossible" in map(column_key, row))
        return next(rows, [""] * len(self.header))

    def _find_column(self, wanted: str, *, must_exist: bool) -> int | None:
        titles = self.titles
        if self.system is WORKSHEET:  # it is one assignment's
            return next(iter(titles))
        places = [p for p in titles if self.header[p].strip() == wanted] or [
            place for place, title in titles.items() if name_words(title) == name_words(wanted)
        ]
        if len(places) > 1:
            raise ValueError(
                f"{self.path.name} has several columns called {quote(wanted)}. Give --column the "
                f"whole heading: {listing(quote(self.header[place]) for place in places)}."
            )
        if not places and must_exist:
            if not titles:
                raise ValueError(f"{self.path.name} has no column of points. Leave out --column.")
            return list(titles)[find_name(wanted, list(titles.values()))]
        return next(iter(places), None)


@dataclass
class Upload:
    """The file to import, what to say of it, and the accounts that the export gives for each id."""

    content: bytes
    said: list[str]
    accounts: dict[str, dict[str, str]]


def fill_in(export: Export, grades: Grades) -> Upload:
    """Enter each final score. Every other cell stays as it was exported."""
    export = replace(export, header=[*export.header], rows=[[*row] for row in export.rows])
    found = _find_rows(export, [result.student for result in grades.results])
    said = list(_prepare_column(export, grades, next(iter(found.values()))[1]))
    assert export.column is not None
    filled, others = 0, defaultdict[str, list[str]](list)
    for result in grades.results:
        student = result.student.id
        if student not in found:
            others["No one row of the export is theirs, so enter any score by hand"] += [student]
            continue
        row = found[student][1]
        before = row[export.column].strip()
        if before.casefold() in EXCUSED:
            others["Excused in the export, and left so"].append(student)
        elif result.final_score is None:
            others["No final score, so left as exported"].append(student)
        else:
            score = round(result.final_score * (export.most(row) or grades.total) / grades.total, 2)
            row[export.column] = f"{score:.10g}"
            filled += 1
            if before.casefold() not in NO_SCORE and score not in _values(before):
                others["Replaces an earlier score"].append(f"{student} ({before} by {score:g})")
    said.insert(0, f"{counted(filled, 'score')} in column {quote(export.header[export.column])}.")
    said += [f"{what}: {listing(who, 12)}." for what, who in others.items()]
    accounts = {student: person.accounts for student, (person, _) in found.items()}
    return Upload(export.as_csv(), said, accounts)


def _prepare_column(export: Export, grades: Grades, row: list[str]) -> Iterator[str]:
    if export.column is None:
        titles = listing(map(quote, export.titles.values()), 12) if export.titles else ""
        export.add_column(grades.assignment.title, grades.total)
        yield "That column is new, as none has the assignment's title." + (
            f" To fill one of {titles}, name it with --column." if titles else ""
        )
    most = export.most(row)
    if most is None:
        yield f"The scores are out of {grades.total:g}: give the column that maximum."
    elif most != grades.total:
        yield f"The scores are scaled from {grades.total:g} points to the column's {most:g}."


def _find_rows(export: Export, students: list[Student]) -> dict[str, tuple[Student, list[str]]]:
    """Each student's row: by an account, by the best column of ids, or else by their name."""
    people = export.people()

    def pair(ours: Callable[[Student], str], theirs: list[str]) -> dict[str, int]:
        """Pair the values that stand once on each side."""
        rows, owners = defaultdict(list), defaultdict(list)
        for place, value in enumerate(theirs):
            rows[value].append(place)
        for student in students:
            owners[ours(student)].append(student.id)
        return {
            ids[0]: rows[value][0]
            for value, ids in owners.items()
            if value and len(ids) == len(rows[value]) == 1
        }

    def by_account(kind: str) -> dict[str, int]:
        theirs = [person.accounts.get(kind, "").casefold() for person, _ in people]
        return pair(lambda student: student.accounts.get(kind, "").casefold(), theirs)

    def by_ids(column: int) -> dict[str, int]:
        cells = [_id_key(row[column]) for _, row in people]
        # A spreadsheet drops leading zeros.
        trimmed = pair(lambda s: _id_key(s.id).lstrip("0"), [cell.lstrip("0") for cell in cells])
        return trimmed | pair(lambda student: _id_key(student.id), cells)

    id_keys = set(map(column_key, export.system.ids))
    columns = [by_ids(p) for p, name in enumerate(export.header) if column_key(name) in id_keys]
    best = max(columns, key=len, default={})
    emails = by_account("email")
    accounts = [emails, *map(by_account, ("canvas", "blackboard", "moodle"))]
    rivals = [other for other in columns if len(other) == len(best)]
    names = [set(name_words(person.name)) for person, _ in people]
    places = {}
    for student in students:
        own = set(name_words(student.name))
        suggested = {pairs[student.id] for pairs in (*accounts, *rivals) if student.id in pairs}
        # Two kinds of id may share a number, so a row under quite another name is not theirs.
        likely = {p for p in suggested if not own or not names[p] or own & names[p]}
        likely |= {emails[student.id]} if student.id in emails else set()
        if len(likely) == 1:
            places[student.id] = likely.pop()
    if not (best or any(accounts)):
        theirs = [" ".join(sorted(name)) for name in names]
        places = pair(lambda student: " ".join(sorted(set(name_words(student.name)))), theirs)
    places = pair(lambda s: str(places.get(s.id, "")), [str(p) for p in range(len(people))])
    if not places:
        raise ValueError(
            f"No row of {export.path.name} has the id or the name of one of this assignment's "
            "students. Is it this class's export?"
        )
    return {student: people[place] for student, place in places.items()}


def _id_key(text: str) -> str:
    return clean_id(text.strip()).removeprefix("#").casefold()


def _values(text: str) -> set[float]:
    """What a cell could mean, under either decimal mark."""
    return {value for value in readings(text.strip()) if not math.isnan(value)}

"""Read a class list as a learning system or a spreadsheet saves it."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from islands_glm.messages import listing, name_rows, quote
from islands_glm.tools.tables.files import count_expected, open_grid
from islands_glm.tools.tables.names import find_name

from .folder import Student, file_name
from .systems import BRIGHTSPACE, CANVAS, DOWNLOADS, System, column_key, recognise

MOST_STUDENTS = 5000
# In order of preference. Letter case, spaces and punctuation do not matter.
OWN_IDS = ["student_id", "student number", "student no"]
# For a list that is no system's export.
ID_COLUMNS = [
    *(*OWN_IDS, "SIS User ID", "ID number", "OrgDefinedId", "id", "user id", "SIS Login ID"),
    *("username", "login", "netid", "email address", "email", "identifier"),
]
NAME_COLUMNS = ["name", "full name", "student name", "student", "students"]
FIRST_NAMES = ["first name", "given name", "forename", "first"]
LAST_NAMES = ["last name", "surname", "family name", "last"]
KNOWN_COLUMNS = [*ID_COLUMNS, *NAME_COLUMNS, *FIRST_NAMES, *LAST_NAMES]
TOTAL = re.compile(r"((class|grand) )?(total|average|sum|mean)s?( students)?([: ][\W\d]*)?", re.I)

# A row's cells by column, and the rows by the number that a spreadsheet shows.
Row = dict[str, str]
Rows = dict[int, Row]


def read_roster(path: Path, id_column: str | None = None) -> tuple[list[Student], list[str]]:
    """The students in a file, and notes on how it was read."""
    rows, left_out = _read_rows(path, id_column)
    system = recognise(next(iter(rows.values()), {}))
    for number, row in list(rows.items()):
        if system is CANVAS and is_canvas_extra(row):
            left_out[number] = "Canvas's own row, not a student"
            del rows[number]
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise ValueError(f"{path.name} lists {len(rows):,} students. Give 1 to {MOST_STUDENTS:,}.")
    column = _choose_id_column(rows, id_column, system)
    numbered = sum(bool(re.search(r"\d", row[column])) for row in rows.values()) >= len(rows) / 2
    for number, row in list(rows.items()):
        if _is_footer(row, column, numbered) and len(rows) > 1:
            cells = ", ".join(filter(None, rows.pop(number).values()))
            left_out[number] = f"a total or a note, not a student ({quote(cells)})"
    ids = {number: clean_id(row[column]) for number, row in rows.items()}
    if system is BRIGHTSPACE:  # its way to make a spreadsheet keep leading zeros
        ids = {number: text.removeprefix("#") for number, text in ids.items()}
    _check_ids(ids, column)

    students: dict[str, tuple[int, Student]] = {}
    for number, row in rows.items():
        student = Student(
            ids[number], name_in(row), accounts_in(row, system), file_name(ids[number])
        )
        first, earlier = students.setdefault(student.file.casefold(), (number, student))
        if first == number:
            continue
        if (earlier.id, earlier.name) != (student.id, student.name):
            raise ValueError(
                f"In column {quote(column)}, rows {first} and {number} have the ids "
                f"{quote(earlier.id)} and {quote(student.id)}, which would share one file name. "
                "Give each student an id that differs in more than letter case or punctuation."
            )
        left_out[number] = f"the same student as row {first}"
    notes = [f"Left out row {number}: {reason}." for number, reason in sorted(left_out.items())]
    notes.insert(0, f"{path.name} lists {len(students)}, with ids from column {quote(column)}.")
    return [student for _, student in students.values()], notes


def _read_rows(path: Path, id_column: str | None) -> tuple[Rows, dict[int, str]]:
    from islands_glm.tools.tables import read_table  # which loads pandas

    expected = [id_column] if id_column else KNOWN_COLUMNS
    grid = open_grid(path, expected, sheet=None, text=True).rows
    lines = {
        number: cells
        for number, row in enumerate(grid, start=1)
        if (cells := [cell.strip() for cell in row if cell.strip()])
    }
    has_header = id_column or any(count_expected(cells, expected) for cells in lines.values())
    if has_header or any(len(cells) > 1 for cells in lines.values()):
        table = read_table(path, text=True, expect=expected)
        records = (dict(zip(table.columns, cells, strict=True)) for cells in table.to_numpy())
        return dict(zip(table.index, records, strict=True)), dict(table.attrs["left_out"])
    # A bare list. Its first line is a heading if it alone lacks the look of an id.
    looks_like_id = [bool(re.search(r"[\d@]", cells[0])) for cells in lines.values()]
    rows = {number: {"id": cells[0]} for number, cells in lines.items()}
    if len(rows) > 1 and not looks_like_id[0] and all(looks_like_id[1:]):
        first = min(rows)
        return rows, {first: f"a heading ({quote(rows.pop(first)['id'])})"}
    return rows, {}


def _columns(row: Row, wanted: Iterable[str]) -> list[str]:
    """The row's columns that go by any of these names, in the order wanted."""
    keys = {column_key(column): column for column in row}
    return [keys[column_key(name)] for name in wanted if column_key(name) in keys]


def _cell(row: Row, *wanted: str) -> str:
    return next((row[column] for column in _columns(row, wanted) if row[column]), "")


def is_canvas_extra(row: Row) -> bool:
    """Canvas adds rows about the gradebook's columns, and a test student."""
    name = name_in(row).casefold()
    if name in ("student, test", "test student"):
        return not _cell(row, "SIS User ID")
    return name in ("points possible", "") and not _cell(row, *ID_COLUMNS)


def _is_footer(row: Row, id_column: str, numbered: bool) -> bool:
    """Whether a row is a total or a note. A student may be called Total, but has an id."""
    from islands_glm.tools.tables.layout import REMARK

    if set(row.values()) <= {"```", ""}:
        return True
    words = [cell for cell in row.values() if re.search(r"[^\W\d]", cell)]
    if len(words) != 1 or row[id_column] not in ("", words[0]):
        return False
    if not row[id_column]:  # one word could be a student whose id was forgotten
        return " " in words[0] and bool(TOTAL.fullmatch(words[0]) or REMARK.fullmatch(words[0]))
    if " " in words[0] and (REMARK.fullmatch(words[0]) or words[0].count(" ") > 2):
        return numbered or len(row) > 1
    counts = any(re.search(r"\d", cell) for cell in row.values())
    return numbered and counts and bool(TOTAL.fullmatch(words[0]))


def _choose_id_column(rows: Rows, id_column: str | None, system: System | None) -> str:
    header = next(iter(rows.values()))
    if id_column:
        return list(header)[find_name(id_column, list(header))]
    for column in _columns(header, [*OWN_IDS, *system.ids] if system else ID_COLUMNS):
        if any(row[column] for row in rows.values()):
            return column
    if len(header) == 1:
        return next(iter(header))
    raise ValueError(
        f"Which of the roster's columns holds the ids? They are {listing(map(quote, header), 15)}. "
        "Head it student_id, or name it with --id-column."
    )


def clean_id(text: str) -> str:
    """Undo the two ways in which people make a spreadsheet keep leading zeros."""
    return unicodedata.normalize("NFC", re.sub(r"""^="(.*)"$|^'(\d+)$""", r"\1\2", text))


def _check_ids(ids: dict[int, str], column: str) -> None:
    faults = {
        r"": "is empty in {}. Fill it in, or choose another column with --id-column.",
        r"\d([.,]\d+)?E\+\d+": "has lost digits in {}, as in 1.2E+11. Export the roster again.",
        r".{101,}": "has over 100 characters in {}. Choose another column with --id-column.",
    }
    for pattern, complaint in faults.items():
        if rows := [row for row, text in ids.items() if re.fullmatch(pattern, text, re.DOTALL)]:
            raise ValueError(
                f"The roster's column {quote(column)} {complaint.format(name_rows(rows))}"
            )


def name_in(row: Row) -> str:
    """A student's name, from one column or two."""
    parts = f"{_cell(row, *FIRST_NAMES)} {_cell(row, *LAST_NAMES)}"
    whole = _cell(row, *NAME_COLUMNS)
    if whole and not _cell(row, *FIRST_NAMES):  # "Name" beside "Surname" is the first name
        whole += f" {_cell(row, *LAST_NAMES)}"
    return " ".join((whole or parts).split())


def accounts_in(row: Row, system: System | None) -> dict[str, str]:
    """What each system writes into the names of a student's files, and how to reach them."""
    accounts = {name: _cell(row, d.account) for name, d in DOWNLOADS.items() if d.account}
    addresses = (_cell(row, name) for name in ("email address", "email", "SIS Login ID"))
    accounts |= {
        "canvas": accounts["canvas"] if system is CANVAS else "",  # any list may have an ID
        "moodle": re.sub(r"\D", "", accounts["moodle"]),
        "blackboard": accounts["blackboard"].removeprefix("#").casefold(),
        "login": _cell(row, "SIS Login ID", "username").removeprefix("#"),
        "email": next((address for address in addresses if "@" in address), ""),
    }
    return {kind: account for kind, account in accounts.items() if account}

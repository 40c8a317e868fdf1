"""What each learning system's files look like. docs/learning-systems.md gives the sources."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from islands_glm.tools.tables.names import name_key


class System(NamedTuple):
    """One kind of export, and the download of submissions that goes with it."""

    name: str
    # Any one of these sets of columns marks an export as this system's.
    signs: list[list[str]]
    # Its columns of ids, in order of preference.
    ids: list[str]
    # The columns without which it refuses an import.
    needs: list[str]
    # The heading of a column of scores, and the heading that makes a new one.
    scores: str
    new_scores: str
    # Where the file of grades goes.
    menu: str


class Download(NamedTuple):
    """How a system names the files that students hand in."""

    # What it puts before the name that the student gave the file.
    prefix: str
    # The export's column that holds the prefix's account.
    account: str = ""
    # The spellings of the prefix's time, once all but letters and digits is taken out.
    times: tuple[str, ...] = ()
    # Where a zip file of feedback goes, if the system takes one.
    feedback_menu: str = ""


CANVAS = System(
    "Canvas",
    signs=[["Student", "ID"], ["LastName", "FirstName", "ID", "SIS Login ID"]],
    ids=["SIS User ID", "ID", "SIS Login ID"],
    needs=["ID", "Section"],
    scores=r"(?P<title>.+) \(\d+\)",
    new_scores="{title}",
    menu="Grades > Import",
)
WORKSHEET = System(
    "Moodle's grading worksheet",
    signs=[["Identifier", "Grade", "Maximum grade"]],
    ids=["ID number", "Username", "Email address", "Identifier"],
    needs=["Identifier", "Grade", "Last modified (grade)"],
    scores=r"(?P<title>Grade)",
    new_scores="",
    menu="the assignment's Upload grading worksheet",
)
MOODLE = System(
    "Moodle's gradebook",
    signs=[["Last downloaded from this course"], ["ID number", "Email address"]],
    ids=["ID number", "Username", "Email address"],
    needs=[],
    scores=r"(?!.*\btotal \(Real\))(?:[\w ]+: )?(?P<title>.+) \(Real\)",
    new_scores="{title}",
    menu="Grades > Import > CSV file, where you map this column alone",
)
BRIGHTSPACE = System(
    "Brightspace",
    signs=[["OrgDefinedId"], ["End-of-Line Indicator"]],
    ids=["OrgDefinedId", "Username", "Email"],
    needs=["End-of-Line Indicator"],
    scores=r"(?P<title>.+) Points Grade(?: <Numeric Max ?Points:(?P<most>[\d.,]+).*>)?",
    new_scores="{title} Points Grade <Numeric MaxPoints:{most:g}>",
    menu="Grades > Enter Grades > Import",
)
BLACKBOARD = System(
    "Blackboard",
    signs=[["Username", "Student ID"], ["Username", "Last Access"], ["Username", "Availability"]],
    ids=["Student ID", "Username"],
    needs=["Username"],
    scores=r"(?P<title>.+?)(?: \[Total Pts: (?P<most>[\d.,]+)(?: Score)?\]|(?<!\])) \|\d+",
    new_scores="{title}",
    menu="Grade Center > Work Offline > Upload",
)
SYSTEMS = [CANVAS, WORKSHEET, BRIGHTSPACE, MOODLE, BLACKBOARD]

# By the name under which a student's account is stored.
DOWNLOADS = {
    "moodle": Download(
        r"(?P<name>.+?)_(?P<account>\d+)_assignsubmission_[a-z]+_?",
        account="Identifier",
        feedback_menu="the assignment's Upload multiple feedback files in a zip",
    ),
    "brightspace": Download(
        r"(?P<account>\d+)-\d+ ?- (?P<name>.+?) ?- "
        r"(?P<time>(?:(?! - ).)*?\d{4},? \d{1,2}[_:]?\d\d(?:\s?[AP]M)?)(?: ?- |$)",
        times=("%b %d %Y %I%M %p", "%d %B %Y %I%M %p", "%d %B %Y %H%M", "%d %b %Y %H%M"),
        feedback_menu="the assignment's Add Feedback Files",
    ),
    # The assignment's title comes first, and both it and the username may hold underscores.
    "blackboard": Download(
        r"(?P<name>)(?P<title>.*)_(?P<account>[^_]+)_attempt_(?P<time>\d{4}(-\d\d){5})_?",
        account="Username",
        times=("%Y %m %d %H %M %S",),
    ),
    "canvas": Download(r"(?P<name>[^\d_]+)_(?P<late>late_)?(?P<account>\d+)_\d{2,}_", account="ID"),
}


@cache
def column_key(name: str) -> str:
    """A column's name, less its letter case, spaces and punctuation."""
    return re.sub(r"\W", "", name_key(name))


def recognise(header: Iterable[str]) -> System | None:
    """The system that exports these columns."""
    keys = set(map(column_key, header))
    fitting = (s for s in SYSTEMS if any(keys >= set(map(column_key, sign)) for sign in s.signs))
    return next(fitting, None)

"""What the grader finds its way round a notebook by.

These are part of the stored format: the grader takes any other words for the student's own.
"""

import re

RECORD_TYPE = "application/vnd.islands-glm.answers+json"
WRITTEN_TAG = "islands_glm_written"
PROMPT = "Double-click here and write your answer."
DATA_NOTE = "# Run this cell for"
SETUP_NOTE = "# Run this cell first: it records your answers"
# The comments in an answer cell, as a pattern.
ANSWER_NOTE = (
    r"a\ number|in\ percent|a\ list\ of\ \d+\ (?:numbers|percentages)|your\ function"
    r"|(?:a\ letter|letters),\ in\ quotation\ marks"
)
OWNER = "For {}. The data in this notebook are yours alone."
OWNER_LINE = re.compile(OWNER.format("`.*`"))
INSTRUCTIONS = """\
1. Run the cell below, which needs the book's package, `islands_glm`. \
Then, in each exercise, run the first cell to get its data. Add as many \
cells of your own as you like.
2. Put each answer in place of its `...` and run that cell. Pass the variable that holds it, or \
type at least three significant figures. The cell confirms that the answer has the right form, \
but not that it is right. If you answer twice, the later answer counts.
3. Your code is not run again: **what is graded is the saved output of the answer cells**. So \
finish with *Restart Kernel and Run All Cells*, see that no cell failed, and save.
4. Hand in this `.ipynb` file with its outputs, {naming}."""
NAMING = {
    "own": "and keep its name",
    "common": "named with your student id",
    "shared": "and with your id still in its cell",
}
PRACTICE = (
    "This is for practice. Run the cell below. In each exercise, run the first cell to get its "
    "data, then put each answer in place of its `...` and run that cell: it says at once whether "
    "you are right. Pass the variable that holds it, or type at least three significant figures."
)
SHARED = "Everyone gets this notebook. Your student id opens your own data and questions."
ID_CELL = """\
# Type your student id between the quotation marks, and run this cell.
student_id = ""

homework = handouts.open(student_id)"""
OPENED = "This is the work of {}. If that is not you, correct the id now. (Handout {})"
OPENED_STAMP = re.compile(r"\(Handout ([0-9a-f]{16})\)")
SEALED = '''\
# @title Run this cell as it is: it holds everyone's data, sealed
from islands_glm.exercises import SharedHandout

handouts = SharedHandout("{}", """
{}
""")'''
INSTALL_NOTE = "# @title Run this cell to install the book's package, unless you have this version"
INSTALL_END = 'raise RuntimeError("It is installed. Restart the kernel, and run this cell again.")'
# What some handouts hold besides their exercises, none of which is the student's writing.
# Each pattern stands under its first words, which are far quicker to look for.
FITTINGS = {
    start: re.compile(f"^{re.escape(start)}{rest}", re.MULTILINE)
    for start, rest in {
        INSTALL_NOTE: f"(?s:.*?){re.escape(INSTALL_END)}",
        SEALED.partition("{}")[0]: r'''(?P<salt>\w*)", """\n[^"]*"""\)''',
        "student_id": r""" ?= ?["'].*["']$""",
        "homework.ask(": r'"[\w-]+"\)',
        **dict.fromkeys([PRACTICE, SHARED, *ID_CELL.split("\n")[::3]], ""),
    }.items()
}


def heading(title: str) -> str:
    """A notebook's first line, in which the title stays text."""
    return "# " + re.sub(r"([\\`*_<>\[\]$&#])", r"\\\1", " ".join(title.split()))

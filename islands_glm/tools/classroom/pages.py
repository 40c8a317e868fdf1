"""The pages that grading writes: each student's feedback, the written answers and a summary."""

import base64
import hashlib
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from islands_glm.exercises.wording import inline_html
from islands_glm.messages import counted
from islands_glm.palette import SHADES

from .folder import Item
from .grading import Answer, Grades, Result
from .rendering import render_output, render_text


class Tally(NamedTuple):
    """How the class did on one question."""

    item: Item
    answers: list[tuple[Result, Answer]]

    def having(self, *outcomes: str) -> int:
        """How many answers had one of these outcomes."""
        return sum(answer.verdict.outcome in outcomes for _, answer in self.answers)


class Slip(NamedTuple):
    """A known mistake and how many made it. The message is worded as one of them got it."""

    students: int
    item: Item
    message: str


def render_pages(grades: Grades) -> dict[str, str]:
    """Each page's HTML, by its path within the reports' folder."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "inline": cache(lambda text: Markup(inline_html(text))),  # a class shares most texts
        "counted": counted,
        "g": "{:g}".format,
        "text": cache(render_text),
        "output": render_output,
    }
    templates.globals |= {"grades": grades, "shades": SHADES}
    feedback = templates.get_template("feedback.html")
    pages = {result.page: feedback.render(result=result) for result in grades.results}
    scored = [result for result in grades.results if result.answers]
    tallies = [
        Tally(item, [(result, result.answers[place]) for result in scored])
        for place, item in enumerate(grades.assignment.items)
    ]
    written = [t for t in tallies if t.item.kind == "written" and grades.worth[t.item.column]]
    pages["summary.html"] = templates.get_template("summary.html").render(
        tallies=tallies,
        slips=commonest_mistakes(grades),
        statuses=status_counts(grades),
        has_written=bool(written),
    )
    if written:
        script = templates.get_template("marking.js").render()
        # The page may run this script and no other.
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        pages["written.html"] = templates.get_template("written.html").render(
            tallies=written, script=Markup(script), script_digest=digest
        )
    return pages


def commonest_mistakes(grades: Grades) -> list[Slip]:
    """The known mistakes that were made, commonest first."""
    made: dict[tuple[str, int], list[Slip]] = defaultdict(list)
    for result in grades.results:
        for answer in result.answers:
            for number in answer.verdict.mistakes:
                message = answer.key.describe(number)
                made[answer.item.column, number].append(Slip(1, answer.item, message))
    slips = [same[0]._replace(students=len(same)) for same in made.values()]
    return sorted(slips, key=lambda slip: -slip.students)


def status_counts(grades: Grades) -> str:
    """``27 graded, 2 missing, 1 corrupt``."""
    counts = Counter(result.status for result in grades.results)
    return ", ".join(f"{count} {status}" for status, count in counts.most_common())

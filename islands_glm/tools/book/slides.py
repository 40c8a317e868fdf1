"""Write each chapter's slides, for reveal.js, with the instructor's guide in the notes."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from sphinx.application import Sphinx

from islands_glm.exercises.catalogue import chapter_of
from islands_glm.tools.book.appearance import share_figure_assets
from islands_glm.tools.book.contents import number_of
from islands_glm.tools.book.deck import Slide, slides_of

GUIDE = "chapters/instructors.md"
ROW = re.compile(r"(?m)^\| \[.+?\]\(([\w-]+)\.md#([\w-]+)\) \| (.+?) \| (.+?) \|$")
CLASS_SECONDS = 50 * 60
# How the speaker's view shares out the class: a figure gets five times as long as a plain slide.
SHARES = {"title": 1, "text": 1, "result": 2, "formula": 2, "plot": 2, "vote": 2, "figure": 5}


class Prompt(NamedTuple):
    """A row of the guide's table of what to ask."""

    page: str
    section: str
    ask: str
    reply: str


def teaching_notes(book: Path) -> list[Prompt]:
    """Return what the instructor's guide says to ask, even if the contents leave the guide out."""
    guide = (book / GUIDE).read_text("utf-8-sig") if (book / GUIDE).exists() else ""
    return [Prompt(*row) for row in ROW.findall(guide)]


def _prompts_by_slide(slides: list[Slide], prompts: list[Prompt]) -> list[list[Prompt]]:
    """Each prompt goes with the first live figure of the section that it links to."""
    waiting = list(prompts)
    found = []
    for slide in slides:
        found.append([p for p in waiting if slide.kind == "figure" and p.section == slide.section])
        waiting = [prompt for prompt in waiting if prompt not in found[-1]]
    return found


def _write_slides(app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any) -> None:
    page = Path(name)
    if tree is None or chapter_of(page) is None:
        return
    slides = slides_of(context["body"])
    prompts = [prompt for prompt in teaching_notes(Path(app.srcdir)) if prompt.page == page.name]
    shares = [SHARES[slide.kind] for slide in slides]
    seconds = [CLASS_SECONDS * share // sum(shares) for share in shares]
    deck = {
        "title": app.env.titles[name].astext(),
        "number": number_of(page),
        "slides": zip(slides, _prompts_by_slide(slides, prompts), seconds, strict=True),
    }
    context["slides"] = f"slides/{page.name}.html"
    file = Path(app.outdir) / context["slides"]
    file.parent.mkdir(exist_ok=True)
    file.write_text(share_figure_assets(app.builder.templates.render("slides.html", deck)), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the step above to Sphinx's events, before the figures have shared their script."""
    app.connect("html-page-context", _write_slides, priority=400)
    return {"parallel_read_safe": True, "parallel_write_safe": True}

"""The cells that end a chapter: its quick questions and its exercises."""

from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from . import quick
from .catalogue import Chapter, read_sheet, source_files
from .cells import closing_words, practice_cells, practice_data, statement
from .source import Question
from .versions import IMPORTS, Version, make_version

BOOK_ADVICE = (
    "Try each exercise before you unfold its solution. In this chapter's Jupyter notebook, "
    "`ig.answer` checks your answers and names the usual mistakes. Every exercise starts from "
    "these imports."
)
NOTEBOOK_ADVICE = (
    "Run an exercise's first cell for its data, and work in the second. Then put each answer in "
    "place of its `...` and run the check. Give at least three significant figures, or simply "
    "pass the variable that holds the answer."
)


def chapter_cells(
    chapter: Chapter, target: Literal["book", "notebook"] = "book"
) -> list[NotebookNode]:
    """The cells to append to a chapter.

    Parameters
    ----------
    chapter : int or str
        A chapter's number or a primer's name. One without exercises has no cells.
    target : {"book", "notebook"}
        The book gets sphinx-exercise's directives and solutions that run. A notebook gets
        plain Markdown, cells to work in and live checks.

    Returns
    -------
    list of nbformat.NotebookNode
    """
    if target not in ("book", "notebook"):
        raise ValueError(f"The target is 'book' or 'notebook', not {target!r}.")
    exercises, quick_questions = read_sheet(source_files(chapter))
    cells = _quick_cells(quick_questions, target) if quick_questions else []
    if exercises:
        advice = BOOK_ADVICE if target == "book" else NOTEBOOK_ADVICE
        cells.append(new_markdown_cell(f"## Exercises\n\n{advice}"))
        if target == "book":
            cells.append(new_code_cell(IMPORTS))
    numbered = isinstance(chapter, int)
    for place, exercise in enumerate(exercises, start=1):
        version = make_version(exercise)
        if target == "book":
            cells += _book_cells(version, numbered)
        else:
            title = f"Exercise {chapter}.{place}" if numbered else "Exercise"
            for cell in practice_cells(version, title, place):
                make = new_code_cell if cell.cell_type == "code" else new_markdown_cell
                cells.append(make(cell.source))
    for place, node in enumerate(cells):
        node["id"] = f"exercises-{place}"
    return cells


def _quick_cells(questions: list[Question], target: str) -> list[NotebookNode]:
    if target == "book":
        forms = [quick.as_radio_buttons(q, f"quick-{place}") for place, q in enumerate(questions)]
        texts = ["```{raw} html\n" + "\n".join([quick.STYLE, *forms]) + "\n```"]
    else:
        texts = ["Click an option to see if it is right.", *map(quick.as_folded_options, questions)]
    return [new_markdown_cell(text) for text in ["## Quick questions", *texts]]


def _book_cells(version: Version, numbered: bool) -> list[NotebookNode]:
    exercise = version.exercise
    label = f"exercise-{exercise.id}"
    options = f":label: {label}" + ("" if numbered else "\n:nonumber:")
    opening = f"```{{exercise-start}} {exercise.title}\n{options}\n```"
    cells = [new_markdown_cell(f"{opening}\n\n{statement(version)}")]
    if version.data:
        cells.append(new_code_cell(practice_data(version)))
    between = [
        f"```python\n{exercise.start}\n```" if exercise.start else "",
        f"````{{admonition}} Hint\n:class: hint dropdown\n\n{version.hint}\n````",
        "```{exercise-end}\n```",
        f"```{{solution-start}} {label}\n:label: solution-{exercise.id}\n:class: dropdown\n```",
    ]
    cells.append(new_markdown_cell("\n\n".join(filter(None, between))))
    for block in version.solution:
        if block.is_code:
            metadata = {"mystnb": {"image": {"alt": block.alt}}} if block.alt else {}
            cells.append(new_code_cell(block.text, metadata=metadata))
        else:
            cells.append(new_markdown_cell(block.text))
    closing = [*closing_words(version), "```{solution-end}\n```"]
    return [*cells, new_markdown_cell("\n\n".join(closing))]

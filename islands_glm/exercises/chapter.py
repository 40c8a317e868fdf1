"""The cells that end a chapter: its quick questions and its exercises."""

from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from . import downloads, on_page, quick
from .catalogue import Chapter, read_sheet, source_files
from .cells import (
    closing_words,
    label,
    list_questions,
    practice_cells,
    practice_data,
    worked_solution,
)
from .source import Exercise, Question
from .versions import IMPORTS, Version, make_version

BOOK_ADVICE = (
    "Work in any program, or on paper, and check your answers here before you unfold a solution. "
    "Give at least three significant figures. In this chapter's Jupyter notebook, `ig.answer` "
    "makes the same checks. In Python, every exercise starts from these imports."
)
UNSOLVED_ADVICE = (
    "This edition has no solutions. Work in any program, or on paper, and give at least three "
    "significant figures. In Python, every exercise starts from these imports."
)
NOTEBOOK_ADVICE = (
    "Run an exercise's first cell for its data, and work in the second. Then put each answer in "
    "place of its `...` and run the check. Give at least three significant figures, or simply "
    "pass the variable that holds the answer."
)
# How many more sets of numbers an exercise with few data offers on the website.
OTHER_SETS = 4
_solved: dict[str, Version] = {}


def chapter_cells(
    chapter: Chapter, target: Literal["book", "notebook"] = "book", *, solutions: bool = True
) -> list[NotebookNode]:
    """The cells to append to a chapter.

    Parameters
    ----------
    chapter : int or str
        A chapter's number or a primer's name. One without exercises has no cells.
    target : {"book", "notebook"}
        The book gets sphinx-exercise's directives and solutions that run. A notebook gets
        plain Markdown, cells to work in and live checks.
    solutions : bool
        False leaves out every solution, key and rubric, and the quick questions' feedback.

    Returns
    -------
    list of nbformat.NotebookNode
    """
    if target not in ("book", "notebook"):
        raise ValueError(f"The target is 'book' or 'notebook', not {target!r}.")
    exercises, quick_questions = read_sheet(source_files(chapter))
    cells = _quick_cells(quick_questions, target, solutions) if quick_questions else []
    if exercises:
        cells += _opening_cells(target, solutions)
    numbered = isinstance(chapter, int)
    for place, exercise in enumerate(exercises, start=1):
        version = _books_version(exercise)
        if target == "book":
            cells += _book_cells(version, numbered, solutions)
        else:
            title = f"Exercise {chapter}.{place}" if numbered else "Exercise"
            for cell in practice_cells(version, title, place, solution=solutions):
                make = new_code_cell if cell.cell_type == "code" else new_markdown_cell
                cells.append(make(cell.source))
    for place, node in enumerate(cells):
        node["id"] = f"exercises-{place}"
    return cells


def _books_version(exercise: Exercise) -> Version:
    """A build wants each exercise for its page and its notebook, but need solve it only once."""
    if exercise.source not in _solved:
        _solved[exercise.source] = make_version(exercise)
    return _solved[exercise.source]


def _quick_cells(questions: list[Question], target: str, solutions: bool) -> list[NotebookNode]:
    if not solutions:
        texts = list(map(quick.without_feedback, questions))
    elif target == "book":
        forms = [quick.as_radio_buttons(q, f"quick-{place}") for place, q in enumerate(questions)]
        texts = [_raw("\n".join([quick.STYLE, *forms]))]
    else:
        texts = ["Click an option to see if it is right.", *map(quick.as_folded_options, questions)]
    return [new_markdown_cell(text) for text in ["## Quick questions", *texts]]


def _opening_cells(target: str, solutions: bool) -> list[NotebookNode]:
    if target == "notebook":
        return [new_markdown_cell(f"## Exercises\n\n{NOTEBOOK_ADVICE}")]
    advice = BOOK_ADVICE if solutions else UNSOLVED_ADVICE
    progress = [new_markdown_cell(_raw(on_page.PROGRESS))] if solutions else []
    return [new_markdown_cell(f"## Exercises\n\n{advice}"), new_code_cell(IMPORTS), *progress]


def number_sets(version: Version) -> list[Version]:
    """The book's version and, if the page shows its data in full, others for another try."""
    sets = {repr(version.data): version}
    if version.forms and version.data and _is_shown_in_full(version):
        for number in range(OTHER_SETS):
            other = make_version(version.exercise, student=f"set {number}")
            if _is_shown_in_full(other):
                sets.setdefault(repr(other.data), other)
    return list(sets.values())


def _is_shown_in_full(version: Version) -> bool:
    return "ig.exercise_data(" not in practice_data(version)


def _book_cells(version: Version, numbered: bool, solutions: bool) -> list[NotebookNode]:
    exercise, sets = version.exercise, number_sets(version) if solutions else [version]
    options = f":label: exercise-{exercise.id}" + ("" if numbered else "\n:nonumber:")
    opening = f"```{{exercise-start}} {exercise.title}\n{options}\n```\n\n{label(version)}"
    cells = [new_markdown_cell(opening)]
    for place, each in enumerate(sets):
        cells += _in_set(each, place, [*_task_cells(each, place), _asking(each, place, solutions)])
    if len(sets) > 1:
        cells.append(new_markdown_cell(_raw(on_page.new_numbers_button(exercise.id))))
    hints = [
        cell.source
        for place, each in enumerate(sets)
        for cell in _in_set(each, place, [new_markdown_cell(each.hint)])
    ]
    ending = [
        "````{admonition} Hint\n:class: hint dropdown",
        *hints,
        "````",
        "```{exercise-end}\n```",
    ]
    cells.append(new_markdown_cell("\n\n".join(ending)))
    return cells + _solution_fold(sets) if solutions else cells


def _solution_fold(sets: list[Version]) -> list[NotebookNode]:
    name = sets[0].exercise.id
    opening = (
        f"```{{solution-start}} exercise-{name}\n:label: solution-{name}\n:class: dropdown\n```"
    )
    cells = [new_markdown_cell(opening)]
    cells += _in_set(sets[0], 0, _solution_cells(sets[0]))
    for place, each in enumerate(sets[1:], start=1):
        cells += _in_set(each, place, [new_markdown_cell(worked_solution(each))])
    return [*cells, new_markdown_cell("```{solution-end}\n```")]


def _task_cells(version: Version, place: int) -> list[NotebookNode]:
    """The story and its data. Only the first set's code is run."""
    exercise, code = version.exercise, practice_data(version)
    cells = [new_markdown_cell(version.text)]
    if code:
        shown = f"```python\n{code}\n```"
        cells.append(new_markdown_cell(shown) if place else new_code_cell(code))
    if files := downloads.csv_files(version, place):
        # The build writes these files beside the pages.
        metadata = {"downloads": {"exercise": exercise.id, "title": exercise.title, "files": files}}
        cells.append(new_markdown_cell(_raw(downloads.links(version, place)), metadata=metadata))
    if exercise.start:
        cells.append(new_markdown_cell(f"```python\n{exercise.start}\n```"))
    return cells


def _asking(version: Version, place: int, solutions: bool) -> NotebookNode:
    """The questions: forms that hold their keys, or else a plain list."""
    if not solutions:
        return new_markdown_cell(list_questions(version))
    forms = [on_page.question_form(version, asked, place) for asked in version.exercise.questions]
    return new_markdown_cell(_raw("\n".join(forms)))


def _solution_cells(version: Version) -> list[NotebookNode]:
    cells = []
    for block in version.solution:
        if block.is_code:
            metadata = {"mystnb": {"image": {"alt": block.alt}}} if block.alt else {}
            cells.append(new_code_cell(block.text, metadata=metadata))
        else:
            cells.append(new_markdown_cell(block.text))
    return [*cells, new_markdown_cell("\n\n".join(closing_words(version)))]


def _in_set(version: Version, place: int, cells: list[NotebookNode]) -> list[NotebookNode]:
    """Mark the cells as belonging to one set of numbers. The page shows one set at a time."""
    hidden = " hidden" if place else ""
    opening = f'<div class="ig-set" data-of="{version.exercise.id}" data-set="{place}"{hidden}>'
    return [new_markdown_cell(_raw(opening)), *cells, new_markdown_cell(_raw("</div>"))]


def _raw(html: str) -> str:
    return f"```{{raw}} html\n{html}\n```"

"""The chapters as .ipynb files that read cleanly in plain Jupyter."""

from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from islands_glm.tools.book.contents import list_pages
from islands_glm.tools.book.execution import execute, exercise_cells
from islands_glm.tools.book.pages import with_exercises
from islands_glm.tools.book.plain import plain_markdown
from islands_glm.tools.book.repository import Repository, find_repository
from islands_glm.tools.book.store import work_folder

FOLDED = {"hide-input", "remove-input", "remove-cell"}
INSTALL = """\
# On Colab or a hub, install the book's package first.
from importlib.util import find_spec

if find_spec("islands_glm") is None:
    %pip install --quiet "{requirement}"\
"""


def reader_notebooks(
    executed: dict[Path, NotebookNode],
    work: Path,
    repository: Repository | None,
    *,
    solutions: bool,
) -> dict[str, NotebookNode]:
    """Return a notebook for each executed page, by file name, with exercises to be done.

    The title page has none, and nor has a page that Sphinx writes from docstrings.
    """
    names = {
        source.stem: source
        for source in executed
        if source.stem != "index" and "{eval-rst}" not in source.read_text("utf-8")
    }
    notebooks = {}
    for name, source in names.items():
        exercises = exercise_cells(source, work, "notebook", solutions=solutions)
        page = with_exercises(deepcopy(executed[source]), exercises)
        try:
            notebooks[f"{name}.ipynb"] = _for_readers(page, set(names), repository)
        except ValueError as error:
            raise ValueError(f"{source.name}: {error}") from error
    return notebooks


def write_notebooks(book: Path, folder: Path, *, solutions: bool) -> None:
    """Write the notebooks into `folder`, leaving every file already there as it is."""
    folder.mkdir(parents=True, exist_ok=True)
    written, kept = 0, []
    work, repository = work_folder(book), find_repository(book)
    executed = execute(list_pages(book), work)
    notebooks = reader_notebooks(executed, work, repository, solutions=solutions)
    for name, notebook in notebooks.items():
        text = nbformat.writes(notebook).encode()
        try:
            with (folder / name).open("xb") as file:
                file.write(text)
            written += 1
        except FileExistsError:
            if (folder / name).read_bytes() != text:
                kept.append(name)
    print(f"Wrote {written} notebook(s) to {folder}")
    if kept:
        print(
            f"Kept your own {', '.join(kept)}. For a fresh copy, rename yours and run this again."
        )


def _for_readers(
    page: NotebookNode, notebooks: set[str], repository: Repository | None
) -> NotebookNode:
    for cell in page.cells:
        tags = set(cell.metadata.get("tags", []))
        if cell.cell_type == "markdown":
            cell.source = plain_markdown(cell.source, notebooks)
        elif tags & FOLDED:
            # Later cells need this code, so it is folded away rather than left out.
            cell.metadata.jupyter = {"source_hidden": True}
            if "remove-cell" in tags:
                cell.outputs = []
        alt = cell.metadata.pop("mystnb", {}).get("image", {}).get("alt")
        for output in cell.get("outputs", []):
            if alt and "image/png" in output.get("data", {}):
                output.metadata.setdefault("image/png", {})["alt"] = alt
    if repository and any(cell.cell_type == "code" for cell in page.cells):
        install = INSTALL.format(requirement=repository.requirement)
        page.cells.insert(0, new_code_cell(install, id="install"))
    metadata = {key: page.metadata[key] for key in ("kernelspec", "language_info")}
    return new_notebook(cells=page.cells, metadata=metadata)

"""Read the book's pages as notebooks, and fill them with the results of their code."""

from copy import deepcopy
from pathlib import Path

from jupytext.myst import MystMetadataParsingError, myst_to_notebook
from nbformat import NotebookNode, from_dict

from islands_glm.exercises.inline import expressions_in, insert_values

OWN_CELL = "page-"  # starts the id of each cell that stands in the page's own file
TAGS_FOR_RUNNING = {"raises-exception", "needs-kernel"}
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read_page(path: Path, appended: list[NotebookNode]) -> NotebookNode:
    """Read a MyST page as a notebook, with further cells, its exercises, at the end."""
    text = path.read_text("utf-8-sig")
    try:
        page = myst_to_notebook(text, add_source_map=True)
    except MystMetadataParsingError as error:
        raise ValueError(f"{path.name}: {error}") from error
    for position, cell in enumerate(page.cells):
        cell.id = f"{OWN_CELL}{position}"  # not random, so an unchanged page gives the same bytes
    page.metadata.kernelspec = KERNELSPEC
    page.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return with_exercises(page, appended)


def with_exercises(page: NotebookNode, exercises: list[NotebookNode]) -> NotebookNode:
    """Return the page with these cells at its end, in place of any that it had."""
    own = [cell for cell in page.cells if cell.id.startswith(OWN_CELL)]
    lines = page.metadata.source_map[: len(own)]
    metadata = NotebookNode(page.metadata, source_map=lines + lines[-1:] * len(exercises))
    return NotebookNode(page, cells=own + exercises, metadata=metadata)


def code_of(page: NotebookNode) -> list[NotebookNode]:
    """Return all that a page runs, in order: its code cells, and a cell for each `{eval}`."""
    code = []
    for cell in page.cells:
        if cell.cell_type == "code":
            tags = sorted(TAGS_FOR_RUNNING.intersection(cell.metadata.get("tags", [])))
            code.append((cell.source, tags))
        elif cell.cell_type == "markdown":
            code += [(f'print({e}, end="")', []) for e in expressions_in(cell.source)]
    # nbformat's new_code_cell would check each against its schema, at every build.
    blank: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    return [
        from_dict(blank | {"id": f"code-{place}", "source": source, "metadata": {"tags": tags}})
        for place, (source, tags) in enumerate(code)
    ]


def fill_in(page: NotebookNode, executed: list[NotebookNode]) -> NotebookNode:
    """Return the page with outputs and numbers taken from `executed`, a run of its code."""
    page = deepcopy(page)
    results = iter(executed)

    def next_value(_: str) -> str:
        return "".join(output.get("text", "") for output in next(results).outputs)

    count = 0
    for cell in page.cells:
        if cell.cell_type == "markdown":
            cell.source = insert_values(cell.source, next_value)
        elif cell.cell_type == "code":
            cell.execution_count = count = count + 1
            cell.outputs = next(results).outputs
            for output in cell.outputs:
                if output.output_type == "execute_result":
                    output.execution_count = count
    return page

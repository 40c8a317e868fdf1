"""Any cell of a notebook, rerun after Run All, gives what it gave before."""

import re
from copy import deepcopy

import nbformat
import pytest
from rebinding import rerun_faults
from references import sanitise
from sweeps import sweep

from islands_glm import paths
from islands_glm.exercises import catalogue
from islands_glm.exercises.cells import handout_cells, practice_cells
from islands_glm.exercises.versions import make_version
from islands_glm.tools.book.contents import list_pages
from islands_glm.tools.book.kernel import run_code
from islands_glm.tools.book.pages import read_page

PAGES = [page for page in list_pages(paths.BOOK)[1:] if "{code-cell}" in page.read_text("utf-8")]
each_page = pytest.mark.parametrize("source", PAGES, ids=lambda source: source.stem)


def labelled_cells(source):
    """A page's code as its notebook has it, with each solution typed into its working cell."""
    page = read_page(source, [])
    cells = {
        f"the cell at {source.name}:{line + 1}": cell.source
        for line, cell in zip(page.metadata.source_map, page.cells, strict=True)
        if cell.cell_type == "code"
    }
    chapter = catalogue.chapter_of(source)
    exercises = catalogue.chapter_sheet(chapter).exercises if chapter else []
    for number, exercise in enumerate(exercises, start=1):
        code = {
            cell.role: cell.source for cell in practice_cells(make_version(exercise), "", number)
        }
        solution = [block.text for block in exercise.solution if block.is_code]
        working = "\n".join([code["data"], code["work"], *solution])
        if exercise.id == "8-correct-a-result":
            # Its number shares a name with the next exercise's function, and keys are never
            # renamed. That exercise's check asks for "the function itself" if it gets the number.
            working = re.sub(r"\bdispersion\b", "its_dispersion", working)
        cells[f"exercise {exercise.id}"] = working
        cells[f"the answer cell of {exercise.id}"] = code.get("answer", "")
    return cells


@pytest.mark.parametrize(
    "source", sweep(PAGES, quick=lambda page: page.stem < "07"), ids=lambda page: page.stem
)
def test_a_name_that_passes_between_cells_has_one_meaning(source):
    faults = list(rerun_faults(labelled_cells(source)))
    assert not faults, "\n".join(["See 'Rerunning a cell' in docs/chapters.md.", *faults])


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (["x = 1", "print(x)", "x = 2"], "B needs `x`, which is set by A and by C"),
        (["x = 1", "print(x)", "for x in []: pass"], "B needs `x`, which is set by A and by C"),
        (["x = 1", "x = x + 1"], "B needs `x`, which is set by A and by B"),
        (["x = 1\ndef f(): return x", "f()", "x = 2"], "B needs `x`"),
        (["def f(): ...", "[f() for _ in 'ab']", "def f(): ..."], "B needs `f`"),
        (["x = []", "[x for x in x]", "x = [2]"], "B needs `x`"),
        (["from a import f", "f()", "from b import f"], "B needs `f`"),
        (["t = {}", "t['a'] = 1"], "B changes `t` in place"),
        (["t = table()", "t.columns = []"], "B changes `t` in place"),
        (["t = table()", "t.dropna(inplace=True)"], "B changes `t` in place"),
        (["t = []", "t.append(1)"], "B changes `t` in place"),
        (["n = 0", "n += 1"], "B changes `n` in place"),
        (["g = np.random.default_rng(1)", "g.random()"], "B draws from another cell's `g`"),
        (["g = default_rng(1)\ndef f(): return g.random()", "f()"], "B draws from another"),
    ],
)
def test_the_check_names_the_cell_and_the_name(cells, fault):
    (found,) = rerun_faults(dict(zip("ABC", cells, strict=False)))
    assert found.startswith(fault)


def test_the_check_allows_scratch_names_and_repeated_imports():
    plot = "import numpy as np\nax = axes()\nax.title = 'a'\nrows = []\nrows.append(np.sort(x))"
    cells = {"A": "x = [1]", "B": plot, "C": plot, "D": "np.sum([x for x in x]), lambda ax: ax"}
    assert list(rerun_faults(cells)) == []


def test_the_check_allows_a_comprehension_its_own_variable():
    assert list(rerun_faults({"A": "k = 1", "B": "[k for k in 'ab']", "C": "k = 2"})) == []


def test_a_handouts_working_cell_returns_to_its_own_data():
    first, second = (
        handout_cells(make_version(catalogue.find(name), "secret", "s1"), number)
        for number, name in enumerate(["2-negative-line", "4-rate-ratio"], start=1)
    )
    names, sizes = {}, []
    for cell in [*first, *second, *(cell for cell in first if cell.role == "work")]:
        if cell.role in ("data", "work"):
            exec(cell.source, names)
            sizes.append(len(names["island"]))
    assert sizes == [120, 120, 90, 90, 120]


def shown(cell):
    """A cell's text and pictures, less the clock and the ids that are new at each run."""
    outputs = [
        output.get("data") or {"text": output.get("text", output.get("evalue"))}
        for output in cell.outputs
    ]
    return [
        {kind: sanitise(re.sub(r"[0-9a-f]{32}", "", str(value))) for kind, value in output.items()}
        for output in outputs
    ]


@pytest.mark.exhaustive
@each_page
def test_each_cell_gives_the_same_output_after_run_all(source, site):
    notebook = nbformat.read(site / "notebooks" / f"{source.stem}.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.id != "install"]
    # Backwards, so that no cell is helped by a rerun of those above it; and twice, in case one
    # is harmed by it.
    cells = [deepcopy(cell) for cell in code + 2 * code[::-1]]
    for place, cell in enumerate(cells):
        cell.id = f"run-{place}"
        cell.metadata.setdefault("tags", [])
    ran = run_code(cells, source.name)
    firsts, reruns = ran[: len(code)], ran[len(code) :]
    for first, again in zip(2 * firsts[::-1], reruns, strict=True):
        assert shown(again) == shown(first), f"This cell changed:\n\n{first.source}"

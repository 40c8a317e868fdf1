"""The stored outputs belong to today's chapters, and their comparison is neither lax nor fussy."""

import nbformat
import pytest
from references import FOLDER, as_reference, pages_with_code, sanitise

from islands_glm import paths
from islands_glm.tools.book.execution import run_pages
from islands_glm.tools.book.store import work_folder

STORED = {file.stem: file for file in sorted(FOLDER.glob("*.ipynb"))}


@pytest.fixture(scope="module")
def runs(site):
    """Each page's code with the outputs that it gave in the build."""
    work = work_folder(paths.BOOK)
    return {source.stem: run for source, run in run_pages(pages_with_code(work), work).items()}


def text_of(cell):
    """What a cell printed, showed or raised, less what differs between machines."""
    if "nbval-ignore-output" in cell.metadata.get("tags", []):
        return []
    return [
        sanitise(output.get("text") or output.get("evalue") or output.data.get("text/plain", ""))
        for output in cell.outputs
    ]


def test_each_page_with_code_has_a_reference(runs):
    assert set(runs) == set(STORED), "Run `make references`."


@pytest.mark.parametrize("name", STORED)
def test_the_build_gives_the_stored_outputs(runs, name):
    present, stored = as_reference(runs[name]).cells, nbformat.read(STORED[name], 4).cells
    assert [c.source for c in present] == [c.source for c in stored], "Run `make references`."
    for now, before in zip(present, stored, strict=True):
        assert text_of(now) == text_of(before), now.source


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("0.4659581234567", "0.4659581234571"),
        ("gap 2.2e-16", "gap -4.44e-16"),
        ("gap 0.0", "gap 1.1e-13"),
        ("0.9999999999999998", "1.0"),
        ("-0.000", "0.000"),
        ("Date: Sat, 02 Jan 2027  Time: 13:46:52", "Date: Mon, 04 Jan 2027  Time: 09:00:01"),
    ],
)
def test_differences_between_machines_are_ignored(here, there):
    assert sanitise(here) == sanitise(there)


@pytest.mark.parametrize(
    ("before", "after"),
    [("2.521", "2.522"), ("0.00371", "0.00372"), ("100", "10"), ("-0.4", "0.4"), ("1 2", "12")],
)
def test_changed_results_are_not(before, after):
    assert sanitise(before) != sanitise(after)

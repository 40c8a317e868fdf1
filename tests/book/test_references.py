"""The stored outputs belong to today's chapters, and their comparison is neither lax nor fussy."""

import nbformat
import pytest
from references import FOLDER, as_reference, pages_with_code, sanitise

from islands_glm import paths
from islands_glm.tools.book.pages import code_of
from islands_glm.tools.book.store import work_folder


def test_references_hold_the_chapters_present_code():
    def sources(notebook):
        return [cell.source for cell in notebook.cells]

    stored = {file.stem: sources(nbformat.read(file, 4)) for file in FOLDER.glob("*.ipynb")}
    present = {
        source.stem: sources(as_reference(code_of(page)))
        for source, page in pages_with_code(work_folder(paths.BOOK)).items()
    }
    stale = [name for name in stored | present if stored.get(name) != present.get(name)]
    assert not stale, "Run `make references`."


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

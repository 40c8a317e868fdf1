"""The stored outputs that nbval compares the pages with. Run this file to refresh them."""

import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from islands_glm import paths
from islands_glm.tools.book.contents import list_pages
from islands_glm.tools.book.execution import read_pages, run_pages
from islands_glm.tools.book.pages import KERNELSPEC, code_of
from islands_glm.tools.book.store import work_folder

FOLDER = Path(__file__).parents[1] / "references"
SET_UP = """\
import os, tempfile
scratch = tempfile.TemporaryDirectory()
os.chdir(scratch.name)
%matplotlib inline"""


VARIES = re.compile(
    r"\w{3}, \d\d \w{3} \d{4}|\d\d:\d\d:\d\d"  # a summary's date and time
    r"|0x[0-9a-fA-F]{6,}|Figure size [\d.]+x[\d.]+"
)
DECIMAL = re.compile(r"-?\d+(\.\d*(e[+-]\d+)?|e[+-]\d+)")


def sanitise(output):
    """Remove what differs between runs and machines, rounding to five significant digits."""

    def rounded(number):
        value = float(number[0])
        return "0" if abs(value) < 1e-5 else f"{value:.5g}"

    # Column widths follow the digits, so spaces are evened out too.
    return re.sub(" +", " ", DECIMAL.sub(rounded, VARIES.sub("", str(output))))


def pages_with_code(work):
    pages = read_pages(list_pages(paths.BOOK), work)
    return {source: page for source, page in pages.items() if code_of(page)}


def as_reference(code):
    """Keep the cells' code and their text outputs: pictures differ between machines."""
    for cell in code:
        cell.execution_count = 1  # marks it as run, and keeps diffs small
        if cell.source.rstrip().endswith(";"):  # nbval would show the value that this hides
            cell.source += "\npass"
        if "needs-kernel" in cell.metadata.tags:
            cell.metadata.tags.append("nbval-ignore-output")
        for output in cell.outputs:
            if "data" in output:
                output.data = {
                    kind: text for kind, text in output.data.items() if kind == "text/plain"
                }
                output.metadata = {}
            if "traceback" in output:
                output.traceback = []
            if "execution_count" in output:
                output.execution_count = None
    cells = [new_code_cell(SET_UP, id="set-up"), *code]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


if __name__ == "__main__":
    work = work_folder(paths.BOOK)
    runs = run_pages(pages_with_code(work), work)
    for old in FOLDER.glob("*.ipynb"):
        old.unlink()
    for source, code in runs.items():
        nbformat.write(as_reference(code), FOLDER / f"{source.stem}.ipynb")
    print(f"Stored {len(runs)} references. Read `git diff tests/references` before you commit.")

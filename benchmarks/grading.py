"""Time `grade` against running the notebooks, for the classes that large_class.py makes.

nbclient, which nbgrader and Otter must wait for, runs a sample of the same submissions.
"""

import statistics
import tempfile
import time
from pathlib import Path

import nbclient
import nbformat
from large_class import SIZES, copy_class, grade_afresh, print_row, solve_originals

SAMPLE = 3


def execute(notebook: str) -> float:
    start = time.perf_counter()
    nbclient.execute(nbformat.reads(notebook, as_version=4))
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        notebooks = solve_originals(home)
        peer = statistics.median(map(execute, notebooks[:SAMPLE]))
        for size in SIZES:
            copy_class(home / "hw", notebooks, home / str(size), size)
            seconds = min(grade_afresh(home / str(size)).clock for _ in range(3))
            row: dict[str, object] = {
                "`grade`": f"{seconds:.2f} s",
                "`grade`, each": f"{seconds / size * 1000:.1f} ms",
                "nbclient, each": f"{peer * 1000:,.0f} ms",
                "Faster by": f"{peer * size / seconds:,.0f}×",
            }
            print_row(size, row)


if __name__ == "__main__":
    main()

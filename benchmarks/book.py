"""Time importing, building and loading the book, and weigh its pages.

The builds take place in a copy, so the checkout's own stored runs are left alone.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from islands_glm import paths
from islands_glm.tools.book.pages import list_pages

sys.path.insert(0, str(paths.BOOK / "tests" / "support"))
from chromium import gzipped_kilobytes, launch_chromium, open_page

LOADED = "performance.getEntriesByType('navigation')[0].loadEventEnd"
EDITED = "chapters/03-likelihood.md"
CLASSROOM = "islands_glm/tools/classroom/grading.py"


def timed(book, *arguments):
    """Run Python in the copy; return the seconds it took and what it printed."""
    start = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, *arguments],
        cwd=book,
        env=os.environ | {"PYTHONPATH": str(book)},
        text=True,
    )
    return time.perf_counter() - start, printed


def copy_book(book):
    for folder in ("islands_glm", "chapters", "data"):
        shutil.copytree(paths.BOOK / folder, book / folder)
    for file in ("_config.yml", "_toc.yml", "index.md"):
        shutil.copy(paths.BOOK / file, book)


def time_start_up(book):
    print("| Start-up, median of 3 | Seconds | Peer | Seconds |\n|---|--:|---|--:|")
    for pair in [
        ("import islands_glm", "pass"),
        ("from islands_glm import fit", "import statsmodels.formula.api"),
    ]:
        seconds = [statistics.median(timed(book, "-c", code)[0] for _ in range(3)) for code in pair]
        print(f"| `{pair[0]}` | {seconds[0]:.2f} | `{pair[1]}` | {seconds[1]:.2f} |")


def time_builds(book):
    """Print the builds' times, and return each page's running time."""
    command = ("-m", "islands_glm")
    cold, printed = timed(book, *command, "build")
    runs = {name: float(seconds) for name, seconds in re.findall(r"(\S+)\.md +([\d.]+) s", printed)}
    rows = {"Cold build": cold, "Its pages' running times, added up": sum(runs.values())}
    for change, addition in {
        "prose": "A new sentence.",
        "headings": "## A new heading",
        "code": "```{code-cell} ipython3\n1 + 1\n```",
    }.items():
        with (book / EDITED).open("a", encoding="utf-8") as chapter:
            chapter.write(f"\n{addition}\n")
        rows[f"Build after editing one chapter's {change}"] = timed(book, *command, "build")[0]
    with (book / CLASSROOM).open("a", encoding="utf-8") as module:
        module.write("# A change.\n")
    rows["Build after editing the classroom's code"] = timed(book, *command, "build")[0]
    rows["`notebooks` after a build"] = timed(book, *command, "notebooks", "notebooks")[0]
    print("\n| Command | Seconds |\n|---|--:|")
    for name, seconds in rows.items():
        print(f"| {name} | {seconds:.1f} |")
    return runs


def measure_pages(book, runs):
    print("\n| Page | Its code runs in (s) | Gzipped, with all it loads (kB) | Loads in (ms) |")
    print("|---|--:|--:|--:|")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for source in list_pages(book):
            page = browser.new_page()  # with an empty cache
            file = book / "_build" / "html" / source.relative_to(book).with_suffix(".html")
            weight = gzipped_kilobytes(open_page(page, file))
            run = runs.get(source.stem, "")
            print(f"| {source.stem} | {run} | {weight:.0f} | {page.evaluate(LOADED):.0f} |")
            page.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        copy = Path(scratch)
        copy_book(copy)
        time_start_up(copy)
        measure_pages(copy, time_builds(copy))

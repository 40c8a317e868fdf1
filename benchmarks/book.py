"""Time importing, building and loading the book, and weigh its pages.

The builds take place in a copy, so the checkout's own stored runs are left alone. Given the
folder of a built site, it measures only that site's pages.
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

sys.path.insert(0, str(paths.BOOK / "tests" / "support"))
from chromium import gzipped_kilobytes, launch_chromium, open_page

PHONE = {"width": 375, "height": 740}
SLOWDOWN = 4
FOCUS_FIRST_CONTROL = """new MutationObserver((_, watcher) => {
    const control = document.querySelector(".ig-live :is([type=range], :checked)");
    control?.focus();
    if (control) watcher.disconnect();
}).observe(document, { childList: true, subtree: true })"""
LOADED = "performance.getEntriesByType('navigation')[0].loadEventEnd"
# A figure redraws within its control's own event. The task after the next frame follows the paint.
NOTE_RESPONSE = """addEventListener("input", () =>
    requestAnimationFrame(() => setTimeout(() => window.responded ??= performance.now())))"""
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
    for file in ("_config.yml", "_toc.yml", "index.md", "references.bib"):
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


def seconds_to_respond(browser, file):
    """From asking for a page on a slow phone: until a key redraws its first figure, and until
    all of the page has loaded, maths included."""
    with browser.new_page(viewport=PHONE) as page:
        throttle = page.context.new_cdp_session(page)
        throttle.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        page.add_init_script(NOTE_RESPONSE)
        page.add_init_script(FOCUS_FIRST_CONTROL)
        page.goto(file.as_uri(), wait_until="commit")
        while not (responded := page.evaluate("window.responded")):
            page.keyboard.press("ArrowUp")  # unlike left and right, these never turn the page
            page.keyboard.press("ArrowDown")
            page.wait_for_timeout(50)
        return responded / 1000, page.wait_for_function(LOADED).json_value() / 1000


def measure_pages(site):
    weights, waits, loads = {}, {}, {}
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for file in [site / "index.html", site / "search.html", *site.glob("chapters/*.html")]:
            with browser.new_page() as page:  # with an empty cache
                weights[file.stem] = gzipped_kilobytes(open_page(page, file))
                has_figure = page.locator(".ig-live").count()
            if has_figure:
                waits[file.stem], loads[file.stem] = seconds_to_respond(browser, file)
    print("\n| A page | Typical | Worst | Which |\n|---|--:|--:|---|")
    for name, found, spec in [
        ("Gzipped, with all it loads (kB)", weights, ".0f"),
        (f"Its first figure responds, CPU ÷ {SLOWDOWN} (s)", waits, ".2f"),
        (f"All of it has loaded, CPU ÷ {SLOWDOWN} (s)", loads, ".2f"),
    ]:
        worst = max(found, key=found.get)
        typical = statistics.median(found.values())
        print(f"| {name} | {typical:{spec}} | {found[worst]:{spec}} | {worst} |")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure_pages(Path(sys.argv[1]).resolve())
    else:
        with TemporaryDirectory() as scratch:
            copy = Path(scratch)
            copy_book(copy)
            time_start_up(copy)
            time_builds(copy)
            measure_pages(copy / "_build" / "html")

"""Run the pages that have no valid stored run, side by side."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib import import_module
from pathlib import Path
from typing import Literal

from nbformat import NotebookNode

from islands_glm import exercises
from islands_glm.exercises.catalogue import chapter_of, read_source
from islands_glm.tools.book.contents import fit_links
from islands_glm.tools.book.kernel import PageError, run_code
from islands_glm.tools.book.pages import code_of, fill_in, read_page
from islands_glm.tools.book.store import Stored, digest


def execute(sources: list[Path], work: Path) -> dict[Path, NotebookNode]:
    """Return each page, exercises included, with its outputs and numbers filled in."""
    pages = read_pages(sources, work)
    runs = run_pages(pages, work)
    return {source: fill_in(page, runs[source]) for source, page in pages.items()}


def read_pages(sources: list[Path], work: Path) -> dict[Path, NotebookNode]:
    """Return each page with its exercises, not yet run."""
    pages = {source: read_page(source, exercise_cells(source, work, "book")) for source in sources}
    for source, page in pages.items():
        for cell in page.cells:
            if cell.cell_type == "markdown":
                cell.source = fit_links(cell.source, source, sources)
    return pages


def exercise_cells(
    source: Path, work: Path, target: Literal["book", "notebook"], *, solutions: bool = True
) -> list[NotebookNode]:
    """Return a chapter's exercises. Setting them fits models, so they are stored too."""
    chapter = chapter_of(source)
    if chapter is None:
        return []
    edition = target if solutions else f"{target}-without-solutions"
    stored = Stored(work / "store" / source.stem / edition, _digest_exercises(source))
    if not stored.exists():
        if target == "book":
            print(f"Setting the exercises of {source.name}", flush=True)
        stored.write(exercises.chapter_cells(chapter, target, solutions=solutions))
    return stored.read()


def run_pages(pages: dict[Path, NotebookNode], work: Path) -> dict[Path, list[NotebookNode]]:
    """Return each page's code with its outputs. A change to prose alone runs nothing."""
    code = {source: code_of(page) for source, page in pages.items()}
    runs = {
        source: Stored(work / "store" / source.stem / "run", cells, _digest_exercises(source))
        for source, cells in code.items()
        if cells
    }
    _run_all({source: (code[source], run) for source, run in runs.items() if not run.exists()})
    return code | {source: run.read() for source, run in runs.items()}


def _digest_exercises(source: Path) -> str:
    chapter = chapter_of(source)
    files = [] if chapter is None else exercises.source_files(chapter)
    return digest([read_source(file) for file in files])


def _run_all(jobs: dict[Path, tuple[list[NotebookNode], Stored]]) -> None:
    if not jobs:
        return
    # On a new machine matplotlib announces its font search, which would count as a warning.
    import_module("matplotlib.font_manager")
    workers = min(len(jobs), _count_cores())
    print(f"Running {len(jobs)} page(s), {workers} at a time", flush=True)
    failures = []
    pool = ThreadPoolExecutor(workers)
    try:
        running = {pool.submit(_run_one, page.name, *job): page for page, job in jobs.items()}
        for count, future in enumerate(as_completed(running), 1):
            try:
                outcome = f"{future.result():.1f} s"
            except PageError as error:
                failures.append(str(error))
                outcome = "FAILED"
            print(f"  [{count}/{len(jobs)}] {running[future].name}  {outcome}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise PageError("\n\n".join(failures))


def _run_one(name: str, code: list[NotebookNode], run: Stored) -> float:
    start = time.perf_counter()
    run.write(run_code(code, name))
    return time.perf_counter() - start


def _count_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))  # a container may allow fewer than the machine has
    return os.cpu_count() or 1

"""The Sphinx extension, named in `_config.yml`, that hands executed pages to Jupyter Book."""

import json
import shutil
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output, writes
from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

from islands_glm import paths
from islands_glm.tools.book.contents import list_pages
from islands_glm.tools.book.execution import execute, exercise_cells
from islands_glm.tools.book.notebooks import reader_notebooks
from islands_glm.tools.book.pages import with_exercises
from islands_glm.tools.book.repository import find_repository
from islands_glm.tools.book.store import digest, digest_files

NEEDS_KERNEL = (
    '<p class="needs-kernel">These sliders need a running Python. '
    "Open this chapter's notebook in Jupyter to move them.</p>"
)


class PageFailed(SphinxError):
    """Sphinx shows this kind of error without a traceback of its own."""

    category = "The build stopped"


class Book:
    """One build's executed pages, and the steps of the build that use them."""

    def start(self, app: Sphinx) -> None:
        """Run every page before Sphinx reads any, so that they can run side by side."""
        root, work = Path(app.srcdir), Path(app.outdir).parent
        solutions = not app.config.without_solutions
        try:
            self.repository = find_repository(root)
            executed = execute(list_pages(root), work)
            self.notebooks = reader_notebooks(executed, work, self.repository, solutions=solutions)
            if not solutions:
                for source, page in executed.items():
                    unsolved = exercise_cells(source, work, "book", solutions=False)
                    executed[source] = with_exercises(page, unsolved)
        except (ValueError, OSError) as error:
            raise PageFailed(str(error)) from None
        self.pages = {
            source.relative_to(root).with_suffix("").as_posix(): _for_website(page)
            for source, page in executed.items()
        }

    def find_outdated(self, app: Sphinx, env: Any, *_: set[str]) -> list[str]:
        """Name the pages whose outputs have changed, which Sphinx cannot see from their files."""
        package = digest_files(paths.PACKAGE.rglob("*.py"))  # for the pages made from docstrings
        before = getattr(env, "page_digests", {})
        env.page_digests = {
            name: digest(page, "{eval-rst}" in page and package)
            for name, page in self.pages.items()
        }
        return [name for name in self.pages if before.get(name) != env.page_digests[name]]

    def supply_page(self, app: Sphinx, name: str, source: list[str]) -> None:
        """Put the executed notebook in place of the page's Markdown."""
        if name in self.pages:
            source[0] = self.pages[name]

    def write_notebooks(self, app: Sphinx, env: BuildEnvironment) -> None:
        """Put the readers' notebooks beside the pages."""
        site = Path(app.outdir)
        shutil.rmtree(site / "notebooks", ignore_errors=True)
        (site / "notebooks").mkdir(parents=True)
        for name, notebook in self.notebooks.items():
            (site / "notebooks" / name).write_text(writes(notebook), "utf-8")
        if self.repository:  # Binder installs from this file
            (site / "notebooks" / "requirements.txt").write_text(f"{self.repository.requirement}\n")

    def add_links(self, app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any) -> None:
        """Tell the templates about the page's notebook and the repository."""
        notebook = f"{name.rpartition('/')[2]}.ipynb"
        cells = self.notebooks[notebook].cells if notebook in self.notebooks else []
        if any(cell.cell_type == "code" for cell in cells):
            context["notebook"] = notebook
        context["repository"] = self.repository


def _read_only_listed_pages(app: Sphinx, config: Config) -> None:
    root = Path(app.srcdir)
    try:
        config.include_patterns = [page.relative_to(root).as_posix() for page in list_pages(root)]
    except ValueError as error:
        raise PageFailed(str(error)) from None


def _for_website(page: NotebookNode) -> str:
    for cell in page.cells:
        if "needs-kernel" in cell.metadata.get("tags", []):
            cell.outputs.append(new_output("display_data", {"text/html": NEEDS_KERNEL}))
    return json.dumps(page)


def _fail_on_warnings(app: Sphinx, error: Exception | None) -> None:
    """Fail a build that warned, with or without -W, and make the next one warn again."""
    if error or app._warncount:
        app.statuscode = 1
        (Path(app.doctreedir) / ENV_PICKLE_FILENAME).unlink(missing_ok=True)


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the steps above to Sphinx's events."""
    for part in ("appearance", "citing", "numbering", "practice", "rewriting", "search", "slides"):
        app.setup_extension(f"islands_glm.tools.book.{part}")
    app.add_config_value("without_solutions", False, "env")
    app.connect("config-inited", _read_only_listed_pages)
    book = Book()
    app.connect("builder-inited", book.start)
    app.connect("env-get-outdated", book.find_outdated)
    app.connect("source-read", book.supply_page)
    app.connect("env-updated", book.write_notebooks)
    app.connect("html-page-context", book.add_links)
    app.connect("build-finished", _fail_on_warnings, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}

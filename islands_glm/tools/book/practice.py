"""What a reader needs to practise on the website: the forms' scripts, and data to download."""

import re
import shutil
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from islands_glm import paths
from islands_glm.paths import DOWNLOADS
from islands_glm.tools.book.contents import list_pages, number_of, title_of
from islands_glm.tools.book.execution import exercise_cells

# A page that holds this comment lists every download in its place.
MARKER = "<!-- downloads -->"
SOURCES = "sources.txt"


class Downloads:
    """One build's CSV files, and the list of them."""

    def write_files(self, app: Sphinx) -> None:
        """Write the real data with their licences, and each exercise's data."""
        folder = Path(app.outdir) / "data"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(paths.DATA / "licences", folder / "licences")
        notes = (paths.DATA / "README.md").read_text("utf-8")
        (folder / SOURCES).write_text(notes, "utf-8-sig")  # the mark tells a browser the encoding
        for file in paths.DATA.glob("*.csv"):
            shutil.copy(file, folder)
        (folder / "exercises").mkdir()
        self.listing = _real_data(notes)
        self.pages = []
        book = Path(app.srcdir)
        for source in list_pages(book):
            if MARKER in source.read_text("utf-8-sig"):
                self.pages.append(source.relative_to(book).with_suffix("").as_posix())
            cells = exercise_cells(source, Path(app.outdir).parent, "book")
            offers = [cell.metadata.downloads for cell in cells if "downloads" in cell.metadata]
            for offer in offers:
                for name, table in offer.files.items():
                    (folder / "exercises" / name).write_text(table, "utf-8", newline="")
            if offers:
                self.listing += _exercise_data(source, offers)

    def find_outdated(self, app: Sphinx, env: Any, *_: set[str]) -> list[str]:
        """Name the pages that show the list, if it has changed."""
        before, env.download_listing = getattr(env, "download_listing", ""), self.listing
        return [] if before == self.listing else self.pages

    def add_listing(
        self, app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any
    ) -> None:
        """Put the list in place of its marker."""
        if name in self.pages:
            context["body"] = context["body"].replace(MARKER, self.listing)


def _real_data(notes: str) -> str:
    """A table of the real data sets, from the table of licences in the data's README."""
    section = notes.partition("## Licences")[2].partition("\n## ")[0]
    terms = {
        name: (package, licence)
        for names, package, licence in re.findall(
            r"(?m)^\| (`.+?) \| (.+?) \|.+\| (.+) \|$", section
        )
        for name in re.findall(r"`(\w+)`", names)
    }
    rows = []
    for file in sorted(paths.DATA.glob("*.csv"), key=lambda file: file.stem.lower()):
        if file.stem not in terms:
            raise ValueError(f"Add {file.stem} to the table of licences in data/README.md.")
        package, licence = map(escape, terms[file.stem])
        licence = re.sub(r"\[(.+?)\]\((.+?)\)", rf'<a href="{DOWNLOADS}/\2">\1</a>', licence)
        rows.append(_row("td", _link(file.name, file.name), package, licence))
    head = _row("th", "Data", "R package", "Licence")
    return (
        "<p>Each real data set keeps the licence of the R package that it came from. "
        f'<a href="{DOWNLOADS}/{SOURCES}">The notes on sources</a> give its authors, the study to '
        'cite and what its columns mean.</p><div class="pst-scrollable-table-container">'
        f'<table class="table"><thead>{head}</thead><tbody>{"".join(rows)}</tbody></table></div>'
        "<p>The exercises have their own tables. Those drawn from real data keep its licence.</p>"
    )


def _exercise_data(page: Path, offers: list[Any]) -> str:
    """A fold that lists a chapter's exercises, each with the files for its first set of numbers."""
    items: dict[str, str] = {}
    for offer in offers:
        files = ", ".join(_link(f"exercises/{name}", name) for name in offer.files)
        exercise = f'<a href="{page.stem}.html#exercise-{offer.exercise}">{escape(offer.title)}</a>'
        items.setdefault(offer.exercise, f"<li>{exercise}: {files}</li>")
    heading = escape(f"{number_of(page) or ''} {title_of(page)}".strip())
    return (
        f'<details class="admonition"><summary class="admonition-title">{heading}</summary>'
        f'<ul class="ig-files">{"".join(items.values())}</ul></details>'
    )


def _row(tag: str, *cells: str) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _link(path: str, name: str) -> str:
    return f'<a href="{DOWNLOADS}/{escape(path)}" download>{escape(name)}</a>'


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the styles and scripts, and connect the steps above to Sphinx's events."""
    app.add_css_file("book/practice.css", priority=901)
    # A page opened from disk cannot import modules, so these share their names, in this order.
    for script in ("marking.js", "remembering.js", "practice.js"):
        app.add_js_file(f"book/{script}", loading_method="defer")
    downloads = Downloads()
    app.connect("builder-inited", downloads.write_files, priority=600)  # once the pages have run
    app.connect("env-get-outdated", downloads.find_outdated)
    app.connect("html-page-context", downloads.add_listing)
    return {"parallel_read_safe": True, "parallel_write_safe": True}

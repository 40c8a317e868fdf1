"""Decide when every page must be written again, so that no old link, picture or page survives.

Left alone, Sphinx writes only the pages that changed, although each page also shows the others'
titles and links to their headings, terms and exercises.
"""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from islands_glm.tools.book.repository import find_repository
from islands_glm.tools.book.slides import teaching_notes
from islands_glm.tools.book.store import digest, digest_files

RECORD = "outline.txt"


def _digest_outline(app: Sphinx, env: Any) -> str:
    """Return a hash of all that a page takes from outside its own text and outputs."""
    book = Path(app.srcdir)
    targets = [
        (page, name, str(title), anchor)
        for domain in env.domains.values()
        for name, title, _, page, anchor, _ in domain.get_objects()
    ]
    headings = {
        # Leaves out each heading's line number.
        name: {slug: found[1:] for slug, found in env.metadata[name].get("myst_slugs", {}).items()}
        for name in env.found_docs
    }
    settings = [book / name for name in ("_config.yml", "_toc.yml", "references.bib")]
    settings += Path(__file__).parent.rglob("*")
    return digest(
        sorted(targets, key=lambda target: target[0]),  # their order in a page sets their numbers
        headings,
        sorted(env.images),
        str(find_repository(book)),
        app.config.without_solutions,
        teaching_notes(book),
        digest_files(settings),
    )


def _choose_pages(app: Sphinx, env: Any) -> list[str]:
    record = Path(app.doctreedir) / RECORD
    unchanged = record.exists() and record.read_text() == _digest_outline(app, env)
    record.unlink(missing_ok=True)  # an interrupted build leaves none, so the next writes all
    if unchanged:
        return []
    for folder in ("chapters", "slides", "_images"):
        shutil.rmtree(Path(app.outdir) / folder, ignore_errors=True)
    return sorted(env.found_docs)


def _record_outline(app: Sphinx, error: Exception | None) -> None:
    if not error and not app._warncount:
        (Path(app.doctreedir) / RECORD).write_text(_digest_outline(app, app.env))


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the steps above to Sphinx's events."""
    app.connect("env-updated", _choose_pages)
    app.connect("build-finished", _record_outline)
    return {"parallel_read_safe": True, "parallel_write_safe": True}

"""The passages that the search page looks through: each section, term, function and exercise.

Sphinx's own search ranks whole pages, drops numbers and short words, and needs a server for its
excerpts, so it is turned off. `static/book/search.js` does the searching.
"""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

UNSEARCHED = "script, style, .headerlink, .cell_output, .solution, div.math, .toctree-wrapper, form"
DEFINITIONS = "dl.py > dt[id], dl.glossary > dt[id]"
EXERCISES = "div.exercise[id]"
SECTIONS = "section[id]:has(> :is(h1, h2, h3, h4))"


def passages(body: str, address: str) -> list[dict[str, str]]:
    """Split a page's HTML into passages, each with its title, text, address and page's title."""
    page = BeautifulSoup(body, "html.parser")
    for part in page.select(UNSEARCHED):
        part.extract()
    page_title = _words(page.h1) if page.h1 else ""
    found = []

    def add(anchor: Any, title: str, text: str) -> None:
        title = title.replace("islands_glm.", "ig.")
        found.append(
            {"url": f"{address}#{anchor}", "page": page_title, "title": title, "text": text}
        )

    # Backwards, so that each passage is read before it is cut out of the one around it.
    for term in reversed(page.select(DEFINITIONS)):
        title = str(term["id"]) if "py" in term.get_attribute_list("class") else _words(term)
        meaning = term.find_next_sibling("dd")
        assert meaning is not None
        for member in meaning.select("dl.py"):  # a class's members have been added already
            member.extract()
        add(term["id"], title, _words(meaning))
    for part in page.select("dl.py, dl.glossary"):
        part.extract()
    for selector, heading in ((EXERCISES, ".admonition-title"), (SECTIONS, "h1, h2, h3, h4")):
        for part in reversed(page.select(selector)):
            title = _words(part.select(heading)[0].extract())
            add(part["id"], title, _words(part.extract()))
    return found


def _words(part: Tag) -> str:
    return " ".join(part.get_text().split())


def _kept_at(app: Sphinx, name: str) -> Path:
    """A build writes only the pages that changed, so each page's passages are kept."""
    return Path(app.doctreedir) / f"{name}.passages.json"


def _replace_sphinx_search(app: Sphinx) -> None:
    app.builder.search = False  # type: ignore[attr-defined]
    app.config.html_additional_pages["search"] = "search.html"


def _keep_passages(app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any) -> None:
    if tree is not None:
        _kept_at(app, name).write_text(json.dumps(passages(context["body"], f"{name}.html")))


def _write_passages(app: Sphinx, error: Exception | None) -> None:
    if not error:
        pages = (json.loads(_kept_at(app, name).read_text()) for name in sorted(app.env.found_docs))
        everything = json.dumps([passage for page in pages for passage in page])
        # A script, because a page opened from disk may not fetch data.
        (Path(app.outdir) / "searchindex.js").write_text(f"const PASSAGES = {everything};")


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the steps above to Sphinx's events."""
    app.connect("builder-inited", _replace_sphinx_search)
    app.connect("html-page-context", _keep_passages)
    app.connect("build-finished", _write_passages)
    return {"parallel_read_safe": True, "parallel_write_safe": False}

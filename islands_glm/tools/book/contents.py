"""Which pages `_toc.yml` keeps, and what becomes of links to the pages that it drops or moves."""

import re
from collections.abc import Iterator
from os.path import normpath
from pathlib import Path
from typing import Any

import yaml

from islands_glm.exercises.catalogue import chapter_of
from islands_glm.exercises.citations import plain_citations
from islands_glm.tools.book.plain import LINK, ROLE


def list_pages(book: Path) -> list[Path]:
    """Return the source files that the book's `_toc.yml` names, in reading order."""
    try:
        toc = yaml.safe_load((book / "_toc.yml").read_text("utf-8-sig"))
    except yaml.YAMLError as error:
        raise ValueError(f"_toc.yml is not valid YAML: {error}") from None
    pages = [(book / name).with_suffix(".md") for name in _names_in(toc)]
    for page in pages:
        name = page.relative_to(book).as_posix()
        if not page.is_file():
            raise ValueError(f"_toc.yml lists {name}, but there is no such file.")
        if pages.count(page) > 1:
            raise ValueError(f"_toc.yml lists {name} twice. Keep one.")
    return pages


def _names_in(entry: Any) -> Iterator[str]:
    if isinstance(entry, dict):
        if "glob" in entry:
            raise ValueError("_toc.yml has a glob. Give each page a `file` line of its own.")
        yield from (entry[key] for key in ("root", "file") if key in entry)
        entry = list(entry.values())
    if isinstance(entry, list):
        for inner in entry:
            yield from _names_in(inner)


def number_of(page: Path) -> int | None:
    """A chapter's number comes from its file's name, since prose and assignments quote it."""
    chapter = chapter_of(page)
    return chapter if isinstance(chapter, int) else None


def title_of(page: Path) -> str:
    return re.findall(r"(?m)^# (.+)", page.read_text("utf-8-sig"))[0]


def fit_links(text: str, source: Path, pages: list[Path]) -> str:
    """Turn links to dropped pages into plain words, and name a "next chapter" that is not next."""
    following = next(filter(number_of, pages[pages.index(source) + 1 :]), None)

    def link(match: re.Match[str]) -> str:
        target = Path(normpath(source.parent / f"{match['page']}.md"))
        if not target.is_file():  # within the page, or broken, which Sphinx reports
            return match[0]
        words = match["text"]
        if words == "next chapter" and target != following:
            words = f"chapter “{title_of(target)}”"
        if target not in pages:
            return words or title_of(target)
        return f"[{words}]({match['page']}.md{match['anchor'] or ''})"

    names = {page.stem for page in pages}
    if "glossary" not in names:
        text = ROLE.sub(lambda role: role["text"] if role["name"] == "term" else role[0], text)
    if "bibliography" not in names:
        text = plain_citations(text)
    return LINK.sub(link, text)

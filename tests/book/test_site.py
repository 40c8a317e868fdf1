"""What the whole built book holds, checked without a browser."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from islands_glm import paths
from islands_glm.exercises.catalogue import chapter_of
from islands_glm.tools.book.contents import list_pages
from islands_glm.tools.book.execution import read_pages
from islands_glm.tools.book.pages import code_of
from islands_glm.tools.book.store import work_folder

SOURCES = list_pages(paths.BOOK)
CHAPTERS = [source.stem for source in SOURCES if chapter_of(source)]


@cache
def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


@cache
def anchors(file):
    return {tag["id"] for tag in parsed(file).find_all(id=True)}


def pages_of(site):
    return [*site.glob("*.html"), *site.glob("chapters/*.html"), *site.glob("slides/*.html")]


def test_every_page_is_in_the_contents():
    assert set(paths.CHAPTERS.glob("*.md")) <= set(SOURCES)


def test_no_page_runs_code_whose_changes_would_not_rerun_it(site):
    """See NOT_RUN_BY_PAGES in store.py."""
    for source, page in read_pages(SOURCES, work_folder(paths.BOOK)).items():
        code = "\n".join(cell.source for cell in code_of(page))
        assert not re.search(r"classroom|tools\.book|islands_glm\.cli|islands-glm", code), source


def test_no_link_or_anchor_is_broken_or_tied_to_the_servers_root(site):
    broken = []
    for file in pages_of(site):
        for tag in parsed(file).select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src", ""))
            if link.scheme:
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            found = target.is_relative_to(site) and target.is_file()
            if not found or (link.fragment and unquote(link.fragment) not in anchors(target)):
                broken.append(f"{file.name}: {link.geturl()}")
    assert not broken


def test_sources_are_not_published(site):
    assert not [*site.glob("_sources/**/*"), *site.rglob("*.md")]


def test_pictures_have_alt_text_of_their_own(site):
    # With no alt text, Sphinx uses the file's name.
    lacking = [
        f"{file.name}: {image['src']}"
        for file in pages_of(site)
        for image in parsed(file).select("article img")
        if len(image.get("alt", "").split()) < 3
    ]
    assert not lacking


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_its_number_and_a_clean_notebook(site, name):
    page = parsed(site / "chapters" / f"{name}.html")
    numbers = [int(number.text) for number in page.select("article .section-number")]
    assert numbers == ([] if name.startswith("primer") else [int(name[:2])])
    for code in page.select("article pre"):  # an f-string may hold {term}
        code.decompose()
    assert not re.search(r"\{(eval|term)\}", page.article.text)

    notebook = nbformat.read(site / "chapters" / page.select_one("a[download]")["href"], 4)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.search(r"(?m)(```|:::)\{|\{\w+\}`|^:class:|\]\([\w/-]+\.md", prose)
    assert "widget-view" not in str([cell.get("outputs") for cell in notebook.cells])

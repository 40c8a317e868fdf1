"""An instructor's own edition: without solutions, or with chapters dropped or moved."""

import re

import pytest
from bs4 import BeautifulSoup
from sweeps import sweep

from islands_glm.exercises import catalogue, chapter_cells
from islands_glm.exercises.versions import make_version
from islands_glm.tools.book.contents import list_pages

CHAPTER = """\
# {title}

```{{admonition}} After this chapter you can
:class: objectives
- Count.
```

A {{term}}`tally`, as in [chapter 1](01-one.md#idea) and the [next chapter](03-three.md).

## Idea

```{{code-cell}} ipython3
6 * 7
```
"""
EXERCISES = """\
# Exercises

## Quick question

Which is a count?

- [x] Eggs
  > SECRET feedback
- [ ] Metres
  > SECRET too

## Double it

```yaml
id: {number}-double
difficulty: easy
```

Double `n`.

### Data

```python
n = int(rng.integers(100, 900))
```

### Number `doubled`

Twice the number.

- mistake `n + 2`: SECRET mistake

### Written

Say why.

- 1 point: SECRET rubric

### Hint

Add it to itself.

### Solution

```python
doubled = 2 * n  # SECRET code
```

SECRET prose
"""
TITLES = {"01-one": "One", "02-two": "Two", "03-three": "Three"}


@pytest.fixture
def course(book):
    chapters = book.root / "chapters"
    (chapters / "exercises").mkdir()
    for number, (name, title) in enumerate(TITLES.items(), start=1):
        (chapters / f"{name}.md").write_text(CHAPTER.format(title=title))
        (chapters / "exercises" / f"{name}.md").write_text(EXERCISES.format(number=number))
    (chapters / "glossary.md").write_text("# Words\n\n```{glossary}\ntally\n  A count.\n```\n")
    (book.root / "index.md").write_text("# Title\n\nStart with [](chapters/01-one.md).\n")
    return book


def set_contents(book, *names, options=""):
    files = "".join(f"      - file: chapters/{name}\n" for name in names)
    toc = f"format: jb-book\nroot: index\nparts:\n  - caption: All\n{options}    chapters:\n{files}"
    (book.root / "_toc.yml").write_text(toc)


def files_with(folder, words):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix() for file in files if words in file.read_bytes()}


def test_no_solution_or_key_survives_from_a_full_build(course, tmp_path):
    set_contents(course, "02-two", "glossary")
    out = tmp_path / "site"
    course.build("--out", out)
    pages = {"chapters/02-two.html", "notebooks/02-two.ipynb", "slides/02-two.html"}
    assert files_with(out, b"SECRET") >= pages

    course.build("--out", out, "--without-solutions")
    for site in (out, course.root / "_build/html"):
        assert files_with(site, b"SECRET") == set()
        assert files_with(site, b"Which is a count?") >= pages
        assert files_with(site, b"Twice the number.") >= pages - {"slides/02-two.html"}
    assert "ig-key" not in course.built("chapters/02-two.html")
    assert course.run("notebooks", tmp_path / "own", "--without-solutions").returncode == 0
    assert files_with(tmp_path / "own", b"Twice") - files_with(tmp_path / "own", b"SECRET")


@pytest.mark.parametrize(
    "chapter", sweep(catalogue.all_chapters(), quick=lambda number: number == 4)
)
def test_the_books_own_exercises_give_nothing_away(chapter):
    sheet = catalogue.chapter_sheet(chapter)
    secrets = [option.why for question in sheet.quick_questions for option in question.options]
    for version in map(make_version, sheet.exercises):
        secrets += [block.text for block in version.solution]
        secrets += [text for asked in version.exercise.questions for _, text in asked.rubric]
        for key in version.keys.values():
            secrets += [why for _, why in [*key.mistakes, *key.options.values()]]
    for target in ("book", "notebook"):
        page = "\n".join(cell.source for cell in chapter_cells(chapter, target, solutions=False))
        assert all(exercise.id in page for exercise in sheet.exercises)
        assert [text for text in secrets if len(text) > 30 and text in page] == []
        assert not re.search(r"ig-key|ig-right|\*\*Answers|✓", page)


@pytest.mark.exhaustive
@pytest.mark.parametrize("options", ["", "    numbered: 1\n"], ids=["plain", "numbered"])
def test_chapters_keep_their_numbers_when_moved_or_dropped(course, options):
    set_contents(course, *TITLES, "glossary", options=options)
    course.build()
    assert ">next chapter<" in course.built("chapters/02-two.html")

    set_contents(course, "03-three", "02-two", options=options)
    course.build()
    for number, name in [(3, "03-three"), (2, "02-two")]:
        page = BeautifulSoup(course.built(f"chapters/{name}.html"), "html.parser")
        assert page.select_one("h1 .section-number").text.strip() == str(number)
        assert page.select_one(".exercise .caption-number").text.strip() == f"Exercise {number}.1"
        assert f"Exercise {number}.1" in course.built(f"notebooks/{name}.ipynb")
        assert [link.text.strip() for link in page.select("nav.bd-links a")][-2:] == [
            "3 Three",
            "2 Two",
        ]
        assert "A tally, as in chapter 1 and the chapter “Three”." in page.article.text
    assert "Start with One." in course.built("index.html")
    site = course.root / "_build/html"
    assert not [*site.rglob("01-one*"), *files_with(site, b"01-one")]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("file: chapters/none", "lists chapters/none.md, but there is no such file"),
        ("file: index.md", "lists index.md twice"),
        ("glob: chapters/*", "has a glob"),
        ("file: [", "not valid YAML"),
    ],
)
def test_a_slip_in_the_contents_is_named(tmp_path, entry, cause):
    (tmp_path / "index.md").touch()
    (tmp_path / "_toc.yml").write_text(f"format: jb-book\nroot: index\nchapters:\n  - {entry}\n")
    with pytest.raises(ValueError, match=cause):
        list_pages(tmp_path)

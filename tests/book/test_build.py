"""The build, run as a user runs it, on a small book."""

import json
import re

import nbformat
import pytest

JUPYTER_BOOK = ("-c", "from jupyter_book.cli.main import main; main()")


def pages_run(messages):
    return set(re.findall(r"\] (\w+)\.md", messages))


def test_only_what_changed_is_run_again_and_nothing_stays_stale(book):
    assert pages_run(book.build()) == {"first", "second"}
    assert "There were 196 deaths" in book.built("chapters/first.html")
    assert "a&lt;b" in book.built("chapters/second.html")
    assert "colab" not in book.built("chapters/first.html").lower()
    assert "Report an error" not in book.built("chapters/first.html")

    book.edit("chapters/second.md", "6 * 7", "6 * 8")
    book.edit("chapters/first.md", "There were", "We found")
    assert pages_run(book.build()) == {"second"}
    assert "It is 48" in book.built("chapters/second.html")
    assert "It is 48" in book.built("notebooks/second.ipynb")
    assert "We found 196" in book.built("chapters/first.html")

    book.edit("islands_glm/tools/classroom/grading.py", "\nfrom ", "\nfrom  ")
    assert pages_run(book.build()) == set()

    last_row = (book.root / "data/prussian.csv").read_text().splitlines()[-1]
    book.edit("data/prussian.csv", last_row, "1000" + last_row[last_row.index(",") :])
    book.build()
    assert re.search(r"We found 119\d", book.built("chapters/first.html"))

    book.edit("islands_glm/palette.py", "#0072b2", "#123456")
    book.build()
    assert "drawn in #123456" in book.built("chapters/first.html")


@pytest.mark.exhaustive
def test_an_edit_rewrites_one_page_unless_the_others_show_it(book):
    def written():
        return (book.root / "_build/html/chapters/second.html").stat().st_mtime_ns

    book.edit("chapters/second.md", "# Second", "# Second\n\nSee [](first.md#deaths).")
    book.build()
    before = written()
    book.edit("chapters/first.md", "## Deaths", "Of cavalrymen.\n\n## Deaths")
    book.build()
    assert "Of cavalrymen" in book.built("chapters/first.html")
    assert "cavalrymen" in book.built("searchindex.js")
    assert written() == before

    book.edit("chapters/first.md", "## Deaths", "## DEATHS")
    book.build()
    assert "DEATHS" in book.built("chapters/second.html")
    book.edit("chapters/first.md", "# First", "# Renamed")
    book.build()
    assert "Renamed" in book.built("chapters/second.html")


@pytest.mark.exhaustive
def test_a_warning_fails_every_build_until_it_is_mended(book):
    book.build()
    # The link that breaks is on a page that has not itself changed.
    book.edit("chapters/first.md", "## Deaths", "## Kicks")
    for result in (book.run("build"), book.run("build", ".", program=JUPYTER_BOOK)):
        assert result.returncode != 0
        assert "deaths" in result.stdout
    book.edit("index.md", "#deaths", "#kicks")
    book.edit("chapters/second.md", "# Second", "# Second\n\n#### Skips two levels")
    for _ in range(2):
        assert book.run("build").returncode != 0
    book.edit("chapters/second.md", "####", "##")
    assert book.run("build", ".", program=JUPYTER_BOOK).returncode == 0
    assert "It is 42" in book.built("chapters/second.html")


@pytest.mark.exhaustive
def test_a_failing_cell_fails_every_build(book):
    book.edit("chapters/second.md", "6 * 7", "6 / 0")
    for result in (book.run("build"), book.run("build", ".", program=JUPYTER_BOOK)):
        assert result.returncode != 0
        assert "second.md" in result.stdout
        assert "ZeroDivisionError" in result.stdout


def test_one_setting_turns_on_launching_and_error_reports(book, tmp_path):
    setting = "repository: {url: https://github.com/owner/course.git}\nexecute:"
    book.edit("_config.yml", "execute:", setting)
    book.build("--out", tmp_path / "site")
    page = (tmp_path / "site/chapters/first.html").read_text("utf-8")
    for address in (
        "https://colab.research.google.com/github/owner/course/blob/notebooks/first.ipynb",
        "https://mybinder.org/v2/gh/owner/course/notebooks?urlpath=lab%2Ftree%2Ffirst.ipynb",
        "/hub/user-redirect/git-pull?repo=https%3A%2F%2Fgithub.com%2Fowner%2Fcourse",
        "https://github.com/owner/course/issues/new?",
    ):
        assert address in page
    archive = "https://github.com/owner/course/archive/main.zip"
    assert archive in nbformat.reads(book.built("notebooks/first.ipynb"), 4).cells[0].source
    assert archive in book.built("notebooks/requirements.txt")


def test_notebooks_use_this_python_and_keep_a_readers_edits(book, tmp_path):
    kernel = tmp_path / "jupyter" / "kernels" / "python3"
    kernel.mkdir(parents=True)
    broken = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(broken))
    folder = tmp_path / "mine"
    result = book.run("notebooks", folder, JUPYTER_PATH=str(tmp_path / "jupyter"))
    assert result.returncode == 0, result.stdout

    _, code, box = nbformat.read(folder / "second.ipynb", 4).cells
    assert code.source == "answer = 6 * 7"
    assert code.metadata.jupyter.source_hidden
    assert "It is 42, unlike [the first](first.ipynb)." in box.source

    (folder / "first.ipynb").write_text("my work")
    (folder / "second.ipynb").unlink()
    assert "Kept your own first.ipynb" in book.run("notebooks", folder).stdout
    assert (folder / "first.ipynb").read_text() == "my work"
    assert (folder / "second.ipynb").exists()


def test_preview_builds_one_page_whose_links_lead_nowhere_yet(book):
    book.edit("chapters/second.md", "first.md", "unwritten.md")
    result = book.run("preview", "chapters/second.md")
    assert result.returncode == 0, result.stdout
    assert pages_run(result.stdout) == {"second"}
    assert "It is 42" in (book.root / "_build/preview/second.txt").read_text("utf-8")
    assert (book.root / "_build/preview/html/chapters/second.html").exists()

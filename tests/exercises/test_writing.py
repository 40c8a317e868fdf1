"""Whatever a student wrote reaches the marker, under its own question."""

import json
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from students import run

from islands_glm.exercises import catalogue
from islands_glm.tools.classroom.folder import Assignment, Student
from islands_glm.tools.classroom.handouts import student_files
from islands_glm.tools.classroom.submissions import read_notebook
from islands_glm.tools.classroom.writing import find_writing

FIRST, SECOND = "4-write-it-up", "6-ships"
STORED = Path(__file__).with_name("version-1-written")
# Each exercise has five cells, after the notebook's own two.
STATEMENT, DATA, WORK, ANSWER, WRITTEN = range(7, 12)
WORDS = "Type B sails most"


def made(exercises):
    files = student_files(
        exercises,
        Assignment(None, "hw #1", False, [], []),
        "secret",
        Student("007", "A B", file="007"),
    )
    return files["handouts/007.ipynb"], files["keys/007.json"], "hw #1"


@cache
def source(release):
    if release == "stored":
        handout, keys = STORED / "hw/handouts/007.ipynb.json", STORED / "hw/keys/007.json"
        return handout.read_text("utf-8"), keys.read_text("utf-8"), "hw"
    return made(catalogue.select([], [FIRST, SECOND], []))


class Paper:
    def __init__(self, handout, keys, title):
        self.cells = json.loads(handout)["cells"]
        self.given, self.title = json.loads(keys)["given"], title

    def add(self, place, text, kind="markdown"):
        self.cells.insert(place, {"cell_type": kind, "metadata": {}, "source": text})

    def edit(self, place, old, new):
        assert old in self.cells[place]["source"]
        self.cells[place]["source"] = self.cells[place]["source"].replace(old, new, 1)

    def writings(self):
        cells = read_notebook(json.dumps({"cells": self.cells}).encode()).cells
        return find_writing(cells, self.given, list(self.given), self.title)

    def words(self):
        return [writing.words for writing in self.writings().values()]


@pytest.fixture(params=["stored", "new"])
def paper(request):
    return Paper(*source(request.param))


def test_an_untouched_handout_holds_no_writing(paper):
    paper.edit(ANSWER, "...", 'np.exp(fit.params["type[T.B]"])')
    assert paper.words() == ["", ""]


@pytest.mark.exhaustive
def test_nor_does_that_of_any_exercise_in_the_book():
    paper = Paper(*made(catalogue.select(catalogue.all_chapters(), [], [])))
    assert not any(paper.words())


@pytest.mark.parametrize("place", range(STATEMENT, WRITTEN + 1))
@pytest.mark.parametrize("form", ["# {}", 'print("{}")', '"""\n{}\n"""', "{}", "    {}"])
def test_words_in_any_cell_of_the_exercise(paper, place, form):
    before = paper.cells[place]["source"]
    line, _, rest = before.partition("\n")
    typed = form.format(WORDS)
    for after in (f"{before}\n{typed}", f"{line}\n{typed}\n{rest}", f"{line} # {WORDS}\n{rest}"):
        paper.cells[place]["source"] = after
        first, second = paper.words()
        assert first == "" and WORDS in second


@pytest.mark.parametrize("kind", ["markdown", "code", "raw"])
@pytest.mark.parametrize("place", range(DATA, WRITTEN + 2))
def test_words_in_a_new_cell(paper, kind, place):
    paper.add(place, WORDS, kind)
    first, second = paper.words()
    assert first == "" and WORDS in second


@pytest.mark.parametrize(
    ("old", "new"),
    [("# a number", f"# {WORDS}"), ("...", f'"{WORDS}"'), ("\n)", f'\n    written="{WORDS}",\n)')],
)
def test_words_within_the_answer_call(paper, old, new):
    paper.edit(ANSWER, old, new)
    assert WORDS in paper.words()[1]


def test_a_comment_is_shown_beside_a_text(paper):
    paper.cells[WRITTEN]["source"] = "See above."
    paper.cells[WORK]["source"] += f"\n# {WORDS}"
    assert "See above." in paper.words()[1] and WORDS in paper.words()[1]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda p: p.edit(STATEMENT, "## Exercise 2", "## My exercise two"),
        lambda p: p.edit(STATEMENT, "## Exercise", "Exercise"),
        lambda p: p.edit(STATEMENT, "ships\n\n`6-ships` · hard", "boats"),
        lambda p: p.cells[STATEMENT].update(cell_type="code"),
        lambda p: p.cells[STATEMENT].update(source=""),
        lambda p: p.cells.pop(STATEMENT),
    ],
)
@pytest.mark.parametrize("has_tags", [True, False])
def test_a_spoilt_heading_moves_nothing(paper, spoil, has_tags):
    paper.cells[WRITTEN - 5]["source"] = "My first."
    paper.add(WORK, WORDS)
    spoil(paper)
    for cell in paper.cells * (not has_tags):
        cell["metadata"] = {}
    first, second = paper.writings().values()
    assert first.text + "".join(first.doubtful) == "My first." and WORDS in second.text


def test_merged_cells_are_parted_at_the_heading(paper):
    below = paper.cells.pop(STATEMENT)["source"]
    paper.cells[WRITTEN - 5]["source"] = f"My first.\n\n{below}"
    paper.add(len(paper.cells), WORDS)
    assert paper.words() == ["My first.", WORDS]


def test_what_has_two_readings_is_shown_under_both(paper):
    paper.cells.append(paper.cells[WRITTEN - 5] | {"source": WORDS})
    assert paper.words() == [f"[Perhaps for another exercise] {WORDS}"] * 2


def test_words_above_the_first_exercise_are_shown(paper):
    paper.cells[0]["source"] += f"\n{WORDS}"
    assert paper.words() == [f"[Elsewhere in the notebook] {WORDS}"] * 2


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.permutations(range(12)), st.integers(6, 12), st.integers(0, 12), st.booleans())
def test_no_shuffling_or_deleting_hides_words(order, left, place, is_code):
    paper = Paper(*source("stored"))
    paper.cells = [paper.cells[number] for number in order[:left]]
    paper.add(place, WORDS, "code" if is_code else "markdown")
    assert any(WORDS in words for words in paper.words())


def test_printed_words_await_a_mark_and_a_blank_is_named(course):
    notebook = run(course.handout("007"))
    output = {"output_type": "stream", "name": "stdout", "text": ["It is <b>42\n"]}
    notebook["cells"][-3] |= {"source": 'print(f"It is <b>{x}")', "outputs": [output]}
    course.hand_in("007.ipynb", notebook)
    course.hand_in("008.ipynb", run(course.handout("008")))
    course.hand_in("008.pdf", "an essay")
    rows = course.grade()
    assert rows["007"]["status"] == "awaiting marks" and "&lt;b&gt;42" in course.page(
        "written.html"
    )
    assert (
        "Nothing was written for essay" in rows["008"]["note"] and "008.pdf" in rows["008"]["note"]
    )

"""What the marker sees, the marks that they save, and changes to what a question is worth."""

import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from students import run

from islands_glm.exercises.judging import Key
from islands_glm.exercises.markers import RECORD_TYPE
from islands_glm.tools.classroom.examples import failing_example
from islands_glm.tools.classroom.rendering import render_output, render_text
from islands_glm.tools.classroom.submissions import Cell, Output

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501
FUNCTION = """
## Squares

```yaml
id: squares
difficulty: easy
```

### Function `square(x)`

Square each element.

- probes `[([0, 2],), ([2, 3, 4],)]`

### Hint

Multiply.

### Solution

```python
def square(x):
    return x * x
```
"""


def soup(page):
    return BeautifulSoup(page, "html.parser")


def outcome(row):
    return row["status"], row["score"], row["max_score"]


def keep_only(notebook, *kinds):
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
        lines = soup(output["data"]["text/html"]).find_all("div")
        plain = "\n".join(re.sub(r"^(. \w+)", r"\1:", line.text) for line in lines)
        data = output["data"] | {"text/plain": plain}
        output["data"] = {kind: data[kind] for kind in kinds}
    assert RECORD_TYPE not in json.dumps(notebook)
    return notebook


@pytest.fixture
def doubled(new_course):
    """A notebook whose function doubles where it should square."""
    (new_course.home / "own.md").write_text(FUNCTION)
    new_course.assign("id\n007\n", "--private", str(new_course.home / "own.md"))
    notebook = new_course.handout("007")
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("return ...", "return 2 * x")
    return run(notebook)


def test_the_whole_work_is_shown_in_order(course):
    notebook = run(course.handout("007", written=r"So $\frac{a}{b}$ ![it](attachment:a%20b.png)"))
    notebook["cells"][-1]["attachments"] = {"a b.png": {"image/png": PNG}}
    shown = [{"image/png": PNG + "\n"}, {"text/html": "<table><tr><td>42</td></tr></table>"}]
    # The cell is as it was handed out, but its outputs are the student's.
    notebook["cells"][-3]["outputs"] = [{"output_type": "display_data", "data": d} for d in shown]
    course.hand_in("007.ipynb", notebook)
    course.grade()
    work = soup(course.page("written.html")).select_one(".work")
    assert [tag.name for tag in work.select("img, td, mfrac")] == ["img", "td", "mfrac", "img"]
    assert {image["src"] for image in work.select("img")} == {f"data:image/png;base64,{PNG}"}


@pytest.mark.parametrize(
    "markup",
    [
        "<script>alert(1)</script><img src=x onerror=alert(1)>",
        '</div></section><input name="points" value="3"><style>*{display:none}</style>',
        '<a href="javascript:alert(1)">a</a> [b](javascript:alert(1)) <iframe src="a.html">',
        '![c](https://example.org/c.png) <img src="//example.org/c.png"><svg onload=alert(1)>',
        r"$\text{<script>alert(1)</script>}\href{javascript:alert(1)}{x}\style{color:red}{y}$",
        '![a" onerror="alert(1)](data:image/png;base64,AAAA) $\\frac{$ \ud800',
    ],
)
def test_nothing_of_a_student_s_can_run_or_fetch(markup):
    kinds = ("text/html", "text/markdown", "text/latex", "text/plain", "image/png", "image/svg+xml")
    for page in [render_text(Cell(markup)), *(render_output(Output(k, markup)) for k in kinds)]:
        assert page.count("<div") == page.count("</div") and "</section" not in page
        for tag in soup(page).find_all():
            assert tag.name not in ("script", "style", "input", "a", "iframe", "svg")
            assert set(tag.attrs) <= {"class", "src", "alt", "display", "stretchy"}
            assert tag.get("src", "data:image/").startswith("data:image/")


def test_text_and_maths_lose_no_words():
    page = soup(render_text(Cell(r"If a<b and <i>c</i>, $x<y \text{ as p<q}$ and $\frac{$.")))
    assert " ".join(page.text.split()) == r"If a<b and <i>c</i>, x<y as p<q and $\frac{$."


def test_a_saved_mark_replaces_only_those_that_the_marker_saw(course, capsys):
    course.hand_in("007.ipynb", course.solved("007"))
    course.grade()
    ref = course.rows(course.hw / "marks.csv")[0]["ref"]

    def saved(points, replaces, time):
        path = course.home / "download.csv"
        path.write_text(
            "student_id,question,points,comment,ref,replaces,saved\n"
            f"007,essay.written,{points},'-1 for units,{ref},{replaces},2027-01-0{time}\n"
        )
        return "--marks", str(path)

    assert course.grade(*saved(2, "", 1))["007"]["score"] == "6"
    assert course.grade(*saved(3, "2", 2))["007"]["score"] == "7"
    assert course.try_grading(*saved(1, "", 3)) == 2  # a second marker, who saw neither
    assert "another row gives this answer 3" in capsys.readouterr().err
    assert course.grade(*saved(2, "2 3", 4))["007"]["score"] == "6"
    assert course.grade()["007"]["score"] == "6"
    assert "</span> -1 for units" in course.page("feedback/007.html")


def test_a_new_plot_is_put_to_the_marker_again(course):
    notebook = course.solved("007")
    course.hand_in("007.ipynb", notebook)
    course.grade()
    notebook["cells"][-2]["outputs"].append({"data": {"image/png": PNG}})
    course.hand_in("007.ipynb", notebook)
    course.grade()
    assert len(course.rows(course.hw / "marks-2.csv")) == 1


def test_a_question_can_be_dropped_reweighted_and_restored(course, capsys):
    course.hand_in("007.ipynb", course.solved("007"))
    assert outcome(course.grade("--drop", "essay")["007"]) == ("graded", "3", "3")
    assert "Dropped" in course.page("feedback/007.html")
    assert outcome(course.grade("--points", "totals.mean=5")["007"]) == ("graded", "6", "6")
    assert outcome(course.grade()["008"]) == ("missing", "", "6")
    (course.hw / "marks.csv").write_text("student_id,question,points,ref\n7,essay.written,2,\n")
    row = course.grade("--points", "essay.written=6", "totals.mean=2")["007"]
    assert outcome(row) == ("graded", "7", "9") and row["essay.written"] == "4"
    before = course.contents()
    for options in (["--drop", "mean"], ["--points", "essay.area"], ["--drop", "essay", "totals"]):
        assert course.try_grading(*options) == 2
    assert course.contents() == before and "totals.mean" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
def test_a_receipt_counts_when_an_editor_drops_the_record(course, kind):
    course.hand_in("007.ipynb", keep_only(course.solved("007"), kind))
    course.hand_in("008.ipynb", keep_only(course.solved("007"), kind))
    assert [outcome(row) for row in course.grade().values()] == [
        ("awaiting marks", "4", "4"),
        ("someone else's", "", "4"),
    ]


def test_a_stored_notebook_is_graded_from_its_receipts(new_course):
    stored = Path(__file__).with_name("version-1")
    new_course.hw = new_course.home / "hw"
    for path in (path for path in stored.rglob("*") if path.is_file()):
        copy = new_course.home / path.relative_to(stored)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes().replace(RECORD_TYPE.encode(), b"dropped"))
    assert outcome(new_course.grade()["007"]) == ("awaiting marks", "3", "4")


def test_a_function_that_left_no_values_is_not_scored_zero(new_course, doubled):
    new_course.hand_in("007.ipynb", keep_only(doubled, "text/plain"))
    row = new_course.grade()["007"]
    assert (row["status"], row["squares.square"]) == ("awaiting marks", "to mark")


@pytest.mark.parametrize("is_stored", [False, True])
def test_feedback_shows_where_a_function_goes_wrong(new_course, doubled, is_stored):
    if is_stored:  # release 0.1 left the probes out of the keys
        keys = json.loads((new_course.hw / "keys/007.json").read_bytes())
        del keys["questions"]["squares.square"]["probes"]
        (new_course.hw / "keys/007.json").write_text(json.dumps(keys))
    new_course.hand_in("007.ipynb", doubled)
    new_course.grade()
    said = " ".join(soup(new_course.page("feedback/007.html")).text.split())
    assert "square(np.array([2, 3, 4])) Yours gave: 4, 6, 8 It should give: 4, 9, 16" in said


def test_an_example_of_a_function_with_one_value():
    key = Key("function", "", right=[[1.0, 2.0]])
    example = failing_example("f", key, [[0.5, [1, 2]], [1.5, [3, 4]]], [1.0, None])
    assert example == ("f(1.5, np.array([3, 4]))", "NaN or infinity", "2")

"""The source format, the drawing of data, and the faults that --check must catch."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import islands_glm as ig
from islands_glm.cli import main
from islands_glm.exercises.literals import literal
from islands_glm.exercises.source import parse
from islands_glm.exercises.versions import load, make_version, own_rows
from islands_glm.tools.classroom.validation import try_exercise

SOLUTION = "mean = counts.sum() / len(counts)"


def first_exercise(text, old="", new=""):
    assert old in text
    return parse(text.replace(old, new, 1), "mine.md").exercises[0]


def test_the_manual_s_example_passes(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/exercises.md").read_text("utf-8")
    (tmp_path / "mine.md").write_text(
        re.search(r"````markdown\n(.*?)````", manual, re.S)[1], "utf-8"
    )
    assert main(["exercises", "--check", "--students=5", f"--private={tmp_path / 'mine.md'}"]) == 0


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("id: totals", "id: ../Totals", "small letters"),
        ("difficulty: easy", "difficulty: trivial", "easy, medium, hard"),
        ("### Hint", "### Hints", "'### Hints' is not a section"),
        ("Add and divide.", "", "add a '### Hint'"),
        ("- points `2`", "- pionts `2`", "cannot read '- pionts"),
        (": That is the `sum`.", "", "needs a message"),
        ("  > They were counted.\n", "", "indented '> why'"),
        ("Choice `kind`", "Choice `mean`", "a name of its own"),
    ],
)
def test_a_slip_in_the_source_is_located(sample_text, old, new, complaint):
    with pytest.raises(ValueError, match=r"mine\.md, under '## Totals' \(line 1\)") as error:
        first_exercise(sample_text, old, new)
    assert complaint in str(error.value)


def test_a_comment_in_code_is_not_a_heading(sample_text):
    exercise = first_exercise(sample_text, SOLUTION, f"## the mean\n{SOLUTION}")
    assert exercise.solution[0].text.endswith(SOLUTION)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("`counts.sum()`", "`counts.mean()`", "too near the right `mean`"),
        ("- points `2`", "- mistake `sum(counts)`: The same again.", "too near another"),
        (SOLUTION, "average = 1", "NameError: name 'mean'"),
        (SOLUTION, "mean = _hidden", "NameError: name '_hidden'"),
        (SOLUTION, "mean = 1.5", "the same for everyone"),
        (SOLUTION, "mean = np.random.default_rng().normal()", "not seeded"),
        ("rng.integers", "np.random.default_rng().integers", "not repeatable"),
        (SOLUTION, f"{SOLUTION}\nnp.log(0)", "RuntimeWarning: divide by zero"),
        ("- [x]", "- [ ]", "0 right options"),
        ("_hidden = 987654321", "model = object()", "underscore"),
        ("Their mean.", "Their $\\mu$.", "no TeX"),
        ("Add and divide.", "See {term}`mean`.", "cannot show"),
        ("### Hint", "### Start\n```python\n1 / 0\n```\n### Hint", "untouched handout stops"),
    ],
)
def test_the_check_catches(sample_text, old, new, fault):
    assert fault in " ".join(try_exercise(first_exercise(sample_text, old, new), 5).faults)


def test_data_depend_on_the_secret_and_the_student_alone(sample_text):
    exercise = first_exercise(sample_text)
    pairs = [("s", "1"), ("s", "1"), ("s", "01"), ("t", "1")]
    data = [make_version(exercise, *pair).data["counts"] for pair in pairs]
    assert data[0] == data[1] and len(set(data)) == 3


def test_data_are_redrawn_until_a_mistake_stands_apart(sample_text):
    exercise = first_exercise(sample_text, "`counts.sum()`", "`mean * (1 + counts[0] % 2)`")
    versions = [make_version(exercise, "s", str(student)) for student in range(20)]
    assert all(load(version.data)["counts"][0] % 2 for version in versions)
    assert any(version.rejected for version in versions)


def test_an_aside_is_shown_and_checked_but_not_run_for_keys(sample_text):
    exercise = first_exercise(sample_text, SOLUTION, f"{SOLUTION}\n```\n```python aside\n1 / 0")
    assert make_version(exercise).solution[1].text == "1 / 0"
    assert "ZeroDivisionError" in try_exercise(exercise, 5).faults[0]


def test_a_fit_on_a_boundary_is_redrawn(sample_text):
    fit = "fit = ig.fit('y ~ g', pd.DataFrame({'y': [counts[0] % 2, 0, 3, 4], 'g': list('aabb')}))"
    exercise = first_exercise(sample_text, SOLUTION, f"{SOLUTION}\n{fit}")
    assert all(load(make_version(exercise, "s", s).data)["counts"][0] % 2 for s in "abcdefgh")


@pytest.mark.parametrize("name", ["NMES1988", "grouseticks", "fishing"])
def test_a_table_survives_being_written_out(name):
    table = ig.load(name).head(200)
    pd.testing.assert_frame_equal(load({"t": literal(table)})["t"], table, check_exact=True)


def test_awkward_values_survive_too():
    value = {"it's": [0.1 + 0.2, float("inf"), None, True, 'a, "b"\n'], "nested": {"n": 3}}
    assert load({"v": literal(value)})["v"] == value


def test_a_share_of_real_data_keeps_groups_whole():
    owls = ig.load("Owls")
    share = own_rows(np.random.default_rng(0), owls, by="Nest")
    assert share["Nest"].nunique() == 20
    assert len(share) == owls["Nest"].isin(share["Nest"]).sum()
    assert len(own_rows(np.random.default_rng(0), ig.load("NMES1988"))) == 500

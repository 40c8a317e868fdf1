"""What the website shows of an exercise, checked without a browser."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import stats

from islands_glm.exercises import catalogue, downloads, on_page
from islands_glm.exercises.cells import closing_words
from islands_glm.exercises.chapter import number_sets
from islands_glm.exercises.source import parse
from islands_glm.exercises.versions import load, make_version


def version_of(exercise_id):
    return make_version(catalogue.find(exercise_id))


def test_a_functions_trial_calls_run_and_give_the_values_shown():
    version = version_of("1-pmf-by-hand")
    (question,) = version.exercise.questions
    form = BeautifulSoup(on_page.question_form(version, question, 0), "html.parser")
    trials = [item.text.split(" gives ") for item in form.select("ol li")]
    assert len(trials) == len(version.forms[question.name].probes)
    for call, value in trials:
        reference = eval(call, {question.name: stats.poisson.pmf, "np": np})
        assert float(value) == pytest.approx(reference, rel=1e-5)
    assert len(form.select("details li")) == len(question.mistakes)


def test_only_data_that_the_page_shows_in_full_are_drawn_again():
    sets = number_sets(version_of("4-summary-table"))
    assert len({repr(version.keys["interval"].right) for version in sets}) == 5
    assert len(number_sets(version_of("4-rate-ratio"))) == 1


@pytest.mark.parametrize("exercise_id", ["3-two-curves", "6-ships", "12-held-out", "15-tidy-sheet"])
def test_a_csv_holds_what_python_gets(exercise_id):
    version = version_of(exercise_id)
    files = downloads.csv_files(version)
    assert files
    for file, text in files.items():
        given = pd.DataFrame(load(version.data)[file.removesuffix(".csv").rpartition("-")[2]])
        read = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
        assert read.to_numpy().tolist() == given.astype(str).fillna("").to_numpy().tolist()
        assert f'/{file}"' in downloads.links(version, 0)


def test_each_of_the_books_right_answers_names_its_method():
    """Write '- method `Wald`' and '- also `expression`: profile'. See docs/exercises.md."""
    assert not [
        f"{exercise.id}.{question.name}"
        for exercise in catalogue.select(catalogue.all_chapters(), [], [])
        for question in exercise.questions
        if question.also and not (question.method and all(how for _, how in question.also))
    ]


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("- method `squared`\n- also `2 * area`: doubled", ["squared", "doubled"]),
        ("- also `2 * area`", ["the solution's method", "another valid method"]),
    ],
)
def test_the_solution_lists_each_value_with_its_method(sample_text, lines, names):
    text = sample_text.replace("with this side.", f"with this side.\n\n{lines}")
    version = make_version(parse(text, "sample.md").exercises[1])
    listed = re.findall(r"  - ([\d.]+) \((.+)\)", closing_words(version)[0])
    area = float(version.data["side"]) ** 2
    assert [how for _, how in listed] == names
    assert [float(value) for value, _ in listed] == pytest.approx([area, 2 * area], rel=1e-3)

"""The page's verdicts against Python's, for every question in the book."""

import json
from collections import Counter

import pytest
from chromium import open_page
from typed_answers import typed_answers

import islands_glm as ig
from islands_glm import paths
from islands_glm.exercises import answers, catalogue
from islands_glm.exercises.chapter import number_sets
from islands_glm.exercises.comparisons import number_table
from islands_glm.exercises.forms import Form
from islands_glm.exercises.judging import COARSE, Key
from islands_glm.exercises.on_page import answer_key
from islands_glm.exercises.versions import make_version
from islands_glm.exercises.wording import inline_html

SCRIPT = paths.PACKAGE / "tools/book/static/book/marking.js"
# One string each way: Playwright is slow to pass many small values.
MARK = """([key, kind, answers]) => {
    document.body.innerHTML = key;
    const table = JSON.parse(document.body.textContent);
    const mark = table.rules ? marking.markNumbers : marking.markChoice;
    return answers.split("\\n").map(line => {
        const verdict = mark(table, line.split(";"), kind);
        return `${verdict.outcome} ${verdict.html ?? verdict.text}`;
    }).join("\\n");
}"""
FILL_IN = """(form, answers) => answers.map(typed => {
    form.querySelectorAll("input").forEach((box, place) => {
        if (box.type === "text") box.value = typed[place];
        else box.checked = typed.includes(box.value);
    });
    form.requestSubmit();
    return form.querySelector(".ig-verdict").textContent;
})"""


@pytest.fixture(scope="module")
def script(browser):
    page = browser.new_page()
    page.add_script_tag(path=SCRIPT)
    yield page
    page.close()


def marked_questions(version):
    return [q for q in version.exercise.questions if q.kind not in ("function", "written")]


def compare(script, html, key, form):
    """Hold the script to Python over many answers, and return the outcomes."""
    tried = typed_answers(key)
    said = script.evaluate(MARK, [html, key.kind, "\n".join(map(";".join, tried))]).split("\n")
    verdicts = [key.judge(form.read(typed)) for typed in tried]
    assert not [
        (key.ask, typed, line, verdict)
        for typed, line, verdict in zip(tried, said, verdicts, strict=True)
        if line != f"{verdict.outcome} {inline_html(verdict.for_student())}"
    ]
    return verdicts


@pytest.mark.parametrize(
    ("chapters", "sets"),
    [
        pytest.param(range(1, 7), slice(1), id="the first chapters"),
        pytest.param(None, slice(1), marks=pytest.mark.exhaustive, id="the book's numbers"),
        pytest.param(None, slice(1, None), marks=pytest.mark.exhaustive, id="new numbers"),
    ],
)
def test_the_script_agrees_with_python_on_every_question(script, chapters, sets):
    outcomes = Counter()
    for exercise in catalogue.select(chapters or catalogue.all_chapters(), [], []):
        first = make_version(exercise)
        for version in (number_sets(first) if sets.start else [first])[sets]:
            for question in marked_questions(version):
                key, form = version.keys[question.name], version.forms[question.name]
                verdicts = compare(script, answer_key(version, question), key, form)
                outcomes.update(verdict.outcome for verdict in verdicts)
    print(outcomes)
    assert min(outcomes[outcome] for outcome in ("right", "mistake", "wrong")) > 1000


@pytest.mark.parametrize(
    ("right", "mistakes", "absolute"),
    [
        ([[2.53]], [[2.46]], 0),  # 2.5 could be either
        ([[5]], [[7], [7.02], [6.99]], 0),  # the nearest is named
        ([[1.04], [0.996]], [[-1.04]], 0),
        ([[0]], [[3e-30]], 0),
        ([[0.0999]], [[0.5]], 0.1),  # a range that crosses zero
        ([[0.125, 2.675, 0]], [[0.13, 2.72, 0], [0.1301, 2.71, 0]], 0),  # ties in rounding
    ],
)
def test_the_script_agrees_where_values_crowd_together(script, right, mistakes, absolute):
    slips = [(value, f"Slip {value}.") for value in mistakes]
    key = Key("number", "", right, slips, relative=0.005, absolute=absolute)
    verdicts = compare(script, json.dumps(number_table(key)), key, Form("number", len(right[0])))
    assert {"right", "wrong"} <= {verdict.outcome for verdict in verdicts}
    if right == [[2.53]]:
        assert ("wrong", COARSE, ()) in verdicts


READINGS = {
    1.5: ["1.5", "1,5", " +1,50 ", "１．５", "3/2", "15e-1", "1,5E0", "0.15 × 10^1", "1,5000"],
    -0.25: ["-0.25", "−0,25", "–.25", "- 0.25", "-,25", "-0,250", "−2.5×10⁻¹", "-2.5*10**-1"],
    1234.5: ["1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1'234.5", "1234,500"],
    1234567: ["1,234,567", "1.234.567", "1 234 567", "1234567."],
    1.234: ["1.234"],
    0.351: ["35.1%", "35,1 %"],
}
NOT_NUMBERS = ["abc", "1.2.3", "1,2,3", "1, 5", "1 5", "1,23.4", "0x10", "Infinity", "nan", "1e"]
NOT_NUMBERS += ["--1", "10²", "1/0", "1-2", ".", "%", "[1.5]", "1.5 hunts", "1e999", "1 1/2"]


def mark(script, value, typed):
    table = number_table(Key("number", "", [[value]]))
    return script.evaluate("([table, t]) => marking.markNumbers(table, [t])", [table, typed])


def test_numbers_are_read_as_people_type_them(script):
    for value, spellings in READINGS.items():
        assert [t for t in spellings if mark(script, value, t)["outcome"] != "right"] == []
    assert [t for t in NOT_NUMBERS if mark(script, 1, t)["outcome"] != "unreadable"] == []


@pytest.mark.parametrize(
    ("typed", "readings"),
    [("1,234", ["1.234", "1234"]), ("−12,500%", ["-12.500%", "-12500%"])],
)
def test_two_readings_are_asked_about_even_when_one_is_right(script, typed, readings):
    verdict = mark(script, 1.234, typed)
    assert (verdict["outcome"], verdict["choices"]) == ("unreadable", readings)


@pytest.mark.exhaustive
@pytest.mark.parametrize("chapter", catalogue.all_chapters())
def test_every_form_on_the_site_says_what_ig_answer_says(page, site, chapter, monkeypatch):
    shown = []
    monkeypatch.setattr(answers, "display", shown.append)
    open_page(page, site / "chapters" / f"{catalogue.source_files(chapter)[0].stem}.html")
    for exercise in catalogue.chapter_sheet(chapter).exercises:
        version = make_version(exercise)
        for question in marked_questions(version):
            tried = typed_answers(version.keys[question.name])
            tried = tried[:: max(1, len(tried) // 16)]
            expected = []
            for typed in tried:
                ig.answer(exercise.id, **{question.name: typed})
                (line,) = [line for line in shown.pop().lines if line.name == question.name]
                expected.append(f"{answers.SIGNS[line.mood][0]} {line.message.replace('`', '')}")
            form = page.locator(f'[data-question="{exercise.id}.{question.name}"]:visible')
            assert form.evaluate(FILL_IN, tried) == expected

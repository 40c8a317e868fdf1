"""Every exercise in the book, tried on imaginary students."""

import json
import re

import pytest
from sweeps import sweep

import islands_glm as ig
from islands_glm.cli import main
from islands_glm.exercises import catalogue, chapter_cells
from islands_glm.exercises.versions import make_version
from islands_glm.tools.classroom.folder import Assignment, Student
from islands_glm.tools.classroom.handouts import student_files
from islands_glm.tools.classroom.validation import quick_question_faults, try_exercise

SHEETS = {number: catalogue.chapter_sheet(number) for number in catalogue.all_chapters()}
EXERCISES = [exercise for sheet in SHEETS.values() for exercise in sheet.exercises]
each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
# The build solves every exercise, so `make test` need hand out only the first chapters'.
each_exercise_or_the_first = pytest.mark.parametrize(
    "exercise",
    sweep(EXERCISES, quick=lambda exercise: re.match(r"[1-6]-", exercise.id)),
    ids=lambda exercise: exercise.id,
)


def test_the_first_twelve_chapters_have_enough_exercises():
    core = [exercise for number in range(1, 13) for exercise in SHEETS[number].exercises]
    checked = [e for e in core if any(question.kind != "written" for question in e.questions)]
    assert len(core) >= 60 and len(checked) >= 40


@pytest.mark.parametrize("number", SHEETS)
def test_each_chapter_has_findable_ids_and_sound_quick_questions(number):
    exercises, quick_questions = SHEETS[number]
    assert all(catalogue.find(exercise.id) == exercise for exercise in exercises)
    assert all(exercise.id.startswith(f"{number}-") for exercise in exercises)
    assert len(quick_questions) >= 2
    assert not [fault for question in quick_questions for fault in quick_question_faults(question)]


@each_exercise_or_the_first
def test_a_solution_earns_full_marks_and_a_blank_handout_none(exercise):
    faults = try_exercise(exercise, students=1).faults
    assert [fault for fault in faults if "thrown away" not in fault] == []  # one is too few to say


@pytest.mark.exhaustive
@each_exercise
def test_a_class_gets_fair_versions_and_copied_simulated_numbers_seldom_pass(exercise):
    has_numbers = any(question.kind in ("number", "percent") for question in exercise.questions)
    can_vary = has_numbers and "ig.load(" not in exercise.data
    trial = try_exercise(exercise, students=50 if can_vary else 12)
    assert trial.faults == []
    assert bool(trial.copied) == has_numbers
    assert not can_vary or max(trial.copied.values()) < 0.1


@each_exercise_or_the_first
def test_no_solution_leaks_into_a_handout(exercise):
    files = student_files(
        [exercise], Assignment(None, "hw", False, [], []), "the-secret", Student("s1", file="s1")
    )
    handout = "\n".join(cell["source"] for cell in json.loads(files["handouts/s1.ipynb"])["cells"])
    version = make_version(exercise, "the-secret", "s1")
    hidden = ["the-secret", *(block.text for block in version.solution)]
    hidden += [text for question in exercise.questions for _, text in question.rubric]
    for key in version.keys.values():
        hidden += [message for _, message in key.mistakes]
        hidden += [why for _, why in key.options.values()]
        if not key.options:
            # Short values, such as a count of 7, may stand in the data by chance.
            values = [*key.right, *(value for value, _ in key.mistakes)]
            hidden += [repr(n)[:9] for value in values for n in value if len(repr(n)) > 12]
    assert [text for text in hidden if len(text) > 8 and text in handout] == []
    assert not re.search(r"\bown\(|seed=rng", handout)


def test_the_book_folds_solutions_and_the_notebook_is_plain():
    book = "\n".join(cell.source for cell in chapter_cells(1, "book"))
    notebook = "\n".join(cell.source for cell in chapter_cells(1, "notebook"))
    count = len(SHEETS[1].exercises)
    assert book.count("{exercise-start}") == book.count("{solution-end}") == count
    assert book.count('<fieldset class="ig-quick">') == len(SHEETS[1].quick_questions)
    assert "```{" not in notebook and "{eval}" not in notebook + book
    assert notebook.count("<b>Solution</b>") == count
    assert chapter_cells(99) == []


def test_a_primer_is_assigned_by_name_and_its_handout_cites_in_words(tmp_path):
    assert not main(["assign", "--chapters", "Logistic,1", "--out", str(tmp_path / "hw")])
    handout = (tmp_path / "hw/handouts/common.ipynb").read_text(encoding="utf-8")
    assert handout.index("logistic-wells") < handout.index("1-quiet-week")
    assert "(Gelman and Hill, 2007)" in handout and "{cite" not in handout


def test_the_self_check_names_the_mistake(capsys):
    island = ig.exercise_data("4-rate-ratio", "island")
    slope = ig.fit("number_of_predation_events ~ hormone_level_change", island).params.iloc[1]
    ig.answer("4-rate-ratio", ratio=slope, change=f"{2.71828 ** (-50 * slope) - 1:.1%}", extar=1)
    ratio, change, extra, stray = capsys.readouterr().out.splitlines()
    assert ratio.startswith("✗ ratio: That is the log-scale coefficient")
    assert change == "✓ change: Right."
    assert extra == "○ extra: Not answered."
    assert "It asks for ratio, change, extra" in stray
    with pytest.raises(ValueError, match="Did you mean '4-rate-ratio'"):
        ig.answer("4-rate-ration")

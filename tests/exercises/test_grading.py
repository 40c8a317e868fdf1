import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from students import run

from islands_glm.tools.classroom import submissions
from islands_glm.tools.classroom.marks import COLUMNS

ANSWER_CELL = 5


def outcome(row):
    return row["status"], row["score"], row["max_score"]


def enter_marks(course, rows):
    """Save as a European Excel would: semicolons, and ids without their zeros."""
    with (course.hw / "marks.csv").open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"student_id": row["student_id"].lstrip("0")} for row in rows)


def test_a_real_kernel_records_answers_and_a_failed_cell_is_flagged(course):
    notebook = course.handout("007", mean="pd.Series([counts.mean()])", area="undefined")
    notebook = nbformat.from_dict(notebook)
    nbclient.execute(notebook, allow_errors=True)
    course.hand_in("007.ipynb", json.loads(nbformat.writes(notebook)))
    row = course.grade()["007"]
    assert outcome(row) == ("partly run", "2", "7") and "essay" in row["note"]


def test_a_solution_earns_everything_and_a_blank_nothing(course):
    course.hand_in("007.ipynb", course.solved("007"))
    course.hand_in("008.ipynb", run(course.handout("008")))
    rows = course.grade()
    assert outcome(rows["007"]) == ("awaiting marks", "4", "4")
    assert outcome(rows["008"]) == ("awaiting marks", "0", "4")
    assert list(rows["007"].values())[5:10] == ["3", "2", "1", "1", "to mark"]


def test_a_mistake_reaches_the_feedback_and_the_summary(course, capsys):
    for student in ("007", "008"):
        course.hand_in(f"{student}.ipynb", run(course.handout(student, mean="counts.sum()")))
    assert outcome(course.grade()["007"]) == ("graded", "0", "7")
    assert "That is the <code>sum</code>." in course.page("feedback/007.html")
    assert "That is the <code>sum</code>." in course.page("summary.html")
    assert "2 on totals.mean" in capsys.readouterr().out


@pytest.mark.parametrize(("later", "score"), [("1.5", "0"), ("...", "2")])
def test_the_latest_answer_counts_wherever_it_stands(course, later, score):
    notebook = run(course.handout("007", mean="counts.mean()"))
    notebook["cells"].insert(0, run(course.handout("007", mean=later))["cells"][ANSWER_CELL])
    course.hand_in("007.ipynb", notebook)
    assert course.grade()["007"]["totals.mean"] == score


def test_each_trouble_has_its_own_status_and_no_score(new_course, monkeypatch, capsys):
    course = new_course
    course.assign("\n".join(f"s{number}" for number in range(11)))
    course.hand_in("s0.ipynb", course.solved("s0"))
    course.hand_in(".ipynb_checkpoints/s0-checkpoint.ipynb", course.handout("s0"))
    course.hand_in("s0.pdf", "an extra file")
    course.hand_in("homework.ipynb", course.solved("s1"))
    (course.inbox / "s2.ipynb").write_text('{"cells": [')
    course.hand_in("s3.ipynb", course.handout("s3"))
    course.hand_in("s4.ipynb", course.solved("s4"))
    course.hand_in("s4 (1).ipynb", course.handout("s4"))
    course.hand_in("s5.ipynb", course.solved("s0"))
    pasted = course.solved("s6")
    pasted["cells"] += course.solved("s0")["cells"][-2:]
    course.hand_in("s6.ipynb", pasted)
    course.hand_in("s7.ipynb", nbformat.v4.new_notebook())
    course.hand_in("s8.pdf", "no notebook")
    course.hand_in("s9.ipynb", course.solved("s9") | {"padding": "x" * 10**6})
    (course.inbox / "s10.ipynb").write_text("[" * 100_000)
    monkeypatch.setattr(submissions, "MOST_MEGABYTES", 1)

    good, *rows = course.grade().values()
    assert good["score"] == "4" and {row["score"] for row in rows} == {""}
    assert [row["status"] for row in rows] == [
        *("missing", "corrupt", "never run", "duplicate", "someone else's", "someone else's"),
        *("wrong notebook", "not a notebook", "too large", "corrupt"),
    ]
    assert "s4.ipynb (scores 4)" in rows[3]["note"]
    assert "homework.ipynb: It is s1's handout. Rename it s1.ipynb." in capsys.readouterr().out
    assert "s0" not in course.page("feedback/s5.html")


def test_grading_runs_no_code_and_imports_little(course):
    notebook, trace = course.solved("007"), course.home / "ran"
    notebook["cells"][1]["source"] += f"\nopen({str(trace)!r}, 'w')"
    course.hand_in("007.ipynb", notebook)
    code = "import sys; from islands_glm.cli import main; main(['grade', 'hw', 'inbox'])"
    command = [sys.executable, "-c", f"{code}; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=course.home, text=True).split()
    assert not {"numpy", "pandas", "nbformat", "IPython"} & set(loaded)
    assert (course.home / "grades.csv").exists() and not trace.exists()


def test_a_moodle_zip(course, capsys):
    course.hand_in("Student Two_312_assignsubmission_file_/work.ipynb", course.solved("008"))
    archive = shutil.make_archive(course.home / "download", "zip", course.inbox)
    assert [row["score"] for row in course.grade(source=archive).values()] == ["", "4"]
    shutil.rmtree(course.inbox)
    course.inbox.mkdir()
    shutil.move(archive, course.inbox)
    course.grade()
    assert "download.zip: Unpack it" in capsys.readouterr().out


def test_a_common_handout_with_and_without_a_roster(new_course):
    course = new_course
    course.assign(None)
    course.hand_in("007 (1).ipynb", course.solved("common"))
    course.hand_in("twostudent_4102_90211_common.ipynb", run(course.handout("common")))
    assert {key: row["score"] for key, row in course.grade().items()} == {"007": "4", "4102": "0"}
    (course.home / "class.csv").write_text("id,name\n007,A B\n008,Student Two\n009,C D\n")
    rows = course.grade("--roster", str(course.home / "class.csv"))
    assert [row["score"] for row in rows.values()] == ["4", "0", ""]


def test_written_answers_are_found_however_they_were_typed(course):
    notebook = course.handout("007")
    cells = notebook["cells"]
    cells[-1]["source"] += "\nBelow the prompt."
    cells[6]["source"] += "\nIn the question's cell."
    cells += [nbformat.v4.new_markdown_cell("In a new cell."), nbformat.v4.new_code_cell("z = 26")]
    cells.insert(4, nbformat.v4.new_markdown_cell("A note on the first exercise."))
    cells.insert(0, cells.pop(-3))
    course.hand_in("007.ipynb", run(notebook))
    course.grade()
    (row,) = course.rows(course.hw / "marks.csv")
    assert row["answer"] == "Below the prompt. In the question's cell. In a new cell."
    assert "z = 26" in course.page("written.html") and "Says it well" in course.page("written.html")


def test_marks_survive_a_spreadsheet_regrading_and_resubmission(course):
    course.hand_in("007.ipynb", run(course.handout("007", written="The mean total, café.")))
    course.hand_in("008.ipynb", run(course.handout("008")))
    course.grade()
    (row,) = course.rows(course.hw / "marks.csv")
    overrule = {"student_id": "008", "question": "totals.mean", "points": "1"}
    enter_marks(course, [row | {"points": "2,5", "comment": "Très bien"}, overrule])
    entered = (course.hw / "marks.csv").read_bytes()
    rows = course.grade()
    assert [outcome(row) for row in rows.values()] == [("graded", "2.5", "7"), ("graded", "1", "7")]
    assert "Très bien" in course.page("feedback/007.html")

    course.hand_in("007.ipynb", run(course.handout("007", written="Second thoughts.")))
    assert course.grade()["007"]["essay.written"] == "to mark"
    course.grade()
    assert (course.hw / "marks.csv").read_bytes() == entered
    assert [row["answer"] for row in course.rows(course.hw / "marks-2.csv")] == ["Second thoughts."]
    assert not (course.hw / "marks-3.csv").exists()


def test_a_marks_file_may_have_a_title_and_another_spelling(course):
    course.hand_in("007.ipynb", course.solved("007"))
    (course.hw / "Marks late.CSV").write_text(
        "My marks,,,\n,,,\nStudent ID,Question,POINTS,Ref\n\n007,essay.written,2,\n"
    )
    assert outcome(course.grade()["007"]) == ("graded", "6", "7")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"points": "4"}, "from 0 to 3"),
        ({"points": "good"}, "from 0 to 3"),
        ({"question": "essay"}, "not a column"),
        ({"student_id": "9"}, "not one student's id"),
    ],
)
def test_a_bad_mark_is_located(course, capsys, change, complaint):
    course.hand_in("007.ipynb", course.solved("007"))
    enter_marks(course, [{"student_id": "7", "question": "essay.written", "points": "1"} | change])
    assert course.try_grading() == 2
    error = capsys.readouterr().err
    assert "marks.csv, row 2" in error and complaint in error


def test_an_edited_gradebook_is_kept_and_an_untouched_one_is_not(course):
    course.hand_in("007.ipynb", course.solved("007"))
    course.grade()
    course.hand_in("008.ipynb", course.solved("008"))
    course.grade()
    assert not list(course.home.rglob("*edited*"))
    (course.home / "grades.csv").write_text("my own changes")
    course.grade()
    assert (course.home / "grades-edited.csv").read_text() == "my own changes"


def test_names_and_answers_stay_text(new_course):
    course, markup = new_course, "<script>alert(1)</script>"
    course.assign(f"student_id,name\n../up,=1+1 {markup} `x`\n")
    notebook = course.handout("_._up", mean=repr(markup), written=f"@SUM(1) {markup} \ud800")
    assert f"`=1+1 {markup} 'x'`" in notebook["cells"][0]["source"]
    course.hand_in("_._up.ipynb", run(notebook))
    assert course.grade()["../up"]["name"].startswith("'=1+1")
    assert course.rows(course.hw / "marks.csv")[0]["answer"].startswith("'@SUM")
    for name in ("feedback/_._up.html", "written.html"):
        assert "<script>" not in course.page(name) and "&lt;script&gt;" in course.page(name)


def test_a_stored_version_1_folder_still_grades(new_course, capsys):
    """Its notebook was filled in and saved by JupyterLab. Never regenerate these files."""
    shutil.copytree(Path(__file__).with_name("version-1"), new_course.home, dirs_exist_ok=True)
    row = new_course.grade()["007"]
    assert outcome(row) == ("awaiting marks", "3", "4")
    assert "Typed in JupyterLab." in new_course.page("written.html")

    manifest = new_course.hw / "assignment.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format": 2}))
    assert new_course.try_grading() == 2
    assert "format 2" in capsys.readouterr().err

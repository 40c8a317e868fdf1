"""No run loses what an earlier one made: not a late one, a killed one, nor two at once."""

import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from students import run

from islands_glm.cli import main
from islands_glm.tools.classroom import assigning, safety

STORED = Path(__file__).with_name("version-1-written")
LATE = "student_id,name\n009,Late One\n010,Late Two\n"


def scores(rows):
    return [row["score"] for row in rows.values()]


def visible(home):
    paths = (p.relative_to(home) for p in home.rglob("*") if p.is_file())
    return {p: (home / p).read_bytes() for p in paths if "/." not in f"/{p.as_posix()}"}


def late(course, name, notebook):
    path = course.home / name
    path.write_text(json.dumps(notebook))
    return path


@pytest.fixture
def graded(course):
    course.hand_in("007.ipynb", course.solved("007"))
    assert scores(course.grade()) == ["4", ""]
    return course


@pytest.fixture
def stored(new_course):
    """Assigned, graded and marked with release 0.1. Never regenerate these files."""
    shutil.copytree(STORED, new_course.home, dirs_exist_ok=True)
    return new_course


def test_a_late_notebook_adds_to_the_results(graded):
    shutil.rmtree(graded.inbox)
    rows = graded.grade(source=late(graded, "008.ipynb", graded.solved("008")))
    assert scores(rows) == ["4", "4"]
    assert graded.page("written.html").count("Because it is there") == 2
    assert "4 out of 4" in graded.page("feedback/007.html")


def test_a_resubmission_outlasts_grading_the_first_download_again(graded):
    second = late(graded, "007.ipynb", run(graded.handout("007", mean="counts.mean()")))
    row = graded.grade(source=second)["007"]
    assert row["score"] == "2" and "replaces 007.ipynb" in row["note"]
    graded.hand_in("008.ipynb", graded.solved("008"))
    assert scores(graded.grade()) == ["2", "4"]


def test_a_file_that_cannot_be_graded_takes_no_score_away(graded):
    row = graded.grade(source=late(graded, "007.ipynb", "broken"))["007"]
    assert row["score"] == "4" and "corrupt" in row["note"]


def test_removing_a_duplicate_settles_it(graded):
    graded.hand_in("007 (1).ipynb", run(graded.handout("007")))
    assert graded.grade()["007"]["status"] == "duplicate"
    (graded.inbox / "007 (1).ipynb").unlink()
    assert scores(graded.grade()) == ["4", ""]


def test_a_common_handout_keeps_its_roster_and_follows_a_renaming(new_course, capsys):
    course = new_course
    course.assign(None)
    course.hand_in("Homework 2.ipynb", course.solved("common"))
    (course.home / "class.csv").write_text("id,name\n1,A B\n2,C D\n")
    assert scores(course.grade("--roster", str(course.home / "class.csv"))) == ["", ""]
    assert "Its name suggests 2, but not for certain" in capsys.readouterr().out
    (course.inbox / "Homework 2.ipynb").rename(course.inbox / "2.ipynb")
    assert scores(course.grade()) == ["", "4"]
    (course.inbox / "2.ipynb").rename(course.inbox / "1.ipynb")
    assert scores(course.grade()) == ["4", ""]


def test_the_grader_s_own_files_are_no_submissions(graded):
    assert scores(graded.grade(source=graded.home)) == ["4", ""]


def test_a_twin_assignment_cannot_take_the_gradebook(graded, capsys):
    graded.hw = graded.home / "spring" / "hw"
    graded.assign()
    before = visible(graded.home)
    assert graded.try_grading() == 2
    assert visible(graded.home) == before and "--out hw-grades.csv" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["roster.csv", "hw/marks.csv", "hw/Marks-2.csv", "my.csv"])
def test_nor_can_the_gradebook_take_another_file(graded, name):
    (graded.home / "my-reports").mkdir()
    (graded.home / "my-reports/written.html").write_text("my own page")
    before = visible(graded.home)
    assert main(["grade", str(graded.hw), str(graded.inbox), "--out", str(graded.home / name)]) == 2
    assert visible(graded.home) == before


def test_stored_marks_hold_and_what_was_missed_is_put_to_the_marker(stored):
    marks = (stored.hw / "marks.csv").read_bytes()
    rows = stored.grade()
    written = [[row["4-write-it-up.written"], row["6-ships.written"]] for row in rows.values()]
    assert written == [["3", "2"], ["to mark", "to mark"]]
    assert (stored.hw / "marks.csv").read_bytes() == marks
    assert [row["student_id"] for row in stored.rows(stored.hw / "marks-2.csv")] == ["008", "008"]


def test_stored_results_are_not_lost_to_a_late_notebook_or_another_assignment(stored, capsys):
    before = (stored.home / "grades.csv").read_bytes()
    (stored.inbox / "007.ipynb.json").unlink()
    assert stored.try_grading() == 2 and "has scores for 007" in capsys.readouterr().err
    stored.hw = stored.home / "hw2"
    stored.assign()
    assert stored.try_grading() == 2 and (stored.home / "grades.csv").read_bytes() == before


@pytest.mark.parametrize("name", ["grades-reports/.written.json", "grades.csv", "hw/marks.csv"])
@pytest.mark.parametrize("share", [0, 0.7, 0.97])
def test_a_file_that_a_kill_cut_short_does_not_stop_grading(stored, name, share):
    shutil.copy(stored.home / "unmarked.csv", stored.hw / "marks.csv")
    content = (stored.home / name).read_bytes()
    (stored.home / name).write_bytes(content[: int(share * len(content))])
    assert {row["status"] for row in stored.grade().values()} == {"awaiting marks"}


def kill_at_each_step(course, monkeypatch, command, check):
    """Copy the folder as it stands in the midst of each write, and carry on from each copy."""
    home, moments = course.home, []

    def watch(method):
        real = getattr(Path, method)

        def step(path, *arguments, **options):
            if method.startswith("write"):
                real(path, arguments[0][: len(arguments[0]) // 2], **options)
            moments.append(shutil.copytree(home, f"{home}-{len(moments)}"))
            return real(path, *arguments, **options)

        return step

    with monkeypatch.context() as patch:
        for method in ("write_bytes", "write_text", "rename", "replace"):
            patch.setattr(Path, method, watch(method))
        assert command() == 0
    whole = visible(home)
    assert len(moments) > 5
    for moment in moments:
        shutil.rmtree(home)
        Path(moment).rename(home)
        check()
        assert command() == 0
        assert visible(home) == whole and not list(home.rglob("draft"))


def test_grade_survives_a_kill(graded, monkeypatch):
    source = late(graded, "008.ipynb", graded.solved("008"))

    def check():
        assert graded.rows(graded.home / "grades.csv")[0]["score"] == "4"

    kill_at_each_step(graded, monkeypatch, lambda: graded.try_grading(source=source), check)


@pytest.mark.parametrize("exists", [False, True])
def test_assign_survives_a_kill(new_course, monkeypatch, exists):
    monkeypatch.setattr(assigning.secrets, "token_hex", lambda _: "fixed")
    if exists:
        new_course.hw.mkdir()

    def check():
        assert not (new_course.hw / "handouts").exists()

    kill_at_each_step(new_course, monkeypatch, new_course.assign, check)


def test_adding_survives_a_kill(graded, monkeypatch):
    def check():
        assert len(json.loads((graded.hw / "assignment.json").read_bytes())["students"]) == 2

    kill_at_each_step(graded, monkeypatch, lambda: graded.assign(LATE, "--add"), check)


def test_students_whom_the_roster_lost_are_named_and_get_back_in(graded, capsys):
    manifest = (graded.hw / "assignment.json").read_bytes()
    graded.assign(LATE, "--add")
    before = graded.contents()
    (graded.hw / "assignment.json").write_bytes(manifest)
    graded.grade()
    assert "009 and 010 have keys" in capsys.readouterr().out
    assert graded.assign(LATE, "--add") == 0 and graded.contents() == before


def test_a_busy_folder_is_refused(graded, monkeypatch, capsys):
    monkeypatch.setattr(safety, "PATIENCE", 0)
    for folder in (graded.hw, graded.home / "grades-reports"):
        with safety.locked(folder):
            assert graded.try_grading() == 2
    with safety.locked(graded.hw):
        assert graded.assign(LATE, "--add") == 2
    assert capsys.readouterr().err.count("Another run") == 3


@pytest.mark.exhaustive
def test_two_processes_add_at_once(course):
    runs = []
    for letter in "ab":
        (course.home / f"{letter}.csv").write_text("".join(f"{letter}{n}\n" for n in range(40)))
        line = f"-m islands_glm assign --add --roster {letter}.csv --out hw"
        runs.append(subprocess.Popen([sys.executable, *line.split()], cwd=course.home))
    assert [process.wait() for process in runs] == [0, 0]
    assert len(json.loads((course.hw / "assignment.json").read_bytes())["students"]) == 82


@pytest.mark.parametrize("exists", [False, True])
def test_of_two_new_assignments_in_one_place_the_first_to_finish_stays(
    new_course, monkeypatch, exists
):
    if exists:
        new_course.hw.mkdir()
    make, calls, first = assigning.student_files, itertools.count(), {}

    def overtaken(*arguments):
        if next(calls) == 1:
            assert new_course.assign(LATE) == 0
            first.update(new_course.contents())
        return make(*arguments)

    monkeypatch.setattr(assigning, "student_files", overtaken)
    assert new_course.assign() == 2 and new_course.contents() == first

import nbformat
import pytest
from students import run

from islands_glm.cli import main
from islands_glm.tools.classroom import assigning, workers


def test_each_student_gets_a_valid_notebook_with_their_own_data(course):
    for path in course.hw.rglob("*.ipynb"):
        nbformat.validate(nbformat.read(path, as_version=4))
    first, second = (course.handout(student)["cells"][3]["source"] for student in ("007", "008"))
    assert "counts = np.array(" in first and first != second
    handout = (course.hw / "handouts/007.ipynb").read_text("utf-8")
    for hidden in ((course.hw / "secret.txt").read_text().strip(), "987654321", "secret method"):
        assert hidden not in handout


def test_a_handout_s_check_is_the_same_for_right_and_wrong(course):
    def shown(letter):
        cells = run(course.handout("007", kind=repr(letter)))["cells"]
        visible = cells[5]["outputs"][0]["data"]["text/html"].partition("<span data-record")[0]
        return visible.replace(f": {letter}<", "")

    assert shown("a") == shown("b") and "not yet marked" in shown("a")


def test_an_assignment_is_never_overwritten(course, capsys):
    before = course.contents()
    assert course.assign() == 2
    assert course.contents() == before and "--add" in capsys.readouterr().err


def test_a_late_student_changes_nobody_else(course):
    before = course.contents()
    assert course.assign("student_id,name\n009,Late\n007,Student One\n", "--add") == 0
    after = course.contents()
    assert {path.name for path in after if after[path] != before.get(path)} == {
        *("009.ipynb", "009.json", "assignment.json")
    }
    course.hand_in("009.ipynb", course.solved("009"))
    assert [row["score"] for row in course.grade().values()] == ["", "", "4"]


def test_a_roster_that_lost_its_zeros_does_not_enrol_the_class_twice(course, capsys):
    assert course.assign("student_id,name\n7,Student One\n9,Late\n", "--add") == 2
    assert "'7' looks like '007'" in capsys.readouterr().err


@pytest.mark.parametrize("adding", [False, True])
def test_a_failure_leaves_nothing_behind(new_course, monkeypatch, adding):
    if adding:
        new_course.assign()
    before, make = new_course.contents(), assigning.student_files

    def failing(*arguments):
        if arguments[-1].id == "b2":
            raise OSError("The disk is full.")
        return make(*arguments)

    monkeypatch.setattr(assigning, "student_files", failing)
    assert new_course.assign("a1\nb2\n", *["--add"] * adding) == 2
    assert new_course.contents() == before
    assert {path.name for path in new_course.home.iterdir()} == {"roster.csv", *["hw"] * adding}


def test_several_processes_make_the_same_files_as_one(new_course, monkeypatch):
    monkeypatch.setattr(assigning.secrets, "token_hex", lambda _: "fixed")
    new_course.assign()
    alone = new_course.contents()
    new_course.hw.rename(new_course.home / "alone")
    monkeypatch.setattr(workers, "WORTH_SHARING", {"fork": 1, "spawn": 1})
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    new_course.assign()
    assert new_course.contents() == alone


def test_chapters_ids_and_private_exercises_combine(new_course):
    assert new_course.assign(None, "--chapters=1", "--exercises=4-doubling,essay,1-quiet-week") == 0
    headings = [c["source"].split("\n")[0] for c in new_course.handout("common")["cells"]]
    titles = [line.partition(": ")[2] for line in headings if line.startswith("## Exercise")]
    assert titles[-2:] == ["The doubling distance", "Essay"]
    assert titles.count("A quiet week") == 1 and "Totals" not in titles


@pytest.mark.parametrize(
    ("options", "complaint"),
    [([], "Say what to assign"), (["--chapters=77"], "chapter 77"), (["--exercises=1-x"], "1-x")],
)
def test_a_bad_selection_is_refused(tmp_path, capsys, options, complaint):
    assert main(["assign", "--out", str(tmp_path / "hw"), *options]) == 2
    assert complaint in capsys.readouterr().err and not list(tmp_path.iterdir())

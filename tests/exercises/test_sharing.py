"""One notebook for the class, practice labs, and handouts that install the package."""

import json
import subprocess
import zipfile
from importlib.metadata import version
from unittest import mock

import nbformat
import pandas as pd
import pytest
from students import read, run

from islands_glm.exercises import sealing
from islands_glm.tools.classroom.folder import Student
from islands_glm.tools.classroom.initials import initials, mistakable

ROSTER = "student_id,name\nab-007,Student One\ncd-008,Student Two\nef-009,Student Three\n"
WHEEL = f"islands_glm-{version('islands-glm')}-py3-none-any.whl"


@pytest.fixture
def shared(new_course):
    assert new_course.assign(ROSTER, "--shared") == 0
    return new_course


def opened(course, student, **answers):
    notebook = course.handout("shared", **answers)
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace('student_id = ""', f"student_id = {student!r}")
    return notebook


def solved(course, student, **answers):
    letter = read(course.hw / f"keys/{student}.json")["questions"]["totals.kind"]["right"][0][0]
    right = {"mean": "counts.mean()", "kind": repr(letter), "area": "side**2"}
    return run(opened(course, student, **right | answers))


def names_after(notebook):
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], names)
    return names


def test_each_id_opens_its_own_data_and_grades_under_any_file_name(shared):
    assert [path.name for path in (shared.hw / "handouts").iterdir()] == ["shared.ipynb"]
    nbformat.validate(nbformat.read(shared.hw / "handouts/shared.ipynb", as_version=4))
    shared.hand_in("shared.ipynb", solved(shared, "ab-007"))
    shared.hand_in("shared (1).ipynb", solved(shared, "cd-008", mean="1", written="To know."))
    shared.hand_in("ef-009.ipynb", shared.handout("shared"))
    rows = shared.grade()
    assert [(row["score"], row["status"]) for row in rows.values()][1:] == [
        *(("2", "awaiting marks"), ("", "never run"))
    ]
    assert rows["ab-007"]["score"] == "4" and "Nothing was written" in rows["ab-007"]["note"]


def test_the_marker_sees_the_answer_and_not_the_questions(shared):
    notebook = solved(shared, "ab-007", written="Because.")
    for cell in notebook["cells"]:
        if "homework.ask" in cell["source"]:
            cell["outputs"] = [{"data": {"text/markdown": "The question."}}]
    shared.hand_in("shared.ipynb", notebook)
    shared.grade()
    page = shared.page("written.html")
    assert "Because." in page and "The question." not in page


def test_a_classmate_s_id_earns_nothing_and_costs_the_classmate_nothing(shared):
    shared.hand_in("studentone_4101_90210_shared.ipynb", solved(shared, "cd-008"))
    shared.hand_in("studenttwo_4102_90211_shared.ipynb", solved(shared, "cd-008"))
    rows = shared.grade()
    assert (rows["ab-007"]["status"], rows["cd-008"]["score"]) == ("someone else's", "4")


def test_neither_the_file_nor_an_opened_part_holds_a_name_an_answer_or_the_secret(shared):
    text = (shared.hw / "handouts/shared.ipynb").read_text("utf-8")
    students = read(shared.hw / "assignment.json")["students"]
    assert not [s for s in students if s["id"] in text or s["stamp"] in text]
    seen, unseal = [text], sealing.unseal
    with mock.patch.object(sealing, "unseal", lambda *a: seen.append(unseal(*a)) or seen[-1]):
        names_after(opened(shared, "ab-007"))
    area = read(shared.hw / "keys/ab-007.json")["questions"]["essay.area"]["right"][0][0]
    hidden = [
        "Student One",
        "cd-008",
        "987654321",
        "They were counted",
        "secret method",
        repr(area),
    ]
    hidden.append((shared.hw / "secret.txt").read_text().strip())
    assert len(seen) == 4 and not [word for word in hidden if word in json.dumps(seen)]


def test_a_mistyped_id_is_caught_and_a_corrected_one_needs_its_own_data(shared):
    names = names_after(opened(shared, " AB-007 "))
    for slip, complaint in [("", "Type your"), (7, "quotation"), ("ab-07", "no handout for")]:
        with pytest.raises(ValueError, match=complaint):
            names["handouts"].open(slip)
    assert names["handouts"].open("ab-007") is names["homework"]
    with pytest.raises(ValueError, match="first cell"):
        names["handouts"].open("cd-008").answer("totals", mean=1)


def test_a_slip_that_spells_a_classmate_s_id_shows_the_classmate_s_initials(new_course, capsys):
    roster = 'Student,ID\n"One, Student",101\n"Two, Pupil",102\n'
    assert new_course.assign(roster, "--shared") == 0
    assert "typing slip" not in capsys.readouterr().out
    names_after(opened(new_course, "102"))
    assert "the work of P. T., student 102. If that is not you" in capsys.readouterr().out


def test_initials_grow_only_until_they_differ_from_those_of_near_ids():
    names = {"11": "Ann Lee", "12": "Ali Lam", "22": "Åsa Li", "77": "Al Lu"}
    names |= {"505": "Bo Wu", "550": "Bo Wu"}
    students = [Student(*pair) for pair in names.items()]
    shown = ["An. Le.", "Al. La.", "Å. L.", "A. L.", "B. W.", "B. W."]
    assert initials(students) == dict(zip(names, shown, strict=True))
    assert mistakable(students) == ["505", "550"]


def test_without_names_the_ids_one_slip_apart_are_listed():
    ids = ["1234", "1235", "8765", "7865", "555", "5550", "0909"]
    assert mistakable([Student(one) for one in ids]) == ids[:-1]


def test_a_late_student_joins_and_earlier_copies_still_count(shared):
    shared.hand_in("early.ipynb", solved(shared, "ab-007"))
    assert shared.assign("gh-010\n", "--add") == 0
    for student in ("cd-008", "gh-010"):
        shared.hand_in(f"{student}.ipynb", solved(shared, student))
    assert [row["score"] for row in shared.grade().values()] == ["4", "4", "", "4"]


def test_real_rows_are_stored_once_and_come_back_as_each_student_s_own(new_course):
    ids = [f"s{number}" for number in range(4)]
    assert new_course.assign("\n".join(ids), "--shared", "--exercises=4-mentors,totals") == 0
    for student in ids:
        names = names_after(opened(new_course, student))
        stored = read(new_course.hw / f"keys/{student}.json")["parcel"]["data"]["4-mentors"]
        for name, source in stored.items():
            assert isinstance(names["homework"].parcel["data"]["4-mentors"][name], list)
            pd.testing.assert_frame_equal(names[name], eval(source))


@pytest.mark.parametrize("options", [[], ["--shared"]])
def test_practice_says_what_is_right_and_holds_no_solution(new_course, options):
    assert new_course.assign(ROSTER, "--practice", *options) == 0
    answers = {"mean": "counts.sum()", "area": "side**2"}
    notebook = new_course.handout("shared" if options else "ab-007", **answers)
    assert not [text for text in ("secret method", "That is the") if text in json.dumps(notebook)]
    new_course.hand_in(
        "ab-007.ipynb", run(opened(new_course, "ab-007", **answers) if options else notebook)
    )
    shown = json.dumps(read(new_course.inbox / "ab-007.ipynb"))
    assert "That is the <code>sum</code>" in shown and "<code>area</code> Right." in shown
    assert "Nothing was written" in new_course.grade()["ab-007"]["note"]


def test_a_handout_installs_only_when_the_version_differs(new_course):
    wheel = new_course.home / WHEEL
    zipfile.ZipFile(wheel, "w").close()
    assert new_course.assign(ROSTER, "--install", str(wheel)) == 0
    assert (new_course.hw / "handouts" / WHEEL).exists()
    code = new_course.handout("ab-007")["cells"][1]["source"]
    with mock.patch.object(subprocess, "run", return_value=mock.Mock(stderr="")) as pip:
        new_course.hand_in("ab-007.ipynb", run(new_course.handout("ab-007", area="1")))
        assert not pip.called and "Nothing was written" in new_course.grade()["ab-007"]["note"]
        with (
            mock.patch("importlib.metadata.distributions", return_value=[]),
            pytest.raises(RuntimeError, match="in this notebook's folder"),
        ):
            exec(code, {})
    assert pip.call_args.args[0][-1] == WHEEL


@pytest.mark.parametrize(
    ("roster", "option", "complaint"),
    [
        (None, "--shared", "needs a --roster"),
        ("student_id\na 1\na1\n", "--shared", "differ only"),
        (ROSTER, "--install=islands-glm", "is neither"),
        (ROSTER, "--install=git+https://example.org/book@main", "one version"),
        (ROSTER, f"--install=https://me:token@example.org/{WHEEL}", "login"),
        (ROSTER, "--install=https://example.org/islands_glm-0.0.1-py3-none-any.whl", "not a wheel"),
    ],
)
def test_bad_options_are_refused(new_course, capsys, roster, option, complaint):
    assert new_course.assign(roster, option) == 2
    assert complaint in capsys.readouterr().err and not new_course.hw.exists()

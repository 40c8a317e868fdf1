"""Each learning system's export and download go in, and its import and feedback come out."""

import csv
import io
import zipfile
from dataclasses import replace
from pathlib import PurePosixPath

import pytest
from students import run

from islands_glm.tools.classroom.folder import Student
from islands_glm.tools.classroom.identity import Register, split_path

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (880),hw (881),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,14.00,(read only)
"Öne, Student",4101,007,one@example.org,A,4.00,,80
"Two, Student",4102,008,two@example.org,A,EX,,
"Student, Test",4999,,3f2a9c0d,A,,,
"""
SPLIT_NAMES = """\
LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,hw (881)
    Points Possible,,,,,,7.00
Öne,Student,4101,007,sone,A,
Two,Student,4102,008,stwo,A,
Student,Test,4999,,3f2a9c0d,A,
"""
MOODLE = """\
"First name","Last name","ID number","Email address","Assignment: hw (Real)",\
"Course total (Real)","Last downloaded from this course"
Student,Öne,007,one@example.org,-,-,1798900000
Student,Two,008,two@example.org,-,-,1798900000
"""
WORKSHEET = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade","Last modified (grade)"
"Participant 311","Student Öne",one@example.org,Submitted,,100.00,-
"Participant 312","Student Two",two@example.org,Submitted,,100.00,-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 7 Score] |50"\t\
"hw [Total Pts: 7 Score] |51"
"Öne"\t"Student"\t"s_one"\t"007"\t""\t"Needs Grading"
"Two"\t"Student"\t"one"\t"008"\t""\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,hw Points Grade <Numeric MaxPoints:70 Weight:5>,\
End-of-Line Indicator
#007,#sone,Öne,Student,,#
#008,#stwo,Two,Student,,#
"""
ONE = "271836-442356 - Student Öne - Dec 5, 2026 1149 AM"
TWO = "271837-442356 - Student Two - Dec 5, 2026 1150 AM"
ATTEMPT = "hw_1_s_one_attempt_2027-01-09-10-30-00_w.ipynb"


def two_points(course, student="007"):
    return run(course.handout(student, mean="counts.mean()"))


def export(course, text, encoding="utf-8"):
    (course.home / "export.csv").write_text(text, encoding)
    return "--gradebook", str(course.home / "export.csv")


def cells(text):
    text = text.removeprefix("\ufeff")
    delimiter = "\t" if "\t" in text else ","
    return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))


def uploaded(course):
    return cells((course.home / "grades-upload.csv").read_text("utf-8"))


def zipped(course):
    with zipfile.ZipFile(course.home / "grades-reports/feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    ("text", "roster", "file", "place", "score"),
    [
        (CANVAS, CANVAS, "x_4101_90210_w.ipynb", (3, 6), "4"),
        (SPLIT_NAMES, SPLIT_NAMES, "x_4101_90210_w.ipynb", (2, 6), "2"),
        (MOODLE, MOODLE, "Student Öne_311_assignsubmission_file/w.ipynb", (1, 4), "2"),
        (WORKSHEET, MOODLE, "Student Öne_311_assignsubmission_file/w.ipynb", (1, 4), "28.57"),
        (BLACKBOARD, BLACKBOARD, "hw_sone_attempt_2027-01-09-10-30-00_007.ipynb", (1, 5), "2"),
        (BRIGHTSPACE, BRIGHTSPACE, f"{ONE}/w.ipynb", (1, 4), "20"),
    ],
    ids=["Canvas", "split names", "Moodle", "worksheet", "Blackboard", "Brightspace"],
)
def test_an_export_comes_back_with_one_cell_changed(new_course, text, roster, file, place, score):
    course = new_course
    course.assign(roster)
    course.hand_in(file, two_points(course))
    rows = course.grade(*export(course, text, "utf-16" if text is BLACKBOARD else "utf-8"))
    assert list(rows) == ["007", "008"]
    expected = cells(text)
    expected[place[0]][place[1]] = score
    assert uploaded(course) == expected


def test_only_final_scores_are_entered_and_none_is_erased(course, capsys):
    course.hand_in("007.ipynb", course.solved("007"))
    course.hand_in("008.ipynb", two_points(course, "008"))
    text = CANVAS.replace("4.00,,80", "4.00,9,80")
    course.grade(*export(course, text))
    assert uploaded(course) == cells(text)  # the written question is still to be marked
    (course.hw / "marks-2.csv").write_text("student_id,question,points,ref\n7,essay.written,3,\n")
    course.grade(*export(course, text), "--column", "quiz")
    assert [row[5:7] for row in uploaded(course)[3:5]] == [["5", "9"], ["EX", ""]]
    assert "Replaces an earlier score: 007 (4.00 by 5)" in capsys.readouterr().out
    course.grade()
    assert "grades-upload.csv is from an earlier run" in capsys.readouterr().out


def test_another_assignment_s_column_is_never_taken(course, capsys):
    course.hand_in("007.ipynb", two_points(course))
    course.grade(*export(course, CANVAS.replace("hw (", "hw 2 (")))
    assert [row[-1] for row in uploaded(course)] == ["hw", "", "7", "2", "", ""]
    assert uploaded(course)[3][6] == "" and "name it with --column" in capsys.readouterr().out
    course.grade(*export(course, BRIGHTSPACE.replace("hw P", "Quiz P")))
    assert uploaded(course)[0][-2] == "hw Points Grade <Numeric MaxPoints:7>"
    assert uploaded(course)[1][-3:] == ["", "2", "#"]


def test_a_row_that_only_shares_a_number_gets_no_score(course):
    course.hand_in("007.ipynb", two_points(course))
    course.grade(*export(course, CANVAS.replace("Öne, Student", "Else, Someone")))
    assert uploaded(course)[3][6] == ""


def test_the_columns_may_stand_in_any_order(course):
    course.hand_in("007.ipynb", two_points(course))
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(row[::-1] for row in cells(CANVAS))
    course.grade(*export(course, stream.getvalue()))
    assert uploaded(course)[3][1] == "4"


def test_an_export_that_cannot_be_filled_changes_nothing(course, capsys):
    course.hand_in("007.ipynb", two_points(course))
    for text, options, complaint in [
        ("id,name\n007,A\n", [], "is not a gradebook"),
        (CANVAS, ["--column", "hw3"], "no column 'hw3'"),
        (CANVAS.replace("Quiz", "HW"), [], "several columns"),
        (CANVAS.replace("Section", "Group"), [], "needs one column 'Section'"),
        (CANVAS.replace("14.00", "1.400"), [], "not plainly one number"),
        (WORKSHEET.replace("Student", "Other"), [], "Is it this class's export?"),
    ]:
        assert course.try_grading(*export(course, text), *options) == 2
        assert complaint in capsys.readouterr().err and not list(course.home.glob("grades*.csv"))


def test_feedback_is_laid_out_as_the_download_was(course):
    course.hand_in(f"{ONE}/w.ipynb", two_points(course))
    course.hand_in(f"{TWO} - w.ipynb", run(course.handout("008")))
    course.grade()
    pages = zipped(course)
    assert list(pages) == [f"{ONE}/feedback.html", f"{TWO} - feedback.html"]
    assert "2 out of 7" in pages[f"{ONE}/feedback.html"]


def test_a_worksheet_places_the_feedback_and_gives_the_addresses(course):
    course.hand_in("007.ipynb", two_points(course))
    course.grade(*export(course, WORKSHEET))
    assert "2 out of 7" in zipped(course)["Student One_311_assignsubmission_file_/feedback.html"]
    first, second = course.rows(course.home / "grades-reports/mail-merge.csv")
    assert (first["email"], first["score"], second["score"]) == ("one@example.org", "2", "")
    assert first["attachment"] == str(course.home / "grades-reports/feedback/007.html")


@pytest.mark.parametrize("name", ["Student Two", "Known Otherwise"])
def test_uploading_another_s_file_does_them_no_harm(course, name):
    course.hand_in(f"{ONE}/007.ipynb", two_points(course))
    course.hand_in(f"{TWO.replace('Student Two', name)}/007.ipynb", course.solved("007"))
    one, two = course.grade().values()
    assert (one["score"], two["score"]) == ("2", "")
    assert [path for path, page in zipped(course).items() if "2 out of 7" in page] == [
        f"{ONE}/feedback.html"
    ]


def test_brightspace_may_put_the_username_before_the_name(new_course):
    new_course.assign(BRIGHTSPACE.replace("Two,Student", "Öne,Student"))
    for prefix, username in [(ONE, "sone"), (TWO.replace("Two", "Öne"), "stwo")]:
        name = prefix.replace("Student", f"{username} Student")
        new_course.hand_in(f"{name} - 007.ipynb", two_points(new_course))
    one, two = new_course.grade().values()
    assert (one["score"], two["status"]) == ("2", "someone else's")


def test_the_latest_attempt_counts_in_whatever_order_they_are_graded(course):
    first, second = (ONE.replace("1149 AM", time) for time in ("1259 PM", "105 PM"))
    course.hand_in(f"{first} - w.ipynb", run(course.handout("007")))
    course.hand_in(f"{second} - w.ipynb", two_points(course))
    row = course.grade()["007"]
    assert (
        row["score"] == "2" and "2 attempts counts, from 5 December 2026 at 13:05" in (row["note"])
    )
    course.inbox = course.home / "older"
    course.hand_in(f"{ONE}/w.ipynb", run(course.handout("007", mean="1")))
    assert course.grade()["007"]["score"] == "2"


def test_attempts_at_one_time_are_duplicates_and_lateness_is_shown(course):
    course.hand_in(f"{ONE}/a.ipynb", two_points(course))
    course.hand_in(f"{ONE}/b.ipynb", run(course.handout("007")))
    course.hand_in("twostudent_LATE_4102_90211_w.ipynb", two_points(course, "008"))
    one, two = course.grade().values()
    assert one["status"] == "duplicate" and "handed in late" in two["note"]


@pytest.mark.parametrize(
    "time", ["Dec 5, 2026 105 PM", "Dec 5, 2026 1_05\u202fPM", "05 December 2026 1305"]
)
def test_brightspace_s_times(time):
    uploader, own = split_path(PurePosixPath(f"1-2 - A B-C - {time} - my - 2026 100.ipynb"))
    assert (uploader.name, own) == ("A B-C", "my - 2026 100")
    assert str(uploader.time) == "2026-12-05 13:05:00"


def test_blackboard_s_usernames_stay_whole_without_a_roster(new_course):
    new_course.assign(None)
    for name in ("s_one", "t_one", "two"):
        new_course.hand_in(ATTEMPT.replace("s_one", name), two_points(new_course, "common"))
    assert list(new_course.grade()) == ["s_one", "t_one", "two"]


def test_a_folder_whose_ids_kept_brightspace_s_mark_still_works(new_course):
    course = new_course
    course.assign("id,name\n#007,Student One\n#008,Student Two\n")
    assert course.assign(BRIGHTSPACE, "--add") == 0
    course.hand_in("_007.ipynb", two_points(course, "_007"))
    assert list(course.grade(*export(course, BRIGHTSPACE))) == ["#007", "#008"]
    assert uploaded(course)[1][4] == "20"


def test_a_blackboard_username_may_hold_underscores():
    students = [Student(name, accounts={"blackboard": name}) for name in ("s_one", "one", "t_wo")]
    students = [replace(s, id=f"id{n}", file=f"id{n}") for n, s in enumerate(students)]
    paths = [PurePosixPath(ATTEMPT.replace("s_one", name)) for name in ("s_one", "one", "t_wo")]
    assert [Register(students, paths).sender(path, set()) for path in paths] == students
    assert Register(students).sender(paths[0], set()) is None  # alone, it has two readings

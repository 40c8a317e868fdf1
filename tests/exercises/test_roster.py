"""Rosters as they are really saved, and file names as they are really spelt."""

from dataclasses import replace
from pathlib import PurePosixPath

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from islands_glm.tools.classroom.folder import Student, file_name
from islands_glm.tools.classroom.identity import Register
from islands_glm.tools.classroom.roster import read_roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (881),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Öne, Student",4101,007,sone,A,9,90
"Two, Student",4102,008,stwo,A,,
"Student, Test",4999,,3f2a9c0d,A,,
"""
MOODLE = """\
\ufeff"First name","Last name","ID number",Institution,Department,"Email address"
Student,Öne,007,,,one@example.org
Student,Two,008,,,two@example.org
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"
"Öne"\t"Student"\t"sone"\t"007"\t""\t"Yes"
"Two"\t"Student"\t"stwo"\t"008"\t""\t"Yes"
"""
EXCEL = 'Class list;\r\n;\r\nStudent No.;Name\r\n="007";Student Öne\r\n008 ;Student Two\r\n;\r\n'


@pytest.fixture
def roster(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv", **options)[0]

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CANVAS, "utf-8"), (MOODLE, "utf-8"), (BLACKBOARD, "utf-16"), (EXCEL, "cp1252")],
    ids=["Canvas", "Moodle", "Blackboard", "Excel"],
)
def test_exports(roster, text, encoding):
    students = roster(text, encoding)
    assert [student.id for student in students] == ["007", "008"]
    assert students[0].name in ("Student Öne", "Öne, Student")


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["ID", "Name"], ["007", "Student One"], [1234567, "Student Two"]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert [s.id for s in read_roster(tmp_path / "roster.xlsx")[0]] == ["007", "1234567"]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("007\n008\n\n", ["007", "008"]),
        ("007", ["007"]),
        ("sone\nstwo\nsthree\n", ["sone", "stwo", "sthree"]),
        ("Matrikel\n007\n008\n", ["007", "008"]),
        ("student_id\nNA\nnull\n1e5\n", ["NA", "null", "1e5"]),
        ("id,name\n1,A\n2,B\n1,A\n", ["1", "2"]),
        ("First name,Surname,ID number,Email address\nA,B,,a@example.org\n", ["a@example.org"]),
        ("id,first name,last name,email\n1,A,B,x\n2,C,Sum,\n3,D,Mean,z\n", ["1", "2", "3"]),
        ("id,name\n1,A\n2,B\nTotal,2\n", ["1", "2"]),
        ("id,name\n1,Null\n2,Na\n3,Total\n", ["1", "2", "3"]),
        ("name,id,mark\nA,1,2\nB,2,3\nTotal,3,5\nClass average,,3.3\n", ["1", "2", "3"]),
        ("s1\ns2\nTotal\n", ["s1", "s2", "Total"]),
        ("id,name,mark\n1,A,2\n2,B,3\nNote: 2 more to come\n", ["1", "2"]),
        ("username\nna\nnull\ntotal\n", ["na", "null", "total"]),
        ("id,name\ns1,A\ns2,B\ntotal,Total\n\nNote: two more to come\n", ["s1", "s2", "total"]),
    ],
)
def test_plain_lists(roster, text, ids):
    assert [student.id for student in roster(text)] == ids


def test_the_id_column_can_be_named(roster):
    assert [student.id for student in roster(CANVAS, id_column="sis login id")] == ["sone", "stwo"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("id,name\n1,A\n,B\n3,C\n", "'id' is empty in row 3"),
        ("id,name\n1,A\n2,B\n,Total\n", "'id' is empty in row 4"),
        ("id,name\n1,A\n1,B\n", "rows 2 and 3"),
        ("id\nab1\nAB1\n", "letter case"),
        ("id\na/1\na:1\n", "share one file name"),
        ("id,name\n1.23457E+11,A\n", "lost digits in row 2"),
        ("name,seat\nA,x\n", "--id-column"),
        ("id,name\n", "no rows"),
        ("", "0 students"),
    ],
)
def test_what_cannot_be_guessed_is_refused(roster, text, complaint):
    with pytest.raises(ValueError, match=complaint):
        roster(text)


@settings(derandomize=True, deadline=None)
@given(st.text("./\\:~ aé\0\n", min_size=1) | st.sampled_from(["..", "CON", "nul.x", "-rf"]))
def test_an_id_cannot_leave_its_folder(student_id):
    name = file_name(student_id)
    assert not set(name) & set("/\\:\0\n") and name[0] not in ".-"
    assert name.split(".")[0].lower() not in ("con", "nul")


CLASS = [
    Student("007", "Öne, Student", {"canvas": "4101", "moodle": "311", "blackboard": "sone"}),
    Student("0071", "Student Two"),
    Student("1", "Same Name"),
    Student("s", "Same Name"),
    Student("s-1"),
    Student("27/CS/4"),
    Student("a.b@example.org"),
]
REGISTER = Register([replace(s, file=file_name(s.id), stamp=s.id) for s in CLASS])


@pytest.mark.parametrize(
    ("path", "stamp", "sender"),
    [
        ("007.ipynb", "0071", "007"),
        ("0071.IPYNB", "", "0071"),
        ("007 (1).ipynb", "1", "007"),
        ("007(2).ipynb.json", "", "007"),
        ("007-Copy1.ipynb", "", "007"),
        ("S.ipynb", "", "s"),
        ("s-1.ipynb", "s", "s-1"),
        ("s-1 (1).ipynb", "", "s-1"),
        ("27_CS_4.ipynb", "", "27/CS/4"),
        ("a.b@example.org.ipynb", "", "a.b@example.org"),
        ("whoever_4101_90210_0071.ipynb", "0071", "007"),
        ("twostudent_LATE_4102_90211_007-1.ipynb", "007", "0071"),
        ("unknown_4103_90212_s-1.ipynb", "s", "s"),
        ("unknown_4103_90212_s-1.ipynb", "s-1", "s-1"),
        ("unknown_4103_90212_007-1.ipynb", "", "007"),
        ("Whoever_311_assignsubmission_file_/work.ipynb", "", "007"),
        ("Student O\u0308ne_9_assignsubmission_file/0071.ipynb", "0071", "007"),
        ("Student Two_312_assignsubmission_file_work.ipynb", "", "0071"),
        ("Same Name_313_assignsubmission_file_/work.ipynb", "s", "s"),
        ("hw_1_sone_attempt_2027-01-09-10-30-00_work.ipynb", "", "007"),
        ("0071/work.ipynb", "", "0071"),
        ("hw_1_007_final.ipynb", "007", "007"),
        ("Student Two homework.ipynb", "", "0071"),
        ("Homework 1 - Student Two.ipynb", "0071", "0071"),
        ("Homework 1 - Student Two.ipynb", "1", "0071"),
        ("Homework 1 - Student Two.ipynb", "", "0071"),
        ("1/Student Two.ipynb", "0071", "0071"),
        ("Student Two/1.ipynb", "0071", "0071"),
        ("Student Two/work.ipynb", "", "0071"),
        ("hw_1_10_Student Two.ipynb", "", "0071"),
        ("hw 27_CS_4 final.ipynb", "", "27/CS/4"),
        ("Homework 1.ipynb", "1", "1"),
        ("Homework 1.ipynb", "007", None),
        ("Homework 1.ipynb", "", None),
        ("Homework (1).ipynb", "", None),
        ("1/Student Two.ipynb", "", None),
        ("1/007.ipynb", "", None),
        ("hw_2_10_1.ipynb", "", None),
        ("stat_4101_27_final.ipynb", "", None),
        ("unknown_0071_90212_work.ipynb", "", None),
        ("Student Two and Student Öne.ipynb", "", None),
        ("00712.ipynb", "", None),
        ("Same Name.ipynb", "", None),
        ("homework (1).ipynb", "007", None),
    ],
)
def test_whose_file(path, stamp, sender):
    assert getattr(REGISTER.sender(PurePosixPath(path), {stamp}), "id", None) == sender

"""Give everyone on the roster a status and, where their notebook allows it, a score."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from islands_glm.exercises.judging import Key, Verdict

from .folder import Assignment, Item, Student
from .identity import Register, students_named
from .marks import Mark, read_marks, reference
from .progress import progress
from .submissions import Notebook, Writing, read_notebook, uploads

NOT_RUN = "No answer was recorded: this exercise's answer cell failed, was not run or was cleared."
RUN_AGAIN = "Run all the cells, save the notebook and hand it in again."

Handed = tuple[PurePosixPath, Notebook]


@dataclass
class Answer:
    """One student's answer to one question. `points` is None while it awaits a mark."""

    item: Item
    key: Key
    verdict: Verdict
    points: float | None
    shown: str = ""
    writing: Writing = field(default_factory=Writing)
    comment: str = ""
    ref: str = ""


@dataclass
class Result:
    """One row of the gradebook. It has no answers if the notebook could not be graded."""

    student: Student
    status: str
    note: str = ""
    file: str = ""
    answers: list[Answer] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        """The points earned on the questions that have been marked."""
        points = [answer.points for answer in self.answers if answer.points is not None]
        return sum(points) if points else None

    @property
    def awaiting(self) -> float:
        """The points on questions that have not."""
        return sum(answer.item.points for answer in self.answers if answer.points is None)


@dataclass
class Grades:
    """The class's results, the files that belong to nobody, and the marks entered so far."""

    assignment: Assignment
    results: list[Result]
    unmatched: dict[str, str]
    marks: dict[str, Mark]

    def max_score(self, result: Result) -> float:
        """Points that await a mark count neither for a student nor against them."""
        total = sum(item.points for item in self.assignment.items)
        if result.answers:
            return total - result.awaiting
        return total - min((other.awaiting for other in self.results if other.answers), default=0)


def grade(folder: Path, submissions: Path, roster: list[Student] | None = None) -> Grades:
    """Grade a folder, a zip file or a notebook against an assignment's stored keys."""
    assignment = Assignment.open(folder)
    if roster and not assignment.is_common:
        raise ValueError(f"{folder} has its roster. To add students, use `assign --add`.")
    with uploads(submissions) as found:
        handed = [(u.path, read_notebook(u)) for u in progress(found, len(found), "Grading")]
    students = assignment.students
    if assignment.is_common:
        named = roster or students_named([upload.path for upload in found if upload.is_notebook])
        students = [replace(student, stamp=students[0].stamp) for student in named]

    register = Register(students)
    owners = {} if assignment.is_common else {student.stamp: student for student in students}
    by_student: dict[str, list[Handed]] = defaultdict(list)
    unmatched, misnamed = {}, {}
    for path, notebook in handed:
        if sender := register.sender(path, notebook.stamps):
            by_student[sender.id].append((path, notebook))
        elif stamps := notebook.stamps & owners.keys():
            owner = owners[min(stamps)]
            unmatched[str(path)] = f"It is {owner.id}'s handout. Rename it {owner.file}.ipynb."
            misnamed[owner.id] = f"{path} is this student's handout, under another name."
        elif path.suffix.lower() == ".zip":
            unmatched[str(path)] = "Unpack it, or name it as the submissions."
        else:
            unmatched[str(path)] = "Its name fits no one student."

    results = [
        _grade_student(assignment, student, by_student[student.id], owners)
        if by_student[student.id]
        else Result(student, "missing", misnamed.get(student.id, "No file was found."))
        for student in students
    ]
    marks = read_marks(assignment, students)
    _enter_marks(results, marks)
    return Grades(assignment, results, unmatched, marks)


def _grade_student(
    assignment: Assignment, student: Student, handed: list[Handed], owners: dict[str, Student]
) -> Result:
    notebooks = [(path, n) for path, n in handed if not n.fault or n.fault[0] != "not a notebook"]
    results = [
        replace(_grade_notebook(assignment, student, notebook, owners), file=str(path))
        for path, notebook in notebooks or handed[:1]
    ]
    if len(results) == 1:
        return results[0]
    each = "; ".join(
        f"{result.file} ({result.status if result.score is None else f'scores {result.score:g}'})"
        for result in results
    )
    return Result(student, "duplicate", f"There are {len(results)} notebooks; keep one: {each}.")


def _grade_notebook(
    assignment: Assignment, student: Student, notebook: Notebook, owners: dict[str, Student]
) -> Result:
    if notebook.fault:
        return Result(student, *notebook.fault)
    if others := sorted((notebook.stamps & owners.keys()) - {student.stamp}):
        extent = "Some of its answers come" if student.stamp in notebook.stamps else "It comes"
        note = f"{extent} from the handout of {', '.join(owners[stamp].id for stamp in others)}."
        return Result(student, "someone else's", note)
    if student.stamp not in notebook.stamps:
        return Result(student, "wrong notebook", "It is not a handout of this assignment.")
    recorded = notebook.answers(student.stamp)
    checked = list(dict.fromkeys(i.exercise for i in assignment.items if i.kind != "written"))
    if checked and not recorded:
        return Result(student, "never run", f"It holds no recorded answer. {RUN_AGAIN}")

    keys = assignment.keys(student)
    writings = notebook.writing(keys.given)
    answers = []
    for item in assignment.items:
        key = keys.questions[item.column]
        if item.kind == "written":
            writing = writings[item.exercise]
            # Where code has nothing else to answer, its comments may be the written answer.
            if writing.text or (writing.code and item.exercise not in checked):
                answer = Answer(item, key, Verdict("written"), None, writing=writing)
                answer.ref = reference(student, item, writing)
            else:
                answer = Answer(item, key, key.judge(None), None)
        elif item.exercise not in recorded:
            answer = Answer(item, key, Verdict("not run", NOT_RUN), 0)
        else:
            entry = recorded[item.exercise].get(item.name)
            verdict = key.judge(entry)
            answer = Answer(item, key, verdict, item.points * (verdict.outcome == "right"))
            if verdict.outcome not in ("blank", "unreadable"):
                answer.shown = key.show(recorded[item.exercise][item.name]["value"])
        answers.append(answer)
    if not_run := [exercise for exercise in checked if exercise not in recorded]:
        note = f"No answer was recorded for {', '.join(not_run)}."
        return Result(student, "partly run", note, answers=answers)
    return Result(student, "graded", answers=answers)


def _enter_marks(results: list[Result], marks: dict[str, Mark]) -> None:
    by_question = defaultdict(list)
    for result in results:
        for answer in result.answers:
            by_question[answer.item.column].append(answer)
            for label in (answer.ref, f"{result.student.id} {answer.item.column}"):
                if label in marks and marks[label].points is not None:
                    answer.points, answer.comment = marks[label]
    # Blank written answers wait until their question's marking begins, so that until then
    # the whole class is scored out of the same total.
    for answers in by_question.values():
        written = [answer for answer in answers if answer.ref]
        if not written or any(answer.points is not None for answer in written):
            for answer in answers:
                if answer.points is None and not answer.ref:
                    answer.points = 0
    for result in results:
        if result.status == "graded" and result.awaiting:
            result.status = "awaiting marks"

"""Give everyone on the roster a status and, where their notebook allows it, a score."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from islands_glm.exercises.judging import Key, Verdict
from islands_glm.messages import listing

from .archive import Archive, File
from .examples import Example, failing_example
from .folder import Assignment, Item, Student
from .identity import Register, split_path, students_named
from .marks import Mark, read_marks, references
from .submissions import LOST, NOT_A_NOTEBOOK, Notebook
from .writing import Writing, find_writing

NOT_RUN = "No answer was recorded: this exercise's answer cell failed, was not run or was cleared."
NOT_SAVED = "The editor that saved this notebook left out this answer's values."
RUN_AGAIN = "Run all the cells, save the notebook and hand it in again."

# One student's files in one batch, and where that batch came from.
Handed = tuple[str, list[File]]


@dataclass
class Answer:
    """One student's answer to one question. `points` is None while it awaits a mark.

    `points` are out of the question's own, and `worth` is what the question now counts for.
    `refs` are the references under which a written answer may stand in a marks file.
    """

    item: Item
    key: Key
    verdict: Verdict
    points: float | None
    shown: str = ""
    writing: Writing = field(default_factory=Writing)
    comment: str = ""
    refs: tuple[str, ...] = ()
    worth: float = 0
    example: Example | None = None

    @property
    def earned(self) -> float | None:
        """The points that count. A dropped question awaits no mark."""
        if not self.worth:
            return 0
        return None if self.points is None else self.points * self.worth / (self.item.points or 1)


@dataclass
class Result:
    """One row of the gradebook. It has no answers if the notebook could not be graded.

    `paths` are all the files that the student handed in.
    """

    student: Student
    status: str
    note: str = ""
    file: str = ""
    answers: list[Answer] = field(default_factory=list)
    paths: list[PurePosixPath] = field(default_factory=list)

    @property
    def page(self) -> str:
        """Their feedback's path within the reports' folder."""
        return f"feedback/{self.student.file}.html"

    def remark(self, sentence: str) -> None:
        """Add to the note."""
        self.note = f"{self.note} {sentence}".strip()

    @property
    def score(self) -> float | None:
        """The points earned on the questions that have been marked."""
        points = [a.earned for a in self.answers if a.worth and a.earned is not None]
        return sum(points) if points else None

    @property
    def awaiting(self) -> float:
        """The points on questions that have not."""
        return sum(answer.worth for answer in self.answers if answer.points is None)

    @property
    def final_score(self) -> float | None:
        """The score, once nothing awaits a mark."""
        return None if self.awaiting else self.score


@dataclass
class Grades:
    """The class's results, the files that belong to nobody, and the marks entered so far."""

    assignment: Assignment
    results: list[Result]
    unmatched: dict[str, str]
    marks: dict[str, Mark]
    worth: dict[str, float]

    @property
    def total(self) -> float:
        """Full marks."""
        return sum(self.worth.values())

    def max_score(self, result: Result) -> float:
        """Points that await a mark count neither for a student nor against them."""
        if result.answers:
            return self.total - result.awaiting
        return self.total - self._least_awaiting

    @cached_property
    def _least_awaiting(self) -> float:
        return min((result.awaiting for result in self.results if result.answers), default=0)


def grade(
    assignment: Assignment,
    archive: Archive,
    worth: dict[str, float],
    more_marks: Sequence[Path] = (),
) -> Grades:
    """Grade all that has been handed in so far against an assignment's stored keys."""
    paths = [file.path for _, files in archive.batches for file in files]
    named = students_named(paths if assignment.is_common and not archive.roster else [])
    students = _students(assignment, archive, named)
    owners = {} if assignment.is_common else {student.stamp: student for student in students}
    register = Register(students, paths)
    by_file = {student.file.casefold(): student for student in students}

    def sender(file: File) -> Student | None:
        if named:
            return by_file.get(named[file.path].file.casefold())
        stamps = archive.notebook(file).stamps & owners.keys()
        if assignment.salt and len(stamps) == 1 and not register.possible(file.path):
            return owners[min(stamps)]  # a shared notebook goes by the id typed into it
        return register.sender(file.path, stamps)

    handed: dict[str, list[Handed]] = defaultdict(list)
    strays: dict[str, list[File]] = {}
    for source, files in archive.batches:
        by_student: dict[str | None, list[File]] = defaultdict(list)
        for file in files:
            by_student[student.id if (student := sender(file)) else None].append(file)
        strays[source] = by_student[None]
        for student_id, own in by_student.items():
            if student_id is not None:
                handed[student_id].append((source, own))

    unmatched, hints = {}, {}
    for file in (file for files in strays.values() for file in files):
        owner = next(
            (owners[s] for s in sorted(archive.notebook(file).stamps) if s in owners), None
        )
        possible = register.possible(file.path)
        unmatched[str(file.path)] = _advice(file.path, owner, possible)
        if owner:
            hints[owner.id] = f"{file.path} is this student's handout, under another name."

    results = []
    for student in students:
        for file in _set_aside_others_uploads(handed[student.id], student, register):
            unmatched[str(file.path)] = (
                f"It points to {student.id}, but another account uploaded it. "
                "Name it with its sender's id alone."
            )
        grade_files = partial(_grade_files, assignment, worth, student, archive, owners)
        if handed[student.id]:
            results.append(_standing(handed[student.id], grade_files))
            results[-1].paths = [file.path for _, files in handed[student.id] for file in files]
        else:
            results.append(Result(student, "missing", hints.get(student.id, "No file was found.")))
    marks = read_marks(assignment, students, more_marks)
    _enter_marks(results, marks)
    return Grades(assignment, results, unmatched, marks, worth)


def _students(
    assignment: Assignment, archive: Archive, named: dict[PurePosixPath, Student]
) -> list[Student]:
    if not assignment.is_common:
        return assignment.students
    senders: dict[str, Student] = {}
    for file in (file for batch in archive.batches for file in batch.files):
        if named and file.fault != NOT_A_NOTEBOOK:
            senders.setdefault(named[file.path].file.casefold(), named[file.path])
    students = archive.roster or senders.values()
    return [replace(student, stamp=assignment.stamp) for student in students]


def _set_aside_others_uploads(
    handed: list[Handed], student: Student, register: Register
) -> list[File]:
    """Once a student's own account is known, a file from any other cannot spoil their result."""
    files = [file for _, batch in handed for file in batch]
    uploaders = {f: u for f in files if (u := split_path(f.path)[0]) and u.is_sure}
    own = {u.key for file, u in uploaders.items() if register.is_uploader(student, file.path)}
    others = [file for file, uploader in uploaders.items() if own and uploader.key not in own]
    batches = [(source, [f for f in batch if f not in others]) for source, batch in handed]
    handed[:] = [(source, batch) for source, batch in batches if batch]
    return others


def _advice(path: PurePosixPath, owner: Student | None, possible: list[Student]) -> str:
    ids = listing(student.id for student in possible)
    if owner and possible:
        return f"It is {owner.id}'s handout, but its name suggests {ids}. Name it for its sender."
    if owner:
        return f"It is {owner.id}'s handout. Rename it {owner.file}.ipynb."
    if path.suffix.lower() == ".zip":
        return "Unpack it, or name it as the submissions."
    if possible:
        return f"Its name suggests {ids}, but not for certain. Name it with its sender's id alone."
    return "Its name fits no one student."


def _standing(handed: list[Handed], grade_files: Callable[[list[File]], Result]) -> Result:
    """The result of a student's latest batch, unless that would lose a score or undo a change."""
    (source, files), *later = handed
    result, replaced, remark = grade_files(files), [], ""
    for new_source, new_files in later:
        if _copies(new_files) == _copies(files) and result.answers:
            source = new_source
            continue
        new = grade_files(new_files)
        was_replaced = new_source != source and _copies(new_files) in replaced
        then, now = _time(result.file), _time(new.file)
        if result.answers and (now < then if now and then else was_replaced):
            remark = f"{result.file} counts, from {source}: it came after {new.file or 'these'}."
        elif result.answers and not new.answers and new.status != "duplicate":
            remark = f"The earlier notebook counts, as {new.file} is {new.status!r}."
        else:
            remark = f"It replaces {result.file}, from an earlier run." * bool(result.answers)
            replaced.append(_copies(files))
            source, files, result = new_source, new_files, new
    result.remark(remark * bool(result.answers))
    return result


def _time(path: str) -> datetime | None:
    uploader, _ = split_path(PurePosixPath(path))
    return uploader.time if uploader else None


def _copies(files: list[File]) -> list[str]:
    return sorted(file.copy for file in files if file.fault != NOT_A_NOTEBOOK)


def _grade_files(
    assignment: Assignment,
    worth: dict[str, float],
    student: Student,
    archive: Archive,
    owners: dict[str, Student],
    files: list[File],
) -> Result:
    notebooks = [file for file in files if file.fault != NOT_A_NOTEBOOK]
    results = []
    for file in notebooks or files[:1]:
        results.append(_grade_notebook(assignment, worth, student, archive.notebook(file), owners))
        results[-1].file = str(file.path)
    if result := results[0] if len(results) == 1 else _latest_attempt(results):
        uploader, _ = split_path(PurePosixPath(result.file))
        if uploader and uploader.is_sure and uploader.is_late:
            result.remark("It was handed in late.")
        # Blackboard's own file about an attempt has no name after the prefix.
        others = [f.path for f in files if f not in notebooks and split_path(f.path)[1]]
        if others and any(a.item.kind == "written" and not a.writing.text for a in result.answers):
            result.remark(f"Look for written answers in {listing(others)}.")
        return result
    each = "; ".join(
        f"{result.file} ({result.status if result.score is None else f'scores {result.score:g}'})"
        for result in results
    )
    return Result(student, "duplicate", f"There are {len(results)} notebooks; keep one: {each}.")


def _latest_attempt(results: list[Result]) -> Result | None:
    """Of one account's dated attempts, the latest that can be graded, if just one is."""
    uploaders = [split_path(PurePosixPath(result.file))[0] for result in results]
    dated = [(u.time, r) for u, r in zip(uploaders, results, strict=True) if u and u.time]
    if len(dated) < len(results) or len({uploader.key for uploader in uploaders if uploader}) > 1:
        return None
    dated.sort(key=lambda pair: pair[0], reverse=True)
    (time, latest), *earlier = [pair for pair in dated if pair[1].answers] or dated
    if earlier and earlier[0][0] == time:
        return None
    when = f"{time.day} {time:%B %Y at %H:%M}"
    if latest is dated[0][1]:
        latest.remark(f"The latest of {len(results)} attempts counts, from {when}.")
    else:
        latest.remark(f"The attempt of {when} counts, as the latest is {dated[0][1].status!r}.")
    return latest


def _grade_notebook(
    assignment: Assignment,
    worth: dict[str, float],
    student: Student,
    notebook: Notebook,
    owners: dict[str, Student],
) -> Result:
    if notebook.fault:
        return Result(student, *notebook.fault)
    if others := sorted((notebook.stamps & owners.keys()) - {student.stamp}):
        extent = "Some of its answers come" if student.stamp in notebook.stamps else "It comes"
        note = f"{extent} from the handout of {', '.join(owners[stamp].id for stamp in others)}."
        return Result(student, "someone else's", note)
    if notebook.stamps.isdisjoint({student.stamp, assignment.salt}):
        return Result(student, "wrong notebook", "It is not a handout of this assignment.")
    recorded = notebook.answers(student.stamp)
    counting = [item for item in assignment.items if worth[item.column]]
    checked = list(dict.fromkeys(item.exercise for item in counting if item.kind != "written"))
    if checked and not recorded:
        return Result(student, "never run", f"It holds no recorded answer. {RUN_AGAIN}")

    keys = assignment.keys(student)
    asked = [item.exercise for item in assignment.items if item.kind == "written"]
    writings = find_writing(notebook.cells, keys.given, asked, assignment.title)
    answers = []
    for item in assignment.items:
        key = keys.questions[item.column]
        if item.kind == "written":
            if writing := writings[item.exercise]:
                answer = Answer(item, key, Verdict("written"), None, writing=writing)
                answer.refs = references(student, item, writing)
            else:
                answer = Answer(item, key, key.judge(None), None)
        elif item.exercise not in recorded:
            answer = Answer(item, key, Verdict("not run", NOT_RUN), 0)
        elif recorded[item.exercise].get(item.name) == LOST:
            answer = Answer(item, key, Verdict("lost", NOT_SAVED), None)
        else:
            entry = recorded[item.exercise].get(item.name)
            verdict = key.judge(entry)
            answer = Answer(item, key, verdict, item.points * (verdict.outcome == "right"))
            if verdict.outcome not in ("blank", "unreadable"):
                answer.shown = key.show(recorded[item.exercise][item.name]["value"])
            if item.kind == "function" and verdict.outcome in ("wrong", "mistake"):
                probes = key.probes or notebook.probes(item.exercise, item.name)
                given = recorded[item.exercise][item.name]["value"]
                answer.example = failing_example(item.name, key, probes, given)
        answer.worth = worth[item.column]
        answers.append(answer)
    written = [item.exercise for item in counting if item.kind == "written"]
    lost = [a.item.column for a in answers if a.worth and a.verdict.outcome == "lost"]
    not_run = [exercise for exercise in checked if exercise not in recorded]
    result = Result(student, "partly run" if not_run else "graded", answers=answers)
    for sentence, exercises in {
        "No answer was recorded for {}.": not_run,
        "Nothing was written for {}.": [name for name in written if not writings[name]],
        "Some writing may or may not be for {}.": [n for n in written if writings[n].doubtful],
        "Its editor saved no values for {}, to be marked by hand or run again.": lost,
    }.items():
        if exercises:
            result.remark(sentence.format(", ".join(exercises)))
    return result


def _enter_marks(results: list[Result], marks: dict[str, Mark]) -> None:
    by_question = defaultdict(list)
    for result in results:
        for answer in result.answers:
            by_question[answer.item.column].append(answer)
            for label in (*reversed(answer.refs), f"{result.student.id} {answer.item.column}"):
                if label in marks and marks[label].points is not None:
                    answer.points, answer.comment, _ = marks[label]
    # Blank written answers wait until their question's marking begins, so that until then
    # the whole class is scored out of the same total.
    for answers in by_question.values():
        written = [answer for answer in answers if answer.refs]
        if not written or any(answer.points is not None for answer in written):
            for answer in answers:
                if answer.points is None and answer.verdict.outcome == "blank":
                    answer.points = 0
    for result in results:
        if result.status == "graded" and result.awaiting:
            result.status = "awaiting marks"

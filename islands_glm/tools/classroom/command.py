"""The commands `exercises`, `assign` and `grade`. Imports wait, so that each starts quickly."""

import argparse
import gc
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .folder import Student


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add this package's commands to the command line."""
    listing = subparsers.add_parser("exercises", help="list exercises, or check ones you wrote")
    _add_selection(listing)
    listing.add_argument("--check", action="store_true", help="try them on imaginary students")
    listing.add_argument("--students", type=int, default=20, metavar="N", help="how many (20)")
    listing.set_defaults(run=_exercises)

    assign = subparsers.add_parser("assign", help="write a handout and a solution for each student")
    _add_selection(assign)
    _add_roster(assign, "the class list; without one, everyone gets the same handout")
    assign.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    assign.add_argument("--title", help="the handouts' heading (the folder's name)")
    assign.add_argument(
        "--add", action="store_true", help="add the roster's new students to an existing folder"
    )
    assign.add_argument(
        "--shared", action="store_true", help="write one notebook, which each opens with their id"
    )
    assign.add_argument(
        "--practice", action="store_true", help="say at once whether each answer is right"
    )
    assign.add_argument(
        "--install", metavar="SOURCE", help="an address or a wheel to install the package from"
    )
    assign.set_defaults(run=_assign)

    grade = subparsers.add_parser("grade", help="grade notebooks, without running them")
    grade.add_argument("assignment", type=Path, help="the folder that assign wrote")
    grade.add_argument("submissions", type=Path, help="a folder, a zip file or one notebook")
    grade.add_argument(
        "--out", type=Path, default=Path("grades.csv"), metavar="CSV", help="(grades.csv)"
    )
    _add_roster(grade, "the class list, for an assignment that was made without one")
    grade.add_argument(
        "--gradebook", type=Path, metavar="EXPORT", help="your system's export, to fill in"
    )
    grade.add_argument("--column", metavar="NAME", help="its column (the assignment's title)")
    for flag, kind, metavar, purpose in [
        ("--marks", Path, "FILE", "marks that written.html saved"),
        ("--drop", str, "QUESTION", "questions or exercises that no longer count"),
        ("--points", str, "QUESTION=N", "what a question is worth from now on"),
    ]:
        grade.add_argument(
            flag, type=kind, nargs="+", action="extend", default=[], metavar=metavar, help=purpose
        )
    grade.set_defaults(run=_grade)


def _add_roster(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--roster", type=Path, metavar="FILE", help=purpose)
    parser.add_argument("--id-column", metavar="NAME", help="the roster's column of ids")


def _add_selection(parser: argparse.ArgumentParser) -> None:
    def option(flag: str, **settings: object) -> None:
        parser.add_argument(flag, action="extend", default=[], **settings)  # type: ignore[arg-type]

    option(
        "--chapters", type=_chapters, metavar="3,6", help="chapters or primers: 3,6 or 1-4 or logs"
    )
    option("--exercises", type=_words, metavar="ID,ID", help="single exercises, by id")
    option("--private", type=Path, nargs="+", metavar="FILE", help="files of your own exercises")


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _chapters(text: str) -> list[int | str]:
    chapters: list[int | str] = []
    for word in _words(text):
        span = re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", word)
        if word.isalpha():  # a primer
            chapters.append(word.lower())
        elif span and int(span[2] or span[1]) >= int(span[1]):
            chapters += range(int(span[1]), int(span[2] or span[1]) + 1)
        else:
            raise argparse.ArgumentTypeError(f"write chapters as 3,6 or 1-4 or logs, not {text!r}")
    return chapters


def _students(args: argparse.Namespace) -> "list[Student] | None":
    if args.roster is None:
        return None
    from .roster import read_roster

    students, notes = read_roster(args.roster, args.id_column)
    print(*notes, sep="\n")
    return students


def _collect_seldom() -> None:
    """Looking for cycles among the libraries and notebooks can take a fifth of a run."""
    gc.set_threshold(100_000)


def _assign(args: argparse.Namespace) -> None:
    _collect_seldom()
    if "numpy" not in sys.modules:  # its threads only slow down many small fits
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    from islands_glm.exercises.catalogue import select
    from islands_glm.messages import counted, listing

    from .assigning import add_students, assign
    from .folder import Assignment
    from .initials import mistakable
    from .sharing import SHARED

    exercises = select(args.chapters, args.exercises, args.private)
    students = _students(args)
    jobs = min(os.cpu_count() or 1, 8)
    options = {"shared": args.shared, "practice": args.practice, "install": args.install}
    if args.add:
        earlier = Assignment.open(args.out)
        had = {"shared": earlier.salt, "practice": earlier.is_practice, "install": earlier.install}
        if new := [name for name in options if options[name] and not had[name]]:
            raise ValueError(
                f"{args.out} was made without --{new[0]}, and --add cannot change that."
            )
        added = add_students(args.out, students or [], exercises, jobs=jobs)
        names = "".join(f"\n  {args.out / 'handouts' / student.file}.ipynb" for student in added)
        if added and earlier.salt:
            names = f"\nPost {args.out / SHARED} again. Copies of the earlier one still count."
        print(f"Added {counted(len(added), 'student')}; the others are unchanged.{names}")
        return
    assignment = assign(exercises, students, args.out, title=args.title, jobs=jobs, **options)
    points = sum(item.points for item in assignment.items)
    written = sum(item.points for item in assignment.items if item.kind == "written")
    wrote = f"{counted(len(assignment.students), 'handout')} to {args.out / 'handouts'}"
    if args.shared:
        size = (args.out / SHARED).stat().st_size / 1000
        wrote = f"{args.out / SHARED} ({size:,.0f} kB) for a class of {len(assignment.students):,}"
    print(
        f"Wrote {wrote}: {counted(len(exercises), 'exercise')}, {counted(points, 'point')}"
        + (f", of which you mark {written:g}." if written else ".")
    )
    print(f"Give out only what is in {args.out / 'handouts'}. The rest holds the answers.")
    if args.shared:
        print(f"Tell students which id to type: it looks like {assignment.students[0].id}.")
        if near := mistakable(assignment.students):
            print(
                f"{listing(near)} are one typing slip from a classmate's id, and the roster has no "
                "names that tell them apart. Ask those students to check what they type."
            )
    if args.practice:
        print("A practice notebook holds its answers, scrambled. Give no credit for its score.")
    if not args.install:
        print("Students need the package. With --install, the notebook installs it for them.")


def _grade(args: argparse.Namespace) -> None:
    _collect_seldom()
    from .gradebook import Options, update_gradebook

    if args.column and not args.gradebook:
        raise ValueError("--column names a column of the export that --gradebook gives.")
    options = Options(
        _students(args), args.gradebook, args.column, args.marks, args.drop, args.points
    )
    print(*update_gradebook(args.assignment, args.submissions, args.out, options), sep="\n")


def _exercises(args: argparse.Namespace) -> None:
    from islands_glm.exercises import catalogue

    chapters = args.chapters
    if not (chapters or args.exercises or args.private):
        chapters = catalogue.all_chapters()
    exercises = catalogue.select(chapters, args.exercises, args.private)
    width = max(len(exercise.id) for exercise in exercises)
    if not args.check:
        print(f"{'id':{width}}  difficulty  checked  written  title")
        for exercise in exercises:
            written = sum(q.points for q in exercise.questions if q.kind == "written")
            checked = sum(q.points for q in exercise.questions) - written
            points = f"{checked:7g}  {written:7g}"
            print(f"{exercise.id:{width}}  {exercise.difficulty:10}  {points}  {exercise.title}")
        return

    import matplotlib

    from .validation import quick_question_faults, try_exercise

    if args.students < 1:
        raise ValueError("--students must be 1 or more.")
    matplotlib.use("agg")
    faults = [
        fault
        for number in chapters
        for question in catalogue.chapter_sheet(number).quick_questions
        for fault in quick_question_faults(question)
    ]
    for fault in faults:
        print(f"Quick question: {fault}")
    for exercise in exercises:
        trial = try_exercise(exercise, args.students)
        cost = f"{trial.seconds_each * 1000:4.0f} ms a student, {trial.redrawn:.0%} redrawn"
        print(f"{exercise.id:{width}}  {'FAULT' if trial.faults else 'ok   '} {cost}", flush=True)
        if trial.copied:
            rates = ", ".join(f"{name} {rate:.0%}" for name, rate in trial.copied.items())
            print(f"    A classmate's answer passes: {rates}")
        for fault in trial.faults:
            print(f"    {fault}")
        faults += trial.faults
    if faults:
        raise ValueError("Mend the faults above, and check again.")

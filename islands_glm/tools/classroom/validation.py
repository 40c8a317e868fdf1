"""Try an exercise on many imaginary students, before a real one meets its faults."""

import contextlib
import io
import re
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from islands_glm.exercises.answers import Handout, Response
from islands_glm.exercises.cells import Cell, handout_cells, solution_cells
from islands_glm.exercises.inline import EVAL
from islands_glm.exercises.judging import Key, round_figures
from islands_glm.exercises.source import Exercise, Question
from islands_glm.exercises.versions import Version, make_version

from .datafiles import with_copies

NOT_PLAIN = re.compile(r"\{(?!eval)[a-z:-]+\}`|(```|:::)\{|\]\([\w./-]+\.md|^#+ ", re.MULTILINE)
MATHS = re.compile(r"\$[^$]+\$|\\[a-z]{2,}")
MOST_CLASSMATES = 40  # whose answers each student tries


@dataclass
class Trial:
    """How an exercise fared. `copied` says how often a classmate's number passes, by question."""

    faults: list[str]
    redrawn: float = 0.0
    seconds_each: float = 0.0
    copied: dict[str, float] = field(default_factory=dict)


def try_exercise(exercise: Exercise, students: int = 20) -> Trial:
    """Check the wording, draw many versions, and run a handout and some solutions."""
    with tempfile.TemporaryDirectory() as scratch:  # with only the files that would travel
        try:
            exercise = with_copies(exercise, Path(scratch) / "data")
        except ValueError as error:
            return Trial([str(error)])
        return _try(exercise, students)


def _try(exercise: Exercise, students: int) -> Trial:
    faults = list(_wording_faults(exercise))
    try:
        public = make_version(exercise)
        start = time.process_time()
        versions = [make_version(exercise, "trial", str(number)) for number in range(students)]
        seconds = time.process_time() - start
    except ValueError as error:
        return Trial([*faults, str(error)])
    if make_version(exercise).data != public.data:
        faults.append("The data are not repeatable. Draw them with rng, as in seed=rng.")
    rejected = Counter(reason for version in versions for reason in version.rejected)
    redrawn = rejected.total() / (rejected.total() + students)
    if redrawn > 0.75:
        faults.append(f"{redrawn:.0%} of draws are thrown away. {rejected.most_common(1)[0][0]}")
    for question in exercise.questions:
        answers = {repr(version.keys[question.name].right) for version in versions}
        if question.kind in ("number", "percent") and students >= 5 and len(answers) == 1:
            faults.append(f"`{question.name}` is the same for everyone. Draw it with rng or own.")
    faults += _running_faults(public, handout_cells(public, 1), solved=False)
    for version in (public, *versions[:1]):
        faults += _running_faults(version, solution_cells(version, 1), solved=True)
    copied = {
        question.name: copying_rate([version.keys[question.name] for version in versions])
        for question in exercise.questions
        if question.kind in ("number", "percent") and students > 1
    }
    return Trial(list(dict.fromkeys(faults)), redrawn, seconds / students, copied)


def copying_rate(keys: list[Key]) -> float:
    """How often one student's right answer passes for another, rounded as best suits a copier."""
    pairs = [
        (key, keys[(place + step) % len(keys)].right[0])
        for place, key in enumerate(keys)
        for step in range(1, min(len(keys), MOST_CLASSMATES + 1))
    ]
    roundings = (float, lambda number: round_figures(number, 2), lambda number: round(number, 2))
    return max(
        sum(key.accepts(list(map(rounded, copy))) for key, copy in pairs) / len(pairs)
        for rounded in roundings
    )


def quick_question_faults(question: Question) -> Iterator[str]:
    """What is wrong with a quick question."""
    if sorted(option.condition for option in question.options)[-2:] != ["False", "True"]:
        yield f"'{question.ask}' needs exactly one [x]."
    yield from _short_text_faults(question)
    if any(EVAL.search(text) for text in _short_texts(question)):
        yield f"'{question.ask}' has no data, so it cannot use {{eval}}."


def run_cells(version: Version, cells: list[Cell]) -> dict:
    """Run an exercise's cells as a kernel would, and return the answers that they record."""
    import matplotlib.pyplot as plt

    recorded: dict = {}

    class Recorder(Handout):
        def show(self, response: Response) -> None:
            recorded.update((response.record or {})["answers"])

    forms = {name: vars(form) for name, form in version.forms.items()}
    names = {"homework": Recorder("trial", {version.exercise.id: forms})}
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            for cell in cells:
                if cell.cell_type == "code":
                    exec(cell.source, names)
        finally:
            plt.close("all")
    return recorded


def _running_faults(version: Version, cells: list[Cell], solved: bool) -> Iterator[str]:
    notebook = "solution" if solved else "untouched handout"
    try:
        recorded = run_cells(version, cells)
    except Exception as error:
        yield f"The {notebook} stops with {type(error).__name__}: {error}"
        return
    for name in version.forms:
        outcome = version.keys[name].judge(recorded[name]).outcome
        if (outcome == "right") != solved:
            yield f"The {notebook} is judged {outcome} on `{name}`. Is something not seeded?"


def _wording_faults(exercise: Exercise) -> Iterator[str]:
    prose = [exercise.text, exercise.hint, *(b.text for b in exercise.solution if not b.is_code)]
    for text in prose:
        if found := NOT_PLAIN.search(
            re.sub(r"```(python|text)\n.*?```", "", text, flags=re.DOTALL)
        ):
            yield f"A handout cannot show '{found[0]}': use no roles, headings or chapter links."
    for block in exercise.solution:
        if (
            block.is_code
            and not block.alt
            and re.search(r"\bplt\.|\.plots?\b|\.hist\(", block.text)
        ):
            yield "A block that draws must open with '```python plot: what the plot shows'."
    for question in exercise.questions:
        yield from _short_text_faults(question)
        if any(EVAL.search(text) for _, text in question.rubric):
            yield "A rubric serves the whole class, so it cannot use {eval}."


def _short_texts(question: Question) -> list[str]:
    return [
        question.ask,
        *(text for _, text in [*question.mistakes, *question.rubric]),
        *(text for option in question.options for text in (option.text, option.why)),
    ]


def _short_text_faults(question: Question) -> Iterator[str]:
    for text in _short_texts(question):
        if MATHS.search(text):
            yield f"Feedback shows no TeX. Use backticks or plain symbols in: {text}"

"""An exercise as notebook cells: for practice, as a handout, and as that handout's solution."""

from typing import NamedTuple

from islands_glm.exercises.markers import DATA_NOTE, PROMPT
from islands_glm.messages import counted

from .inline import EVAL
from .judging import Key
from .source import Question
from .versions import IMPORTS, Version


class Cell(NamedTuple):
    """`role` is text, data, work, answer or written."""

    role: str
    source: str

    @property
    def cell_type(self) -> str:
        """What Jupyter calls this kind of cell."""
        return "markdown" if self.role in ("text", "written") else "code"


def practice_cells(
    version: Version, title: str, number: int, *, solution: bool = True
) -> list[Cell]:
    """The exercise in a chapter's notebook, with a live check and the solution folded."""
    folds = [_folded("Hint", version.hint)]
    if solution:
        folds.append(_folded("Solution", worked_solution(version)))
    heading = f"### {title}: {version.exercise.title}"
    return [
        Cell("text", f"{heading}\n\n{statement(version)}"),
        Cell("data", _data_code(version, number, practice_data(version))),
        *_blank_cells(version, number, "ig"),
        Cell("text", "\n\n".join(folds)),
    ]


def handout_cells(version: Version, number: int) -> list[Cell]:
    """The exercise with one student's data, and nothing of its solution."""
    return [*_opening(version, number), *_blank_cells(version, number, "homework")]


def shared_cells(version: Version, number: int) -> list[Cell]:
    """The exercise as a whole class gets it. Its first code cell fetches what is one student's."""
    exercise = version.exercise
    values = "\n".join(
        f'{name} = homework.data("{exercise.id}", "{name}")' for name in version.data
    )
    fetch = f'{_data_cell(version, number, values).source}\nhomework.ask("{exercise.id}")'
    story = "" if EVAL.search(exercise.text) else version.text
    text = "\n\n".join(filter(None, [_heading(version, number), label(version), story]))
    return [Cell("text", text), Cell("data", fetch), *_blank_cells(version, number, "homework")]


def own_questions(version: Version) -> str:
    """The Markdown that `shared_cells` leaves out, since it differs between students."""
    story = version.text if EVAL.search(version.exercise.text) else ""
    parts = [story, list_questions(version, points=True), _folded("Hint", version.hint)]
    return "\n\n".join(filter(None, parts))


def solution_cells(version: Version, number: int) -> list[Cell]:
    """The handout, worked. Run and handed in, it earns full marks."""
    cells = _opening(version, number)
    cells += [Cell("work" if b.is_code else "written", b.text) for b in version.solution]
    if version.forms:
        values = {
            name: f'"{", ".join(key.right[0])}"' if key.options else name
            for name, key in version.keys.items()
        }
        cells.append(Cell("answer", _answer_call(version, "homework", values)))
    return [*cells, Cell("text", "\n\n".join(closing_words(version)))]


def label(version: Version) -> str:
    """The exercise's id and difficulty."""
    return f"`{version.exercise.id}` · {version.exercise.difficulty}"


def worked_solution(version: Version) -> str:
    """The solution as Markdown, with its code not run."""
    worked = [f"```python\n{b.text}\n```" if b.is_code else b.text for b in version.solution]
    return "\n\n".join([*worked, *closing_words(version)])


def statement(version: Version, *, points: bool = False) -> str:
    """The Markdown that sets the exercise: its label, its story and its questions."""
    return "\n\n".join(
        filter(None, [label(version), version.text, list_questions(version, points)])
    )


def _heading(version: Version, number: int) -> str:
    return f"## Exercise {number}: {version.exercise.title}"


def list_questions(version: Version, points: bool = False) -> str:
    """The questions as a Markdown list, with their options."""
    items = []
    for question in version.exercise.questions:
        key = version.keys[question.name]
        worth = f" ({counted(question.points, 'point')})" if points else ""
        several = " Choose all that apply." if question.kind == "choices" else ""
        item = f"- {_name(question)}: {key.ask}{several}{worth}"
        for letter, (text, _) in sorted(key.options.items()):
            item += f"\n  - **({letter})** {text}"
        items.append(item)
    return "\n".join(items)


def closing_words(version: Version) -> list[str]:
    """What follows a worked solution: the answers, and the rubric for a written one."""
    answers, rubric = [], []
    for question in version.exercise.questions:
        key = version.keys[question.name]
        if key.options:
            reasons = key.judge({"value": key.right[0]}).message
            answers.append(f"- {_name(question)}: {key.show(key.right[0])} *{reasons}*")
        elif question.kind in ("number", "percent"):
            answers.append(f"- {_name(question)}: {_by_method(question, key)}")
        rubric += [f"- {text} ({counted(points, 'point')})" for points, text in question.rubric]
    lists = {"Answers": answers, "A full written answer": rubric}
    return [f"**{title}**\n\n" + "\n".join(lines) for title, lines in lists.items() if lines]


def practice_data(version: Version) -> str:
    """Code that loads the book's data. Short values are shown, and long ones fetched."""
    lines = [
        f"{name} = {source}"
        if len(source) < 400
        else f'{name} = ig.exercise_data("{version.exercise.id}", "{name}")'
        for name, source in version.data.items()
    ]
    return "\n".join(lines)


def _opening(version: Version, number: int) -> list[Cell]:
    text = [
        _heading(version, number),
        statement(version, points=True),
        _folded("Hint", version.hint),
    ]
    values = "\n".join(f"{name} = {source}" for name, source in version.data.items())
    return [Cell("text", "\n\n".join(text)), _data_cell(version, number, values)]


def _data_cell(version: Version, number: int, values: str) -> Cell:
    purpose = f"your own data: {', '.join(version.data)}" if version.data else "the usual imports"
    return Cell("data", f"{DATA_NOTE} {purpose}\n{_data_code(version, number, values)}")


def _data_code(version: Version, number: int, values: str) -> str:
    """Exercises may use the same names, so each also keeps its data under a name of its own."""
    if not version.data:
        return IMPORTS
    return f"{IMPORTS}\n\n{values}\nexercise_{number}_data = {', '.join(version.data)}"


def _blank_cells(version: Version, number: int, caller: str) -> list[Cell]:
    exercise = version.exercise
    functions = [question for question in exercise.questions if question.kind == "function"]
    stubs = [
        f"def {question.name}({question.arguments}):\n    return ..."
        for question in functions
        if f"def {question.name}(" not in exercise.start
    ]
    work = "\n\n\n".join(filter(None, [exercise.start, *stubs])) or "# Your working"
    if version.data:
        reminder = "# Keep the next line: another exercise may use the same names."
        work = f"{reminder}\n{', '.join(version.data)} = exercise_{number}_data\n\n{work}"
    cells = [Cell("work", work)]
    if version.forms:
        values = dict.fromkeys(version.forms, "...") | {q.name: q.name for q in functions}
        cells.append(Cell("answer", _answer_call(version, caller, values)))
    if "written" in version.keys:
        cells.append(Cell("written", f"*{PROMPT}*"))
    return cells


def _answer_call(version: Version, caller: str, values: dict[str, str]) -> str:
    lines = [f"{caller}.answer(", f'    "{version.exercise.id}",']
    for name, form in version.forms.items():
        wanted = {
            "number": "a number" if form.size == 1 else f"a list of {form.size} numbers",
            "percent": "in percent" if form.size == 1 else f"a list of {form.size} percentages",
            "function": "your function",
            "choice": "a letter, in quotation marks",
            "choices": "letters, in quotation marks",
        }
        lines.append(f"    {name}={values[name]},  # {wanted[form.kind]}")
    return "\n".join([*lines, ")"])


def _by_method(question: Question, key: Key) -> str:
    """The right value or, where several are right, a list that names the method of each."""
    if not question.also:
        return key.show(key.right[0])
    methods = [question.method or "the solution's method"]
    methods += [method or "another valid method" for _, method in question.also]
    pairs = zip(key.right, methods, strict=True)
    return "any of these" + "".join(f"\n  - {key.show(value)} ({how})" for value, how in pairs)


def _name(question: Question) -> str:
    if question.kind == "written":
        return "**In words**"
    return (
        f"`{question.name}({question.arguments})`" if question.arguments else f"`{question.name}`"
    )


def _folded(title: str, markdown: str) -> str:
    return f"<details>\n<summary><b>{title}</b></summary>\n\n{markdown}\n\n</details>"

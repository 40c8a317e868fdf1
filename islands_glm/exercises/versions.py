"""Make one person's version of an exercise: draw the data, run the solution, build the keys."""

import ast
import contextlib
import hmac
import io
import re
import warnings
from dataclasses import dataclass, field
from functools import cache, partial
from numbers import Integral
from types import CodeType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from .forms import Form, flatten
from .inline import insert_values
from .judging import Key, round_figures
from .literals import literal
from .source import Block, Exercise, Question

IMPORTS = "import numpy as np\nimport pandas as pd\n\nimport islands_glm as ig"
MOST_DRAWS = 100
# Data with this secret are the book's own, which everyone shares.
PUBLIC = ""
FILES = (
    "Keep a data file beside the exercise's own file, or in a folder there. Read it under "
    "'### Data', with its whole name in one plain string, such as \"data/nests.csv\"."
)

Names = dict[str, Any]


@dataclass
class Version:
    """An exercise with one person's data, and every {eval} in its text filled in.

    `returns` holds what each function question's solution returns at its probes.
    """

    exercise: Exercise
    data: dict[str, str]
    text: str
    hint: str
    solution: list[Block]
    forms: dict[str, Form]
    keys: dict[str, Key]
    returns: dict[str, list]
    rejected: list[str] = field(default_factory=list)


class UnfitDraw(Exception):
    """These data would make an unfair question, and others should be drawn."""


def make_version(exercise: Exercise, secret: str = PUBLIC, student: str = "") -> Version:
    """Draw until the data are fair. The same secret and student give the same version."""
    rejected: list[str] = []
    for attempt in range(MOST_DRAWS):
        label = repr((student, exercise.id, attempt)).encode()
        rng = np.random.default_rng(int.from_bytes(hmac.digest(secret.encode(), label, "sha256")))
        try:
            with (
                warnings.catch_warnings(record=True, action="always") as warned,
                contextlib.redirect_stdout(io.StringIO()),
            ):
                version = _draw(exercise, rng, is_public=secret == PUBLIC)
            # A fit that overflows or fails to converge says so only with a warning.
            for warning in warned:
                if isinstance(warning.message, RuntimeWarning | UserWarning):
                    raise warning.message
        except (UnfitDraw, AssertionError, ArithmeticError, ValueError, Warning) as error:
            rejected.append(_describe(error))
        except FileNotFoundError as error:
            raise ValueError(f"Exercise {exercise.id}: {_describe(error)}. {FILES}") from error
        except Exception as error:
            raise ValueError(f"Exercise {exercise.id}: {_describe(error)}") from error
        else:
            version.rejected = rejected
            return version
    commonest = max(rejected, key=rejected.count)
    raise ValueError(f"Exercise {exercise.id}: {MOST_DRAWS} draws of data all failed. {commonest}")


def load(data: dict[str, str]) -> Names:
    """The names that a student has after running an exercise's first cell."""
    names: Names = {}
    _run(IMPORTS, names)
    return names | {name: eval(source, names) for name, source in data.items()}


def own_rows(
    rng: np.random.Generator | None, table: pd.DataFrame, by: str | None = None, most: int = 500
) -> pd.DataFrame:
    """A student's share of a real data set: three quarters of its rows, or of its groups."""
    if rng is None:
        return table
    labels = np.arange(len(table)) if by is None else pd.factorize(table[by])[0]
    count = labels.max() + 1
    kept = rng.choice(count, round(count * min(0.75, most / len(table))), replace=False)
    return table[np.isin(labels, kept)]


def _draw(exercise: Exercise, rng: np.random.Generator, is_public: bool) -> Version:
    tools = load({}) | {"rng": rng, "own": partial(own_rows, None if is_public else rng)}
    drawn = dict(tools)
    with contextlib.chdir(exercise.folder):
        _run(exercise.data, drawn)
    data = {
        name: literal(value)
        for name, value in drawn.items()
        if not (name in tools or name.startswith("_") or isinstance(value, ModuleType))
    }
    # The solution works from the written-out values, exactly as the student will.
    names = load(data)
    given = dict(names)
    text, hint = _fill(exercise.text, given), _fill(exercise.hint, given)
    asks = [_fill(question.ask, given) for question in exercise.questions]
    for block in exercise.solution:
        if block.is_code and not block.is_aside:
            _run(block.text, names)
    for name, value in names.items():
        if not exercise.allows_boundary and type(value).__name__ == "Fit" and value.boundary:
            raise UnfitDraw(f"The fit `{name}` lies on a boundary.")
    names.update({name: value for name, value in drawn.items() if name not in names})
    with warnings.catch_warnings(action="ignore"):
        _run(exercise.key, names)
        forms, keys = {}, {}
        for question, ask in zip(exercise.questions, asks, strict=True):
            key = keys[question.name] = Key(question.kind, ask)
            if question.options:
                forms[question.name] = _add_options(key, question, given, names, rng)
            elif question.kind != "written":
                forms[question.name] = _add_values(key, question, names)
        returns = {name: form.try_out(names[name]) for name, form in forms.items() if form.probes}
        solution = [
            block if block.is_code else Block(_fill(block.text, names))
            for block in exercise.solution
        ]
    return Version(exercise, data, text, hint, solution, forms, keys, returns)


def _add_options(
    key: Key, question: Question, given: Names, names: Names, rng: np.random.Generator
) -> Form:
    key.right = [[]]
    for option, place in zip(question.options, rng.permutation(len(question.options)), strict=True):
        letter = chr(ord("a") + place)
        key.options[letter] = (_fill(option.text, given), _fill(option.why, names))
        if _evaluate(option.condition, names):
            key.right[0] = sorted([*key.right[0], letter])
    if not key.right[0] or (question.kind == "choice" and len(key.right[0]) > 1):
        raise UnfitDraw(f"`{question.name}` has {len(key.right[0])} right options.")
    return Form(question.kind, len(key.options))


def _add_values(key: Key, question: Question, names: Names) -> Form:
    solved = _evaluate(question.name, names)
    if question.kind == "function":
        calls = _evaluate(question.probes, names)
        probes = [[np.asarray(argument).tolist() for argument in call] for call in calls]
        form, usual = Form("function", 0, probes), "0.01%"
        key.probes = probes
    else:
        form = Form(question.kind, len(flatten(solved)))
        usual = "0" if isinstance(solved, Integral) else "0.5%"
    tolerance = question.tolerance or usual
    if tolerance.endswith("%"):
        key.relative = float(tolerance[:-1]) / 100
    else:
        key.absolute = float(tolerance)

    def value_of(expression: str) -> list:
        entry = form.read(_evaluate(expression, names))
        if "value" not in entry:
            raise UnfitDraw(f"`{expression}` is no answer. {entry.get('problem', '')}")
        return entry["value"]

    key.right = [value_of(question.name), *(value_of(code) for code, _ in question.also)]
    if any(None in value for value in key.right):
        raise UnfitDraw(f"`{question.name}` gives NaN or infinity at a probe.")
    form.size = len(key.right[0])
    key.mistakes = [(value_of(code), _fill(message, names)) for code, message in question.mistakes]
    _check_apart(key, question)
    return form


def _check_apart(key: Key, question: Question) -> None:
    """Each value must be told from the others, even when it is given to three figures."""

    def as_typed(value: list) -> list[dict]:
        if key.kind == "function":
            return [{"value": value}]
        return [{"value": value}, {"value": [round_figures(number, 3) for number in value]}]

    for (code, _), (value, message) in zip(question.mistakes, key.mistakes, strict=True):
        if any(key.is_near(value, right, slack=2) for right in key.right):
            raise UnfitDraw(f"The mistake `{code}` is too near the right `{question.name}`.")
        if any(key.judge(entry)[:2] != ("mistake", message) for entry in as_typed(value)):
            raise UnfitDraw(f"The mistake `{code}` is too near another `{question.name}`.")
    if any(key.judge(entry).outcome != "right" for value in key.right for entry in as_typed(value)):
        raise UnfitDraw(f"To three figures, `{question.name}` looks like one of its mistakes.")


def _fill(text: str, names: Names) -> str:
    return insert_values(text, lambda expression: _evaluate(expression, names))


def _evaluate(expression: str, names: Names) -> Any:
    try:
        return eval(_compiled(expression), names)
    except Exception as error:
        error.add_note(f"in `{expression}`")
        raise


def _run(code: str, names: Names) -> None:
    for statement, first_line in _statements(code):
        try:
            exec(statement, names)
        except Exception as error:
            error.add_note(f"at `{first_line}`")
            raise


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression.strip(), "<exercise>", "eval")


@cache
def _statements(code: str) -> list[tuple[CodeType, str]]:
    """Compiled statements, less those that only print: a summary costs more than its fit."""
    return [
        (compile(ast.Module([node], []), "<exercise>", "exec"), source.partition("\n")[0])
        for node in ast.parse(code).body
        for source in [ast.unparse(node)]
        if not (isinstance(node, ast.Expr) and re.fullmatch(r"print\(.*|.*\.summary\(\)", source))
    ]


def _describe(error: Exception) -> str:
    if isinstance(error, UnfitDraw):
        return str(error)
    return " ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", [])])

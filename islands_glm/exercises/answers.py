"""What a student calls: the self-check in the book's notebooks, and a handout's recorder."""

import html
import json
import time
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from IPython.display import display

from islands_glm.exercises.markers import RECORD_TYPE

from ..palette import COLOURS, Role
from .catalogue import find
from .forms import Entry, Form
from .judging import Key
from .sealing import unseal
from .versions import Version, load, make_version
from .wording import inline_html

SIGNS: dict[str, tuple[str, Role]] = {
    "good": ("✓", "model"),
    "bad": ("✗", "wrong"),
    "blank": ("○", "guide"),
    "noted": ("●", "data"),
}


class Line(NamedTuple):
    """The response to one answer. `mood` is a key of SIGNS."""

    name: str
    mood: str
    message: str


class Response:
    """The output of an answer cell: lines to read and, in a handout, a record to grade."""

    def __init__(self, lines: list[Line], record: dict | None = None) -> None:
        self.lines = lines
        self.record = record

    def __repr__(self) -> str:
        return "\n".join(f"{SIGNS[mood][0]} {name}: {text}" for name, mood, text in self.lines)

    def _repr_mimebundle_(self, **_: Any) -> dict:
        rows = []
        for name, mood, text in self.lines:
            sign, role = SIGNS[mood]
            rows.append(
                f'<div style="border-left:4px solid {COLOURS[role]};margin:4px 0;'
                f'padding:2px 10px">{inline_html(f"{sign} `{name}` {text}")}</div>'
            )
        if self.record:  # some editors save only the usual types of output
            rows.append(f'<span data-record="{html.escape(json.dumps(self.record))}"></span>')
        return {"text/html": "".join(rows)} | ({RECORD_TYPE: self.record} if self.record else {})


def answer(exercise: str, /, **answers: Any) -> None:
    """Check your answers to one of the book's exercises, and say what went wrong.

    Parameters
    ----------
    exercise : str
        The exercise's id, such as ``"1-quiet-week"``.
    **answers
        Each answer under the name that the exercise gives it: a number, a list of numbers,
        a letter or a function. Leave ``...`` for one that you have not reached.
    """
    version = _practice_version(exercise)
    lines = [
        _feedback(name, version.keys[name], form.read(answers.get(name)))
        for name, form in version.forms.items()
    ]
    display(Response(lines + _strays(answers, version.forms)))


def exercise_data(exercise: str, name: str) -> Any:
    """Load a table or an array that one of the book's exercises uses.

    Parameters
    ----------
    exercise : str
        The exercise's id.
    name : str
        What the exercise calls the data.

    Returns
    -------
    pandas.DataFrame or numpy.ndarray
        A fresh copy, the same for every reader.
    """
    data = _practice_version(exercise).data
    if name not in data:
        raise ValueError(f"Exercise {exercise} has no data called {name!r}, only {list(data)}.")
    return load(data)[name]


class Handout:
    """Records a student's answers in their notebook. Unless it is for practice, it has no keys.

    Parameters
    ----------
    stamp : str
        Says whose handout this is.
    forms : dict
        For each exercise, the form of each answer.
    keys : dict or str, optional
        For practice, each answer's key. As text they are scrambled, so as not to catch the eye.
    """

    def __init__(
        self, stamp: str, forms: dict[str, dict[str, dict]], keys: dict | str | None = None
    ) -> None:
        self.stamp = stamp
        self._keys = unseal(keys, stamp.encode()) if isinstance(keys, str) else keys
        self.forms = {
            exercise: {name: Form(**form) for name, form in questions.items()}
            for exercise, questions in forms.items()
        }

    def answer(self, exercise: str, /, **answers: Any) -> None:
        """Record answers in this cell's output. The latest answer to a question counts."""
        if exercise not in self.forms:
            raise ValueError(f"This handout has no {exercise!r}, only {', '.join(self.forms)}.")
        forms = self.forms[exercise]
        entries = {name: form.read(answers.get(name)) for name, form in forms.items()}
        lines = [
            _feedback(name, Key(**self._keys[exercise][name]), entry)
            if self._keys
            else _receipt(name, forms[name], entry)
            for name, entry in entries.items()
        ]
        # Execution counts restart with the kernel, so only a clock can tell the latest run.
        record = {
            "stamp": self.stamp,
            "exercise": exercise,
            "time": time.time(),
            "answers": entries,
        }
        self.show(Response(lines + _strays(answers, forms), record))

    def show(self, response: Response) -> None:
        """Put a response into the running cell's output."""
        display(response)


@cache
def _practice_version(exercise: str) -> Version:
    return make_version(find(str(exercise)))


def _feedback(name: str, key: Key, entry: Entry) -> Line:
    verdict = key.judge(entry)
    mood = {"right": "good", "blank": "blank"}.get(verdict.outcome, "bad")
    return Line(name, mood, verdict.for_student())


def _receipt(name: str, form: Form, entry: Entry) -> Line:
    if "value" not in entry:
        return Line(name, "bad" if entry else "blank", entry.get("problem", "Not answered."))
    if form.kind == "function":
        shown = f"its values in {len(form.probes)} trial calls"
    else:
        shown = ", ".join(
            item if isinstance(item, str) else f"{item:.6g}" for item in entry["value"]
        )
    return Line(name, "noted", f"Recorded, but not yet marked: {shown}")


def _strays(answers: Iterable[str], names: Iterable[str]) -> list[Line]:
    message = f"This exercise does not ask for that. It asks for {', '.join(names)}."
    return [Line(name, "bad", message) for name in answers if name not in names]

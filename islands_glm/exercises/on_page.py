"""An exercise's questions as forms on the website, which static/book/practice.js brings to life."""

import json
from html import escape

import numpy as np

from ..messages import counted
from .comparisons import choice_table, number_table
from .judging import Key
from .source import Question
from .versions import Version
from .wording import inline_html

PROGRESS = '<div class="ig-progress" hidden></div>'
# A phone's number pad may lack the minus sign, so these boxes ask for the full keyboard.
NUMBER_BOX = 'type="text" autocapitalize="off" autocorrect="off" spellcheck="false" maxlength="40"'


def question_form(version: Version, question: Question, place: int) -> str:
    """One question, for the set of numbers at `place`, with room for its answer and verdict."""
    key = version.keys[question.name]
    called = f"{question.name}({question.arguments})" if question.arguments else question.name
    name = "<b>In words</b>" if question.kind == "written" else f"<code>{escape(called)}</code>"
    several = " Choose all that apply." if question.kind == "choices" else ""
    # With the method "dialog", a form sends nothing even before its script has loaded.
    return (
        f'<form class="ig-question" data-question="{version.exercise.id}.{question.name}" '
        f'data-set="{place}" data-kind="{question.kind}" autocomplete="off" method="dialog">'
        f"<fieldset><legend>{name}: {inline_html(key.ask)}{several}</legend>"
        f"{_boxes(key, question.name)}"
        f'<div class="ig-verdict" role="status"></div>{answer_key(version, question)}'
        "</fieldset></form>"
    )


def answer_key(version: Version, question: Question) -> str:
    """All of a form that gives its answer away."""
    key = version.keys[question.name]
    if question.kind == "written":
        return _rubric(question)
    if question.kind == "function":
        return _trials(version, question.name)
    table = choice_table(key) if key.options else number_table(key)
    text = json.dumps(table, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    return f'<script class="ig-key" type="application/json">{text}</script>'


def new_numbers_button(exercise_id: str) -> str:
    """The button that moves an exercise on to its next set of numbers."""
    return (
        f'<div class="ig-again" data-of="{exercise_id}">'
        '<button type="button">New numbers</button><span></span></div>'
    )


def _boxes(key: Key, name: str) -> str:
    if key.kind == "function":
        return ""
    boxes, action = "", "Check"
    if key.kind == "written":
        above, action = '<textarea rows="4" aria-label="Your answer"></textarea>', "Show the rubric"
    elif key.options:
        shape = "checkbox" if key.kind == "choices" else "radio"
        above = "".join(
            f'<label><input type="{shape}" name="option" value="{letter}">'
            f"<b>({letter})</b> <span>{inline_html(text)}</span></label>"
            for letter, (text, _) in sorted(key.options.items())
        )
    else:
        above, size = "", len(key.right[0])
        unit = " %" if key.kind == "percent" else ""
        for place in range(1, size + 1):
            which = f"{place} of {size}" if size > 1 else ""
            spoken = ", ".join(filter(None, [name, which, unit and "in percent"]))
            box = f'<input {NUMBER_BOX} aria-label="{spoken}" placeholder="{which}">'
            boxes += f"<span>{box}{unit}</span>"
    return f'{above}<div class="ig-boxes">{boxes}<button>{action}</button></div>'


def _rubric(question: Question) -> str:
    lines = [f"{text} ({counted(points, 'point')})" for points, text in question.rubric]
    return (
        '<div class="ig-key ig-rubric" hidden><p>Tick what your answer does.</p>'
        f"{''.join(map(_tick_box, lines))}</div>"
    )


def _trials(version: Version, name: str) -> str:
    """Each trial call with its value, and the first call that shows up each known mistake."""
    key = version.keys[name]
    calls = [f"{name}({', '.join(map(_argument, probe))})" for probe in version.forms[name].probes]
    returns = [np.asarray(value, float) for value in version.returns[name]]
    trials = [f"`{call}` gives {_value(value)}" for call, value in zip(calls, returns, strict=True)]
    slips = []
    ends = np.cumsum([value.size for value in returns])[:-1]
    for wrong, message in key.mistakes:
        parts = np.split(np.array(wrong, float), ends)
        for number, (part, right) in enumerate(zip(parts, returns, strict=True), start=1):
            if not key.is_near(part.tolist(), right.ravel().tolist()):
                slips.append(f"Call {number} gives {_value(part.reshape(right.shape))}. {message}")
                break
    mistakes = f"<details><summary>If yours differ</summary>{_list('ul', slips)}</details>"
    return (
        f'<div class="ig-key ig-trials"><p>Test it with these calls.</p>{_list("ol", trials)}'
        f"{mistakes if slips else ''}{_tick_box('My function gives these values.')}</div>"
    )


def _argument(value: object) -> str:
    return f"np.array({value!r})" if isinstance(value, list) else repr(value)


def _value(value: np.ndarray) -> str:
    if value.ndim:
        return f"[{', '.join(map(_value, value))}]"
    return f"{value:.6g}".replace("-", "−") if np.isfinite(value) else "NaN or infinity"


def _list(tag: str, lines: list[str]) -> str:
    return f"<{tag}>{''.join(f'<li>{inline_html(line)}</li>' for line in lines)}</{tag}>"


def _tick_box(text: str) -> str:
    return f'<label><input type="checkbox"><span>{inline_html(text)}</span></label>'

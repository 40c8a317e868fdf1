"""Text with live numbers in it."""

import re
from dataclasses import dataclass
from string import Formatter
from typing import Any

from .tracer import value_of

EXTRA_PLACES = 2


@dataclass
class Words:
    """One of several phrases, picked by a traced number or condition (False is 0, True is 1)."""

    index: Any
    phrases: list[str]


def pieces(template: str, values: tuple[Any, ...]) -> list[Any]:
    """Split "{:.2f} hunts" and its values into strings, Words and (number, format) pairs."""
    if not values:
        return [template]
    remaining = iter(values)
    parts: list[Any] = []
    for literal, field, spec, _ in Formatter().parse(template):
        parts.append(literal)
        if field is not None:
            value = next(remaining)
            parts.append(value if isinstance(value, str | Words) else (value, spec or ".4g"))
    return parts


def format_reading(value: float, spec: str) -> str:
    """Format a number, but never round it to 0, or a chance to 100%, unless it is so."""
    fixed = re.fullmatch(r"(.*)\.(\d+)([f%])", spec)
    if not fixed or not value:
        return format(value, spec)
    flags, places, kind = fixed.groups()
    size = abs(value) * (100 if kind == "%" else 1)
    limit = 100 if kind == "%" and 50 < size < 100 else 0
    for shown in range(int(places), int(places) + EXTRA_PLACES + 1):
        if round(size, shown) != limit:
            return format(value, f"{flags}.{shown}{kind}")
    return f"almost {round(value) if limit else 0:.0{kind}}"


def spell(parts: list[Any]) -> str:
    """The text as it reads at the sliders' starting positions."""

    def one(part: Any) -> str:
        if isinstance(part, Words):
            return part.phrases[int(value_of(part.index))]
        return part if isinstance(part, str) else format_reading(float(value_of(part[0])), part[1])

    return "".join(map(one, parts))

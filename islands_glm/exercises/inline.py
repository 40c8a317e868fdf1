"""The `{eval}` role, which puts a computed value into the prose of a page or an exercise."""

import re
from collections.abc import Callable

EVAL = re.compile(r"(?<!`)\{eval\}(`+)(?P<expression>.+?)\1", re.DOTALL)
HYPHEN_AS_MINUS = re.compile(r"(?<![\w.%)])-(?=\d)")


def expressions_in(text: str) -> list[str]:
    """Return the expression of each role, in order."""
    return [_expression(role) for role in EVAL.finditer(text)]


def insert_values(text: str, value_of: Callable[[str], object]) -> str:
    """Replace each role with its expression's value, written with a true minus sign."""
    return EVAL.sub(lambda role: HYPHEN_AS_MINUS.sub("−", str(value_of(_expression(role)))), text)


def _expression(role: re.Match[str]) -> str:
    return role["expression"].replace("\n", " ").strip()

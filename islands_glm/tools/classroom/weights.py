"""Questions that were dropped or reweighted after release. The assignment's folder keeps them."""

import json
import math
from collections.abc import Sequence

from islands_glm.messages import listing, quote

from .folder import Assignment, Item, to_json
from .safety import write_whole

FILE = "points.json"


def read_weights(
    assignment: Assignment, drop: Sequence[str] = (), points: Sequence[str] = ()
) -> dict[str, float]:
    """What each question is worth, after the stored changes and then these."""
    worth = {item.column: item.points for item in assignment.items}
    path = assignment.folder / FILE
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        worth |= {_question(assignment, name).column: _points(n) for name, n in stored.items()}
    except (ValueError, AttributeError, TypeError) as error:
        raise ValueError(f"{path} cannot be used: {error} Delete it to start afresh.") from None
    for name in drop:
        whole = [item for item in assignment.items if item.exercise == name]
        worth |= {item.column: 0 for item in whole or [_question(assignment, name)]}
    for change in points:
        name, _, number = change.partition("=")
        worth[_question(assignment, name.strip()).column] = _points(number)
    if not any(worth.values()):
        raise ValueError("That would leave the assignment with no points.")
    return worth


def save_weights(assignment: Assignment, worth: dict[str, float]) -> None:
    """Store the changes, so that they hold for late work too."""
    changed = {i.column: worth[i.column] for i in assignment.items if worth[i.column] != i.points}
    if changed or (assignment.folder / FILE).exists():
        write_whole(assignment.folder / FILE, to_json(changed).encode())


def _question(assignment: Assignment, name: str) -> Item:
    for item in assignment.items:
        if item.column == name:
            return item
    columns = listing((item.column for item in assignment.items), 40)
    raise ValueError(f"There is no question {quote(name)}. The questions are {columns}.")


def _points(given: str | float) -> float:
    try:
        points = float(given)
    except ValueError:
        points = math.nan
    if not 0 <= points <= 10_000:
        raise ValueError(f"Give points from 0 to 10000, as in QUESTION=1.5, not {given!r}.")
    return points

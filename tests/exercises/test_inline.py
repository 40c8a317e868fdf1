"""`{eval}` reads and prints the same in an exercise as in a page."""

import pytest

from islands_glm.exercises.inline import insert_values
from islands_glm.exercises.versions import _fill


@pytest.mark.parametrize("fill", [lambda t: insert_values(t, eval), lambda t: _fill(t, {})])
@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{eval}`-0.5`, a well-known -1", "−0.5, a well-known -1"),
        ("{eval}`1e-7` in {eval}`'1960-64'`", "1e-07 in 1960-64"),
        ("{eval}`1\n- 3`", "−2"),
        ("{eval}``len('`')``", "1"),
        ("``{eval}`x` ``", "``{eval}`x` ``"),
    ],
)
def test_values_take_the_place_of_roles(fill, text, filled):
    assert fill(text) == filled

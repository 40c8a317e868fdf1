"""A chance that is tiny, or all but certain, must not be shown as 0% or 100%."""

import pytest

from islands_glm.figures.checking import _chance


@pytest.mark.parametrize(
    ("chance", "word", "shown"),
    [(0, "", 0), (1e-12, "under ", 0.001), (0.25, "", 0.25), (1 - 1e-12, "over ", 0.999)],
)
def test_extreme_chances_are_shown_as_bounds(chance, word, shown):
    words, (number, _) = [part for part in _chance("Chance", chance).text if part != ""]
    assert (words.phrases[words.index], number) == (word, shown)

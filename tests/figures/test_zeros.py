"""The readouts of the figures for chapters 10 and 11."""

import numpy as np
import pytest

from islands_glm.figures import extra_zeros, missing_zeros
from islands_glm.interactive.text import spell


def readouts(figure, **settings):
    return {r.label: spell(r.text) for r in figure.draw(**settings).readouts}


@pytest.mark.parametrize(
    ("mean", "removed", "shown"), [(5, 0, "0.0%"), (5, 1, "0.01%"), (1, 100, "36.8%")]
)
def test_a_small_loss_is_not_shown_as_none(mean, removed, shown):
    figure = missing_zeros.without_the_zero_bar()
    assert readouts(figure, mean=mean, removed=removed)["Animals lost"] == shown


def test_rare_unlucky_hunters_are_not_shown_as_impossible():
    figure = extra_zeros.two_kinds_of_zero()
    assert readouts(figure, always_zero=0.5, mean=9)["Zeros that are scavengers"] == "99.99%"
    assert readouts(figure, always_zero=0.0, mean=9)["Zeros, zero-inflated"] == "0.01%"


def test_the_position_nearest_the_circle_needs_no_inflation_at_every_mean():
    figure = extra_zeros.hurdle_zero_bar()
    for mean in np.arange(5, 51) / 10:
        nearest = round(np.exp(-mean), 2)
        below, level, above = (
            readouts(figure, zero=nearest + move, mean=mean)["Zero inflation"]
            for move in (-0.01, 0, 0.01)
        )
        assert below.startswith("Cannot") and level == "Is not needed"
        assert above.startswith("Could")

"""The figures of chapters 2 to 5 show numbers that a reader can work out again."""

from itertools import product

import numpy as np
import pytest

from islands_glm.figures import line_or_curve, several_predictors
from islands_glm.interactive.text import spell


def readouts(figure):
    return [spell(readout.text) for readout in figure.scene().readouts]


def test_after_best_fit_the_sliders_shown_give_the_means_shown():
    figure = line_or_curve.intercept_and_slope()
    figure.values = dict(figure._spec["presets"])["Best fit"]
    b0, b1 = float(f"{figure.values['b0']:.2f}"), float(f"{figure.values['b1']:.4f}")
    assert readouts(figure) == [f"{np.exp(b0 + b1 * x):.2f} hunts" for x in (-100, 0, 100)]


def test_the_dots_stay_inside_their_axes():
    figure = several_predictors.group_curves()
    for corner in product(*((slider.low, slider.high) for slider in figure.controls.values())):
        figure.values = dict(zip(figure.controls, corner, strict=True))
        for panel in figure.scene().panels:
            heights = panel.marks[-1].coordinates["y"]
            assert np.all((panel.y.low < heights) & (heights < panel.y.high))


@pytest.mark.parametrize(("b3", "slopes"), [(0, (0.009, 0.009)), (0.001, (0.005, 0.013))])
def test_the_surface_gives_the_slopes_worked_in_the_text(b3, slopes):
    figure = several_predictors.interaction_surface()
    figure.values = figure.values | {"interaction": b3}
    assert readouts(figure) == [f"{np.exp(100 * slope):.2f}" for slope in slopes]

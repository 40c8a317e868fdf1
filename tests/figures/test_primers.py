"""The primers' figures show the numbers that their pages work out by hand."""

import pytest

from islands_glm.figures import primer_logistic, primer_logs


def readouts(figure, **values):
    return [float(readout.text[1][0]) for readout in figure.draw(**values).readouts]


def test_growth_by_half_each_week():
    shown = readouts(primer_logs.growth(), start=10, factor=1.5)
    assert shown == pytest.approx([0.5, 0.405465, 113.90625])


def test_halving_the_odds_every_100_metres():
    shown = readouts(primer_logistic.line_and_curve(), intercept=0.693147, slope=-0.693147)
    assert shown == pytest.approx([1 / 2, 2 / 3, 1 / 2, 1 / 3])

"""Figures for chapter 11, Extra zeros."""

from typing import Any

import numpy as np
from scipy.special import expit

from ..families import Hurdle, NegativeBinomial, Poisson, ZeroInflated
from ..interactive import (
    Axis,
    Bars,
    Drag,
    Line,
    LiveFigure,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Slider,
    Words,
)
from ..island import TRUTH
from .common import HUNTS_LABEL, hormone_axis, hunts_axis

COUNTS = np.arange(17)
COUNTS_AXIS = Axis(HUNTS_LABEL, -0.7, 16.5, whole=True)


def two_kinds_of_zero() -> LiveFigure:
    """A zero-inflated Poisson's zero bar coloured by origin, beside a negative binomial."""

    def draw(always_zero: Any, mean: Any) -> Scene:
        inflated = ZeroInflated(Poisson(mean), always_zero)
        # This alpha gives the negative binomial the same variance as well as the same mean.
        rival = NegativeBinomial(inflated.mean(), always_zero / (1 - always_zero))
        chances, rival_chances = inflated.pmf(COUNTS), rival.pmf(COUNTS)
        hunters = (1 - always_zero) * Poisson(mean).pmf(COUNTS)
        scavengers = always_zero / chances[0]
        y = Axis(
            "Probability", -0.01, 1.1 * np.maximum(0.45, np.maximum(chances[0], rival_chances[0]))
        )
        left = [
            Bars(COUNTS, hunters, opacity=0.75, label="Hunters"),
            Bars(0, chances[0], bottom=hunters[0], role="zero", label="Scavengers"),
        ]
        right = [
            Bars(COUNTS, rival_chances, role="flexible", opacity=0.75, label="Hunters who differ"),
            Points(COUNTS, chances, role="truth", hollow=True, label="Zero-inflated, to compare"),
        ]
        return Scene(
            [
                Panel(COUNTS_AXIS, y, left, title="Zero-inflated Poisson"),
                Panel(COUNTS_AXIS, y, right, title="Negative binomial"),
            ],
            [
                Readout("Mean of both", "{:.2f}", inflated.mean()),
                Readout("Variance of both", "{:.2f}", inflated.variance()),
                Readout("Zeros, zero-inflated", "{:.1%}", chances[0]),
                Readout("Zeros, negative binomial", "{:.1%}", rival_chances[0]),
                Readout("Zeros that are scavengers", "{:.1%}", scavengers, role="zero"),
            ],
        )

    return LiveFigure(
        draw,
        {
            "always_zero": Slider("Share of scavengers, π", 0, 0.7, value=0.3, step=0.01),
            "mean": Slider("Hunters' mean, μ", 0.5, 9, value=2.5, step=0.1),
        },
        title="Two stories for a tall zero bar",
        description=(
            "On the left, a zero-inflated Poisson, whose zero bar is split into hunters with a "
            "blank week and scavengers. On the right, a negative binomial with the same mean and "
            "variance. When the hunters' mean is large, the left has a spike at zero, a gap and "
            "a hump, which the right cannot copy. When it is small, the two look almost alike."
        ),
        presets={"Plenty of prey": {"mean": 7}, "Scarce prey": {"mean": 1}},
    )


def two_parts() -> LiveFigure:
    """The logistic curve of the zero part, and what it does to the mean of all animals."""
    grid, step = np.linspace(-200, 200, 81), np.array([40, 60])  # hormone 0 and 100

    def draw(g0: Any, g1: Any, b1: Any) -> Scene:
        always_zero = expit(g0 + g1 * grid)
        hunters = np.exp(TRUTH.intercept + b1 * grid)
        everyone = (1 - always_zero) * hunters
        x, guides = hormone_axis(grid), [Rule(x=at, dash="dotted") for at in grid[step]]
        zero_part = [
            Line(grid, always_zero, role="zero", label="Chance of a scavenger, π"),
            Points(grid[step], always_zero[step], size=4, role="zero"),
        ]
        means = [
            Line(grid, hunters, dash="dashed", label="Hunters, μ"),
            Line(grid, everyone, role="truth", label="All animals, (1 − π) μ"),
            Points(grid[step], hunters[step], size=4, role="model"),
            Points(grid[step], everyone[step], size=4, role="truth"),
        ]
        chance = Axis("Chance of a scavenger", -0.03, 1.03, format=".0%")
        return Scene(
            [
                Panel(x, chance, [*guides, *zero_part], title="The zero part"),
                Panel(x, hunts_axis(15), [*guides, *means], title="The mean count"),
            ],
            [
                Readout("Odds ratio, 0 to 100", "{:.2f}", np.exp(100 * g1), role="zero"),
                Readout("Hunters' rate ratio", "{:.2f}", np.exp(100 * b1), role="model"),
                Readout("Ratio for all animals", "{:.2f}", everyone[step[1]] / everyone[step[0]]),
            ],
        )

    return LiveFigure(
        draw,
        {
            "g0": Slider("Zero part's intercept, g₀", -4, 4, value=-0.4, step=0.1),
            "g1": Slider("Zero part's slope, g₁", -0.03, 0.03, value=-0.01, step=0.001),
            "b1": Slider("Count part's slope, b₁", -0.01, 0.014, value=TRUTH.slope, step=0.001),
        },
        title="Hormone can act twice",
        description=(
            "On the left, an S-shaped curve gives the chance of being a scavenger at each "
            "hormone change. On the right, the mean of all animals runs below the hunters' mean. "
            "The two means rise by the same ratio only when the S-curve is flat. When the parts "
            "pull in opposite directions, the mean of all animals can rise and then fall."
        ),
        presets={
            "Only whether": {"g0": -0.4, "g1": -0.02, "b1": 0},
            "Only how often": {"g0": -0.4, "g1": 0, "b1": TRUTH.slope},
            "Tug of war": {"g0": -0.4, "g1": 0.022, "b1": TRUTH.slope},
        },
    )


def hurdle_zero_bar() -> LiveFigure:
    """A hurdle's zero bar, which can be set to any height, below the Poisson's included."""
    counts, step = COUNTS[:11], 0.01

    def draw(zero: Any, mean: Any) -> Scene:
        chances, plain = Hurdle(Poisson(mean), 1 - zero).pmf(counts), Poisson(mean).pmf(counts)
        panel = Panel(
            Axis(HUNTS_LABEL, -0.7, 10.5, whole=True),
            Axis("Probability", -0.02, 0.85),
            [
                Bars(0, chances[0], role="zero", label="Did not clear the hurdle"),
                Bars(counts[1:], chances[1:], opacity=0.75, label="Cleared it"),
                Points(counts, plain, size=4, role="truth", hollow=True, label="Plain Poisson"),
            ],
            drag=Drag(y="zero"),
        )
        # The slider cannot land exactly on the circle, so its nearest position counts as level.
        gap = zero - plain[0]
        verdict = Words(
            np.where(np.abs(gap) <= step / 2, 1, np.where(gap < 0, 0, 2)),
            ["Cannot do this", "Is not needed", "Could do this too"],
        )
        readouts = [
            Readout("Clears the hurdle, p", "{:.0%}", 1 - zero),
            Readout("Plain Poisson's zeros", "{:.1%}", plain[0]),
            Readout("Zero inflation", "{}", verdict),
        ]
        return Scene([panel], readouts)

    return LiveFigure(
        draw,
        {
            "zero": Slider("Chance of a zero, 1\u00a0−\u00a0p", 0, 0.8, value=0.5, step=step),
            "mean": Slider("Count part's μ", 0.5, 5, value=1.5, step=0.1),
        },
        title="A hurdle sets the zero bar free",
        description=(
            "Bars for a Poisson hurdle model, with circles for the plain Poisson. The zero bar "
            "can be given any height, and the other bars share what is left in fixed "
            "proportions. Above the Poisson's circle, zero inflation could give the same bars. "
            "Below it, zero inflation would need a negative share of scavengers."
        ),
    )

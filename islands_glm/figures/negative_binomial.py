"""Figures for chapter 9, The negative binomial."""

from typing import Any

import numpy as np
from scipy import stats

from ..families import NegativeBinomial, Poisson
from ..fitting.api import fit
from ..interactive import (
    Axis,
    Band,
    Bars,
    Choice,
    Line,
    LiveFigure,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Slider,
    Steps,
)
from ..island import simulate_island
from .common import (
    HORMONE,
    HUNTS,
    HUNTS_LABEL,
    animals,
    hormone_and_hunts,
    hormone_axis,
    hormone_grid,
    hunts_axis,
)


def poissons_mixing() -> LiveFigure:
    """Animals of several kinds, each kind Poisson, stacking up into a negative binomial."""
    mean, counts = 6.0, np.arange(23)

    def draw(kinds: int, alpha: float) -> Scene:
        gamma = stats.gamma(1 / alpha, scale=alpha * mean)
        edges = gamma.ppf(np.linspace(0, 1, kinds + 1))
        # A gamma's mean between two edges comes from the gamma whose shape is one greater.
        rates = kinds * mean * np.diff(stats.gamma.cdf(edges, 1 / alpha + 1, scale=alpha * mean))
        layers = Poisson(rates[:, None]).pmf(counts) / kinds
        tops = np.cumsum(layers, axis=0)
        shades = np.linspace(0.2, 0.95, kinds) if kinds > 1 else [0.55]
        slices, bars = [], []
        for kind, shade in enumerate(shades):
            low, high = np.minimum(edges[kind : kind + 2], 22.5)
            grid = np.linspace(low, high, 4 + 48 // kinds)
            slices.append(Band(grid, 0, gamma.pdf(grid), opacity=shade))
            label = "One kind of animal (one Poisson)" if kind == kinds // 2 else None
            bottom = tops[kind] - layers[kind]
            bars.append(Bars(counts, tops[kind], bottom=bottom, opacity=shade, label=label))
        limit = NegativeBinomial(mean, alpha)
        causes = Panel(
            Axis("The animal's own rate (hunts a week)", -0.7, 22.5),
            Axis("Density", -0.009, 0.23),
            [*slices, Points(rates, 0, symbol="triangle", role="truth", label="A kind's rate")],
            title="How the animals differ",
        )
        target = Points(counts, limit.pmf(counts), role="flexible", label="Negative binomial")
        result = Panel(
            Axis(HUNTS_LABEL, -0.7, 22.5, whole=True),
            Axis("Probability", 0, 0.18),
            [*bars, target],
            title="What you count",
        )
        readouts = [
            Readout("Mean of the bars", "{:.1f}", rates.mean()),
            Readout("Variance of the bars", "{:.1f}", mean + rates.var()),
            Readout("Negative binomial variance", "{:.1f}", limit.variance(), role="flexible"),
            Readout("Animals with no hunts", "{:.1%}", tops[-1, 0]),
        ]
        return Scene([causes, result], readouts)

    return LiveFigure(
        draw,
        {
            "kinds": Steps("Kinds of animal", [1, 2, 3, 5, 16], value=3),
            "alpha": Steps("How much they differ, α", [0.1, 0.25, 0.5, 1.0], value=0.5),
        },
        title="Many Poissons make one negative binomial",
        description=(
            "On the left, a skewed hump of hunting rates is cut into equally common kinds of "
            "animal, shaded more strongly the keener they are. On the right, each kind's Poisson "
            "probabilities are stacked in the same shades. One kind gives a narrow Poisson. With "
            "more kinds the stack widens until it meets the dots of the negative binomial. The "
            "mean stays at 6."
        ),
    )


def variance_against_mean() -> LiveFigure:
    """Two causes of overdispersion, and the two variance rules that the reader fits to them."""
    means, grid = np.array([1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20]), np.linspace(0, 22, 45)
    rng, shape = np.random.default_rng(1), (5000, means.size)
    samples = {
        "differences": NegativeBinomial(means, 0.5).sample(rng, shape),
        "bouts": rng.poisson(2 * rng.poisson(means / 2, shape)),  # two hunts a bout, on average
    }

    def draw(cause: str, dispersion: Any, alpha: Any) -> Scene:
        hunts = samples[cause]
        mean, variance = hunts.mean(axis=0), hunts.var(axis=0, ddof=1)

        def marks(along: Any, observed: np.ndarray) -> list[Any]:
            return [
                Line(grid, along, width=1.5, dash="dotted", label="Poisson"),
                Line(grid, dispersion * along, dash="dashed", label="Quasi-Poisson or NB1"),
                Line(grid, (1 + alpha * grid) * along, role="flexible", label="NB2"),
                Points(mean, observed, size=4, label="5,000 animals"),
            ]

        x = Axis("Mean number of hunts", 0, 22)
        return Scene(
            [
                Panel(x, Axis("Variance", 0, 260), marks(grid, variance)),
                Panel(x, Axis("Variance ÷ mean", 0, 13), marks(grid**0, variance / mean)),
            ],
            [
                Readout("Level variance", "{:.1f} μ", dispersion, role="model"),
                Readout("Fanning variance", "μ + {:.2f} μ²", alpha, role="flexible"),
            ],
        )

    causes = {"Animals differ": "differences", "Hunts come in bouts": "bouts"}
    return LiveFigure(
        draw,
        {
            "dispersion": Slider("Quasi-Poisson or NB1, φ", 1, 12, value=5, step=0.1),
            "alpha": Slider("NB2, α", 0, 1, value=0.2, step=0.01),
            "cause": Choice("Cause of the extra spread", causes),
        },
        title="Two rules for how the variance grows",
        description=(
            "Eleven groups of animals have means from 1 to 20. One panel plots each group's "
            "variance against its mean, and the other its variance divided by its mean. When "
            "animals differ, that ratio climbs in a straight line from 1, and only NB2 can "
            "follow it. When hunts come in bouts, it is level at 3, and only quasi-Poisson or "
            "NB1 can."
        ),
    )


def one_animal_pulls() -> LiveFigure:
    """The Poisson and negative binomial curves, refitted as one animal's count is multiplied."""
    island = simulate_island(40, seed=1, alpha=0.5, male=0).sort_values(HORMONE, ignore_index=True)
    # The two animals start near the true curve, at means of 1 and 16.
    ends = {0: (-150.0, 1), 39: (175.0, 16)}
    for row, values in ends.items():
        island.loc[row, [HORMONE, HUNTS]] = values
    grid = hormone_grid(island[HORMONE].to_numpy(), 31)
    styles: dict[str, Any] = {
        "poisson": {"role": "model", "dash": "dashed", "label": "Poisson"},
        "negbin": {"role": "flexible", "label": "Negative binomial"},
    }
    unchanged = {family: fit(f"{HUNTS} ~ {HORMONE}", island, family) for family in styles}

    def draw(row: int, times: int) -> Scene:
        hormone, hunts = hormone_and_hunts(island)
        hunts = np.where(island.index == row, times * hunts, hunts)
        curves, weights, readouts = [], [], []
        for family, style in styles.items():
            model = unchanged[family].with_counts(hunts)
            intercept, slope = model.params.iloc[:2]
            alpha = model.params.get("alpha", 0)
            mean = np.exp(intercept + slope * grid)
            average = np.mean(model.fittedvalues / (1 + alpha * model.fittedvalues))
            curves.append(Line(grid, mean, **style))
            weights.append(Line(grid, mean / (1 + alpha * mean) / average, **style))
            name, ratios = (
                f"{style['label']} rate ratio",
                np.exp([100 * unchanged[family].params[HORMONE], 100 * slope]),
            )
            readouts.append(Readout(name, "{:.2f} → {:.2f}", *ratios, role=style["role"]))
        chosen = Points(
            hormone[row], hunts[row], size=7, role="truth", hollow=True, label="The one you change"
        )
        x = hormone_axis(grid)
        return Scene(
            [
                Panel(x, hunts_axis(1.1 * hunts.max()), [animals(hormone, hunts), *curves, chosen]),
                Panel(
                    x,
                    Axis("Weight (average animal = 1)", 0, 7),
                    [Rule(x=hormone[row], dash="dotted"), *weights],
                ),
            ],
            readouts,
        )

    return LiveFigure(
        draw,
        {
            "times": Steps("Multiply its count by", [1, 2, 3, 4, 5]),
            "row": Choice("Which animal", {"Highest hormone": 39, "Lowest hormone": 0}),
        },
        title="The two models weight the animals differently",
        description=(
            "Forty animals with a Poisson and a negative binomial curve, beside the weight that "
            "each model gives an animal. Poisson weights climb steeply with hormone; negative "
            "binomial weights level off. Multiplying the count of the animal with the highest "
            "hormone swings the Poisson curve far more than the other. Multiplying that of the "
            "lowest moves the negative binomial more."
        ),
    )

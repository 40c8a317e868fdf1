"""Figures for chapter 8, Overdispersion."""

from functools import cache

import numpy as np
from scipy import stats

from ..families import NegativeBinomial, Poisson
from ..fitting.api import fit
from ..fitting.many import refit_many
from ..interactive import (
    Axis,
    Band,
    Choice,
    Line,
    LiveFigure,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Segments,
    Steps,
)
from ..island import TRUTH, simulate_island
from ..palette import Role
from .common import (
    HORMONE,
    HUNTS,
    SEED,
    animals,
    hormone_axis,
    hormone_grid,
    hunts_axis,
)

DISPERSION_LABEL = "True dispersion"
STUDIES = 100


def spread_around_the_curve() -> LiveFigure:
    """The same mean curve with less or more scatter than the Poisson allows."""
    island = simulate_island(200, seed=SEED)
    hormone = island[HORMONE].to_numpy()
    grid, luck = hormone_grid(hormone, 121), np.random.default_rng(SEED).random(hormone.size)
    log_typical = np.log(8)  # large enough for counts to have room to be too regular

    def draw(dispersion: float) -> Scene:
        hunts = _counts(luck, np.exp(log_typical + TRUTH.slope * hormone), dispersion)
        model = fit(f"{HUNTS} ~ {HORMONE}", island.assign(**{HUNTS: hunts}))
        intercept, slope = model.params
        curve, fitted = np.exp(intercept + slope * grid), model.fittedvalues.to_numpy()
        pearson = (hunts - fitted) / np.sqrt(fitted)
        outside = np.abs(pearson) > 2

        def cloud(heights: np.ndarray) -> list[Points]:
            strays = hormone[outside], heights[outside]
            return [
                animals(hormone[~outside], heights[~outside]),
                Points(*strays, role="wrong", symbol="triangle", label="Outside the band"),
            ]

        reach = 2 * np.sqrt(curve)
        band = Band(grid, np.maximum(curve - reach, 0), curve + reach, label="± 2 Poisson SDs")
        marks = [band, *cloud(hunts), Line(grid, curve, label="Poisson fit")]
        standardised = [Band(grid[[0, -1]], -2, 2), Rule(y=0), *cloud(pearson.round(2))]
        x = hormone_axis(grid)
        return Scene(
            [
                Panel(x, hunts_axis(max(70, 1.05 * hunts.max())), marks, title="Counts"),
                Panel(
                    x,
                    Axis("Pearson residual", -6, max(8, 1.1 * pearson.max())),
                    standardised,
                    title="Residuals",
                ),
            ],
            [
                Readout("Outside the band", "{:.1%}", outside.mean(), role="wrong"),
                Readout("Estimated dispersion", "{:.2f}", model.pearson_chi2 / model.df_resid),
                Readout("Slope", "{:.4f}", slope),
                Readout("Its standard error", "{:.5f}", model.bse[HORMONE]),
            ],
        )

    return LiveFigure(
        draw,
        {"dispersion": Steps(DISPERSION_LABEL, [0.25, 0.5, 1, 1.5, 2, 3, 4, 6], value=1)},
        title="The scatter changes, and the standard error does not notice",
        description=(
            "Counts and Pearson residuals of 200 animals, with a band two Poisson standard "
            "deviations either side of the fit. Below a dispersion of 1 the points huddle inside "
            "the band; above 1 more and more spill out. The slope and its Poisson standard error "
            "hardly change."
        ),
    )


def hundred_intervals() -> LiveFigure:
    """Poisson intervals miss the truth more often as the dispersion grows."""
    hormone = simulate_island(seed=SEED)[HORMONE].to_numpy()
    means = np.exp(TRUTH.intercept + TRUTH.slope * hormone)
    # With this seed the hundred studies' coverage is close to its long-run value.
    luck = np.random.default_rng(3).random((STUDIES, hormone.size))
    dispersions, truth = [1, 1.5, 2, 3, 4, 5, 6], np.exp(100 * TRUTH.slope)

    @cache
    def studies(dispersion: float) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        return _slopes_and_margins(hormone, _counts(luck, means, dispersion))

    def draw(dispersion: float, method: str) -> Scene:
        slopes, margins = studies(dispersion)
        low, ratio, high = np.exp(100 * (slopes + np.outer([-1, 0, 1], margins[method]))).round(3)
        missed, number = (low > truth) | (high < truth), np.arange(1, STUDIES + 1)
        role: Role = "model" if method == "poisson" else "flexible"
        hit = ~missed
        marks = [
            Segments(number[hit], low[hit], number[hit], high[hit], role=role, opacity=0.7),
            Points(number[hit], ratio[hit], role=role, size=1.8, label="Covers the truth"),
            Segments(number[missed], low[missed], number[missed], high[missed], role="wrong"),
            Points(number[missed], ratio[missed], role="wrong", symbol="diamond", label="Misses"),
            Rule(y=truth, role="truth", dash="dashed", label="True rate ratio"),
        ]
        ticks = {value: f"{value:g}" for value in (1.5, 2, 3, 4, 5)}
        y = Axis("Rate ratio per 100 units", 1.05, 5.6, log=True, ticks=ticks)
        return Scene(
            [Panel(Axis("Repeat of the study", 0, STUDIES + 1), y, marks, height=1.2)],
            [
                Readout("Intervals that cover the truth", "{:.0f} of 100", hit.sum(), role=role),
                Readout("Typical estimate", "{:.2f}", np.median(ratio)),
                Readout("True rate ratio", "{:.2f}", truth),
            ],
        )

    return LiveFigure(
        draw,
        {
            "dispersion": Steps(DISPERSION_LABEL, dispersions),
            "method": Choice("Intervals", {"Poisson": "poisson", "Quasi-Poisson": "quasipoisson"}),
        },
        title="One hundred studies, one hundred 95% intervals",
        description=(
            "A hundred confidence intervals stand side by side across a line at the true rate "
            "ratio. As the dispersion rises the estimates scatter more widely, but the Poisson "
            "intervals keep their length, and at a dispersion of 6 some four in ten miss. "
            "Quasi-Poisson intervals lengthen with the scatter, and nearly all cover the truth."
        ),
    )


def two_scales() -> LiveFigure:
    """What the Pearson and deviance estimates of the dispersion average, by size of count."""
    means, counts = np.geomspace(0.05, 50, 61), np.arange(250)[:, None]
    poisson = Poisson(means)

    def draw(dispersion: float) -> Scene:
        chances = NegativeBinomial(means, (dispersion - 1) / means).pmf(counts)
        pearson = np.sum(chances * (counts - means) ** 2 / means, axis=0)
        deviance = np.sum(chances * poisson.unit_deviance(counts), axis=0)
        marks = [
            Rule(y=1, dash="dotted", label="Poisson"),
            Line(means, pearson, role="flexible", label="Pearson scale"),
            Line(means, deviance, role="wrong", dash="dashed", label="Deviance scale"),
        ]
        x = Axis("Mean count (log scale)", means[0], means[-1], log=True)
        small = 12  # the place of 0.2 among the means
        return Scene(
            [Panel(x, Axis("Value in a large sample", 0, 4.3), marks)],
            [
                Readout("Pearson scale at a mean of 0.2", "{:.2f}", pearson[small]),
                Readout("Deviance scale at a mean of 0.2", "{:.2f}", deviance[small]),
            ],
        )

    return LiveFigure(
        draw,
        {"dispersion": Steps(DISPERSION_LABEL, [1, 1.5, 2, 2.5, 3, 3.5, 4], value=2)},
        title="The two scales part company at small counts",
        description=(
            "Against the mean count, the Pearson scale is a level line at the true dispersion. "
            "The deviance scale meets it at large means, but sinks far below it at means under 1, "
            "and can be less than 1 when the counts are overdispersed."
        ),
    )


def _counts(luck: np.ndarray, means: np.ndarray, dispersion: float) -> np.ndarray:
    """Counts whose variance is dispersion × mean. The same luck gives kindred counts."""
    if dispersion >= 1:
        return NegativeBinomial(means, (dispersion - 1) / means).ppf(luck)
    # Successes in a limited number of tries vary less than Poisson counts do.
    tries = np.ceil(means / (1 - dispersion))
    return stats.binom.ppf(luck, tries, means / tries)


def _slopes_and_margins(
    hormone: np.ndarray, hunts: np.ndarray
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Each row's Poisson slope, and half the length of its 95% interval by each method."""
    model = fit("hunts ~ hormone", {"hunts": hunts[0], "hormone": hormone})
    params, errors = refit_many(model, hunts)
    means = np.exp(params[:, :1] + params[:, 1:] * hormone)
    error, spare = errors[:, 1], model.df_resid
    scale = np.sum(Poisson(means).pearson_residuals(hunts) ** 2, axis=1) / spare
    return params[:, 1], {
        "poisson": stats.norm.ppf(0.975) * error,
        "quasipoisson": stats.t.ppf(0.975, spare) * error * np.sqrt(scale),
    }

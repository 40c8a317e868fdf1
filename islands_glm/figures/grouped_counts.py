"""Figures for chapter 13, Grouped counts."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from ..families import Poisson
from ..fitting.api import fit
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
    Slider,
    Steps,
)
from ..island import TRUTH, simulate_island
from .common import HORMONE, HUNTS, HUNTS_LABEL, hormone_axis, hunts_axis

FAMILIES, FAMILY_SIZE, FAMILY_SEED = 30, 8, 5
SPREAD_LABEL = "Differences between families"
TICKS = 5  # on an average chick


def relatives_miss_together() -> LiveFigure:
    """Residuals sorted by family, and by groups made at random."""
    n = FAMILIES * FAMILY_SIZE
    shuffle = np.random.default_rng(0).permutation(n)
    position = np.arange(1, FAMILIES + 1)

    def draw(spread: float, shuffled: bool) -> Scene:
        island = simulate_island(n, seed=FAMILY_SEED, families=FAMILIES, family_spread=spread)
        model = fit(f"{HUNTS} ~ {HORMONE} + sex", island)
        pearson = (model.y - model.predict().to_numpy()) / np.sqrt(model.predict().to_numpy())
        rows = pearson[shuffle if shuffled else island["family"].argsort()].reshape(FAMILIES, -1)
        average, reach = rows.mean(axis=1), 1.96 * pearson.std() / np.sqrt(FAMILY_SIZE)
        outside = np.abs(average) > reach
        panel = Panel(
            Axis("Random group" if shuffled else "Family", 0.3, FAMILIES + 0.7, whole=True),
            Axis("Pearson residual", min(-4, 1.1 * pearson.min()), max(5, 1.1 * pearson.max())),
            [
                Band([0, FAMILIES + 1], -reach, reach, label="95% range for strangers' averages"),
                Rule(y=0),
                Segments(position, rows.min(axis=1), position, rows.max(axis=1), role="guide"),
                Points(position[:, None], rows, size=2, opacity=0.6, label="One animal"),
                Points(
                    position[~outside], average[~outside], size=4, role="model", label="Average"
                ),
                Points(
                    position,
                    np.where(outside, average, np.nan),
                    size=5,
                    symbol="diamond",
                    role="wrong",
                    label="Average outside the range",
                ),
            ],
            height=1.15,
        )
        return Scene(
            [panel],
            [
                Readout("Averages outside the range", f"{{:.0f}} of {FAMILIES}", outside.sum()),
                Readout("Dispersion", "{:.1f}", model.pearson_chi2 / model.df_resid),
            ],
        )

    return LiveFigure(
        draw,
        {
            "spread": Steps(SPREAD_LABEL, [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7], value=0.5),
            "shuffled": Choice("Group the animals", {"By family": False, "At random": True}),
        },
        title="Relatives miss the curve together",
        description=(
            "The residuals of 240 animals in 30 columns, one for each family, with each column's "
            "average. Whole families lie above zero or below it, and many averages fall outside "
            "the range expected for unrelated animals. When the same residuals are dealt into "
            "columns at random, nearly all the averages fall inside it."
        ),
    )


def relative_error(broods: Any, chicks: Any, spread: float) -> Any:
    """The standard error of the mean count over its true value, for lognormal brood rates."""
    return np.sqrt((np.expm1(spread**2) + 1 / (TICKS * chicks)) / broods)


def chicks_or_broods() -> LiveFigure:
    """What a survey gains from more chicks in each brood, and from more broods."""
    most_broods, most_chicks = 40, 20
    brood, chick = np.arange(1, most_broods + 1)[:, None], np.arange(1, most_chicks + 1)
    rng = np.random.default_rng(2)
    brood_luck, chick_luck = rng.normal(size=brood.shape), rng.random((most_broods, most_chicks))
    jitter = rng.uniform(-0.25, 0.25, most_chicks)
    growth = np.geomspace(1, 800, 50)

    def draw(broods: Any, chicks: Any, spread: float) -> Scene:
        rates = TICKS * np.exp(spread * brood_luck - spread**2 / 2)
        ticks = Poisson(rates).ppf(chick_luck)
        shown = np.where(brood <= broods, brood, np.nan)
        top = max(16, 1.05 * ticks.max())
        survey = Panel(
            Axis("Brood", 0.3, broods + 0.7, whole=True),
            Axis("Ticks on a chick", -0.04 * top, top, whole=True),
            [
                Points(
                    shown + np.where(chick <= chicks, jitter, np.nan),
                    ticks,
                    size=2.5,
                    opacity=0.7,
                    label="One chick",
                ),
                Segments(
                    shown - 0.4, rates, shown + 0.4, rates, role="truth", label="Brood's rate"
                ),
            ],
            title="Your survey",
        )
        total, now = broods * chicks, relative_error(broods, chicks, spread)
        fuller = relative_error(broods, chicks * growth, spread)
        wider = relative_error(broods * growth, chicks, spread)
        outlook = Panel(
            Axis(
                "Chicks in all (log scale)",
                4,
                4000,
                log=True,
                ticks={10: "10", 100: "100", 1000: "1,000"},
            ),
            Axis("Standard error of mean", 0, 1.1 * relative_error(5, 1, spread), format=".0%"),
            [
                Line(
                    total * growth, fuller, role="wrong", dash="dashed", label="More chicks a brood"
                ),
                Line(total * growth, wider, label="More broods"),
                Points(total, now, size=5, symbol="diamond", role="truth", label="Your survey"),
            ],
            title="Two ways to enlarge it",
        )
        return Scene(
            [survey, outlook],
            [
                Readout("Chicks counted", "{:.0f}", total),
                Readout(
                    "Worth, in unrelated chicks",
                    "{:.0f}",
                    (relative_error(1, 1, spread) / now) ** 2,
                ),
                Readout("Standard error", "{:.0%} of the mean", now),
            ],
        )

    return LiveFigure(
        draw,
        {
            "broods": Slider("Broods", 5, most_broods, value=10, step=1),
            "chicks": Slider("Chicks in each brood", 1, most_chicks, value=2, step=1),
            "spread": Steps("Differences between broods", [0.0, 0.25, 0.5, 0.75, 1.0], value=0.5),
        },
        presets={
            "5 broods of 20": {"broods": 5, "chicks": 20},
            "25 broods of 1": {"broods": 25, "chicks": 1},
        },
        title="More chicks or more broods?",
        description=(
            "One panel shows simulated tick counts, bunched around each brood's own rate. The "
            "other shows the standard error of the mean count as the survey grows. Adding broods "
            "drives it towards zero. Adding chicks to the same broods soon stops helping, unless "
            "the broods are all alike, when the two curves coincide."
        ),
    )


def family_curves() -> LiveFigure:
    """A random intercept: one curve for each family, the typical family, and the average."""
    hormone = np.linspace(-150, 150, 31)
    luck = ndtri((np.arange(15) + 0.5) / 15)[:, None]
    log_typical = TRUTH.intercept + TRUTH.slope * hormone

    def draw(spread: Any) -> Scene:
        families = np.exp(log_typical + spread * luck)
        excess = np.exp(spread**2 / 2)
        marks = [
            Line(hormone, families, role="guide", width=1, label="One family"),
            Line(hormone, np.exp(log_typical), label="Typical family (mixed model)"),
            Line(
                hormone,
                np.exp(log_typical) * excess,
                role="flexible",
                dash="dashed",
                label="Average over all families (GEE)",
            ),
        ]
        ticks = {0.1: "0.1", 1: "1", 10: "10", 100: "100"}
        log_axis = Axis(HUNTS_LABEL, 0.07, 140, log=True, ticks=ticks)
        return Scene(
            [
                Panel(hormone_axis(hormone), log_axis, marks, title="Log scale"),
                Panel(hormone_axis(hormone), hunts_axis(30), marks, title="Count scale"),
            ],
            [
                Readout(
                    "Typical family at 0", "{:.1f} hunts", np.exp(TRUTH.intercept), role="model"
                ),
                Readout(
                    "Average at 0",
                    "{:.1f} hunts",
                    np.exp(TRUTH.intercept) * excess,
                    role="flexible",
                ),
                Readout("Ratio per 100 units, all curves", "{:.2f}", np.exp(100 * TRUTH.slope)),
            ],
        )

    return LiveFigure(
        draw,
        {"spread": Slider(SPREAD_LABEL, 0, 1.2, value=0.8, step=0.02)},
        title="A curve for every family",
        description=(
            "Fifteen families' mean hunts against hormone change: parallel lines on the log scale "
            "and a fan of curves on the count scale. As families differ more, the average over "
            "families rises above the typical family's curve, but keeps the same rate ratio."
        ),
    )

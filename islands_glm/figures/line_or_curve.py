"""Figures for chapter 2, Line or curve."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..families import Poisson
from ..interactive import (
    Axis,
    Band,
    Drag,
    Line,
    LiveFigure,
    Panel,
    Points,
    Polygon,
    Readout,
    Scene,
    Segments,
    Slider,
)
from .common import (
    HORMONE_LABEL,
    HUNTS_LABEL,
    hormone_and_hunts,
    hormone_grid,
    normal_density,
)
from .curve import (
    best_curve,
    best_fit_button,
    coefficient_sliders,
    curve_panel,
    log_line,
    log_panel,
    logged_animals,
)


def intercept_and_slope(island: pd.DataFrame | None = None) -> LiveFigure:
    """One model on two scales: a straight line for the log of the mean, a curve for the mean."""
    hormone, hunts = hormone_and_hunts(island)
    grid = hormone_grid(hormone, 121)

    def draw(b0: Any, b1: Any) -> Scene:
        logs = log_panel(grid, [*logged_animals(hormone, hunts), log_line(grid, b0 + b1 * grid)])
        return Scene(
            [logs, curve_panel(hormone, hunts, b0, b1, "Count scale")],
            [
                Readout("Mean at −100", "{:.2f} hunts", np.exp(b0 - 100 * b1)),
                Readout("Mean at 0", "{:.2f} hunts", np.exp(b0)),
                Readout("Mean at +100", "{:.2f} hunts", np.exp(b0 + 100 * b1)),
            ],
        )

    return LiveFigure(
        draw,
        coefficient_sliders(1.0, 0.003),
        presets=best_fit_button(island),
        title="A straight line on the log scale is a curve on the count scale",
        description=(
            "Two plots of hunts against hormone change. On the log scale the model is a straight "
            "line, which the intercept shifts and the slope tilts; animals with no hunts have no "
            "log and sit in a strip below. On the count scale the same model is a curve that "
            "stays above zero, which the intercept stretches and the slope bends."
        ),
    )


def standing_distributions(island: pd.DataFrame | None = None) -> LiveFigure:
    """What each model says about single animals, drawn sideways along its fitted mean."""
    hormone, hunts = hormone_and_hunts(island)
    grid = np.linspace(-230, 250, 61)
    slope, intercept = np.polyfit(hormone, hunts, 1)
    sd = np.std(hunts - intercept - slope * hormone, ddof=2)
    b0, b1 = best_curve(island)
    counts, reach = np.arange(33), 320  # hormone units for each unit of probability

    def bell(x: Any, **style: Any) -> Polygon:
        mean = intercept + slope * x
        heights = mean + sd * np.linspace(-3.3, 3.3, 41)
        return Polygon(x + reach * normal_density(heights, mean, sd), heights, **style)

    def comb(x: Any, **style: Any) -> Segments:
        chances = Poisson(np.exp(b0 + b1 * x)).pmf(counts)
        return Segments(x, counts, x + reach * chances, counts, width=3, **style)

    def panel(title: str, marks: list[Any]) -> Panel:
        below = Band(grid[[0, -1]], -11, 0, role="guide", opacity=0.18, label="Below zero")
        data = Points(hormone, hunts, size=2, opacity=0.35, label="One animal")
        axes = Axis(HORMONE_LABEL, grid[0], grid[-1]), Axis(HUNTS_LABEL, -11, 30)
        return Panel(*axes, [below, data, *marks], title=title, height=1.1, drag=Drag(x="x"))

    def draw(x: Any) -> Scene:
        fixed = np.array([[-10.0], [110.0]])
        normal = [
            bell(fixed, role="wrong"),
            Line(
                grid, intercept + slope * grid, role="wrong", label="Straight line", dash="dashed"
            ),
            bell(x, role="wrong", opacity=0.65),
        ]
        poisson = [comb(fixed, opacity=0.35), Line(grid, np.exp(b0 + b1 * grid), label="Curve")]
        negative, mean = ndtr(-(intercept + slope * x) / sd), np.exp(b0 + b1 * x)
        return Scene(
            [
                panel("Normal about a line", normal),
                panel("Poisson about a curve", [*poisson, comb(x)]),
            ],
            [
                Readout("Normal: standard deviation", "{:.1f}", sd, role="wrong"),
                Readout("Normal: chance below zero", "{:.0%}", negative, role="wrong"),
                Readout("Poisson: standard deviation", "{:.1f}", np.sqrt(mean), role="model"),
                Readout("Poisson: chance of exactly 0", "{:.0%}", np.exp(-mean), role="model"),
            ],
        )

    return LiveFigure(
        draw,
        {"x": Slider("Hormone change at the bold distribution", -180, 160, value=-130, step=5)},
        title="What each model expects of a single animal",
        description=(
            "Probability distributions stand sideways along two fits. Along the straight line the "
            "normal bell keeps one width, and at low hormone values much of it lies below zero. "
            "Along the curve the Poisson distribution has bars at whole numbers only: it is "
            "narrow and lopsided near zero, and widens as the mean rises."
        ),
    )

"""The curve of hunts against hormone: its sliders, and its panels on the two scales."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..fitting.api import fit
from ..interactive import Axis, Band, Line, Panel, Points, Slider
from ..interactive.marks import Mark
from .common import (
    HORMONE,
    HUNTS,
    animals,
    hormone_axis,
    hormone_grid,
    hunts_axis,
    island_or_default,
)

FLOOR, ZERO_ROW, BOTTOM, TOP = -1.2, -1.55, -1.9, 4.2


def best_curve(island: pd.DataFrame | None) -> tuple[float, float]:
    """The intercept and slope of the Poisson regression of hunts on hormone change."""
    b0, b1 = fit(f"{HUNTS} ~ {HORMONE}", island_or_default(island)).params
    return float(b0), float(b1)


def coefficient_sliders(b0: float, b1: float) -> dict[str, Slider]:
    return {
        "b0": Slider("Intercept, b₀", 0, 2.5, value=b0, step=0.01),
        "b1": Slider("Slope, b₁", -0.01, 0.02, value=b1, step=0.0001),
    }


def best_fit_button(island: pd.DataFrame | None) -> dict[str, dict[str, float]]:
    """The best curve that the sliders can show, so that their numbers give the readouts."""
    b0, b1 = best_curve(island)
    return {"Best fit": {"b0": round(b0, 2), "b1": round(b1, 4)}}


def curve_panel(hormone: np.ndarray, hunts: np.ndarray, b0: Any, b1: Any, title: str) -> Panel:
    """The animals, and the mean curve that an intercept and a slope give."""
    grid = hormone_grid(hormone)
    marks = [animals(hormone, hunts), Line(grid, np.exp(b0 + b1 * grid), label="Mean")]
    return Panel(hormone_axis(grid), hunts_axis(1.15 * hunts.max()), marks, title=title)


def log_panel(grid: np.ndarray, marks: Sequence[Mark]) -> Panel:
    """A count of 0 has no log, so zeros get a shaded strip of their own below the axis."""
    ticks = {ZERO_ROW: "−∞", -1: "−1"} | {float(value): str(value) for value in range(5)}
    strip = Band(grid[[0, -1]], BOTTOM, FLOOR, role="guide", opacity=0.18)
    heights = Axis("Log of hunts", BOTTOM, TOP, ticks=ticks)
    return Panel(hormone_axis(grid), heights, [strip, *marks], title="Log scale")


def logged_animals(hormone: np.ndarray, hunts: np.ndarray) -> list[Mark]:
    seen = hunts > 0
    return [
        Points(hormone[seen], np.log(hunts[seen]), opacity=0.6),
        Points(hormone[~seen], ZERO_ROW, symbol="triangle", hollow=True, label="No hunts: no log"),
    ]


def log_line(grid: np.ndarray, log_mean: Any, **style: Any) -> Line:
    return Line(grid, np.where(log_mean < FLOOR, np.nan, log_mean), **style)

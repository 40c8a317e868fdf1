"""Figures for chapter 3, Likelihood."""

from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator
from scipy.optimize import minimize

from ..families import Poisson
from ..fitting.api import fit
from ..interactive import (
    Axis,
    Drag,
    Label,
    Line,
    LiveFigure,
    Panel,
    Points,
    Polygon,
    Readout,
    Rule,
    Scene,
    Segments,
    Slider,
    Steps,
)
from ..interactive.marks import Mark
from ..island import TRUTH, simulate_island
from .common import (
    HORMONE,
    HUNTS,
    SEED,
    hormone_and_hunts,
    hormone_axis,
    hormone_grid,
)
from .curve import best_curve, best_fit_button, coefficient_sliders, curve_panel

SCORE = "Score (NLL)"


class _Landscape:
    """The island's negative log-likelihood as a function of intercept and slope."""

    def __init__(self, island: pd.DataFrame | None) -> None:
        self.hormone, self.hunts = hormone_and_hunts(island)
        self.best = best_curve(island)
        self.lowest = self.nll(*self.best)
        self.best_button = best_fit_button(island)

    def penalties(self, b0: Any, b1: Any) -> Any:
        return -Poisson(np.exp(b0 + b1 * self.hormone)).logpmf(self.hunts)

    def nll(self, b0: Any, b1: Any) -> Any:
        return np.sum(self.penalties(b0, b1), axis=-1)

    def readouts(self, b0: Any, b1: Any) -> list[Readout]:
        score = self.nll(b0, b1)
        return [
            Readout(SCORE, "{:,.1f}", score),
            Readout("Above the lowest by", "{:,.1f}", np.maximum(score - self.lowest, 0)),
        ]

    def contours(self) -> list[Mark]:
        # The grid is wider than the panel, so every ring closes and can be filled.
        b0, b1 = np.linspace(-7, 4, 221), np.linspace(-0.03, 0.05, 201)
        heights = np.array([self.nll(b0[:, None], slope) for slope in b1]) - self.lowest
        rings = contour_generator(b0, b1, np.log1p(np.maximum(heights, 0)))
        marks: list[Mark] = []
        for rise in (400, 150, 50, 10):
            x, y = max((np.asarray(ring) for ring in rings.lines(np.log1p(rise))), key=len).T
            marks += [Polygon(x, y, opacity=0.13), Line(x, y, width=1, opacity=0.6)]
            if rise > 10:  # a label would hide the innermost ring
                marks.append(Label(x[y.argmin()], y.min(), f"+{rise}"))
        return marks

    def scene(self, rings: list[Mark], b0: Any, b1: Any, drag: Drag | None = None) -> Scene:
        marks = [
            *rings,
            Points(*self.best, role="model", symbol="diamond", size=4, label="Lowest score"),
            Points(b0, b1, role="truth", size=7, hollow=True, width=2.5, label="This curve"),
        ]
        axes = Axis("Intercept", -0.1, 2.6), Axis("Slope", -0.0112, 0.0212)
        surface = Panel(*axes, marks, title="Every curve, as a point", drag=drag)
        curve = curve_panel(self.hormone, self.hunts, b0, b1, "This curve")
        return Scene([surface, curve], self.readouts(b0, b1))


def fit_by_hand(island: pd.DataFrame | None = None) -> LiveFigure:
    """Move the curve and watch each animal's penalty, and their total."""
    land = _Landscape(island)

    def draw(b0: Any, b1: Any) -> Scene:
        penalties, top = land.penalties(b0, b1), 15
        marks = [Segments(land.hormone, 0, land.hormone, penalties, role="wrong", label="Penalty")]
        axes = hormone_axis(hormone_grid(land.hormone)), Axis("−log(probability)", 0, top)
        curve = curve_panel(land.hormone, land.hunts, b0, b1, "Your curve")
        return Scene(
            [curve, Panel(*axes, marks, title="Each animal's penalty")], land.readouts(b0, b1)
        )

    return LiveFigure(
        draw,
        coefficient_sliders(1.0, 0.003),
        presets=land.best_button,
        title="Fit the curve by hand: make the score as low as you can",
        description=(
            "One plot shows the animals and your curve. The other has a stalk for each animal, "
            "as tall as minus the log of the probability that the curve gives its count. Stalks "
            "are tall where the curve misses the data. The score is their total."
        ),
    )


def likelihood_surface(island: pd.DataFrame | None = None) -> LiveFigure:
    """A contour map of the score, with a point to drag."""
    land = _Landscape(island)
    rings = land.contours()
    return LiveFigure(
        lambda b0, b1: land.scene(rings, b0, b1, Drag(x="b0", y="b1")),
        coefficient_sliders(0.6, 0.002),
        presets=land.best_button,
        title="The score is a valley: drag the ring across it",
        description=(
            "A contour map of the score, with intercept across and slope up. Contours at 10, 50, "
            "150 and 400 above the lowest score surround one lowest point, in a tilted valley. "
            "Beside it is the curve for the chosen point, which fits better towards the bottom."
        ),
    )


def optimiser_steps(island: pd.DataFrame | None = None) -> LiveFigure:
    """The route that scipy's `minimize` takes from an intercept and a slope of zero."""
    land = _Landscape(island)
    rings, units = land.contours(), np.array([1, 100])
    visited = [np.zeros(2)]

    def note(xk: np.ndarray) -> None:
        visited.append(xk / units)

    def score(b: np.ndarray) -> float:
        return float(land.nll(*(b / units)))

    minimize(score, visited[0], callback=note)
    route = np.array(visited)

    def draw(step: int) -> Scene:
        so_far = route[: step + 1].T
        trail = [
            Line(*so_far, role="truth", width=1.5, label="Route"),
            Points(*so_far, role="truth"),
        ]
        return land.scene([*rings, *trail], *route[step])

    return LiveFigure(
        draw,
        {"step": Steps("Steps taken", range(len(route)))},
        title="The optimiser walks downhill",
        description=(
            "The optimiser's route across the contour map, with the curve at each step beside it. "
            "It starts from a flat curve at one hunt. The first few steps are long and remove "
            "nearly all of the excess score; the last are too small to see."
        ),
    )


def curvature() -> LiveFigure:
    """More animals make the valley narrower, and the standard error smaller."""
    everyone = simulate_island(1600, seed=SEED)
    slopes = np.linspace(0.006, 0.016, 251)

    def draw(n: int, distance: Any) -> Scene:
        island = everyone.head(n)
        hormone, hunts = hormone_and_hunts(island)
        model = fit(f"{HUNTS} ~ {HORMONE}", island)
        estimate, error = model.params[HORMONE], model.bse[HORMONE]

        def rise(slope: Any) -> Any:
            # At any slope, the best intercept makes the fitted total equal the observed total.
            shape = np.exp(np.expand_dims(slope, -1) * hormone)
            means = shape * hunts.sum() / np.sum(shape, axis=-1, keepdims=True)
            return -np.sum(Poisson(means).logpmf(hunts), axis=-1) + model.llf

        heights, probe = rise(slopes), estimate + distance * error
        height = np.interp(probe, slopes, heights)
        marks = [
            Rule(x=TRUTH.slope, role="truth", dash="dashed", label="True slope"),
            Line(slopes, heights, label="Score"),
            Segments(estimate, height, probe, height, role="truth", width=2),
            Points(probe, height, role="truth", size=5, label="A rival slope"),
        ]
        return Scene(
            [Panel(Axis("Slope", 0.006, 0.016), Axis("Rise in the score", -0.2, 6), marks)],
            [
                Readout("Estimated slope", "{:.4f}", estimate),
                Readout("Standard error", "{:.5f}", error),
                Readout("Rise at the rival", "{:.1f}", np.maximum(height, 0)),
            ],
        )

    return LiveFigure(
        draw,
        {
            "n": Steps("Number of animals", [25, 50, 100, 200, 400, 800, 1600], value=100),
            "distance": Slider("Rival's distance, in standard errors", -3, 3, value=1, step=0.1),
        },
        title="A narrow valley means a precise estimate",
        description=(
            "The rise in the score against the slope is a U shape with its bottom at the estimate. "
            "With more animals the U narrows. Whatever their number, the score has risen by about "
            "a half at one standard error from the bottom, and by about 2 at two."
        ),
    )

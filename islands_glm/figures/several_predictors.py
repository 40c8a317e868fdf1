"""Figures for chapter 5, Several predictors."""

from typing import Any

import numpy as np
import pandas as pd

from ..fitting.api import fit
from ..interactive import (
    Axis,
    Choice,
    Drag,
    Line,
    LiveFigure,
    Panel,
    Points,
    Polygon,
    Readout,
    Rule,
    Scene,
    Slider,
    Steps,
)
from ..interactive.marks import Mark
from ..island import TRUTH, simulate_island
from .common import HORMONE, HUNTS, SEED, hormone_axis, hunts_axis, island_or_default
from .turntable import Turntable, view_sliders

LINES: dict[str, Any] = {
    "female": {"role": "group_a"},
    "male": {"role": "group_b", "dash": "dashed"},
}
MARKERS: dict[str, Any] = {
    "female": {"role": "group_a", "label": "A female"},
    "male": {"role": "group_b", "label": "A male", "symbol": "triangle"},
}
HORMONE_EDGE = Axis("Hormone change", -200, 200, ticks={-100: "−100", 100: "100"})
LOG_FLOOR = -2
SCALES = {"Count": False, "Log (zeros on the floor)": True}


def _sex_curves(x: np.ndarray, female: Any, male: Any) -> list[Mark]:
    return [
        Line(x, female, label="Females' mean", **LINES["female"]),
        Line(x, male, label="Males' mean", **LINES["male"]),
    ]


def confounding() -> LiveFigure:
    """One curve through both sexes is too steep when males also have higher hormone changes."""
    grid = np.linspace(-220, 220, 45)

    def draw(tie: float) -> Scene:
        island = simulate_island(
            300, seed=SEED, slope=0.003, intercept=1.0, male=1.0, confounding=tie
        )
        pooled = fit(f"{HUNTS} ~ {HORMONE}", island).params
        b0, b1, b2 = fit(f"{HUNTS} ~ {HORMONE} + sex", island).params
        marks: list[Mark] = [
            Points(group[HORMONE], group[HUNTS], size=2.5, opacity=0.6, **MARKERS[str(sex)])
            for sex, group in island.groupby("sex")
        ]
        marks += _sex_curves(grid, np.exp(b0 + b1 * grid), np.exp(b0 + b1 * grid + b2))
        ignoring = np.exp(pooled["Intercept"] + pooled[HORMONE] * grid)
        marks.append(
            Line(grid, ignoring, role="wrong", dash="dotted", width=3.5, label="Ignoring sex")
        )
        return Scene(
            [Panel(hormone_axis(grid), hunts_axis(22), marks)],
            [
                Readout("True ratio per 100", "{:.2f}", np.exp(100 * 0.003), role="truth"),
                Readout("Ignoring sex", "{:.2f}", np.exp(100 * pooled[HORMONE]), role="wrong"),
                Readout("Adjusting for sex", "{:.2f}", np.exp(100 * b1)),
            ],
        )

    ties = {"much lower": -4, "lower": -1.5, "the same": 0, "higher": 1.5, "much higher": 4}
    return LiveFigure(
        draw,
        {"tie": Steps("Males' hormone changes are", ties, value=0)},
        title="A left-out predictor can hide in the slope",
        description=(
            "Hunts against hormone change for 300 simulated animals, where males hunt much more. "
            "When the sexes have the same hormone changes, a curve that ignores sex has about "
            "the right rate ratio. When males' are higher it is too steep, and when they are much "
            "lower it slopes the wrong way. The curves adjusted for sex stay near the true ratio."
        ),
    )


def group_curves() -> LiveFigure:
    """A curve for each sex, with and without an interaction."""
    grid = np.linspace(-200, 200, 61)

    def draw(male: Any, interaction: Any, x: Any) -> Scene:
        def log_means(at: Any) -> Any:
            female = TRUTH.intercept + TRUTH.slope * at
            return np.stack([female, female + male + interaction * at])

        def panel(title: str, up: Axis, scale: Any) -> Panel:
            probe = Points(x, scale(log_means(x)), role="truth", size=4)
            marks = [Rule(x=x), *_sex_curves(grid, *scale(log_means(grid))), probe]
            return Panel(hormone_axis(grid), up, marks, title=title, drag=Drag(x="x"))

        females, males = np.exp(log_means(x))
        top = np.maximum(40, 1.1 * males)  # the axis grows to hold the males' dot
        return Scene(
            [
                panel("Log scale", Axis("Log of the mean", -2.5, 4.8), lambda logs: logs),
                panel("Count scale", hunts_axis(top), np.exp),
            ],
            [
                Readout("Male minus female", "{:+.1f} hunts", males - females),
                Readout("Male over female", "× {:.2f}", males / females),
                Readout(
                    "Females' ratio per 100", "{:.2f}", np.exp(100 * TRUTH.slope), role="group_a"
                ),
                Readout(
                    "Males' ratio per 100",
                    "{:.2f}",
                    np.exp(100 * (TRUTH.slope + interaction)),
                    role="group_b",
                ),
            ],
        )

    return LiveFigure(
        draw,
        {
            "x": Slider("Compare at hormone change", -150, 150, value=50, step=5),
            "male": Slider("Being male, b₂", -0.8, 0.8, value=0.5, step=0.02),
            "interaction": Slider("Interaction, b₃", -0.008, 0.004, value=0, step=0.0002),
        },
        title="Two curves, with and without an interaction",
        description=(
            "The mean for each sex on the log scale and the count scale. With no interaction the "
            "log-scale lines are parallel and the ratio of males to females is constant, "
            "though the difference in hunts grows. An interaction tilts the males' line, so the "
            "ratio changes with hormone and the curves can cross."
        ),
    )


def _height_axis(log: bool, top: int) -> Axis:
    if log:
        return Axis("Log of hunts", LOG_FLOOR, 4.2, ticks={LOG_FLOOR: "−∞", 0: "0", 2: "2", 4: "4"})
    return Axis("Hunts", 0, top, ticks={top // 2: str(top // 2), top: str(top)})


def _heights(log: bool, values: Any) -> np.ndarray:
    """Counts or means on the chosen scale. Zeros have no log, so there they lie on the floor."""
    values = np.asarray(values, dtype=float)
    return np.log(np.maximum(values, np.exp(LOG_FLOOR))) if log else values


def mass_surface(island: pd.DataFrame | None = None) -> LiveFigure:
    """The fitted mean over hormone change and body mass."""
    animals = simulate_island(seed=SEED, mass_slope=-0.12) if island is None else island
    b0, b1, b2 = fit(f"{HUNTS} ~ {HORMONE} + body_mass", animals).params
    hormone, mass = np.meshgrid(np.linspace(-200, 200, 17), np.linspace(7, 17, 9))
    means = np.exp(b0 + b1 * hormone + b2 * mass)
    top = int(10 * np.ceil(max(means.max(), animals[HUNTS].max()) / 10))
    mass_edge = Axis("Body mass (kg)", 7, 17, ticks={9: "9", 15: "15"})

    def draw(turn: Any, tilt: Any, log: bool) -> Scene:
        table = Turntable(HORMONE_EDGE, mass_edge, _height_axis(log, top), turn, tilt)
        x, y = table.project(hormone, mass, _heights(log, means))
        data = table.project(animals[HORMONE], animals["body_mass"], _heights(log, animals[HUNTS]))
        marks = [
            Points(*data, size=2.5, opacity=0.6, label="One animal"),
            Line(x, y, width=1.3, label="Fitted mean"),
            Line(x.T[::2], y.T[::2], width=1.3),
        ]
        ratios = [
            Readout("Ratio per 100 units of hormone", "{:.2f}", np.exp(100 * b1)),
            Readout("Ratio per kilogram", "{:.2f}", np.exp(b2)),
        ]
        return Scene([table.panel(marks)], ratios)

    return LiveFigure(
        draw,
        {**view_sliders(), "log": Choice("Scale", SCALES)},
        title="Two continuous predictors make a surface: drag to turn it",
        description=(
            "A wire surface of mean hunts over hormone change and body mass, among the animals' "
            "points. On the count scale it sweeps up to one corner, at high hormone change and low "
            "mass. On the log scale it is a flat, tilted plane."
        ),
    )


def sex_surface(island: pd.DataFrame | None = None) -> LiveFigure:
    """The same surface with sex as its second predictor, where only two slices exist."""
    animals = island_or_default(island)
    b0, b1, b2 = fit(f"{HUNTS} ~ {HORMONE} + sex", animals).params
    hormone, is_male = np.meshgrid(np.linspace(-200, 200, 21), [0.0, 1.0])
    means = np.exp(b0 + b1 * hormone + b2 * is_male)
    top = int(10 * np.ceil(max(means.max(), animals[HUNTS].max()) / 10))
    sex_edge = Axis("Sex", -0.3, 1.3, ticks={0: "Female", 1: "Male"})

    def draw(turn: Any, tilt: Any, log: bool) -> Scene:
        table = Turntable(HORMONE_EDGE, sex_edge, _height_axis(log, top), turn, tilt)
        x, y = table.project(hormone, is_male, _heights(log, means))
        quads = [np.stack([c[0, :-1], c[0, 1:], c[1, 1:], c[1, :-1]], axis=1) for c in (x, y)]
        marks: list[Mark] = [Polygon(*quads, opacity=0.14, label="The formula in between")]
        for place, (sex, group) in enumerate(animals.groupby("sex")):
            data = table.project(group[HORMONE], place, _heights(log, group[HUNTS]))
            marks.append(Points(*data, size=2.5, opacity=0.6, **MARKERS[str(sex)]))
            mean = f"{str(sex).title()}s' mean"
            marks.append(Line(x[place], y[place], label=mean, **LINES[str(sex)]))
        ratios = [
            Readout("Ratio per 100 units of hormone", "{:.2f}", np.exp(100 * b1)),
            Readout("Male over female", "{:.2f}", np.exp(b2)),
        ]
        return Scene([table.panel(marks)], ratios)

    return LiveFigure(
        draw,
        {**view_sliders(), "log": Choice("Scale", SCALES)},
        presets={"From the front": {"turn": 0, "tilt": 0}},
        title="A category uses two slices of a surface",
        description=(
            "Mean hunts over hormone change and sex. All the animals lie in two slices, female and "
            "male, each with its own curve. Seen from the front, the slices overlap into an "
            "ordinary plot with two curves."
        ),
    )


def interaction_surface() -> LiveFigure:
    """The plane over hormone change and body mass, twisted by their product."""
    hormone, mass = np.meshgrid(np.linspace(-150, 150, 13), np.linspace(8, 16, 9))
    hormone_edge = Axis("Hormone change", -150, 150, ticks=HORMONE_EDGE.ticks)
    mass_edge = Axis("Body mass (kg)", 8, 16, ticks={9: "9", 15: "15"})
    heights = {
        True: Axis("Log of the mean", -1.5, 4, ticks={0: "0", 2: "2", 4: "4"}),
        False: Axis("Mean hunts", 0, 50, ticks={25: "25", 50: "50"}),
    }
    edges: dict[int, dict[str, Any]] = {
        0: {"role": "group_a", "label": "At 8 kg"},
        -1: {"role": "group_b", "label": "At 16 kg", "dash": "dashed"},
    }

    def draw(interaction: Any, turn: Any, tilt: Any, log: bool) -> Scene:
        slopes = TRUTH.slope + interaction * (mass - 12)
        log_means = TRUTH.intercept + slopes * hormone - 0.12 * (mass - 12)
        table = Turntable(hormone_edge, mass_edge, heights[log], turn, tilt)
        x, y = table.project(hormone, mass, log_means if log else np.exp(log_means))
        marks = [
            Line(x[1:-1], y[1:-1], width=1, label="Mean"),
            Line(x.T, y.T, width=1),
            *(Line(x[row], y[row], width=3.5, **style) for row, style in edges.items()),
        ]
        light, heavy = np.exp(100 * slopes[0, 0]), np.exp(100 * slopes[-1, 0])
        ratios = [
            Readout("Ratio per 100 at 8 kg", "{:.2f}", light, role="group_a"),
            Readout("Ratio per 100 at 16 kg", "{:.2f}", heavy, role="group_b"),
        ]
        return Scene([table.panel(marks)], ratios)

    return LiveFigure(
        draw,
        {
            "interaction": Slider("Interaction, b₃", -0.0015, 0.0015, value=0, step=0.0001),
            **view_sliders(),
            "log": Choice("Scale", {"Log": True, "Count": False}),
        },
        presets={"From the front": {"turn": 0, "tilt": 0}},
        title="An interaction twists the plane: drag to turn it",
        description=(
            "A wire surface of the mean over hormone change and body mass. With no interaction it "
            "is a flat plane on the log scale, and its edges at 8 and 16 kilograms are parallel. "
            "An interaction twists it: each wire stays straight, but the hormone's slope, and so "
            "its rate ratio, changes steadily from the lightest animals to the heaviest."
        ),
    )

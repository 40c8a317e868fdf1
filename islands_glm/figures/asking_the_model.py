"""Figures for chapter 16, Asking the model."""

from typing import Any

import numpy as np
from scipy.special import ndtr

from ..fitting.api import fit
from ..fitting.result import Fit
from ..interactive import (
    Axis,
    Band,
    Choice,
    Drag,
    Label,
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
from ..island import simulate_island
from .common import HORMONE, HORMONE_LABEL, HUNTS, SEED

SEXES = {"Female": 0, "Male": 1}
VALLEYS = np.arange(2, 13)
SURVEYS, VALLEY_HUNTS = 4000, 60  # a valley's mean total: 15 animals with 4 hunts each


def crossing_model() -> Fit:
    """The chapter's model, in which the males' slope is the gentler."""
    return fit(f"{HUNTS} ~ {HORMONE} * sex", simulate_island(seed=SEED, interaction=-0.004))


def ratio_and_interval(model: Fit, a: tuple[Any, int], b: tuple[Any, int]) -> list[Any]:
    """B's mean over A's, with its 95% limits. Each setting is (hormone change, 1 if male)."""
    (x_a, male_a), (x_b, male_b) = a, b
    weights = {1: x_b - x_a, 2: male_b - male_a, 3: x_b * male_b - x_a * male_a}
    params, covariance = model.params.to_numpy(), model.cov_params().to_numpy()
    estimate = sum(w * params[j] for j, w in weights.items())
    variance = sum(v * w * covariance[i, j] for i, v in weights.items() for j, w in weights.items())
    return [np.exp(estimate + z * np.sqrt(variance)) for z in (0, -1.96, 1.96)]


def two_settings() -> LiveFigure:
    """Two animals on the fitted curves, and the interval for the ratio of their means."""
    model, grid = crossing_model(), np.linspace(-180, 180, 73)
    b0, b1, b2, b3 = model.params

    def mean(hormone: Any, male: int) -> Any:
        return np.exp(b0 + b1 * hormone + male * (b2 + b3 * hormone))

    def draw(hormone_a: Any, male_a: int, hormone_b: Any, male_b: int) -> Scene:
        a, x = (hormone_a, male_a), Axis(HORMONE_LABEL, -190, 190)
        mean_a, mean_b = mean(*a), mean(hormone_b, male_b)
        ratio, low, high = ratio_and_interval(model, a, (hormone_b, male_b))
        ratios, lows, highs = ratio_and_interval(model, a, (grid, male_b))
        curves = Panel(
            x,
            Axis("Mean hunts", 0, 21),
            [
                Line(grid, mean(grid, 0), role="group_a", label="Females"),
                Line(grid, mean(grid, 1), role="group_b", dash="dashed", label="Males"),
                Points(hormone_a, mean_a, role="truth", size=7, hollow=True),
                Points(hormone_b, mean_b, role="truth", size=5, symbol="diamond"),
                Label(hormone_a, mean_a, "A", anchor="start", dx=8, dy=-12),
                Label(hormone_b, mean_b, "B", anchor="end", dx=-8, dy=12),
            ],
            title="Drag A along its curve",
            drag=Drag(x="hormone_a"),
        )
        ticks = {value: f"{value:g}" for value in (0.03, 0.1, 0.3, 1, 3, 10, 30)}
        bottom, top = np.minimum(np.min(lows), 0.3) / 1.1, np.maximum(np.max(highs), 3) * 1.1
        contrast = Panel(
            x,
            Axis("B ÷ A (log scale)", bottom, top, log=True, ticks=ticks),
            [
                Band(grid, lows, highs, label="95% interval, wherever B stands"),
                Rule(y=1, dash="dotted"),
                Line(grid, ratios, width=1.5),
                Segments(hormone_b, low, hormone_b, high, role="truth", width=2.5),
                Points(hormone_b, ratio, role="truth", size=4, symbol="diamond"),
            ],
            title="Drag B, and watch the ratio",
            drag=Drag(x="hormone_b"),
        )
        return Scene(
            [curves, contrast],
            [
                Readout("Mean hunts, A and B", "{:.1f} and {:.1f}", mean_a, mean_b),
                Readout("B ÷ A", "{:.2f}", ratio),
                Readout("95% interval", "{:.2f} to {:.2f}", low, high),
            ],
        )

    return LiveFigure(
        draw,
        {
            "hormone_a": Slider("A's hormone change", -180, 180, value=0, step=5),
            "hormone_b": Slider("B's hormone change", -180, 180, value=0, step=5),
            "male_a": Choice("A's sex", SEXES),
            "male_b": Choice("B's sex", SEXES, value=1),
        },
        presets={
            "Both at −100": {"hormone_a": -100, "hormone_b": -100},
            "Both at +100": {"hormone_a": 100, "hormone_b": 100},
        },
        title="Compare any two animals",
        description=(
            "One panel marks two animals, A and B, on the fitted curves for females and males, "
            "which cross. The other shows B's mean divided by A's, with its 95% interval. A male's "
            "ratio to a female is above 1 when both have low hormone changes, and near 1 at +100. "
            "For two animals of one sex, the interval shrinks to nothing as they meet."
        ),
    )


def smallest_p_values(totals: np.ndarray) -> np.ndarray:
    """For each row of equal-sized valleys' total hunts, the smallest Wald p-value of any pair."""
    first, second = (totals[:, side] for side in np.triu_indices(totals.shape[1], 1))
    z = np.log(first / second) / np.sqrt(1 / first + 1 / second)
    return 2 * ndtr(-np.abs(z).max(axis=1))


def false_alarms() -> LiveFigure:
    """How often some pair of identical valleys differs significantly, with and without Holm."""
    totals = np.random.default_rng(1).poisson(VALLEY_HUNTS, (SURVEYS, VALLEYS[-1]))
    smallest = np.array([smallest_p_values(totals[:, :valleys]) for valleys in VALLEYS])
    pairs = VALLEYS * (VALLEYS - 1) // 2
    # Holm's method rejects something exactly when the smallest p-value passes its first step.
    alarms = {False: smallest < 0.05, True: smallest * pairs[:, None] < 0.05}
    row, column = np.divmod(np.arange(100), 10)

    def draw(valleys: int, holm: bool) -> Scene:
        place = valleys - VALLEYS[0]
        alarm, share = alarms[holm][place, :100], alarms[holm][place].mean()
        surveys = Panel(
            Axis(None, -0.7, 9.7),
            Axis(None, -0.7, 9.7),
            [
                Points(column, np.where(alarm, np.nan, row), hollow=True, size=4, label="No alarm"),
                Points(
                    column,
                    np.where(alarm, row, np.nan),
                    role="wrong",
                    symbol="diamond",
                    size=6,
                    label="At least one false alarm",
                ),
            ],
            title="The first 100 surveys",
        )
        shares = Panel(
            Axis("Valleys compared", 1.5, 12.5, whole=True),
            Axis("Surveys with a false alarm", 0, 0.8, format=".0%"),
            [
                Rule(y=0.05, dash="dotted", label="5%"),
                Line(
                    VALLEYS,
                    alarms[False].mean(axis=1),
                    role="wrong",
                    dash="dashed",
                    label="Unadjusted",
                ),
                Line(VALLEYS, alarms[True].mean(axis=1), label="Holm"),
                Points(valleys, share, role="truth", size=5),
            ],
            title=f"All {SURVEYS:,} surveys",
        )
        return Scene(
            [surveys, shares],
            [
                Readout("Pairs tested", "{:.0f}", pairs[place]),
                Readout("Surveys with a false alarm", "{:.0%}", share),
            ],
        )

    return LiveFigure(
        draw,
        {
            "valleys": Steps("Valleys, all alike", VALLEYS.tolist()),
            "holm": Choice("P-values", {"Unadjusted": False, "Adjusted by Holm": True}),
        },
        title="More pairs, more false alarms",
        description=(
            "Simulated surveys compare every pair of valleys, though no valley truly differs. The "
            "share of surveys with at least one significant pair climbs from 5% with two valleys "
            "to over two thirds with twelve. With Holm's adjustment it stays near or below 5%."
        ),
    )

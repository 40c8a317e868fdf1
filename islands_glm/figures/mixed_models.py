"""Figures for chapter 19, Mixed models."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ..interactive import (
    Axis,
    Band,
    Line,
    LiveFigure,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Segments,
    Slider,
)
from .common import normal_density
from .grouped_counts import SPREAD_LABEL

SIGMA_LABEL = f"{SPREAD_LABEL}, σ"
SHIFTS = np.linspace(-5, 5, 501)
NEWTON_STEPS = 8


def likeliest_shift(seen: Any, expected: Any, sigma: Any) -> Any:
    """The shift of a group with `seen` events, where a typical group would expect `expected`."""
    variance = sigma**2
    shift = np.log((1 + variance * seen) / (1 + variance * expected))
    # A traced loop cannot ask when to stop, so it takes a fixed number of steps.
    for _ in range(NEWTON_STEPS):
        mean = expected * np.exp(shift)
        shift = shift + (variance * (seen - mean) - shift) / (variance * mean + 1)
    return shift


def family_likelihood(animals: Any, hunts: Any, sigma: Any) -> tuple[Any, Any, Any]:
    """At each of SHIFTS, its weight and the counts' probability; and the log of their average."""
    weight = normal_density(SHIFTS, 0, sigma) * (SHIFTS[1] - SHIFTS[0])
    probability = np.exp(animals * (hunts * SHIFTS - np.exp(SHIFTS) - gammaln(hunts + 1)))
    return weight, probability, np.log(np.sum(weight * probability))


def one_family() -> LiveFigure:
    """What is known of a family's shift: from other families, from its counts, and from both."""

    def draw(animals: Any, hunts: Any, sigma: Any) -> Scene:
        weight, probability, log_likelihood = family_likelihood(animals, hunts, sigma)
        common, counts, both = (v / np.max(v) for v in (weight, probability, weight * probability))
        shift = likeliest_shift(animals * hunts, animals, sigma)
        panel = Panel(
            Axis("The family's shift, u", -3, 3),
            Axis("Height (each peak is 1)", 0, 1.08),
            [
                Band(SHIFTS, 0, both, role="model", opacity=0.2),
                Line(SHIFTS, common, role="group_a", dash="dashed", label="Weight of the shift"),
                Line(SHIFTS, counts, role="data", dash="dotted", label="Probability of the counts"),
                Line(SHIFTS, both, label="Their product"),
                Segments(shift, 0, shift, 1, role="model", width=1),
            ],
        )
        return Scene(
            [panel],
            [
                Readout("Raw rate ratio", "{:.2f}", hunts),
                Readout("Product's peak ratio", "{:.2f}", np.exp(shift), role="model"),
                Readout("Family's log-likelihood", "{:.2f}", log_likelihood),
            ],
        )

    return LiveFigure(
        draw,
        {
            "animals": Slider("Animals in the family", 1, 20, value=2, step=1),
            "hunts": Slider("Hunts by each", 0, 6, value=3, step=1),
            "sigma": Slider(SIGMA_LABEL, 0.1, 1.2, value=0.5, step=0.05),
        },
        title="One family's unknown shift",
        description=(
            "Three curves over a family's possible shifts: a normal curve centred on zero, the "
            "probability of the family's counts, and their product, which peaks between the two. "
            "With more animals, or larger differences between families, the product moves towards "
            "the curve of the counts."
        ),
    )


def _example_league(sigma: float) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    expected, rates = np.geomspace(0.7, 40, 30), rng.lognormal(0, sigma, 30)
    seen, relatives = rng.poisson(expected * rates), rng.poisson(20 * rates) / 20
    return pd.DataFrame({"seen": seen, "expected": expected, "relatives": relatives})


def families_shrinking(league: pd.DataFrame | None = None, fitted: float = 0.5) -> LiveFigure:
    """Families' rate ratios drawn towards 1, and how well they then predict other relatives.

    `league` has each family's hunts `seen` and `expected`, and the rate ratio of its `relatives`.
    `fitted` is the estimate of sigma.
    """
    league = _example_league(fitted) if league is None else league
    seen, expected, relatives = league[["seen", "expected", "relatives"]].to_numpy(float).T
    raw, sigmas = seen / expected, np.linspace(0, 3, 61)
    misses = np.abs(np.exp(likeliest_shift(seen, expected, sigmas[:, None])) - relatives).mean(1)
    raw_miss = np.abs(raw - relatives).mean()
    ticks = {0.3: "0.3", 1: "1", 3: "3", 10: "10", 30: "30"}

    def draw(sigma: Any) -> Scene:
        shrunk = np.exp(likeliest_shift(seen, expected, sigma))
        miss = np.mean(np.abs(shrunk - relatives))
        families = Panel(
            Axis(
                "Hunts expected (log scale)",
                0.8 * expected.min(),
                1.25 * expected.max(),
                log=True,
                ticks=ticks,
            ),
            Axis("Family's rate ratio", -0.04 * raw.max(), 1.06 * raw.max()),
            [
                Rule(y=1),
                Segments(expected, raw, expected, shrunk, role="guide"),
                Points(expected, raw, size=3.5, hollow=True, label="Raw ratio"),
                Points(expected, shrunk, size=3.5, role="model", label="Shrunk ratio"),
            ],
            title="The collared animals",
        )
        test = Panel(
            Axis(SIGMA_LABEL, -0.1, 3.1),
            Axis("Average miss", 0, 1.15 * max(raw_miss, misses.max())),
            [
                Line([0, 3], [raw_miss] * 2, role="wrong", dash="dashed", label="Raw ratios' miss"),
                Line(sigmas, misses, label="Shrunk ratios' miss"),
                Points(sigma, miss, size=5, symbol="diamond", role="truth"),
            ],
            title="Predicting their relatives",
        )
        return Scene(
            [families, test],
            [
                Readout("Miss with raw ratios", "{:.2f}", raw_miss, role="wrong"),
                Readout("With shrunk ratios", "{:.2f}", miss, role="model"),
            ],
        )

    return LiveFigure(
        draw,
        {"sigma": Slider(SIGMA_LABEL, 0, 3, value=3, step=0.01)},
        presets={"All alike": {"sigma": 0}, "Fitted σ": {"sigma": round(fitted, 2)}},
        title="Families shrink towards the typical one",
        description=(
            "One panel shows each family's raw and shrunk rate ratios against the hunts expected "
            "of it. As sigma falls, the shrunk ratios move towards 1, those with few expected "
            "hunts first. The other shows how far the ratios miss those of uncollared relatives. "
            "The miss is smallest at a moderate sigma."
        ),
    )

"""Figures for chapter 10, Missing zeros."""

from typing import Any

import numpy as np
from scipy.optimize import brentq

from ..families import NegativeBinomial, Poisson, Truncated
from ..fitting.api import fit
from ..interactive import (
    Axis,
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
from ..island import TRUTH, simulate_island
from .common import (
    HORMONE,
    HUNTS,
    HUNTS_LABEL,
    hormone_and_hunts,
    hormone_axis,
    hormone_grid,
    hunts_axis,
)

FOREST_SEED = 5  # the chapter's sample


def without_the_zero_bar() -> LiveFigure:
    """The Poisson's other bars growing as its zero bar is taken away."""
    counts, grid = np.arange(12), np.linspace(0.01, 5.2, 60)

    def draw(mean: Any, removed: Any) -> Scene:
        chances = Poisson(mean).pmf(counts)
        kept = 1 - removed / 100 * chances[0]
        recorded = chances * np.where(counts == 0, 1 - removed / 100, 1) / kept
        bars = Panel(
            Axis(HUNTS_LABEL, -0.7, 11.5, whole=True),
            Axis("Probability", 0, 1.1 * np.maximum(0.6, Truncated(Poisson(mean)).pmf(1))),
            [
                Bars(counts[1:], recorded[1:], opacity=0.7, label="In your table"),
                Bars(0, recorded[0], role="zero", opacity=0.8, label="Zeros in your table"),
                Bars(counts, chances, role="truth", hollow=True, label="All animals"),
            ],
        )
        table_means = grid / (1 - removed / 100 * np.exp(-grid))
        means = Panel(
            Axis("Mean of all animals, μ", 0, 5.2),
            Axis("Mean in your table", 0, 5.2),
            [
                Line(grid, grid, role="truth", dash="dashed", width=1.5, label="If none were lost"),
                Line(grid, table_means),
                Points(mean, mean / kept, size=5, role="model"),
            ],
        )
        readouts = [
            Readout("Animals lost", "{:.1%}", 1 - kept, role="zero"),
            Readout("Other bars grow by", "× {:.2f}", 1 / kept),
            Readout("Mean of all animals", "{:.2f}", mean),
            Readout("Mean in your table", "{:.2f}", mean / kept, role="model"),
        ]
        return Scene([bars, means], readouts)

    return LiveFigure(
        draw,
        {
            "removed": Slider("Zeros taken away (%)", 0, 100, value=0, step=1),
            "mean": Slider("Mean of all animals, μ", 0.1, 5, value=1, step=0.05),
        },
        title="Take away the zero bar",
        description=(
            "Poisson probabilities as bars. As the zero bar is taken away, all the others grow "
            "by the same factor. A second panel plots the mean of what is left against the true "
            "mean: with every zero gone it levels off at 1 as the true mean falls to 0, and "
            "matches the true mean above about 4."
        ),
        presets={"Take them all": {"removed": 100}},
    )


def fit_without_zeros() -> LiveFigure:
    """Ordinary and truncated Poisson fits to animals that were seen only if they hunted."""

    def draw(typical: float, family: str) -> Scene:
        forest = simulate_island(300, seed=FOREST_SEED, intercept=np.log(typical), male=0)
        hormone, hunts = hormone_and_hunts(forest)
        seen, grid = hunts > 0, hormone_grid(hormone, 45)
        model = fit(f"{HUNTS} ~ {HORMONE}", forest[seen], family)
        intercept, slope = model.params
        mean = np.exp(intercept + slope * grid)
        truth = typical * np.exp(TRUTH.slope * grid)
        curves = [Line(grid, mean, role="wrong", label="Fitted mean")]
        if family == "truncated_poisson":
            curves = [
                Line(grid, Truncated(Poisson(mean)).mean(), dash="dotted", label="Fit: those seen"),
                Line(grid, mean, label="Fit: all animals"),
            ]
        panel = Panel(
            hormone_axis(grid),
            hunts_axis(1.08 * hunts.max()),
            [
                Points(hormone[~seen], 0, role="zero", hollow=True, opacity=0.6, label="Unseen"),
                Points(hormone[seen], hunts[seen], opacity=0.45, label="Seen"),
                *curves,
                Line(grid, truth, role="truth", dash="dashed", width=1.5, label="True mean"),
            ],
            height=1.2,
        )
        lower, upper = np.exp(100 * model.conf_int().loc[HORMONE])
        estimate = np.exp(100 * slope), lower, upper
        readouts = [
            Readout("Unseen", f"{np.sum(~seen)} of {hunts.size}", role="zero"),
            Readout("True rate ratio", "{:.2f}", np.exp(100 * TRUTH.slope)),
            Readout("Estimate (95% interval)", "{:.2f} ({:.2f} to {:.2f})", *estimate),
        ]
        return Scene([panel], readouts)

    families = {"Ordinary Poisson": "poisson", "Truncated Poisson": "truncated_poisson"}
    return LiveFigure(
        draw,
        {
            "typical": Steps("True mean at hormone 0", [0.25, 0.5, 1.0, 2.0, 4.0, 8.0], value=1.0),
            "family": Choice("Model", families),
        },
        title="Without the zeros, the curve is too flat",
        description=(
            "Hunts against hormone change, with the unseen animals as hollow circles along zero, "
            "mostly on the left. The ordinary Poisson curve is too high there and so too flat. "
            "The truncated model's curve for all animals follows the truth, passing below the "
            "visible points. The two models agree when the mean is large and few are unseen."
        ),
    )


def how_many_are_hidden() -> LiveFigure:
    """Truncated negative binomials that agree on the visible bars and not on the hidden one."""
    everyone = simulate_island(300, seed=FOREST_SEED, intercept=0, slope=0, male=0, alpha=0.5)[
        HUNTS
    ]
    hunts, counts = everyone[everyone > 0].to_numpy(), np.arange(9)
    observed = np.bincount(hunts, minlength=counts.size)[counts]

    def mean_gap(mean: float, alpha: float) -> float:
        return Truncated(NegativeBinomial(mean, alpha)).mean() - hunts.mean()

    # For each alpha, the likelihood is highest where the truncated mean equals the sample's.
    alphas = np.linspace(0, 2, 101)
    means = np.array([brentq(mean_gap, 1e-3, 10, args=(alpha,)) for alpha in alphas])
    scores = -Truncated(NegativeBinomial(means, alphas)).logpmf(hunts[:, None]).sum(axis=0)
    best = alphas[scores.argmin()]
    scores -= scores.min()

    def draw(alpha: Any) -> Scene:
        chances = NegativeBinomial(np.interp(alpha, alphas, means), alpha).pmf(counts)
        expected = hunts.size * chances / (1 - chances[0])
        score = np.interp(alpha, alphas, scores)
        bars = Panel(
            Axis(HUNTS_LABEL, -0.7, 8.5, whole=True),
            Axis("Animals", -8, 380),
            [
                Bars(counts[1:], observed[1:], role="data", opacity=0.55, label="Seen"),
                Bars(0, expected[0], role="zero", opacity=0.8, label="Unseen, says the model"),
                Points(counts, expected, size=4, role="flexible", label="Negative binomial"),
            ],
        )
        valley = Panel(
            Axis("How much animals differ, α", -0.06, 2.06),
            Axis("NLL above the best", -0.2, 6),
            [
                Rule(y=1.92, dash="dashed", label="Limit of the 95% profile interval"),
                Line(alphas, scores, role="flexible"),
                Points(alpha, score, size=5, role="truth"),
            ],
        )
        readouts = [
            Readout("Seen", f"{hunts.size}"),
            Readout("Unseen, says the model", "{:.0f}", expected[0], role="zero"),
            Readout("Truly unseen", f"{everyone.size - hunts.size}"),
            Readout("NLL above the best", "{:.2f}", score),
        ]
        return Scene([bars, valley], readouts)

    return LiveFigure(
        draw,
        {"alpha": Slider("How much animals differ, α", 0, 2, value=0, step=0.02)},
        title="The bars you can see say little about the one you cannot",
        description=(
            "Grey bars count the animals seen to hunt once, twice and so on, with a truncated "
            "negative binomial fitted to them. As alpha rises the fit to those bars barely "
            "changes, while the implied bar of unseen animals grows several times over. The "
            "negative log-likelihood, in the second panel, falls, then rises only slowly."
        ),
        presets={"Best fit": {"alpha": round(best, 2)}},
    )

"""Figures for chapter 12, Choosing and predicting."""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.interpolate import CubicSpline
from scipy.special import xlogy

from ..datasets import load
from ..families import Poisson
from ..fitting.api import fit
from ..fitting.many import refit_many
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
    Steps,
)
from ..island import TRUTH, simulate_island
from .common import HORMONE, HUNTS, SEED, animals, hormone_axis, hunts_axis


def _fitted_log_means(X: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The Poisson regression on the columns of X, for every row of `counts`."""
    data = {f"x{i}": column for i, column in enumerate(X.T)} | {"y": counts[0]}
    return refit_many(fit("y ~ 0 + .", data), counts)[0] @ X.T


def overfitting() -> LiveFigure:
    """Ever more flexible curves, scored on the counts they were fitted to and on new ones."""
    hormone, sizes = np.linspace(-50, 150, 50), np.arange(2, 11)
    truth = np.exp(TRUTH.intercept + TRUTH.slope * hormone)
    counts = Poisson(truth).sample(np.random.default_rng(1), size=(500, len(hormone)))
    # Legendre polynomials span the same curves as powers do, with tamer arithmetic.
    basis = np.polynomial.legendre.legvander(np.linspace(-1, 1, len(hormone)), sizes[-1] - 1)
    means = np.exp([_fitted_log_means(basis[:, :size], counts) for size in sizes])

    def worse_than_truth(y: np.ndarray) -> np.ndarray:
        return np.sum(means - truth - xlogy(y, means / truth), axis=2).mean(axis=1)

    # The NLL is linear in the counts, so scoring the true means averages over all new counts.
    own, new = worse_than_truth(counts), worse_than_truth(truth)

    def draw(size: int) -> Scene:
        at = size - sizes[0]
        fits = Panel(
            hormone_axis(np.array([-55, 155])),
            hunts_axis(21),
            [
                Line(hormone, means[at, 1:9], role="guide", width=1, label="Fits to other samples"),
                animals(hormone, counts[0]),
                Line(hormone, truth, role="truth", dash="dashed", width=1.5, label="True curve"),
                Line(hormone, means[at, 0], label="Fit to this sample"),
            ],
            title="The fitted curve",
        )
        scores = Panel(
            Axis("Coefficients", 1.5, 10.5, whole=True),
            Axis("NLL minus true curve's", -6.5, 6.5),
            [
                Rule(y=0, role="truth", dash="dashed"),
                Segments(size, own[at], size, new[at], role="truth", dash="dotted"),
                Line(sizes, new, role="model", width=1.5),
                Points(sizes, new, role="model", size=4, symbol="triangle", label="On new counts"),
                Line(sizes, own, role="wrong", width=1.5),
                Points(sizes, own, role="wrong", symbol="square", label="On its own counts"),
            ],
            title="Average score (lower is better)",
        )
        return Scene(
            [fits, scores],
            [
                Readout("On its own counts", "{:+.1f}", own[at], role="wrong"),
                Readout("On new counts", "{:+.1f}", new[at], role="model"),
                Readout("Gap", "{:.1f}", new[at] - own[at]),
            ],
        )

    return LiveFigure(
        draw,
        {"size": Steps("Coefficients in the curve", sizes.tolist(), value=2)},
        title="A closer fit, and a worse forecast",
        description=(
            "With two coefficients the fitted curve lies close to the true one. With ten it "
            "wiggles after the points. Averaged over 500 samples, each needless coefficient lowers "
            "the negative log-likelihood of the fitted counts by about a half and raises that of "
            "new counts by about a half, so the gap is about the number of coefficients."
        ),
    )


def shifting_deviance() -> LiveFigure:
    """Two negative binomial fits to the quine data, each with an alpha that the reader sets."""
    quine, alphas = load("quine"), np.linspace(0.5, 1.3, 17)
    grid = np.linspace(alphas[0], alphas[-1], 81)
    formulas = {"small": "Days ~ 1", "large": "Days ~ Eth + Sex + Age + Lrn"}
    best, curves = {}, {}
    for name, formula in formulas.items():
        model = fit(formula, quine, "negbin")
        best[name], X = float(model.params["alpha"]), np.asarray(model.design_matrices()[0])
        held = [sm.GLM(model.y, X, sm.families.NegativeBinomial(alpha=a)).fit() for a in alphas]
        curves[name] = CubicSpline(alphas, [(-2 * m.llf, m.deviance) for m in held])

    def draw(small: Any, large: Any) -> Scene:
        def panel(column: int, axis: Axis, title: str) -> tuple[Panel, Any]:
            upper, lower = (curves[name](grid)[:, column] for name in formulas)
            first, second = np.interp(small, grid, upper), np.interp(large, grid, lower)
            marks = [
                Line(grid, upper, role="data", dash="dashed", width=2),
                Line(grid, lower, role="flexible", width=2),
                Segments(small, first, large, first, role="truth", dash="dotted"),
                Segments(large, first, large, second, role="truth", width=3, label="Drop"),
                Points(small, first, size=5, symbol="square", label="No predictors"),
                Points(large, second, size=5, role="flexible", label="Four predictors"),
            ]
            return Panel(Axis("Alpha", 0.48, 1.32), axis, marks, title=title), first - second

        left, ratio = panel(0, Axis("2 × NLL", 1085, 1153), "The likelihood has a best alpha")
        right, drop = panel(1, Axis("Deviance", 100, 290), "The deviance just keeps falling")
        return Scene(
            [left, right],
            [
                Readout("Drop in 2 × NLL", "{:.1f}", ratio),
                Readout("Drop in deviance", "{:.1f}", drop),
            ],
        )

    return LiveFigure(
        draw,
        {
            "small": Slider("Alpha with no predictors", 0.5, 1.3, value=0.8, step=0.005),
            "large": Slider("Alpha with four predictors", 0.5, 1.3, value=0.8, step=0.005),
        },
        presets={"Each model's best alpha": best},
        title="A negative binomial's deviance hides what it gains",
        description=(
            "Twice the negative log-likelihood and the deviance of two models, against alpha. At "
            "a shared alpha both measures drop by the same amount when the predictors are added. "
            "At each model's own best alpha the first drops by 25.1 and the deviance by only 0.6."
        ),
    )


def two_bands() -> LiveFigure:
    """The confidence band and the prediction band as the sample grows."""
    sizes, most_drawn, reading = [10, 20, 50, 100, 200, 500, 2000, 10000], 200, 100
    island = simulate_island(sizes[-1], seed=SEED, male=0)
    grid = np.linspace(-150, 150, 151)
    new, at = pd.DataFrame({HORMONE: grid}), np.searchsorted(grid, reading)

    def draw(n: int) -> Scene:
        model = fit(f"{HUNTS} ~ {HORMONE}", island[:n])
        mean, count, drawn = (
            model.predict_mean(new),
            model.predict_count(new),
            island[: min(n, most_drawn)],
        )
        truth = np.exp(TRUTH.intercept + TRUTH.slope * grid)
        panel = Panel(
            hormone_axis(grid),
            hunts_axis(26),
            [
                Band(
                    grid,
                    count["lower"],
                    count["upper"],
                    label="95% prediction band",
                ),
                Band(grid, mean["lower"], mean["upper"], opacity=0.5, label="95% confidence band"),
                animals(drawn[HORMONE].to_numpy(), drawn[HUNTS].to_numpy()),
                Line(grid, truth, role="truth", dash="dashed", width=1.5, label="True mean"),
                Rule(x=reading, dash="dotted"),
            ],
            height=1.2,
        )
        ends = ["lower", "upper"]
        return Scene(
            [panel],
            [
                Readout("Mean at +100", "{:.2f} to {:.2f}", *mean[ends].iloc[at], role="model"),
                Readout(
                    "Next animal at +100",
                    "{:.0f} to {:.0f}",
                    *count[ends].iloc[at],
                    role="model",
                ),
            ],
        )

    return LiveFigure(
        draw,
        {"n": Steps("Animals in the sample", {f"{n:,}": n for n in sizes}, value=20)},
        title="More data pin down the mean, but not the next animal",
        description=(
            "Hunts against hormone change, with two bands. As the sample grows from 10 animals to "
            "10,000, the confidence band shrinks onto the true curve. The prediction band, which "
            "steps in whole numbers, stays wide enough to hold nearly all the animals."
        ),
    )

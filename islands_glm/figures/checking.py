"""Figures for chapter 7, Checking."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..analysis.residual import Kind, residuals
from ..families import Poisson
from ..fitting.api import fit
from ..interactive import (
    Axis,
    Band,
    Bars,
    Choice,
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
    Words,
    stems,
)
from ..island import simulate_island
from ..palette import Role
from .common import (
    HORMONE,
    HUNTS,
    HUNTS_LABEL,
    SEED,
    animals,
    hormone_and_hunts,
    hormone_axis,
    hormone_grid,
    hunts_axis,
    normal_density,
)

FORMULA = f"{HUNTS} ~ {HORMONE}"
ANIMALS = 200


def residual_kinds() -> LiveFigure:
    """Four kinds of residual from a model that is exactly right."""

    def draw(kind: Kind, typical: float) -> Scene:
        island = simulate_island(ANIMALS, seed=SEED, intercept=np.log(typical), male=0)
        model = fit(FORMULA, island)
        errors = residuals(model, kind=kind, seed=SEED).to_numpy().round(2)
        hormone = island[HORMONE].to_numpy()
        reach = max(4, 1.1 * np.abs(errors).max())
        y = Axis("Residual", -reach, reach)
        scatter = Panel(
            hormone_axis(hormone_grid(hormone)),
            y,
            [Rule(y=0), animals(hormone, errors)],
            title="Residual plot",
        )
        # Raw residuals have no standard size, so their normal line takes their own spread.
        normal = _quantile_plot(errors, y, spread=errors.std() if kind == "response" else 1)
        return Scene(
            [scatter, normal],
            [
                Readout("Counts that are zero", "{:.0f} of {:.0f}", np.sum(model.y == 0), ANIMALS),
                Readout("Residuals below zero", "{:.0%}", np.mean(errors < 0)),
            ],
        )

    kinds = {
        "Raw": "response",
        "Pearson": "pearson",
        "Deviance": "deviance",
        "Quantile": "quantile",
    }
    return LiveFigure(
        draw,
        {
            "kind": Choice("Kind of residual", kinds),
            "typical": Steps("Typical count", [0.3, 1, 3, 10, 30], value=10),
        },
        title="Residuals of a model with nothing wrong with it",
        description=(
            "Residuals of 200 animals are plotted against hormone change, and against normal "
            "values in a Q–Q plot. Raw residuals fan out. Pearson and deviance residuals form an "
            "even band when counts are large, but fall into curved stripes and leave the Q–Q line "
            "when counts are small. Quantile residuals form a shapeless cloud at every size."
        ),
    )


def quantile_residual() -> LiveFigure:
    """A count's share of the Poisson probability becomes a slice of the normal curve."""
    counts, scores = np.arange(31), np.linspace(-4, 4, 161)

    def normal_score(probability: Any) -> Any:
        return np.interp(probability, ndtr(scores), scores)  # ndtri cannot be traced

    def draw(seen: Any, mean: Any) -> Scene:
        chances = Poisson(mean).pmf(counts)
        below, at = np.sum(chances * (counts < seen)), np.sum(chances * (counts == seen))
        low, high = normal_score(below), normal_score(below + at)
        middle = normal_score(below + at / 2)
        cuts = normal_score(np.cumsum(chances))
        smaller, piece = np.linspace(-4, low, 41), np.linspace(low, high, 41)
        poisson = Panel(
            Axis(HUNTS_LABEL, -0.5, 15.5, whole=True),
            Axis("Probability", 0, 1.2 * np.maximum(0.3, np.max(chances))),
            [
                *stems(counts, np.where(counts > seen, chances, np.nan), role="guide"),
                *stems(counts, np.where(counts < seen, chances, np.nan)),
                Segments(seen, 0, seen, at, role="truth", width=4),
                Points(seen, at, role="truth", symbol="diamond", size=5),
                Label(seen, at, "seen", anchor="start", dx=4, dy=14),
            ],
            title="What the model expects",
        )
        normal = Panel(
            Axis("Quantile residual", -4, 4),
            Axis("Normal density", 0, 0.48),
            [
                Band(smaller, 0, normal_density(smaller, 0, 1), label="Smaller counts"),
                Band(
                    piece,
                    0,
                    normal_density(piece, 0, 1),
                    role="truth",
                    opacity=0.6,
                    label="The count seen",
                ),
                Segments(cuts, 0, cuts, normal_density(cuts, 0, 1), role="guide", width=1),
                Line(scores, normal_density(scores, 0, 1), role="data", width=1.5),
                Label(middle, normal_density(middle, 0, 1), "{:.0f}", seen, dy=22),
            ],
            title="A slice for each count",
        )
        return Scene(
            [poisson, normal],
            [
                _chance("Chance of a smaller count", below, role="model"),
                _chance("Chance of this count", at),
            ],
        )

    return LiveFigure(
        draw,
        {
            "seen": Slider("Hunts seen", 0, 10, value=4, step=1),
            "mean": Slider("The model's mean", 0.3, 8, value=3, step=0.1),
        },
        title="From a count to a quantile residual",
        description=(
            "Poisson stems stand beside a normal curve that is cut into one slice for each count, "
            "with the same area as the count's probability. The slice of the count seen is shaded. "
            "It lies in the middle for a typical count, and far out in a tail for a surprising one."
        ),
    )


def inject_a_fault() -> LiveFigure:
    """Each way of breaking the model leaves its own mark on three diagnostic plots."""

    def draw(fault: str, strength: float, view: str) -> Scene:
        island = _faulty_island(fault, strength)
        model = fit(FORMULA, island)
        hormone, hunts = hormone_and_hunts(island)
        grid = hormone_grid(hormone, 31)
        errors = residuals(model, seed=SEED).to_numpy().round(2)
        curve = model.predict(pd.DataFrame({HORMONE: grid})).to_numpy()
        reach = max(4, 1.1 * np.abs(errors).max())
        y = Axis("Quantile residual", -reach, reach)
        groups = np.array_split(np.argsort(hormone), 8)
        centres, averages = np.array([(hormone[g].mean(), errors[g].mean()) for g in groups]).T
        data = Panel(
            hormone_axis(grid),
            hunts_axis(max(35, 1.05 * hunts.max())),
            [animals(hormone, hunts), Line(grid, curve, label="Poisson fit")],
            title="Data and fit",
        )
        scatter = Panel(
            hormone_axis(grid),
            y,
            [
                Rule(y=0),
                Points(hormone, errors, opacity=0.4),
                Line(centres, averages, role="truth", width=2),
                Points(centres, averages, role="truth", symbol="square", label="Local average"),
            ],
            title="Residual plot",
        )
        expected = model.distribution().pmf(np.arange(16)[:, None]).sum(axis=1)
        observed = np.bincount(hunts.astype(int), minlength=16)[:16]
        # Two panels at a time, so that a phone shows them together with the controls.
        pairs = {
            "residuals": [scatter, _quantile_plot(errors, y)],
            "counts": [data, _rootogram(observed, expected)],
        }
        return Scene(
            pairs[view],
            [
                Readout("Dispersion", "{:.2f}", model.pearson_chi2 / model.df_resid),
                Readout("Zeros seen (expected)", "{:.0f} ({:.0f})", observed[0], expected[0]),
            ],
        )

    faults = {
        "A bend": "bend",
        "Unequal animals": "alpha",
        "Never-hunters": "never_hunt",
        "A typing slip": "slip",
    }
    strengths = {"None": 0.0, "Slight": 0.25, "Clear": 0.5, "Severe": 1.0}
    return LiveFigure(
        draw,
        {
            "fault": Choice("Fault", faults),
            "strength": Steps("Strength", strengths, value=0.5),
            "view": Choice("Look at", {"Residuals": "residuals", "Counts": "counts"}),
        },
        title="Break the model and watch the checks react",
        description=(
            "A Poisson fit to 200 animals is checked by a residual plot and a Q–Q plot, or by the "
            "counts and a rootogram. A bend arches the residual plot. Unequal animals steepen the "
            "Q–Q plot and put a wave in the rootogram. Never-hunters make the rootogram's zero bar "
            "hang far below the axis. A typing slip leaves one point far from the rest."
        ),
    )


def _chance(label: str, chance: Any, role: Role | None = None) -> Readout:
    """A percentage that is never rounded to impossible or to certain."""
    shown = np.where(chance > 0, np.clip(chance, 0.001, 0.999), 0)
    side = np.where(chance < shown, 1, np.where(chance > shown, 2, 0))
    return Readout(label, "{}{:.1%}", Words(side, ["", "under ", "over "]), shown, role=role)


def _faulty_island(fault: str, strength: float) -> pd.DataFrame:
    worst = {"bend": -0.6, "alpha": 0.6, "never_hunt": 0.3}
    setting: dict[str, Any] = {fault: strength * worst[fault]} if fault in worst else {}
    island = simulate_island(ANIMALS, seed=SEED, male=0, **setting)
    if fault == "slip":
        is_slip = np.arange(ANIMALS) == island[HORMONE].abs().argmin()
        island[HUNTS] += round(28 * strength) * is_slip
    return island


def _quantile_plot(errors: np.ndarray, y: Axis, spread: float = 1) -> Panel:
    normal = ndtri((np.arange(errors.size) + 0.5) / errors.size)
    ends = np.array([-3.2, 3.2])
    marks = [
        Line(ends, spread * ends, dash="dashed", width=1.5, label="If normal"),
        Points(normal, np.sort(errors), opacity=0.6),
    ]
    return Panel(Axis("Expected normal value", *ends), y, marks, title="Q–Q plot")


def _rootogram(observed: np.ndarray, expected: np.ndarray) -> Panel:
    counts, hooks = np.arange(observed.size), np.sqrt(expected)
    marks = [
        Bars(counts, hooks, bottom=hooks - np.sqrt(observed), role="data", opacity=0.5),
        Rule(y=0, role="truth", width=1),
        Points(counts, hooks, role="model", symbol="diamond", label="Expected frequency"),
    ]
    x, y = Axis(HUNTS_LABEL, -0.7, counts[-1] + 0.7, whole=True), Axis("√ animals", -3.5, 7.5)
    return Panel(x, y, marks, title="Rootogram")

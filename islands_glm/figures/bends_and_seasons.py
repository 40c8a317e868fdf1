"""Figures for chapter 18, Bends and seasons, and the simulated data that they share with it."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import signal

from ..fitting.api import fit
from ..interactive import Axis, Band, Line, LiveFigure, Panel, Points, Readout, Rule, Scene, Steps
from .common import hunts_axis
from .series_errors import step_tests

COOLEST, HOTTEST = 10, 36
MONTHS, FIRST_BOAT = 120, 72
LOGBOOK_FORMULA = "hunts ~ tourists + years + sine + cosine"
CARRY_OVERS = (0.0, 0.2, 0.4, 0.6, 0.8, 0.9)
LOGBOOKS = 1000


def true_hunts(temperature: Any, territory: Any = 4) -> Any:
    """A slow rise with warmth and a sharp fall in the heat, times the root of the territory."""
    return (
        np.sqrt(territory)
        * 1.5
        * np.exp(0.08 * (temperature - 10))
        / (1 + np.exp((temperature - 30) / 1.8))
    )


def survey(seed: int = 0) -> pd.DataFrame:
    """200 animals, each with its territory, its week's temperature and a Poisson count."""
    rng = np.random.default_rng(seed)
    territory = rng.lognormal(np.log(4), 0.8, 200).round(2)
    temperature = rng.uniform(COOLEST, HOTTEST, 200).round(2)
    hunts = rng.poisson(true_hunts(temperature, territory))
    return pd.DataFrame({"territory": territory, "temperature": temperature, "hunts": hunts})


def calendar() -> pd.DataFrame:
    """The logbook's ten years of months, without their counts."""
    time = np.arange(MONTHS)
    angle = 2 * np.pi * (time % 12 + 1) / 12
    return pd.DataFrame(
        {
            "year": time // 12 + 1,
            "month": time % 12 + 1,
            "years": time / 12,
            "tourists": 1 * (time >= FIRST_BOAT),
            "sine": np.sin(angle),
            "cosine": np.cos(angle),
        }
    )


def monthly_hunts(carry_over: float, logbooks: int, seed: int) -> np.ndarray:
    """A row of counts for each logbook. They peak in April, and tourists have no effect."""
    rng = np.random.default_rng(seed)
    shocks = rng.normal(size=(logbooks, MONTHS))
    shocks[:, 1:] *= np.sqrt(1 - carry_over**2)  # so that the prey's spread is always the same
    prey = signal.lfilter([1], [1, -carry_over], shocks)
    season = np.cos(2 * np.pi * (np.arange(1, MONTHS + 1) - 4) / 12)
    return rng.poisson(40 * np.exp(0.4 * season + 0.25 * prey))


def logbook(carry_over: float = 0.8) -> pd.DataFrame:
    """The warden's logbook."""
    hunts = monthly_hunts(carry_over, 1, seed=0)[0]
    return calendar().drop(columns=["sine", "cosine"]).assign(hunts=hunts)


@cache
def false_alarms(carry_over: float) -> pd.Series:
    """The share of simulated logbooks in which each method finds an effect of tourists."""
    counts = monthly_hunts(carry_over, LOGBOOKS, seed=1)
    model = fit(LOGBOOK_FORMULA, calendar().assign(hunts=counts[0]))
    return (step_tests(model, counts, "tourists") < 0.05).mean()


def spline_freedom() -> LiveFigure:
    """Natural splines of growing freedom through one survey, beside their AIC."""
    data, freedoms = survey(), [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20]
    models = {
        df: fit(f"hunts ~ np.log(territory) + ns(temperature, {df})", data) for df in freedoms
    }
    aic = np.array([model.aic for model in models.values()])
    excess = dict(zip(freedoms, aic - aic.min(), strict=True))
    grid = np.linspace(data["temperature"].min(), data["temperature"].max(), 131)
    truth, top = true_hunts(grid), 20
    rescaled = data["hunts"] * np.sqrt(4 / data["territory"])

    def draw(df: int) -> Scene:
        band = models[df].predict_mean(pd.DataFrame({"temperature": grid, "territory": 4}))
        mean, low, high = band[["mean", "lower", "upper"]].to_numpy().T
        knots = np.quantile(data["temperature"], np.linspace(0, 1, df + 1))
        curve = Panel(
            Axis("Temperature (°C)", COOLEST - 0.5, HOTTEST + 0.5),
            hunts_axis(max(top, 1.05 * rescaled.max())),
            [
                Points(data["temperature"], rescaled, size=2, opacity=0.4, label="One animal"),
                Band(grid, low, high, role="model"),
                Line(grid, truth, role="truth", dash="dashed", width=1.5, label="True mean"),
                Line(grid, mean, label="Spline, with 95% band"),
                Points(knots, 0, symbol="triangle", role="group_a", size=4, label="Knot"),
            ],
            title="For a territory of 4 km²",
        )
        score = Panel(
            Axis("Degrees of freedom", 0, 21, whole=True),
            Axis("AIC above the lowest", -8, 1.05 * np.ptp(aic)),
            [
                Line(freedoms, list(excess.values()), role="guide"),
                Points(freedoms, list(excess.values()), size=3),
                Points(df, excess[df], size=6, role="model"),
            ],
            title="Lower is better",
        )
        miss = np.sqrt(np.mean((mean - truth) ** 2))
        return Scene(
            [curve, score],
            [
                Readout("AIC above the lowest", "{:.1f}", excess[df]),
                Readout("Typical miss of the true mean", "{:.2f} hunts", miss, role="model"),
            ],
        )

    return LiveFigure(
        draw,
        {"df": Steps("Degrees of freedom", freedoms, value=1)},
        title="Too stiff, about right, too free",
        description=(
            "Hunts against temperature rise slowly and then fall sharply. A spline with one "
            "degree of freedom misses the hump, one with three or four follows it, and one with "
            "twenty wiggles around it. Beside it, AIC falls steeply and then climbs slowly."
        ),
    )


def runs_and_false_alarms() -> LiveFigure:
    """One logbook's residuals, and four methods' false alarms, as good months come in runs."""
    rates = pd.DataFrame([false_alarms(carry_over) for carry_over in CARRY_OVERS], CARRY_OVERS)
    styles: list[dict[str, Any]] = [
        {"role": "wrong", "symbol": "circle"},
        {"role": "group_a", "symbol": "triangle"},
        {"role": "group_b", "symbol": "diamond"},
        {"role": "flexible", "symbol": "square"},
    ]

    def draw(carry_over: float) -> Scene:
        data = calendar().assign(hunts=logbook(carry_over)["hunts"])
        mean = fit(LOGBOOK_FORMULA, data).predict()
        pearson = (data["hunts"] - mean) / np.sqrt(mean)
        series = Panel(
            Axis("Years since the logbook began", 0, 10),
            Axis("Pearson residual", -6, 10),
            [Rule(y=0), Line(data["years"], pearson, role="data", width=1.5)],
            title="One logbook",
        )
        marks: list[Any] = [Rule(y=0.05, role="truth", dash="dashed", label="The promised 5%")]
        readouts = [Readout("This logbook's autocorrelation", "{:.2f}", pearson.autocorr())]
        for method, style in zip(rates.columns, styles, strict=True):
            now = false_alarms(carry_over)[method]
            marks += [
                Line(rates.index, rates[method], role=style["role"], width=1.5),
                Points(rates.index, rates[method], size=3, label=method, **style),
                Points(carry_over, now, size=6, **style),
            ]
            readouts.append(Readout(method, "{:.0%}", now, role=style["role"]))
        alarms = Panel(
            Axis("Carry-over from month to month", -0.04, 0.94),
            Axis("False alarms", 0, 0.6, format=".0%"),
            marks,
            title=f"{LOGBOOKS:,} logbooks",
        )
        return Scene([series, alarms], readouts)

    return LiveFigure(
        draw,
        {"carry_over": Steps("Carry-over from month to month", list(CARRY_OVERS), value=0.0)},
        title="Runs of good and bad months pass for an effect",
        description=(
            "As the carry-over rises from 0 to 0.9, one logbook's residuals change from jagged "
            "noise to long runs. Quasi-Poisson's false alarms climb from 5% to over 50%. HAC and "
            "AR(1) errors remove only part of the excess, and yearly blocks remove most of it."
        ),
    )

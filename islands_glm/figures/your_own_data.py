"""Figures for chapter 15, Your own data."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, stats

from ..fitting.api import fit
from ..interactive import (
    Axis,
    Choice,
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
from .common import HORMONE, HUNTS

SHORE_RATIO = 0.02  # the true rate on the shore, against that inland
DROP = stats.chi2.ppf(0.95, 1) / 2


def last_season(seed: int = 0) -> pd.DataFrame:
    """The chapter's simulated season: 30 dens, unequal watches, and a shore with few hunts."""
    rng = np.random.default_rng(seed)
    watches: dict[str, Any] = {"hours": 4, "hours_spread": 0.3, "hours_bias": -0.45}
    island = simulate_island(
        150, seed=rng, intercept=-0.5, male=0, alpha=0.2, families=30, **watches
    )
    den = pd.factorize(island["family"], sort=True)[0]
    habitat = np.where(den >= 27, "shore", np.where(den % 2, "scrub", "forest"))
    season = {
        "Den": [f"D{number + 1:02d}" for number in den],
        "Habitat": habitat,
        "Hormone change": island[HORMONE].round(1),
        "Hours watched": island["hours_watched"].round(1),
        "Hunts": rng.binomial(island[HUNTS], np.where(habitat == "shore", SHORE_RATIO, 1)),
    }
    return pd.DataFrame(season).sort_values("Den", kind="stable", ignore_index=True)


def _log_likelihood(mean: Any, seen: int) -> Any:
    """The Poisson log-likelihood of an expected total, less the highest that it can reach."""
    return seen - mean + (seen * np.log(mean / seen) if seen else 0)


def no_peak() -> LiveFigure:
    """The log-likelihood of one group's log rate, which has no peak if nothing was seen."""
    log_rates = np.linspace(-9, 1, 161)

    def draw(seen: int, hours: Any) -> Scene:
        def fall(mean: float) -> float:
            return _log_likelihood(mean, seen) + DROP

        upper = optimize.brentq(fall, max(seen, 1e-9), 50) / hours
        lower = optimize.brentq(fall, 1e-9, seen) / hours if seen else 0 * hours
        left = np.log(lower) if seen else log_rates[0] - 1  # off the axis: it has no end
        height = np.maximum(_log_likelihood(hours * np.exp(log_rates), seen), -12)
        marks: list[Any] = [
            Rule(y=-DROP, role="guide", dash="dashed", label="1.92 below the best"),
            Line(log_rates, height, label="Log-likelihood"),
            Segments(
                left, -DROP, np.log(upper), -DROP, role="truth", width=5, label="95% interval"
            ),
        ]
        if seen:
            marks.append(Points(np.log(seen / hours), 0, role="truth", label="Peak"))
        x = Axis("Log of the hunts per hour", log_rates[0], log_rates[-1])
        return Scene(
            [Panel(x, Axis("Log-likelihood less its best", -8, 0.8), marks)],
            [
                Readout("Best rate, per hour", "{:.3f}", seen / hours),
                Readout("Lower limit", "{:.3f}", lower),
                Readout("Upper limit", "{:.3f}", upper, role="truth"),
            ],
        )

    return LiveFigure(
        draw,
        {
            "seen": Steps("Hunts seen on the shore", [0, 1, 2, 3, 5, 10], value=3),
            "hours": Slider("Hours watched", 10, 200, value=27, step=1),
        },
        title="With no hunts, the likelihood has no peak",
        description=(
            "The log-likelihood of the log rate is a hill while at least one hunt was seen. With "
            "none, its left side never comes down, so there is no peak and no lower limit. Its "
            "right side still falls, giving an upper limit that drops as the hours grow."
        ),
    )


def audit(season: pd.DataFrame | None = None) -> LiveFigure:
    """A flawed analysis of the inland animals, with a switch for each correction."""
    season = last_season() if season is None else season
    names = {"Hormone change": "hormone", "Hours watched": "hours"}
    inland = season.rename(columns=names).query("Habitat != 'shore'")
    totals = inland[["hormone", "hours", "Hunts"]].sum().to_frame().T.assign(Den="Total")
    with_totals = pd.concat([inland, totals], ignore_index=True)
    truth = np.exp(100 * TRUTH.slope)

    def interval(tidy: bool, offset: bool, spread: str) -> np.ndarray:
        model = fit(
            "Hunts ~ hormone",
            inland if tidy else with_totals,
            "poisson" if spread == "none" else "negbin",
            exposure="hours" if offset else None,
            cluster="Den" if spread == "dens" else None,
        )
        return model.rate_ratios(per={"hormone": 100}).to_numpy()[0, :3]

    draft = interval(False, False, "none")

    def draw(tidy: bool, offset: bool, spread: str) -> Scene:
        ratio, lower, upper = yours = interval(tidy, offset, spread)
        marks: list[Any] = [Rule(x=np.log(truth), role="truth", dash="dashed", label="True ratio")]
        rows: list[tuple[np.ndarray, int, dict[str, Any]]] = [
            (draft, 1, {"role": "wrong", "symbol": "square", "label": "The draft"}),
            (yours, 0, {"role": "model", "label": "With your corrections"}),
        ]
        for ratios, place, look in rows:
            middle, low, high = np.log(ratios)
            marks.append(Segments(low, place, high, place, role=look["role"], width=3))
            marks.append(Points(middle, place, size=6, **look))
        ticks = {float(np.log(value)): f"{value:g}" for value in (0.1, 0.2, 0.5, 1, 2, 5, 10)}
        x = Axis("Rate ratio per 100 units (log scale)", min(ticks), max(ticks), ticks=ticks)
        y = Axis("Analysis", -0.7, 1.7, ticks={0: "Yours", 1: "Draft"})
        return Scene(
            [Panel(x, y, marks, height=0.55)],
            [
                Readout("Rate ratio", "{:.2f}", ratio, role="model"),
                Readout("Lower limit", "{:.2f}", lower),
                Readout("Upper limit", "{:.2f}", upper),
            ],
        )

    spreads = {
        "Poisson": "none",
        "Negative binomial": "animals",
        "That, and clustered by den": "dens",
    }
    return LiveFigure(
        draw,
        {
            "tidy": Choice("The totals row", {"Counted": False, "Left out": True}),
            "offset": Choice("Hours watched", {"Ignored": False, "As exposure": True}),
            "spread": Choice("Allowance for spread", spreads),
        },
        title="Correct a flawed analysis, one fault at a time",
        description=(
            "Two estimates of the hormone rate ratio with their 95% intervals, beside a line at "
            "the true ratio. The draft's is narrow and far from the truth. Leaving out the totals "
            "row and adding the exposure move the estimate; allowing for spread and dens widens it."
        ),
    )

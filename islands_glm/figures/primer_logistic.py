"""Figures for the primer on logistic regression."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ..datasets import load
from ..interactive import Axis, Line, LiveFigure, Panel, Points, Readout, Scene, Slider

BANDS = [0, 25, 50, 75, 100, 150, 350]  # metres


def line_and_curve() -> LiveFigure:
    """A straight line in the log-odds of changing wells, and the chances that it stands for."""
    wells = load("Wells")
    band = pd.cut(wells["distance"], BANDS)
    middle = wells["distance"].groupby(band, observed=True).mean().to_numpy()
    share = (wells["switch"] == "yes").groupby(band, observed=True).mean().to_numpy()
    metres = np.linspace(0, 350, 71)
    distance = Axis("Metres to a safe well", 0, 350)

    def panel(y: Axis, seen: np.ndarray, model: Any, title: str) -> Panel:
        marks = [Line(metres, model, label="Model"), Points(middle, seen, label="Households")]
        return Panel(distance, y, marks, title=title)

    def draw(intercept: Any, slope: Any) -> Scene:
        log_odds = intercept + slope * metres / 100
        panels = [
            panel(Axis("Log-odds of switching", -4, 4), logit(share), log_odds, "Log-odds"),
            panel(Axis("Chance of switching", -0.03, 1.03), share, expit(log_odds), "Chance"),
        ]
        readouts = [
            Readout("Odds ratio", "{:.2f}", np.exp(slope)),
            *(
                Readout(f"Chance at {far} m", "{:.1%}", expit(intercept + slope * far / 100))
                for far in (0, 100, 200)
            ),
        ]
        return Scene(panels, readouts)

    return LiveFigure(
        draw,
        {
            "intercept": Slider("Intercept", -3, 3, value=2, step=0.05),
            "slope": Slider("Slope per 100 m", -3, 3, value=-1.5, step=0.05),
        },
        title="A line in log-odds is a curve in chances",
        description=(
            "Six points show that the share of households that changed wells falls with the "
            "distance to a safe one. In one panel the model is a straight line in the log-odds. "
            "In the other it is a curve of chances, which flattens as it nears 0 or 1."
        ),
    )

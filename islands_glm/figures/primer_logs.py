"""Figures for the primer on logs and exponentials."""

from typing import Any

import numpy as np

from ..interactive import Axis, Line, LiveFigure, Panel, Points, Readout, Scene, Slider


def growth() -> LiveFigure:
    """Repeated multiplication, beside the repeated addition that its logs make of it."""
    weeks = np.arange(7)
    between = np.linspace(0, 6, 61)
    time = Axis("Week", -0.3, 6.3, whole=True)

    def draw(start: Any, factor: Any) -> Scene:
        area, curve = start * factor**weeks, start * factor**between
        # Up to this height the axis stands still, so that the curve is seen to move.
        top = np.maximum(150, 1.08 * np.max(area))
        panels = [
            Panel(
                time,
                Axis("Area (square metres)", -0.04 * top, top),
                [Line(between, curve), Points(weeks, area, role="model", label="Each week")],
                title="The area: equal ratios",
            ),
            Panel(
                time,
                Axis("Log of the area", -3, 8),
                [Line(between, np.log(curve)), Points(weeks, np.log(area), role="model")],
                title="Its log: equal steps",
            ),
        ]
        readouts = [
            Readout("Change each week", "{:+.0%}", factor - 1),
            Readout("Weekly step in the log", "{:+.3f}", np.log(factor)),
            Readout("Area in week 6", "{:,.1f}", area[6]),
        ]
        return Scene(panels, readouts)

    return LiveFigure(
        draw,
        {
            "factor": Slider("Multiplied each week by", 0.5, 2, value=1.5, step=0.05),
            "start": Slider("Area at the start", 5, 30, value=10, step=1),
        },
        title="Equal ratios become equal steps",
        description=(
            "The area of a patch of weed over six weeks, beside the log of that area. The area "
            "follows a curve, which rises ever faster if the weekly factor is above 1 and sinks "
            "towards zero if it is below 1. Its log always follows a straight line."
        ),
    )

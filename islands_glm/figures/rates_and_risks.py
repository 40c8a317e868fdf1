"""Figures for chapter 17, Rates and risks in people."""

from typing import Any

import numpy as np

from ..interactive import (
    Axis,
    Bars,
    Drag,
    Label,
    Line,
    LiveFigure,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Slider,
)

YOUNG_RATE, OLD_RATE = 4.0, 32.0  # admissions per 1,000 person-years, among those who do not fish
OTHERS_OLD = 0.5


def crude_rate(old_share: Any) -> Any:
    """The rate of people who do not fish, when the old give this share of the person-years."""
    return (1 - old_share) * YOUNG_RATE + old_share * OLD_RATE


def age_mix() -> LiveFigure:
    """The crude rate ratio reverses when the group at higher risk is the younger."""
    shares = np.linspace(0, 1, 3)

    def draw(old_percent: Any, ratio: Any) -> Scene:
        old = old_percent / 100
        others = np.array([YOUNG_RATE, OLD_RATE, crude_rate(OTHERS_OLD)])
        fishers = ratio * np.stack([YOUNG_RATE, OLD_RATE, crude_rate(old)])
        place, y = np.arange(3), Axis("Per 1,000 person-years", 0, 76)
        rates = Panel(
            Axis("Age", -0.6, 2.6, ticks={0: "Young", 1: "Old", 2: "All (crude)"}),
            y,
            [
                Bars(place - 0.19, others, span=0.34, role="group_a", hollow=True, label="Others"),
                Bars(place + 0.19, fishers, span=0.34, role="group_b", label="Fishers"),
                *(Label(i - 0.19, others[i], "{:.0f}", others[i], dy=9) for i in range(3)),
                *(Label(i + 0.19, fishers[i], "{:.0f}", fishers[i], dy=9) for i in range(3)),
            ],
            title="Rates of admission",
        )
        mix = Panel(
            Axis("Person-years from the old (%)", -4, 104),
            y,
            [
                Rule(y=others[2], dash="dotted"),
                Line(100 * shares, crude_rate(shares), role="group_a", dash="dashed"),
                Line(100 * shares, ratio * crude_rate(shares), role="group_b"),
                Points(100 * OTHERS_OLD, others[2], role="group_a", size=6, hollow=True),
                Points(old_percent, fishers[2], role="group_b", size=6, symbol="diamond"),
                Label(100 * OTHERS_OLD, others[2], "Others", anchor="start", dx=8, dy=-12),
                Label(old_percent, fishers[2], "Fishers", anchor="end", dx=-8, dy=14),
            ],
            title="The crude rate follows the mix",
            drag=Drag(x="old_percent"),
        )
        return Scene(
            [rates, mix],
            [
                Readout("Rate ratio at either age", "{:.2f}", ratio),
                Readout("Crude rate ratio", "{:.2f}", fishers[2] / others[2], role="wrong"),
            ],
        )

    return LiveFigure(
        draw,
        {
            "old_percent": Slider("Fishers' years from the old (%)", 0, 100, value=50, step=1),
            "ratio": Slider("Rate ratio at either age", 1, 2, value=1.6, step=0.05),
        },
        title="Worse at every age, better overall",
        description=(
            "Bars show admission rates for fishers and others among the young, the old and all "
            "ages together. Fishers have the higher rate at each age. As their share of old people "
            "falls, their overall rate slides down until it is below that of the others."
        ),
    )


def odds_ratio(risk: Any, risk_ratio: Any) -> Any:
    """The odds ratio of a group whose risk is `risk_ratio` times the other group's `risk`."""
    return risk_ratio * (1 - risk) / (1 - risk_ratio * risk)


def rate_ratio(risk: Any, risk_ratio: Any) -> Any:
    """The ratio of the steady rates that would give those two risks."""
    return np.log1p(-risk_ratio * risk) / np.log1p(-risk)


def three_ratios() -> LiveFigure:
    """The odds ratio and the rate ratio leave the risk ratio as the outcome grows common."""
    grid = np.linspace(0.005, 0.45, 90)
    row, column = np.divmod(np.arange(100), 5)

    def draw(percent: Any, ratio: Any) -> Scene:
        risk, people = percent / 100, []
        for left, cases in [(0, percent), (7, ratio * percent)]:
            ill = np.arange(100) + 0.5 < cases
            people += [
                Points(left + column, np.where(ill, np.nan, row), role="guide", hollow=True),
                Points(left + column, np.where(ill, row, np.nan), role="truth", size=4),
            ]
        groups = Panel(
            Axis("100 people in each group", -1, 12, ticks={2: "Others", 9: "Fishers"}),
            Axis(None, -1, 20),
            people,
            title="Filled dots have the outcome",
        )
        odds, rate = odds_ratio(risk, ratio), rate_ratio(risk, ratio)
        ticks = {value: f"{value:g}" for value in (0.3, 0.5, 1, 2, 4, 8)}
        x = 100 * grid
        ratios = Panel(
            Axis("Risk among the others (%)", 0, 46),
            Axis("Ratio (log scale)", 0.3, 12, log=True, ticks=ticks),
            [
                Rule(y=1, width=1),
                Line(x, odds_ratio(grid, ratio), role="zero", dash="dashed", label="Odds ratio"),
                Line(x, rate_ratio(grid, ratio), role="data", dash="dotted", label="Rate ratio"),
                Line(x, ratio * np.ones_like(x), label="Risk ratio"),
                Points(percent, np.stack([ratio, rate, odds]), role="truth", size=4),
            ],
            title="Three ways to compare them",
            drag=Drag(x="percent"),
        )
        return Scene(
            [groups, ratios],
            [
                Readout("Risks", "{:.0%} against {:.0%}", ratio * risk, risk),
                Readout("Risk ratio", "{:.2f}", ratio, role="model"),
                Readout("Rate ratio", "{:.2f}", rate),
                Readout("Odds ratio", "{:.2f}", odds, role="zero"),
            ],
        )

    return LiveFigure(
        draw,
        {
            "percent": Slider("Risk among the others (%)", 1, 45, value=2, step=1),
            "ratio": Slider("Risk ratio", 0.5, 2, value=1.5, step=0.05),
        },
        title="The three ratios agree only for rare outcomes",
        description=(
            "One panel shows who has the outcome in two groups of 100 people. The other plots the "
            "risk, rate and odds ratios against the baseline risk. They start together. As the "
            "outcome grows common the rate ratio, and still more the odds ratio, move away from 1."
        ),
    )

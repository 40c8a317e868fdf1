"""The pieces that the plots share."""

import textwrap
from collections.abc import Iterable
from itertools import groupby
from typing import Any, Literal, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..fitting.result import Fit
from ..palette import COLOURS, Role

MOST_POINTS = 4000
MOST_NAMED_LEVELS = 30
GROUP_ROLES: list[Role] = ["group_a", "group_b", "flexible", "zero", "model", "data"]
GROUP_LINES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]
GROUP_MARKERS = "o^sDvPX"
MOST_GROUPS = 12


class Look(NamedTuple):
    colour: str
    line: Any
    marker: str


def group_looks(groups: int, name: str) -> list[Look]:
    """A colour, line style and marker for each group, so that colour is never the only cue."""
    if groups > MOST_GROUPS:
        raise ValueError(
            f"{name!r} has {groups:,} values, and a plot can tell at most {MOST_GROUPS} apart. "
            "Pool some of them, or plot a few at a time."
        )
    return [
        Look(
            COLOURS[GROUP_ROLES[i % len(GROUP_ROLES)]],
            GROUP_LINES[i % len(GROUP_LINES)],
            GROUP_MARKERS[i % len(GROUP_MARKERS)],
        )
        for i in range(groups)
    ]


def axes(ax: Axes | None) -> Axes:
    """The axes given, or those of a new figure."""
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def as_text(label: object, width: int = 45) -> str:
    """A user's label, wrapped, and with its dollar signs kept from starting mathtext."""
    return textwrap.fill(str(label), width, max_lines=2, placeholder="…").replace("$", r"\$")


def as_labels(labels: Iterable[object], width: int) -> list[str]:
    """Several labels, wrapped. Long ones lose their middles, unless that would make two alike."""
    whole = [str(label) for label in labels]
    cut = [f"{t[: width - 1]}… {t[3 - width :]}" if len(t) > 2 * width else t for t in whole]
    if len(set(cut)) < len(set(whole)):
        words = [text.split() for text in whole]
        shared = set(words[0]).intersection(*words)
        cut = [" ".join(w for w, _ in groupby("…" if w in shared else w for w in t)) for t in words]
    distinct = cut if len(set(cut)) == len(set(whole)) else whole
    return [textwrap.fill(text, width).replace("$", r"\$") for text in distinct]


def in_words(column: object, width: int = 45) -> str:
    """A column's name as an axis label."""
    return as_text(str(column).replace("_", " "), width)


def count_ticks(ax: Axes, axis: Literal["x", "y"]) -> None:
    """Put ticks on whole numbers only, written out, and few enough to fit."""
    ticks = ax.xaxis if axis == "x" else ax.yaxis
    digits = len(f"{np.abs(ticks.get_view_interval()).max():,.0f}")
    bins: Any = "auto" if axis == "y" or digits < 5 else max(2, 48 // (digits + 2))
    ticks.set_major_locator(MaxNLocator(bins, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ticks.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}".replace("-", "−")))


def level_ticks(ax: Axes, levels: pd.Index) -> None:
    """Name the categories that stand at 0, 1, 2, ... along the x axis."""
    shown = np.arange(0, len(levels), -(-len(levels) // MOST_NAMED_LEVELS))
    labels = as_labels(levels[shown], 18)
    crowded = len(labels) * max(map(len, labels)) > 50
    ax.set_xticks(shown, labels, rotation=90 if crowded else 0)
    ax.set_xlim(-0.6, len(levels) - 0.4)


def jitter(n: int, reach: float) -> np.ndarray:
    """Even, repeatable sideways shifts, so that equal values do not hide each other."""
    return reach * (2 * (np.arange(n) * 0.6180339887 % 1) - 1)


def draw_points(ax: Axes, x: np.ndarray, y: np.ndarray, **style: Any) -> None:
    """Scatter points. Of very many, draw a random sample and every point that stands apart."""
    if len(x) > MOST_POINTS:
        cells = [np.floor(60 * (v - v.min()) / (np.ptp(v) or 1)).astype(int) for v in (x, y)]
        one_a_cell = np.unique(cells[0] * 61 + cells[1], return_index=True)[1]
        keep = np.union1d(one_a_cell, np.random.default_rng(0).choice(len(x), MOST_POINTS, False))
        x, y = x[keep], y[keep]
    size, alpha = (22, 0.65) if len(x) <= 300 else (10, 0.4) if len(x) <= 1500 else (6, 0.3)
    defaults: dict[str, Any] = {
        "s": size,
        "alpha": alpha,
        "color": COLOURS["data"],
        "linewidths": 0,
    }
    ax.scatter(x, y, **(defaults | style))


def legend(ax: Axes, handles: list, labels: list, title: str | None = None) -> None:
    """A legend that covers no data: above the axes if it is short, otherwise beside them."""
    labels = as_labels(labels, 24)
    short = sum(len(label) + 8 for label in labels) <= 56 and not ax.get_title(loc="left")
    above = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": len(labels)}
    beside = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    place: dict[str, Any] = above if short else beside
    ax.legend(handles, labels, title=title, frameon=True, borderaxespad=0.2, **place)


def model_colour(fit: Fit) -> str:
    """The palette's colour for this kind of model."""
    if fit.objective.family.zeros != "plain":
        return COLOURS["zero"]
    return COLOURS["model" if fit.family == "poisson" else "flexible"]

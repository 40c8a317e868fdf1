"""The fitted curve over the data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..analysis import effects
from ..analysis.conversion import Model, as_fit
from ..fitting.result import Fit
from ..palette import COLOURS
from . import drawing


def effect(
    model: Model,
    x: str,
    by: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
    points: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the predicted mean count along one predictor, with its confidence band.

    Parameters
    ----------
    model, x, by, at, level
        As for `islands_glm.effect`, which gives the same numbers as a table.
    points : bool
        Show the data too. With an exposure, each count is rescaled to the exposure at which the
        curve is drawn. The points are not adjusted for other predictors.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    fit = as_fit(model)
    grid, band = effects.effect_parts(fit, x, by, at, level)
    groups, labels = pd.factorize(grid[by] if by else np.zeros(len(grid)))
    alone = [drawing.Look(drawing.model_colour(fit), "-", "o")]
    looks = drawing.group_looks(len(labels), by) if by else alone
    levels = pd.Index(grid[x].unique().tolist()) if effects.is_category(fit, x) else None
    dodges = (np.arange(len(looks)) - (len(looks) - 1) / 2) * 0.7 / len(looks)

    ax = drawing.axes(ax)
    heights, label = _observed(fit, grid, x, by)
    if points:
        seen = (
            fit.data[x].to_numpy(float)
            if levels is None
            else levels.get_indexer(pd.Index(fit.data[x]))
        )
        member = (
            pd.Index(labels).get_indexer(pd.Index(fit.data[by])) if by else np.full(len(seen), -1)
        )
        if (member < 0).any():
            member[:] = -1  # curves at chosen values of a number own no points
        for group in np.unique(member):
            rows = (member == group) & (levels is None or seen >= 0)
            colour, _, marker = looks[group] if group >= 0 else (COLOURS["data"], None, "o")
            places = seen[rows].astype(float)
            if levels is not None:
                places += drawing.jitter(len(places), 0.22 / len(looks))
                places += dodges[group] if group >= 0 else 0
                colour = COLOURS["guide"]  # else they would hide the estimate among them
            drawing.draw_points(ax, places, heights[rows], color=colour, marker=marker, alpha=0.45)

    for group, (colour, line, marker) in enumerate(looks):
        steps = grid[x][groups == group]
        mean, lower, upper = band[["mean", "lower", "upper"]][groups == group].to_numpy().T
        if levels is None:
            ax.fill_between(steps, lower, upper, color=colour, alpha=0.2, linewidth=0)
            ax.plot(steps, mean, color=colour, linestyle=line)
        else:
            places = levels.get_indexer(pd.Index(steps)) + dodges[group]
            ax.vlines(places, lower, upper, color=colour, linewidth=2)
            ax.plot(places, mean, marker, color=colour, markersize=7)
    if levels is not None:
        drawing.level_ticks(ax, levels)
    # An interval from a handful of counts can be vast; keep the curve and the data in view.
    ceiling = 2 * max(band["mean"].max(), heights.max())
    if 0 < ceiling < ax.get_ylim()[1]:
        ax.set_ylim(-0.03 * ceiling, ceiling)

    ax.set(xlabel=drawing.in_words(x), ylabel=label)
    if ax.get_ylim()[1] >= 1000:
        drawing.count_ticks(ax, "y")
    if by:
        keys = [Line2D([], [], color=c, linestyle=line, marker=m) for c, line, m in looks]
        names = [f"{v:.6g}" if isinstance(v, float) else v for v in labels]
        drawing.legend(ax, keys, names, drawing.in_words(by))
    return ax


def _observed(fit: Fit, grid: pd.DataFrame, x: str, by: str | None) -> tuple[np.ndarray, str]:
    """The counts, rescaled to the exposure at which the curve is drawn, and their axis label."""
    label = drawing.in_words(fit.response, 30)
    offset = fit.sample.rows.offsets["count"]
    if not fit.sample.offset.columns or {x, by} & set(fit.sample.offset.columns):
        return fit.sample.y, label
    held = [f"{drawing.in_words(c)} = {grid[c].iloc[0]:,.5g}" for c in fit.sample.offset.columns]
    rescaled = fit.sample.y * np.exp(fit.sample.offset.of(grid, len(grid))[0] - offset)
    return rescaled, f"{label}\nat {', '.join(held)}"

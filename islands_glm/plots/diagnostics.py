"""Plots that show whether a model fits."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from scipy import stats

from .. import inputs
from ..analysis import residual
from ..analysis.conversion import Model, as_fit
from ..analysis.frequencies import count_frequencies
from ..fitting.result import Fit
from ..palette import COLOURS
from . import drawing

Seed = int | np.random.Generator | None


def rootogram(model: Model, *, max_count: int | None = None, ax: Axes | None = None) -> Axes:
    """Hang the observed frequency of each count from the frequency that the model expects.

    A bar that drops below the zero line marks a count that is commoner than expected, and one
    that stops short a rarer one. Square roots give small and large frequencies equal noise.

    Parameters
    ----------
    model : Fit or statsmodels result
    max_count : int, optional
        The last bar, which also holds all larger counts. See `count_frequencies`.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    fit = as_fit(model)
    table = count_frequencies(fit, max_count=max_count)
    ends = table["up_to"].to_numpy()[:-1]
    width = int(ends[1] - ends[0]) if len(ends) > 1 else 1
    places = np.append(ends, ends[-1] + width) - (width - 1) / 2
    shown = slice(fit.objective.family.lowest if ends[0] == 0 else 0, None)
    observed, expected = (np.sqrt(table[c].to_numpy())[shown] for c in ("observed", "expected"))

    ax = drawing.axes(ax)
    bars = ax.bar(
        places[shown], observed, 0.85 * width, expected - observed, color=COLOURS["data"], alpha=0.5
    )
    for bar in bars:
        bar.sticky_edges.y.clear()  # else the lowest bar would end on the frame
    (dots,) = ax.plot(places[shown], expected, "o", color=drawing.model_colour(fit), markersize=4.5)
    ax.axhline(0, color=COLOURS["truth"], linewidth=1)
    notes = [f"last bar: {table.index[-1]:,} or more"]
    if width > 1 or ends[0]:
        notes.insert(0, f"first bar: {ends[0]:,.0f}{' or fewer' if ends[0] else ''}")
    pooling = f" in bins of {width:,}" if width > 1 else ""
    ax.set_xlabel(f"{drawing.in_words(fit.response)}{pooling}\n({'; '.join(notes)})")
    ax.set_ylabel("√frequency")
    drawing.count_ticks(ax, "x")
    ax.legend([bars, dots], ["observed", "expected"], frameon=False)
    return ax


def residuals(
    model: Model,
    *,
    x: str | None = None,
    kind: residual.Kind | None = None,
    seed: Seed = 0,
    ax: Axes | None = None,
) -> Axes:
    """Draw residuals against the fitted mean or a column, with their local average.

    Parameters
    ----------
    model : Fit or statsmodels result
    x : str, optional
        A column of the data. By default the fitted mean, on a log scale if it varies widely.
    kind : {"quantile", "pearson", "deviance", "response"}, optional
        Quantile by default; for quasi-Poisson, Pearson residuals divided by √scale.
    seed : int or numpy.random.Generator, optional
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    fit = as_fit(model)
    values, label = _residuals(fit, kind, seed)
    # A mean that held the group's estimated shift would rise with the residual, and fake a trend.
    means = fit.predict(group="typical" if fit.group else None)
    along = means if x is None else inputs.column(fit.data, x)
    values, along = values[along.notna().to_numpy()], along.dropna()
    if along.empty:
        raise ValueError(f"{x!r} has no values in the rows that the model used.")

    ax = drawing.axes(ax)
    if pd.api.types.is_any_real_numeric_dtype(along):
        places = inputs.numbers(along)
        if x is None and places.max() > 10 * places.min() > 1e-5:
            ax.set_xscale("log")
            narrow = places.max() < min(200 * places.min(), 1e4)
            ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if narrow else (1,), numticks=7))
            ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
            ax.xaxis.set_minor_formatter(NullFormatter())
        groups, distinct = pd.factorize(places, sort=True)
        if len(distinct) > 10:
            bins = int(np.clip(len(places) // 20, 5, 15))  # fewer than five could hide a bend
            groups = (stats.rankdata(places) * bins / (len(places) + 1)).astype(int)
        drawing.draw_points(ax, places, values)
        line = "-"
    else:
        groups, levels = pd.factorize(along, sort=True)
        places, line = groups, "none"
        drawing.draw_points(ax, places + drawing.jitter(len(places), 0.25), values)
        drawing.level_ticks(ax, levels)
    trend = pd.DataFrame({"x": places, "y": values}).groupby(groups).mean()
    (average,) = ax.plot(
        trend["x"], trend["y"], "s", linestyle=line, color=drawing.model_colour(fit)
    )
    ax.axhline(0, color=COLOURS["truth"], linewidth=1)
    if kind != "response":
        for limit in (-2, 2):
            ax.axhline(limit, color=COLOURS["guide"], linewidth=1, linestyle=":")
    ax.set(
        xlabel="fitted mean" + " of a typical group" * bool(fit.group)
        if x is None
        else drawing.in_words(x),
        ylabel=label,
    )
    drawing.legend(ax, [average], ["local average"])
    return ax


def qq(model: Model, *, seed: Seed = 0, ax: Axes | None = None) -> Axes:
    """Draw the sorted quantile residuals against those of a standard normal distribution.

    If the model is right, each point has at least a 95% chance of lying in the band.

    Parameters
    ----------
    model : Fit or statsmodels result
    seed : int or numpy.random.Generator, optional
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    fit = as_fit(model)
    values = np.sort(residual.residuals(fit, seed=seed).to_numpy())
    n = len(values)
    ranks = np.arange(1, n + 1)
    if n > drawing.MOST_POINTS:
        # Every point in the tails, and enough of the middle to look continuous.
        half = np.geomspace(1, n / 2, drawing.MOST_POINTS // 4).round().astype(int)
        ranks = np.union1d(half, n + 1 - half)
    normal = stats.norm.ppf((ranks - 0.5) / n)
    lower, upper = (stats.norm.ppf(stats.beta.ppf(q, ranks, n + 1 - ranks)) for q in (0.025, 0.975))

    ax, colour = drawing.axes(ax), drawing.model_colour(fit)
    shade = ax.fill_between(normal, lower, upper, color=colour, alpha=0.18, linewidth=0)
    (line,) = ax.plot(normal[[0, -1]], normal[[0, -1]], color=colour, linewidth=1.5)
    drawing.draw_points(ax, normal, values[ranks - 1], alpha=0.8)
    ax.set(xlabel="normal quantile", ylabel="quantile residual")
    ax.legend([(shade, line)], ["if the model is right"], loc="upper left", frameon=False)
    return ax


def _residuals(fit: Fit, kind: residual.Kind | None, seed: Seed) -> tuple[np.ndarray, str]:
    kind = kind or ("pearson" if fit.objective.family.quasi else "quantile")
    values = residual.residuals(fit, kind, seed=seed).to_numpy()
    label = f"{kind.replace('pearson', 'Pearson')} residual"
    if fit.objective.family.quasi and kind != "response":
        return values / np.sqrt(fit.scale), f"{label} / √scale"
    return values, label

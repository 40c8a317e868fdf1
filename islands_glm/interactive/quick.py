"""`ig.live`: sliders for a reader's own function."""

import inspect
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..palette import Role
from .comparing import Results, Setting
from .controls import Choice, Control, Slider, Steps
from .marks import Bars, Line, Mark, Points
from .readers_function import ReadersFunction
from .replay import Replay
from .scene import Axis, Panel, Readout, Scene
from .tracer import value_of
from .widget import LiveFigure

ROLES: list[Role] = ["model", "group_a", "flexible", "group_b", "zero", "wrong"]
Kind = Literal["line", "bars", "points"]


def live(
    function: Callable[..., Any],
    /,
    *,
    x: Any = None,
    points: tuple[Any, Any] | None = None,
    kind: Kind = "line",
    xlabel: str | None = None,
    ylabel: str = "y",
    ylim: tuple[float, float] | None = None,
    title: str = "",
    description: str | None = None,
    **sliders: Any,
) -> LiveFigure:
    """Give a numpy function sliders that work in Jupyter and on a page with no kernel.

    Parameters
    ----------
    function
        Returns the heights of a curve, a pair ``(x, y)``, a single number, or a dictionary of
        these. Curves are drawn, named in a legend by their keys; single numbers are read out.
    x
        Positions along the horizontal axis, in any order. Passed to `function` if it has a
        parameter ``x``.
    points
        Data ``(x, y)`` to draw behind the curves.
    kind
        ``"line"``, ``"points"``, or ``"bars"`` for probabilities of whole numbers.
    xlabel, ylabel, title, description
        Words for the axes, above the figure, and for readers who cannot see it.
    ylim
        A fixed vertical range. Without it the axis keeps to the data, if there are any, and
        otherwise grows to hold the curves.
    **sliders
        For each parameter: ``(low, high)``, ``(low, high, step)`` or
        ``(low, high, step, start)`` for a slider; a list of values for a control whose results
        Python works out in advance; or a single value to hold it fixed. A parameter's default
        is its starting value.

    Returns
    -------
    LiveFigure
        An ipywidget. Its ``values`` are the sliders' current values.

    Raises
    ------
    ValueError
        If the browser could not give the function's own values at every setting. The message
        names the cause.

    Examples
    --------
    >>> x = np.linspace(-2, 2, 100)
    >>> figure = live(lambda b0, b1: np.exp(b0 + b1 * x), x=x, b0=(-1, 2), b1=(-1, 1))
    """
    if kind not in ("line", "bars", "points"):
        raise ValueError(f"kind is 'line', 'bars' or 'points', not {kind!r}.")
    if ylim is not None and not (len(ylim) == 2 and 0 < ylim[1] - ylim[0] < np.inf):
        raise ValueError(f"ylim is a finite range (low, high), not {ylim!r}.")
    signature = inspect.signature(function)
    if "x" in signature.parameters and x is not None:
        sliders["x"] = x if isinstance(x, tuple | pd.Series) else np.asarray(x)
        x = None if isinstance(x, tuple) else x
    try:
        signature.bind(**sliders)
    except TypeError as error:
        raise ValueError(
            f"The sliders do not match the function's parameters {signature}: {error}. "
            "Give each parameter a range, such as b0=(-1, 1), or a value, such as x=grid."
        ) from None
    defaults = {n: p.default for n, p in signature.parameters.items() if p.default is not p.empty}
    controls = {
        name: _control(name, given, defaults.get(name))
        for name, given in sliders.items()
        if isinstance(given, tuple | list | range | Slider | Steps)
    }
    if not controls:
        raise ValueError("Give at least one slider, as in ig.live(function, b0=(-1, 1)).")

    source = ReadersFunction(function, sliders, controls, x, ylabel)
    opening = source.opening
    curve_positions = [across for across, y in opening.values() if np.ndim(y)]
    counted = x is None and all(np.array_equal(a, np.arange(np.size(a))) for a in curve_positions)
    xlabel = xlabel or ("Position in the array" if counted and kind == "line" else "x")
    data = [Points(*points, opacity=0.6, label="Data")] if points is not None else []
    # An axis that fitted only the opening curve would rescale at the first nudge, hiding the move.
    nearby = [] if data else [source.plain(source.start | nudge) for nudge in _nudges(controls)]
    anchors = [*data, *(mark for named in [opening, *nearby] for mark in _marks(named, kind))]

    def draw(**values: Any) -> Scene:
        named = source.results(values)
        if kind == "line":
            named = _as_curves(named, source, source.frame_of(values))
        readouts = [Readout(n, "{:.5g}", y) for n, (_, y) in named.items() if not np.ndim(y)]
        curves = _marks(named, kind)
        if not curves and not data:
            return Scene([], readouts)
        heights = _extent("y", anchors if data else anchors + curves) if ylim is None else ylim
        across = Axis(xlabel, *_extent("x", anchors + curves), whole=kind == "bars")
        return Scene([Panel(across, Axis(ylabel, *heights), data + curves)], readouts)

    description = description or f"{ylabel} against {xlabel}, as {', '.join(controls)} change."
    figure = LiveFigure(draw, controls, title=title, description=description)
    try:
        source.check()
    except ValueError:
        figure.close()
        raise
    return figure


def _control(name: str, given: Any, default: Any) -> Control:
    if isinstance(given, Slider | Steps):
        return given
    if not isinstance(given, tuple):
        ordered = all(isinstance(v, Real) and not isinstance(v, bool) for v in given)
        start = default if default in given else None
        return (Steps if ordered else Choice)(name, given, value=start)
    if not 2 <= len(given) <= 4 or not all(isinstance(number, Real) for number in given):
        raise ValueError(
            f"{name}={given!r} is not a slider. Write (low, high), (low, high, step), "
            "(low, high, step, start) or a list of values."
        )
    low, high = given[:2]
    step, start = (*given[2:], None, None)[:2]
    if start is None and isinstance(default, Real) and low <= default <= high:
        start = float(default)
    return Slider(name, low, high, step=step, value=start)


def _nudges(controls: Mapping[str, Control]) -> list[Setting]:
    """Each slider in turn, a little way to either side of its start."""
    return [
        {name: min(slider.stops(300), key=lambda stop: abs(stop - target))}
        for name, slider in controls.items()
        if isinstance(slider, Slider)
        for target in slider.start + np.array([-0.2, 0.2]) * (slider.high - slider.low)
    ]


def _as_curves(named: Results, source: ReadersFunction, frame: Setting) -> Results:
    """Join points from left to right, unless they are a pair (x, y) that traces a loop."""
    curves = dict(named)
    for label, (x, y) in named.items():
        opening_x = value_of(source.recorded(frame)[label][0])
        if opening_x.ndim != 1 or np.shape(y)[-1:] != opening_x.shape:
            continue
        if np.all(np.diff(opening_x) >= 0):
            continue
        order = np.argsort(opening_x, kind="stable")
        if source.x is None or not np.array_equal(opening_x, source.x, equal_nan=True):
            replay = Replay(source.recorded(frame)[label])
            paths = [replay(frame | nudge) for nudge in [{}, *_nudges(source.controls)]]
            # Sorting shortens a scribble, but makes a zigzag of a loop.
            if _length(paths, order) > _length(paths, np.arange(order.size)):
                continue
        curves[label] = x[order], y[..., order]
    return curves


def _length(paths: list[list[np.ndarray]], order: np.ndarray) -> float:
    """How far a pen travels to join each path's points, in widths and heights of the path."""
    known = [a[..., order][np.isfinite(a[..., order])] for path in paths for a in path]
    return sum(abs(np.diff(a)).sum() / np.ptp(a) for a in known if a.size and np.ptp(a))


def _marks(named: Results, kind: Kind) -> list[Mark]:
    curves = {label: pair for label, pair in named.items() if np.ndim(pair[1])}
    marks: list[Mark] = []
    for place, (label, (x, y)) in enumerate(curves.items()):
        style: Any = {"role": ROLES[place % len(ROLES)], "label": label}
        if kind == "bars":
            span = 0.8 / len(curves)
            marks.append(Bars(x - 0.4 + span * (place + 0.5), y, span=span, **style))
        elif kind == "points":
            symbol: Any = ("circle", "triangle", "square", "diamond")[place % 4]
            marks.append(Points(x, y, symbol=symbol, **style))
        else:
            marks.append(Line(x, y, dash=("solid", "dashed", "dotted")[place % 3], **style))
    return marks


def _extent(axis: str, marks: list[Mark]) -> tuple[Any, Any]:
    """A range, with a margin, that holds every finite coordinate."""
    low: Any = np.inf
    high: Any = -np.inf
    for array in (a for mark in marks for name, a in mark.coordinates.items() if name[0] == axis):
        finite = np.isfinite(array)
        low = np.minimum(low, np.min(np.where(finite, array, np.inf)))
        high = np.maximum(high, np.max(np.where(finite, array, -np.inf)))
    low, high = np.where(low <= high, low, 0.0), np.where(low <= high, high, 0.0)
    margin = np.where(high > low, 0.04 * (high - low), np.maximum(abs(high), 1))
    return low - margin, high + margin

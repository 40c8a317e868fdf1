"""``ns(x, df)`` in a formula: R's natural cubic spline."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from formulaic.utils.stateful_transforms import stateful_transform
from scipy.interpolate import CubicSpline


@stateful_transform
def ns(
    x: Any,
    df: int | None = None,
    *,
    knots: Sequence[float] | None = None,
    lower_bound: float | None = None,
    upper_bound: float | None = None,
    _state: Any = None,
) -> Any:
    """A smooth curve with `df` columns, which bends at quantiles of x or at the given `knots`.

    Each coefficient is the curve's height at a later knot, above its height at the lower bound.
    """
    x = np.asarray(x, dtype=float)
    if not _state:
        if (df is None) == (knots is None) or (df is not None and (df < 1 or df != int(df))):
            raise ValueError("ns needs a whole number of columns, as in ns(x, 3), or else knots=.")
        inner = (
            np.sort(knots)
            if knots is not None
            else np.quantile(x, np.linspace(0, 1, int(df or 0) + 1)[1:-1])
        )
        _state["lower_bound"] = x.min() if lower_bound is None else lower_bound
        _state["upper_bound"] = x.max() if upper_bound is None else upper_bound
        _state["knots"] = [_state["lower_bound"], *inner, _state["upper_bound"]]
    if np.any(np.diff(_state["knots"]) <= 0):
        raise ValueError(
            "The knots must differ, and lie inside the data's range. If many rows share a value, "
            "ask for fewer columns or give knots=."
        )
    if x.min() < _state["lower_bound"] or x.max() > _state["upper_bound"]:
        raise ValueError("Some values extend beyond the spline's bounds.")
    heights = CubicSpline(_state["knots"], np.eye(len(_state["knots"])), bc_type="natural")(x)
    return {column: heights[:, column] for column in range(1, heights.shape[1])}

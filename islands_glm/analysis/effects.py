"""How the mean count changes with one predictor while the others stand still."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import inputs
from ..fitting.result import Fit
from .conversion import Model, as_fit

CURVE_POINTS = 100
MOST_NUMERIC_GROUPS = 5


def effect(
    model: Model,
    x: str,
    by: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Tabulate the predicted mean count along one predictor.

    The other predictors, and the exposure, are held at their median or commonest value. A mixed
    model's curve is the average over groups.

    Parameters
    ----------
    model : Fit or statsmodels result
    x : str
        The column to vary: over its range if it is a number, over its levels if a category.
    by : str, optional
        A second predictor: a curve for each of its levels. A number with more than five values
        is set to its 10th, 50th and 90th percentiles.
    at : mapping, optional
        Values to use instead, such as ``{"hours": 1}``, or a list of values for `x` or `by`.
    level : float
        The confidence level of the band.

    Returns
    -------
    pandas.DataFrame
        Columns `x`, `by`, the held columns, and ``mean``, ``lower`` and ``upper``.
        The flat curve of a group with only zeros has no band (NaN); vary the group itself to
        get its upper limit.
    """
    grid, band = effect_parts(as_fit(model), x, by, at, level)
    # A predictor may itself be called "mean", "lower" or "upper".
    return grid.rename(columns={name: f"{name}_value" for name in band}).join(band)


def effect_parts(
    fit: Fit, x: str, by: str | None, at: Mapping[str, Any] | None, level: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two halves of `effect`'s table: the predictors' values, and the predictions."""
    at = at or {}
    varied = [x] if by is None else [by, x]
    columns = list(dict.fromkeys(fit.sample.predictors + fit.sample.offset.columns))
    for name in [*varied, *at]:
        if name not in columns:
            choices = ", ".join(map(str, columns)) or "none"
            raise ValueError(f"{name!r} is not a column that this model uses. It uses: {choices}.")
    if by == x:
        raise ValueError(f"by must be another predictor than {x!r}.")
    inputs.check_level(level)

    axes = [np.atleast_1d(at[v]) if v in at else _steps(fit, v, curve=v == x) for v in varied]
    grid = pd.MultiIndex.from_product(axes, names=varied).to_frame(index=False)[varied[::-1]]
    for name in columns:
        if name not in varied:
            if name in at and np.ndim(at[name]):
                raise ValueError(f"Give one value for {name!r}, or pass by={name!r} for several.")
            grid[name] = at[name] if name in at else _typical(inputs.column(fit.data, name))
    return grid, fit.predict_mean(grid, level, group="average" if fit.group else None)


def is_category(fit: Fit, name: str) -> bool:
    """Whether the model treats a column as a set of levels."""
    declared = any(name in design.categorical for design in fit.sample.designs.values())
    return declared or not pd.api.types.is_any_real_numeric_dtype(
        inputs.column(fit.sample.data, name)
    )


def _steps(fit: Fit, name: str, *, curve: bool) -> Any:
    column = inputs.column(fit.data, name)
    values = column.drop_duplicates().sort_values()
    if is_category(fit, name) or len(values) <= (2 if curve else MOST_NUMERIC_GROUPS):
        return values
    if curve:
        return np.linspace(values.iloc[0], values.iloc[-1], CURVE_POINTS)
    return column.quantile([0.1, 0.5, 0.9], interpolation="nearest").unique()


def _typical(column: pd.Series) -> Any:
    if pd.api.types.is_any_real_numeric_dtype(column):
        # An observed value, in case the formula treats the numbers as levels.
        return column.quantile(0.5, interpolation="lower")
    return column.mode().iloc[0]

"""How the mean count differs between two values of a predictor."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .. import inputs
from ..fitting import bands
from ..fitting.edges import FAR
from ..fitting.linear import ROUNDING, stacked
from ..fitting.profile import Profile
from ..fitting.result import Fit
from ..fitting.target import Target, target
from ..messages import listing, name_rows, quote, suggest
from .conversion import Model, as_fit
from .effects import is_category

MOST_CONTRASTS = 20_000
# A limit at an edge costs some tens of refits; beyond this many, it is left as NaN.
MOST_EDGE_LIMITS = 50


class Averages(NamedTuple):
    """For each `by` group: the mean count, the slopes of its log, and whether it is at a floor."""

    mean: np.ndarray
    slopes: np.ndarray
    at_floor: np.ndarray


def contrast(
    model: Model,
    variable: str,
    values: Sequence[Any] | None = None,
    *,
    by: str | None = None,
    scale: Literal["ratio", "difference"] = "ratio",
    level: float = 0.95,
) -> pd.DataFrame:
    """Compare the mean count at two values of a predictor.

    Every fitted row is given one value and then the other, keeping its other predictors and its
    exposure, and the predicted counts are averaged. So this is the overall effect, whatever
    bends, interactions or zero part the model has.

    Parameters
    ----------
    model : Fit or statsmodels result
    variable : str
        The column to change.
    values : sequence, optional
        Two values: the second is compared with the first. More give every pair. The default for
        a category, or a column with only two values, is all of its levels.
    by : str, optional
        A column whose groups are each averaged and compared separately.
    scale : {"ratio", "difference"}
    level : float
        The confidence level of each interval, taken by itself.

    Returns
    -------
    pandas.DataFrame
        Columns `by`, ``value``, ``against``, ``estimate``, ``lower``, ``upper``, ``p_value``, and
        ``p_adjusted``, which allows for all the table's rows by Holm's method.

    Examples
    --------
    >>> import islands_glm as ig
    >>> model = ig.fit("y ~ site", {"y": [2, 4, 5, 7], "site": ["bay", "bay", "reef", "reef"]})
    >>> contrast(model, "site").iloc[:, :5].round(2)
      value against  estimate  lower  upper
    0  reef     bay       2.0   0.75   5.33
    """
    fit = as_fit(model, row_by_row=False)
    if scale not in ("ratio", "difference"):
        raise ValueError(f"scale is 'ratio' or 'difference', not {scale!r}.")
    critical, settings = fit.covariance.critical(level), _settings(fit, variable, values)
    groups, labels = _groups(fit, variable, by)
    pairs = list(combinations(range(len(settings)), 2))
    if len(pairs) * len(labels) > MOST_CONTRASTS:
        raise ValueError(
            f"That is {len(pairs) * len(labels):,} contrasts, and the limit is "
            f"{MOST_CONTRASTS:,}. Choose some values, or use a `by` with fewer groups."
        )
    cells = [_averages(fit, _given(fit, variable, value), groups) for value in settings]
    means, slopes, at_floor = (np.stack(field, axis=1) for field in zip(*cells, strict=True))
    group = np.repeat(np.arange(len(labels)), len(pairs))
    first, second = np.tile(pairs, (len(labels), 1)).T
    against, value = (group, first), (group, second)

    log_ratio_slopes = slopes[value] - slopes[against]
    if scale == "ratio":
        estimate, gradient = np.log(means[value] / means[against]), log_ratio_slopes
    else:
        weighted = means[..., None] * slopes
        estimate, gradient = means[value] - means[against], weighted[value] - weighted[against]
    error = bands.delta_method(fit, gradient)
    with np.errstate(all="ignore"):
        p_value = fit.covariance.p_value(estimate / error)
        found = estimate[:, None] + np.outer(error, [0, -critical, critical])
        found[:, 0] = estimate
        found = np.column_stack([np.exp(found) if scale == "ratio" else found, p_value])

    # The delta method fails where a mean rests on a coefficient that has run to an edge.
    loose = _follows_edge(fit, slopes)
    is_open = (
        _follows_edge(fit, log_ratio_slopes) if scale == "ratio" else loose[value] | loose[against]
    )
    is_empty = loose & (means < np.exp(-FAR))
    found[at_floor[value] | at_floor[against], 1:] = np.nan
    for count, i in enumerate(np.flatnonzero(is_open)):
        cell = (group[i], first[i]), (group[i], second[i])
        found[i] = np.nan
        if is_empty[cell[0]] != is_empty[cell[1]] and loose[cell[0]] != loose[cell[1]]:
            empty, other = cell if is_empty[cell[0]] else cell[::-1]
            upper, p = np.nan, np.nan
            if count < MOST_EDGE_LIMITS:
                pair = settings[other[1]], settings[empty[1]]
                upper, p = _ratio_limit(fit, variable, pair, groups == group[i], critical)
            ends = _against_empty(scale, means[other], critical * error[i], upper)
            found[i] = [*(ends if empty == cell[1] else _reversed(scale, ends)), p]

    table = pd.DataFrame(found, columns=["estimate", "lower", "upper", "p_value"])
    table.insert(0, "against", pd.Index(settings)[first])
    table.insert(0, "value", pd.Index(settings)[second])
    table["p_adjusted"] = holm(found[:, -1])
    if by is not None:
        table.insert(0, f"{by}_group" if by in table else by, labels[group])
    return table


def holm(p_values: np.ndarray) -> np.ndarray:
    """Multiply the smallest p-value by the number of tests, the next by one fewer, and so on."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    scaled = p_values[order] * np.arange(len(p_values), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def _settings(fit: Fit, variable: str, values: Sequence[Any] | None) -> list[Any]:
    columns = [*fit.sample.predictors, *fit.sample.offset.columns]
    if variable not in columns:
        raise ValueError(
            f"{quote(variable)} is not a column that this model uses. {suggest(variable, columns)}"
        )
    levels = inputs.column(fit.sample.data, variable).drop_duplicates().sort_values().tolist()
    if values is None:
        if not is_category(fit, variable) and len(levels) != 2:
            raise ValueError(
                f"{quote(variable)} is a number, so say which two values to compare, as in "
                f"values=({levels[0]:g}, {levels[-1]:g})."
            )
        return levels
    if (
        np.ndim(np.array(values, dtype=object)) != 1
        or len(set(values)) != len(values)
        or len(values) < 2
    ):
        raise ValueError(
            f"values takes two or more different values of {quote(variable)}, in order."
        )
    for value in values:
        if pd.isna(value) or (is_category(fit, variable) and value not in levels):
            raise ValueError(
                f"{quote(variable)} is never {value!r}. It is {listing(map(repr, levels), 12)}."
            )
    return list(values)


def _groups(fit: Fit, variable: str, by: str | None) -> tuple[np.ndarray, pd.Index]:
    if by is None:
        return np.zeros(len(fit.sample.y), dtype=int), pd.Index([0])
    if by in (variable, fit.response):
        raise ValueError(f"by must be another column than {quote(by)}.")
    codes, labels = pd.factorize(inputs.column(fit.sample.data, by), sort=True)
    if (codes < 0).any():
        raise ValueError(f"{quote(by)} is missing in {name_rows(fit.sample.index[codes < 0])}.")
    return codes, pd.Index(labels.tolist())


def _given(fit: Fit, variable: str, value: Any) -> Target:
    """The fitted rows, all given one value of the variable, and in an average group."""
    data = fit.sample.data[
        list(dict.fromkeys([*fit.sample.predictors, *fit.sample.offset.columns]))
    ]
    same = pd.Series([value], dtype="category" if isinstance(value, str) else None).repeat(
        len(data)
    )
    return target(fit, data.assign(**{variable: same.array}), "average" if fit.group else None)


def _averages(fit: Fit, given: Target, groups: np.ndarray) -> Averages:
    copies, rows = fit.objective.copies, np.arange(len(groups))
    average = sparse.csr_array((copies / np.bincount(groups, copies)[groups], (groups, rows)))
    means, slopes = bands.mean_and_slopes(fit, given)
    gradients = average @ (means[:, None] * bands.gradient(given.rows, slopes))
    # A truncated count of only ones has a mean that cannot fall, and so seems to have no error.
    at_floor = bands.rows_at_edge(fit, given.rows, slopes)["count"] & (abs(slopes["count"]) < 0.5)
    mean = average @ means
    return Averages(mean, gradients / mean[:, None], average @ ~at_floor == 0)


def _follows_edge(fit: Fit, slopes: np.ndarray) -> np.ndarray:
    """Flag the quantities that would change if the coefficients ran further towards their edge."""
    matrices, null_space = fit.sample.rows.matrices, fit.peak.null_space
    sized = {part: N / abs(matrices[part] @ N).max(axis=0) for part, N in null_space.items()}
    sized |= {part: 0 * sized[part] for part in fit.objective.family.extra}
    return (abs(slopes @ stacked(sized)) > bands.NO_SLOPE).any(axis=-1)


def _ratio_limit(
    fit: Fit, variable: str, pair: tuple[Any, Any], rows: np.ndarray, critical: float
) -> tuple[float, float]:
    """The profile's upper limit and p-value for an empty cell's ratio, if all rows share it."""
    other, empty = (_given(fit, variable, value).rows.matrices["count"][rows] for value in pair)
    change = empty - other
    is_one_ratio = np.all(np.ptp(change, axis=0) <= ROUNDING * abs(empty).max(axis=0))
    in_zero_part = fit.zero and variable in fit.sample.designs["zero"].variables
    if fit.robust or in_zero_part or fit.objective.family.lowest_counted or not is_one_ratio:
        return np.nan, np.nan
    profile, stretch = Profile(fit.objective, fit.peak, "count", change[0]), np.sqrt(fit.scale)
    p_value = fit.covariance.p_value(np.array(profile.distance(0.0) / stretch))
    return np.exp(profile.limit(1, critical * stretch)), float(p_value)


def _against_empty(scale: str, other: float, margin: float, upper_ratio: float) -> list[float]:
    """The estimate and limits for an empty cell against another, whose mean has this margin."""
    if scale == "ratio":
        return [0.0, 0.0, upper_ratio]
    return [-other, -other - margin, -other + np.hypot(margin, other * upper_ratio)]


def _reversed(scale: str, ends: list[float]) -> np.ndarray:
    swapped = np.array(ends)[[0, 2, 1]]
    with np.errstate(divide="ignore"):
        return 1 / swapped if scale == "ratio" else -swapped

"""Where pandas' arithmetic differs from numpy's: above all, it matches labels and skips NaN."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .refusals import refuse

# The index of a Series, the index and columns of a DataFrame, or nothing for an array.
Labels = tuple[pd.Index, ...]
USE_ARRAYS = "Turn each Series or DataFrame into an array with .to_numpy()."
# What stands in for a skipped value.
NEUTRAL = {"sum": 0, "cumsum": 0, "prod": 1, "cumprod": 1, "min": np.inf, "max": -np.inf}
STATISTICS = frozenset({*NEUTRAL, "mean", "var", "std"})


def labels_of(item: Any) -> Labels:
    is_pandas = isinstance(item, pd.Series | pd.DataFrame)
    return tuple(item.axes) if is_pandas else getattr(item, "labels", ())


def with_labels(array: np.ndarray, labels: Labels) -> Any:
    if not labels:
        return array
    return (
        pd.Series(array, labels[0])
        if len(labels) == 1
        else pd.DataFrame(array, labels[0], labels[1])
    )


def shared_labels(items: Iterable[Any]) -> Labels:
    """The labels of an elementwise result. A Series lies along a DataFrame's columns."""
    each = [labels_of(item) for item in items]
    longest = max(each, key=len)
    for labels in each:
        _match(labels[::-1], longest[::-1])
    return longest


def product_labels(left: Any, right: Any) -> Labels:
    """The labels of ``left @ right``."""
    first, second = labels_of(left), labels_of(right)
    _match(first[-1:], second[:1])
    if not first and not second:
        return ()
    rows = first or tuple(map(pd.RangeIndex, np.shape(left)))
    columns = second or tuple(map(pd.RangeIndex, np.shape(right)))
    # A Series and a plain matrix give a plain array.
    return () if max(len(first), len(second)) == 1 else rows[:-1] + columns[1:]


def _match(first: Labels, second: Labels) -> None:
    if not all(a.equals(b) for a, b in zip(first, second, strict=False)):
        refuse("line up Series whose indexes differ", f"Give them the same index. {USE_ARRAYS}")


def pandas_clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    """pandas ignores a bound that is NaN, and puts two single bounds in order."""
    low = -np.inf if a_min is None else np.where(np.isnan(a_min), -np.inf, a_min)
    high = np.inf if a_max is None else np.where(np.isnan(a_max), np.inf, a_max)
    if not np.ndim(low) and not np.ndim(high):
        low, high = np.minimum(low, high), np.maximum(low, high)
    return np.minimum(np.maximum(a, low), high)


def skipping_nan(name: str, a: Any, axis: int | None = None, ddof: int = 0) -> Any:
    """One of the `STATISTICS`, over the values that are not NaN."""
    known = ~np.isnan(a)
    count = np.sum(known, axis=axis)
    if name in NEUTRAL:
        result = getattr(np, name)(np.where(known, a, NEUTRAL[name]), axis=axis)
        if name in ("sum", "prod"):
            return result
        return np.where(known if name.startswith("cum") else count > 0, result, np.nan)
    mean = skipping_nan("sum", a, axis) / count
    if name == "mean":
        return mean
    deviations = a - (mean if axis is None else np.expand_dims(mean, axis))
    squares = np.sum(np.where(known, deviations**2, 0), axis=axis)
    variance = np.where(count > ddof, squares / (count - ddof), np.nan)
    return variance if name == "var" else np.sqrt(variance)

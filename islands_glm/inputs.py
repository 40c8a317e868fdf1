"""Checks on the columns of a user's table. Each refusal names the column, the rows and the cure."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import narwhals
import numpy as np
import pandas as pd
from pandas.api import types

from .messages import name_rows, suggest

LARGEST_COUNT = 1e15
NUMBER_AS_TEXT = re.compile(r"\s*[<>~]?\s*[-+−]?[$£€]?[.,]?\d[\d.,' ]*([eE][-+]?\d+)?\s*[%€]?\s*")
NUMBER_WITH_UNIT = re.compile(r"\s*[-+−]?[.,]?\d[\d.,]*\s*[^\d\s]{1,6}\s*")
NUMERIC_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


def check_level(level: float, name: str = "level") -> None:
    """Refuse a confidence or significance level that is not a proportion."""
    if not 0 < level < 1:
        example = "0.95" if name == "level" else "0.05"
        raise ValueError(f"{name} must lie between 0 and 1, such as {example}; got {level}.")


def as_table(data: Any, name: str = "data") -> pd.DataFrame:
    """Return a DataFrame, from a data frame, a dict of columns, or one row as a dict or Series."""
    if isinstance(data, pd.Series):
        data = data.to_dict()
    if isinstance(data, Mapping):
        one_row = all(np.ndim(value) == 0 for value in data.values())
        return pd.DataFrame(dict(data), index=[0] if one_row else None)
    if isinstance(data, pd.DataFrame):
        return data
    frame = narwhals.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(frame, narwhals.DataFrame):
        cure = " Call its .collect() first." * hasattr(data, "collect")
        raise ValueError(
            f"{name} must be a pandas or polars DataFrame, or a dict of columns, not "
            f"{type(data).__name__}.{cure}"
        )
    # Column by column, because polars' own to_pandas needs pyarrow.
    table = pd.DataFrame({values.name: values.to_numpy() for values in frame.iter_columns()})
    ordered = {
        n: kind.categories for n, kind in frame.schema.items() if isinstance(kind, narwhals.Enum)
    }
    return table.astype({n: pd.CategoricalDtype(list(levels)) for n, levels in ordered.items()})


def column(data: pd.DataFrame, name: Hashable) -> pd.Series:
    """Return a column as numbers, as categories or as times, however pandas stores it."""
    if name not in data.columns:
        raise ValueError(f"The data have no column '{name}'. {suggest(name, data.columns)}")
    values = data[name]
    if isinstance(values, pd.DataFrame):
        raise ValueError(f"More than one column is called '{name}'. Rename or drop the extra one.")
    if types.is_complex_dtype(values.dtype):
        raise ValueError(f"'{name}' holds complex numbers. Use their real part or their size.")
    if values.dtype == object:
        held = types.infer_dtype(values.dropna())
        if held in NUMERIC_OBJECTS:
            return values.where(values.notna(), np.nan).astype(
                "boolean" if held == "boolean" else float
            )
        if held == "mixed" and not all(map(types.is_hashable, values)):
            raise ValueError(f"'{name}' holds lists or tables. Give each row a single value.")
        if held in ("date", "datetime", "timedelta"):
            return pd.to_timedelta(values) if held == "timedelta" else pd.to_datetime(values)
    if types.is_numeric_dtype(values.dtype) or is_time(values):
        return values
    if not is_categories(values):
        values = values.astype("category")
    blank = [v for v in values.cat.categories.tolist() if isinstance(v, str) and not v.strip()]
    return values.cat.remove_categories(blank) if blank else values


def is_categories(values: pd.Series) -> bool:
    """Say whether a column is categorical."""
    return isinstance(values.dtype, pd.CategoricalDtype)


def is_time(values: pd.Series) -> bool:
    """Say whether a column holds dates or durations."""
    return values.dtype.kind in "mM" or isinstance(values.dtype, pd.PeriodDtype)


def refuse_time(values: pd.Series) -> None:
    """Refuse dates and durations, whose unit only the user can choose."""
    if is_time(values):
        named = f"data[{values.name!r}]"
        length = named if values.dtype.kind == "m" else f"({named} - {named}.min())"
        raise ValueError(
            f"'{values.name}' holds dates or durations, which have no unit yet. Make a column of "
            f"numbers, such as {length} / pd.Timedelta(days=1)."
        )


def refuse_numbers_as_text(values: pd.Series) -> None:
    """Refuse a text column that was meant to be numbers: each value would become a category."""
    levels = [str(level) for level in values.cat.categories.tolist()]
    numbers = sum(bool(NUMBER_AS_TEXT.fullmatch(level)) for level in levels)
    if len(levels) > 20:
        numbers = max(numbers, sum(bool(NUMBER_WITH_UNIT.fullmatch(level)) for level in levels))
    if numbers > len(levels) / 2:
        cure = f"If they are labels of groups, write C({values.name}) in the formula."
        raise ValueError(f"{_text_message(values)} {cure}")


def _text_message(values: pd.Series) -> str:
    text = values.astype(str)
    unreadable = pd.to_numeric(text, errors="coerce").isna().to_numpy()
    if not unreadable.any():
        return f"'{values.name}' holds numbers stored as text. Convert it with pd.to_numeric."
    return (
        f"'{values.name}' holds text that does not read as a number in "
        f"{name_rows(values.index[unreadable])} (such as {text[unreadable].iloc[0]!r}). Correct "
        "those cells or leave them empty, then convert the column with pd.to_numeric. For decimal "
        "commas, read the file with decimal=','."
    )


def numbers(values: pd.Series) -> np.ndarray:
    """Return a column that has no missing values as finite floats."""
    refuse_time(values)
    if is_categories(values) and not types.is_numeric_dtype(values.cat.categories):
        raise ValueError(_text_message(values))
    array = values.to_numpy(dtype=float, copy=True)
    _refuse(values, ~np.isfinite(array), "is not a finite number", "Correct or remove them.")
    return array


def counts(values: pd.Series) -> np.ndarray:
    """Return a column of whole, non-negative numbers as floats."""
    array = numbers(values)
    whole = np.rint(array)
    _refuse(
        values,
        whole < 0,
        "is negative",
        "A count is 0 or more. If this is a code for a missing value, replace it with NaN.",
    )
    _refuse(
        values,
        np.abs(array - whole) > 1e-9 + 1e-15 * whole,
        "is not a whole number",
        "If it is a rate, model the count itself and name the effort with exposure=.",
    )
    _refuse(
        values,
        whole > LARGEST_COUNT,
        f"is above {LARGEST_COUNT:.0e}",
        "Floating point cannot count that far in ones. Check the values, or count larger units.",
    )
    return whole + 0.0


def log_exposure(values: pd.Series) -> np.ndarray:
    """Return the log of an exposure column, which must be positive."""
    array = numbers(values)
    _refuse(
        values,
        array <= 0,
        "is zero or negative",
        "An exposure must be positive: give the effort itself, not its log, and leave out rows "
        "with no effort.",
    )
    return np.log(array)


def _refuse(values: pd.Series, wrong: np.ndarray, fault: str, cure: str) -> None:
    if wrong.any():
        raise ValueError(
            f"'{values.name}' {fault} in {name_rows(values.index[wrong])} "
            f"(such as {values[wrong].iloc[0]}). {cure}"
        )

"""Write data as Python source, so that a handout carries its values and not their seed."""

import datetime
import math
from typing import Any

import numpy as np
import pandas as pd

WIDTH = 88
PLAIN = {int, bool, str, type(None)}


def literal(value: Any, indent: str = "") -> str:
    """Source that rebuilds a value, given numpy as np and pandas as pd."""
    if type(value) in PLAIN or (type(value) is float and math.isfinite(value)):
        return repr(value)
    inner = indent + "    "
    if isinstance(value, pd.DataFrame):
        columns = {name: _Source(_column(column, inner)) for name, column in value.items()}
        return f"pd.DataFrame({literal(columns, indent)}{_index(value.index, indent)})"
    if isinstance(value, pd.Series):
        return f"pd.Series({_column(value, indent)}{_index(value.index, indent)})"
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "mM":
        plain = value.astype(str if value.dtype.kind == "M" else int).tolist()
        return f"np.array({literal(plain, indent)}, dtype={str(value.dtype)!r})[()]"
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist(), indent)})"
    if isinstance(value, pd.Index):
        return f"pd.Index({_column(value, indent)})"
    if isinstance(value, dict):
        lines = [f"{inner}{literal(key)}: {literal(item, inner)},\n" for key, item in value.items()]
        return "{\n" + "".join(lines) + indent + "}"
    if isinstance(value, list | tuple):
        return _wrap([literal(item, inner) for item in value], indent)
    if isinstance(value, float):
        return f'float("{value}")'
    if isinstance(value, _Source):
        return value
    return _moment(value)


class _Source(str):
    """Text that is Python already."""


def _moment(value: Any) -> str:
    """A date, a time, a span of time, or pandas's word for a missing one."""
    if value is pd.NaT or value is pd.NA:
        return "pd.NaT" if value is pd.NaT else "pd.NA"
    if isinstance(value, datetime.datetime):
        zone = f".tz_convert({str(value.tzinfo)!r})" if value.tzinfo else ""
        return f"pd.Timestamp('{value}'){zone}"
    if isinstance(value, datetime.date):
        return f"pd.Timestamp('{value}').date()"
    if isinstance(value, datetime.time):
        return f"pd.Timestamp('{value}').time()"
    if isinstance(value, datetime.timedelta):
        return f"pd.Timedelta('{pd.Timedelta(value)}')"
    if isinstance(value, pd.Period):
        return f"pd.Period('{value}', {value.freqstr!r})"
    raise TypeError(
        f"a {type(value).__name__} cannot be written into a handout. "
        "Start its name with an underscore to keep it private"
    )


def _index(index: pd.Index, indent: str) -> str:
    return "" if pd.api.types.is_integer_dtype(index) else f", index={_column(index, indent)}"


def _column(column: pd.Series | pd.Index, indent: str) -> str:
    dtype = column.dtype
    if dtype.kind in "mM":
        # Left to choose the unit, pandas 2 and pandas 3 would differ.
        kind = "datetime64[ns]" if dtype.kind == "M" else "timedelta64[ns]"
        if isinstance(dtype, pd.DatetimeTZDtype):
            kind = f"datetime64[ns, {dtype.tz}]"
        texts = pd.Index(column).astype(str).fillna("NaT").tolist()
        return f"pd.array({literal(texts, indent)}, dtype={kind!r})"
    values = literal(column.tolist(), indent)
    if isinstance(dtype, pd.CategoricalDtype):
        levels = ", ".join(map(literal, dtype.categories.tolist()))
        order = ", ordered=True" if dtype.ordered else ""
        return f"pd.Categorical({values}, categories=[{levels}]{order})"
    if dtype.kind in "iufb" and not isinstance(dtype, np.dtype) and column.hasnans:
        return f"pd.array({values}, dtype={dtype.name!r})"
    return values


def _wrap(items: list[str], indent: str) -> str:
    if sum(map(len, items)) + 2 * len(items) < WIDTH - 30:
        return f"[{', '.join(items)}]"
    lines = [indent + "   "]
    for item in items:
        if len(lines[-1]) + len(item) + 2 > WIDTH and lines[-1].strip():
            lines.append(indent + "   ")
        lines[-1] += f" {item},"
    return "[\n" + "\n".join(lines) + f"\n{indent}]"

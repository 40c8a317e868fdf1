"""What the browser can compute itself, and the rest of numpy written in those terms."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

# renderer/arithmetic.js has one line for each of these.
PRIMITIVES = frozenset(
    {
        *("add", "subtract", "multiply", "divide", "power", "remainder", "floor_divide"),
        *("negative", "absolute", "sign", "sqrt", "exp", "expm1", "log", "log1p"),
        *("log2", "log10", "hypot"),
        *("sin", "cos", "tan", "arcsin", "arccos", "arctan", "arctan2", "sinh", "cosh", "tanh"),
        *("floor", "ceil", "trunc", "rint", "maximum", "minimum", "isfinite"),
        *("less", "less_equal", "greater", "greater_equal", "equal", "not_equal"),
        *("logical_and", "logical_or", "gammaln", "erfc"),
    }
)
REDUCERS = frozenset({"add", "multiply", "maximum", "minimum"})
JOINERS = frozenset({"stack", "concatenate", "hstack", "vstack", "column_stack"})
REARRANGERS = frozenset(
    {
        *("reshape", "ravel", "transpose", "swapaxes", "moveaxis", "squeeze", "expand_dims"),
        *("broadcast_to", "atleast_1d", "atleast_2d", "repeat", "tile", "flip", "roll", "take"),
    }
)


def _matmul(a: Any, b: Any) -> Any:
    if np.ndim(b) == 1:
        return np.sum(a * b, axis=-1)
    return np.sum(a[..., None] * (b if np.ndim(a) == 1 else b[..., None, :, :]), axis=-2)


def _logaddexp(a: Any, b: Any) -> Any:
    # The first branch keeps two infinities from giving NaN.
    return np.where(a == b, a + np.log(2), np.maximum(a, b) + np.log1p(np.exp(-abs(a - b))))


def _betaln(a: Any, b: Any) -> Any:
    small, large = np.minimum(a, b), np.maximum(a, b)
    total = small + large
    # Two huge log-gammas would cancel each other's digits; Stirling's series for the gap does not.
    series = small * (1 - np.log(total) + 1 / (12 * large * total))
    series = series - (large - 0.5) * np.log1p(small / large)
    gap = np.where(large > 1e4, series, special.gammaln(large) - special.gammaln(total))
    return special.gammaln(small) + gap


def _gamma(x: Any) -> Any:
    value = np.where(x >= 0, 1, np.sign(np.sin(np.pi * x))) * np.exp(special.gammaln(x))
    at_whole_numbers = np.where(x < 0, np.nan, np.rint(value))
    return np.where(x == np.floor(x), at_whole_numbers, value)


UFUNCS: dict[str, Callable[..., Any]] = {
    "positive": lambda x: x * 1,
    "square": lambda x: x * x,
    "reciprocal": lambda x: 1 / x,
    "fabs": lambda x: abs(x * 1.0),
    "float_power": lambda a, b: (a * 1.0) ** b,
    "exp2": lambda x: 2.0**x,
    "radians": lambda x: x * (np.pi / 180),
    "deg2rad": np.radians,
    "isnan": lambda x: x != x,
    "isinf": lambda x: abs(x) == np.inf,
    "logical_not": lambda x: x == 0,
    # The tracer lets only booleans reach these three.
    "invert": np.logical_not,
    "bitwise_and": np.logical_and,
    "bitwise_or": np.logical_or,
    "matmul": _matmul,
    "logaddexp": _logaddexp,
    "expit": lambda x: 1 / (1 + np.exp(-x)),
    "log_expit": lambda x: -np.logaddexp(0, -x),
    "logit": lambda p: np.log(p) - np.log1p(-p),
    "exprel": lambda x: np.where(x == 0, 1.0, np.expm1(x) / x),
    "xlogy": lambda x, y: np.where((x == 0) & (y == y), 0.0, x * np.log(y)),
    "xlog1py": lambda x, y: np.where((x == 0) & (y == y), 0.0, x * np.log1p(y)),
    "betaln": _betaln,
    "gamma": _gamma,
    "erf": lambda x: 1 - special.erfc(x),
    "ndtr": lambda x: special.erfc(-x / np.sqrt(2)) / 2,
}


def _reducer(ufunc: np.ufunc) -> Callable[..., Any]:
    return lambda a, axis=None, *, keepdims=False: ufunc.reduce(a, axis=axis, keepdims=keepdims)


def _accumulator(ufunc: np.ufunc) -> Callable[..., Any]:
    return lambda a, axis=None: ufunc.accumulate(np.ravel(a) if axis is None else a, axis=axis or 0)


def _mean(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    total = np.sum(a, axis=axis, keepdims=keepdims)
    return total / (np.size(a) // np.size(total))


def _var(a: Any, axis: Any = None, *, ddof: int = 0, keepdims: Any = False) -> Any:
    squares = np.sum((a - _mean(a, axis, keepdims=True)) ** 2, axis=axis, keepdims=keepdims)
    return squares / (np.size(a) // np.size(squares) - ddof)


def _clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    a = a if a_min is None else np.maximum(a, a_min)
    return a if a_max is None else np.minimum(a, a_max)


def _interp(x: Any, xp: Any, fp: Any) -> Any:
    widths = np.diff(xp)
    covered = np.clip(np.expand_dims(x, -1) - xp[:-1], 0, widths)
    return fp[0] + np.sum(covered * np.diff(fp) / widths, axis=-1)


def _polyval(p: Any, x: Any) -> Any:
    return reduce(lambda total, coefficient: total * x + coefficient, p, np.zeros_like(x))


def _round(a: Any, decimals: int = 0) -> Any:
    if decimals < 0:
        return np.rint(a / 10.0**-decimals) * 10.0**-decimals
    return np.rint(a * 10.0**decimals) / 10.0**decimals


def _linspace(start: Any, stop: Any, num: int = 50) -> Any:
    places = np.arange(num).reshape(-1, *[1] * np.ndim(stop - start))
    last = max(num - 1, 1)
    return np.where(places == last, stop, places * ((stop - start) / last) + start)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": _reducer(np.add),
    "prod": _reducer(np.multiply),
    "max": _reducer(np.maximum),
    "min": _reducer(np.minimum),
    "any": lambda a, axis=None: np.max(a != 0, axis=axis),
    "all": lambda a, axis=None: np.min(a != 0, axis=axis),
    "cumsum": _accumulator(np.add),
    "cumprod": _accumulator(np.multiply),
    "mean": _mean,
    "var": _var,
    "std": lambda *args, **kwargs: np.sqrt(_var(*args, **kwargs)),
    "clip": _clip,
    "round": _round,
    "diff": lambda a: a[..., 1:] - a[..., :-1],
    "dot": lambda a, b: a @ b if np.ndim(a) and np.ndim(b) else a * b,
    "outer": lambda a, b: np.ravel(a)[:, None] * np.ravel(b),
    "append": lambda a, b: np.concatenate([np.ravel(a), np.ravel(b)]),
    "linspace": _linspace,
    "interp": _interp,
    "polyval": _polyval,
    "copy": lambda a: a.copy(),
}

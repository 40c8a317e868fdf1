"""The probabilities and densities of scipy.stats, as formulas that can be traced."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaln, gammaln, xlog1py, xlogy

from ..messages import listing
from .refusals import refuse
from .tracer import as_array

DENSITIES = ("pmf", "logpmf", "pdf", "logpdf")
LOG_ROOT_TWO_PI = np.log(2 * np.pi) / 2


class Formula(NamedTuple):
    """A log-density at loc 0 and scale 1, and which parameters it allows: by default, positive."""

    log_density: Callable[..., Any]
    allows: Callable[..., Any] | None = None


def _log_choose(n: Any, k: Any) -> Any:
    return np.where((k == 0) | (k == n), 0.0, -np.log1p(n) - betaln(n - k + 1, k + 1))


def _binomial(k: Any, n: Any, p: Any) -> Any:
    return _log_choose(n, k) + xlogy(k, p) + xlog1py(n - k, -p)


def _negative_binomial(k: Any, n: Any, p: Any) -> Any:
    ways = np.where(k == 0, 0.0, -np.log(k) - betaln(n, k))
    return ways + n * np.log(p) + xlog1py(k, -p)


def _gamma(x: Any, a: Any) -> Any:
    return xlogy(a - 1, x) - x - gammaln(a)


def _lognormal(x: Any, s: Any) -> Any:
    return np.where(x > 0, -((np.log(x) / s) ** 2) / 2 - np.log(s * x) - LOG_ROOT_TWO_PI, -np.inf)


def _is_count(n: Any) -> Any:
    return (n >= 0) & (n == np.floor(n))


def _is_chance(p: Any) -> Any:
    return (p >= 0) & (p <= 1)


FORMULAS = {
    "poisson": Formula(lambda k, mu: xlogy(k, mu) - gammaln(k + 1) - mu, lambda mu: mu >= 0),
    "nbinom": Formula(_negative_binomial, lambda n, p: (n > 0) & (p > 0) & (p <= 1)),
    "binom": Formula(_binomial, lambda n, p: _is_count(n) & _is_chance(p)),
    "bernoulli": Formula(lambda k, p: xlogy(k, p) + xlog1py(1 - k, -p), _is_chance),
    "geom": Formula(lambda k, p: xlog1py(k - 1, -p) + np.log(p), lambda p: (p > 0) & (p <= 1)),
    "betabinom": Formula(
        lambda k, n, a, b: _log_choose(n, k) + betaln(k + a, n - k + b) - betaln(a, b),
        lambda n, a, b: _is_count(n) & (a > 0) & (b > 0),
    ),
    "norm": Formula(lambda x: -(x**2) / 2 - LOG_ROOT_TWO_PI),
    "lognorm": Formula(_lognormal),
    "gamma": Formula(_gamma),
    "chi2": Formula(lambda x, df: _gamma(x / 2, df / 2) - np.log(2)),
    "expon": Formula(lambda x: -x),
    "weibull_min": Formula(lambda x, c: np.log(c) + xlogy(c - 1, x) - x**c),
    "beta": Formula(lambda x, a, b: xlogy(a - 1, x) + xlog1py(b - 1, -x) - betaln(a, b)),
    "uniform": Formula(lambda x: 0.0),
    "t": Formula(
        lambda x, df: -(df + 1) / 2 * np.log1p(x**2 / df) - np.log(df) / 2 - betaln(df / 2, 0.5)
    ),
    "cauchy": Formula(lambda x: -np.log(np.pi) - np.log1p(x**2)),
    "logistic": Formula(lambda x: -abs(x) - 2 * np.log1p(np.exp(-abs(x)))),
    "laplace": Formula(lambda x: -abs(x) - np.log(2)),
}


def traced_density(method: str, distribution: Any, /, *args: Any, **kwargs: Any) -> Any:
    """``distribution.method(*args, **kwargs)``, with scipy's answers outside the support too."""
    name, discrete = distribution.name, hasattr(distribution, "pmf")
    is_scipys = type(distribution).__module__.startswith("scipy.")
    if method not in DENSITIES or name not in FORMULAS or not is_scipys:
        refuse(
            f"repeat scipy.stats' `{name}.{method}` on a slider's value",
            f"It knows the {listing(DENSITIES)} of {listing(FORMULAS, len(FORMULAS))}.",
        )
    formula = FORMULAS[name]
    shape_names = list(inspect.signature(formula.log_density).parameters)[1:]
    names = ["k" if discrete else "x", *shape_names, "loc", "scale"]
    given = {"loc": 0, "scale": 1} | dict(zip(names, args, strict=False)) | kwargs
    x, *shapes, loc, scale = (as_array(given[name]) for name in names)

    x = (x - loc) / scale
    allowed = scale > 0
    for condition in [formula.allows(*shapes)] if formula.allows else [s > 0 for s in shapes]:
        allowed = allowed & condition
    highest = shapes[0] if name in ("binom", "betabinom") else distribution.b
    possible = (x >= distribution.a) & (x <= highest)
    if discrete:
        possible = possible & (x == np.floor(x))
    log_density = np.where(possible, formula.log_density(x, *shapes) - np.log(scale), -np.inf)
    log_density = np.where(allowed & ~np.isnan(x), log_density, np.nan)
    return log_density if method.startswith("log") else np.exp(log_density)

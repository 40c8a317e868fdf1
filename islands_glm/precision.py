"""Guards against lost digits. The formulas in `likelihoods.py` can be read without this file.

A computer keeps about 16 digits. At a count of a billion, y log(mu) and log(y!) agree in their
first nine, so their difference has few left. The same befalls the negative binomial when
r = 1 / alpha is huge. The functions here give the same values with the cancelling done by hand.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

# A number, an array, or a live figure's stand-in for one.
Values = Any

# Below this, log-gamma is small enough for the textbook formulas to keep nine decimals.
LARGE = 1e5
# Stirling's series is good to 16 decimals from the first, and digamma's to 12 from the second.
SERIES_FROM, SHIFT = 100, 8
# Too small to tell from 0, but safe to divide by.
TINY = 1e-40
SMALLEST = np.finfo(float).tiny
# scipy's tails take neither infinity nor numbers near it.
BEYOND_ANY_COUNT = 1e18
NEARLY_ONE = 1 - 1e-15
# The square of a mean would overflow or vanish beyond this log.
LOG_MEAN_LIMIT = 300
# With fewer rows than this, a table saves no time.
TABLE_FROM = 500


def safe_exp(log_value: np.ndarray) -> np.ndarray:
    """Return exp(log_value), kept from overflowing and from reaching 0."""
    return np.exp(np.minimum(np.maximum(log_value, -LOG_MEAN_LIMIT), LOG_MEAN_LIMIT))


def chances(log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return an event's chance and that of its opposite, which 1 - chance may round to 0."""
    odds = safe_exp(log_odds)
    return odds / (1 + odds), 1 / (1 + odds)


def keep_digits(textbook: Values, y: Values, mu: Values, r: Values = None) -> Values:
    """Return a Poisson (no `r`) or negative binomial log-probability, redone where inexact."""
    inexact = np.greater(y, LARGE) if r is None else np.greater(y, 0) & (y + r > LARGE)
    if isinstance(inexact, bool | np.bool_ | np.ndarray) and not np.any(inexact):
        return textbook
    # The saddle-point form of Loader (2000): Stirling's formula, with like terms collected.
    y, r = np.maximum(y, 1.0), 1 / TINY if r is None else r
    gap = (mu - y) / (1 + mu / r)
    ratio = (r + y) / (r + mu)
    half_deviance = -y * log_ratio(ratio * mu / y, gap / y) - r * log_ratio(ratio, -gap / r)
    remainders = _stirling_remainder(y + r) - _stirling_remainder(r) - _stirling_remainder(y)
    exact = remainders - half_deviance - np.log(2 * np.pi * y * (1 + y / r)) / 2
    return np.where(inexact, exact, textbook)


def log_ratio(ratio: Values, excess: Values) -> Values:
    """Return log(ratio), given also excess = ratio - 1, which has more digits near ratio = 1."""
    return np.where(excess > -0.5, np.log1p(np.maximum(excess, -0.5)), np.log(ratio))


def _stirling_remainder(x: Values) -> Values:
    """Return log(x!) minus Stirling's approximation to it."""
    series = (1 / 12 - (1 / 360 - 1 / 1260 / x**2) / x**2) / x
    direct = special.gammaln(x + 1) - (x + 0.5) * np.log(x) + x - np.log(2 * np.pi) / 2
    return np.where(x < SERIES_FROM, direct, series)


def digamma_minus_log(x: Values) -> np.ndarray:
    """Return digamma(x) - log(x) and its derivative. Both shrink to nothing as x grows."""
    # Their series hold for a large x, so move up by SHIFT: digamma(x + 1) = digamma(x) + 1 / x.
    # The terms passed on the way are added in pairs from both ends, as 1/a + 1/b = (a + b) / ab.
    a_plus_b, ends = 2 * x + (SHIFT - 1), x * (x + (SHIFT - 1))
    total, squares = 0.0, 0.0
    for k in range(SHIFT // 2):
        over_ab = 1 / (ends + k * (SHIFT - 1 - k))
        total += over_ab
        squares += over_ab * over_ab
    u = 1 / (x + SHIFT)
    v = u * u
    value = -u / 2 - v * (1 / 12 - v * (1 / 120 - v * (1 / 252 - v * (1 / 240 - v / 132))))
    slope = v / 2 + u * v * (1 / 6 - v * (1 / 30 - v * (1 / 42 - v * (1 / 30 - v * (5 / 66)))))
    value += np.log1p(SHIFT / x) - a_plus_b * total
    slope += a_plus_b**2 * squares - 2 * total - SHIFT * u / x
    return np.array([value, slope])


def nbinom_arguments(mu: Values, alpha: Values) -> tuple[Values, Values]:
    """Return scipy's r and p. p must stay below 1, and r makes up for its rounding."""
    mu = np.clip(mu, SMALLEST, BEYOND_ANY_COUNT)
    p = np.minimum(1 / (1 + alpha * mu), NEARLY_ONE)
    return mu * p / (1 - p), p


def once_per_count(function: Callable[[Values], Values], y: Values, *parameters: Values) -> Values:
    """Return function(y) from a table if the same few counts occur many times.

    A table serves only if the `parameters` that the function uses are single numbers.
    """
    shared = all(isinstance(parameter, float) for parameter in parameters)
    if shared and isinstance(y, np.ndarray) and y.size > TABLE_FROM and y.max() < y.size / 4:
        places = y.astype(np.intp)
        if places.min() >= 0 and np.array_equal(places, y):
            return function(np.arange(y.max() + 1.0)).take(places, axis=-1)
    return function(y)

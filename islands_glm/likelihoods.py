"""The book's formulas: how probable a count is under each model, and each model's total score.

`ig.fit` tries coefficients until the negative log-likelihood (NLL) is as small as it can be. The
log-probabilities that it adds up are the ``_logpmf`` functions here.

In the ``_nll`` functions, `params` is ordered as a fit's `params`: the count part's coefficients,
then the zero part's, then alpha. `y` holds the counts, `X` and `Z` are the design matrices of the
count and zero parts, and `offset` is the log of the exposure.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from .precision import TINY, Values, chances, keep_digits, once_per_count, safe_exp

# One count. xlogy(y, mu) is y log(mu), and is 0 when y is 0.


def log_factorial(y: Values) -> Values:
    """log(y!), which is log-gamma of y + 1"""
    return once_per_count(lambda k: gammaln(np.add(k, 1.0)), y)


def poisson_logpmf(y: Values, mu: Values) -> Values:
    """log P(y) = y log(mu) - mu - log(y!)"""
    log_p = xlogy(y, mu) - mu - log_factorial(y)
    return keep_digits(log_p, y, mu)  # changes nothing unless y is above 100,000


def negbin_logpmf(y: Values, mu: Values, alpha: Values) -> Values:
    """log P(y) = log C(y + r - 1, y) + r log(r / (r + mu)) + y log(mu / (r + mu))"""
    r = 1 / np.add(alpha, TINY)  # TINY lets alpha be 0
    log_choose = once_per_count(lambda k: gammaln(k + r) - gammaln(r) - log_factorial(k), y, r)
    log_p = log_choose - r * np.log1p(mu / r) + xlogy(y, mu / (r + mu))
    return keep_digits(log_p, y, mu, r)


# Zeros. Each of these starts from `log_p`, the log-probability of y by one of the two above.
# A chance comes with its opposite, because 1 - chance may be too small to find by subtracting.


def truncated_logpmf(y: Values, log_p: Values, log_p0: Values) -> Values:
    """P(y, given that it is not 0) = P(y) / (1 - P(0))"""
    chance_seen = -np.expm1(log_p0)  # 1 - P(0)
    return np.where(y > 0, log_p - np.log(chance_seen), -np.inf)


def zero_inflated_logpmf(
    y: Values, log_p: Values, always_zero: Values, not_always: Values
) -> Values:
    """always_zero + (1 - always_zero) P(0) for a zero, and otherwise (1 - always_zero) P(y)"""
    log_counted = np.log(not_always) + log_p
    log_either_way = np.logaddexp(np.log(always_zero), log_counted)  # adds the two chances
    return np.where(y == 0, log_either_way, log_counted)


def hurdle_logpmf(
    y: Values, log_p: Values, log_p0: Values, nonzero: Values, zero: Values
) -> Values:
    """1 - nonzero for a zero, and otherwise nonzero P(y) / (1 - P(0))"""
    return np.where(y == 0, np.log(zero), np.log(nonzero) + truncated_logpmf(y, log_p, log_p0))


# All the counts: add up the log-probabilities and flip the sign, as in chapter 3. These are for
# your own use, with scipy.optimize.minimize. ig.fit adds up the same terms in fitting/objective.py.


def poisson_nll(params: ArrayLike, y: ArrayLike, X: ArrayLike, offset: ArrayLike = 0) -> float:
    """Return the negative log-likelihood of a Poisson regression."""
    y, mu = _unpack(params, y, offset, X)
    return -poisson_logpmf(y, mu).sum()


def negbin_nll(params: ArrayLike, y: ArrayLike, X: ArrayLike, offset: ArrayLike = 0) -> float:
    """Return the negative log-likelihood of a negative binomial regression."""
    y, mu, alpha = _unpack(params, y, offset, X, alpha=True)
    return np.inf if alpha < 0 else -negbin_logpmf(y, mu, alpha).sum()


def truncated_poisson_nll(
    params: ArrayLike, y: ArrayLike, X: ArrayLike, offset: ArrayLike = 0
) -> float:
    """Return the negative log-likelihood of a zero-truncated Poisson regression."""
    y, mu = _unpack(params, y, offset, X)
    return -truncated_logpmf(y, poisson_logpmf(y, mu), poisson_logpmf(0, mu)).sum()


def truncated_negbin_nll(
    params: ArrayLike, y: ArrayLike, X: ArrayLike, offset: ArrayLike = 0
) -> float:
    """Return the negative log-likelihood of a zero-truncated negative binomial regression."""
    y, mu, alpha = _unpack(params, y, offset, X, alpha=True)
    log_p, log_p0 = negbin_logpmf(y, mu, alpha), negbin_logpmf(0, mu, alpha)
    return np.inf if alpha < 0 else -truncated_logpmf(y, log_p, log_p0).sum()


def zip_nll(
    params: ArrayLike, y: ArrayLike, X: ArrayLike, Z: ArrayLike, offset: ArrayLike = 0
) -> float:
    """Return the negative log-likelihood of a zero-inflated Poisson regression."""
    y, mu, log_odds = _unpack(params, y, offset, X, Z)
    return -zero_inflated_logpmf(y, poisson_logpmf(y, mu), *chances(log_odds)).sum()


def zinb_nll(
    params: ArrayLike, y: ArrayLike, X: ArrayLike, Z: ArrayLike, offset: ArrayLike = 0
) -> float:
    """Return the negative log-likelihood of a zero-inflated negative binomial regression."""
    y, mu, log_odds, alpha = _unpack(params, y, offset, X, Z, alpha=True)
    log_p = negbin_logpmf(y, mu, alpha)
    return np.inf if alpha < 0 else -zero_inflated_logpmf(y, log_p, *chances(log_odds)).sum()


def hurdle_poisson_nll(
    params: ArrayLike, y: ArrayLike, X: ArrayLike, Z: ArrayLike, offset: ArrayLike = 0
) -> float:
    """Return the negative log-likelihood of a Poisson hurdle regression."""
    y, mu, log_odds = _unpack(params, y, offset, X, Z)
    return -hurdle_logpmf(y, poisson_logpmf(y, mu), poisson_logpmf(0, mu), *chances(log_odds)).sum()


def hurdle_negbin_nll(
    params: ArrayLike, y: ArrayLike, X: ArrayLike, Z: ArrayLike, offset: ArrayLike = 0
) -> float:
    """Return the negative log-likelihood of a negative binomial hurdle regression."""
    y, mu, log_odds, alpha = _unpack(params, y, offset, X, Z, alpha=True)
    log_p, log_p0 = negbin_logpmf(y, mu, alpha), negbin_logpmf(0, mu, alpha)
    return np.inf if alpha < 0 else -hurdle_logpmf(y, log_p, log_p0, *chances(log_odds)).sum()


def _unpack(
    params: ArrayLike, y: ArrayLike, offset: ArrayLike, *matrices: ArrayLike, alpha: bool = False
) -> list[Values]:
    """Return y and the means, then the log-odds if there is a Z, then alpha if there is one."""
    X, *Z = designs = [np.asarray(matrix, dtype=float) for matrix in matrices]
    if any(design.ndim != 2 or len(design) != np.size(y) for design in designs):
        raise ValueError(
            "A design matrix needs a row for each count and a column for each term. The counts y "
            "come before it."
        )
    params, ends = np.asarray(params, dtype=float), np.cumsum([d.shape[1] for d in designs])
    if params.shape != (ends[-1] + alpha,):
        raise ValueError(
            f"params has {params.size} values but the model needs {ends[-1] + alpha}: one for each "
            f"column of the design{', then alpha' if alpha else ''}."
        )
    mu = safe_exp(X @ params[: ends[0]] + np.ravel(offset))
    log_odds = [design @ params[ends[0] : ends[1]] for design in Z]
    return [np.ravel(y).astype(float), mu, *log_odds, *params[ends[-1] :]]

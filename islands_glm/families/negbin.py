"""The negative binomial distribution whose variance is mu + alpha mu**2, known as NB2."""

from typing import Any, ClassVar

import numpy as np
from scipy import stats

from ..likelihoods import negbin_logpmf
from ..precision import TINY, Values, digamma_minus_log, log_ratio, nbinom_arguments, once_per_count
from .distribution import CountDistribution, Derivatives, Shape, checked
from .poisson import Poisson


class NegativeBinomial(CountDistribution):
    """Poisson counts whose rates differ between individuals, following a gamma distribution.

    With r = 1 / alpha and p = 1 / (1 + alpha mu), P(y) = C(y + r - 1, y) p**r (1 - p)**y.

    Parameters
    ----------
    mu
        The mean.
    alpha
        The overdispersion: the variance is mu + alpha mu**2. At 0 this is the Poisson.
    """

    extra: ClassVar = {"alpha": "Overdispersion: variance = mu + alpha mu^2"}
    at_zero = Poisson

    def __init__(self, mu: Values, alpha: Values) -> None:
        self.mu, self.alpha = checked(mu, "mu"), checked(alpha, "alpha")

    def log_probability(self, y: Values) -> Values:
        return negbin_logpmf(y, self.mu, self.alpha)

    def derivatives(self, y: Values) -> Derivatives:
        mu, r = self.mu, 1 / np.maximum(self.alpha, TINY)
        share, excess, ratio = mu / (r + mu), (y - mu) / (r + mu), (r + y) / (r + mu)
        at_y = once_per_count(lambda k: digamma_minus_log(k + r), y, r)
        at_zero = digamma_minus_log(r)
        # First with respect to r. The chain rule then gives log(alpha), which is -log(r).
        slope_r = at_y[0] - at_zero[0] + log_ratio(ratio, excess) - excess
        curvature_r = at_y[1] - at_zero[1] + excess**2 / (r + y)
        first = {"count": r * excess, "alpha": -r * slope_r}
        return first, {
            ("count", "count"): -r * share * ratio,
            ("count", "alpha"): -share * first["count"],
            ("alpha", "alpha"): r**2 * curvature_r - first["alpha"],
        }

    def variance(self) -> Values:
        return self.mu + self.alpha * self.mu**2

    def in_scipy(self) -> tuple[Any, ...]:
        return stats.nbinom, *nbinom_arguments(self.mu, self.alpha)

    @staticmethod
    def start(y: np.ndarray, mu: np.ndarray) -> dict[str, float]:
        by_moments = np.sum((y - mu) ** 2 - mu) / np.sum(mu**2)
        return {"alpha": np.clip(by_moments, 0.3 / (1 + mu.mean()), 3)}

    def _sample(self, rng: np.random.Generator, shape: Shape) -> np.ndarray:
        alpha = np.maximum(self.alpha, TINY)
        return rng.poisson(self.mu * rng.gamma(1 / alpha, alpha, shape), shape)

    def _saturated(self, y: np.ndarray) -> np.ndarray:
        return self.with_mean(y).logpmf(y)

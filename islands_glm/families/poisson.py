"""The Poisson distribution."""

from typing import Any

import numpy as np
from scipy import special, stats

from ..likelihoods import poisson_logpmf
from ..precision import Values, nbinom_arguments
from .distribution import CountDistribution, Derivatives, Shape


class Poisson(CountDistribution):
    """Counts of independent events: P(y) = exp(-mu) mu**y / y!.

    Parameters
    ----------
    mu
        The mean, which is also the variance.
    """

    def log_probability(self, y: Values) -> Values:
        return poisson_logpmf(y, self.mu)

    def derivatives(self, y: Values) -> Derivatives:
        # Raising log(mu) helps while the count is above its mean, and ever less as mu grows.
        # These are log P's own slope and curvature, so the NLL's have the opposite signs.
        slope, curvature = y - self.mu, -self.mu
        return {"count": slope}, {("count", "count"): curvature}

    def variance(self) -> Values:
        return self.mu

    def in_scipy(self) -> tuple[Any, ...]:
        # With no overdispersion this is the Poisson. stats.poisson's own tails go wrong at a
        # mean of a billion.
        return stats.nbinom, *nbinom_arguments(self.mu, alpha=0)

    def _cdf(self, y: np.ndarray) -> np.ndarray:
        # What scipy.stats works out, less its checks, which take most of a small sample's time.
        _, r, p = self.in_scipy()
        return special.betainc(r, y + 1, p)

    def _sample(self, rng: np.random.Generator, shape: Shape) -> np.ndarray:
        return rng.poisson(self.mu, shape)

    def _saturated(self, y: np.ndarray) -> np.ndarray:
        return Poisson(y).logpmf(y)

"""The negative binomial distribution whose variance is mu (1 + alpha), known as NB1."""

from typing import Any, ClassVar

import numpy as np

from ..precision import TINY, Values
from .distribution import CountDistribution, Derivatives, checked
from .negbin import NegativeBinomial
from .poisson import Poisson


class NegativeBinomial1(CountDistribution):
    """The negative binomial whose variance is in proportion to its mean, as quasi-Poisson's is.

    Parameters
    ----------
    mu
        The mean.
    alpha
        The overdispersion: the variance is mu (1 + alpha). At 0 this is the Poisson.
    """

    extra: ClassVar = {"alpha": "Overdispersion: variance = mu (1 + alpha)"}
    at_zero = Poisson

    def __init__(self, mu: Values, alpha: Values) -> None:
        self.mu, self.alpha = checked(mu, "mu"), checked(alpha, "alpha")
        # Each count follows the usual negative binomial, with an alpha of its own.
        self._usual = NegativeBinomial(self.mu, self.alpha / np.maximum(self.mu, TINY))

    def log_probability(self, y: Values) -> Values:
        return self._usual.log_probability(y)

    def derivatives(self, y: Values) -> Derivatives:
        # The chain rule: raising log(mu) by 1 lowers the log of the usual alpha by 1.
        first, second = self._usual.derivatives(y)
        cross, in_alpha = second["count", "alpha"], second["alpha", "alpha"]
        return {"count": first["count"] - first["alpha"], "alpha": first["alpha"]}, {
            ("count", "count"): second["count", "count"] - 2 * cross + in_alpha,
            ("count", "alpha"): cross - in_alpha,
            ("alpha", "alpha"): in_alpha,
        }

    def variance(self) -> Values:
        return self.mu * (1 + self.alpha)

    def in_scipy(self) -> tuple[Any, ...]:
        return self._usual.in_scipy()

    @staticmethod
    def start(y: np.ndarray, mu: np.ndarray) -> dict[str, float]:
        return {"alpha": max(np.sum((y - mu) ** 2) / np.sum(mu) - 1, 0.3)}

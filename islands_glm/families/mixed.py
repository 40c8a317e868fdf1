"""A random intercept: each group's log mean is shifted by a draw from a normal distribution."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import stats

from ..precision import TINY, Values, safe_exp
from .distribution import CountDistribution, Derivatives, Distribution, Shape
from .family import ByPart, Family

# Averages over the shifts are integrated in pieces, out to this many standard deviations.
PIECES = np.linspace(-8, 8, 17)
NODES, WEIGHTS = np.polynomial.legendre.leggauss(4)


@dataclass(frozen=True)
class MixedFamily(Family):
    """A family with a random intercept, whose standard deviation is sigma.

    Its distribution is that of a row whose group's shift is already in the count predictor or,
    if `averaged`, that of a row from a group picked at random.
    """

    averaged: bool = False

    @classmethod
    def of(cls, family: Family) -> "MixedFamily":
        """Return the mixed form of a family, if it has one."""
        if family.quasi or type(family) is not Family:
            raise ValueError(
                f"A random intercept needs a Poisson or negative binomial family, not "
                f"'{family.name}'. Take the term out and pass cluster= for errors that allow for "
                "the groups, or use R's glmmTMB."
            )
        return cls(family.name, f"{family.title} mixed", family.count)

    @property
    def extra(self) -> list[str]:
        return ["sigma", *super().extra]

    def caption(self, name: str) -> str:
        own = "Random intercept: standard deviation of the groups' shifts"
        return own if name == "sigma" else super().caption(name)

    def meaning_of_zero(self, name: str) -> str:
        own = (
            "the groups differ no more than chance would make them, so this is the same fit as "
            "the model without the random intercept."
        )
        return own if name == "sigma" else super().meaning_of_zero(name)

    def with_zeros(self, base: CountDistribution, predictors: ByPart) -> Distribution:
        return AnyGroup(base, safe_exp(predictors["sigma"])) if self.averaged else base

    def start(self, y: np.ndarray, mu: np.ndarray) -> dict[str, float]:
        # Share the extra spread out between alpha and the groups.
        shares = {name: value - 1 for name, value in super().start(y, mu).items()}
        return shares | {"sigma": np.log(0.6)}

    def other_starts(self, y: np.ndarray, size: int) -> int:
        return 0


class AnyGroup(Distribution):
    """The count of a row from a group picked at random: `base`, averaged over the shifts."""

    def __init__(self, base: CountDistribution, sigma: Values) -> None:
        self.base, self.sigma = base, sigma

    def mean(self) -> Values:
        return self.base.mu * np.exp(self.sigma**2 / 2)

    def variance(self) -> Values:
        within = self._average(lambda shifted: shifted.variance(), self.base.mu)
        return within + self.mean() ** 2 * np.expm1(self.sigma**2)

    def log_probability(self, y: Values) -> Values:
        return np.log(self._average(lambda shifted: shifted.pmf(y), y))

    def derivatives(self, y: Values) -> Derivatives:
        raise ValueError("Rows of one group share their shift, so they are not fitted one by one.")

    def _saturated(self, y: np.ndarray) -> np.ndarray:
        return self.base._saturated(y)

    def _cdf(self, y: np.ndarray) -> np.ndarray:
        return self._average(lambda shifted: shifted.cdf(y), y)

    def _sf(self, y: np.ndarray) -> np.ndarray:
        return self._average(lambda shifted: shifted.sf(y), y)

    def _sample(self, rng: np.random.Generator, shape: Shape) -> np.ndarray:
        shifts = self.sigma * rng.standard_normal(shape)
        return self.base.with_mean(self.base.mu * np.exp(shifts)).sample(rng, shape)

    def _average(self, quantity: Callable[[CountDistribution], Values], y: Values) -> np.ndarray:
        """Integrate over the shifts, in pieces that are finer where the mean passes `y`."""
        mu, sigma, y = np.broadcast_arrays(self.base.mu, np.maximum(self.sigma, TINY), y + 0.5)
        width = np.sqrt(self.base.with_mean(y).variance()) / y
        near_y = (np.log(y / mu) + np.multiply.outer(PIECES, width)) / sigma
        anywhere = np.multiply.outer(PIECES, np.ones(y.shape))
        ends = np.sort(np.clip(np.concatenate([anywhere, near_y]), -12, 12), axis=0)
        total = weight = np.zeros(y.shape)
        for low, high in pairwise(ends):
            z = low + np.multiply.outer((NODES + 1) / 2, high - low)
            weights = np.multiply.outer(WEIGHTS, high - low) * stats.norm.pdf(z)
            shifted = self.base.with_mean(mu * np.exp(sigma * z))
            total, weight = total + (weights * quantity(shifted)).sum(0), weight + weights.sum(0)
        return total / weight

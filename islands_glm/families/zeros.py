"""Three ways to change how many zeros a count distribution gives."""

from abc import abstractmethod
from typing import Self

import numpy as np

from ..likelihoods import hurdle_logpmf, truncated_logpmf, zero_inflated_logpmf
from ..precision import Values, chances
from .distribution import CountDistribution, Derivatives, Distribution, Shape, checked, saturated


class Truncated(Distribution):
    """A distribution whose zeros are never seen: P(y) = base P(y) / (1 - base P(0)).

    Parameters
    ----------
    base
        The Poisson or negative binomial distribution, zeros included.
    """

    def __init__(self, base: CountDistribution) -> None:
        self.base = base
        self._log_p0 = base.log_probability(0.0)
        self._unseen, self._seen = np.exp(self._log_p0), -np.expm1(self._log_p0)

    def log_probability(self, y: Values) -> Values:
        return truncated_logpmf(y, self.base.log_probability(y), self._log_p0)

    def derivatives(self, y: Values) -> Derivatives:
        first, second = self.base.derivatives(y)
        first_at_0, second_at_0 = self.base.derivatives(0.0)
        odds = self._unseen / self._seen
        added = {a: odds * slope for a, slope in first_at_0.items()}  # slopes of -log(1 - P(0))
        return {a: slope + added[a] for a, slope in first.items()}, {
            (a, b): curvature + odds * second_at_0[a, b] + added[a] * (first_at_0[b] + added[b])
            for (a, b), curvature in second.items()
        }

    def mean(self) -> Values:
        return self.base.mean() / self._seen

    def variance(self) -> Values:
        return np.maximum(self.base.variance() / self._seen - self._unseen * self.mean() ** 2, 0)

    def _cdf(self, y: np.ndarray) -> np.ndarray:
        # Subtract in whichever tail is the smaller, since that one has its digits.
        from_below = (self.base.cdf(y) - self._unseen) / self._seen
        cdf = np.where(self._unseen < 0.5, from_below, 1 - self._sf(y))
        return np.where(y == 0, 0.0, np.clip(cdf, 0, 1))

    def _sf(self, y: np.ndarray) -> np.ndarray:
        return np.where(y == 0, 1.0, np.minimum(self.base.sf(y) / self._seen, 1))

    def _sample(self, rng: np.random.Generator, shape: Shape) -> np.ndarray:
        draws = np.array(self.base.sample(rng, shape))
        is_zero = draws == 0
        draws[is_zero] = Truncated(self.base.select(is_zero)).ppf(rng.random(is_zero.sum()))
        return draws

    def _saturated(self, y: np.ndarray) -> np.ndarray:
        base = self.base
        return saturated(lambda *p: Truncated(type(base)(*p)), y, base.parameters[1:], lowest=1)


class TwoPart(Distribution):
    """With chance `_counted`, a draw from the distribution `_counts`; otherwise a zero."""

    base: CountDistribution
    _counts: Distribution
    _counted: Values
    _not_counted: Values

    @classmethod
    def from_log_odds(cls, base: CountDistribution, log_odds: Values) -> Self:
        """Return the distribution whose zero part has these log-odds."""
        made = cls.__new__(cls)
        made._set(base, *chances(log_odds))
        return made

    @abstractmethod
    def _set(self, base: CountDistribution, chance: Values, opposite: Values) -> None: ...

    def mean(self) -> Values:
        return self._counted * self._counts.mean()

    def variance(self) -> Values:
        counts = self._counts
        return self._counted * (counts.variance() + self._not_counted * counts.mean() ** 2)

    def _cdf(self, y: np.ndarray) -> np.ndarray:
        return np.minimum(self._not_counted + self._counted * self._counts.cdf(y), 1)

    def _sf(self, y: np.ndarray) -> np.ndarray:
        return self._counted * self._counts.sf(y)

    def _sample(self, rng: np.random.Generator, shape: Shape) -> np.ndarray:
        return (rng.random(shape) < self._counted) * self._counts.sample(rng, shape)

    def _saturated(self, y: np.ndarray) -> np.ndarray:
        return self._counts._saturated(y)


class ZeroInflated(TwoPart):
    """Some individuals always give 0; the rest follow `base`, and may give 0 by chance.

    Parameters
    ----------
    base
        The Poisson or negative binomial distribution of the rest.
    always_zero
        The probability of being an always-zero.
    """

    def __init__(self, base: CountDistribution, always_zero: Values) -> None:
        chance = checked(always_zero, "always_zero", highest=1)
        self._set(base, chance, 1 - chance)

    def _set(self, base: CountDistribution, chance: Values, opposite: Values) -> None:
        self.base, self.always_zero = base, chance
        self._counts, self._counted, self._not_counted = base, opposite, chance

    def log_probability(self, y: Values) -> Values:
        log_p = self.base.log_probability(y)
        return zero_inflated_logpmf(y, log_p, self.always_zero, self._counted)

    def derivatives(self, y: Values) -> Derivatives:
        base_first, base_second = self.base.derivatives(y)
        # Having seen y, the chances that this is an always-zero, and that it is not.
        inflated = (y == 0) * self.always_zero
        counted = self._counted * np.exp((y == 0) * self.base.log_probability(0.0))
        inflated, counted = inflated / (inflated + counted), counted / (inflated + counted)
        doubt = inflated * counted
        first = {a: counted * slope for a, slope in base_first.items()}
        first["zero"] = inflated * self._counted - counted * self._not_counted
        second = {
            (a, b): counted * curvature + doubt * base_first[a] * base_first[b]
            for (a, b), curvature in base_second.items()
        }
        second |= {(a, "zero"): -doubt * slope for a, slope in base_first.items()}
        second["zero", "zero"] = doubt - self._counted * self._not_counted
        return first, second


class Hurdle(TwoPart):
    """One process decides between zero and not; positive counts follow `base`, truncated.

    Parameters
    ----------
    base
        The Poisson or negative binomial distribution, before truncation.
    nonzero
        The probability of clearing the hurdle.
    """

    _counts: Truncated

    def __init__(self, base: CountDistribution, nonzero: Values) -> None:
        chance = checked(nonzero, "nonzero", highest=1)
        self._set(base, chance, 1 - chance)

    def _set(self, base: CountDistribution, chance: Values, opposite: Values) -> None:
        self.base, self.nonzero = base, chance
        self._counts, self._counted, self._not_counted = Truncated(base), chance, opposite

    def log_probability(self, y: Values) -> Values:
        log_p, log_p0 = self.base.log_probability(y), self._counts._log_p0
        return hurdle_logpmf(y, log_p, log_p0, self.nonzero, self._not_counted)

    def derivatives(self, y: Values) -> Derivatives:
        cleared = y > 0
        first, second = self._counts.derivatives(np.maximum(y, 1))
        first = {a: cleared * slope for a, slope in first.items()}
        second = {pair: cleared * curvature for pair, curvature in second.items()}
        # The zero part is a logistic regression.
        first["zero"] = cleared * self._not_counted - ~cleared * self._counted
        second["zero", "zero"] = -self._counted * self._not_counted
        return first, second

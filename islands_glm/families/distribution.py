"""What every count distribution offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import elementwise

from ..precision import BEYOND_ANY_COUNT, TINY, Values, once_per_count

# The first and second derivatives of log P(y) with respect to each linear predictor: "count"
# (log mu), "zero" (the zero part's log-odds) and "alpha" (log alpha). Each pair appears once, and
# a pair whose derivative is always 0 is left out.
Derivatives = tuple[dict[str, Values], dict[tuple[str, str], Values]]
Shape = tuple[int, ...]

# The mean that suits a count best is sought within this distance of it, on the log scale.
LOG_MEAN_RANGE = 60
# A count that the model is certain of, as in a group with only zeros, has a residual of 0.
LEAST_VARIANCE = 1e-14


class Distribution(ABC):
    """A distribution on 0, 1, 2, ... whose parameters broadcast against the counts.

    So that live figures can trace `log_probability`, `mean` and `variance`, those touch the
    parameters only with operators, ufuncs and np.where.
    """

    @abstractmethod
    def log_probability(self, y: Values) -> Values:
        """Return log P(y) for counts `y`. `logpmf` is the same, and takes any numbers."""

    @abstractmethod
    def derivatives(self, y: Values) -> Derivatives:
        """Return the slopes and curvatures of log P(y), which tell the fitter which way to go."""

    @abstractmethod
    def mean(self) -> Values:
        """Return the mean count."""

    @abstractmethod
    def variance(self) -> Values:
        """Return the variance of the count."""

    def logpmf(self, y: ArrayLike) -> Values:
        """Return the log of the probability of each count; -inf where `y` is not a count."""
        y = np.asarray(y, dtype=float)
        impossible = (y < 0) | (y > np.floor(y)) | (y == np.inf)
        with np.errstate(divide="ignore", invalid="ignore"):
            log_p = self.log_probability(np.where(impossible, 0, y))
        return log_p + np.where(impossible, -np.inf, 0)

    def pmf(self, y: ArrayLike) -> Values:
        """Return the probability of each count."""
        return np.exp(self.logpmf(y))

    def cdf(self, y: ArrayLike) -> np.ndarray:
        """Return the probability of a count of `y` or fewer."""
        y = np.floor(np.asarray(y, dtype=float))
        return np.where(y < 0, 0.0, self._cdf(np.clip(y, 0, BEYOND_ANY_COUNT**2)))[()]

    def sf(self, y: ArrayLike) -> np.ndarray:
        """Return the probability of more than `y`, which stays exact where 1 - cdf rounds to 0."""
        y = np.floor(np.asarray(y, dtype=float))
        return np.where(y < 0, 1.0, self._sf(np.clip(y, 0, BEYOND_ANY_COUNT**2)))[()]

    def ppf(self, q: ArrayLike) -> np.ndarray:
        """Return the smallest possible count whose cdf reaches `q`."""
        # Halve a range until one count is left. scipy's own nbinom.ppf can hang at extreme means.
        q, mean, sd = checked(q, "q", highest=1), self.mean(), np.sqrt(self.variance())
        odds = np.maximum(q, TINY) / np.maximum(1 - q, TINY)
        # Cantelli's inequality bounds the quantile of any distribution.
        below = np.maximum(np.floor(mean - sd / np.sqrt(odds)) - 1, -1)
        above = np.ceil(mean + sd * np.sqrt(odds)) + 1
        while np.any((below < (middle := (below + above) // 2)) & (middle < above)):
            reached = self.cdf(middle) >= q
            below, above = np.where(reached, below, middle), np.where(reached, middle, above)
        above = np.where(q == 0, self.logpmf(0) == -np.inf, above)
        return np.where((q == 1) | (above > BEYOND_ANY_COUNT / 100), np.inf, above)[()]

    def sample(
        self, rng: np.random.Generator | int | None = None, size: int | Shape | None = None
    ) -> Values:
        """Draw counts with a generator or a seed: by default, one for each set of parameters."""
        shape = np.shape(self.variance()) if size is None else tuple(np.atleast_1d(size))
        return np.asarray(self._sample(np.random.default_rng(rng), shape), dtype=np.int64)[()]

    def pearson_residuals(self, y: ArrayLike) -> np.ndarray:
        """Return how many standard deviations each count lies from its mean."""
        return (y - self.mean()) / np.sqrt(np.maximum(self.variance(), LEAST_VARIANCE))

    def unit_deviance(self, y: ArrayLike) -> np.ndarray:
        """Return twice the log-probability lost against the best possible fit to each count."""
        y = np.asarray(y, dtype=float)
        return np.maximum(2 * (self._saturated(y) - self.logpmf(y)), 0)

    def __repr__(self) -> str:
        shown = (f"{name}={value}" for name, value in vars(self).items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(shown)})"

    @abstractmethod
    def _cdf(self, y: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _sf(self, y: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _sample(self, rng: np.random.Generator, shape: Shape) -> np.ndarray: ...

    @abstractmethod
    def _saturated(self, y: np.ndarray) -> np.ndarray:
        """Return the log-probability of each count at the mean that suits it best."""


class CountDistribution(Distribution):
    """A distribution that is set by its mean `mu`, and that the models for zeros can wrap.

    A subclass takes `mu` and then its `extra` parameters, and keeps each under its own name.
    """

    # Parameters besides mu, each with the caption that a summary gives it. They are positive,
    # and the fitter works with their logs.
    extra: ClassVar[dict[str, str]] = {}
    # The distribution that this one becomes when its extra parameter is 0.
    at_zero: ClassVar[type["CountDistribution"] | None] = None

    def __init__(self, mu: Values) -> None:
        self.mu = checked(mu, "mu")

    @abstractmethod
    def in_scipy(self) -> tuple[Any, ...]:
        """Return the same distribution in scipy.stats, then its arguments."""

    @staticmethod
    def start(y: np.ndarray, mu: np.ndarray) -> dict[str, float]:
        """Return a first guess at each extra parameter, given rough means for the counts."""
        return {}

    def mean(self) -> Values:
        return self.mu

    @property
    def parameters(self) -> list[Values]:
        """The mean, then the extra parameters."""
        return [self.mu, *(getattr(self, name) for name in self.extra)]

    def with_mean(self, mu: Values) -> Self:
        """Return the same distribution with another mean."""
        return type(self)(mu, *self.parameters[1:])

    def select(self, chosen: np.ndarray) -> Self:
        """Return the distributions at the places where `chosen` is true."""
        return type(self)(*(np.broadcast_to(p, chosen.shape)[chosen] for p in self.parameters))

    def _scipy(self, method: str, *arguments: Any, **options: Any) -> np.ndarray:
        distribution, *parameters = self.in_scipy()
        return getattr(distribution, method)(*arguments, *parameters, **options)

    def _cdf(self, y: np.ndarray) -> np.ndarray:
        return self._scipy("cdf", y)

    def _sf(self, y: np.ndarray) -> np.ndarray:
        return self._scipy("sf", y)

    def _sample(self, rng: np.random.Generator, shape: Shape) -> np.ndarray:
        return self._scipy("rvs", size=shape, random_state=rng)

    def _saturated(self, y: np.ndarray) -> np.ndarray:
        return saturated(type(self), y, self.parameters[1:], lowest=0)


def saturated(
    build: Callable[..., Distribution], y: np.ndarray, extra: list[Values], lowest: int
) -> np.ndarray:
    """Return the most that log P(y) can be under build(mu, *extra): where its slope is 0."""

    def slope(log_mu: np.ndarray, y: np.ndarray, *extra: np.ndarray) -> np.ndarray:
        return build(np.exp(log_mu), *extra).derivatives(y)[0]["count"]

    def best(y: np.ndarray) -> np.ndarray:
        higher = np.maximum(y, lowest + 1)
        bracket = np.log(higher) - LOG_MEAN_RANGE, np.log(higher) + LOG_MEAN_RANGE
        mu = np.exp(elementwise.find_root(slope, bracket, args=(higher, *extra)).x)
        # The lowest possible count becomes certain as the mean falls to 0.
        return np.where(y > lowest, build(mu, *extra).logpmf(higher), 0.0)

    return once_per_count(best, y, *extra)


def checked(value: Values, name: str, highest: float = np.inf) -> Values:
    """Check a parameter's range, letting a live figure's stand-in through untouched."""
    plain = int | float | list | tuple | range | np.ndarray | np.generic
    if not (isinstance(value, plain) or hasattr(type(value), "to_numpy")):
        return value
    value = np.asarray(value, dtype=float)
    outside = (value < 0) | (value > highest)
    if outside.any():
        allowed = "0 or more" if highest == np.inf else f"between 0 and {highest:g}"
        raise ValueError(f"{name} must be {allowed}, not {value[outside][0]:g}.")
    return value[()]

"""The families that treat zeros specially: truncated, zero-inflated and hurdle."""

import numpy as np
from scipy.special import logit

from .distribution import CountDistribution
from .family import ByPart, Family
from .zeros import Hurdle, Truncated, ZeroInflated


class TruncatedFamily(Family):
    """Zeros cannot be observed."""

    zeros, lowest, lowest_counted = "truncated", 1, 1

    def with_zeros(self, base: CountDistribution, predictors: ByPart) -> Truncated:
        return Truncated(base)


class InflatedFamily(Family):
    """A logistic regression says which rows are always-zeros."""

    zeros, zero_prefix, zero_event = "inflated", "inflate_", "an always-zero"
    zero_edges = "No extra zeros are needed", "Only zeros occur"

    def with_zeros(self, base: CountDistribution, predictors: ByPart) -> ZeroInflated:
        return ZeroInflated.from_log_odds(base, predictors["zero"])

    def start(self, y: np.ndarray, mu: np.ndarray) -> dict[str, float]:
        zeros = _share(y == 0)
        always_zeros = max(zeros - np.exp(-mu).mean(), zeros / 2)
        return super().start(y[y > 0], mu[y > 0]) | {"zero": logit(always_zeros)}

    def other_starts(self, y: np.ndarray, size: int) -> int:
        # A zero can be put down to either part, and each story may have a peak of its own.
        return 12


class HurdleFamily(Family):
    """A logistic regression says which rows are not zero, and those are truncated counts."""

    zeros, zero_prefix, zero_event = "hurdle", "nonzero_", "a non-zero count"
    zero_edges = "Only zeros occur", "No zeros occur"
    lowest_counted, zero_follows_exposure = 1, True

    def with_zeros(self, base: CountDistribution, predictors: ByPart) -> Hurdle:
        return Hurdle.from_log_odds(base, predictors["zero"])

    def start(self, y: np.ndarray, mu: np.ndarray) -> dict[str, float]:
        return super().start(y[y > 0], mu[y > 0]) | {"zero": logit(_share(y > 0))}


def _share(flags: np.ndarray) -> float:
    """Return the share of true flags, kept off 0 and 1."""
    return (flags.sum() + 0.5) / (len(flags) + 1)
